"""Several commands in one message, and self-corrections."""

import pytest

from tests.intents.crew import meaning


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("kill Alex, no wait, Betty", "run: kill Betty"),
        ("kill Alex, no wait, interrupt him", "run: interrupt Alex"),
        ("stop Alex. Sorry, not Alex, Betty.", "run: interrupt Betty"),
        ("tell Cleo, sorry, tell Oscar to rebase", "run: tell Oscar rebase"),
        ("switch Betty to Opus, no, Sonnet", "run: model Betty Sonnet"),
        ("don't kill Alex, just interrupt him", "run: interrupt Alex"),
        ("kill Betty and start an agent for zephyr", "run: kill Betty + create zephyr"),
        ("kill Alex, Betty and Cleo", "run: kill Alex + kill Betty + kill Cleo"),
        ("tell Alex and Betty to rebase", "run: tell Alex rebase + tell Betty rebase"),
        ("stop Alex and ask him what he changed", "run: interrupt Alex + tell Alex what he changed"),
        ("Alex's context is huge, compact him", "run: compact Alex"),
        ("commit Betty's, sorry, Alex's changes", "run: commit Alex"),
        ("switch Alex to haiku to save some quota", "run: model Alex haiku"),
        ("kill Betty not Alex", "run: kill Betty"),
        ("switch Betty to Opus, sorry, I meant Alex", "run: model Alex Opus"),
        ("deny that and tell him to wait", "run: deny Oscar + tell Oscar wait"),
        ("bring Dexter back and tell him to rebase", "run: resume Dexter + tell Dexter rebase"),
        ("Oscar, how's he doing", "run: status Oscar"),
        ("that looks wrong deny it", "run: deny Oscar"),
        ("start two agents on zephyr", "confirm: create zephyr + create zephyr"),
        ("start several agents on zephyr", "confirm: create zephyr"),
        ("the zephyr plan is stuck, pause it", "run: plan_pause zephyr"),
        ("the reviewer is taking forever, cancel it", "run: teammate_cancel reviewer"),
    ],
)
def test_corrections_and_several_commands(text: str, expected: str) -> None:
    assert meaning(text) == expected
