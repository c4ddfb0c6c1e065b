import pytest

from intents import task_title


@pytest.mark.parametrize(
    ("prompt", "title"),
    [
        ("fix the login test", "fix the login test"),
        ("OK, can you fix the login redirect? It loops on Safari.", "fix the login redirect"),
        ("The build is red. Let's pin numpy to version two so that it passes", "pin numpy to version two"),
        ("Rename the helpers in `src/app/util/strings.py`", "rename the helpers in strings.py"),
        ("> an earlier answer\n\n```\nTraceback\n```\nWhy does the importer crash?", "why does the importer crash"),
        ("README is out of date", "README is out of date"),
        ("Add a retry with backoff to every call that the exporter makes", "add a retry with backoff"),
        ("x" * 100_000, "x" * 60),
        (" \n", ""),
        ("yes please!", ""),
    ],
    ids=lambda text: text[:20],
)
def test_a_title_is_the_point_of_the_prompt(prompt, title):
    assert task_title(prompt) == title
