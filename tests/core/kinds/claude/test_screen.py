import pytest

from core.kinds.claude.input_box import shows_exactly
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
