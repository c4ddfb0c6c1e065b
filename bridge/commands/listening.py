"""For someone who cannot look: hearing a whole answer, hearing the last reply again, and when to be spoken to."""

import asyncio
import re
from dataclasses import replace
from functools import partial

from bridge.commands.turns import answer_text
from bridge.conversation.context import Context
from bridge.conversation.handlers import Act, Arguments, Handlers
from bridge.messages.outbox import OutboxEntry
from bridge.messages.reply import Button, Call, Reply
from bridge.messages.voicing import When
from bridge.wording.prose import for_the_ear
from bridge.wording.reading_aloud import parts
from core.agents import Agent
from core.agents.turns import Turn
from intents import Command, Intent

handlers = Handlers()
# Over an hour of speech.
LONGEST_READ = 100_000
_CHOICES: dict[When, tuple[str, str, str]] = {
    "spoken": (r"when|spoken|auto|default", "When spoken to", "I'll speak when you speak, and write when you type."),
    "never": (r"never|off|no|text", "Never", "Text only from now on. Say “voice on” to have voice notes again."),
    "always": (r"always|on|yes", "Always", "I'll speak every reply from now on, and write it too."),
}


@handlers.command(
    Intent.READ_ON, help="Hear a whole answer, in parts", describe="read out the whole answer", reads_only=True
)
async def read_on(ctx: Context, command: Command) -> Reply | Act:
    agent = _named(ctx, command) or _last_heard_from(ctx)
    if agent is None:
        return Reply("No agent has answered yet, so there is nothing to read.")
    await ctx.agents.catch_up(agent)
    if (turn := _answer_to_read(ctx, ctx.roster.get(agent.id), is_named=bool(command.agent))) is None:
        return Reply(f"{agent.name} hasn't said anything yet.", agent_id=agent.id)
    return partial(_read_part, ctx, agent, turn, await _parts(ctx, turn))


@handlers.button("turn.read_on", repeatable=True)
async def _read_on_tapped(ctx: Context, arguments: Arguments) -> Reply | Act:
    if (turn := ctx.agents.turns.get(arguments["turn"])) is None:
        return Reply("That turn is no longer kept.", brief=True)
    agent = ctx.roster.get(arguments["agent"])
    return partial(_read_part, ctx, agent, turn, await _parts(ctx, turn), arguments["part"])


def _named(ctx: Context, command: Command) -> Agent | None:
    ended = (agent for agent in ctx.roster.resumable() if agent.name == command.agent)
    return next(ended, None) or ctx.agent(command) if command.agent else None


def _last_heard_from(ctx: Context) -> Agent | None:
    """Whose answer is the latest here, or else anywhere: the terminal is not told of answers."""
    for entry in ctx.outbox.shown_in(ctx.message.chat):
        if entry.reply.turn_id and entry.reply.agent_id:
            return ctx.roster.get(entry.reply.agent_id)
    answers = [(turn.timestamp, one.id) for one in ctx.roster.live() if (turn := ctx.agents.turns.last_reply(one))]
    return ctx.roster.get(max(answers)[1]) if answers else None


def _answer_to_read(ctx: Context, agent: Agent, *, is_named: bool) -> Turn | None:
    """While it works, its last words are only commentary, so the answer that was shown comes first."""
    shown = (entry.reply for entry in ctx.outbox.shown_in(ctx.message.chat))
    turn_id = next((reply.turn_id for reply in shown if reply.turn_id and reply.agent_id == agent.id), None)
    is_meant = turn_id and (agent.is_mid_task or not is_named)
    return (ctx.agents.turns.get(turn_id or 0) if is_meant else None) or ctx.agents.turns.last_reply(agent)


async def _parts(ctx: Context, turn: Turn) -> list[str]:
    # Before it is reworded, since a secret that has been cut up would not be recognised.
    text = ctx.notifier.redactor.clean(answer_text(ctx, turn))
    found = await asyncio.to_thread(parts, text[:LONGEST_READ])
    return found if len(text) <= LONGEST_READ else [*found, "It is longer than I can read out. The chat has the rest."]


def _read_part(ctx: Context, agent: Agent, turn: Turn, found: list[str], at: int | None = None) -> Reply:
    if not found:
        return Reply(f"{agent.name}'s answer has no words to read out.", agent_id=agent.id)
    if at is None:
        at = ctx.memory.parts_read.get(str(turn.id), 0)
    # Only the last few answers' places are kept.
    places = [place for place in ctx.memory.parts_read.items() if place[0] != str(turn.id)][-4:]
    ctx.remember(parts_read=dict([*places, (str(turn.id), at + 1 if at < len(found) else 0)]))
    aloud = ctx.notifier.voicing.when(ctx.message.chat) != "never"
    if at >= len(found):
        headline = f"That was the end of {agent.name}'s answer. Ask again to hear it from the start."
        return Reply(headline, agent_id=agent.id, aloud=aloud)
    has_more = at + 1 < len(found)
    headline = f"{agent.name}, part {at + 1} of {len(found)}." if len(found) > 1 else f"{agent.name}, in full."
    closing = "There's more: say “read on”." if has_more else "That's the end."
    more = Button("Read on", Call("turn.read_on", {"agent": agent.id, "turn": turn.id, "part": at + 1}))
    return Reply(
        headline,
        f"{found[at]}\n\n{closing}",
        spoken=f"{headline} {for_the_ear(found[at])} {closing}",
        buttons=(more,) if has_more else (),
        agent_id=agent.id,
        turn_id=turn.id,
        aloud=aloud,
    )


@handlers.command(Intent.REPEAT, help="The last reply again", describe="say that again", reads_only=True)
def repeat(ctx: Context, command: Command) -> Reply:
    """The copy has no buttons and asks nothing, so the first one alone can act."""
    if (entry := _last_reply(ctx)) is None:
        return Reply("I haven't said anything here yet.")
    said = entry.reply
    is_closed = said.question is not None and not entry.is_open
    notes = (
        said.footer or "That is no longer open." * is_closed,
        "Its buttons are on the first message." * bool(said.buttons and not is_closed and ctx.features.can_edit),
        "Its file is with the first message." * bool(said.attachment),
    )
    again = Reply(said.headline, said.detail, said.form, " ".join(filter(None, notes)), repeats=entry.id)
    spoken = f"{said.voiced} That is no longer open." if is_closed else said.spoken
    return replace(again, spoken=spoken, agent_id=said.agent_id, turn_id=said.turn_id)


def _last_reply(ctx: Context) -> OutboxEntry | None:
    """What came without a sound, such as a turn's progress, counts only if there is nothing else."""
    shown = ctx.outbox.shown_in(ctx.message.chat)
    last = next((entry for entry in shown if not entry.reply.silent or entry.is_open), next(iter(shown), None))
    return last and (ctx.outbox.find(last.reply.repeats or 0) or last)


@handlers.command(Intent.VOICE, help="Voice notes: always, never, or when spoken to", describe="change when I speak")
def voice(ctx: Context, command: Command) -> Reply:
    for when, (words, _, _) in _CHOICES.items():
        if re.search(rf"\b(?:{words})\b", command.text or "", re.IGNORECASE):
            return _choose(ctx, {"when": when})
    buttons = tuple(Button(label, Call("voice", {"when": when})) for when, (_, label, _) in _CHOICES.items())
    return Reply("Say “voice always”, “voice never”, or “only speak when I speak”.", buttons=buttons)


@handlers.button("voice", repeatable=True)
def _choose(ctx: Context, arguments: Arguments) -> Reply:
    if not ctx.features.plays_voice:
        return Reply("I send voice notes only on Telegram. Say that in the chat that it is for.")
    ctx.notifier.voicing.choose(ctx.message.chat, arguments["when"])
    return Reply(_CHOICES[arguments["when"]][2])
