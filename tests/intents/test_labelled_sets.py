"""The sets that the grammar was developed on stay understood. The held-out sets are the benchmark's alone."""

from collections import Counter

import pytest

from bridge.cli.parse import load_world
from intents import Command, Intent, Outcome, Reading, World
from tests.intents.scoring import PUBLIC, SETS, labelled_lines, score_line, score_public, verdict


def verdicts(*, transcribed: bool) -> Counter[str]:
    """To be quick, of a third of the lines that are no command and a twelfth of the rest."""
    counts: Counter[str] = Counter()
    for folder in (each for each in SETS.iterdir() if each.name.startswith("transcripts") == transcribed):
        world, cases = load_world(folder / "world.json"), labelled_lines(folder / "utterances.jsonl")
        sample = (case for number, case in enumerate(cases) if number % (3 if case["expect"] == "none" else 12) == 0)
        counts.update(score_line(case, world).verdict for case in sample)
    return counts


def test_typed_messages() -> None:
    counts = verdicts(transcribed=False)
    assert not counts["harmful"]
    assert (counts["right"] + counts["asked"]) / counts.total() >= 0.99
    assert counts["asked"] / counts.total() <= 0.05


def test_transcripts() -> None:
    counts = verdicts(transcribed=True)
    assert not counts["harmful"]
    assert (counts["right"] + counts["asked"]) / counts.total() >= 0.8


@pytest.mark.skipif(not PUBLIC.exists(), reason="the public sentences are not beside this checkout")
def test_people_not_talking_to_the_bot_run_nothing_risky_and_little_else() -> None:
    results = score_public()
    assert not [result.text for result in results if result.verdict == "harmful"]
    assert sum(result.reading.outcome is Outcome.RUN for result in results) <= len(results) / 100


@pytest.mark.parametrize(
    ("intent", "labelled", "read", "expected"),
    [
        (Intent.TELL, "run the tests", "run the tests", "right"),
        (Intent.TELL, "run the tests", "to run the tests", "wrong"),
        (Intent.SCHEDULE, "every day at six", "daily at 6 pm", "right"),
        (Intent.SCHEDULE, "every weekday at six", "at six", "wrong"),
        (Intent.MUTE, "an hour", "for 60 minutes", "right"),
        (Intent.MUTE, "an hour", None, "wrong"),
        (Intent.MUTE, "until teatime", "until the standup", "wrong"),
    ],
)
def test_the_scorer_compares_text_and_times_exactly(intent, labelled, read, expected):
    reading = Reading(Outcome.RUN, (Command(intent, text=read),))
    assert verdict([{"intent": intent, "text": labelled}], reading, World()) == expected
