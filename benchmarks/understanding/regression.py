"""Three kinds of logistic regression, each seeded, so that the same examples give the same weights."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]

_FEWEST_USES = 2
_FEWEST_USES_OF_A_PAIR = 4
_EPOCHS = 4
_RATE = 0.25
_DROPOUT = 0.2
_SPOT_DROPOUT = 0.35
_VECTOR_EPOCHS = 20
_VECTOR_RATE = 0.04
_BATCH = 256
_FEWEST_CHOICES = 8
_CHOICE_STEPS = 150
_CHOICE_RATE = 0.08
_CHOICE_DECAY = 2.0


def fit_words(examples: Sequence[frozenset[str]], labels: Sequence[int], size: int) -> dict[str, Array]:
    """By AdaGrad.

    Features are dropped at random, since a new sentence lacks some of them. The grammar was fitted to these very
    sentences, so what it spots in them is often dropped altogether.
    """
    uses = Counter(feature for example in examples for feature in example)
    kept = sorted(
        each for each, count in uses.items() if count >= (_FEWEST_USES_OF_A_PAIR if " " in each else _FEWEST_USES)
    )
    rows = {feature: row for row, feature in enumerate(kept)}
    is_a_spot = np.array([feature.startswith("spot:") for feature in kept])
    cases = [np.array(sorted(rows[each] for each in example if each in rows)) for example in examples]
    weights, seen = np.zeros((len(kept), size), np.float32), np.full((len(kept), size), 0.1, np.float32)
    chance = np.random.default_rng(0)
    for number in np.concatenate([chance.permutation(len(cases)) for _ in range(_EPOCHS)]):
        present = cases[number][chance.random(len(cases[number])) > _DROPOUT]
        if chance.random() < _SPOT_DROPOUT:
            present = present[~is_a_spot[present]]
        error = softmax(weights[present].sum(axis=0))
        error[labels[number]] -= 1
        seen[present] += error**2
        weights[present] -= _RATE * error / np.sqrt(seen[present])
    return dict(zip(kept, weights, strict=True))


def fit_vectors(vectors: Array, labels: Sequence[int], size: int) -> Array:
    """By RMSProp. A row for each label; its last weight is the bias."""
    inputs = np.hstack([vectors, np.ones((len(vectors), 1), vectors.dtype)])
    wanted = np.eye(size, dtype=vectors.dtype)[list(labels)]
    weights, seen = np.zeros((2, inputs.shape[1], size), vectors.dtype)
    chance = np.random.default_rng(0)
    for epoch in range(_VECTOR_EPOCHS):
        for batch in np.array_split(chance.permutation(len(inputs)), len(inputs) // _BATCH):
            slope = inputs[batch].T @ (softmax(inputs[batch] @ weights) - wanted[batch])
            seen = 0.99 * seen + 0.01 * slope**2
            weights -= _VECTOR_RATE * (1 - epoch / _VECTOR_EPOCHS) * slope / (np.sqrt(seen) + 1e-3)
    return weights.T


def fit_choices(choices: Sequence[Sequence[tuple[Mapping[str, float], bool]]]) -> dict[str, float]:
    """By Adam. Each choice is among options, with their evidence and whether they are right; several may be."""
    uses = Counter(name for choice in choices for name in {name for evidence, _ in choice for name in evidence})
    column = {name: at for at, name in enumerate(sorted(each for each in uses if uses[each] >= _FEWEST_CHOICES))}
    options = [option for choice in choices for option in choice]
    entries = [
        (row, column[name], value)
        for row, (evidence, _) in enumerate(options)
        for name, value in evidence.items()
        if name in column
    ]
    rows, columns, values = map(np.array, zip(*entries, strict=True))
    owner = np.repeat(np.arange(len(choices)), [len(choice) for choice in choices])
    is_right = np.array([right for _, right in options])
    weights, mean, seen = np.zeros((3, len(column)))
    for step in range(1, _CHOICE_STEPS + 1):
        odds = np.exp(np.bincount(rows, values * weights[columns], len(options)))
        error = odds / np.bincount(owner, odds)[owner] - odds * is_right / np.bincount(owner, odds * is_right)[owner]
        slope = np.bincount(columns, values * error[rows], len(column)) + _CHOICE_DECAY * weights
        mean, seen = 0.9 * mean + 0.1 * slope, 0.99 * seen + 0.01 * slope**2
        weights -= _CHOICE_RATE * (1 - step / _CHOICE_STEPS) * mean / (np.sqrt(seen / (1 - 0.99**step)) + 1e-3)
    return dict(zip(column, map(float, weights), strict=True))


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)
