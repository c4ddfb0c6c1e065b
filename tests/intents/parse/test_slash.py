import pytest

from intents import Intent, Outcome, understand
from tests.intents.crew import CREW, gist


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/kill alex", "run: kill Alex"),
        ("/KILL@crew_bot all", "run: kill all"),
        ("/kill alx", "confirm: kill Alex"),
        ("/kill alex tomorrow", "clarify: kill"),
        ("/kill all but Betty", "confirm: kill Alex + kill Cleo + kill Oscar"),
        ("/tell Alex to be brief", "run: tell Alex to be brief"),
        ("/tell Fiona hello", "clarify: tell hello"),
        ("/create billing api fix the test", "run: create billing-api fix the test"),
        ("/new zephyr", "run: create zephyr"),
        ("/teammate reviewer zephyr check auth", "run: teammate reviewer zephyr check auth"),
        ("/teammate reviewer check auth", "run: teammate reviewer check auth"),
        ("/plan_run zephyr", "run: plan_run zephyr"),
        ("/mute 2 hours", "run: mute 2 hours"),
        ("/approve", "run: approve Oscar"),
        ("/up", "run: start"),
        ("/down", "run: stop"),
        ("/down Betty", "confirm: stop"),
        ("/stop", "run: stop"),
        ("/stop everything", "run: stop"),
        ("/stop Betty", "run: interrupt Betty"),
        ("/stop the plan", "run: plan_pause"),
        ("/start", "none"),
        ("/start abc123", "none"),
        ("/etc/hosts", "none"),
        ("/status/page is down", "none"),
        ("/frobnicate Alex", "none"),
    ],
)
def test_slash_commands(text: str, expected: str) -> None:
    assert gist(understand(text, CREW)) == expected


@pytest.mark.parametrize("intent", sorted(set(Intent) - {Intent.START}))
def test_every_intent_has_one(intent: Intent) -> None:
    reading = understand(f"/{intent}", CREW)
    assert reading.outcome in (Outcome.RUN, Outcome.CLARIFY)
    assert [command.intent for command in reading.commands] == [intent]


def test_create_takes_its_options_before_the_prompt() -> None:
    (command,) = understand("/create zephyr on GLM in its own worktree fix it", CREW).commands
    assert (command.glm, command.worktree, command.text) == (True, True, "fix it")
