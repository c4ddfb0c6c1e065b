"""Cuts a message into commands and the remarks around them, and applies the person's self-corrections."""

from dataclasses import dataclass, replace
from itertools import islice

from intents.commands import PERMISSION_ANSWERS, Intent
from intents.names.annotation import only_name
from intents.parse.clauses import Clause, best_clause, is_addressed
from intents.words.grammar import Strength, in_class
from intents.words.message import Message, indexes

_MOST_CORRECTIONS = 2
_MOST_CUTS = 14
_MOST_SEGMENTS = 7
_LONGEST_CLAUSE = 26
_TOPIC_REACH = 6
_CLAUSE = 0.1
_REMARK = 1.0
_REMARK_WORD = 0.05
_LATER_TEXT = 0.35
_UNMARKED_CUT = 0.2


@dataclass(frozen=True)
class Parse:
    clauses: tuple[Clause, ...] = ()
    remarks: tuple[tuple[int, int], ...] = ()
    """Stretches that are neither a command nor filler."""
    cost: float = 0.0
    withdrawn: bool = False
    """A command was given and then taken back."""

    @property
    def names(self) -> set[str]:
        return {name for clause in self.clauses for span in clause.spans for name in span.names}

    def then(self, clause: Clause, cost: float) -> "Parse":
        return replace(self, clauses=(*self.clauses, clause), cost=self.cost + cost + _CLAUSE)


def parse_message(message: Message, start: int = 0, corrections: int = 0) -> Parse:
    """A correction replaces the command before it or its name: "kill Alex, no wait, interrupt him"."""
    whole = _parse_stretch(message, start, message.size)
    marker = _first_correction(message, start) if corrections < _MOST_CORRECTIONS else None
    if marker is None or any(_holds(clause, marker.start) for clause in whole.clauses):
        return whole
    before = _parse_stretch(message, start, marker.start)
    if not before.clauses:
        return whole
    *kept, last = before.clauses
    if again := _renamed(message, last, _after_rejected_name(message, marker.stop), message.size):
        return replace(before, clauses=(*kept, again))
    after = parse_message(message, marker.stop, corrections + 1)
    if after.clauses:
        first = _inheriting(after.clauses[0], last)
        return Parse((*kept, first, *after.clauses[1:]), (*before.remarks, *after.remarks))
    withdrawn = message.of_class("retraction", marker.start) or message.of_class("negation", marker.stop)
    is_a_choice = last.rule.definition.only_reads and message.words[marker.start :] == ["or", "no"]
    if withdrawn and last.intent is not Intent.DENY and not is_a_choice:
        return replace(before, clauses=tuple(kept), withdrawn=True)
    return whole


def _first_correction(message: Message, start: int) -> range | None:
    """The words such as "no wait" that first follow something to correct."""
    marked = indexes(message.of_class("correction", start)) - indexes(message.of_class("not_a_correction", start))
    idle = marked | indexes(message.of_class("filler", start))
    first = next((index for index in sorted(marked) if not idle.issuperset(range(start, index))), None)
    return None if first is None else range(first, min(set(range(first, message.size + 1)) - marked))


def _holds(clause: Clause, index: int) -> bool:
    """The would-be correction is part of the command's own wording, or of its text."""
    return (clause.rule.free_text is not None and clause.end <= index) or index in indexes(clause.spans)


def _after_rejected_name(message: Message, start: int) -> int:
    """Skips the first two words of "not Cody, Ruben"."""
    ends = (span.end for span in message.agents_and_projects() if span.start == start + 1 and not span.cost)
    return max(ends, default=start) if message.words[start : start + 1] == ["not"] else start


def _inheriting(clause: Clause, earlier: Clause) -> Clause:
    needs = clause.rule.definition.needs
    lacking = (slot for slot in needs if slot in ("agent", "project") and not clause.slot(slot, "all"))
    inherited = [(slot, span) for slot in lacking if (span := earlier.slot(slot))]
    return replace(clause, placement=(*clause.placement, *inherited))


def _renamed(message: Message, clause: Clause, start: int, end: int) -> Clause | None:
    """The same command for the name that the stretch gives."""
    for slot in ("agent", "role", "project", "host", "model", "time"):
        if slot in clause.rule.definition.takes and (name := only_name(message, slot, start, end)):
            kept = tuple(pair for pair in clause.placement if pair[0] not in (slot, "all"))
            text = message.quote(name.start, name.end) if slot in ("model", "time") else clause.text
            return replace(clause, placement=(*kept, (slot, name)), text=text, slips=clause.slips + name.cost)
    # "And one for tldraw on the laptop" gives two names.
    host = next((span for span in message.within("host", start + 1, end) if span.end == end), None)
    if host and clause.slot("project") and (again := _renamed(message, clause, start, host.start)):
        return _renamed(message, again, host.start, end)
    return None


def _parse_stretch(message: Message, start: int, end: int) -> Parse:
    """The cheapest way to account for the whole stretch with at least one command, or an empty parse."""
    inner = (index for index in range(start + 1, end) if _may_cut(message, index, end))
    cuts = [start, *islice(inner, _MOST_CUTS), end] if start < end else []
    # The best parse up to each cut, kept apart by whether it holds a command yet.
    best: dict[tuple[int, bool], Parse] = {(start, False): Parse()}

    def offer(position: int, parse: Parse) -> None:
        key = (position, bool(parse.clauses))
        if key not in best or parse.cost < best[key].cost:
            best[key] = parse

    for number, here in enumerate(cuts[:-1]):
        reached = [best[key] for key in ((here, False), (here, True)) if key in best]
        if not reached:
            continue
        cut_cost = _UNMARKED_CUT * (here > start and not _is_marked(message, here))
        ends = [cut for cut in cuts[number + 1 : number + 1 + _MOST_SEGMENTS] if cut - here <= _LONGEST_CLAUSE]
        steps = [(cut, best_clause(message, here, cut)) for cut in ends if not (message.cut_short and cut == end)]
        if end == message.size:
            steps.append((end, best_clause(message, here, min(end, here + _LONGEST_CLAUSE), with_free_text=True)))
        for parse in reached:
            # An earlier command whose text could run to the end must not be cut short by a later one.
            could_run_on = any("text" in each.rule.definition.takes and not each.text for each in parse.clauses)
            for cut, clause in steps:
                if clause and not _is_a_description(message, clause):
                    cost = max(clause.cost, _LATER_TEXT) if clause.rule.free_text and could_run_on else clause.cost
                    offer(cut, parse.then(clause, cost + cut_cost))
            for cut in ends:
                if parse.clauses and (again := _repeated(message, parse.clauses[-1], here, cut)):
                    offer(cut, parse.then(again, again.slips))
            if passed := _with_remark(message, parse, here, cuts[number + 1], end):
                offer(cuts[number + 1], passed)
    found = best.get((end, True), Parse())
    return Parse() if found.remarks and _is_only_talk(message, found) else found


def _may_cut(message: Message, index: int, end: int) -> bool:
    opens_a_remark = message.opens_with("remark_opener", index, end)
    return _is_marked(message, index) or opens_a_remark or _ends_a_remark(message, index)


def _is_marked(message: Message, index: int) -> bool:
    return message.tokens[index].after_pause or bool(message.of_class("conjunction", index, index + 1))


def _ends_a_remark(message: Message, index: int) -> bool:
    """With no comma to show it: "that looks wrong deny it"."""
    ends = any(span.end == index for span in message.exact("ends_a_remark"))
    return ends and message.opens_with("after_a_remark", index)


def _is_a_description(message: Message, clause: Clause) -> bool:
    """The ends of "why is Alex so quiet" and "that's clear" are no commands."""
    if clause.rule.strength is not Strength.BARE:
        return False
    first, verb = message.tokens[clause.start], clause.spans[0].start
    after_is = verb > 0 and message.words[verb - 1] == "is" and not message.tokens[verb].after_pause
    after_so = clause.start > 0 and first.word == "so" and not first.after_pause
    return after_so or (after_is and clause.intent not in PERMISSION_ANSWERS)


def _repeated(message: Message, clause: Clause, start: int, end: int) -> Clause | None:
    """The second half of "kill Alex and Betty"."""
    again = _renamed(message, clause, start, end) if message.of_class("and", start) and clause.end == start else None
    if again is None or not clause.slot(str(again.placement[-1][0])) or again.text != clause.text:
        return None
    return replace(again, start=start, end=end)


def _with_remark(message: Message, parse: Parse, start: int, end: int, last: int) -> Parse | None:
    words = end - start - len(indexes(message.exact("filler", start, end)))
    if message.cut_short and end == last:
        return None
    if not words:
        return parse
    if end < last and not parse.clauses and not _stands_alone(message, start, end):
        return None
    cost = _REMARK + _REMARK_WORD * words + is_addressed(message, start, end)
    if _is_a_topic(message, start, end):
        cost = _REMARK_WORD
    return replace(parse, remarks=(*parse.remarks, (start, end)), cost=parse.cost + cost)


def _is_a_topic(message: Message, start: int, end: int) -> bool:
    """The name in "Leon, how is he doing" says who is meant, and is not a greeting."""
    name = only_name(message, "agent", start, end)
    if name is None or not name.is_known:
        return False
    described = name.end - name.start > 1 and message.words[start] != message.words[name.start]
    return bool(message.of_class("vague_pronoun" if described else "pronoun", end, end + _TOPIC_REACH))


def _stands_alone(message: Message, start: int, end: int) -> bool:
    """False for the openings of "I'm not going to, uh, kill Betty" and "did you go and kill Betty"."""
    following, negated = message.tokens[end], message.of_class("negation", start, end)
    if in_class("dangling", message.words[end - 1]) and "." not in following.before.replace("...", ""):
        return False
    if following.hesitant and "." not in following.before and negated:
        return False
    runs_on = following.word in ("and", "then") or message.of_class("lead_in", end, end + 3)
    return (
        following.after_pause
        or following.word in ("so", "but")
        or _ends_a_remark(message, end)
        or (message.opens_with("remark_opener", end) and not (runs_on and negated))
    )


def only_reasons(message: Message, parse: Parse) -> bool:
    """The remarks only say why, as in "Oscar's done, close him out", and name nobody else."""
    for start, end in parse.remarks:
        meant = (s for s in message.agents_and_projects(start, end) if not s.cost and parse.names.intersection(s.names))
        explained = indexes([*message.exact("reason", start, end), *meant])
        if len(explained) < end - start or _is_a_topic(message, start, end):
            return False
    return True


def _is_only_talk(message: Message, parse: Parse) -> bool:
    """A remark beside the command makes it a supposition, a quotation or a joke."""
    if all(clause.rule.strength is Strength.BARE for clause in parse.clauses) and not only_reasons(message, parse):
        return True
    if all(clause.rule.definition.only_reads for clause in parse.clauses):
        return message.opens_with("supposing", 0, 2) and (parse.remarks[0][0] == 0 or parse.clauses[0].end == 2)
    return any(
        indexes(message.of_class("frame", *remark)) - indexes(message.exact("filler", *remark))
        for remark in parse.remarks
    )
