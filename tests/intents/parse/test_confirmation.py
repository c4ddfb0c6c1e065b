"""What runs at once, what asks first, and what counts as certain."""

import pytest

from intents import understand
from tests.intents.crew import CREW, meaning


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("could you kill Betty?", "run: kill Betty"),
        ("why don't you kill Betty", "run: kill Betty"),
        ("Oscar's done, close him out", "run: kill Oscar"),
        ("kill Betty?", "confirm: kill Betty"),
        ("kill Bety", "confirm: kill Betty"),
        ("termiante Betty", "confirm: kill Betty"),
        ("worst case, kill Betty", "confirm: kill Betty"),
        ("kill Alex, Betty", "confirm: kill Alex"),
        ("kill it", "confirm: kill Cleo"),
        ("kill everyone but Betty", "confirm: kill Alex + kill Cleo + kill Oscar"),
        ("kill all the agents in billing api", "confirm: kill Alex + kill Cleo"),
        ("kill one of the agents", "clarify: kill"),
        ("the end of Betty", "confirm: kill Betty"),
        ("remove Betty from the project", "confirm: kill Betty"),
        ("delete the plan file", "confirm: plan_cancel"),
        ("let Alex do it", "confirm: approve Alex"),
        ("fire up Dexter", "run: resume Dexter"),
        ("put Betty on hold", "run: interrupt Betty"),
        ("stop Betty", "run: interrupt Betty"),
        ("stop the plan", "run: plan_pause"),
        ("close all", "confirm: kill all"),
        ("close all agents", "run: kill all"),
        ("full stop", "confirm: stop"),
        ("close everything", "confirm: stop"),
        ("stop right there", "confirm: stop"),
        ("accept my apologies", "confirm: approve Oscar"),
        ("Betty, kill her", "confirm: kill Betty"),
        ("unblock Oscar", "confirm: approve Oscar"),
        ("ok, the plan", "confirm: approve Oscar"),
        ("ok so the changes", "confirm: approve Oscar"),
        ("okay the request", "run: approve Oscar"),
        ("stop, that's wrong", "none"),
        ("no wait, stop", "confirm: stop"),
        ("let them in", "confirm: approve Oscar"),
        ("kill all workers", "confirm: kill all"),
        ("dump the plan file", "confirm: plan_cancel"),
        ("scrap the roadmap", "confirm: plan_cancel"),
    ],
)
def test_a_risky_command_runs_only_when_sure(text: str, expected: str) -> None:
    assert meaning(text) == expected


@pytest.mark.parametrize("spoken", [False, True])
def test_certain_means_wholly_and_exactly_a_command(spoken: bool) -> None:
    texts = ("status", "kill Alex", "kill the dev server", "stauts", "the build is red, status", "Betty, rebase")
    assert [text for text in texts if understand(text, CREW, spoken=spoken).certain] == ["status", "kill Alex"]


@pytest.mark.parametrize(
    "text",
    [
        "stop using mocks",
        "clear the cache",
        "resume the upload",
        "show me the diff",
        "start the server",
        "start the service",
        "restart the system",
        "check the status of the build",
        "can the plan run",
    ],
)
def test_what_may_be_dictated_to_an_agent_is_not_certain(text: str) -> None:
    assert not understand(text, CREW).certain
