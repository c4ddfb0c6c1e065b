"""What the classifier may propose where no rule fits, whatever its weights say."""

import pytest

from intents import Intent, understand, understanding
from intents.fallback.classifier import LABELS
from tests.intents.crew import CREW, gist


@pytest.mark.parametrize(
    ("label", "text", "expected"),
    [
        (Intent.KILL, "curtains for Betty", "confirm: kill Betty"),
        (Intent.MODEL, "Opus suits Betty", "confirm: model Betty Opus"),
        (Intent.TELL, "beg Betty nicely to rebase", "confirm: tell Betty rebase"),
        (Intent.KILL, "never curtains for Betty", "none"),
        (Intent.KILL, "when do we draw curtains on Betty", "none"),
        (Intent.KILL, "curtains for Betty if she fails", "none"),
        (Intent.KILL, "I ordered curtains for Betty", "none"),
        (Intent.KILL, "curtains for Betty beside Alex", "none"),
        (Intent.KILL, "kill Betty, actually no", "none"),
        (Intent.STOP, "curtains for Betty", "none"),
        (Intent.APPROVE, "curtains for Betty", "none"),
        (Intent.APPROVE, "go ahead", "none"),
        (Intent.KILL, "interrupt Betty", "run: interrupt Betty"),
    ],
)
def test_a_proposal_asks_first_and_obeys_the_vetoes(monkeypatch, label, text, expected):
    monkeypatch.setattr(understanding, "intent_odds", lambda *_: dict.fromkeys(LABELS, 0.0) | {label: 1.0})
    assert gist(understand(text, CREW)) == expected
