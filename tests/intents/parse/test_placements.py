"""Where the person's own text begins."""

import pytest

from intents import Command, Intent, understand
from tests.intents.crew import CREW, meaning


@pytest.mark.parametrize(
    "words",
    [
        "kill the dev server and stop everything",
        "wait for Betty, no wait, Cleo",
        "run ./x.sh --force  twice",
        "!ls -la",
        ":q",
        "::before is wrong",
        ";) well done",
        "ER diagrams are in docs",
        "/compact",
        ".env is wrong",
        "fix this:\n\n    def f():\n\treturn 'é' 👍",
        "word " * 19_000 + "end",
    ],
    ids=lambda words: words[:20],
)
@pytest.mark.parametrize("opening", ["tell Alex to ", "Alex, ", "Alex:\n", "/tell alex "])
def test_text_is_kept_as_typed(opening: str, words: str) -> None:
    assert understand(opening + words, CREW).commands == (Command(Intent.TELL, agent="Alex", text=words),)


@pytest.mark.parametrize(
    ("opening", "words"),
    [
        ("tell Alex ", "this is not the answer"),
        ("tell Alex to ", "say hello"),
        ("tell Alex ", "that is wrong"),
        ("tell Alex ", "that test is flaky"),
        ("tell Alex ", "the following tests fail"),
        ("tell Alex ", "two tests fail"),
        ("tell Alex ", "over to you"),
        ("tell Alex ", "all times are in UTC"),
        ("tell Alex ", "with the flag it works"),
        ("tell Alex ", "please rebase"),
        ("tell Alex ", "about the outage"),
        ("tell Alex: ", "to be safe, rebase"),
        ("let Alex know ", "that was great"),
        ("send Alex ", "the message queue is down"),
        ("tell Alex this: ", "rebase"),
        ("tell Alex that ", "the build is red"),
        ("tell Alex that ", "Betty is done"),
    ],
)
def test_only_a_true_joining_word_is_left_out(opening: str, words: str) -> None:
    assert meaning(opening + words) == f"run: tell Alex {words}"


def test_a_list_keeps_its_first_dash() -> None:
    assert meaning("Alex:\n- rebase\n- push") == "run: tell Alex - rebase\n- push"
    assert meaning("tell Alex - rebase") == "run: tell Alex rebase"


def test_asking_for_a_model_changes_it_unless_more_is_said() -> None:
    assert meaning("can Betty use haiku from now on") == "run: model Betty haiku"
    assert meaning("can Betty use haiku for the summaries") == "run: tell Betty use haiku for the summaries"


@pytest.mark.parametrize(
    ("opening", "command"),
    [
        ("start an agent for zephyr and ask it to ", "create zephyr"),
        ("new agent in zephyr. Tell it to ", "create zephyr"),
        ("start an agent in zephyr with the following instruction: ", "create zephyr"),
        ("start a zephyr agent, first task is ", "create zephyr"),
        ("ping Alex and ask him to ", "tell Alex"),
        ("answer Alex with ", "tell Alex"),
        ("get a GLM tester to ", "teammate tester"),
        ("grab a GLM coder for zephyr and have it ", "teammate coder zephyr"),
        ("ask the GLM planner to write a plan for zephyr to ", "plan_write zephyr"),
        ("I'd like a plan written for zephyr to ", "plan_write zephyr"),
    ],
)
def test_the_whole_joining_phrase_is_left_out(opening: str, command: str) -> None:
    assert meaning(f"{opening}fuzz the loader") == f"run: {command} fuzz the loader"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("add an agent to zephyr. Upgrade cobra and build", "run: create zephyr Upgrade cobra and build"),
        ("start an agent for zephyr. Upgrade cobra", "run: create zephyr Upgrade cobra"),
    ],
)
def test_the_project_and_the_prompt_are_kept_apart(text: str, expected: str) -> None:
    assert meaning(text) == expected
