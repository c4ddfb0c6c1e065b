"""A question that has a command's words, but is about something else, does not run."""

import pytest

from tests.intents.crew import meaning


@pytest.mark.parametrize(
    "text",
    [
        # What it asks about is the person's own, and nothing of the bot's.
        "what is up with my ticket, why is it stuck",
        "how much have we spent, roughly, on our kitchen",
        # The command's words end another sentence.
        "has anybody reacted to my status",
        "lets bake it one more time",
        # A vague question follows a remark about something else.
        "the sink is leaking, what am i meant to do",
        # The sentence goes on at both sides of a name.
        "where on earth is oscar wilde buried",
        # It is another sort of the command's noun.
        "how much is my pet vet bill for",
        # A call-sign takes no title.
        "is mrs cloe waiting",
    ],
)
def test_it_does_not_run(text):
    assert not meaning(text).startswith("run")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("my train is late, what's going on", "run: status"),
        ("what is going on with my agents", "run: status"),
        ("how much is left, roughly, of my quota", "run: usage"),
        ("one more time please", "run: repeat"),
        ("what am i supposed to say", "run: help"),
        ("is cloe waiting", "run: status Cleo"),
        ("hmm how is betty then", "run: status Betty"),
        ("how much is my anthropic bill", "run: usage"),
    ],
)
def test_the_same_words_about_the_bot_run(text, expected):
    assert meaning(text) == expected
