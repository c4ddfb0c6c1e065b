"""Talk about a command is not that command."""

import pytest

from intents import Intent, understand
from tests.intents.crew import CREW, meaning


@pytest.mark.parametrize(
    "text",
    [
        "don't kill Betty",
        "did you kill Betty?",
        "should I kill Betty",
        "can I kill Betty?",
        "I'm going to kill Betty",
        "I'm not gonna, uh, shut down Oscar",
        "do NOT, I repeat, do not kill Betty",
        "under no circumstances kill Betty",
        "no need to kill Betty",
        "I'd hate to kill Betty",
        'he said "kill Betty"',
        "Alex wants to kill Betty",
        "kill Betty if she fails",
        "if the tests fail, kill Betty",
        "kill Betty. just kidding",
        "kill Betty, actually no",
        "kill Alex or Betty",
        "don't stop Alex and kill Betty",
        "stop trying to kill Betty",
        "kill Betty's dev server",
        "kill the dev server",
        "kill all the tests",
        "stop the music",
        "stop for gas",
        "cancel my plans",
        "I don't approve",
        "don't approve that",
        "disapprove of nothing",
        "Betty's screen is frozen",
        "todo: kill Betty",
        "Rex, drop it",
        "would killing Betty lose her changes?",
        "Betty stopped on her own last time",
        "Betty is on Opus",
        "no new agents today",
        "I denied it because it looked dodgy",
        "don't send that to Oscar",
        "yes",
        "no",
        "go ahead",
        "that's clear, thank you",
        "",
    ],
)
def test_talk_about_a_command_is_not_that_command(text: str) -> None:
    assert meaning(text) == "none"


@pytest.mark.parametrize(
    "text", ["Start an agent for off service.", "start an agent for the system", "stop the agent for off service"]
)
def test_an_agent_for_something_is_not_the_coordinator(text: str) -> None:
    assert {Intent.START, Intent.STOP}.isdisjoint(command.intent for command in understand(text, CREW).commands)
