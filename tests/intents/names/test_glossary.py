"""The words that prime the speech recogniser."""

from intents import KnownAgent, World, glossary


def test_the_glossary_starts_with_live_names_and_stays_short() -> None:
    world = World(tuple(f"project-number{n}" for n in range(100)), (KnownAgent("Iris", "kubeflow_ops"),))
    assert glossary(world).startswith("Iris, kubeflow ops, agent, context")
    assert len(glossary(world).split()) < 75
