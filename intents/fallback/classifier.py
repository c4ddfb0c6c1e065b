"""Two linear models that say how likely each intent is. `benchmarks.understanding.train` makes their weights.

One reads a message's words and the rules spotted among them. The other reads its vector from the sentence encoder.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from operator import mul
from typing import Any

from intents.commands import Intent
from intents.fallback.spotting import Spot, dictation_start
from intents.words.grammar import grammar, in_class, read_data
from intents.words.message import Message, indexes
from intents.words.similar_words import is_real, is_verb, stem

Encode = Callable[[Sequence[str]], Iterable[Iterable[Any]] | None]
"""Gives the all-MiniLM-L6-v2 vector of each text, or None if it cannot just now."""
Scores = dict[str, float]

NOTHING = "none"
PROMPT = "prompt"
LABELS = (NOTHING, PROMPT, *Intent)
FOREIGN = "FOREIGN"
WORD_WEIGHTS = "fallback/word_weights.tsv"
VECTOR_WEIGHTS = "fallback/vector_weights.tsv"

# What the encoder is given in place of a name, so that no one's choice of names sways it.
_STAND_INS = {
    "AGENT": "Alex", "ENDED": "Alex", "PROJECT": "the project", "ROLE": "reviewer", "HOST": "the server",
    "URL": "this url", "MODEL": "the opus model", "FILE": "the file", "TEXT": "do something",
}  # fmt: skip
_SLOTS = ("url", "host", "project", "agent", "role", "model", "file")
_VALUES = ("when", "time", "amount", "mode", "all")
_CLASSES = (
    "negation",
    "report",
    "frame",
    "request",
    "launch",
    "end",
    "halt",
    "cancel",
    "pings",
    "digest",
    "system",
    "work",
)
_MOST_COUNTED = 6
_SHARE_OF_WORDS = 0.6
_SHARE_OF_VECTOR = 0.5


def word_scores(message: Message, spots: list[Spot]) -> Scores:
    scores = dict.fromkeys(LABELS, 0.0)
    for feature in sorted(features(message, spots)):
        for entry in _word_weights().get(feature, "").split():
            label, _, weight = entry.partition("=")
            scores[label] += float(weight)
    return scores


def with_vector(scores: Scores, vector: Iterable[Any]) -> Scores:
    values = [*map(float, vector), 1.0]
    return {
        label: _SHARE_OF_WORDS * score + _SHARE_OF_VECTOR * sum(map(mul, _vector_weights()[label], values))
        for label, score in scores.items()
    }


def probabilities(scores: Scores) -> Scores:
    best = max(scores.values())
    odds = {label: math.exp(score - best) for label, score in scores.items()}
    total = sum(odds.values())
    return {label: each / total for label, each in odds.items()}


@cache
def _word_weights() -> Mapping[str, str]:
    return dict(line.split("\t") for line in read_data(WORD_WEIGHTS).splitlines())


@cache
def _vector_weights() -> Mapping[str, Sequence[float]]:
    rows = (line.split("\t") for line in read_data(VECTOR_WEIGHTS).splitlines())
    return {label: tuple(map(float, weights.split())) for label, weights in rows}


def features(message: Message, spots: list[Spot]) -> set[str]:
    """Its words, their stems and pairs, its word classes, and the rules spotted in it."""
    idle = indexes(message.exact("idle_word"))
    words = [word for index, word in _plain_words(message, spots) if index not in idle or word.isupper()]
    found = {"ALWAYS", *words, *(f"{stem(word)}~" for word in words if word.islower())}
    known = [word if word.isupper() or word in grammar().vocabulary else FOREIGN for word in words]
    found |= {f"{one} {two}" for one, two in pairwise(["START", *known, "END"])}
    end = dictation_start(spots, message)
    found |= {f"<{name}>" for name in _CLASSES if message.of_class(name, 0, end)}
    found |= {f"{{{slot}}}" for slot in _VALUES if message.clearly_named(slot, 0, end)}
    names = "+".join(sorted({word for word in words if word in ("AGENT", "PROJECT")}))
    if (first := message.first_outside("idle_opening", 0, message.size)) is not None:
        is_a_task = in_class("task", message.words[first]) or is_verb(message.words[first])
        found.add(f"opens:{is_a_task}:{names}:{known[-1:] in (['AGENT'], ['PROJECT'])}")
    for spot in spots:
        quality = (
            "vetoed" if spot.vetoed else f"firm{min(len(indexes(spot.clause.spans)), 3)}" if spot.is_firm else "weak"
        )
        found.add(f"spot:{quality}:{spot.clause.intent}")
    found.add(f"spot:best:{spots[0].clause.intent if spots and not spots[0].vetoed else NOTHING}")
    things = (word == FOREIGN and in_class("before_a_noun", before) for before, word in pairwise(known))
    found.add(f"thing:{any(things)}:{names}:{bool(spots and spots[0].is_firm)}")
    found |= {"spot:vetoed" for spot in spots if spot.vetoed}
    return found | {f"{min(known.count(FOREIGN), _MOST_COUNTED)}:{FOREIGN}:{names}"}


def plain_sentence(message: Message, spots: list[Spot]) -> str:
    return " ".join(_STAND_INS.get(word, word) for _, word in _plain_words(message, spots)).replace(" 's", "'s")


def _plain_words(message: Message, spots: list[Spot]) -> list[tuple[int, str]]:
    """Each with its position. A name becomes its slot, a typo is put right, and what is dictated becomes `TEXT`."""
    slots: dict[int, str] = {}
    for slot in reversed(_SLOTS):
        for span in sorted(message.clearly_named(slot), key=lambda span: span.end - span.start):
            if span.is_known or slot in ("model", "file", "url"):
                slots |= dict.fromkeys(indexes([span]), "ENDED" if span.ended and not span.names else slot.upper())
    for span in message.clearly_named("agent"):
        if span.is_known and span.end - span.start > 1:
            slots |= dict.fromkeys(indexes([span]), "AGENT" if span.names else "ENDED")
    end = dictation_start(spots, message)
    words = [
        (
            index,
            slots.get(index)
            or (word if is_real(word) and word not in grammar().synonyms else message.corrected[index]),
        )
        for index, word in enumerate(message.words[:end])
        if index not in slots or slots.get(index - 1) != slots[index]
    ]
    return [*words, (end, "TEXT")] if end < message.size else words
