"""What is offered for a message that was not understood."""

import pytest

from intents import Command, Intent, Outcome, understand, understanding
from intents.fallback.classifier import LABELS, NOTHING
from tests.intents.crew import CREW


@pytest.mark.parametrize(
    ("label", "text", "suggestion", "nearest"),
    [
        (Intent.COMPACT, "spring cleaning for Betty", (Command(Intent.COMPACT, "Betty"),), "/compact Betty"),
        (Intent.COMPACT, "spring cleaning", (), None),
        (Intent.KILL, "spring cleaning for Betty", (), None),
        (Intent.COMPACT, "don't compact Betty", (), None),
    ],
)
def test_it_is_the_messages_own_reading_and_is_never_risky(monkeypatch, label, text, suggestion, nearest):
    scores = dict.fromkeys(LABELS, 0.0) | {NOTHING: 20.0, label: 19.0}
    monkeypatch.setattr(understanding, "word_scores", lambda *_: scores)
    reading = understand(text, CREW)
    assert (reading.outcome, reading.suggestion, reading.nearest) == (Outcome.NONE, suggestion, nearest)
