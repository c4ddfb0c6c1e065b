"""A linear model that names an intent from a message's words. `benchmarks.understanding.train` makes its weights."""

import math
from collections.abc import Mapping
from functools import cache
from itertools import pairwise

from intents.commands import Intent
from intents.words.grammar import grammar, read_data
from intents.words.message import CLEARLY_HEARD, Message, indexes
from intents.words.similar_words import is_real, possible_words

NOTHING = "none"
LABELS = (NOTHING, *Intent)
FOREIGN = "FOREIGN"
WEIGHTS_FILE = "fallback/weights.tsv"

_SLOTS = ("agent", "project", "role", "model", "file", "when")
_CLASSES = ("negation", "report", "frame", "request", "launch", "end", "halt", "cancel", "pings", "digest", "system")
_ENDINGS = ("ing", "ed", "es", "s", "e")
_SHORTEST_STEM = 3
_MOST_COUNTED = 3


def classify(message: Message) -> tuple[str, float]:
    """An intent or `NOTHING`, and its probability."""
    scores = dict.fromkeys(LABELS, 0.0)
    for feature in sorted(features(message)):
        for entry in _weights().get(feature, "").split():
            label, _, weight = entry.partition("=")
            scores[label] += float(weight)
    best = max(scores, key=scores.__getitem__)
    return best, 1 / sum(math.exp(score - scores[best]) for score in scores.values())


@cache
def _weights() -> Mapping[str, str]:
    return dict(line.split("\t") for line in read_data(WEIGHTS_FILE).splitlines())


def features(message: Message) -> set[str]:
    """Its words, their stems and pairs, and its word classes."""
    words = plain_words(message)
    found = {"ALWAYS", *words, *(f"{_stem(word)}~" for word in words if word.islower())}
    found |= {f"{one} {two}" for one, two in pairwise(["START", *words, "END"])}
    found |= {f"<{name}>" for name in _CLASSES if message.of_class(name)}
    return found | {f"{min(words.count(FOREIGN), _MOST_COUNTED)} {FOREIGN}"}


def plain_words(message: Message) -> list[str]:
    """Without filler; a name becomes its slot, and a word that the grammar lacks becomes `FOREIGN`."""
    slots: dict[int, str] = {}
    for slot in reversed(_SLOTS):
        for span in message.clearly_named(slot):
            if span.is_known or slot in ("model", "file", "when"):
                slots |= dict.fromkeys(indexes([span]), "ENDED" if span.ended and not span.names else slot.upper())
    idle = indexes(message.exact("idle_word"))
    words = [slots.get(i) or _meant(message, i) for i in range(message.size) if i in slots or i not in idle]
    return [word for before, word in pairwise(["", *words]) if word != before or word == FOREIGN]


def _meant(message: Message, index: int) -> str:
    vocabulary, word = grammar().vocabulary, message.words[index]
    if word in vocabulary:
        return word
    possible = possible_words(message.words, index, message.tolerance)
    nearest = min(sorted(possible.keys() - {word}), key=possible.__getitem__, default=None)
    if nearest and (possible[nearest] < CLEARLY_HEARD or not is_real(word)):
        return nearest
    return FOREIGN if vocabulary.isdisjoint((_stem(word), _stem(word) + "e")) else word


def _stem(word: str) -> str:
    for ending in _ENDINGS:
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) >= _SHORTEST_STEM:
            return stem[:-1] if stem[-1] == stem[-2] and stem[-1] not in "ls" else stem
    return word
