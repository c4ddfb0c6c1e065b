"""Negations, questions, reports and suppositions: talk about a command that is not that command."""

from collections.abc import Sequence

from intents.commands import Intent
from intents.words.grammar import Definition, in_class
from intents.words.message import TYPO_AT_WORST, Message, indexes
from intents.words.similar_words import is_real
from intents.words.tokens import POSSESSIVE

_LONGEST_OPENING = 10
_MOST_UNLISTED = 4


def vetoing_words(message: Message, definition: Definition, start: int, end: int) -> set[int]:
    """The words that rule the intent out unless its rule matches them."""
    harmless = [span for span in message.within(definition.also, start, end) if not span.cost]
    harmless += [*message.exact("filler", start, end), *message.exact("lead_in", start, end)]
    # "Revert Alex's changes" asks for no diff.
    found = {span.start for span in message.exact("acts_on", start, start + 2) if definition.only_reads}
    if definition.only_reads:
        harmless += message.exact("whether", 0, end)
    if definition.intent in (Intent.START, Intent.STOP):
        # "Start an agent for the service" is not about the coordinator, though "stop the bot for today" may be.
        places = indexes(message.exact("place", start, end)) - {span.start for span in harmless}
        found |= {span.start for span in message.of_class("agent_noun", start, end) if span.end in places}
    return found | indexes(
        veto
        for name in ("negation", "report", "supposing_that" if definition.only_reads else "condition")
        for veto in message.of_class(name, start, end)
        # The "not" of "why don't you" vetoes nothing.
        if not any(span.start <= veto.start and veto.end <= span.end for span in harmless)
    )


def could_be_a_request(message: Message, start: int, end: int, unlisted: Sequence[str]) -> bool:
    """Whether an opening that is not listed may still be a way of asking: "be a love and", "I should be glad if"."""
    said = message.words[start:end]
    vetoes = (s for name in ("negation", "report", "not_a_request") for s in message.of_class(name, start, end + 1))
    if len(said) > _LONGEST_OPENING or any(span.start < end for span in vetoes) or ("if" in said and "you" not in said):
        return False
    if any(word.endswith(("ed", "ing")) and len(word) > 4 and not in_class("grateful", word) for word in unlisted):
        return False
    # Noise at the start of a recording comes out as a word or two.
    if message.of_class("asks_for", start, end) or (message.garbled and end <= 3):
        return True
    has_a_subject = any(in_class("subject_or_verb", word) for word in said)
    return not has_a_subject and len(unlisted) <= _MOST_UNLISTED and (message.spoken or all(map(is_real, unlisted)))


def is_a_statement(message: Message, start: int, end: int) -> bool:
    """True of "Alex's context is huge", which asks nothing."""
    first = message.first_outside("filler", start, end) or start
    subjects = (*message.within("agent", first, end), *message.of_class("determiner", first, end))

    def is_a_verb(index: int) -> bool:
        word, following = message.words[index : index + 2]
        contracted = word == POSSESSIVE and (following.endswith("ing") or in_class("after_is", following))
        past = index == first + 1 and word.endswith("ed") and not in_class("asking", following)
        return past or contracted or in_class("copula", word)

    return (
        not message.garbled
        and any(span.start == first and span.cost < TYPO_AT_WORST for span in subjects)
        and any(map(is_a_verb, range(first + 1, end - 1)))
        and not message.of_class("wh_word", first, end)
        and not message.is_queried(end)
    )
