"""Makes a reading for the intent that the classifier names: from a rule spotted for it, or from the names alone."""

from dataclasses import replace

from intents.commands import ALL, PERMISSION_ANSWERS, RISKY, Intent, Outcome, Reading
from intents.fallback.spotting import Spot, is_vetoed
from intents.parse.clauses import Clause
from intents.parse.placements import Placement
from intents.parse.readings import reading_of
from intents.parse.sentences import Parse
from intents.parse.vetoes import is_a_statement, vetoing_words
from intents.words.grammar import VALUES, Definition, Rule, Strength, grammar, in_class
from intents.words.message import CLEARLY_HEARD, Message, Span, indexes
from intents.words.similar_words import is_verb
from intents.words.tokens import POSSESSIVE, rest_of

_JOINING_REACH = 4
_DICTATED_AFTER = {Intent.TELL: "agent", Intent.TEAMMATE: "role", Intent.PLAN_WRITE: "project", Intent.REMIND: "when"}
_MOST_COMMANDS = 3
_LONGEST_STATEMENT = 6


def proposed_reading(message: Message, spots: list[Spot], intent: Intent, *, sure: bool) -> Reading:
    """Unless `sure`, it asks first."""
    definition = grammar().definitions[intent]
    own = [spot for spot in spots if spot.clause.intent is intent]
    if not definition.only_reads and any(spot.vetoed for spot in own) and not own[0].is_firm:
        return Reading(Outcome.NONE)
    if definition.only_reads and _is_one_statement(message):
        return Reading(Outcome.NONE)
    clause = own[0].clause if own else _without_a_rule(message, definition)
    if clause is None:
        return Reading(Outcome.NONE)
    others = _other_commands(message, spots, clause) if own else []
    clause = _with_names(message, clause, taken=indexes(span for other in others for span in other.spans))
    is_firm, is_named = bool(own and own[0].is_firm), any(span.is_known for span in clause.spans)
    others_named = {name for span in message.clearly_named("agent") for name in span.names}
    if intent is Intent.APPROVE and not own and others_named and others_named.isdisjoint(message.world.pending):
        return Reading(Outcome.NONE)
    if (
        intent in RISKY
        and not (is_firm or is_named or intent in PERMISSION_ANSWERS)
        and _is_about_something_else(message)
    ):
        return Reading(Outcome.NONE)
    is_clear = (is_firm and (is_named or len(indexes(clause.spans)) > 2)) or (
        not own and _is_a_plain_task(message, clause)
    )
    is_clear |= definition.only_reads and not _is_about_something_else(message)
    clauses = sorted(
        [replace(clause, guessed=not (sure and is_clear and not others)), *others], key=lambda each: each.start
    )
    reading = reading_of(message, Parse(tuple(clauses), _remarks(message, clauses)))
    return replace(reading, certain=False)


def _is_one_statement(message: Message) -> bool:
    is_short = message.size <= _LONGEST_STATEMENT and message.pauses_around(0, 1)[1] == message.size
    return is_short and is_a_statement(message, 0, message.size)


def _is_about_something_else(message: Message) -> bool:
    """It has a word of substance that neither the grammar nor the world knows."""
    names = indexes(span for span in message.agents_and_projects() if span.is_known)
    return any(word not in grammar().vocabulary and index not in names for index, word in enumerate(message.corrected))


def _other_commands(message: Message, spots: list[Spot], main: Clause) -> list[Clause]:
    """Those that "and" or "then" joins to it."""
    found = [main]
    for spot in (spot for spot in spots if spot.is_firm and len(found) < _MOST_COMMANDS):
        clause = spot.clause
        stretches = [(each.start, message.size if each.rule.free_text else each.end) for each in (clause, *found)]
        if any(Span(*stretches[0]).overlaps(*stretch) for stretch in stretches[1:]):
            continue
        later = max(clause, main, key=lambda each: each.start)
        if message.of_class("and_then", max(0, later.start - _JOINING_REACH, min(clause.end, main.end)), later.start):
            found.append(clause)
    return found[1:]


def _remarks(message: Message, clauses: list[Clause]) -> tuple[tuple[int, int], ...]:
    inside = {
        at
        for each in clauses
        for at in range(each.start, message.size if each.text and each.rule.free_text else each.end)
    }
    inside |= indexes(span for clause in clauses for span in clause.spans)
    remarks: list[tuple[int, int]] = []
    for index in sorted(set(range(message.size)) - inside):
        is_new = message.tokens[index].after_pause or message.words[index] in ("and", "but")
        if remarks and remarks[-1][1] == index and not is_new:
            remarks[-1] = (remarks[-1][0], index + 1)
        else:
            remarks.append((index, index + 1))
    idle = indexes([*message.exact("filler"), *message.exact("lead_in")])
    return tuple(remark for remark in remarks if not idle.issuperset(range(*remark)))


def _with_names(message: Message, clause: Clause, taken: set[int]) -> Clause:
    """A slot that the clause leaves open takes the one name of its kind that the message has."""
    definition, placement, text = clause.rule.definition, clause.placement, clause.text
    end = clause.end if clause.rule.free_text and clause.text and clause.start < clause.end else message.size
    for slot in (slot for slot in definition.takes if slot not in ("text", "when")):
        held = clause.slot(slot, "all") if slot == "agent" else clause.slot(slot)
        if (held and (held.is_known or held.pronoun or slot in VALUES)) or (slot == "agent" and clause.slot("project")):
            continue
        used = taken | indexes(span for term, span in placement if isinstance(term, str) and span is not held)
        if span := _only_one(message, definition, slot, end, used):
            placement = (*(pair for pair in placement if pair[1] is not held), (slot, span))
            text = text or (message.quote(span.start, span.end) if slot in VALUES else None)
    return replace(clause, placement=placement, text=text)


def _only_one(message: Message, definition: Definition, slot: str, end: int, used: set[int]) -> Span | None:
    spans = [span for span in message.within(slot, 0, end) if used.isdisjoint(indexes([span]))]
    named = [
        span for span in spans if span.cost < CLEARLY_HEARD and not span.pronoun and (span.is_known or slot in VALUES)
    ]
    if slot == "agent" and definition.intent in PERMISSION_ANSWERS:
        return next((span for span in named if set(span.names) & set(message.world.pending)), None)
    if slot == "agent" and not named and not definition.or_project:
        groups = [
            span for span in message.clearly_named("all") if span.names == (ALL,) and "all" in _slots_of(definition)
        ]
        named = groups or [span for span in spans if span.pronoun and not span.cost]
        named = named or [span for span in spans if span.is_known and not span.pronoun and "agent" in definition.needs]
    if slot == "agent" and "to" in definition.takes:
        named = [span for span in named if not _is_a_receiver(message, span)][:1]
    widest = [one for one in named if not any(indexes([other]) > indexes([one]) for other in named)]
    if len({(span.names, span.ended) for span in widest}) != 1:
        return None
    return min(widest, key=lambda span: span.cost)


def _slots_of(definition: Definition) -> set[object]:
    return {term for rule in grammar().rules if rule.definition is definition for term in rule.required}


def _is_a_receiver(message: Message, agent: Span) -> bool:
    """In a hand-over, the one whose words are passed on follows "what", "of" or "from", or owns something."""
    before, after = message.words[agent.start - 1 : agent.start], message.words[agent.end : agent.end + 1]
    return not (after == [POSSESSIVE] or in_class("before_a_source", *before))


def _without_a_rule(message: Message, definition: Definition) -> Clause | None:
    """With no rule to say which words are the command, all of them are, and a veto anywhere in the message counts."""
    intent = definition.intent
    if not definition.only_reads and intent not in (Intent.TELL, Intent.CREATE) and _is_only_talk(message):
        return None
    agents = indexes(message.of_class("agent_noun"))
    if intent in (Intent.START, Intent.STOP) and agents & vetoing_words(message, definition, 0, message.size):
        return None
    rule = Rule(definition, "", Strength.SAY, (), frozenset(), None)
    dictated = _dictated(message, intent)
    if dictated:
        clause = Clause(replace(rule, free_text="text"), *dictated)
        return None if clause.start < clause.end and is_vetoed(message, clause, stands_out=False) else clause
    deferrals = [span for span in message.within("when") if not span.cost and "time" not in definition.takes]
    when = max(deferrals, key=lambda span: span.end - span.start, default=None)
    placement: Placement = (("when", when),) if when and not definition.only_reads else ()
    slots = ("when", "time", "amount", "kind", "host", "model", "mode")
    left = indexes(span for slot in slots if slot not in definition.takes for span in message.clearly_named(slot))
    return Clause(rule, 0, message.size, placement, unknown_at=tuple(sorted(left - indexes([when] if when else []))))


def _is_only_talk(message: Message) -> bool:
    first = message.first_outside("idle_word", 0, message.size) or 0
    is_one_piece = message.pauses_around(first, first + 1)[1] == message.size
    asks = message.opens_with("opens_a_question", first) and first not in indexes(message.exact("lead_in"))
    negates = message.of_class("negation", first, first + 3) and not message.exact("harmless")
    reports = in_class("subject", message.words[first]) and "".join(message.words[first + 1 :][:1]).endswith("ed")
    return is_one_piece and bool(asks or negates or reports)


def _dictated(message: Message, intent: Intent) -> tuple[int, int, Placement, str] | None:
    """Where the command's own words start and end, its names, and its text."""
    first = message.first_outside("idle_word", 0, message.size) or 0
    if intent is Intent.CREATE:
        projects = [span for span in message.clearly_named("project") if span.is_known]
        if (
            not projects
            or message.of_class("agent_noun")
            or any(span.end > first for span in message.within("when", 0, first + 4))
        ):
            return None
        return first, first, (("project", projects[-1]),), rest_of(message.text, message.tokens[first].start)
    names = [span for span in message.clearly_named(_DICTATED_AFTER.get(intent, "")) if span.is_known or span.trigger]
    if not names:
        return None
    slot, name = _DICTATED_AFTER[intent], min(names, key=lambda span: (span.start, -span.end))
    if (
        intent is Intent.TELL
        and message.first_outside("filler", names[-1].end, message.size) is None
        and names[-1].start > first
    ):
        # "Bump the version, Betty".
        last = names[-1]
        if in_class("before_an_object", message.words[last.start - 1]) and not message.tokens[last.start].after_pause:
            return None
        return 0, 0, ((slot, last),), message.text[message.tokens[first].start : message.tokens[last.start - 1].end]
    joints = (
        i for i in range(name.end, min(name.end + _JOINING_REACH, message.size)) if message.words[i] in ("to", "that")
    )
    end = next(joints, name.end - 1) + 1 if name.start > first else name.end
    text = rest_of(message.text, message.tokens[end - 1].end)
    is_talked_of = end == name.end and message.opens_with("after_a_subject", end)
    return (name.start, end, ((slot, name),), text) if text and not is_talked_of else None


def _is_a_plain_task(message: Message, clause: Clause) -> bool:
    """As in "fix the login test in zephyr" and "bump the version please Betty"."""
    first = message.first_outside("idle_opening", 0, message.size) or 0
    is_an_order = in_class("task", message.words[first]) or is_verb(message.words[first])
    is_exact = all(not span.cost for span in clause.spans) and not is_a_statement(message, 0, message.size)
    is_set_off = clause.intent is Intent.CREATE or all(
        message.tokens[span.start].after_pause or in_class("courtesy", message.words[span.start - 1])
        for span in clause.spans
    )
    return bool(clause.text) and clause.start == clause.end and is_an_order and is_exact and is_set_off
