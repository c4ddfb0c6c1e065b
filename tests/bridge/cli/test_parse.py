import json
from pathlib import Path
from typing import Any

import pytest
from click.testing import CliRunner, Result

from bridge.cli.parse import parse
from bridge.speech.errors import DamagedAudio, NothingHeard
from intents import Reading, World, understand

_WORLD = {"projects": ["zephyr"], "agents": [{"name": "Betty", "project": "zephyr"}], "pending": "Betty"}


@pytest.fixture
def world(tmp_path: Path) -> Path:
    path = tmp_path / "world.json"
    path.write_text(json.dumps(_WORLD))
    return path


def run(world: Path, *arguments: str, lines: bytes = b"") -> Result:
    return CliRunner().invoke(parse, ["--world", str(world), *arguments], input=lines)


def printed(result: Result) -> list[dict[str, Any]]:
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_prints_one_object_a_message(world: Path) -> None:
    kill, approve, tell = printed(run(world, lines=b"kill betty\napprove\ntell Betty"))
    assert kill == {"text": "kill betty", "outcome": "run", "commands": [{"intent": "kill", "agent": "Betty"}]}
    assert approve["commands"] == [{"intent": "approve", "agent": "Betty"}]
    assert (tell["outcome"], tell["ask"]["slot"]) == ("clarify", "text")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(world: Path, encoding: str, ending: str) -> None:
    world.write_text(json.dumps(_WORLD, indent=2), encoding=encoding, newline=ending)
    lines = ["status", "", "Betty, café\u2028au lait"]
    results = printed(run(world, lines="".join(line + ending for line in lines).encode(encoding)))
    assert [(each["text"], each["outcome"]) for each in results] == list(
        zip(lines, ["run", "none", "run"], strict=True)
    )


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "not JSON at line 1"),
        (b'{"projects": ["caf\xe9"]}', "not UTF-8"),
        (b"[]", "expected an object"),
        (b'{"agent": []}', "unknown key 'agent'"),
        (b'{"projects": "zephyr"}', '"projects" must be a list'),
        (b'{"agents": {"name": "Betty"}}', '"agents" must be a list'),
        (b'{"ended": [{"name": "Betty"}]}', 'entry 1 of "ended"'),
        (b'{"last_agent": 3}', '"last_agent" must be a name'),
    ],
)
def test_a_bad_world_is_named(world: Path, content: bytes, complaint: str) -> None:
    world.write_bytes(content)
    result = run(world)
    assert result.exit_code == 2
    assert complaint in result.stderr


def test_audio_and_files_go_together(world: Path) -> None:
    assert run(world, "--audio").exit_code == run(world, str(world)).exit_code == 2


def test_a_file_with_no_speech_does_not_stop_the_others(
    world: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    def hear(transcriber: object, path: Path, known: World) -> tuple[str, Reading]:
        if failure := {"silent": NothingHeard, "broken": DamagedAudio}.get(path.stem):
            raise failure()
        return "Kill Betty.", understand("Kill Betty.", known, spoken=True)

    monkeypatch.setenv("CREWCALL_HOME", str(tmp_path))
    monkeypatch.setattr("bridge.speech.transcriber.Transcriber", lambda model, language: None)
    monkeypatch.setattr("bridge.speech.understanding.understand_audio", hear)
    clips = [tmp_path / f"{name}.ogg" for name in ("silent", "broken", "speech")]
    for clip in clips:
        clip.touch()
    results = printed(run(world, "--audio", *map(str, clips)))
    assert [(each["text"], each["outcome"], "error" in each) for each in results] == [
        ("", "none", False),
        ("", "none", True),
        ("Kill Betty.", "confirm", False),
    ]
    assert all("seconds" in each for each in results)


def test_answers_need_no_world_and_a_bad_line_is_named() -> None:
    lines = json.dumps("Great question! It is the **cache**.\n\nClear it?") + '\r\n\n""\n'
    result = CliRunner().invoke(parse, ["--answers"], input=lines)
    assert printed(result) == [{"spoken": "It is the cache. Clear it?"}, {"spoken": ""}]
    refused = CliRunner().invoke(parse, ["--answers"], input=lines + "Not quoted\n")
    assert refused.exit_code == 2 and "Line 4 is not a JSON string" in refused.stderr


def test_with_no_world_nobody_is_known() -> None:
    status, kill = printed(CliRunner().invoke(parse, [], input="status\nkill Betty"))
    assert (status["outcome"], kill["outcome"], kill["ask"]["candidates"]) == ("run", "clarify", [])


def test_a_world_may_have_a_speaker_hosts_and_tasks(world: Path) -> None:
    betty = {"name": "Betty", "project": "zephyr", "task": "fix the login bug"}
    world.write_text(json.dumps(_WORLD | {"agents": [betty], "speaker": "Betty", "hosts": ["tower"]}))
    lines = b"use Postgres\nstart an agent for zephyr on tower\nstop the one on the login bug"
    assert [result["commands"] for result in printed(run(world, lines=lines))] == [
        [{"intent": "tell", "agent": "Betty", "text": "use Postgres"}],
        [{"intent": "create", "project": "zephyr", "host": "tower"}],
        [{"intent": "interrupt", "agent": "Betty"}],
    ]
