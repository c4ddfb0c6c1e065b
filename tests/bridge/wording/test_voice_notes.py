import pytest

from bridge.messages.reply import Reply
from bridge.wording.voice_notes import with_choices, with_steps


@pytest.mark.parametrize(
    ("reply", "voiced"),
    [
        (Reply("That expired.", "Say it again if you want it."), "That expired. Say it again if you want it."),
        (Reply("No key.", "Get one first. Put it in ~/.env. Then restart."), "No key. Get one first."),
        (Reply("Done.", "Alex: 5 percent.\nBetty: 7 percent."), "Done."),
        (Reply("Send it to Alex?", "Say “help” for more."), "Send it to Alex?"),
        (Reply("Its screen.", "Press any key.", "code"), "Its screen."),
        (Reply("This was not delivered:", "fix the\nlogin test"), "This was not delivered: fix the login test."),
        (Reply("Its output:", "x = 1", "code"), "Its output."),
    ],
)
def test_advice_and_quoted_words_are_said_and_no_note_ends_at_a_colon(reply, voiced):
    assert reply.voiced == voiced


def test_choices_are_numbered_and_the_question_outlasts_a_long_list():
    assert with_choices("Which?", ["the login plan", "`export`"]) == "Which? 1: the login plan. 2: export. Say which."
    said = with_steps("It has 5000 tasks.", ["Write the thing that reads the ledger"] * 5000, "Start it?")
    assert said.endswith("7: Write the thing that reads the ledger. And 4993 more. Start it?")
    assert len(said.split()) <= 70
