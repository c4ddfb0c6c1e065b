"""The example offered for a message that was not understood."""

from intents import KnownAgent, World, understand


def test_the_nearest_command_is_suggested_in_the_worlds_names() -> None:
    world = World(agents=(KnownAgent("Iris", "atlas"),))
    assert understand("the compact thingy whatsit", world).nearest == "compact Iris"
    assert understand("lovely weather", world).nearest is None
    assert understand("don't kill Iris", world).nearest is None
