import subprocess
from importlib import resources

SCRIPT = resources.files("core.kinds") / "report.sh"


def test_a_report_never_replaces_one_left_by_a_process_with_the_same_id(tmp_path):
    spool = tmp_path / "tag" / "spool"
    spool.mkdir(parents=True)
    twice = 'set -- "$1" Stop; printf one | (. "$0"); printf two | (. "$0")'
    subprocess.run(["/bin/sh", "-c", twice, SCRIPT, spool.parent], check=True)
    assert [report.read_text() for report in sorted(spool.iterdir())] == ["one", "two"]


def test_a_report_for_an_agent_that_has_ended_fails_no_hook(tmp_path):
    done = subprocess.run(["/bin/sh", SCRIPT, tmp_path / "gone" / "tag", "Stop"], input=b"{}", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_a_tool_waits_for_a_checkpoint_and_a_note_goes_with_one_prompt(tmp_path):
    folder = tmp_path / "tag"
    (folder / "spool").mkdir(parents=True)
    (folder / "pause").touch()
    (folder / "note").write_text("undone")
    with subprocess.Popen(["/bin/sh", SCRIPT, folder, "PreToolUse"], stdin=subprocess.DEVNULL) as tool:
        prompt = ["/bin/sh", SCRIPT, folder, "UserPromptSubmit"]
        assert [subprocess.check_output(prompt, input=b"{}") for _ in range(2)] == [b"undone", b""]
        assert tool.poll() is None and not list(folder.glob("spool/PreToolUse*"))
        (folder / "pause").unlink()
    assert list(folder.glob("spool/PreToolUse*"))
