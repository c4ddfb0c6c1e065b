"""Picks the likeliest of a message's readings, and decides whether it is sure enough to run."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from intents.commands import RISKY, Command, Intent, Outcome, Reading
from intents.fallback.classifier import softmax
from intents.fallback.evidence import Evidence, evidence_for, evidence_for_nothing
from intents.fallback.off_topic import may_be_off_topic
from intents.fallback.proposals import Odds, Proposal, Source
from intents.fallback.spotting import Spot
from intents.parse.confirmation import is_risky
from intents.words.grammar import read_data
from intents.words.message import Message

EVIDENCE_WEIGHTS = "fallback/evidence_weights.tsv"

_TO_SUGGEST = 0.1
_TO_ASK = 0.45
"""Of the chance that it is no command, since a needless question costs less than a missed command."""
_TO_ASK_IF_RISKY = 0.5
_TO_RUN_BY_GRAMMAR = 0.6
_TO_RUN = 0.9


@dataclass(frozen=True)
class Choice:
    reading: Reading
    chance: float
    """That it is the right reading."""
    proposal: Proposal | None = None


def weigh(message: Message, proposals: list[Proposal], spots: list[Spot], odds: Odds) -> Choice:
    evidence = [evidence_for_nothing(message, spots, odds), *(evidence_for(each, spots, odds) for each in proposals)]
    of_nothing, *chances = softmax([_score(each) for each in evidence])
    # Proposals that come to the same commands back each other up.
    backing: dict[tuple[Command, ...], list[tuple[float, Proposal]]] = defaultdict(list)
    for chance, proposal in zip(chances, proposals, strict=True):
        backing[proposal.reading.commands].append((chance, proposal))
    ranked = sorted(map(_together, backing.values()), key=lambda choice: -choice.chance)
    if not ranked:
        return Choice(Reading(Outcome.NONE), of_nothing)
    best, reading = ranked[0], ranked[0].reading
    condition = best.proposal.condition if best.proposal and best.proposal.source is not Source.GRAMMAR else None
    if condition and best.chance >= _TO_SUGGEST:
        return Choice(Reading(Outcome.NONE, uncarried=(condition,)), best.chance)
    if best.chance > _TO_ASK * of_nothing and (best.chance >= _TO_ASK_IF_RISKY or not is_risky(reading.commands)):
        return best
    is_offered = best.chance >= _TO_SUGGEST and not (is_risky(reading.commands) or reading.gap or reading.uncarried)
    return Choice(Reading(Outcome.NONE, suggestion=reading.commands if is_offered else ()), of_nothing)


def _together(alike: list[tuple[float, Proposal]]) -> Choice:
    chance = sum(each for each, _ in alike)
    runs = [each for _, each in alike if each.reading.outcome is Outcome.RUN and chance >= _needed_to_run(each)]
    likeliest = max(alike, key=lambda pair: pair[0])[1]
    by_grammar = [each for _, each in alike if each.source is Source.GRAMMAR]
    # What the grammar doubts, or cannot carry, is not cleared by a looser reading of the same words.
    is_doubted = any(each.reading.uncarried for each in (likeliest, *by_grammar))
    if runs and not is_doubted and not any(map(may_be_off_topic, (likeliest, runs[0], *by_grammar))):
        return Choice(runs[0].reading, chance, runs[0])
    reading = (by_grammar[0] if by_grammar and by_grammar[0].reading.uncarried else likeliest).reading
    outcome = Outcome.CLARIFY if reading.gap else Outcome.CONFIRM
    is_plain_question = reading.gap is not None and likeliest.source is Source.GRAMMAR and not reading.doubtful
    return Choice(replace(reading, outcome=outcome, doubtful=not is_plain_question, certain=False), chance, likeliest)


def _needed_to_run(proposal: Proposal) -> float:
    """Only the grammar's own reading of a risky command runs unasked. With no rule, only a question or a task does."""
    if any(command.intent in (*RISKY, Intent.DENY) for command in proposal.reading.commands):
        return _TO_RUN if proposal.source is Source.GRAMMAR else float("inf")
    if proposal.source is Source.GRAMMAR:
        return _TO_RUN_BY_GRAMMAR
    if any(command.intent is Intent.MODE for command in proposal.reading.commands):
        return float("inf")  # The word that was passed over may turn it off: "axe auto mode for Cleo".
    message, clause = proposal.message, proposal.parse.clauses[0]
    is_hedged = any(message.of_class(name, *each) for each in proposal.parse.remarks for name in ("refusal", "frame"))
    if is_hedged or proposal.condition:
        return float("inf")
    is_a_task = clause.start == clause.end and clause.intent in (Intent.TELL, Intent.CREATE)
    is_harmless = proposal.source is Source.NO_RULE and (clause.rule.definition.only_reads or is_a_task)
    return _TO_RUN if is_harmless or proposal.source in (Source.SPOT, Source.PART) else float("inf")


def _score(evidence: Evidence) -> float:
    weights = _weights()
    return sum(value * weights.get(name, 0.0) for name, value in evidence.items())


@cache
def _weights() -> Mapping[str, float]:
    rows = (line.split("\t") for line in read_data(EVIDENCE_WEIGHTS).splitlines())
    return {name: float(weight) for name, weight in rows}
