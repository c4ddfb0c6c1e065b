"""Which words are taken for an agent's name."""

from dataclasses import replace

from intents import Gap, KnownAgent, World, understand
from tests.intents.crew import CREW, meaning


def test_a_name_like_two_others_is_asked_for() -> None:
    world = World(agents=(KnownAgent("Marco", "a"), KnownAgent("Marcy", "b")))
    assert understand("interrupt Marcu", world).gap == Gap(0, "agent", ("Marco", "Marcy"), "Marcu")


def test_a_mistyped_little_word_is_no_name() -> None:
    world = replace(CREW, agents=(*CREW.agents, KnownAgent("Theo", "dotfiles")))
    assert meaning("deny teh request", world) == "run: deny Oscar"
    assert meaning("interrupt teho", world) == "run: interrupt Theo"
