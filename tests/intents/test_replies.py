"""Replies to the bot's own questions and offers."""

import pytest

from intents import choose, fill, understand, yes_or_no
from intents.replies import (
    PatchDecision,
    asks_to_carry_on_at_reset,
    bare_number,
    is_plain_pick,
    opens_with_retry,
    patch_decision,
)
from tests.intents.crew import CREW, gist

_SIZES = ("Small", "Dark red", "Large (recommended)")


@pytest.mark.parametrize(
    ("message", "answers", "expected"),
    [
        ("kill", ["Betty"], "run: kill Betty"),
        ("kill", ["the zephyr one"], "run: kill Betty"),
        ("kill", ["the second one"], "run: kill Betty"),
        ("kill", ["all of them"], "run: kill all"),
        ("kill", ["bety"], "confirm: kill Betty"),
        ("kil Fiona", ["Betty"], "confirm: kill Betty"),
        ("kill the billing api agent", ["all"], "confirm: kill all"),
        ("kill", ["the billing api one", "2"], "run: kill Cleo"),
        ("start an agent for billing", ["billing web"], "run: create billing-web"),
        ("start an agent for billing", ["web"], "run: create billing-web"),
        ("start an agent for billing", ["zephyr, actually"], "run: create zephyr"),
        ("/tell", ["Alex", "kill Betty,\nthen stop"], "run: tell Alex kill Betty,\nthen stop"),
        ("tell Betty", ["no"], "run: tell Betty no"),
        ("context for Fiona and status of Priya", ["Alex"], "clarify: context Alex + status"),
        ("resume", ["yes"], "run: resume Dexter"),
        ("/teammate", ["the tester", "cover auth"], "run: teammate tester cover auth"),
    ],
)
def test_fill(message: str, answers: list[str], expected: str) -> None:
    reading = understand(message, CREW)
    for answer in answers:
        filled = fill(reading, answer, CREW)
        assert filled is not None
        reading = filled
    assert gist(reading) == expected


@pytest.mark.parametrize(
    "answer", ["status", "not Betty", "interrupt Betty", "Fiona", "Dexter", "9", "yes", "/kill", ""]
)
def test_what_is_no_name_fills_nothing(answer: str) -> None:
    assert fill(understand("kill", CREW), answer, CREW) is None


@pytest.mark.parametrize("answer", ["never mind", "cancel", "/status"])
def test_backing_out_is_not_taken_for_text(answer: str) -> None:
    assert fill(understand("tell Betty", CREW), answer, CREW) is None


@pytest.mark.parametrize(("first", "second"), [(True, False), (False, True)])
def test_a_risky_command_asks_if_either_part_was_spoken(first: bool, second: bool) -> None:
    reading = fill(understand("Kill.", CREW, spoken=first), "Betty.", CREW, spoken=second)
    assert reading is not None and gist(reading) == "confirm: kill Betty"


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        (True, ["Yes.", "y", "yeah go ahead", "Um, sure, do it please", "ok", "👍"]),
        (False, ["nope", "never mind", "No, thanks.", "don't", "no, leave her running", "👎"]),
        (None, ["yes but don't", "no wait, Betty", "yeah no", "yes?", "thanks", "not sure", "you", "", "yes 👎"]),
    ],
)
def test_yes_or_no(expected: bool | None, texts: list[str]) -> None:
    assert {text: yes_or_no(text) for text in texts} == dict.fromkeys(texts, expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the second one", (1,)),
        ("2", (1,)),
        ("Option three.", (2,)),
        ("one", (0,)),
        ("last", (2,)),
        ("I'll take the smal one", (0,)),
        ("red", (1,)),
        ("large please", (2,)),
        ("not red", ()),
        ("red but darker", ()),
        ("small and large", ()),
        ("4", ()),
        ("0", ()),
        ("-1", ()),
        ("the one", ()),
    ],
)
def test_choose_one(text: str, expected: tuple[int, ...]) -> None:
    assert choose(text, _SIZES) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("small and large", (0, 2)), ("1, 3", (0, 2)), ("all of them", (0, 1, 2)), ("both", ()), ("small and blue", ())],
)
def test_choose_several(text: str, expected: tuple[int, ...]) -> None:
    assert choose(text, _SIZES, several=True) == expected


def test_an_options_own_words_come_before_a_position() -> None:
    assert choose("2", ("4", "8", "2")) == (2,)
    assert choose("c++", ("C", "C++")) == (1,)


@pytest.mark.parametrize("answer", ["no", "nope", "yes", "sure", "right", "no thanks"])
def test_a_bare_yes_or_no_picks_no_label_that_merely_holds_or_resembles_it(answer: str) -> None:
    assert choose(answer, ("Now", "Note", "Run with no cache", "Make sure", "Top right", "Say yes")) == ()


def test_a_bare_no_picks_a_label_that_starts_with_it() -> None:
    assert choose("no thanks", ("Overwrite", "No")) == (1,)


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
