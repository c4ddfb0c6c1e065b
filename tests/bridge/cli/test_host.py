import pytest
from click.testing import CliRunner

from bridge.cli.main import main
from bridge.settings import SETTING_NAMES, Settings


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["add", "build box", "127.0.0.1"], 2, "A host's name is"),
        (["add", "a:b", "127.0.0.1"], 2, "A host's name is"),
        (["add", "Local", "127.0.0.1"], 2, "the name of this machine"),
        (["add", "codex", "127.0.0.1"], 2, "which kind of agent"),
        (["add", "build"], 2, "Give build's DESTINATION"),
        (["add", "--", "build", "-p2222"], 2, "DESTINATION should be"),
        (["add", "build", "127.0.0.1 -p 2222"], 2, "DESTINATION should be"),
        (["add", "build", "127.0.0.1", "--claude-command", "'claude"], 2, "No closing quotation"),
        (["add", "build", "127.0.0.1", "--max-agents", "33"], 2, "1<=x<=32"),
        (["add", "build", "127.0.0.1"], 1, "correct CREWCALL_SSH_COMMAND"),
        (["remove", "build"], 1, "no host called build"),
    ],
)
def test_a_mistake_is_explained_and_nothing_is_added(tmp_path, arguments, status, cause):
    own = {"CREWCALL_HOME": str(tmp_path), "CREWCALL_SSH_COMMAND": str(tmp_path / "no-ssh")}
    runner = CliRunner(env=dict.fromkeys(SETTING_NAMES) | own)
    result = runner.invoke(main, ["host", *arguments])
    assert (result.exit_code, cause in result.stderr) == (status, True), result.output
    assert runner.invoke(main, ["host", "list"]).stdout == ""


def test_the_ssh_command_takes_options_and_a_tilde(monkeypatch):
    monkeypatch.setenv("HOME", "/home/pat")
    monkeypatch.setenv("CREWCALL_SSH_COMMAND", "~/bin/ssh -F ~/work/config -o 'User pat'")
    assert Settings().ssh_command == ("/home/pat/bin/ssh", "-F", "/home/pat/work/config", "-o", "User pat")
