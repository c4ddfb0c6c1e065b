"""A few words that say what an agent was asked to do, taken from the prompt itself."""

import re

from intents.words.grammar import in_class
from intents.words.similar_words import is_verb
from intents.words.tokens import words_of

_MOST_READ = 2000
_MOST_WORDS = 8
_MOST_CHARACTERS = 60
_FEWEST_WORDS = 3
_LONGEST_OPENING = 8

_NOT_PROSE = re.compile(
    r"```.*?(?:```|$)|^\s*>[^\n]*|\[Image[^\]\n]*\]|^[^\n]* \(attached\)$", re.DOTALL | re.MULTILINE
)
_PATH = re.compile(r"(?<!\S)@?(?:\w+:/|[~.]{0,2})(?:/[^\s/]+|[^\s/]+(?=/[^\s/]+[/.]\w))(?:/[^\s/]+)+/?")
_MARKUP = re.compile(r"[`*\"“”]|^\s*(?:#+|[-•]|\d+[.)])\s|\s\([^()\n]*\)|[\x00-\x08\x0b-\x1f\x7f]", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?…:;]+(?:\s+|$)|\s[-–—]+\s|\n")
_CLAUSE_END = re.compile(r",\s")


def task_title(prompt: str) -> str:
    """Such as "fix the login redirect" for "OK, can you fix the login redirect? It loops". Empty if it has no words."""
    prose = _MARKUP.sub("", _NOT_PROSE.sub("\n", prompt[:_MOST_READ]))
    prose = _PATH.sub(lambda path: path[0].rstrip("/").rpartition("/")[2], prose)
    sentences = [words for each in _SENTENCE_END.split(prose) if (words := _from_its_point(each))]
    if not sentences:
        return ""
    return _shortened(max(sentences, key=_worth))


def _from_its_point(sentence: str) -> list[str]:
    """Without what leads up to its order: "OK", "can you", or the first half of "when that works, add a test"."""
    clauses = _CLAUSE_END.split(sentence)
    tails = [_without_opening(", ".join(clauses[start:]).split()) for start in range(min(len(clauses), 3))]
    return next((tail for tail in tails if _is_an_order(tail) and len(tail) >= _FEWEST_WORDS), tails[0])


def _without_opening(words: list[str]) -> list[str]:
    for size in range(min(len(words), _LONGEST_OPENING), 0, -1):
        opening = words_of(" ".join(words[:size]))
        is_set_off = size == len(words) or words[size - 1].endswith(",")
        if not opening or in_class("before_a_title", *opening) or (is_set_off and in_class("filler", *opening)):
            return _without_opening(words[size:])
    return words


def _is_an_order(words: list[str]) -> bool:
    first = words_of(words[0])[:1] if words else ()
    return any((in_class("task", word) or is_verb(word)) and not in_class("function_word", word) for word in first)


def _worth(words: list[str]) -> tuple[bool, bool]:
    """The first order that says what it is about wins, or else the first sentence that does."""
    telling = sum(not in_class("function_word", *words_of(word)[:1]) for word in words)
    return telling >= _FEWEST_WORDS and _is_an_order(words), telling >= _FEWEST_WORDS - 1


def _shortened(words: list[str]) -> str:
    """It ends where a clause or a phrase does, if one ends in time."""
    size = min(len(words), _MOST_WORDS)
    while size > 1 and len(" ".join(words[:size])) > _MOST_CHARACTERS:
        size -= 1
    ends = range(_FEWEST_WORDS, min(size + 1, len(words)))
    clauses = [at for at in ends if words[at - 1].endswith(",") or in_class("after_a_title", words[at].lower())]
    phrases = [at for at in ends if in_class("place", words[at].lower()) and size < len(words)]
    kept = words[: next(iter(clauses), max(phrases, default=size))]
    while 1 < len(kept) < len(words) and in_class("function_word", *words_of(kept[-1])[:1]):
        kept.pop()
    title = " ".join(kept).rstrip(",")[:_MOST_CHARACTERS]
    is_plain = kept[0][1:].islower() and (_is_an_order(kept) or in_class("function_word", *words_of(kept[0])[:1]))
    return title[0].lower() + title[1:] if is_plain else title
