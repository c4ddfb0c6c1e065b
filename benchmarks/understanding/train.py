"""Makes every weights file in `intents/fallback`: `python -m benchmarks.understanding.train`."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

import intents
from benchmarks.understanding.regression import Array, fit_choices, fit_vectors, fit_words, softmax
from benchmarks.understanding.training_data import Case, training_cases
from core.encoder import Encoder, download_encoder
from intents import Outcome
from intents.fallback.classifier import (
    LABELS,
    NOTHING,
    PROMPT,
    SHARE_OF_VECTOR,
    SHARE_OF_WORDS,
    VECTOR_WEIGHTS,
    WORD_WEIGHTS,
    Passage,
    Scores,
    passages,
)
from intents.fallback.evidence import Evidence, evidence_for, evidence_for_nothing
from intents.fallback.proposals import by_odds, by_rules, is_plain
from intents.fallback.spotting import find_spots
from intents.fallback.weighing import EVIDENCE_WEIGHTS
from intents.names.annotation import read_message
from intents.parse.readings import reading_of
from intents.parse.sentences import parse_message
from tests.intents.scoring import SETS

Vector = Callable[[str], Array]
Options = list[tuple[Evidence, bool]]

_FOLDS = 4
_LEAST_WEIGHT = 0.25
_LEAST_EVIDENCE = 0.02
_ONE_WITHOUT_ENCODER_IN = 5


@dataclass(frozen=True)
class Classifier:
    on_words: dict[str, Array]
    on_vectors: Array

    def odds(self, passage: Passage, vector: Array | None) -> Scores:
        scores = np.sum([self.on_words[each] for each in sorted(passage.features) if each in self.on_words], axis=0)
        if vector is not None:
            scores = SHARE_OF_WORDS * scores + SHARE_OF_VECTOR * (self.on_vectors @ np.append(vector, 1))
        return dict(zip(LABELS, softmax(scores).tolist(), strict=True))


def fit_classifier(examples: Sequence[tuple[Case, Passage]], vector: Vector) -> Classifier:
    labels = [LABELS.index(case.label) for case, _ in examples]
    vectors = np.array([vector(passage.sentence) for _, passage in examples])
    on_words = fit_words([passage.features for _, passage in examples], labels, len(LABELS))
    return Classifier(on_words, fit_vectors(vectors, labels, len(LABELS)))


def examples_of(cases: Sequence[Case]) -> Iterator[tuple[Case, Passage]]:
    for case in (case for case in cases if case.label in LABELS):
        message = read_message(case.text, case.world, spoken=case.spoken)
        yield case, passages(message, find_spots(message))[0]


def options_of(case: Case, classifier: Classifier, vector: Vector) -> Options:
    """The readings that `understand` would choose among, the first being that it is no command."""
    message = read_message(case.text, case.world, spoken=case.spoken)
    parse = parse_message(message)
    first = reading_of(message, parse)
    # With nobody speaking, a prompt such as "undo the last change" is a command.
    if is_plain(parse, first) or (case.label == PROMPT and first.outcome is Outcome.RUN and not parse.remarks):
        return []
    spots, is_encoded = find_spots(message), zlib.crc32(case.text.encode()) % _ONE_WITHOUT_ENCODER_IN
    parts = passages(message, spots)
    odds = {part: classifier.odds(part, vector(part.sentence) if is_encoded else None) for part in parts}
    proposals = [*by_rules(message, parse, first, spots), *by_odds(message, parse, spots, odds)]
    is_nothing = case.label in (NOTHING, PROMPT)
    options = [
        (evidence_for(each, spots, odds), case.means(each.reading) or (is_nothing and bool(each.condition)))
        for each in proposals
    ]
    return [(evidence_for_nothing(message, spots, odds), is_nothing), *options]


def choices_of(
    cases: Sequence[Case], examples: Sequence[tuple[Case, Passage]], vector: Vector
) -> Iterator[tuple[Case, Options]]:
    """Each case is judged by a classifier that has not seen it, as a new message would be."""
    for fold in range(_FOLDS):
        classifier = fit_classifier([each for each in examples if _fold(each[0]) != fold], vector)
        for case in cases:
            if _fold(case) == fold and case.has_slots:
                yield case, options_of(case, classifier, vector)


def is_a_choice(options: Options) -> bool:
    return len({is_right for _, is_right in options}) == 2


def _fold(case: Case) -> int:
    return zlib.adler32(case.origin.encode()) % _FOLDS


def save(classifier: Classifier, evidence: dict[str, float]) -> None:
    words = {}
    for feature, weights in classifier.on_words.items():
        centred = zip(LABELS, weights - np.median(weights), strict=True)
        words[feature] = " ".join(f"{label}={weight:.1f}" for label, weight in centred if abs(weight) >= _LEAST_WEIGHT)
    rows = (" ".join(f"{each:.1f}" for each in row) for row in classifier.on_vectors)
    tables = {
        WORD_WEIGHTS: words,
        VECTOR_WEIGHTS: dict(zip(LABELS, rows, strict=True)),
        EVIDENCE_WEIGHTS: {
            name: f"{weight:.2f}" for name, weight in evidence.items() if abs(weight) >= _LEAST_EVIDENCE
        },
    }
    for name, table in tables.items():
        lines = (f"{key}\t{value}\n" for key, value in table.items() if value)
        (Path(intents.__file__).parent / name).write_text("".join(lines), encoding="utf-8")


def main() -> None:
    download_encoder()
    encoder = Encoder()

    @cache
    def vector(sentence: str) -> Array:
        vectors = encoder([sentence])
        assert vectors is not None
        return vectors.reshape(-1)

    cases = list(training_cases(sorted(SETS.iterdir())))
    examples = list(examples_of(cases))
    choices = [options for _, options in choices_of(cases, examples, vector) if is_a_choice(options)]
    save(fit_classifier(examples, vector), fit_choices(choices))


if __name__ == "__main__":
    main()
