"""Runs what was understood, or asks for the name, the words or the time that is missing."""

import re
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from zoneinfo import ZoneInfo

from bridge.conversation.confirming import bound_call, run_or_confirm
from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers, OpenQuestion
from bridge.conversation.late import lateness
from bridge.conversation.offers import offer_to_send
from bridge.conversation.questions import DECLINE, QUESTION_SECONDS
from bridge.conversation.running import commands_in, must_wait
from bridge.conversation.unsupported import cannot_do_yet, left_out
from bridge.messages.reply import Button, Call, Reply
from bridge.times import read_schedule
from bridge.wording.phrases import aloud, clipped, first_that_fits, listed
from bridge.wording.tasks import choices_aloud, label, with_work
from intents import RISKY, Command, Gap, Intent, Outcome, Reading, World, fill, understand, yes_or_no
from intents.budgets import with_its_budget
from intents.permissions import mode_in
from intents.times import UnreadableTime

handlers = Handlers()
MOST_BUTTONS = 12
_ASK_FOR_TEXT = {
    Intent.TELL: "What should I tell {agent}?",
    Intent.MODEL: "Which model for {agent}?",
    Intent.MODE: "Which mode for {agent}: default, accept edits, plan or auto?",
    Intent.SCHEDULE: "When should digests come?",
    Intent.TEAMMATE: "What is the task?",
    Intent.PLAN_WRITE: "What should the plan be for?",
    Intent.ADD_PROJECT: "What is the project's name, or the URL to clone?",
    Intent.BUDGET: "How much: how many dollars, or how long?",
    Intent.FETCH: "Which file?",
    Intent.VOICE: "When should I speak: always, never, or when spoken to?",
}
_LONGEST_MODE = 3
_A_GROUP = re.compile(r"(all|every\w*) ", re.IGNORECASE)
_GIVE_A_TASK = (Intent.CREATE, Intent.TEAMMATE, Intent.PLAN_WRITE)
_NO_HOST = re.compile(
    r"\W*(?:\w+\W+){0,6}?(?:task|(?:not a|no) (?:host|machine)|neither|none(?: of them)?)\W*", re.IGNORECASE
)
_REPEATS_OR_A_CLOCK = re.compile(
    r"\b(every|each|twice|(dai|hour|week|month|night)ly|\w+days|weekends|(morning|evening)s|at \d+)\b"
    r"|\d(:\d| ?[ap]m| \*)",
    re.IGNORECASE,
)
Reader = Callable[[str, float, ZoneInfo], object]


def run_or_clarify(ctx: Context, reading: Reading, *, spoken: bool = False) -> None:
    if refusal := cannot_do_yet(ctx.handlers, reading.commands, (reading.gap, *reading.later_gaps)):
        return ctx.answer(refusal)
    for gap in (reading.gap, *reading.later_gaps):
        if gap and gap.slot == "host" and not gap.candidates:
            return _with_one_machine(ctx, reading, gap)
    if reading.uncarried and reading.gap:
        return ctx.answer(Reply(f"{left_out(reading)} I did nothing."))
    if reading.gap and reading.gap.slot == "agent" and not reading.gap.heard and ctx.message.chat.agent_id:
        # In an agent's own topic, "/screen" needs no name.
        reading = (ctx.focused_agent and fill(reading, ctx.focused_agent.name, ctx.world())) or reading
    if reading.gap and _means_the_new_agent(ctx, reading, reading.gap):
        return _create_and_go_on(ctx, reading, reading.gap, spoken=spoken)
    if reading.outcome is Outcome.CLARIFY and reading.gap:
        return ctx.answer(_ask(ctx, reading, reading.gap, spoken=spoken or ctx.message.spoken))
    risky = [command for command in reading.commands if command.intent in RISKY]
    doubtful = reading.outcome is Outcome.CONFIRM or any(spoken or _may_mean_another(ctx, one) for one in risky)
    # These ask by themselves when they are spoken, but cannot know that once a tap has filled their gap.
    was_spoken = spoken and not ctx.message.spoken
    doubtful |= was_spoken and any(one.intent in (Intent.MODE, Intent.TEAMMATE_CANCEL) for one in reading.commands)
    commands = [part for command in reading.commands for part in with_its_budget(command)]
    return run_or_confirm(ctx, commands, doubtful=doubtful, why=left_out(reading))


def _means_the_new_agent(ctx: Context, reading: Reading, gap: Gap) -> bool:
    """For "start an agent for zephyr and switch it to Opus", when the agent can be made at once."""
    first, second = reading.commands[0], reading.commands[gap.index]
    is_it = (gap.index, gap.slot, gap.heard) == (1, "agent", None) and second.intent is not Intent.RESUME
    is_at_once = not (reading.doubtful or first.when or lateness(ctx) or must_wait(ctx, first))
    return first.intent is Intent.CREATE and is_it and is_at_once


def _create_and_go_on(ctx: Context, reading: Reading, gap: Gap, *, spoken: bool) -> None:
    before = {agent.id for agent in ctx.roster.live()}
    run_or_confirm(ctx, reading.commands[:1])
    for agent in ctx.roster.live():
        if agent.id not in before:
            first, *later = (replace(one, index=one.index - 1) for one in (gap, *reading.later_gaps))
            first = replace(first, candidates=(agent.name,))
            rest = replace(reading, commands=reading.commands[1:], gap=first, later_gaps=tuple(later))
            run_or_clarify(ctx, fill(rest, agent.name, ctx.world()) or rest, spoken=spoken)


def _may_mean_another(ctx: Context, command: Command) -> bool:
    """For "kill it", sent just as news of another agent arrives."""
    if command.intent is not Intent.KILL or ctx.memory.named_by_person or not command.agent:
        return False
    return command.agent == ctx.world().last_agent and command.agent.casefold() not in ctx.message.text.casefold()


def _ask(ctx: Context, reading: Reading, gap: Gap, *, spoken: bool) -> Reply:
    command, world = reading.commands[gap.index], ctx.world()
    if gap.slot not in ("text", "when") and not gap.candidates:
        return _nothing_to_choose_from(world, command, gap)
    stored: dict[str, object] = {"reading": asdict(reading), "spoken": spoken}
    if gap.slot == "text":
        headline = _ASK_FOR_TEXT.get(command.intent, "With what words?").format(agent=command.agent)
    elif gap.slot == "when":
        headline = "When? Say, for example, “in twenty minutes” or “tomorrow at nine”."
    else:
        noun = "agent should I wait for" if gap.slot == "awaited" else gap.slot
        unknown = f"I'm not sure what “{clipped(gap.heard, 4, 40)}” is. " if gap.heard else ""
        if gap.slot == "agent" and gap.heard and _A_GROUP.match(gap.heard):
            unknown = f"No agent fits “{clipped(gap.heard, 7, 50)}”. "
        elif gap.slot == "agent" and command.intent is not Intent.RESUME:
            unknown = _has_ended(world, gap.heard) or unknown
        choices = f": {listed([aloud(name) for name in gap.candidates], 'or')}" if len(gap.candidates) <= 4 else ""
        headline = first_that_fits(f"{unknown}Which {noun}{choices}?", f"{unknown}Which {noun}?")
    others = []
    if _may_be_a_task(command, gap):
        stored["task"] = _as_part_of_the_task(ctx, command, gap).text
        headline = first_that_fits(f"{headline} Or is it the task?", headline)
        others.append(Button("It's the task", Call("slot.task", stored), closes=True))
    known = {agent.name: agent for agent in (*world.ended, *world.agents) if gap.slot in ("agent", "to", "awaited")}
    agents = [known[name] for name in gap.candidates if name in known]
    is_listed = len(gap.candidates) > MOST_BUTTONS or command.intent is Intent.RESUME
    buttons = [
        Button(label(known[name]) if name in known else name, Call("slot", {**stored, "choice": name}), closes=True)
        for name in gap.candidates[:MOST_BUTTONS]
    ]
    return Reply(
        headline,
        ("\n".join(map(with_work, agents)) or ", ".join(gap.candidates)) if is_listed else "",
        spoken=choices_aloud(headline, agents),
        buttons=(*buttons, *others),
        question=Call("slot", {**stored, "closes": True}),
        expires_at=time.time() + QUESTION_SECONDS,
    )


def _has_ended(world: World, heard: str | None) -> str:
    names = {one.name for one in world.ended} - {one.name for one in world.agents}
    return next((f"{name} has ended. " for name in names if name.casefold() == (heard or "").casefold()), "")


def _with_one_machine(ctx: Context, reading: Reading, gap: Gap) -> None:
    """A new agent is offered here, so that its task need not be said again."""
    unknown = f"I know no host called “{clipped(gap.heard, 4, 40)}”" if gap.heard else "I know no other host"
    command = reading.commands[gap.index]
    is_complete = gap == reading.gap and not (reading.later_gaps or reading.uncarried)
    if _may_be_a_task(command, gap) and command.text and is_complete:
        commands = list(reading.commands)
        commands[gap.index] = _as_part_of_the_task(ctx, command, gap)
        return run_or_confirm(ctx, commands, why=f"{unknown}, so it would run here.")
    outcome = "" if command.intent is Intent.HOSTS else ", so I did nothing"
    cure = "Agents run only on this machine, until you add another with `crewcall host add NAME DESTINATION`."
    refusal = Reply(f"{unknown}{outcome}.", cure)
    # An agent may know what "run the tests on the server" means.
    return ctx.answer(offer_to_send(ctx, refusal) if command.agent and not reading.commands[1:] else refusal)


def _may_be_a_task(command: Command, gap: Gap) -> bool:
    return gap.slot == "host" and bool(gap.heard) and command.intent in _GIVE_A_TASK


def _as_part_of_the_task(ctx: Context, command: Command, gap: Gap) -> Command:
    """The "on oauth" of "start an agent for zephyr on oauth" may name no machine."""
    said = re.search(
        rf"\b(?:on|at|over|using|via) (?:\w+ )?{re.escape(gap.heard or '')}", ctx.message.text, re.IGNORECASE
    )
    words = said[0] if said else gap.heard
    return replace(command, text=f"{words}: {command.text}" if command.text else f"work {words}")


def _nothing_to_choose_from(world: World, command: Command, gap: Gap) -> Reply:
    if gap.slot == "project":
        return Reply("There are no projects yet.", "Add one with /addproject PATH, or `crewcall project add PATH`.")
    if command.intent is Intent.RESUME:
        if running := [one for one in world.agents if one.name.casefold() == (gap.heard or "").casefold()]:
            return Reply(f"{running[0].name} is already running.")
        return Reply("There is no ended agent to bring back.")
    ended = _has_ended(world, gap.heard)
    return Reply(f"{ended}No agents are running.", "Say “start an agent for” and a project's name.")


def _filled(ctx: Context, arguments: Arguments, words: str) -> Reading | None:
    return fill(_asked_about(arguments), words, ctx.world(), spoken=ctx.message.spoken)


def _asked_about(arguments: Arguments) -> Reading:
    stored = arguments["reading"]
    gap, *later = (
        Gap(**{**gap, "candidates": tuple(gap["candidates"])}) for gap in (stored["gap"], *stored["later_gaps"])
    )
    commands = tuple(commands_in(stored))
    return Reading(Outcome.CLARIFY, commands, gap, later_gaps=tuple(later), doubtful=stored["doubtful"])


@handlers.answer("slot")
def _answer(ctx: Context, question: OpenQuestion) -> Call | None:
    if not question.is_fresh:
        return None
    words, stored = ctx.message.text, question.arguments["reading"]
    wants_a_mode = (
        stored["gap"]["slot"] == "text" and stored["commands"][stored["gap"]["index"]]["intent"] == Intent.MODE
    )
    # Any other text is the person's own words, so anything will do.
    fits = not wants_a_mode or (mode_in(words) and len(words.split()) <= _LONGEST_MODE)
    if fits and _filled(ctx, question.arguments, words) is not None:
        return Call("slot", {**question.arguments, "choice": words})
    if "task" in question.arguments and _NO_HOST.fullmatch(words):
        return Call("slot.task", question.arguments)
    return DECLINE if yes_or_no(words) is False else None


@handlers.button("slot.task")
def _take_as_the_task(ctx: Context, arguments: Arguments) -> None:
    reading = _asked_about(arguments)
    index, commands = arguments["reading"]["gap"]["index"], list(reading.commands)
    commands[index] = replace(commands[index], text=arguments["task"])
    gaps = tuple(one for one in reading.later_gaps if (one.index, one.slot) != (index, "text"))
    outcome = Outcome.CLARIFY if gaps else Outcome.CONFIRM if reading.doubtful else Outcome.RUN
    left = replace(
        reading, outcome=outcome, commands=tuple(commands), gap=gaps[0] if gaps else None, later_gaps=gaps[1:]
    )
    run_or_clarify(ctx, left, spoken=arguments["spoken"])


@handlers.button("slot")
def _choose(ctx: Context, arguments: Arguments) -> Reply | None:
    if (reading := _filled(ctx, arguments, arguments["choice"])) is None:
        return Reply(f"{arguments['choice']} is no longer there.")
    run_or_clarify(ctx, reading, spoken=arguments["spoken"])
    return None


def ask_for_time(intent: Intent, question: UnreadableTime) -> Reply:
    return Reply(
        str(question), question=Call(f"time.{intent}", {"closes": True}), expires_at=time.time() + QUESTION_SECONDS
    )


def is_a_schedule(ctx: Context) -> bool:
    """Unasked, a part of the day is not enough: "good morning" is a greeting."""
    return bool(_REPEATS_OR_A_CLOCK.search(ctx.message.text)) and _is_read_by(read_schedule, ctx)


def _is_read_by(read: Reader, ctx: Context) -> bool:
    try:
        return read(ctx.message.text, time.time(), ctx.settings.zone) is not None
    except UnreadableTime:
        return False


def time_given(ctx: Context, question: OpenQuestion, intent: Intent, read: Reader) -> Call | None:
    words = ctx.message.text
    if not question.is_fresh:
        return None
    if yes_or_no(words) is False:
        return Call(DECLINE.name, {"say": "All right, nothing changed."})
    if not _is_read_by(read, ctx) and (ctx.memory.focus or understand(words, ctx.world()).outcome is not Outcome.NONE):
        return None
    return bound_call(ctx, [Command(intent, text=words)])
