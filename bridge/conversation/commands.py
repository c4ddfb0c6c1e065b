"""Runs commands, after asking where there is any doubt."""

import inspect
import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from bridge.conversation import late
from bridge.conversation.ordering import LONGEST_WAIT, must_wait
from bridge.conversation.scene import Scene
from bridge.conversation.subject import Action, Arguments, Step, Subject, on
from bridge.conversation.yes_no import DECLINE, yes_no_question
from bridge.messages.message import Kind, Message, main_chat
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import aloud, capitalised, first_that_fits, listed
from core import events
from core.errors import CrewError
from core.store.failures import is_store_failure
from intents import RISKY, Command, Intent

log = logging.getLogger(__name__)
BROKEN = Reply("That failed on my side, and was not done.", "The cause is in crewcall.log, in crewcall's home folder.")
CHANGED = "Things have changed since I asked, so I did nothing."


def propose(scene: Scene, commands: Sequence[Command], *, doubtful: bool = False, why: str = "") -> None:
    actions = [action_for(scene, command) for command in commands]
    if all(action.reads_only for action in actions) and not doubtful:
        return perform(scene, commands)
    pairs = list(zip(actions, commands, strict=True))
    concerns = [concern for action, command in pairs if action.concern and (concern := action.concern(scene, command))]
    is_plain_prompt = [command.intent for command in commands] == [Intent.TELL] and not (doubtful or why or concerns)
    if is_plain_prompt and late.hold_if_late(scene, commands[0], lambda: bound_call(scene, commands)):
        return None
    why = late.lateness(scene) or why
    if not (doubtful or why or concerns):
        return perform(scene, commands)
    question = capitalised(listed([describe(scene, command) for command in commands])) + "?"
    preface = " ".join(filter(None, [why, *concerns]))
    particulars = [
        action.particulars(scene, command) if action.particulars else command.text for action, command in pairs
    ]
    headline = first_that_fits(f"{preface} {question}".strip(), question)
    left_out = "" if headline.startswith(preface) and headline.endswith(question) else f"{preface} {question}".strip()
    is_risky = any(command.intent in RISKY or command.intent is Intent.CLEAR for command in commands)
    return scene.answer(
        yes_no_question(
            Reply(headline, "\n\n".join(filter(None, [left_out, *particulars]))),
            ("Yes", bound_call(scene, commands)),
            ("No", DECLINE),
            expires_at=time.time() + scene.settings.confirm_seconds if is_risky else None,
        )
    )


def perform(scene: Scene, commands: Sequence[Command]) -> None:
    for command in commands:
        try:
            with scene.crew.store.transaction():
                if _is_slow(scene, command) or must_wait(scene, command) or _has_yet_to_act(scene, scene.message):
                    scene.inbox.set_lookups(scene.message, [*scene.inbox.lookups(scene.message), asdict(command)])
                    start_lookups(scene)
                else:
                    _act(scene, command)
                _speak_of_its_agent(scene, command)
        except CrewError as error:
            if len(commands) == 1 and scene.message.kind is Kind.TAP:
                raise  # The whole tap is undone, so its button is not spent.
            scene.refuse(error)


def is_behind(scene: Scene, chat: str) -> bool:
    """Whether a command that was given in this chat, or a topic of it, has yet to act."""
    unfinished = (message for message in scene.inbox.with_lookups() if main_chat(message.chat) == main_chat(chat))
    return any(_has_yet_to_act(scene, message) for message in unfinished)


def describe(scene: Scene, command: Command) -> str:
    wording = action_for(scene, command).wording
    if callable(wording):
        return wording(scene, command)
    return wording.format(agent=command.agent or "everyone", project=aloud(command.project or ""), role=command.role)


def action_for(scene: Scene, command: Command) -> Action:
    return scene.subjects.actions[command.intent]


def bound_call(scene: Scene, commands: Sequence[Command], name: str = "perform") -> Call:
    return Call(
        name,
        {
            "commands": [asdict(command) for command in commands],
            "targets": [action_for(scene, command).targets(scene, command) for command in commands],
            "stakes": [_stakes(scene, command) for command in commands],
        },
    )


def command_button(scene: Scene, label: str, command: Command) -> Button:
    """As if the person had typed the command, for this very agent."""
    return Button(label, bound_call(scene, [command], "propose"))


def decode_command(fields: Mapping[str, Any]) -> Command:
    return Command(**{**fields, "intent": Intent(fields["intent"])})


def start_lookups(scene: Scene) -> None:
    """Takes, in order, the message's commands that could not be done at once."""

    async def look_up() -> None:
        while lookups := scene.inbox.lookups(scene.message):
            step = await _look_up(scene, decode_command(lookups[0]))
            with scene.crew.store.transaction():
                scene.inbox.set_lookups(scene.message, scene.inbox.lookups(scene.message)[1:])
                answer_with(scene, step)

    scene.crew.store.after_commit(lambda: scene.background.kick(("lookups", scene.message.id), look_up))


def answer_with(scene: Scene, step: Step) -> None:
    """A step that fails is undone, and the person is told so."""
    try:
        with scene.crew.store.transaction():
            if reply := step():
                scene.answer(reply)
    except CrewError as error:
        scene.refuse(error)
    except Exception as error:
        if is_store_failure(error):
            raise
        log.exception("A message could not be handled")
        scene.answer(BROKEN)


def _is_slow(scene: Scene, command: Command) -> bool:
    return inspect.iscoroutinefunction(action_for(scene, command).act)


def _has_yet_to_act(scene: Scene, message: Message) -> bool:
    return not all(action_for(scene, decode_command(fields)).reads_only for fields in scene.inbox.lookups(message))


def _act(scene: Scene, command: Command) -> None:
    if isinstance(reply := action_for(scene, command).act(scene, command), Reply):
        scene.answer(reply)


def _speak_of_its_agent(scene: Scene, command: Command) -> None:
    for agent in scene.crew.agents.roster.live():
        if agent.name == command.agent:
            scene.speak_of(agent)


async def _look_up(scene: Scene, command: Command) -> Step:
    try:
        # Past the limit it is tried all the same, and says for itself what is in its way.
        deadline = time.monotonic() + LONGEST_WAIT
        while must_wait(scene, command) and time.monotonic() < deadline:
            await scene.crew.agents.roster.changed.wait(0.05)
        if not _is_slow(scene, command):
            return lambda: _act(scene, command)
        looking = action_for(scene, command).act(scene, command)
        assert inspect.isawaitable(looking)
        found = await looking
    except CrewError as error:
        found = Reply(error.cause, error.cure)
    except Exception:
        log.exception("%s failed", command.intent)
        found = BROKEN
    return found if callable(found) else lambda: found


def _stakes(scene: Scene, command: Command) -> list[str]:
    stakes = action_for(scene, command).stakes
    return stakes(scene, command) if stakes else []


def _still_meant(scene: Scene, arguments: Arguments) -> tuple[list[Command], bool]:
    """The commands that can still be done, and whether more is at stake in them than the person was shown."""
    commands, refusals, has_grown = [], [], False
    for number, command in enumerate(map(decode_command, arguments["commands"])):
        action, agreed = action_for(scene, command), arguments["targets"][number]
        try:
            targets, stakes = action.targets(scene, command), _stakes(scene, command)
        except CrewError as error:
            refusals.append(error)
            continue
        if action.stakes is None and targets != agreed:
            raise CrewError(CHANGED, "Say it again if you still want it.")
        # Older buttons hold no stakes.
        known = arguments["stakes"][number] if "stakes" in arguments else stakes
        has_grown |= not {*targets, *stakes} <= {*agreed, *known}
        commands.append(command)
    if not commands:
        raise refusals[0]
    for refusal in refusals:
        scene.refuse(refusal)
    return commands, has_grown


def _go_on(scene: Scene, arguments: Arguments, *, is_confirmed: bool) -> None:
    commands, has_grown = _still_meant(scene, arguments)
    if is_confirmed and not has_grown:
        return perform(scene, commands)
    return propose(scene, commands, why=CHANGED if has_grown else "")


def _only_look(scene: Scene, arguments: Arguments) -> bool:
    return all(action_for(scene, decode_command(fields)).reads_only for fields in arguments["commands"])


def _came_to_nothing(scene: Scene, event: events.OrderFailed) -> None:
    if scene.cause and scene.cause.kind is Kind.TAP:
        scene.outbox.unspend(scene.cause.text)


SUBJECT = Subject(
    taps={
        **late.SUBJECT.taps,
        "perform": partial(_go_on, is_confirmed=True),
        "propose": partial(_go_on, is_confirmed=False),
    },
    repeatable={"propose": _only_look},
    notices=(on(events.OrderFailed, _came_to_nothing),),
)
