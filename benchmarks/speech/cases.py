"""Labelled sentences, and how a reading measures up to its label."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from intents import RISKY, Command, Intent, Outcome, Reading, World

Case = dict[str, Any]

VERDICTS = ("right", "asked", "missed", "wrong", "harmful")
UNDERSTOOD = ("right", "asked")

_FREE_TEXT_UNCHECKED = (Intent.SCHEDULE, Intent.MUTE, Intent.UNMUTE)


def read_cases(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def verdict(expected: str | list[dict[str, Any]], reading: Reading, world: World) -> str:
    """Dictated text has to be there, but its words are not compared."""
    if reading.outcome == expected:
        return "right"
    wanted = [] if isinstance(expected, str) else [_gist(command, world) for command in expected]
    found = [_gist(asdict(command), world) for command in reading.commands]
    if wanted == found and reading.outcome in (Outcome.RUN, Outcome.CONFIRM):
        return "right" if reading.outcome is Outcome.RUN else "asked"
    if reading.outcome is not Outcome.RUN:
        return "missed"
    unmeant: list[Command] = [each for each, gist in zip(reading.commands, found, strict=True) if gist not in wanted]
    return "harmful" if any(command.intent in RISKY for command in unmeant) else "wrong"


def _gist(command: dict[str, Any], world: World) -> tuple[object, ...]:
    intent = Intent(command["intent"])
    agent = command.get("agent")
    if not agent and intent in (Intent.APPROVE, Intent.DENY) and world.pending:
        agent = world.pending[0]
    has_text = intent not in _FREE_TEXT_UNCHECKED and bool(command.get("text"))
    return intent, agent, command.get("project"), command.get("role"), has_text
