"""The world that the tests talk about, and a short way to write what a message means."""

from intents import KnownAgent, Reading, World, understand

CREW = World(
    projects=("billing-api", "billing-web", "zephyr", "kubeflow_ops", "tldraw", "nginx-conf", "dotfiles"),
    agents=(
        KnownAgent("Alex", "billing-api"),
        KnownAgent("Betty", "zephyr"),
        KnownAgent("Cleo", "billing-api"),
        KnownAgent("Oscar", "tldraw"),
    ),
    ended=(KnownAgent("Dexter", "dotfiles"),),
    last_agent="Cleo",
    pending=("Oscar",),
    hosts=("tower",),
)


def gist(reading: Reading) -> str:
    """Such as "run: kill Betty + create zephyr"."""
    commands = (
        " ".join(filter(None, (each.intent, each.agent, each.role, each.project, each.text)))
        for each in reading.commands
    )
    return f"{reading.outcome}: {' + '.join(commands)}".removesuffix(": ")


def meaning(text: str, world: World = CREW, *, spoken: bool = False) -> str:
    return gist(understand(text, world, spoken=spoken))
