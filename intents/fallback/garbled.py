"""A second, more generous reading of a message that made no sense: misheard, or changed by autocorrect."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from intents.commands import Outcome, Reading, World
from intents.names.agents import call_signs, names_sounding_like
from intents.names.annotation import annotate, split_words
from intents.names.matching import name_index
from intents.parse.sentences import Parse, parse_message
from intents.parse.vetoes import is_a_statement
from intents.words.grammar import in_class, word_class
from intents.words.message import Message, indexes
from intents.words.similar_words import Tolerance, is_real
from intents.words.tokens import POSSESSIVE, Token, fold

_OPENING = 6
_LONGEST = 24
_LONGEST_TYPED = 14
_ONE_SLIP = 0.9
_SHORTEST_PART = 2


def misheard(message: Message, parse: Parse, first: Reading) -> tuple[Message, Parse] | None:
    understood = first.outcome in (Outcome.RUN, Outcome.CONFIRM)
    if understood and all(_is_a_sentence(message.words[start:end]) for start, end in parse.remarks):
        return None
    if message.size > _LONGEST or _is_vetoed(message):
        return None
    again = split_words(message.text, message.world, Tolerance.GARBLED)
    again = annotate(replace(again, tokens=_regrouped(again)))
    return again, parse_message(again)


def autocorrected(message: Message) -> tuple[Message, Parse] | None:
    """The command that the message would be if one word were a little different: "bring Lucy black"."""
    if not 1 < message.size <= _LONGEST_TYPED or _is_vetoed(message):
        return None
    again = annotate(replace(message, tolerance=Tolerance.AUTOCORRECTED, spans={}))
    parse = parse_message(again)
    slips = sum(clause.slips for clause in parse.clauses)
    is_plain = all(not clause.unknown and len(indexes(clause.spans)) > 1 for clause in parse.clauses)
    return (again, parse) if is_plain and 0 < slips < _ONE_SLIP else None


def _is_a_sentence(remark: list[str]) -> bool:
    return any(word == POSSESSIVE or in_class("subject_or_verb", word) for word in remark)


def _is_vetoed(message: Message) -> bool:
    return (
        any(in_class("subject", one) and two.endswith("ed") for one, two in pairwise(message.words[:_OPENING]))
        or is_a_statement(message, 0, message.size)
        or any(message.of_class(name, 0, _OPENING) for name in ("negation", "report", "frame"))
    )


def _regrouped(message: Message) -> list[Token]:
    """Parts two words that Whisper ran into one: "Gilhank", "Newclord"."""
    tokens: list[Token] = []
    for token in message.tokens:
        if token.word == "will" and tokens and tokens[-1].start == token.start:
            # "He'll" and "she'll" are how "kill" and "show" come out.
            tokens[-1] = replace(tokens[-1], word=tokens[-1].word + "ll")
        elif cut := next(_cuts(token.word, message.world), None):
            tokens.append(replace(token, word=token.word[:cut], end=token.start + cut))
            tokens.append(replace(token, word=token.word[cut:], start=token.start + cut, before=" "))
        else:
            tokens.append(token)
    return tokens


def _cuts(word: str, world: World) -> Iterator[int]:
    names = [fold(name) for name in call_signs(world)]
    if is_real(word) or name_index((*names, *world.projects)).nearest([word]):
        return
    for part in (*names, *sorted(part for (part,) in word_class("runs_on"))):
        if len(word) - len(part) >= _SHORTEST_PART and (word.startswith(part) or word.endswith(part)):
            yield len(part) if word.startswith(part) else len(word) - len(part)
    yield from (cut for cut in range(_SHORTEST_PART + 1, len(word)) if names_sounding_like(word[cut:], world))
