"""Two linear models that say how likely each intent is. `benchmarks.understanding.train` makes their weights.

One reads a passage's words and the rules spotted among them. The other reads its vector from the sentence encoder.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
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
SHARE_OF_WORDS = 0.55
SHARE_OF_VECTOR = 0.55

# What the encoder is given in place of a name, so that no one's choice of names sways it.
_STAND_INS = {
    "AGENT": "Alex", "ENDED": "Alex", "PROJECT": "the project", "ROLE": "reviewer", "HOST": "the server",
    "URL": "this url", "MODEL": "the opus model", "FILE": "the file", "TEXT": "do something",
}  # fmt: skip
_SLOTS = ("url", "host", "project", "agent", "role", "model", "file")
_VALUES = ("when", "time", "amount", "mode", "all")
_CLASSES = (
    "negation", "report", "frame", "request", "launch", "end", "halt", "cancel", "pings", "digest", "system", "work",
)  # fmt: skip
_MOST_COUNTED = 6
_MOST_PARTS = 6


@dataclass(frozen=True)
class Passage:
    """The whole of a message, or one of its clauses, as the two models read it."""

    start: int
    end: int
    features: frozenset[str]
    sentence: str


def passages(message: Message, spots: list[Spot]) -> list[Passage]:
    """The whole comes first. Its clauses follow, if it has a few, since talk around a command drowns it out."""
    words = _plain_words(message, spots)
    end, idle = dictation_start(spots, message), indexes(message.exact("filler"))
    cuts = [0, *(at for at in range(1, end) if _opens_a_clause(message, at)), message.size]
    parts = [(start, stop) for start, stop in pairwise(cuts) if not idle.issuperset(range(start, stop))]
    stretches = [(0, message.size), *(parts if 1 < len(parts) <= _MOST_PARTS else ())]
    return [_passage(message, spots, words, *stretch) for stretch in stretches]


def _opens_a_clause(message: Message, index: int) -> bool:
    token = message.tokens[index]
    return (token.after_pause and not token.hesitant) or in_class("conjunction", token.word)


def intent_odds(passage: Passage, vector: Iterable[Any] | None = None) -> Scores:
    scores = dict.fromkeys(LABELS, 0.0)
    for feature in sorted(passage.features):
        for entry in _word_weights().get(feature, "").split():
            label, _, weight = entry.partition("=")
            scores[label] += float(weight)
    if vector is not None:
        values = [*map(float, vector), 1.0]
        for label, weights in _vector_weights().items():
            scores[label] = SHARE_OF_WORDS * scores[label] + SHARE_OF_VECTOR * sum(map(mul, weights, values))
    return dict(zip(LABELS, softmax(list(scores.values())), strict=True))


def softmax(scores: Sequence[float]) -> list[float]:
    best = max(scores)
    odds = [math.exp(score - best) for score in scores]
    total = sum(odds)
    return [each / total for each in odds]


@cache
def _word_weights() -> Mapping[str, str]:
    return dict(line.split("\t") for line in read_data(WORD_WEIGHTS).splitlines())


@cache
def _vector_weights() -> Mapping[str, Sequence[float]]:
    rows = (line.split("\t") for line in read_data(VECTOR_WEIGHTS).splitlines())
    return {label: tuple(map(float, weights.split())) for label, weights in rows}


def _passage(message: Message, spots: list[Spot], plain: list[tuple[int, str]], start: int, end: int) -> Passage:
    plain = [(index, word) for index, word in plain if start <= index < end]
    inside = [spot for spot in spots if start <= spot.clause.start < end]
    idle = indexes(message.exact("idle_word", start, end))
    words = [word for index, word in plain if index not in idle or word.isupper()]
    features = _features(message, inside, words, start, min(end, dictation_start(spots, message)))
    sentence = " ".join(_STAND_INS.get(word, word) for _, word in plain).replace(" 's", "'s")
    return Passage(start, end, frozenset(features), sentence)


def _features(message: Message, spots: list[Spot], words: list[str], start: int, end: int) -> set[str]:
    """Its words, their stems and pairs, its word classes, and the rules spotted in it."""
    found = {"ALWAYS", *words, *(f"{stem(word)}~" for word in words if word.islower())}
    known = [word if word.isupper() or word in grammar().vocabulary else FOREIGN for word in words]
    found |= {f"{one} {two}" for one, two in pairwise(["START", *known, "END"])}
    found |= {f"<{name}>" for name in _CLASSES if message.of_class(name, start, end)}
    found |= {f"{{{slot}}}" for slot in _VALUES if message.clearly_named(slot, start, end)}
    names = "+".join(sorted({word for word in words if word in ("AGENT", "PROJECT")}))
    if (first := message.first_outside("idle_opening", start, end)) is not None:
        is_a_task = in_class("task", message.words[first]) or is_verb(message.words[first])
        found.add(f"opens:{is_a_task}:{names}:{known[-1:] in (['AGENT'], ['PROJECT'])}")
    for spot in spots:
        size = min(len(indexes(spot.clause.spans)), 3)
        found.add(f"spot:{'vetoed' if spot.vetoed else f'firm{size}' if spot.is_firm else 'weak'}:{spot.clause.intent}")
    found.add(f"spot:best:{spots[0].clause.intent if spots and not spots[0].vetoed else NOTHING}")
    things = (word == FOREIGN and in_class("before_a_noun", before) for before, word in pairwise(known))
    found.add(f"thing:{any(things)}:{names}:{bool(spots and spots[0].is_firm)}")
    found |= {"spot:vetoed" for spot in spots if spot.vetoed}
    return found | {f"{min(known.count(FOREIGN), _MOST_COUNTED)}:{FOREIGN}:{names}"}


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
