"""Makes the classifier's weights from the development sets: `python -m benchmarks.understanding.train`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import intents
from benchmarks.understanding.training_data import Example, training_examples
from intents.fallback.classifier import LABELS, WEIGHTS_FILE
from tests.intents.scoring import SETS

_FEWEST_USES = 2
_FEWEST_USES_OF_A_PAIR = 5
_EPOCHS = 6
_RATE = 0.25
_DROPOUT = 0.2
_LEAST_WEIGHT = 0.4


def train(examples: Sequence[Example]) -> dict[str, NDArray[np.float64]]:
    """Logistic regression by AdaGrad. Features are dropped at random, since a new sentence lacks some of them."""
    uses = Counter(feature for features, _ in examples for feature in features)
    kept = sorted(
        feature
        for feature, count in uses.items()
        if count >= (_FEWEST_USES_OF_A_PAIR if " " in feature else _FEWEST_USES)
    )
    rows = {feature: row for row, feature in enumerate(kept)}
    cases = [
        (np.array(sorted(rows[f] for f in features if f in rows)), LABELS.index(label)) for features, label in examples
    ]
    weights, seen = np.zeros((len(kept), len(LABELS))), np.full((len(kept), len(LABELS)), 0.1)
    chance = np.random.default_rng(0)
    for number in np.concatenate([chance.permutation(len(cases)) for _ in range(_EPOCHS)]):
        present, label = cases[number]
        present = present[chance.random(len(present)) > _DROPOUT]
        scores = weights[present].sum(axis=0)
        error = np.exp(scores - scores.max())
        error /= error.sum()
        error[label] -= 1
        seen[present] += error**2
        weights[present] -= _RATE * error / np.sqrt(seen[present])
    return dict(zip(kept, weights, strict=True))


def main() -> None:
    lines = []
    for feature, weights in train(list(training_examples(sorted(SETS.iterdir())))).items():
        centred = zip(LABELS, weights - np.median(weights), strict=True)
        if entries := [f"{label}={weight:.1f}" for label, weight in centred if abs(weight) >= _LEAST_WEIGHT]:
            lines.append(f"{feature}\t{' '.join(entries)}\n")
    (Path(intents.__file__).parent / WEIGHTS_FILE).write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
