"""Which of the grammar's words a typed or misheard word may stand for, and at what cost."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import cache, lru_cache

import jellyfish
from rapidfuzz import process
from rapidfuzz.distance import OSA

from intents.words.grammar import grammar, in_class
from intents.words.tokens import POSSESSIVE

_TYPO = 0.25
_UNFINISHED = 0.15
_FAR_TYPO = 0.45
_LISTED_MISHEARING = 0.3
_LISTED_GARBLING = 0.6
_REAL_WORD_TYPED = 0.8
_REAL_WORD_SPOKEN = 0.5
_AUTOCORRECTED = 0.5
_GARBLED_FLOOR = 0.68
_SHORTEST_STEM = 3
_NEGATING = ("un", "dis", "non")
_ENDINGS = ("s", "es", "d", "ed", "ing")

_SPELLINGS = tuple(
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("ph", "f"), ("^kn", "n"), ("^wr", "r"), ("wh", "w"), ("(?<=[ao])w(?![aeiou])", "u"), ("igh", "i"),
        ("ch(?=[lr])", "k"), ("t?ch", "C"), ("sh", "C"), ("c(?=[eiy])", "s"), ("qu", "kw"), ("ck|c|q", "k"),
        ("^x|z", "s"), ("x", "ks"), ("d?g(?=e)|(?<=.)g(?=i)", "j"), ("ee|ea|oe(?=[bn])|ie$|ey$|y", "i"),
        ("oo|ew|ue$", "u"), ("(?<=[a-z])h", ""), ("(?<=[aeiou][^aeiou])e$", ""), ("(?<=[^aeiou])le$", "el"),
        ("(?<=..)[aeo]r$", "a"), (r"(.)\1+", r"\1"),
    )
)  # fmt: skip
_CONFUSED = str.maketrans("eioubdgvmj", "aaaaptkfnC")
_MANNER = str.maketrans("pkfChr", "ttsssl")
_RUN = re.compile(r"(.)\1+")
_SILENT_R = re.compile("(?<=a)r(?!a)")
_SAME_CODE_BONUS = 0.04


class Tolerance(Enum):
    """How far a word may be from what was meant."""

    TYPED = auto()
    AUTOCORRECTED = auto()
    """For a second try at a typed message, in which one real word may stand for another."""
    SPOKEN = auto()
    GARBLED = auto()
    """For a second try at a transcript that made no sense."""


def possible_words(words: Sequence[str], index: int, tolerance: Tolerance) -> Mapping[str, float]:
    """What `words[index]` may have been meant as, each with its cost."""
    word = words[index]
    found = _near_words(word, tolerance in (Tolerance.SPOKEN, Tolerance.GARBLED))
    is_a_time = index > 0 and in_class("time", word) and in_class("time_link", words[index - 1])
    if tolerance is Tolerance.AUTOCORRECTED and len(word) > 1 and not (in_class("negation", word) or is_a_time):
        near = (other for other in _within_edits(word, 1) if not any(word == other + ending for ending in _ENDINGS))
        found = {**found, **{other: min(_AUTOCORRECTED, found.get(other, 1.0)) for other in near if len(other) > 1}}
    if tolerance is Tolerance.GARBLED and not in_class("negation", word):
        listed = dict.fromkeys(grammar().garbled.get(word, ()), _LISTED_GARBLING)
        found = {**rough_sound_alikes(word, _GARBLED_FLOOR + 0.12 * in_class("function_word", word)), **listed, **found}
    # "Unblock" is close to "block" in every way but meaning.
    ruled_out = {other for prefix in _NEGATING for other in (prefix + word, word.removeprefix(prefix))}
    if index and in_class("subject", words[index - 1]):
        # "I killed Betty" is a report, however it was heard.
        ruled_out |= {near for near in found if word.startswith((near, near[:-1] + "ied"))}
    found = {near: cost for near, cost in found.items() if near == word or near not in ruled_out}
    if word.endswith("ing") and any(in_class("takes_gerund", each) for each in words[max(0, index - 2) : index]):
        found |= dict.fromkeys((word[:-3], word[:-4], word[:-3] + "e"), 0.0)
    return found


@lru_cache(maxsize=4096)
def likeliest_word(word: str) -> str:
    """The grammar's word for which this is a synonym or a clear typo, or else itself."""
    if word in grammar().vocabulary or word[0].isdigit():
        return word
    near = {other: cost for other, cost in _near_words(word, False).items() if other != word and cost < _FAR_TYPO}
    return min(sorted(near), key=near.__getitem__, default=word) if len(word) > 2 or 0 in near.values() else word


@lru_cache(maxsize=4096)
def rough_sound_alikes(heard: str, floor: float) -> Mapping[str, float]:
    """The grammar's words that sound at all like this, each with its cost."""
    codes = tuple(_by_sound())
    close = process.extract(sound_code(heard), codes, scorer=OSA.normalized_similarity, score_cutoff=0.5, limit=80)
    scores = {near: _rough_likeness(heard, near) for code, _, _ in close for near in _by_sound()[code] if len(near) > 2}
    return {near: _LISTED_MISHEARING + 0.05 + (1 - score) for near, score in scores.items() if floor <= score < 1}


def is_real(word: str) -> bool:
    known = grammar()
    if word in known.english or word in known.vocabulary or word in known.synonyms or word.isdigit():
        return True
    stems = (word.removesuffix(ending) for ending in ("s", "ed", "ing", "ly"))
    return any(len(stem) > 5 and stem in known.english for stem in stems)


def stem(word: str) -> str:
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(root := word.removesuffix(ending)) >= _SHORTEST_STEM:
            return root[:-1] if root[-1] == root[-2] and root[-1] not in "ls" else root
    return word


def is_verb(word: str) -> bool:
    """A plain form that English also has with "-ing" and "-ed", and that the grammar has no other use for."""
    known = grammar()
    stems = (word, word.removesuffix("e"), word + word[-1])
    inflects = any(f"{stem}ing" in known.english and f"{stem}ed" in known.english for stem in stems)
    return inflects and word in known.english and word not in known.vocabulary


@lru_cache(maxsize=4096)
def _near_words(word: str, spoken: bool) -> Mapping[str, float]:
    known = grammar()
    if word == POSSESSIVE:
        return {word: 0.0, "is": 0.0, "has": 0.0}
    found: dict[str, float] = {}
    if not is_real(word):
        found = _typos(word)
    elif len(word) >= 4 and (spoken or word not in known.vocabulary):
        found = _sound_alikes(word, spoken)
    misheard = dict.fromkeys(known.misheard.get(word, ()), _LISTED_MISHEARING)
    return {**found, **misheard, **dict.fromkeys((word, *known.synonyms.get(word, ())), 0.0)}


def _within_edits(word: str, edits: int) -> dict[str, int]:
    found = process.extract(word, _word_list(), scorer=OSA.distance, score_cutoff=edits, limit=None)
    return {near: int(distance) for near, distance, _ in found}


@cache
def _word_list() -> tuple[str, ...]:
    return tuple(sorted(grammar().vocabulary))


def _typos(word: str) -> dict[str, float]:
    if len(word) < 2:
        return {}
    alike = _by_sound().get(sound_code(word), ())
    found = {near: _FAR_TYPO for near in alike if len(word) >= 4 and likeness(word, near) >= 0.8}
    for near, distance in _within_edits(word, 2 if len(word) >= 7 else 1).items():
        # Swapped or dropped letters are the likeliest slips, so they win a tie.
        cost = (_TYPO if distance == 1 else _FAR_TYPO) + 0.02 * (not set(word) <= set(near))
        found[near] = _UNFINISHED if near[:-1] == word and len(word) > 4 else cost
    return found


def _sound_alikes(word: str, spoken: bool) -> dict[str, float]:
    candidates = (*_by_sound().get(sound_code(word), ()), *_within_edits(word, 1 + (len(word) >= 6)))
    # Typed, "killed" is a report. Spoken, Whisper may have added the ending.
    return {
        near: _REAL_WORD_SPOKEN if spoken else _REAL_WORD_TYPED
        for near in candidates
        if len(near) >= 4
        and likeness(word, near) >= (0.76 if spoken else 0.82)
        and (spoken or not any(word == near + ending for ending in _ENDINGS))
    }


@cache
def _by_sound() -> Mapping[str, Sequence[str]]:
    words = defaultdict(list)
    for word in _word_list():
        words[sound_code(word)].append(word)
    return words


def likeness(heard: str, known: str) -> float:
    """From 0 to 1; only the same spelling scores 1."""
    if heard == known:
        return 1.0
    similar = OSA.normalized_similarity
    sound = sum(similar(form(heard), form(known)) for form in (_phonetic_spelling, sound_code)) / 2
    # Metaphone alone is too coarse to decide: it codes "Cleo" and "kill" alike.
    if heard.isascii() and known.isascii() and jellyfish.metaphone(heard) == jellyfish.metaphone(known):
        sound += _SAME_CODE_BONUS
    one_slip = 0.8 if OSA.distance(heard, known) == 1 and len(known) >= 4 else 0.0
    return min(0.97, max(similar(heard, known), sound, one_slip))


def _rough_likeness(heard: str, known: str) -> float:
    """Kinder than `likeness` to a consonant heard as another of its kind: "white" for "wipe"."""
    plain = likeness(heard, known)
    rough = OSA.normalized_similarity(sound_code(heard).translate(_MANNER), sound_code(known).translate(_MANNER))
    return max(plain, 0.6 * plain + 0.4 * rough)


@lru_cache(maxsize=8192)
def _phonetic_spelling(word: str) -> str:
    """One spelling for each sound: "zephyr" becomes "sefir"."""
    for pattern, sound in _SPELLINGS:
        word = pattern.sub(sound, word)
    return word


@lru_cache(maxsize=8192)
def sound_code(word: str) -> str:
    """Where the vowels are, and the consonants without their voicing."""
    return _RUN.sub(r"\1", _phonetic_spelling(word).translate(_CONFUSED))


@lru_cache(maxsize=8192)
def sound_code_without_r(word: str) -> str:
    """Like `sound_code`, for a speaker who sounds no "r" after a vowel."""
    return _SILENT_R.sub("", sound_code(word))
