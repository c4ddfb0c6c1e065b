"""Replies to the bot's own offers and questions."""

import pytest

from intents.replies import (
    PatchDecision,
    asks_to_carry_on_at_reset,
    bare_number,
    is_plain_pick,
    opens_with_retry,
    patch_decision,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Carry on when the limit resets.", True),
        ("please pick it up automatically once my weekly limit is back", True),
        ("carry on", False),
        ("continue when the limit resets, and skip the tests", False),
    ],
)
def test_carry_on_at_the_reset(text, expected):
    assert asks_to_carry_on_at_reset(text) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Yes, apply it.", PatchDecision(apply=True, number=None)),
        ("discard patch #12, please", PatchDecision(apply=False, number=12)),
        ("yes", None),
        ("don't apply it", None),
        ("apply the migration", None),
    ],
)
def test_patch_decision(text, expected):
    assert patch_decision(text) == expected


def test_a_retry_opens_the_message():
    assert opens_with_retry("Try again with a longer timeout")
    assert not opens_with_retry("don't retry")
    assert not opens_with_retry("retrying is pointless")


def test_a_bare_number_is_the_whole_message():
    assert [bare_number(text) for text in ("Number 7.", "#12", "7 of them", "")] == [7, 12, None, None]


def test_a_plain_pick_names_a_position_or_every_word_of_the_label():
    labels = ("SQLite", "Postgres 16 (recommended)")
    assert is_plain_pick("the second one", labels, (1,))
    assert is_plain_pick("postgres 16", labels, (1,))
    assert not is_plain_pick("Postgres 15", labels, (1,))
