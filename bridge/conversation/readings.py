"""Turns a reading into action, or into the question that it needs."""

import time
from dataclasses import asdict, replace

from bridge.conversation.commands import decode_command, propose
from bridge.conversation.late import lateness
from bridge.conversation.ordering import must_wait
from bridge.conversation.scene import Scene
from bridge.conversation.subject import Arguments, Relation, Step, Subject
from bridge.messages.message import agent_of_topic
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import aloud, clipped, first_that_fits, listed
from intents import RISKY, Command, Gap, Intent, Outcome, Reading, fill, yes_or_no

MOST_BUTTONS = 12
QUESTION_SECONDS = 3600
_ASK_FOR_TEXT = {
    Intent.TELL: "What should I tell {agent}?",
    Intent.MODEL: "Which model for {agent}?",
    Intent.SCHEDULE: "When should digests come?",
    Intent.TEAMMATE: "What is the task?",
    Intent.PLAN_WRITE: "What should the plan be for?",
    Intent.FETCH: "Which file?",
}


def follow(scene: Scene, reading: Reading, *, spoken: bool = False) -> None:
    if reading.gap and reading.gap.slot == "agent" and not reading.gap.heard and agent_of_topic(scene.message.chat):
        # In an agent's own topic, "/screen" needs no name.
        reading = (scene.listener and fill(reading, scene.listener.name, scene.world())) or reading
    if reading.gap and _means_the_new_agent(scene, reading, reading.gap):
        return _create_and_go_on(scene, reading, reading.gap, spoken=spoken)
    if reading.outcome is Outcome.CLARIFY and reading.gap:
        return scene.answer(_ask(scene, reading, reading.gap, spoken=spoken or scene.message.spoken))
    risky = [command for command in reading.commands if command.intent in RISKY]
    doubtful = reading.outcome is Outcome.CONFIRM or any(spoken or _may_mean_another(scene, one) for one in risky)
    return propose(scene, reading.commands, doubtful=doubtful)


def _means_the_new_agent(scene: Scene, reading: Reading, gap: Gap) -> bool:
    """For "start an agent for zephyr and switch it to Opus", when the agent can be made at once."""
    first, second = reading.commands[0], reading.commands[gap.index]
    is_it = (gap.index, gap.slot, gap.heard) == (1, "agent", None) and second.intent is not Intent.RESUME
    is_at_once = not (reading.doubtful or lateness(scene) or must_wait(scene, first))
    return first.intent is Intent.CREATE and is_it and is_at_once


def _create_and_go_on(scene: Scene, reading: Reading, gap: Gap, *, spoken: bool) -> None:
    before = {agent.id for agent in scene.crew.agents.roster.live()}
    propose(scene, reading.commands[:1])
    for agent in scene.crew.agents.roster.live():
        if agent.id not in before:
            first, *later = (replace(one, index=one.index - 1) for one in (gap, *reading.later_gaps))
            first = replace(first, candidates=(agent.name,))
            rest = replace(reading, commands=reading.commands[1:], gap=first, later_gaps=tuple(later))
            follow(scene, fill(rest, agent.name, scene.world()) or rest, spoken=spoken)


def _may_mean_another(scene: Scene, command: Command) -> bool:
    """For "kill it", sent just as news of another agent arrives."""
    if command.intent is not Intent.KILL or scene.memory.named_by_person or not command.agent:
        return False
    return command.agent == scene.world().last_agent and command.agent.casefold() not in scene.message.text.casefold()


def _ask(scene: Scene, reading: Reading, gap: Gap, *, spoken: bool) -> Reply:
    command = reading.commands[gap.index]
    if gap.slot != "text" and not gap.candidates:
        return _nothing_to_choose_from(scene, command, gap)
    stored = {"reading": asdict(reading), "spoken": spoken}
    if gap.slot == "text":
        headline = _ASK_FOR_TEXT.get(command.intent, "With what words?").format(agent=command.agent)
    else:
        unknown = f"I'm not sure what “{clipped(gap.heard, 4, 40)}” is. " if gap.heard else ""
        choices = f": {listed([aloud(name) for name in gap.candidates], 'or')}" if len(gap.candidates) <= 4 else ""
        headline = first_that_fits(f"{unknown}Which {gap.slot}{choices}?", f"{unknown}Which {gap.slot}?")
    return Reply(
        headline,
        ", ".join(gap.candidates) if len(gap.candidates) > MOST_BUTTONS else "",
        buttons=tuple(
            Button(name, Call("slot", {**stored, "choice": name}), closes=True)
            for name in gap.candidates[:MOST_BUTTONS]
        ),
        question=Call("slot", {**stored, "closes": True}),
        expires_at=time.time() + QUESTION_SECONDS,
    )


def _nothing_to_choose_from(scene: Scene, command: Command, gap: Gap) -> Reply:
    if gap.slot == "project":
        return Reply("There are no projects yet.", "Add one with /addproject PATH, or `crewcall project add PATH`.")
    if command.intent is Intent.RESUME:
        if running := [one for one in scene.world().agents if one.name.casefold() == (gap.heard or "").casefold()]:
            return Reply(f"{running[0].name} is already running.")
        return Reply("There is no ended agent to bring back.")
    return Reply("No agents are running.", "Say “start an agent for” and a project's name.")


def _filled(scene: Scene, arguments: Arguments, words: str) -> Reading | None:
    stored = arguments["reading"]
    gap, *later = (
        Gap(**{**gap, "candidates": tuple(gap["candidates"])}) for gap in (stored["gap"], *stored["later_gaps"])
    )
    commands = tuple(map(decode_command, stored["commands"]))
    reading = Reading(Outcome.CLARIFY, commands, gap, later_gaps=tuple(later), doubtful=stored["doubtful"])
    return fill(reading, words, scene.world(), spoken=scene.message.spoken)


def _answer(scene: Scene, arguments: Arguments, relation: Relation) -> Step | None:
    if relation is Relation.LATER:
        return None
    if (reading := _filled(scene, arguments, scene.message.text)) is not None:
        return lambda: follow(scene, reading, spoken=arguments["spoken"])
    return (lambda: Reply("All right, nothing done.")) if yes_or_no(scene.message.text) is False else None


def _choose(scene: Scene, arguments: Arguments) -> Reply | None:
    if (reading := _filled(scene, arguments, arguments["choice"])) is None:
        return Reply(f"{arguments['choice']} is no longer there.")
    follow(scene, reading, spoken=arguments["spoken"])
    return None


SUBJECT = Subject(taps={"slot": _choose}, answers={"slot": _answer})
