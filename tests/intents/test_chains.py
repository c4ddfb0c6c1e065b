import pytest

from intents import KnownAgent, World, understand
from intents.queue import queue_choice

WORLD = World(("zephyr",), tuple(KnownAgent(name, "zephyr") for name in ("Alex", "Betty", "Cleo")), last_agent="Cleo")
REVIEW, DEPLOY = ("Alex", "tell", "Betty", "review"), ("Betty", "tell", "Cleo", "deploy")


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("when Alex is done tell Betty to review, and when she's done tell Cleo to deploy", [REVIEW, DEPLOY]),
        ("Once Alex finishes, tell Betty to review. When Betty is done, tell Cleo to deploy", [REVIEW, DEPLOY]),
        ("tell Betty to review when Alex is done, and tell Cleo to deploy when Betty is done", [REVIEW, DEPLOY]),
        ("tell Alex to build and when he's done tell Betty to review", [(None, "tell", "Alex", "build"), REVIEW]),
        (
            "when Alex is done compact Betty and when she's done kill Cleo",
            [("Alex", "compact", "Betty", None), ("Betty", "kill", "Cleo", None)],
        ),
        ("when Alex is done tell Betty to review, and when that's done tell Cleo to deploy", [REVIEW, DEPLOY]),
        (
            "when Alex is done send his answer to Betty, and when she's done tell Cleo to deploy",
            [("Alex", "handover", "Alex", None), DEPLOY],
        ),
        (
            "tell Alex to build, and when it's done, commit",
            [(None, "tell", "Alex", "build, and when it's done, commit")],
        ),
        (
            "tell Alex to retry, and after a failure stop the server",
            [(None, "tell", "Alex", "retry, and after a failure stop the server")],
        ),
    ],
)
def test_a_prompt_ends_only_where_a_link_follows(text, links):
    assert [(one.awaited, one.intent, one.agent, one.text) for one in understand(text, WORLD).commands] == links


def test_a_pick_from_the_queue_is_the_whole_message():
    labels = ["For Alex: rebase", "At 5 pm, kill Betty", "At 6 pm, remind you"]
    for text, expected in {
        "Cancel number two.": ("cancel", (1,)),
        "drop 1 and 3": ("cancel", (0, 2)),
        "send the last one now please": ("now", (2,)),
        "clear the queue": ("cancel", (0, 1, 2)),
        "cancel it": None,
        "delete the old tests": None,
        "run the tests now": None,
    }.items():
        choice = queue_choice(text, labels)
        assert (choice and (choice.action, choice.picked)) == expected, text
