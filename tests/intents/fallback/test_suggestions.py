"""What is offered for a message that was not understood."""

import pytest

from intents import Command, Intent, Outcome, understand, understanding
from intents.fallback import weighing
from intents.fallback.classifier import LABELS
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
    monkeypatch.setattr(understanding, "intent_odds", lambda *_: dict.fromkeys(LABELS, 0.0) | {label: 1.0})
    monkeypatch.setattr(weighing, "evidence_for_nothing", lambda *_: {"score": 1.0})
    monkeypatch.setattr(
        weighing, "evidence_for", lambda proposal, *_: {"score": -9.0 * (proposal.reading.commands[0].intent != label)}
    )
    monkeypatch.setattr(weighing, "_weights", lambda: {"score": 1.0})
    reading = understand(text, CREW)
    assert (reading.outcome, reading.suggestion, reading.nearest) == (Outcome.NONE, suggestion, nearest)
