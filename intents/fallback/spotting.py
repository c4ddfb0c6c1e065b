"""Finds a rule's words anywhere in a message, with no comma to part them from the talk around them."""

from collections.abc import Iterator
from dataclasses import dataclass

from intents.commands import RISKY, Intent
from intents.parse.clauses import Clause, LeftoverWords, completed
from intents.parse.placements import free_text, placements, text_starts, with_other_names
from intents.words.grammar import Rule, Strength, in_class
from intents.words.message import CLEARLY_HEARD, Message, Span, indexes
from intents.words.tokens import POSSESSIVE

_NAME_REACH = 6
_MOST_BETWEEN = 6
_MOST_SLIPS = 0.85
_WORD_REWARD = 0.3


@dataclass(frozen=True)
class Spot:
    clause: Clause
    is_firm: bool
    """A plain rule fits as it stands, with known names."""
    vetoed: bool
    """What leads up to it negates it, supposes it or asks about it."""

    @property
    def cost(self) -> float:
        return self.clause.cost - _WORD_REWARD * len(indexes(self.clause.spans)) - _WORD_REWARD * self.is_firm


def find_spots(message: Message) -> list[Spot]:
    """The best first. Nothing is looked for in what a command dictates."""
    leftovers: dict[Intent, LeftoverWords] = {}
    spots = []
    for rule in message.rules:
        intent = rule.definition.intent
        for clause in _laid_out(message, rule):
            if intent not in leftovers:
                leftovers[intent] = LeftoverWords(message, rule.definition, 0, message.size)
            if leftovers[intent].charge(clause) and clause.unknown <= 2 and clause.slips <= _MOST_SLIPS:
                is_firm = _is_plain(clause) and not runs_on(message, clause)
                vetoed = is_vetoed(message, clause, stands_out=is_firm or intent not in RISKY) or _means_another(
                    message, clause
                )
                spots.append(Spot(completed(message, clause), is_firm and not vetoed, vetoed))
    # The "system down" of "do not shut the system down" is no fresh start.
    ruled_out = indexes(
        Span(spot.clause.start, spot.clause.end) for spot in spots if spot.vetoed and _is_plain(spot.clause)
    )
    spots = [Spot(each.clause, False, True) if each.clause.start in ruled_out else each for each in spots]
    dictated = dictation_start(spots, message)
    return sorted((spot for spot in spots if spot.clause.start < dictated), key=lambda spot: spot.cost)


def dictation_start(spots: list[Spot], message: Message) -> int:
    return min((spot.clause.end for spot in spots if spot.is_firm and spot.clause.rule.free_text), default=message.size)


def _laid_out(message: Message, rule: Rule) -> Iterator[Clause]:
    for placement in placements(message, rule, 0, message.size):
        own = indexes(span for _, span in placement)
        first, last = min(own), max(own) + 1
        if last - first - len(own) > _MOST_BETWEEN or (message.cut_short and not rule.free_text):
            continue
        if rule.strength is Strength.QUERIED and not message.is_queried(last):
            continue
        start, end = message.pauses_around(first, last)
        if rule.strength.allows_no_other_words and message.first_outside("filler", last, end) is not None:
            continue
        for limit in text_starts(message, rule, placement) if rule.free_text else [min(end, last + _NAME_REACH)]:
            text = free_text(message, rule, placement, limit) if rule.free_text else None
            for full in with_other_names(message, rule, placement, start, limit) if text or not rule.free_text else ():
                used = indexes(span for _, span in full)
                yield Clause(rule, min(used), limit if text else max(used) + 1, full, text)


def _is_plain(clause: Clause) -> bool:
    known = all(span.is_known for term, span in clause.placement if term in ("agent", "to", "project"))
    is_exact = not clause.unknown and clause.slips < CLEARLY_HEARD
    return known and is_exact and clause.rule.strength in (Strength.SAY, Strength.IDIOM)


def runs_on(message: Message, clause: Clause) -> bool:
    """Its last word belongs to what follows: "kill all the frogs", "the status of my order"."""
    if clause.rule.free_text:
        return False
    _, end = message.pauses_around(clause.start, clause.end)
    known = indexes([*message.within(clause.rule.definition.also), *message.exact("filler"), *message.exact("glue")])
    other = next((index for index in range(clause.end, end) if index not in known), None)
    if other is None or message.opens_with("opens_a_reason", other):
        return False
    has_an_object = any(
        term in ("agent", "to", "project") and span.end == clause.end for term, span in clause.placement
    )
    before = message.words[other - 1]
    return before == POSSESSIVE or (not has_an_object and (other == clause.end or in_class("before_a_noun", before)))


def _means_another(message: Message, clause: Clause) -> bool:
    """As in "kill Betty's dev server" and "kill Alex or Betty"."""
    agent = clause.slot("agent")
    if agent is None or agent.end != clause.end or clause.rule.definition.only_reads or clause.rule.free_text:
        return False
    following = message.words[agent.end : agent.end + 1]
    has_a_rival = any(span.start == agent.end + 1 for span in message.clearly_named("agent"))
    return (following == ["or"] and has_a_rival) or (following == [POSSESSIVE] and runs_on(message, clause))


def is_vetoed(message: Message, clause: Clause, *, stands_out: bool) -> bool:
    """Anything against it earlier in its sentence counts, unless the command stands out by its own words.

    Even then, an order starts afresh after "I don't need him anymore", but not after "I don't want you to".
    """
    first, opening, close = _place(message, clause)
    vetoes = vetoes_before(message, clause)
    idle = indexes([*message.exact("idle_word"), *message.exact("lead_in"), *clause.spans]) - indexes(vetoes)
    last = max((index for index in range(opening, first) if index not in idle), default=None)
    if last is None:
        return False
    leads_up = in_class("dangling", message.corrected[last]) or any(
        message.first_outside("function_word", span.end, last + 1) is None for span in vetoes
    )
    is_told = in_class("subject", message.words[last]) or in_class("reporting", message.words[last])
    is_asked_about = any(span.start == opening for span in vetoes) and message.is_queried(close)
    is_told &= not clause.rule.definition.only_reads
    return is_told or is_asked_about or (bool(vetoes) and (leads_up or not stands_out))


def vetoes_before(message: Message, clause: Clause) -> list[Span]:
    first, opening, _ = _place(message, clause)
    harmless = [*message.exact("filler"), *message.exact("lead_in"), *message.exact("harmless"), *clause.spans]
    return [
        span
        for name in ("negation", "report", "opens_a_question", "refusal")
        for span in message.of_class(name, opening)
        if span.start < first and (name != "opens_a_question" or not clause.rule.definition.only_reads)
        if name != "opens_a_question" or span.start == message.first_outside("idle_word", opening, message.size)
        if not any(each.start <= span.start and span.end <= each.end for each in harmless)
    ]


def _place(message: Message, clause: Clause) -> tuple[int, int, int]:
    """Its first word, and where its sentence starts and ends."""
    first = min((span.start for term, span in clause.placement if term != "when"), default=clause.start)
    opening, close = message.pauses_around(first, first + 1)
    return first, max((at for at in range(opening, first) if message.words[at] == "so"), default=opening), close
