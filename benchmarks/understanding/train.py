"""Makes the classifier's weights from the development sets: `python -m benchmarks.understanding.train`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import intents
from benchmarks.understanding.training_data import Example, training_examples
from core.encoder import Encoder, download_encoder
from intents.fallback.classifier import LABELS, VECTOR_WEIGHTS, WORD_WEIGHTS
from tests.intents.scoring import SETS

Array = NDArray[np.floating]

_FEWEST_USES = 3
_FEWEST_USES_OF_A_PAIR = 5
_EPOCHS = 5
_RATE = 0.2
_DROPOUT = 0.2
_SPOT_DROPOUT = 0.35
_LEAST_WEIGHT = 0.2
_VECTOR_EPOCHS = 30
_VECTOR_RATE = 0.03
_BATCH = 256


def train_on_words(examples: Sequence[Example]) -> dict[str, Array]:
    """Logistic regression by AdaGrad.

    Features are dropped at random, since a new sentence lacks some of them. The grammar was fitted to these very
    sentences, so what it spots in them is often dropped altogether.
    """
    uses = Counter(feature for example in examples for feature in example.features)
    kept = sorted(
        each for each, count in uses.items() if count >= (_FEWEST_USES_OF_A_PAIR if " " in each else _FEWEST_USES)
    )
    rows = {feature: row for row, feature in enumerate(kept)}
    is_a_spot = np.array([feature.startswith("spot:") for feature in kept])
    cases = [np.array(sorted(rows[each] for each in example.features if each in rows)) for example in examples]
    weights, seen = np.zeros((len(kept), len(LABELS))), np.full((len(kept), len(LABELS)), 0.1)
    chance = np.random.default_rng(0)
    for number in np.concatenate([chance.permutation(len(cases)) for _ in range(_EPOCHS)]):
        present = cases[number][chance.random(len(cases[number])) > _DROPOUT]
        if chance.random() < _SPOT_DROPOUT:
            present = present[~is_a_spot[present]]
        error = _softmax(weights[present].sum(axis=0))
        error[LABELS.index(examples[number].label)] -= 1
        seen[present] += error**2
        weights[present] -= _RATE * error / np.sqrt(seen[present])
    return dict(zip(kept, weights, strict=True))


def train_on_vectors(examples: Sequence[Example], vectors: Array) -> Array:
    """Logistic regression by RMSProp. A row for each label; its last weight is the bias."""
    inputs = np.hstack([vectors, np.ones((len(vectors), 1), vectors.dtype)])
    wanted = np.eye(len(LABELS), dtype=vectors.dtype)[[LABELS.index(example.label) for example in examples]]
    weights, seen = np.zeros((2, inputs.shape[1], len(LABELS)), vectors.dtype)
    chance = np.random.default_rng(0)
    for epoch in range(_VECTOR_EPOCHS):
        for batch in np.array_split(chance.permutation(len(inputs)), len(inputs) // _BATCH):
            slope = inputs[batch].T @ (_softmax(inputs[batch] @ weights) - wanted[batch])
            seen = 0.99 * seen + 0.01 * slope**2
            weights -= _VECTOR_RATE * (1 - epoch / _VECTOR_EPOCHS) * slope / (np.sqrt(seen) + 1e-3)
    return weights.T


def _softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def save(on_words: dict[str, Array], on_vectors: Array) -> None:
    folder, lines = Path(intents.__file__).parent, []
    for feature, weights in on_words.items():
        centred = zip(LABELS, weights - np.median(weights), strict=True)
        if entries := [f"{label}={weight:.1f}" for label, weight in centred if abs(weight) >= _LEAST_WEIGHT]:
            lines.append(f"{feature}\t{' '.join(entries)}\n")
    (folder / WORD_WEIGHTS).write_text("".join(lines), encoding="utf-8")
    rows = (
        f"{label}\t{' '.join(f'{each:.1f}' for each in row)}\n" for label, row in zip(LABELS, on_vectors, strict=True)
    )
    (folder / VECTOR_WEIGHTS).write_text("".join(rows), encoding="utf-8")


def main() -> None:
    download_encoder()
    examples = list(training_examples(sorted(SETS.iterdir())))
    vectors = Encoder()([example.sentence for example in examples])
    assert vectors is not None
    save(train_on_words(examples), train_on_vectors(examples, vectors))


if __name__ == "__main__":
    main()
