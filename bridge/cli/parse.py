"""`crewcall parse`: shows what messages would be understood as, and does nothing."""

import codecs
import io
import json
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, cast

import click

from bridge.wording.summary import spoken_answer
from core.encoder import Encoder
from core.kinds.kind import FIRST_KIND
from intents import Command, KnownAgent, Outcome, Reading, World, understand

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class BadWorld(ValueError):
    """What is wrong with a world file, in words for its author."""


@click.command()
@click.option(
    "--world", "world_file", type=_FILE, help="A JSON file of the projects and agents. Without it, there are none."
)
@click.option("--audio", is_flag=True, help="Listen to FILES instead of reading standard input.")
@click.option("--answers", is_flag=True, help="Read agents' answers, a JSON string a line, and show what is spoken.")
@click.argument("files", nargs=-1, type=_FILE)
def parse(world_file: Path | None, audio: bool, answers: bool, files: tuple[Path, ...]) -> None:
    """Show what messages would be understood as, one JSON object a message, and do nothing."""
    if answers:
        if audio or files:
            raise click.UsageError("--answers reads standard input, and takes no audio and no files.")
        return _show_spoken_answers()
    if audio != bool(files):
        raise click.UsageError("Give --audio with one or more audio files, or neither and messages on standard input.")
    try:
        world = load_world(world_file) if world_file else World()
    except BadWorld as error:
        raise click.BadParameter(f"{world_file}: {error}", param_hint="--world") from None
    encode = Encoder()
    typed = (describe(line, understand(line, world, encode=encode)) for line in _input_lines())
    for result in _listen(files, world, encode) if audio else typed:
        click.echo(json.dumps(result))
    return None


def _show_spoken_answers() -> None:
    for number, line in enumerate(_input_lines(), start=1):
        if line.strip():
            try:
                answer = json.loads(line)
            except (ValueError, RecursionError):
                answer = None
            if not isinstance(answer, str):
                raise click.UsageError(f'Line {number} is not a JSON string. Write each answer as one: "Done.\\nNext?"')
            click.echo(json.dumps({"spoken": spoken_answer(answer)}))


def describe(text: str, reading: Reading) -> dict[str, Any]:
    result: dict[str, Any] = {"text": text, "outcome": reading.outcome, "commands": list(map(_slots, reading.commands))}
    if reading.gap:
        result["ask"] = {"slot": reading.gap.slot, "candidates": reading.gap.candidates}
    others = {
        "follow_up": reading.follow_up,
        "uncarried": reading.uncarried,
        "suggestion": list(map(_slots, reading.suggestion)),
        "nearest": reading.nearest,
    }
    return result | {name: value for name, value in others.items() if value}


def _slots(command: Command) -> dict[str, Any]:
    """Claude Code is the kind that goes without saying, and `when` says what is awaited."""
    kind = None if command.kind == FIRST_KIND else command.kind
    return {
        slot: value for slot, value in asdict(replace(command, kind=kind, trigger=None, awaited=None)).items() if value
    }


def load_world(path: Path) -> World:
    try:
        fields = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        raise BadWorld(f"not JSON at line {error.lineno}, column {error.colno}: {error.msg}") from None
    except UnicodeDecodeError:
        raise BadWorld("not UTF-8 text; save it as UTF-8") from None
    if not isinstance(fields, dict):
        raise BadWorld('expected an object such as {"projects": ["zephyr"], "agents": []}')
    if unknown := sorted(fields.keys() - asdict(World()).keys()):
        raise BadWorld(f"unknown key {unknown[0]!r}; the keys are {', '.join(asdict(World()))}")
    pending = fields.get("pending")
    world = World(
        projects=_names(fields.get("projects"), "projects"),
        agents=_agents(fields.get("agents"), "agents"),
        ended=_agents(fields.get("ended"), "ended"),
        last_agent=_name(fields.get("last_agent"), "last_agent"),
        pending=_names([pending] if pending and isinstance(pending, str) else pending, "pending"),
        speaker=_name(fields.get("speaker"), "speaker"),
        hosts=_names(fields.get("hosts"), "hosts"),
    )
    if world.speaker and world.speaker not in (agent.name for agent in world.agents):
        raise BadWorld(f'"speaker" must be the name of one of the "agents", and {world.speaker!r} is not')
    return world


def _name(value: object, key: str) -> str | None:
    if not isinstance(value, str | None):
        raise BadWorld(f'"{key}" must be a name or null')
    return value


def _names(value: object, key: str) -> tuple[str, ...]:
    names = value or []
    if not isinstance(names, list) or not all(isinstance(name, str) and name.strip() for name in names):
        raise BadWorld(f'"{key}" must be a list of names')
    return tuple(dict.fromkeys(names))


def _agents(value: object, key: str) -> tuple[KnownAgent, ...]:
    match value or []:
        case list(entries):
            return tuple(_agent(entry, f'entry {number} of "{key}"') for number, entry in enumerate(entries, start=1))
    raise BadWorld(f'"{key}" must be a list of agents')


def _agent(entry: object, where: str) -> KnownAgent:
    match entry:
        case {"name": str(name), "project": str(project), **others} if name.strip():
            if not isinstance(task := others.get("task"), str | None):
                raise BadWorld(f'the "task" in {where} must be text or null')
            return KnownAgent(name, project, task)
    raise BadWorld(f'{where} must look like {{"name": "Alex", "project": "zephyr"}}')


def _input_lines() -> Iterator[str]:
    """Whatever the line ends, with or without a byte-order mark, in UTF-8 or, if so marked, UTF-16."""
    stream = io.BufferedReader(cast(io.RawIOBase, sys.stdin.buffer))
    wide = stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for line in io.TextIOWrapper(stream, "utf-16" if wide else "utf-8-sig", errors="replace"):
        yield line.removesuffix("\n")


def _listen(files: Sequence[Path], world: World, encode: Encoder) -> Iterator[dict[str, Any]]:
    from bridge.network import settle_network
    from bridge.settings import load_settings
    from bridge.speech.errors import NothingHeard, SpeechError
    from bridge.speech.transcriber import Transcriber
    from bridge.speech.understanding import understand_audio

    settings = load_settings()
    settle_network(settings)
    try:
        transcriber = Transcriber(settings.whisper_model, settings.language)
    except SpeechError as error:
        raise click.ClickException(str(error)) from None
    understand("status", world)  # Loads the phrase files, which is no part of a file's time.
    for path in files:
        began = time.perf_counter()
        try:
            text, reading = understand_audio(transcriber, path, world)
            if reading.needs_encoder and reading == understand(text, world, spoken=True):
                reading = understand(text, world, spoken=True, encode=encode)
            result = describe(text, reading)
        except SpeechError as error:
            result = describe("", Reading(Outcome.NONE))
            if not isinstance(error, NothingHeard):
                result["error"] = str(error)
        yield result | {"seconds": round(time.perf_counter() - began, 3)}
