"""What speaks for and against a proposed reading, as named numbers. Their weights are learnt."""

import math
from collections import Counter
from collections.abc import Iterator

from intents.commands import RISKY
from intents.fallback.classifier import NOTHING, PROMPT, Scores
from intents.fallback.proposals import Odds, Proposal, Source
from intents.fallback.spotting import Spot, runs_on, vetoes_before
from intents.parse.clauses import Clause
from intents.parse.vetoes import is_a_statement
from intents.words.grammar import grammar, in_class
from intents.words.message import Message, indexes
from intents.words.similar_words import is_verb

Evidence = dict[str, float]
_Items = Iterator[tuple[str, float]]

_LEAST_ODDS = 1e-4
_MOST_COUNTED = 5


def evidence_for_nothing(message: Message, spots: list[Spot], odds: Odds) -> Evidence:
    whole, *parts = odds.values()
    first = message.first_outside("opening_noise", 0, message.size) or 0
    signs = {
        "": 1.0,
        "odds": _log(_idle(whole)),
        "odds of a prompt": whole[PROMPT],
        "odds in a part": _log(min(map(_idle, parts or [whole]))),
        "names an agent": bool(message.clearly_named("agent")),
        "names a project": bool(message.clearly_named("project")),
        "vetoed": any(spot.vetoed for spot in spots),
        "firm": any(spot.is_firm for spot in spots),
        f"opens {_kind_of_word(message, first)}": 1.0,
        **{name: bool(message.of_class(name)) for name in ("negation", "report", "frame", "refusal", "request")},
    }
    return {f"nothing {name}": float(value) for name, value in signs.items() if value}


def evidence_for(proposal: Proposal, spots: list[Spot], odds: Odds) -> Evidence:
    """Each clause adds its own, so that a second command must earn its place."""
    evidence: Counter[str] = Counter()
    items = [*_of_the_whole(proposal, spots, odds)]
    for clause in proposal.parse.clauses:
        shape = _shape(clause)
        for name, value in _of_a_clause(proposal, clause, odds):
            items += [(name, value), (f"{shape}: {name}", value), (f"{proposal.source}: {name}", value)]
        items += [(f"{proposal.source} {shape}", 1.0), (f"{clause.intent} {bool(clause.rule.template)}", 1.0)]
    for name, value in items:
        evidence[name] += value  # type: ignore[assignment]
    return {name: value for name, value in evidence.items() if value}


def _shape(clause: Clause) -> str:
    if clause.rule.free_text:
        return f"{'whole ' * (clause.start == clause.end)}{clause.intent if not clause.rule.template else 'dictates'}"
    return "reads" if clause.rule.definition.only_reads else "risky" if clause.intent in RISKY else "acts"


def _of_the_whole(proposal: Proposal, spots: list[Spot], odds: Odds) -> _Items:
    message, parse, reading = proposal.message, proposal.parse, proposal.reading
    remarks = {at for remark in parse.remarks for at in range(*remark)}
    held = {name for each in reading.commands for name in (each.agent, each.to, each.project, each.awaited)}
    dictated = min((each.end for each in parse.clauses if each.rule.free_text), default=message.size)
    names = (span for slot in ("agent", "project") for span in message.clearly_named(slot, 0, dictated))
    passed_over = [scores for passage, scores in odds.items() if remarks.issuperset(range(passage.start, passage.end))]
    intents = {command.intent for command in reading.commands}
    others = [spot.clause for spot in spots if spot.is_firm and spot.clause.intent not in intents]
    signs = {
        "uncarried": len(reading.uncarried),
        "doubtful": reading.doubtful and not message.spoken,
        f"lacks {reading.gap.slot} {bool(reading.gap.heard)}" if reading.gap else "complete": 1.0,
        "remarks": math.sqrt(len(remarks)) / 2,
        "names left": sum(not span.cost and held.isdisjoint((*span.names, *span.ended)) for span in names),
        "command left": max((1 - _idle(scores) for scores in passed_over), default=0.0),
        "task left": max((scores[PROMPT] for scores in passed_over), default=0.0),
        "spot left": any(remarks.issuperset(range(each.start, each.end)) for each in others),
        "spot dictated": any(each.start >= dictated for each in others),
        "corrected": bool(message.exact("correction", parse.clauses[-1].end, dictated)),
        "several": len(parse.clauses) - 1,
    }
    for name, value in signs.items():
        yield from ((name, float(value)), (f"{proposal.source}: {name}", float(value)))
        yield f"{_shape(parse.clauses[-1])}: {name}", float(value)


def _of_a_clause(proposal: Proposal, clause: Clause, odds: Odds) -> _Items:
    message, intent = proposal.message, clause.intent
    own = indexes(span for term, span in clause.placement if term != "when") if clause.rule.template else set()
    start, end = (min(own), max(own) + 1) if own else (clause.start, clause.end)
    whole, *parts = odds.values()
    around = [scores for passage, scores in odds.items() if passage.start < max(end, start + 1) and start < passage.end]
    local = max(around[1:] or [whole], key=lambda scores: scores[intent])
    company = "alone" if len(proposal.parse.clauses) == 1 else "joined"
    yield from ((f"odds {company}", _log(whole[intent])), (f"likelihood {company}", whole[intent]))
    yield from (("odds here", _log(local[intent])), ("likelihood here", local[intent]), ("idle here", local[NOTHING]))
    yield "prompt here", local[PROMPT]
    yield "prompt anywhere", max(scores[PROMPT] for scores in (whole, *parts))
    yield f"{clause.rule.strength} {clause.rule.free_text}", float(bool(clause.rule.template))
    yield from (("unknown", min(clause.unknown, 3)), ("slips", clause.slips), ("guessed", clause.guessed))
    yield from (("contested", clause.contested), (f"words {min(len(own), _MOST_COUNTED)}", 1.0))
    yield "crosses a pause", bool(own) and any(token.after_pause for token in message.tokens[start + 1 : end])
    yield "is a statement", start < end and is_a_statement(message, *message.pauses_around(start, end))
    yield "vetoes", bool(clause.placement and start < message.size and vetoes_before(message, clause))
    yield "runs on", bool(own) and proposal.source is Source.SPOT and runs_on(message, clause)
    yield "queried", message.is_queried(message.pauses_around(start, max(end, start + 1))[1])
    for term, span in clause.placement:
        if term == "when":
            is_set_off = span.start == 0 or message.tokens[span.start].after_pause
            yield f"when {'before' if span.start < start else 'after'} {is_set_off} {bool(span.cost)}", 1.0
        elif isinstance(term, str):
            how = "pronoun" if span.pronoun else "slip" if span.cost else "exact"
            yield f"{term} {how} {span.is_known} {clause.start <= span.start < clause.end}", 1.0
    if clause.rule.free_text:
        dictated = next((scores for passage, scores in odds.items() if passage.start == clause.end), None)
        if dictated is not None:
            yield from (("text is talk", dictated[NOTHING]), ("text is a command", 1 - _idle(dictated)))
        yield "text is about someone", bool(message.exact("third_person", clause.end, clause.end + 5))
        yield "is described", any(term == "agent" and span.end > span.start + 1 for term, span in clause.placement)
        yield "text is to someone", bool(message.exact("second_person", clause.end))
    yield from _of_its_edges(message, clause, start, end)


def _of_its_edges(message: Message, clause: Clause, start: int, end: int) -> _Items:
    """A command tends to start and end where a clause does, and words for an agent to open with a verb."""
    if clause.start == clause.end:
        name = clause.spans[0]
        before = "pause" if message.tokens[name.start].after_pause else _kind_of_word(message, name.start - 1)
        yield f"before its name {before}", 1.0
        yield f"after its name {_kind_of_word(message, name.end)}", 1.0
    idle = indexes([*message.exact("filler"), *message.exact("lead_in")])
    first = next((at for at in range(start, 0, -1) if message.tokens[at].after_pause or at - 1 not in idle), 0)
    is_set_off = first == 0 or message.tokens[first].after_pause
    joins = any(in_class("conjunction", word) for word in message.words[first : start + 1])
    joint = "a pause" if is_set_off else "a joint" if joins else _kind_of_word(message, first - 1)
    yield f"follows {joint if first else 'nothing'}", 1.0
    yield f"opens {_kind_of_word(message, message.first_outside('opening_noise', start, message.size) or start)}", 1.0
    if clause.rule.free_text:
        is_paused = clause.end < message.size and message.tokens[clause.end].after_pause
        yield from (("text after a pause", is_paused), (f"text opens {_kind_of_word(message, clause.end)}", 1.0))
        yield f"text follows {_kind_of_word(message, clause.end - 1)}", 1.0
        yield "text is idle", message.first_outside("filler", clause.end, message.size) is None
        yield "text is short", message.size - clause.end <= 2
    else:
        last = next((at for at in range(end, message.size) if message.tokens[at].after_pause or at not in idle), None)
        is_paused = last is not None and message.tokens[last].after_pause
        yield f"precedes {'nothing' if last is None else 'a pause' if is_paused else _kind_of_word(message, last)}", 1.0


def _kind_of_word(message: Message, index: int) -> str:
    if not 0 <= index < message.size:
        return "nothing"
    word = message.words[index]
    if in_class("function_word", word) or in_class("courtesy", word):
        return word
    if any(span.start <= index < span.end and span.is_known for span in message.clearly_named("agent")):
        return "an agent"
    if in_class("task", word) or is_verb(word):
        return "a verb"
    ending = next((each for each in ("ing", "ed", "s") if word.endswith(each)), "")
    return f"-{ending}" if ending else "a keyword" if word in grammar().vocabulary else "a word"


def _idle(scores: Scores) -> float:
    return scores[NOTHING] + scores[PROMPT]


def _log(odds: float) -> float:
    return math.log(max(odds, _LEAST_ODDS)) / 4
