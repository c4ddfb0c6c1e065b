import pytest

from core.kinds.claude.input_box import shows_exactly, text_above
from core.kinds.claude.screen import read_screen

RULE = "─" * 60
FOOT = f"{RULE}\n  [ctx: no reading yet]\n  ⏸ manual mode on"


@pytest.mark.parametrize(
    ("box", "draft"),
    [
        (f"{RULE}\n❯\xa0", ""),
        (f"{RULE}\n❯\xa0\x1b[7mS\x1b[0;2mend a message to try again\x1b[0m", ""),
        (f"{RULE}\n❯\xa0\x1b[38;5;246mrun the tests\x1b[39m", ""),
        (f"{RULE}\n❯\xa0mine\n  and more\x1b[7m \x1b[0m", "mine\nand more"),
        (f"─── ↑ 166 more {RULE}\n  the end of\n  a long text", "the end of\na long text"),
        (f"─── ↑ 1 more {RULE}\n\n\n", "\n"),
        # Under NO_COLOR, and then a draft with the cursor at its start.
        (f"{RULE}\n❯\xa0\x1b[7mS\x1b[0m\x1b[39mend a message to try again", ""),
        (f"\x1b[38;5;244m{RULE}\n\x1b[39m❯\xa0\x1b[7mm\x1b[0mine", "mine"),
    ],
)
def test_only_what_was_typed_is_a_draft(box, draft):
    screen = read_screen(f"❯ an old prompt\n{box}\n{FOOT}")
    assert (screen.draft, screen.has_dialog) == (draft, False)


def test_a_dialog_never_passes_for_the_box():
    screen = read_screen(f"❯ /exit\n{RULE}\n Bash command\n Do you want to proceed?\n ❯ 1. Yes\n   2. No")
    assert (screen.has_dialog, screen.selected) == (True, "1. Yes")
    assert not shows_exactly(screen, "/exit")


def test_a_dialog_is_seen_above_a_draft():
    above = f"{RULE}\n Do you want to proceed?\n   1. Yes\n  Send or clear your message to answer · ctrl+s to stash"
    screen = read_screen(f"{above}\n{RULE}\n❯\xa0no, stop\n{FOOT}")
    assert (screen.draft, screen.has_dialog) == ("no, stop", True)


@pytest.mark.parametrize("top", [f"{RULE}\n❯\xa0", f"─── ↑ 10 more {RULE}\n  "])
def test_a_box_whose_foot_is_below_a_small_pane_is_still_the_box(top):
    screen = read_screen(f"● An answer\n{top}long words\n  and more")
    assert (screen.draft, screen.has_dialog, screen.is_scrolled) == ("long words\nand more", False, True)


def test_an_indented_line_does_not_hide_the_output_after_it():
    screen = read_screen(f"● Top\n{' ' * 50}x\n❯ /model\n  ⎿  Set model\n{' ' * 50}◐ medium\n{RULE}\n❯\xa0\n{FOOT}")
    assert screen.output.endswith("Set model")


@pytest.mark.parametrize(
    ("draft", "above"),
    [("go on", ""), ("mine\n  go\n  on", "mine"), ("do not go on", None), ("go on\n  with mine", None)],
)
def test_a_prompt_was_given_back_only_if_it_has_the_last_lines_to_itself(draft, above):
    assert text_above(read_screen(f"{RULE}\n❯\xa0{draft}\n{FOOT}"), "go on") == above
