"""Makes a clause for an intent that no rule fits, from the names and values that the message holds."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from intents.commands import ALL, PERMISSION_ANSWERS, RISKY, Intent
from intents.fallback.spotting import is_vetoed
from intents.parse.clauses import Clause
from intents.parse.placements import Placement
from intents.parse.vetoes import vetoing_words
from intents.words.grammar import VALUES, Definition, Rule, Strength, grammar, in_class
from intents.words.message import CLEARLY_HEARD, TYPO_AT_WORST, Message, Span, indexes
from intents.words.tokens import POSSESSIVE, rest_of

_JOINING_REACH = 4
_MOST_NAMES = 2
_DICTATED_AFTER = {
    Intent.TELL: "agent",
    Intent.CREATE: "project",
    Intent.TEAMMATE: "role",
    Intent.PLAN_WRITE: "project",
    Intent.REMIND: "when",
}
# "I don't want to hear from you" is a way to say one of these, and not a veto.
_SAID_BY_NEGATING = (
    Intent.DENY, Intent.MUTE, Intent.UNTRUST, Intent.TRUST, Intent.VOICE, Intent.BUDGET, Intent.UNFOCUS,
)  # fmt: skip


def ruleless_clauses(message: Message, intent: Intent, start: int, end: int, *, is_likely: bool) -> list[Clause]:
    """With no rule to say which words of the stretch are the command, all of them are."""
    definition = grammar().definitions[intent]
    rule = Rule(definition, "", Strength.SAY, (), frozenset(), None)
    clauses = list(_dictating(message, replace(rule, free_text="text"), start, end))
    if is_likely and not _is_only_talk(message, definition, start, end):
        timeless = definition.only_reads or "time" in definition.takes
        deferrals = [span for span in message.within("when", start, end) if not span.cost and not timeless]
        when = max(deferrals, key=lambda span: span.end - span.start, default=None)
        slots = [
            slot for slot in ("when", "time", "amount", "kind", "host", "model", "mode") if slot not in definition.takes
        ]
        left = indexes(span for slot in slots for span in message.clearly_named(slot, start, end))
        left |= {at for at in range(max(start, 1), end) if not definition.only_reads and _is_a_detail(message, at)}
        placement: Placement = (("when", when),) if when else ()
        unknown = left - indexes([when] if when else [])
        clauses.append(Clause(rule, start, end, placement, unknown_at=tuple(sorted(unknown)), guessed=intent in RISKY))
    return [with_names(message, clause) for clause in clauses]


def _is_a_detail(message: Message, index: int) -> bool:
    """As in "into staging" and "except the migration"."""
    before, word = message.words[index - 1 : index + 1]
    is_known = word in grammar().vocabulary or index in indexes(message.agents_and_projects())
    return word in ("except", "excluding") or (before in ("into", "onto", "against") and not is_known)


def _is_only_talk(message: Message, definition: Definition, start: int, end: int) -> bool:
    """It asks about the command, negates it or reports it, or names an agent that it cannot be for."""
    if definition.only_reads:
        return False
    named = {name for span in message.clearly_named("agent") for name in span.names}
    if definition.intent is Intent.APPROVE and named and named.isdisjoint(message.world.pending):
        return True
    if definition.intent is Intent.STOP and named:
        return True
    agents = indexes(message.of_class("agent_noun"))
    if definition.intent in (Intent.START, Intent.STOP) and agents & vetoing_words(message, definition, start, end):
        return True
    first = message.first_outside("idle_word", start, end) or start
    is_one_piece = message.pauses_around(first, first + 1)[1] >= end
    asks = message.opens_with("opens_a_question", first) and first not in indexes(message.exact("lead_in"))
    negates = message.of_class("negation", first, first + 3) and not message.exact("harmless")
    reports = in_class("subject", message.words[first]) and "".join(message.words[first + 1 :][:1]).endswith("ed")
    return is_one_piece and bool(asks or reports or (negates and definition.intent not in _SAID_BY_NEGATING))


def _dictating(message: Message, rule: Rule, start: int, end: int) -> Iterator[Clause]:
    """The text follows a name, or else it is the whole message: a task for a project, or words said to an agent."""
    intent = rule.definition.intent
    if (slot := _DICTATED_AFTER.get(intent)) is None:
        return
    names = [span for span in message.clearly_named(slot, start, end) if span.names or span.trigger]
    names = sorted(_widest(names), key=lambda span: span.start)
    for name in names[:_MOST_NAMES]:
        reach = range(name.end, min(name.end + _JOINING_REACH, message.size))
        joint = next((at for at in reach if message.words[at] in ("to", "that")), None)
        is_an_object = name.start > 0 and not message.tokens[name.start].after_pause
        is_an_object &= name.start - 1 not in message.covered("filler")
        for after in [name.end] if joint is None else [joint + 1] if is_an_object else [name.end, joint + 1]:
            clause = Clause(rule, start if after > name.end else name.start, after, ((slot, name),))
            clause.text = rest_of(message.text, message.tokens[after - 1].end)
            is_talked_of = any(
                not token.after_pause and in_class("after_a_subject", token.word)
                for token in message.tokens[name.end : name.end + 1]
            ) and (after == name.end or message.words[name.end] == POSSESSIVE)
            if after < message.size and not is_talked_of and not is_vetoed(message, clause, stands_out=True):
                yield clause
    if names and (start, end) == (0, message.size) and intent in (Intent.TELL, Intent.CREATE):
        yield from _whole_message(message, rule, slot, names[-1])


def _whole_message(message: Message, rule: Rule, slot: str, name: Span) -> Iterator[Clause]:
    """As in "fix the login test in zephyr" and "bump the version, Betty"."""
    first = message.first_outside("opening_noise", 0, message.size) or 0
    leading = (span for span in message.within("when") if span.start == first and not span.cost)
    when = max(leading, key=lambda span: span.end, default=None)
    first = when.end if when else first
    placement: Placement = ((slot, name), *((("when", when),) if when else ()))
    if first >= message.size or name.start < first:
        return
    is_called_last = name.start > first and message.first_outside("filler", name.end, message.size) is None
    is_set_off = message.tokens[name.start].after_pause
    is_called_last &= is_set_off or not in_class("before_an_object", message.words[name.start - 1])
    end = message.tokens[name.start - 1].end if slot == "agent" and is_called_last else None
    if slot == "project" or is_called_last or message.exact("tell_him", name.end):
        yield Clause(rule, first, first, placement, message.text[message.tokens[first].start : end].strip())


def with_names(message: Message, clause: Clause, other: Clause | None = None) -> Clause:
    """A slot that the clause leaves open takes the one name of its kind that the message has, outside `other`."""
    definition, placement, text = clause.rule.definition, clause.placement, clause.text
    end = clause.end if clause.rule.free_text and clause.text and clause.start < clause.end else message.size
    taken = indexes(other.spans if other else ())
    for slot in (slot for slot in definition.takes if slot not in ("text", "when")):
        held = clause.slot(slot, "all") if slot == "agent" else clause.slot(slot)
        if held and (held.is_known or held.pronoun or slot in VALUES):
            continue
        if {slot, *(term for term, _ in placement)} >= {"agent", "project"} and not held:
            continue
        used = taken | indexes(span for term, span in placement if isinstance(term, str) and span is not held)
        own = _only_one(message, definition, slot, range(clause.start, min(clause.end, end)), used)
        if span := own or _only_one(message, definition, slot, range(end), used):
            placement = (*(pair for pair in placement if pair[1] is not held), (slot, span))
            text = text or (message.quote(span.start, span.end) if slot in VALUES else None)
    released = indexes(clause.spans) - indexes(span for _, span in placement)
    return replace(clause, placement=placement, text=text, unknown_at=(*clause.unknown_at, *sorted(released)))


def _only_one(message: Message, definition: Definition, slot: str, place: range, used: set[int]) -> Span | None:
    spans = [span for span in message.within(slot, place.start, place.stop) if used.isdisjoint(indexes([span]))]
    clear = (span for span in spans if span.cost < CLEARLY_HEARD and not span.pronoun)
    named = [span for span in clear if span.is_known or slot in VALUES]
    if slot == "agent" and definition.intent in PERMISSION_ANSWERS:
        return next((span for span in named if set(span.names) & set(message.world.pending)), None)
    if slot == "agent" and not named and not definition.or_project:
        groups = message.clearly_named("all", place.start, place.stop) if _takes_all(definition.intent) else []
        named = [span for span in groups if span.names == (ALL,)]
        named = named or [span for span in spans if span.pronoun and not span.cost]
        named = named or [span for span in spans if span.is_known and not span.pronoun and "agent" in definition.needs]
    if slot == "agent" and "to" in definition.takes + definition.needs:
        named = [span for span in named if not _is_a_receiver(message, span)][:1]
    widest = _widest([span for span in named if span.cost < TYPO_AT_WORST] or named)
    if len({(span.names, span.ended) for span in widest}) != 1:
        return None
    return min(widest, key=lambda span: span.cost)


def _widest(spans: list[Span]) -> list[Span]:
    return [one for one in spans if not any(indexes([other]) > indexes([one]) for other in spans)]


@cache
def _takes_all(intent: Intent) -> bool:
    return any("all" in rule.required for rule in grammar().rules if rule.definition.intent is intent)


def _is_a_receiver(message: Message, agent: Span) -> bool:
    """In a hand-over, the one whose words are passed on follows "what", "of" or "from", or owns something."""
    before, after = message.words[agent.start - 1 : agent.start], message.words[agent.end : agent.end + 1]
    is_possessive = after == [POSSESSIVE] or in_class("possessive", message.words[agent.start])
    return not (is_possessive or in_class("before_a_source", *before))
