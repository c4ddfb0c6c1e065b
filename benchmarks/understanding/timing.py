"""The processor time to parse one typed message with 20 agents and 100 projects known."""

import json
import time
from dataclasses import replace
from itertools import product

from bridge.cli.parse import load_world
from intents import KnownAgent, World, understand
from tests.intents.scoring import SETS

_NAMES = "Iris Jasper Monica Felix Harriet Victor Ruby Hugo Nadia Quentin Simon Tessa Ursula Walter Yvonne Gordon"
_PRODUCTS = "atlas beacon cinder delta ember fjord garnet harbor indigo juniper"
_PARTS = "api web cli docs infra worker mobile sync admin data"
_LONG_MESSAGES = (
    "tell Alex to " + "run the tests and " * 5550,
    "kill Alex, no wait, stop the zephyr plan, and " * 2150,
    "start an agent, Betty, plan, zephyr, screen, context, " * 1850,
    "x" * 100_000,
)


def crowded_world(name: str = "given") -> World:
    world = load_world(SETS / name / "world.json")
    projects = (*world.projects, *map("-".join, product(_PRODUCTS.split(), _PARTS.split())))[:100]
    agents = (*world.agents, *map(KnownAgent, _NAMES.split(), projects[10::5]))
    return replace(world, projects=projects, agents=agents)


def message_milliseconds(name: str) -> list[float]:
    """Each message of the set, parsed once without the encoder, quickest first."""
    lines = (SETS / name / "utterances.jsonl").read_text(encoding="utf-8").splitlines()
    return _timed([json.loads(line)["text"] for line in lines], crowded_world(name))


def long_message_milliseconds() -> list[float]:
    return _timed(list(_LONG_MESSAGES), crowded_world())


def _timed(messages: list[str], world: World) -> list[float]:
    understand("status", world)
    times = []
    for message in messages:
        began = time.process_time()
        understand(message, world)
        times.append((time.process_time() - began) * 1000)
    return sorted(times)
