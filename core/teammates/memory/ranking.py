"""Which texts bear on a task: by meaning and by words, or by words alone while there is no encoder."""

import hashlib
import io
import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress

import numpy as np
from numpy.typing import NDArray

from core.encoder import DIMENSIONS, MODEL, Encode
from core.teammates.memory.entries import shortened

LEAST_SIMILARITY = 0.25
# What the best match of words adds to a cosine. A BM25 score under `STRONG_MATCH` earns its share of that.
KEYWORD_WEIGHT = 0.15
STRONG_MATCH = 15
SHORTLIST = 50
NEIGHBOURS = 10
CROWDING_WEIGHT = 0.5
MOST_WORDS = 200
MOST_CHARACTERS = 1000

_CACHE_ROW = np.dtype([("key", "u8"), ("vector", "f2", (DIMENSIONS,))])
_STOP_WORDS_TEXT = """a about after all also an and any are as at be been before but by can could did do does for from
get had has have how i if in into is it its just me my no not of on or our out please s should so some t than that the
their them then there these they this to up us was we were what when where which who why will with would you your"""
_STOP_WORDS = frozenset(_STOP_WORDS_TEXT.split())


def best_first(task: str, texts: Sequence[str], encoder: Encode, vectors: NDArray[np.float32] | None) -> list[int]:
    """Indexes of the texts that share a word with the task or are near it in meaning. The newer wins a tie."""
    scores = _keyword_scores(task, texts)
    if vectors is None or (wanted := encoder([shortened(task, MOST_CHARACTERS)])) is None:
        return _ordered(np.flatnonzero(scores), scores)
    # einsum, since `@` wakes BLAS threads that then spin on cores that the agents need.
    similarities = np.einsum("td,d->t", vectors, wanted[0])
    related = np.flatnonzero((scores > 0) | (similarities >= LEAST_SIMILARITY))
    scores = similarities + KEYWORD_WEIGHT * scores / max(scores.max(), STRONG_MATCH)
    shortlist = _ordered(related, scores)[:SHORTLIST]
    # A vague text is close to many others, and to many tasks. Marking it down lets the specific one through.
    closeness = np.sort(np.einsum("sd,td->st", vectors[shortlist], vectors))
    scores[shortlist] -= CROWDING_WEIGHT * closeness[:, -NEIGHBOURS - 1 : -1].sum(axis=1) / NEIGHBOURS
    return _ordered(np.array(shortlist), scores)


def vectors_of(texts: Sequence[str], encoder: Encode, saved: bytes) -> tuple[NDArray[np.float32] | None, bytes | None]:
    """With what to save in place of `saved`, if any was new.

    Each is saved under a hash of its text and the model's name, so whatever changes is simply encoded again.
    """
    keys = [int.from_bytes(hashlib.blake2b(f"{MODEL}\n{text}".encode(), digest_size=8).digest()) for text in texts]
    known = _saved_vectors(saved)
    new = {key: shortened(text, MOST_CHARACTERS) for key, text in zip(keys, texts, strict=True) if key not in known}
    if (encoded := encoder(list(new.values()))) is None:
        return None, None
    known.update(zip(new, encoded, strict=True))
    rows = np.array([(key, known[key]) for key in keys], _CACHE_ROW)
    np.save(file := io.BytesIO(), rows)
    return rows["vector"].astype(np.float32), file.getvalue() if new else None


def _saved_vectors(saved: bytes) -> dict[int, NDArray[np.float32]]:
    with suppress(Exception):  # Whatever is wrong with it, it can be made again.
        if (rows := np.load(io.BytesIO(saved), allow_pickle=False)).dtype == _CACHE_ROW:
            return dict(zip(rows["key"].tolist(), rows["vector"], strict=True))
    return {}


def _ordered(numbers: NDArray[np.intp], scores: NDArray[np.float64]) -> list[int]:
    return sorted(numbers.tolist(), key=lambda number: (scores[number], number), reverse=True)


def _keyword_scores(query: str, texts: Sequence[str]) -> NDArray[np.float64]:
    """BM25 over stems, and zero with no word in common. The index is made afresh, so it is never out of date."""
    scores = np.zeros(len(texts))
    said = dict.fromkeys(re.findall(r"[^\W_]+", _spaced(query).lower()))
    if not (words := [word for word in said if word not in _STOP_WORDS]):
        return scores
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE texts USING fts5(text, content = '', tokenize = 'porter unicode61')")
        index.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(map(_spaced, texts)))
        any_word = " OR ".join(f'"{word}"' for word in words[:MOST_WORDS])
        for number, score in index.execute("SELECT rowid, -rank FROM texts WHERE texts MATCH ?", (any_word,)):
            scores[number] = score
    return scores


def _spaced(text: str) -> str:
    """A spoken task says "refresh token" where the code says refreshToken."""
    return re.sub(
        r"\b[A-Za-z][a-z]+(?:[A-Z][a-z]+)+\b", lambda name: name[0] + re.sub("^|(?=[A-Z])", " ", name[0]), text
    )
