"""Matches what was heard against known names, with a floor and a margin."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations

from rapidfuzz import process
from rapidfuzz.distance import OSA

from intents.words.grammar import grammar
from intents.words.similar_words import likeness, sound_code
from intents.words.tokens import words_of

FLOOR = 0.78
_MARGIN = 0.06
_SHORTLIST = 0.6
_PART = 0.86
_SOUNDED_E = ("ee", "y", "ie", "i")
_INNER_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d_])(?=\d)|(?<=\d)(?=[^\W\d_])")


@dataclass(frozen=True)
class Match:
    names: tuple[str, ...]
    score: float

    @property
    def cost(self) -> float:
        return 0.0 if self.score == 1 else 0.1 + (1 - self.score)


class NameIndex:
    def __init__(self, entries: Sequence[tuple[str, tuple[str, ...]]]) -> None:
        """Each entry is a name, and the words under which it is found."""
        self.names = [name for name, _ in entries]
        self.parts = [words for _, words in entries]
        self.spellings = ["".join(words) for words in self.parts]
        self.words = frozenset(word for words in self.parts for word in words)
        self.sounds = [sound_code(spelling) for spelling in self.spellings]

    def exactly(self, words: Sequence[str]) -> Match | None:
        heard = "".join(words)
        if heard not in self.spellings:
            return None
        return Match(tuple(name for name, own in zip(self.names, self.spellings, strict=True) if own == heard), 1.0)

    def nearest(self, words: Sequence[str], floor: float = FLOOR) -> Match | None:
        """The names within the margin of the best one, if that is above the floor."""
        if exact := self.exactly(words):
            return exact
        scores: dict[int, float] = {}
        for form in {tuple(words), tuple(grammar().letters.get(word, word) for word in words)}:
            for index in self._shortlist("".join(form)):
                scores[index] = max(scores.get(index, 0.0), self._score(form, index))
        best = max(scores.values(), default=0.0)
        if best < floor:
            return None
        one_key_away = {i for i in scores if OSA.distance("".join(words), self.spellings[i]) == 1}
        close = {i for i in scores if scores[i] >= best - _MARGIN}
        tied = close | one_key_away if close & one_key_away else close
        return Match(tuple(self.names[i] for i in sorted(tied)), best)

    def partly(self, words: Sequence[str], *, slips: bool) -> Match | None:
        """The names of which the words are a part: "billing" for `billing-api`."""
        found = self._pieces.nearest(words, _PART) if slips else self._pieces.exactly(words)
        return Match(tuple(dict.fromkeys(found.names)), found.score * _PART) if found else None

    @cached_property
    def _pieces(self) -> "NameIndex":
        """Every shorter run of words in a name."""
        runs = [
            (name, words[start:end])
            for name, words in zip(self.names, self.parts, strict=True)
            for start, end in combinations(range(len(words) + 1), 2)
            if end - start < len(words) and len("".join(words[start:end])) >= 3
        ]
        return NameIndex(runs)

    def _shortlist(self, heard: str) -> set[int]:
        scorer = OSA.normalized_similarity
        return {
            index
            for query, choices in ((heard, self.spellings), (sound_code(heard), self.sounds))
            for _, _, index in process.extract(query, choices, scorer=scorer, score_cutoff=_SHORTLIST, limit=6)
        }

    def _score(self, words: Sequence[str], index: int) -> float:
        # A long shared word must not carry a different one: `billing-cli` is not `billing-api`.
        heard = "".join(word for word in words if word not in self.parts[index])
        known = "".join(part for part in self.parts[index] if part not in words)
        if heard != known and likeness(heard, known) < 0.5:
            return 0.0
        spelling = self.spellings[index]
        # The last "e" of Phoebe and Daphne is sounded.
        forms = (spelling, spelling + "e") if spelling.endswith("e") and words[-1].endswith(_SOUNDED_E) else (spelling,)
        return min(0.97, max(likeness("".join(words), form) for form in forms))


def parts_of(name: str) -> tuple[str, ...]:
    return words_of(_INNER_BOUNDARY.sub(" ", name))


@lru_cache(maxsize=32)
def name_index(names: tuple[str, ...]) -> NameIndex:
    return NameIndex([(name, parts_of(name)) for name in names])
