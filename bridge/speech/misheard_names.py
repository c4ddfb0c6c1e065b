"""Which of a project's thousands of names a transcript may have got wrong. Whisper's prompt holds only a few."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from jellyfish import metaphone
from rapidfuzz import process
from rapidfuzz.distance import Indel

IsCommon = Callable[[str], bool]

_MOST_NAMES = 5
_MOST_WORDS = 6
_SHORTEST_NAME = 5
_SHORTEST_PART = 3
_SHORTEST_PLAIN_NAME = 12
_SHORTEST_RARE_NAME = 7
# Where what was heard has a word that is not common, where only the name has one, and where neither has.
_LIKENESS_IF_ODD = 0.78
_LIKENESS_IF_RARE = 0.85
_LIKENESS_IF_PLAIN = 0.9
_LEAST_IN_LETTERS = 0.5
_WORD = re.compile(r"[A-Za-z0-9']+")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ENDING = re.compile(r"(?<=...)(ies|ing|e[sdr]|[esy])$")
_SAID_DOT = re.compile(r"\w\.\w|\bdot\b", re.IGNORECASE)
_SAID_MARKS = re.compile(r"\b(dot|underscore|dash)\b", re.IGNORECASE)


def misheard_names(text: str, names: tuple[str, ...], is_common: IsCommon) -> list[str]:
    """The likeliest first. Words that are right as they stand give none: "run the tests" is not `run_tests`."""
    spans = list(_spans(text)) if names else []
    if not spans:
        return []
    heard = [letters(_SAID_MARKS.sub("", span)) for span in spans]
    spellings, sounds = _index(names)
    by_letter = process.cdist(heard, spellings, scorer=Indel.normalized_similarity, score_cutoff=_LEAST_IN_LETTERS)
    by_sound = process.cdist(list(map(metaphone, heard)), sounds, scorer=Indel.normalized_similarity)
    likeness = (by_letter + by_sound) / 2
    best = likeness.max(axis=0)
    found: dict[str, str] = {}
    for index in sorted(np.flatnonzero(best >= _LIKENESS_IF_ODD), key=lambda index: -best[index]):
        if best[index] >= _likeness_needed(names[index], spans[likeness[:, index].argmax()], text, is_common):
            found.setdefault(spellings[index], names[index])
    return list(found.values())[:_MOST_NAMES]


def with_file_names(text: str, names: Sequence[str]) -> str:
    """Whisper cannot hear where a file's name has its underscores: "spokenform.py" is `spoken_form.py`."""
    for name in filter(lambda name: "." in name, names):
        pieces = ("[ _-]?".join(re.findall("[^_-]", piece)) for piece in name.split("."))
        said = r"(?:\.| dot )".join(pieces)
        text = re.sub(rf"(?<![\w./-]){said}(?!\w)", name, text, flags=re.IGNORECASE)
    return text


def letters(text: str) -> str:
    return re.sub("[^a-z0-9]", "", text.lower())


def _spans(text: str) -> Iterator[str]:
    words = list(_WORD.finditer(text))
    for place, first in enumerate(words):
        yield from (text[first.start() : last.end()] for last in words[place : place + _MOST_WORDS])


@lru_cache(maxsize=4)
def _index(names: tuple[str, ...]) -> tuple[list[str], list[str]]:
    spellings = [letters(name) for name in names]
    return spellings, list(map(metaphone, spellings))


def _are_common(words: list[str], is_common: IsCommon) -> bool:
    stems = ((word, _ENDING.sub("", word)) for word in words)
    return all(is_common(word) or is_common(stem) or is_common(f"{stem}e") for word, stem in stems)


def _likeness_needed(name: str, span: str, text: str, is_common: IsCommon) -> float:
    """Whisper seldom gets a common word wrong, and among thousands of names one is like anything that is said."""
    if len(name) < _SHORTEST_NAME or name.lower() in text.lower():
        return np.inf
    if "." in name:
        return _LIKENESS_IF_ODD if _SAID_DOT.search(span) else np.inf
    parts = (part.lower() for part in _PART.findall(name) if len(part) >= _SHORTEST_PART)
    missing = [part for part in parts if _ENDING.sub("", part) not in text.lower()]
    if not _are_common(missing, is_common):
        if not _are_common(_WORD.findall(span.lower()), is_common):
            return _LIKENESS_IF_ODD
        return _LIKENESS_IF_RARE if len(name) >= _SHORTEST_RARE_NAME else _LIKENESS_IF_PLAIN
    return _LIKENESS_IF_PLAIN if missing and len(name) >= _SHORTEST_PLAIN_NAME else np.inf
