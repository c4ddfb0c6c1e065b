import re
import subprocess
from pathlib import Path

from bridge.demo.story import PROJECT, SUGGESTIONS
from tests.rig import processes
from tests.rig.desk import Desk
from tests.rig.rig import CREWCALL
from tests.rig.waiting import wait_for


def test_the_demo_tells_its_story_with_nothing_of_the_persons_and_leaves_nothing(rig):
    (rig.cwd / ".env").write_text("CREWCALL_MAX_AGENTS=wrong")
    output = rig.folder / "demo.out"
    with output.open("w") as file:
        rig.service = subprocess.Popen(
            [CREWCALL, "run", "--demo"],
            cwd=rig.cwd,
            env=rig.environment(MINE="private"),
            stdin=subprocess.DEVNULL,
            stdout=file,
        )
    home = Path(wait_for(lambda: re.search(r"CREWCALL_HOME=(\S+) ", output.read_text()), "the instructions", 60)[1])
    desk = Desk(home.parent / "tmux.sock", rig.environment())

    def say(words):
        return rig.cli("say", words, CREWCALL_HOME=home).stdout

    def approve_and_expect(words):
        wait_for(lambda: "Allowed" in say("approve"), "a permission request")
        wait_for(lambda: "Alex is idle" in say("status"), "the turn to end")
        assert f"(scripted) {words}" in say("read Alex")

    try:
        assert "SCRIPTED" in output.read_text()
        create, task, _, follow_up, _, review, merge, yes, kill = (words for words, _ in SUGGESTIONS)
        project = home.parent / "projects" / PROJECT
        assert "Alex is ready in billing api, in its own worktree" in say(create)
        say(task)
        approve_and_expect("The test fails")
        assert "Sent to Alex" in say(follow_up)
        approve_and_expect("Fixed")
        assert "total.sh +1 −1" in say(review)
        assert "into main if the check passes?" in say(merge)
        assert "price - tax" in (project / "total.sh").read_text()
        say(yes)
        wait_for(lambda: "; merged" in say("history"), "the merge")
        assert rig.git(project, "log", "--format=%s", "-1").strip() == "Get the tests passing"
        assert subprocess.run(["./test.sh"], cwd=project, capture_output=True).stdout == b"PASSED\n"
        say(create)
        assert "Alex's work was merged, so its worktree goes" in say(kill)
        agent = processes.family(desk.claude_pid("Betty"))
        assert not {"MINE", "TELEGRAM_BOT_TOKEN", "HF_HOME"} & agent[0].environ().keys()

        assert rig.stop() == 0
        assert not any(map(processes.is_alive, agent))
        assert not home.parent.exists()
        assert not (rig.telegram.calls or rig.model.prompts or rig.home.exists())
    finally:
        desk.close()
