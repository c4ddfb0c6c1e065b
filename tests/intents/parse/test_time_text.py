"""The words of a schedule or a mute."""

import pytest

from tests.intents.crew import meaning


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("every two hours", "confirm: schedule every two hours"),
        ("every weekday at eight", "confirm: schedule every weekday at eight"),
        ("at eight", "none"),
        ("send digests 0 9 * * 1-5", "run: schedule 0 9 * * 1-5"),
        ("send me a digest */30 * * * *", "run: schedule */30 * * * *"),
        ("tell Alex the digest job is 0 9 * * *", "run: tell Alex the digest job is 0 9 * * *"),
        ("send me a digest every day at 8 except Sunday", "run: schedule every day at 8 except Sunday"),
        ("quiet hours 10pm to 7am", "run: mute quiet hours 10pm to 7am"),
        ("no quiet hours", "run: unmute no quiet hours"),
        ("turn off quiet hours", "run: unmute turn off quiet hours"),
        ("don't ping me after 10pm", "run: mute after 10pm"),
        ("mute until I say so", "run: mute until I say so"),
        ("mute until the standup", "run: mute until the standup"),
        ("mute for an hour, I'm in a meeting", "run: mute an hour"),
        ("mute for an hour, actually make it two hours", "run: mute two hours"),
    ],
)
def test_every_word_about_time_is_kept(text: str, expected: str) -> None:
    assert meaning(text) == expected
