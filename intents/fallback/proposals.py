"""Every reading that a message might have, when the grammar alone is not sure. `weighing` picks among them.

A reading that is negated, reported or taken back is never proposed, whatever the models would say.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import combinations

from intents.commands import Intent, Reading
from intents.fallback.classifier import Passage, Scores
from intents.fallback.garbled import autocorrected, misheard
from intents.fallback.ruleless import ruleless_clauses, with_names
from intents.fallback.spotting import Spot, dictation_start
from intents.parse.clauses import Clause
from intents.parse.confirmation import is_exact, is_risky
from intents.parse.readings import reading_of
from intents.parse.sentences import Parse
from intents.parse.uncarried import condition_of
from intents.parse.vetoes import is_a_statement
from intents.replies import yes_or_no
from intents.words.message import Message, indexes

Odds = Mapping[Passage, Scores]
"""The whole message comes first."""

_MOST_SPOTS = 10
_MOST_JOINED = 5
_MOST_INTENTS = 3
_LEAST_ODDS = 0.02
_LONGEST_STATEMENT = 6


class Source(StrEnum):
    GRAMMAR = "grammar"
    PART = "part"
    """The grammar's reading, with one of its commands taken for a remark."""
    SPOT = "spot"
    NO_RULE = "no rule"
    AUTOCORRECTED = "autocorrected"
    MISHEARD = "misheard"


@dataclass(frozen=True)
class Proposal:
    source: Source
    message: Message
    parse: Parse
    reading: Reading

    @cached_property
    def condition(self) -> str | None:
        return condition_of(self.message, self.parse, self.reading.commands)


def is_plain(parse: Parse, first: Reading) -> bool:
    """Plain rules account for every word, so the grammar's reading stands, though it may lack a name or a yes."""

    def fits(clause: Clause) -> bool:
        in_names = sum(span.cost for term, span in clause.placement if isinstance(term, str))
        return is_exact(replace(clause, slips=round(clause.slips - in_names, 2))) and not (
            clause.guessed or clause.contested
        )

    return first.certain or (bool(first.commands) and not parse.remarks and all(map(fits, parse.clauses)))


def by_rules(message: Message, parse: Parse, first: Reading, spots: list[Spot]) -> list[Proposal]:
    found = [Proposal(Source.GRAMMAR, message, parse, first)] if first.commands else []
    if _is_ruled_out(message, parse, spots):
        return found
    parts = combinations(parse.clauses, len(parse.clauses) - 1) if len(parse.clauses) > 1 else ()
    others = [_proposal(Source.PART, message, *clauses) for clauses in parts]
    others += [_proposal(Source.SPOT, message, *clauses) for clauses in _spotted(message, spots)]
    if again := misheard(message, parse, first) if message.spoken else autocorrected(message):
        source = Source.MISHEARD if message.spoken else Source.AUTOCORRECTED
        others.append(Proposal(source, *again, reading_of(*again)))
    return [*found, *filter(_may_be_meant, others)]


def by_odds(message: Message, parse: Parse, spots: list[Spot], odds: Odds) -> list[Proposal]:
    """For each intent that is likely in a passage. A name may always have words for it: a prompt, or a task."""
    if _is_ruled_out(message, parse, spots):
        return []
    vetoed = {spot.clause.intent for spot in spots if spot.vetoed and not spot.clause.rule.definition.only_reads}
    clauses = []
    for number, (passage, scores) in enumerate(odds.items()):
        ranked = sorted(Intent, key=scores.__getitem__, reverse=True)[:_MOST_INTENTS]
        likely = [intent for intent in ranked if scores[intent] >= _LEAST_ODDS and intent not in vetoed]
        for intent in dict.fromkeys([*likely, *(() if number else (Intent.TELL, Intent.CREATE))]):
            clauses += ruleless_clauses(message, intent, passage.start, passage.end, is_likely=intent in likely)
    return list(filter(_may_be_meant, (_proposal(Source.NO_RULE, message, clause) for clause in clauses)))


def _is_ruled_out(message: Message, parse: Parse, spots: list[Spot]) -> bool:
    dictated = dictation_start(spots, message)
    return bool(
        parse.withdrawn
        or message.exact("not_meant", 0, dictated)
        or (message.cut_short and dictated == message.size)
        or len(indexes(message.exact("filler"))) == message.size
        or yes_or_no(message.text) is not None
    )


def _is_one_statement(message: Message) -> bool:
    is_short = message.size <= _LONGEST_STATEMENT and message.pauses_around(0, 1)[1] == message.size
    return is_short and is_a_statement(message, 0, message.size)


def _spotted(message: Message, spots: list[Spot]) -> Iterator[tuple[Clause, ...]]:
    """Each spot alone, and any two firm ones that do not overlap."""
    distinct: dict[object, Spot] = {}
    for spot in spots:
        names = frozenset(
            (term, span.names, span.ended) for term, span in spot.clause.placement if isinstance(term, str)
        )
        if not spot.vetoed:
            distinct.setdefault((spot.clause.intent, names, spot.clause.text), spot)
    best = list(distinct.values())[:_MOST_SPOTS]
    yield from ((with_names(message, spot.clause),) for spot in best)
    firm = [spot.clause for spot in best if spot.is_firm][:_MOST_JOINED]
    for one, other in combinations(sorted(firm, key=lambda clause: clause.start), 2):
        if one.end <= other.start and not one.rule.free_text:
            yield with_names(message, one, other), with_names(message, other, one)


def _proposal(source: Source, message: Message, *clauses: Clause) -> Proposal:
    parse = Parse(clauses, _remarks(message, clauses))
    return Proposal(source, message, parse, replace(reading_of(message, parse), certain=False))


def _may_be_meant(proposal: Proposal) -> bool:
    reading = proposal.reading
    is_a_wild_guess = is_risky(reading.commands) and reading.gap and proposal.source is Source.NO_RULE
    if any(command.to and command.to == command.agent for command in reading.commands):
        return False
    asks = all(clause.rule.definition.only_reads for clause in proposal.parse.clauses)
    return bool(reading.commands) and not is_a_wild_guess and not (asks and _is_one_statement(proposal.message))


def _remarks(message: Message, clauses: tuple[Clause, ...]) -> tuple[tuple[int, int], ...]:
    inside = {at for each in clauses for at in range(each.start, message.size if each.rule.free_text else each.end)}
    inside |= indexes(span for clause in clauses for span in clause.spans)
    remarks: list[tuple[int, int]] = []
    for index in sorted(set(range(message.size)) - inside):
        is_new = message.tokens[index].after_pause or message.words[index] in ("and", "but")
        if remarks and remarks[-1][1] == index and not is_new:
            remarks[-1] = (remarks[-1][0], index + 1)
        else:
            remarks.append((index, index + 1))
    idle = indexes([*message.exact("filler"), *message.exact("lead_in"), *message.exact("glue")])
    return tuple(remark for remark in remarks if not idle.issuperset(range(*remark)))
