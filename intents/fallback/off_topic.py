"""Tells a question that has a command's words, but is about something else."""

from intents.fallback.proposals import Proposal, Source
from intents.parse.clauses import Clause
from intents.words.grammar import Strength, grammar, in_class
from intents.words.message import Message, indexes


def may_be_off_topic(proposal: Proposal) -> bool:
    """No word of the trade shows that the bot is meant, and the words that were passed over matter."""
    message, clauses = proposal.message, proposal.parse.clauses
    is_spotted = proposal.source is Source.SPOT
    if not all(clause.rule.definition.only_reads for clause in clauses) or message.exact("jargon"):
        return False
    if is_spotted and any(_is_inside_a_sentence(proposal, clause) for clause in clauses):
        return True
    if any(span.is_known for clause in clauses for span in clause.spans):
        return False
    if proposal.parse.remarks and any(clause.rule.strength is Strength.GUESS for clause in clauses):
        return True  # "The sink leaks, what am I meant to do".
    if is_spotted and any(_is_a_fragment(message, each) or _is_of_another_sort(message, each) for each in clauses):
        return True
    return any(_asks_of_another_thing(proposal, each) for each in clauses)


def _is_inside_a_sentence(proposal: Proposal, clause: Clause) -> bool:
    """A name is all that a loose rule has, and the sentence goes on at both sides: "how old is Betty White"."""
    start, end = proposal.message.pauses_around(clause.start, clause.end)
    remarks = proposal.parse.remarks
    is_before = any(start < stop == clause.start for _, stop in remarks)
    is_after = any(clause.end == first < end for first, _ in remarks)
    return clause.rule.strength is Strength.LOOSE and is_before and is_after


def _is_of_another_sort(message: Message, clause: Clause) -> bool:
    """A strange word stands between "my" and the command's noun: "how much is my cable bill for"."""
    nouns = {span.start for span in clause.spans}
    return any(at + 1 in nouns and message.exact("owner", at - 2, at) for at in clause.unknown_at)


def _asks_of_another_thing(proposal: Proposal, clause: Clause) -> bool:
    """As in "what is wrong with my boiler" and "how much have I spent, roughly, on my car"."""
    message, remarks = proposal.message, proposal.parse.remarks
    places = [start for start, _ in remarks if start >= clause.end]
    if proposal.source is Source.NO_RULE:
        places += [at for at in range(clause.start + 1, clause.end) if _is_in_a_question(message, at)]
    known = indexes(span for span in message.within(clause.rule.definition.also) if not span.cost)
    return any(
        span.start in places
        and span.end < message.size
        and span.end not in known
        and not in_class("keyword", message.words[span.end])
        for span in message.exact("of_my")
    )


def _is_in_a_question(message: Message, index: int) -> bool:
    start, _ = message.pauses_around(index, index + 1)
    return message.opens_with("opens_a_question", message.first_outside("idle_word", start, index) or start)


def _is_a_fragment(message: Message, clause: Clause) -> bool:
    """Its words are the end of another sentence: "who liked my status", "bake it one more time"."""
    first = min(span.start for span in clause.spans)
    start, _ = message.pauses_around(first, first + 1)
    if message.first_outside("filler", start, first) is None:
        return False
    before = message.words[first - 1]
    if clause.rule.strength is Strength.BARE:
        return not message.opens_with("opens_a_question", first)
    is_foreign = any(word not in grammar().vocabulary for word in message.words[start:first])
    return is_foreign and in_class("owner", before)
