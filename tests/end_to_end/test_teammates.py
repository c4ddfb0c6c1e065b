import json
import os
import re
import signal
import subprocess

from tests.rig.glm import Answer, Refusal, tool_call
from tests.rig.rig import CREWCALL
from tests.rig.waiting import wait_for


def state(rig):
    return json.loads((rig.home / ".claude/agent-coordinator/runtime/state.json").read_text())


def test_teammates_from_the_phone(rig, glm):
    project, phone = rig.add_project("zephyr"), rig.phone
    rig.add_project("billing-api")
    rig.start(**glm.settings, CREWCALL_STOP_WAIT=0)

    glm.script("check", tool_call("read_file", path="README.md"), Answer("The readme is thin. " * 9, "One line only."))
    phone.tap(phone.ask("have a GLM reviewer check the readme", "Which project"), "zephyr")
    phone.tap(phone.expect("The reviewer in zephyr: The readme is thin."), "Reasoning")
    phone.expect("One line only.")
    assert glm.requests[1].results == ["1\t# zephyr"]

    glm.script("write", tool_call("write_file", path="NOTES.md", content="notes\n"), Answer(hold=glm.hold()))
    phone.say("/teammate coder zephyr write the notes")
    wait_for(lambda: len(glm.asked("write")) == 2, "the coder's second step")
    rig.crash()
    rig.restart()
    offer = phone.expect("A patch from the coder in zephyr changes 1 file")
    phone.tap(offer, "Apply")
    phone.expect("The patch from the coder in zephyr is applied")
    assert "no longer open" in phone.tap(offer, "Discard")
    assert rig.git(project, "status", "--porcelain") == "?? NOTES.md\n" and len(glm.asked("write")) == 3

    glm.script("add", tool_call("write_file", path="README.md", content="theirs\n"))
    phone.ask("/teammate tester zephyr add a test", "A patch from the tester")
    (project / "README.md").write_text("mine\n")
    phone.ask("apply it", "no longer applies, so nothing was changed")
    assert (project / "README.md").read_text() == "mine\n"

    glm.script("compare", Refusal(1308, "Resets at 2026-07-14 07:49:08"), Refusal(1113))
    phone.tap(phone.ask("/teammate researcher zephyr compare queues", "2026-07-14 07:49:08"), "Try now")
    phone.expect("failed. The Z.ai account has no balance")

    glm.script("ponder", *[Answer("Late.", hold=glm.hold())] * 3)
    for _ in range(3):
        phone.ask("/teammate planner zephyr ponder", "is on it")
    phone.ask("status", "3 teammates at work")
    phone.ask("cancel the planner", "Which number")
    phone.ask("5", "The planner in zephyr is cancelled")
    phone.ask("catch me up", re.compile(r"3 teammates done, 1 failed.*240 tokens", re.DOTALL))
    assert len(state(rig)["active_agents"]) == 2
    phone.ask("/down", "That ends 2 teammates. Stop the coordinator?")
    phone.ask("yes", "Cut short in mid-task: planner-")
    assert state(rig)["active_agents"] == [] and glm.key not in rig.log


def test_teammates_from_a_shell(rig, glm):
    rig.start(**glm.settings, TELEGRAM_BOT_TOKEN=None, CREWCALL_PROJECT_ROOTS=None)
    project = rig.add_project("zephyr")
    side = rig.folder / "side" / "docs"
    rig.git(project, "worktree", "add", "--detach", side.parent)
    side.mkdir()

    def teammate(*arguments):
        return rig.cli("teammate", *arguments, cwd=side, Z_AI_API_KEY=None)

    glm.script("Write", *[tool_call("write_file", path="a.txt", content="a\n"), Answer("Written.")] * 2)
    done = teammate("coder", "Write a file", "--apply")
    assert (done.returncode, done.stdout) == (0, "Written.\n"), done.stderr
    assert (side.parent / "a.txt").exists() and (project / ".ralph/team-status.json").exists()
    assert rig.git(project, "status", "--porcelain") == ""

    (side.parent / "a.txt").unlink()
    assert "is not applied" in teammate("coder", "Write it again").stderr
    assert "a.txt" in rig.cli("say", "/result").stdout
    assert "is discarded" in rig.cli("say", "discard 2").stdout

    glm.script("Fail", Answer("Half", finish="length"))
    failed = teammate("reviewer", "Fail")
    assert (failed.returncode, failed.stdout) == (1, "") and "output tokens" in failed.stderr
    assert "no role called wizard" in teammate("wizard", "Go").stderr

    subtasks = {"subtasks": [{"description": "One"}, {"description": "Two", "agent_type": "tester"}]}
    (rig.folder / "tasks.json").write_text(json.dumps(subtasks))
    assert "## tester, completed: Two" in teammate("--subtasks", rig.folder / "tasks.json").stdout

    glm.script("Wait", Answer("Late.", hold=glm.hold()))
    with subprocess.Popen(
        [CREWCALL, "teammate", "reviewer", "Wait"],
        cwd=project,
        env=rig.environment(),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as waiting:
        try:
            wait_for(lambda: glm.asked("Wait"), "the request")
        finally:
            os.kill(waiting.pid, signal.SIGINT)
    wait_for(lambda: "reviewer cancelled" in (project / ".ralph/logs/teammates.log").read_text(), "the cancellation")
