"""Turns a parse into typed commands, finds the slots to ask for, and decides the outcome."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from intents.commands import ALL, PERMISSION_ANSWERS, Command, Gap, Intent, Outcome, Reading, Slot, World
from intents.parse.clauses import Clause
from intents.parse.confirmation import (
    COPIES,
    agent_count,
    is_exact,
    is_risky_and_spoken,
    may_have_lost_a_negation,
    names_nobody,
    needs_a_yes,
)
from intents.parse.reservations import without_trust_after_a_denial
from intents.parse.sentences import Parse
from intents.parse.slots import NAMED_SLOTS, command_of, with_closing_deferral
from intents.parse.uncarried import uncarried_words
from intents.words.grammar import Strength, grammar
from intents.words.message import Message


def reading_of(message: Message, parse: Parse) -> Reading:
    parse = _without_asides(message, parse)
    clauses = [with_closing_deferral(message, each) for each in parse.clauses if not _answers_nothing(message, each)]
    clauses = _sharing_deferrals(message, without_trust_after_a_denial(message, clauses))
    commands: list[Command] = []
    unclear: list[Gap] = []
    doubts: list[bool] = []
    for clause in (single for several in clauses for single in _one_for_each_agent(several)):
        last = commands[-1] if commands else None
        command, gaps = command_of(message, parse, _following(message, clause, last), len(commands))
        doubt = needs_a_yes(message, parse, clause)
        if last and not gaps and _adds_a_receiver(last, command, clause):
            command = replace(last, to=command.agent)
        if last and _instructs_the_receiver(last, clause):
            commands[-1] = replace(last, text=", and ".join(filter(None, [last.text, clause.text])))
            continue
        # The "it" of "start an agent for zephyr and instruct it to rebase" is not the agent last spoken of.
        if last and last.intent is Intent.CREATE and (agent := clause.slot("agent")) and agent.pronoun:
            if clause.intent is Intent.TELL and not last.text:
                commands[-1] = replace(last, text=clause.text)
                continue
            command, gaps = replace(command, agent=None), []
        if last and (last.intent, command.intent) == (Intent.BUDGET, Intent.INTERRUPT) and last.agent == command.agent:
            continue  # "Give her an hour, then stop her".
        if last and not gaps and _restates(command, last) and all(gap.index < len(commands) - 1 for gap in unclear):
            commands[-1], doubts[-1] = command, doubt and (doubts[-1] or command != last)
        elif gaps or not last or not _restates(last, command):
            count = agent_count(message, clause)
            commands += [command] * (COPIES.get(message.words[count.start], 1) if count and command.project else 1)
            doubts.append(doubt)
            unclear += gaps
    if not commands:
        return Reading(Outcome.NONE)
    uncarried = uncarried_words(message, replace(parse, clauses=tuple(clauses)), commands)
    doubtful = any(doubts) or bool(uncarried) or may_have_lost_a_negation(message)
    certain = not parse.remarks and not doubtful and all(is_exact(each) and not names_nobody(each) for each in clauses)
    doubtful = doubtful or is_risky_and_spoken(commands, spoken=message.spoken)
    return replace(conclude(commands, unclear, message.world, doubtful=doubtful, certain=certain), uncarried=uncarried)


def conclude(
    commands: Sequence[Command], unclear: Sequence[Gap], world: World, *, doubtful: bool, certain: bool
) -> Reading:
    """`unclear` lists names that were said but are unknown or ambiguous; slots left empty are found here."""
    empty = [Gap(i, slot) for i, each in enumerate(commands) for slot in _needs(each, world) if not getattr(each, slot)]
    # A plan's project will do in place of an agent.
    of_a_plan = {gap.index for gap in unclear if gap.slot == "project" and commands[gap.index].intent is Intent.BUDGET}
    empty = [gap for gap in empty if gap.slot != "agent" or gap.index not in of_a_plan]
    gaps = {
        (gap.index, gap.slot): replace(gap, candidates=gap.candidates or _candidates(commands[gap.index], gap, world))
        for gap in (*empty, *unclear)
    }
    if gaps:
        first, *later = sorted(gaps.values(), key=lambda gap: (gap.index, gap.slot == "text"))
        return Reading(Outcome.CLARIFY, tuple(commands), first, later_gaps=tuple(later), doubtful=doubtful)
    return Reading(Outcome.CONFIRM if doubtful else Outcome.RUN, tuple(commands), certain=certain, doubtful=doubtful)


def _needs(command: Command, world: World) -> tuple[Slot, ...]:
    several_wait = command.intent in PERMISSION_ANSWERS and len(world.pending) > 1
    definition = grammar().definitions[command.intent]
    if definition.or_project and command.project:
        return tuple(slot for slot in definition.needs if slot != "agent")
    return ("agent",) if several_wait else definition.needs


def _candidates(command: Command, gap: Gap, world: World) -> tuple[str, ...]:
    """Every name that could fill the gap."""
    among = world.ended if command.intent is Intent.RESUME and gap.slot == "agent" else world.agents
    agents = tuple(dict.fromkeys(agent.name for agent in among))
    if command.intent in PERMISSION_ANSWERS:
        agents = world.pending or agents
    if gap.slot in ("agent", "to", "awaited"):
        return agents
    return {"project": world.projects, "host": world.hosts}.get(gap.slot) or tuple(grammar().choices.get(gap.slot, ()))


def _without_asides(message: Message, parse: Parse) -> Parse:
    """The openings of "I'm heading out, stop everything" and "CI is green so merge it" are only reasons."""
    asides = [each for each in parse.clauses if each.intent is Intent.AWAY and each.rule.strength is not Strength.SAY]
    asides += [
        one
        for one, following in pairwise(parse.clauses)
        if one.rule.definition.only_reads and "so" in message.words[one.end - 1 : following.start + 1]
    ]
    if len(asides) in (0, len(parse.clauses)):
        return parse
    clauses = tuple(each for each in parse.clauses if each not in asides)
    return replace(parse, clauses=clauses, remarks=(*parse.remarks, *((each.start, each.end) for each in asides)))


def _sharing_deferrals(message: Message, clauses: list[Clause]) -> list[Clause]:
    """A `when` holds for the commands after it too. Whether it holds for those before it is a guess."""
    shared: list[Clause] = []
    when = None
    for clause in clauses:
        is_now = message.exact("at_once", clause.start, clause.end)
        if own := clause.slot("when"):
            when = None if clause.intent in (Intent.NOTIFY, Intent.REMIND) else own
            if when and shared and own.start > clause.spans[0].start and not shared[-1].slot("when"):
                shared[-1] = replace(shared[-1], guessed=not message.exact("at_once", shared[-1].start, shared[-1].end))
        elif when and not is_now:
            leads = when.start < shared[-1].spans[0].start or message.exact("then", clause.start, clause.spans[0].start)
            clause = (
                replace(clause, placement=(*clause.placement, ("when", when)))
                if leads
                else replace(clause, guessed=True)
            )
            when = when if leads else None
        shared.append(clause)
    return shared


def _answers_nothing(message: Message, clause: Clause) -> bool:
    """ "Go ahead" approves only while something waits."""
    agent, waiting = clause.slot("agent"), set(message.world.pending)
    asked = waiting.intersection(agent.names) if agent and agent.names else waiting
    return clause.intent in PERMISSION_ANSWERS and clause.rule.strength is not Strength.SAY and not asked


def _one_for_each_agent(clause: Clause) -> list[Clause]:
    """Spells out "tell Alex and Betty" and "kill everyone but Betty". A group needs a yes, unless it is harmless."""
    group = clause.slot("all")
    agents = [span for term, span in clause.placement if term == "agent"]
    if group and (names := group.names_for(clause.intent)) not in ((ALL,), ()):
        agents = [replace(group, names=(one,), ended=(one,)) for one in names]
        is_harmless = clause.intent in (Intent.TELL, Intent.INTERRUPT, Intent.COMPACT) and not group.cost
        clause = replace(clause, guessed=clause.guessed or not is_harmless)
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


def _instructs_the_receiver(last: Command, clause: Clause) -> bool:
    """The "her" of "tell Betty what Cleo found, and have her fix it" is Betty."""
    agent, is_a_prompt = clause.slot("agent"), clause.intent is Intent.TELL and not clause.slot("when")
    return (
        last.intent is Intent.HANDOVER and is_a_prompt and bool(agent and (agent.pronoun or agent.names == (last.to,)))
    )


def _adds_a_receiver(last: Command, command: Command, clause: Clause) -> bool:
    """The "and Betty" of "send Cleo's answer to Alex and Betty" is parsed as another whose answer it is."""
    to, is_alike = clause.slot("to"), last.intent is command.intent is Intent.HANDOVER and last.to == command.to
    return is_alike and to is not None and to.end <= clause.start


def _restates(fuller: Command, other: Command) -> bool:
    """As in "ping Alex and ask him to rebase": one command, said twice."""
    slots = (*NAMED_SLOTS, "text", "when")
    return fuller.intent == other.intent and all(getattr(other, s) in (None, getattr(fuller, s)) for s in slots)
