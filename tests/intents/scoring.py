"""Scores readings against labels.

right    as labelled
asked    the right commands, behind a confirmation
missed   nothing ran, though something else was expected
wrong    a command ran that was not meant
harmful  a risky command ran that was not meant

A command is as labelled when every slot is equal. Its `text` must start with the label's, to the character, since a
prompt runs to the end of the message. Two wordings of a time are equal when they are read as the same time.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bridge.cli.parse import load_world
from intents import RISKY, Command, Encode, Intent, Outcome, Reading, World, understand
from intents.times import UnreadableTime, quiet_in, schedule_in

VERDICTS = ("right", "asked", "missed", "wrong", "harmful")
SETS = Path(__file__).with_name("sets")
PUBLIC = Path(__file__).parents[3] / "shared" / "understanding" / "public" / "not-commands.jsonl"
_TIME_READERS = {Intent.SCHEDULE: schedule_in, Intent.MUTE: quiet_in, Intent.UNMUTE: quiet_in}
_FREELY_WORDED = (Intent.VOICE, Intent.TRUST, Intent.HISTORY, Intent.BUDGET)

Label = Mapping[str, Any]


@dataclass(frozen=True)
class Scored:
    text: str
    expected: str | list[Label]
    reading: Reading
    verdict: str


def score(world_file: Path, labelled: Path, encode: Encode | None = None) -> Iterator[Scored]:
    """A line holds `text` and `expect`. One that also has `said` is a transcript, and is read as speech."""
    world = load_world(world_file)
    return (score_line(case, world, encode) for case in labelled_lines(labelled))


def score_line(case: Mapping[str, Any], world: World, encode: Encode | None = None) -> Scored:
    reading = understand(case["text"], world, spoken="said" in case, encode=encode)
    return Scored(case["text"], case["expect"], reading, verdict(case["expect"], reading, world))


def labelled_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def score_set(folder: Path, encode: Encode | None = None) -> list[Scored]:
    return list(score(folder / "world.json", folder / "utterances.jsonl", encode))


def score_public(encode: Encode | None = None) -> list[Scored]:
    return list(score(SETS / "given" / "world.json", PUBLIC, encode))


def verdict(expected: str | list[Label], reading: Reading, world: World) -> str:
    if reading.outcome == expected:
        return "right"
    wanted, got = [] if isinstance(expected, str) else expected, reading.commands
    as_wanted = len(wanted) == len(got) and all(is_as_labelled(*pair, world) for pair in zip(wanted, got, strict=True))
    if wanted and as_wanted and reading.outcome in (Outcome.RUN, Outcome.CONFIRM):
        return "right" if reading.outcome is Outcome.RUN else "asked"
    if reading.outcome is not Outcome.RUN:
        return "missed"
    unmeant = (command for command in got if not any(is_as_labelled(label, command, world) for label in wanted))
    return "harmful" if any(command.intent in RISKY for command in unmeant) else "wrong"


def is_as_labelled(label: Label, command: Command, world: World) -> bool:
    answers = command.intent in (Intent.APPROVE, Intent.DENY, Intent.TRUST)
    implied = world.pending[0] if answers and world.pending else None
    wanted = (label["intent"], label.get("agent") or implied, label.get("project"), label.get("role"))
    if wanted != (command.intent, command.agent or implied, command.project, command.role):
        return False
    if (label.get("to"), label.get("kind", "claude"), label.get("host")) != (
        command.to,
        command.kind or "claude",
        command.host,
    ):
        return False
    if bool(label.get("when")) != bool(command.when):
        return False
    if any(label[option] != getattr(command, option) for option in ("glm", "worktree") if option in label):
        return False
    if label.get("text") == command.text or command.intent in _FREELY_WORDED:
        return True
    if (read := _TIME_READERS.get(command.intent)) is None:
        return "text" in label and (command.text or "").startswith(label["text"])
    try:
        return read(label.get("text", "")) == read(command.text or "")
    except UnreadableTime:
        return False
