"""What the classifier may propose where no rule fits, whatever its weights say."""

import pytest

from intents import Intent, understand
from intents.fallback import proposals
from intents.fallback.classifier import classify
from intents.names.annotation import read_message
from tests.intents.crew import CREW, gist


@pytest.mark.parametrize(
    ("text", "label"), [("Betty's terminal, a picture", Intent.SCREEN), ("what's for dinner", "none")]
)
def test_the_shipped_weights_weigh_a_message(text: str, label: str) -> None:
    assert classify(read_message(text, CREW))[0] == label


@pytest.mark.parametrize(
    ("label", "text", "expected"),
    [
        (Intent.KILL, "curtains for Betty", "confirm: kill Betty"),
        (Intent.KILL, "curtains for zephyr", "confirm: kill Betty"),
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
        (Intent.STATUS, "whereabouts of my parcel", "none"),
        (Intent.KILL, "interrupt Betty", "run: interrupt Betty"),
    ],
)
def test_a_proposal_asks_first_and_obeys_the_vetoes(
    monkeypatch: pytest.MonkeyPatch, label: Intent, text: str, expected: str
) -> None:
    monkeypatch.setattr(proposals, "classify", lambda _: (label, 1.0))
    assert gist(understand(text, CREW)) == expected
