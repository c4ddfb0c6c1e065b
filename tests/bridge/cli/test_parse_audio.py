import json

from click.testing import CliRunner

from bridge.cli.parse import parse
from tests.rig.recordings import SAMPLES


def test_parse_listens_to_each_file_in_order(tmp_path, monkeypatch):
    monkeypatch.setenv("CREWCALL_HOME", str(tmp_path))
    (tmp_path / "broken.ogg").write_text("not audio")
    files = [SAMPLES / "kill-alex.ogg", tmp_path / "broken.ogg", SAMPLES / "second-one.ogg"]
    result = CliRunner().invoke(parse, ["--world", str(SAMPLES / "world.json"), "--audio", *map(str, files)])
    kill, broken, answer = map(json.loads, result.stdout.splitlines())
    assert (kill["outcome"], kill["commands"]) == ("confirm", [{"intent": "kill", "agent": "Alex"}])
    assert kill["seconds"] > 0
    assert broken["outcome"] == "none" and "Record it again" in broken["error"]
    assert (answer["outcome"], answer["text"]) == ("none", "The second one.")
