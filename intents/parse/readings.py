"""Turns a parse into typed commands, finds the slots to ask for, and decides the outcome."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from intents.commands import ALL, PERMISSION_ANSWERS, RISKY, TIMED, Command, Gap, Intent, Outcome, Reading, Slot, World
from intents.names.projects import project_in_task
from intents.parse.clauses import Clause
from intents.parse.confirmation import agent_count, is_exact, may_have_lost_a_negation, needs_a_yes
from intents.parse.sentences import Parse
from intents.parse.time_text import time_text
from intents.words.grammar import Strength, grammar
from intents.words.message import Message

_COPIES = {"two": 2, "2": 2, "couple": 2, "pair": 2, "three": 3, "3": 3, "four": 4, "4": 4, "five": 5, "5": 5}
_NAMED_SLOTS: tuple[Slot, ...] = ("agent", "project", "role")


def reading_of(message: Message, parse: Parse) -> Reading:
    clauses = [clause for clause in parse.clauses if not _answers_nothing(message, clause)]
    commands: list[Command] = []
    unclear: list[Gap] = []
    doubts: list[bool] = []
    for clause in (single for several in clauses for single in _one_for_each_agent(several)):
        last = commands[-1] if commands else None
        command, gaps = _command(message, parse, _following(message, clause, last), len(commands))
        doubt = needs_a_yes(message, parse, clause)
        # The "it" of "start an agent for zephyr and instruct it to rebase" is not the agent last spoken of.
        if last and last.intent is Intent.CREATE and (agent := clause.slot("agent")) and agent.pronoun:
            if clause.intent is Intent.TELL and not last.text:
                commands[-1] = replace(last, text=clause.text)
                continue
            command, gaps = replace(command, agent=None), []
        if last and not gaps and _restates(command, last) and all(gap.index < len(commands) - 1 for gap in unclear):
            commands[-1], doubts[-1] = command, doubt and (doubts[-1] or command != last)
        elif gaps or not last or not _restates(last, command):
            commands += [command] * (_COPIES.get(agent_count(message, clause) or "", 1) if command.project else 1)
            doubts.append(doubt)
            unclear += gaps
    if not commands:
        return Reading(Outcome.NONE)
    doubtful = any(doubts) or may_have_lost_a_negation(message)
    certain = not parse.remarks and not doubtful and all(map(is_exact, clauses))
    doubtful = doubtful or (message.spoken and is_risky(commands))
    return conclude(commands, unclear, message.world, doubtful=doubtful, certain=certain)


def conclude(
    commands: Sequence[Command], unclear: Sequence[Gap], world: World, *, doubtful: bool, certain: bool
) -> Reading:
    """`unclear` lists names that were said but are unknown or ambiguous; slots left empty are found here."""
    empty = [Gap(i, slot) for i, each in enumerate(commands) for slot in _needs(each, world) if not getattr(each, slot)]
    gaps = {
        (gap.index, gap.slot): replace(gap, candidates=gap.candidates or _candidates(commands[gap.index], gap, world))
        for gap in (*empty, *unclear)
    }
    if gaps:
        first, *later = sorted(gaps.values(), key=lambda gap: (gap.index, gap.slot == "text"))
        return Reading(Outcome.CLARIFY, tuple(commands), first, later_gaps=tuple(later), doubtful=doubtful)
    return Reading(Outcome.CONFIRM if doubtful else Outcome.RUN, tuple(commands), certain=certain, doubtful=doubtful)


def is_risky(commands: Sequence[Command]) -> bool:
    return any(command.intent in RISKY for command in commands)


def with_slot(command: Command, slot: Slot, value: str) -> Command:
    change: dict[str, Any] = {slot: value}
    return replace(command, **change)


def _needs(command: Command, world: World) -> tuple[Slot, ...]:
    several_wait = command.intent in PERMISSION_ANSWERS and len(world.pending) > 1
    return ("agent",) if several_wait else grammar().definitions[command.intent].needs


def _candidates(command: Command, gap: Gap, world: World) -> tuple[str, ...]:
    """Every name that could fill the gap."""
    among = world.ended if command.intent is Intent.RESUME else world.agents
    agents = tuple(dict.fromkeys(agent.name for agent in among))
    if command.intent in PERMISSION_ANSWERS:
        agents = world.pending or agents
    return {"agent": agents, "project": world.projects, "role": tuple(grammar().roles), "text": ()}[gap.slot]


def _answers_nothing(message: Message, clause: Clause) -> bool:
    """ "Go ahead" approves only while something waits."""
    agent, waiting = clause.slot("agent"), set(message.world.pending)
    asked = waiting.intersection(agent.names) if agent and agent.names else waiting
    return clause.intent in PERMISSION_ANSWERS and clause.rule.strength is not Strength.SAY and not asked


def _one_for_each_agent(clause: Clause) -> list[Clause]:
    """Spells out "tell Alex and Betty" and "kill everyone but Betty". A group that was worked out needs a yes."""
    group = clause.slot("all")
    agents = [span for term, span in clause.placement if term == "agent"]
    if group and group.names not in ((ALL,), ()):
        agents, clause = [replace(group, names=(name,)) for name in group.names], replace(clause, guessed=True)
    rest = tuple(pair for pair in clause.placement if pair[0] not in ("agent", "all"))
    return [replace(clause, placement=(*rest, ("agent", agent))) for agent in agents] or [clause]


def _following(message: Message, clause: Clause, last: Command | None) -> Clause:
    """The "him" of "deny that and tell him why" is the one denied, and an agent just resumed is live again."""
    agent = clause.slot("agent")
    if agent is None or last is None or last.agent is None:
        return clause
    named = any(span.is_known and not span.pronoun for span in message.within("agent", 0, agent.start))
    answered = last.intent in PERMISSION_ANSWERS and agent.pronoun and not named
    if answered or (last.intent is Intent.RESUME and agent.ended == (last.agent,)):
        return replace(clause, placement=(("agent", replace(agent, names=(last.agent,))), *clause.placement))
    return clause


def _restates(fuller: Command, other: Command) -> bool:
    """As in "ping Alex and ask him to rebase": one command, said twice."""
    slots = (*_NAMED_SLOTS, "text")
    return fuller.intent == other.intent and all(getattr(other, s) in (None, getattr(fuller, s)) for s in slots)


def _command(message: Message, parse: Parse, clause: Clause, index: int) -> tuple[Command, list[Gap]]:
    intent, pending = clause.intent, message.world.pending
    command, gaps = Command(intent, text=time_text(message, parse, clause) if intent in TIMED else clause.text), []
    for slot in (slot for slot in _NAMED_SLOTS if slot in clause.rule.definition.takes):
        span = clause.slot(slot, "all") if slot == "agent" else clause.slot(slot)
        heard = message.quote(span.start, span.end) if span and not span.pronoun else None
        if span is None and slot == "project" and clause.rule.free_text:
            span = project_in_task(clause.text or "", message)
        if span is None:
            continue
        fitting = span.names_for(intent)
        if intent in PERMISSION_ANSWERS:
            fitting = tuple(name for name in fitting if name in pending) or fitting
        if len(fitting) == 1:
            command = with_slot(command, slot, fitting[0])
        else:
            gaps.append(Gap(index, slot, fitting, heard))
    if intent in PERMISSION_ANSWERS and not clause.slot("agent") and len(pending) == 1:
        command = replace(command, agent=pending[0])
    if intent is Intent.CREATE:
        glm, worktree = (bool(message.of_class(name, clause.start, clause.end)) for name in ("glm", "worktree"))
        command = replace(command, glm=glm, worktree=worktree)
    return command, gaps
