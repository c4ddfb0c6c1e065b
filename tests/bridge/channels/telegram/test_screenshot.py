import io

import pytest
from PIL import Image

from bridge.channels.telegram.screenshot import draw_screen


def picture(screen):
    return Image.open(io.BytesIO(draw_screen(screen)))


def area_of(colour, screen):
    return next((count for count, found in picture(screen).getcolors(100_000) if found == colour), 0)


@pytest.mark.parametrize("mark", "❯●⎿✻─╌▔⏺⏵⏸▐▛✔é")
def test_claude_codes_marks_are_drawn(mark):
    assert draw_screen(mark) not in (draw_screen("\U000f0000"), draw_screen(""))


@pytest.mark.parametrize(
    ("code", "colour"),
    [("41", (224, 85, 97)), ("48;5;174", (215, 135, 135)), ("48;2;1;2;3", (1, 2, 3)), ("7;38;2;9;8;7", (9, 8, 7))],
)
def test_colours_are_kept_and_run_on_into_the_next_row(code, colour):
    assert area_of(colour, f"\x1b[{code}m \n ") == 2 * area_of(colour, f"\x1b[{code}m ") > 0


def test_styles_differ():
    assert len({draw_screen(f"\x1b[{code}mword") for code in (0, 1, 2, 4, 7, 9)}) == 6


@pytest.mark.parametrize("end", ["\x07", "\x1b\\"])
def test_a_link_shows_only_its_text(end):
    assert draw_screen(f"a \x1b]8;id=1;https://example.com{end}link\x1b]8;;{end} b") == draw_screen("a link b")


def test_a_wide_character_takes_two_columns():
    assert picture("語" * 50).width == picture("x" * 100).width <= 1280


def test_blank_rows_are_squeezed():
    assert draw_screen("\n\none\n \n\x1b[0m\n\ntwo\n\n") == draw_screen("one\n\ntwo") != draw_screen("one\ntwo")


@pytest.mark.parametrize("screen", ["", "─" * 5000, "x\n" * 5000, "\x1b[38;5m\x1b[999m\x00\x1b"], ids=range(4))
def test_any_screen_makes_a_photo_that_telegram_takes(screen):
    width, height = picture(screen).size
    assert width + height <= 10_000
    assert 1 / 20 <= width / height <= 20
