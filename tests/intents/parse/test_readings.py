"""The slots of a command, and the question for one that is lacking."""

from dataclasses import replace

import pytest

from intents import Command, Gap, Intent, Outcome, understand
from tests.intents.crew import CREW, meaning


def test_create_takes_its_options_and_a_prompt() -> None:
    reading = understand("start an agent on GLM for zephyr in its own worktree and have it kill the cron job", CREW)
    wanted = Command(Intent.CREATE, project="zephyr", text="kill the cron job", glm=True, worktree=True)
    assert reading.commands == (wanted,)


def test_options_are_not_looked_for_in_the_prompt() -> None:
    (command,) = understand("start an agent for zephyr and have it test on GLM in a worktree", CREW).commands
    assert not command.glm and not command.worktree


def test_a_pronoun_after_create_is_not_the_last_agent() -> None:
    assert meaning("start an agent for zephyr and switch it to Opus") == "clarify: create zephyr + model Opus"


@pytest.mark.parametrize(
    ("text", "gap"),
    [
        ("start an agent for billing", Gap(0, "project", ("billing-api", "billing-web"), "billing")),
        ("start an agent for billing-cli", Gap(0, "project", CREW.projects, "billing-cli")),
        ("kill the billing api agent", Gap(0, "agent", ("Alex", "Cleo"), "billing api agent")),
        ("status and compact Fiona", Gap(1, "agent", ("Alex", "Betty", "Cleo", "Oscar"), "Fiona")),
        ("kill Dexter", Gap(0, "agent", ("Alex", "Betty", "Cleo", "Oscar"), "Dexter")),
        ("resume Betty", Gap(0, "agent", ("Dexter",), "Betty")),
        ("tell Betty", Gap(0, "text")),
    ],
)
def test_a_missing_unknown_or_ambiguous_slot_is_asked_for(text: str, gap: Gap) -> None:
    reading = understand(text, CREW)
    assert (reading.outcome, reading.gap) == (Outcome.CLARIFY, gap)


def test_a_nameless_answer_means_the_one_pending_request() -> None:
    assert meaning("approve it") == "run: approve Oscar"
    assert meaning("approve", replace(CREW, pending=())) == "run: approve"
    assert understand("deny", replace(CREW, pending=("Alex", "Oscar"))).gap == Gap(0, "agent", ("Alex", "Oscar"))
