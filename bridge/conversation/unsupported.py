"""What is understood but that no handler can do. Nothing of such a message is done, since the rest may depend on it."""

from collections.abc import Iterator, Sequence

from bridge.conversation.handlers import Handlers, Part
from bridge.messages.reply import Reply
from bridge.wording.phrases import clipped, first_that_fits
from core.kinds.kind import FIRST_KIND
from intents import ALL, Command, Gap, Reading
from intents.commands import Slot


def cannot_do_yet(handlers: Handlers, commands: Sequence[Command], gaps: Sequence[Gap | None] = ()) -> Reply | None:
    """With `gaps`, it spares the person a question whose answer would only be refused."""
    for index, command in enumerate(commands):
        if (handler := handlers.commands.get(command.intent)) is None:
            return _refusal("do that", commands)
        for part, deed in _parts(command, {gap.slot for gap in gaps if gap and gap.index == index}):
            if part not in handler.also:
                return _refusal(deed, commands)
    return None


def left_out(reading: Reading) -> str:
    """Empty unless the message has words that change its meaning, and that no command holds."""
    words = clipped(" … ".join(reading.uncarried), 8, 60)
    return f"I can't take “{words}” into account." if words else ""


def _parts(command: Command, unclear: set[Slot]) -> Iterator[tuple[Part, str]]:
    if command.to or "to" in unclear:
        yield "to", f"pass that on to {command.to or 'another agent'}"
    if command.kind not in (None, FIRST_KIND):
        yield "kind", f"run {str(command.kind).title()} agents"
    if command.agent == ALL:
        yield "all", "do that for all agents at once"


def _refusal(deed: str, commands: Sequence[Command]) -> Reply:
    outcome = "so I did nothing" if len(commands) == 1 else "so I did none of that"
    return Reply(first_that_fits(f"I can't {deed} yet, {outcome}.", f"I can't do that yet, {outcome}."))
