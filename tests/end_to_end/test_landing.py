"""The recordings are synthetic speech, in crewcall's own default voice."""

from contextlib import closing

from bridge.demo.script import Reply, tool
from tests.rig.forge import SITE, Forge
from tests.rig.recordings import SAMPLES
from tests.rig.waiting import wait_for

LISTENING = 90
# While the gate is shut, it notes that it has been reached, and waits.
GATE = "while [ -e {0}/shut ]; do touch {0}/reached; sleep 0.1; done"


def test_by_voice_from_a_task_through_a_failing_check_and_a_pull_request_to_a_merge(rig):
    project, bare, phone = rig.add_project("billing-api"), rig.folder / "bare.git", rig.phone
    gate, shut, reached = GATE.format(rig.folder), rig.folder / "shut", rig.folder / "reached"
    check = f"{gate}; grep -q right login.txt || {{ echo 'FAIL: login is wrong'; exit 1; }}"
    for script, text in ((project / "test.sh", check), (project / ".git/hooks/pre-push", gate)):
        script.write_text(f"#!/bin/sh\n{text}\n")
        script.chmod(0o755)
    rig.git(project, "add", ".")
    rig.git(project, "commit", "-m", "Add a check")
    rig.git(project, "init", "--bare", bare)
    rig.git(project, "remote", "add", "origin", f"{SITE}.git")
    rig.git(project, "remote", "set-url", "--push", "origin", bare)
    rig.git(project, "push", "origin", "main")
    (project / "README.md").write_text("My own edit\n")

    def model(prompt):
        if prompt.purpose != "turn":
            return None
        if not prompt.texts:
            return "The login now compares hashes. Shall I add a test too?"
        content = "right" if "FAIL: login is wrong" in prompt.prompt else "wrong"
        return Reply([tool("Bash", {"command": f"echo {content} > login.txt", "description": "Fix it"})])

    def say(recording, expected=None):
        phone.catch_up()
        phone.send_voice(SAMPLES / "landing" / f"{recording}.ogg")
        return expected and phone.expect(expected, LISTENING)

    def agree_and_be_killed_at_the_gate():
        shut.touch()
        say("yes")
        wait_for(reached.exists, "the gate to be reached", LISTENING)
        phone.ask("status", "Alex")
        rig.crash()
        shut.unlink()
        rig.restart()
        reached.unlink()

    rig.model.reply_with(model)
    rig.configure_claude("settings.json", {"permissions": {"allow": ["Bash"]}})
    with closing(Forge(bare)) as forge:
        rig.start(**forge.log_in(rig.folder))
        answer = say("fix", "Shall I add a test too?")
        rig.remember_processes()
        wait_for(lambda: "Pull request" in str(answer.keyboard), "the next steps to be offered")
        assert phone.messages[-1] is answer

        assert "./test.sh" in say("check", "has no check").text
        assert "FAIL: login is wrong" in say("yes", "The check fails. Hand it to Alex?").text
        say("yes", "Shall I add a test too?")
        say("review", "login.txt")
        say("pull-request", "open a pull request into main?")
        assert f"{SITE}/pull/1" in say("yes", "is open").text
        (pull,) = forge.pulls
        assert pull["title"] == "Fix the login test" and "compares hashes" in pull["body"]
        forge.report(pull["headRefName"], "test", "SUCCESS")
        phone.expect("The checks have passed on Alex's pull request.", LISTENING)
        assert rig.git(project, "log", "--format=%s").splitlines() == ["Add a check", "Begin"]

        say("merge", "Merge Alex's 1 commit into main if the check passes?")
        agree_and_be_killed_at_the_gate()
        phone.expect("Merged Alex's work into main. The check passed.", LISTENING)
        say("push", "Push 1 commit of main to origin?")
        agree_and_be_killed_at_the_gate()
        phone.expect("Pushed main to origin.", LISTENING)
        phone.ask("is CI green on Alex's branch", "was merged")
        assert not forge.refused

    assert rig.git(bare, "log", "--format=%s", "main").splitlines() == ["Fix the login test", "Add a check", "Begin"]
    assert (rig.git(bare, "show", "main:login.txt"), rig.git(project, "status", "-s")) == ("right\n", " M README.md\n")
    assert (rig.git(project, "branch"), len(rig.git(project, "worktree", "list").splitlines())) == ("* main\n", 1)
