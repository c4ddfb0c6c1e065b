"""Runs the released crewcall from git history, and leaves it in the middle of a working day."""

import subprocess
import sys
from pathlib import Path

from bridge.demo.script import Reply, text, tool
from tests.rig.glm import Answer, tool_call
from tests.rig.rig import CREWCALL
from tests.rig.waiting import wait_for

RELEASE = "dcf8f6f"
REPOSITORY = Path(__file__).parents[2]
PLAN = "- [ ] T1 Models\n- [ ] T2 Views (depends on T1)\n- [ ] T3 Docs (depends on T2)\n"


def has_history():
    command = ["git", "cat-file", "-e", f"{RELEASE}^{{commit}}"]
    return subprocess.run(command, cwd=REPOSITORY, capture_output=True).returncode == 0


def install(folder):
    """Returns its `crewcall`, which runs on this environment's libraries."""
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE, "bridge", "core", "intents"], cwd=REPOSITORY)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    program = folder / "crewcall"
    program.write_text(f"#!{sys.executable}\nfrom bridge.cli.main import main\n\nmain()\n")
    program.chmod(0o755)
    return program


def play_plan_tasks(rig):
    """Each task writes its file. T2 then waits to be released. Returns the tasks begun, by session."""
    tasks = {}

    def reply(prompt):
        if "Your task is T" in prompt.prompt and prompt.purpose == "turn":
            task = tasks[prompt.session_id] = prompt.prompt.partition("Your task is ")[2][:2]
            return Reply([tool("Bash", {"command": f"echo {task} > {task}.txt", "description": "Write"})])
        if (task := tasks.get(prompt.session_id)) and prompt.purpose == "turn":
            return Reply([text("Written.\n\nCREWCALL: done")], hold="T2" if task == "T2" else None)
        return None

    rig.model.reply_with(reply)
    return tasks


def work_until_the_upgrade(rig, glm):
    """Alex waits for permission with a prompt queued, a patch waits for a yes, and a plan is on its second task."""
    phone, project = rig.phone, rig.add_project("zephyr")
    (project / "PLAN.md").write_text(PLAN)
    rig.add_project("billing-api")
    rig.program = install(rig.folder / "released")
    rig.start(**glm.settings)
    assert rig.cli("memory", "write", "coder", "semantic", "Money is kept in cents", cwd=project).returncode == 0

    rig.agent()
    phone.ask("tell Alex remember the invoices", "Scripted reply: remember the invoices")
    phone.ask("tell Alex MOCK_BASH touch allowed.txt", "Alex wants to run a command")
    phone.ask("tell Alex and then this", "holding your message")
    phone.ask("send me a digest every weekday at eight", "Digests come")
    glm.script("write", tool_call("write_file", path="NOTES.md", content="notes\n"), Answer("Noted it."))
    phone.ask("/teammate coder zephyr write the notes", "A patch from the coder")

    tasks = play_plan_tasks(rig)
    phone.tap(phone.ask("run the plan for zephyr", "Start it?"), "Yes")
    wait_for(lambda: any(rig.home.glob("worktrees/*/*/T2.txt")), "the second task's work", timeout=90)
    rig.remember_processes()
    assert rig.stop() == 0
    rig.program = CREWCALL
    return tasks
