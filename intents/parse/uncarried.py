"""Words that may change what is meant, but that no command holds: a condition, a time, a task, a count, a kind."""

from collections.abc import Iterator, Sequence

from intents.commands import Command, Intent, Trigger
from intents.parse.clauses import Clause
from intents.parse.confirmation import COPIES, agent_count
from intents.parse.sentences import Parse, only_reasons
from intents.words.grammar import in_class
from intents.words.message import CLEARLY_HEARD, Message, Span, indexes
from intents.words.similar_words import is_verb

_OPTIONS = ("kind", "host", "model", "mode", "amount")
_STARTS_WORK = (Intent.CREATE, Intent.TEAMMATE, Intent.PLAN_RUN, Intent.PLAN_WRITE)
_PUBLISHES = (Intent.PUSH, Intent.PULL_REQUEST, Intent.MERGE)
_MOST_OTHER_WORDS = 2


def uncarried_words(message: Message, parse: Parse, commands: Sequence[Command]) -> tuple[str, ...]:
    found = [span for clause in parse.clauses for span in _in_a_clause(message, clause)]
    found += [span for remark in parse.remarks if (span := _in_a_remark(message, parse, *remark))]
    widest = [one for one in found if not any(other != one and indexes([other]) > indexes([one]) for other in found)]
    quotes = dict.fromkeys(message.quote(span.start, span.end) for span in sorted(widest, key=lambda span: span.start))
    held = [words for command in commands for words in (command.text, command.when) if words]
    return tuple(quote for quote in quotes if not any(quote in words for words in held))


def _in_a_clause(message: Message, clause: Clause) -> Iterator[Span]:
    unknown, acts = set(clause.unknown_at), not clause.rule.definition.only_reads
    slots = (*_OPTIONS, "when", *(["time"] * acts))
    spans = [span for slot in slots for span in message.within(slot, clause.start, clause.end)]
    yield from (span for span in spans if span.cost < CLEARLY_HEARD and not unknown.isdisjoint(indexes([span])))
    project = clause.slot("project")
    if clause.rule.definition.or_project and clause.slot("agent") and project and not project.is_known:
        yield project  # "Merge her work into staging".
    if clause.intent in _PUBLISHES:
        yield from message.exact("manner", max(0, clause.start - 1), clause.end)
    if (count := agent_count(message, clause)) and not (
        message.words[count.start] in COPIES and clause.slot("project")
    ):
        yield count
    when = clause.slot("when")
    for index in unknown:
        word, before = message.words[index], message.words[index - 1] if index else ""
        is_led_to = in_class("before_a_noun", before) or in_class("before_a_target", before)
        is_a_thing = acts and (is_led_to or clause.intent in _STARTS_WORK)
        is_a_thing |= bool(when and when.trigger is Trigger.TIME and index in (when.start - 1, when.end))
        if word[0].isdigit() or in_class("count", word) or in_class("narrowing", word) or is_a_thing:
            end = next(at for at in range(index, message.size + 1) if at not in unknown)
            yield Span(index, end)


def _in_a_remark(message: Message, parse: Parse, start: int, end: int) -> Span | None:
    whole, first = Span(start, end), message.first_outside("idle_opening", start, end)
    if first is None:
        return None
    word, acts = message.words[first], not all(clause.rule.definition.only_reads for clause in parse.clauses)
    is_an_order = (in_class("task", word) or is_verb(word)) and not message.opens_with("no_order", first)
    goes_on = start > 0 and message.opens_with("and_then", start) and not message.opens_with("remark_opener", first)
    runs_on = start > 0 and not message.tokens[start].after_pause and not message.opens_with("opens_a_reason", first)
    if (acts and (is_an_order or (runs_on and any(clause.end == start for clause in parse.clauses)))) or (
        goes_on and not only_reasons(message, parse)
    ):
        return whole
    if not acts:
        return None
    is_before_a_time = any((when := clause.slot("when")) and when.start == end for clause in parse.clauses)
    if is_before_a_time and (word in ("on", "next", "every") or word[0].isdigit()):
        return whole  # "On Christmas Eve at nine".
    times = [span for span in message.within("when", start, end) if span.names or not span.cost or span.start == first]
    bare = [span for slot in (*_OPTIONS, "time") for span in message.clearly_named(slot, start, end)]
    is_all_it_says = end - first - len(indexes([*bare, *times])) <= _MOST_OTHER_WORDS
    if (bare or times) and is_all_it_says and not message.opens_with("remark_opener", first):
        return whole
    if message.opens_with("narrowing", first) or message.exact("proviso", start, end):
        return whole
    lacks_a_task = any(clause.intent is Intent.CREATE and not clause.text for clause in parse.clauses)
    if lacks_a_task and not only_reasons(message, parse) and message.words[first : first + 2] != ["i", "am"]:
        return whole
    if any(clause.intent in _STARTS_WORK for clause in parse.clauses):
        times += [span for slot in _OPTIONS for span in message.clearly_named(slot, start, end)]
    return max(times, key=lambda span: span.end - span.start) if times else None


def condition_of(message: Message, parse: Parse, commands: Sequence[Command]) -> str | None:
    """The "if she fails" of "kill Betty if she fails". Nothing can wait for it, so the command is not given at all.

    That of "I'd hate to lose it if the laptop dies. Push her branch" belongs to the remark.
    """
    harmless = indexes([*message.exact("filler"), *message.exact("lead_in"), *message.exact("harmless")])
    acts = not all(clause.rule.definition.only_reads for clause in parse.clauses)
    harmless |= set() if acts else indexes(message.exact("whether"))
    harmless |= indexes(span for clause in parse.clauses for span in clause.spans)
    for span in message.exact("supposing_that"):
        start, end = message.pauses_around(span.start, span.end + 1)
        words = message.quote(span.start, end)
        opens = message.first_outside("idle_opening", start, end) == span.start or start == span.start
        is_beside = any(start < clause.end and clause.start < end for clause in parse.clauses)
        is_held = any(words in (command.text or "") for command in commands)
        if span.start not in harmless and span.end < message.size and ((opens and acts) or is_beside) and not is_held:
            return words
    return None
