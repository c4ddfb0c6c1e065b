import pytest

from bridge.wording.gist import gist


@pytest.mark.parametrize(
    ("markdown", "spoken"),
    [
        ("Done.", "Done."),
        ("# Summary\n\nAll **12** tests pass. I changed _one_ file.", "All 12 tests pass. I changed one file."),
        ("- Fixed `src/auth/login.py`\n- Added a test", "Fixed login.py"),
        ("See https://example.com/a?b=1, or [the docs](https://example.com).", "See a link, or the docs."),
        (
            "Committed as 3f9a1c2, with `x = {'a': 1}` in /home/pat/app/main.py.",
            "Committed as 3f9a1c2, with some code in main.py.",
        ),
        ("It reads and/or writes 1/2 of it.", "It reads and/or writes 1/2 of it."),
        ("```sh\nrm -rf build\n```", ""),
        ("## Only a heading", "Only a heading"),
    ],
)
def test_the_gist_has_no_markup_code_or_paths(markdown, spoken):
    assert gist(markdown, 24) == spoken


def test_the_gist_ends_at_a_sentence_where_it_can():
    assert gist("One two three. Four five six. Seven.", 5) == "One two three."
    assert gist("One two three four five six seven.", 5) == "One two three four five…"
