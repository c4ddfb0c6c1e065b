"""Transcripts, with the mistakes that Whisper makes."""

import pytest

from tests.intents.crew import meaning


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Kill, Betty.", "confirm: kill Betty"),
        ("Stop everything.", "confirm: stop"),
        ("Tel Alex to rebase.", "run: tell Alex rebase."),
        ("Check contacts for Clio.", "run: context Cleo"),
        ("Start and agent for sefer.", "run: create zephyr"),
        ("New agent on T L draw.", "run: create tldraw"),
        ("Start an agent for cube flow ops.", "run: create kubeflow_ops"),
        ("A proof Oscar.", "confirm: approve Oscar"),
        ("Gilbetty", "confirm: kill Betty"),
        ("Compact clear.", "run: compact Cleo"),
        ("Clear clear.", "run: clear Cleo"),
        ("Clear, rebase on main.", "run: tell Cleo rebase on main."),
        ("Clear, Alex.", "run: clear Alex"),
        ("I'm start an agent for zephyr.", "run: create zephyr"),
        ("Kill ask her.", "confirm: kill Oscar"),
        ("Then compact Betty.", "confirm: compact Betty"),
        ("Do interrupt Alex.", "confirm: interrupt Alex"),
        ("Dont compact Betty.", "none"),
        ("Do I have any projects?", "run: projects"),
        ("I killed Betty.", "none"),
        ("Thank you.", "none"),
        ("Thanks. That's great.", "none"),
    ],
)
def test_transcripts(text: str, expected: str) -> None:
    assert meaning(text, spoken=True) == expected
