import pytest

from intents import Intent, KnownAgent, World, understand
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
