from dataclasses import replace

import pytest

from intents import Intent, KnownAgent, Outcome, World, understand
from intents.permissions import trust_terms

ASKING = World(("zephyr",), (KnownAgent("Cleo", "zephyr"),), last_agent="Cleo", pending=("Cleo",), speaker="Cleo")


@pytest.mark.parametrize(
    ("text", "intent", "words"),
    [
        ("stop asking me about make", Intent.TRUST, "make"),
        ("stop asking me about pytest", Intent.TRUST, "pytest"),
        ("don't ask me about go vet again", Intent.TRUST, "go vet"),
        ("always allow pytest", Intent.TRUST, "pytest"),
        ("always allow npm test for an hour", Intent.TRUST, "npm test"),
        ("ask me about pytest again", Intent.UNTRUST, "pytest"),
    ],
)
def test_a_named_command_is_for_the_bot_even_while_an_agent_is_asking(text, intent, words):
    (command,) = understand(text, ASKING).commands
    assert (command.intent, trust_terms(command.text, ["Cleo"]).words) == (intent, words)


@pytest.mark.parametrize(
    "text", ["always allow null values in that column", "stop asking me about the schema and just do it"]
)
def test_prose_in_the_same_words_is_for_the_agent(text):
    assert understand(text, ASKING).follow_up


@pytest.mark.parametrize("speaker", ["Cleo", None])
@pytest.mark.parametrize(
    "text",
    [
        "don't ask again",
        "no, don't ask again",
        "No. Don't ask again.",
        "nope, stop asking me about this",
        "absolutely not, don't ask me again",
        "not now, never ask again",
        "that's a terrible idea, don't ask again",
        "deny it and don't ask again",
        "don't ask again, the answer is no",
        "no, always allow that",
        "yeah that is not okay, don't ask again",
    ],
)
def test_what_may_be_a_refusal_grants_nothing_unasked(text, speaker):
    reading = understand(text, replace(ASKING, speaker=speaker))
    assert reading.outcome is not Outcome.RUN or all(one.intent is not Intent.TRUST for one in reading.commands)


@pytest.mark.parametrize("text", ["yes, and don't ask again", "approve and don't ask again", "always allow that"])
def test_a_yes_for_good_needs_no_second_one(text):
    reading = understand(text, ASKING)
    assert (reading.outcome, reading.commands[-1].intent) == (Outcome.RUN, Intent.TRUST)
