import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import psutil

from tests.rig.own_tmux import start_by_hand
from tests.rig.rig import CREWCALL
from tests.rig.waiting import wait_for


def test_a_session_started_by_hand_is_adopted_told_heard_spared_by_stop_and_reopened(rig, own_tmux):
    phone = rig.phone
    rig.start()
    phone.ask("pick up the session in zephyr", "I found no agent running")
    pane = start_by_hand(own_tmux)
    own_tmux.type_at_desk(pane, "MOCK_HOLD desk")
    rig.expect_prompt("MOCK_HOLD desk")
    session = rig.model.prompts[0].session_id

    adopted = phone.ask("pick up the session in zephyr", "I'm following the session in zephyr, as Alex")
    phone.ask("status", "Alex has been working")
    phone.tap(adopted, "Reopen")
    phone.expect("Alex is busy")
    phone.say("tell Alex to carry on")
    rig.model.release("desk")
    phone.expect("Released desk")
    phone.expect("Alex: Scripted reply: carry on")
    phone.ask("what did Alex say", "Scripted reply: carry on")
    assert phone.ask("show me Alex's screen", "Alex's screen").kind == "photo"

    phone.tap(phone.ask("tell Alex MOCK_TWO", "Alex needs you"), "Enter")
    phone.tap(phone.expect("Alex needs you"), "Escape")
    wait_for(lambda: phone.ask("status", "Alex").text.startswith("Alex is idle"), "the refusal to be noticed")
    assert [path.name for path in (rig.projects / "zephyr").glob("*.txt")] == ["one.txt"]
    phone.ask("tell Alex MOCK_ERROR 401", "log-in was refused")

    pid = own_tmux.claude_pid(pane)
    rig.agent("zephyr")
    phone.tap(phone.ask("stop everything", "That ends Betty."), "Yes")
    phone.expect("The coordinator has stopped")
    assert psutil.pid_exists(pid)
    rig.restart()
    phone.ask("tell Alex after the stop", "Alex: Scripted reply: after the stop")

    own_tmux.type_at_desk(pane, "half a thought", enter=False)
    wait_for(lambda: "half a thought" in own_tmux.screen(pane), "the draft")
    wait_for(lambda: "draft" in phone.ask("/reopen Alex", "Alex ").text, "the refusal to reopen")
    own_tmux.press(pane, "C-u")
    wait_for(lambda: "half a thought" not in own_tmux.screen(pane), "the draft to go")
    phone.tap(adopted, "Reopen")
    phone.expect("Alex is ready in zephyr, with the conversation as it was", timeout=60)
    assert not psutil.pid_exists(pid)
    assert own_tmux.pane(pane)
    assert "Allow" in phone.ask("tell Alex MOCK_BASH touch b", "Alex wants to run").buttons
    assert rig.model.prompts[-1].session_id == session


def test_several_sessions_are_listed_and_nothing_is_typed_into_the_shell_that_one_leaves(rig, own_tmux):
    phone = rig.phone
    panes = [start_by_hand(own_tmux) for _ in range(2)]
    rig.start()
    listed = phone.ask("/adopt", "2 sessions are running")
    assert all(f"pane {pane}" in listed.text for pane in panes)
    phone.ask("the second one", "as Alex")
    phone.ask("/adopt", "as Betty")

    own_tmux.type_at_desk("Alex", "/clear")
    phone.ask("tell Betty hello", "Betty: Scripted reply: hello")
    phone.ask("tell Alex hello", "Alex: Scripted reply: hello")
    psutil.Process(own_tmux.claude_pid("Alex")).kill()
    phone.ask("tell Alex touch typed-into-the-shell", "has ended")
    phone.ask("tell Alex touch typed-into-it-later", "Alex has ended. Which agent: Betty?")
    phone.ask("kill Betty", "Betty has ended")
    phone.ask("tell Betty touch typed-into-neither", "Betty has ended. No agents are running.")
    assert list(own_tmux.panes()) == panes
    assert "typed-into" not in own_tmux.screen("Alex")


def test_only_the_folder_of_a_session_that_is_adopted_becomes_a_project(rig, own_tmux):
    phone = rig.phone
    panes = [start_by_hand(own_tmux, project=rig.add_project(name)) for name in ("removed", "away/one", "away/two")]
    rig.start()
    rig.cli("project", "remove", "removed")
    phone.ask("pick up the session in zephyr", "I found no agent running")
    listed = phone.ask("/adopt", "3 sessions are running")
    (gone := psutil.Process(own_tmux.claude_pid(panes[2]))).kill()
    wait_for(lambda: not gone.is_running(), "its shell to reap it")
    assert "no longer running" in phone.tap(listed, "two")
    phone.ask("projects", "You have 1 project: zephyr.")
    phone.tap(listed, "one")
    phone.expect("I'm following the session in one")
    phone.ask("projects", "You have 2 projects: one and zephyr.")


def test_crewcall_claude_starts_an_agent_at_the_desk_that_the_phone_can_follow(rig, own_tmux):
    assert "not running" in rig.cli("attach", "Alex").stderr
    rig.start()
    assert rig.cli("claude", "-p", "hi").returncode == 2
    assert "no agent called Alex" in rig.cli("attach", "Alex").stderr
    assert "unknown option '--no-such-flag'" in rig.cli("claude", "--no-such-flag", cwd=rig.projects / "zephyr").stderr
    crewcall = shlex.quote(str(CREWCALL))
    pane = own_tmux.run(f"{crewcall} claude --model sonnet 'MOCK_HOLD desk'")
    # The scripted model could answer before the terminal is attached.
    wait_for(lambda: rig.tmux("list-clients", check=False), "the terminal to be attached")
    rig.remember_processes()
    rig.expect_prompt("MOCK_HOLD desk")
    rig.model.release("desk")
    wait_for(lambda: "Released desk" in own_tmux.screen(pane), "the answer")
    assert "sonnet" in rig.model.prompts[0].model

    with closing(sqlite3.connect(rig.home / "crewcall.db")) as store:
        wait_for(lambda: store.execute("SELECT * FROM desk_news").fetchall(), "the answer to be held back")
    rig.phone.ask("status", "Betty is idle")
    assert len(rig.phone.messages) == 1

    # This lets what was held go, unless it follows within a moment.
    rig.phone.ask("tell Betty from the phone", "Betty: Scripted reply: from the phone")
    assert all(message.text.startswith("Betty: ") for message in rig.phone.messages[1:])
    second = own_tmux.run(f"{crewcall} attach betty")
    wait_for(lambda: "Scripted reply: from the phone" in own_tmux.screen(second), "the second terminal")


def test_a_second_agent_works_in_its_own_worktree_which_outlives_it(rig):
    phone, project = rig.phone, rig.add_project("zephyr")
    rig.cli("project", "add", project, "--setup", "touch prepared")
    rig.agent("zephyr")
    ready = phone.ask("start an agent for zephyr in its own worktree", "Betty is ready in zephyr, in its own worktree")
    worktree = Path(ready.text.rpartition(", in ")[2])
    phone.tap(phone.ask("tell Betty MOCK_BASH touch work", "wants to run"), "Allow")
    phone.expect("Tool finished")
    phone.ask("what has Alex changed", "no uncommitted changes")

    assert str(worktree) in phone.ask("kill Betty", "Betty has ended").text
    assert sorted(path.name for path in worktree.iterdir()) == [".git", "README.md", "prepared", "work"]
    phone.ask("bring Betty back", "Betty is ready")
    phone.ask("what has Betty changed", "2 files changed")


def test_a_setup_that_was_cut_short_is_run_again_when_its_agent_is_resumed(rig):
    phone, begun = rig.phone, rig.folder / "begun"
    setup = f"test -e {begun} || {{ touch {begun}; exec sleep 600; }}; touch prepared"
    rig.cli("project", "add", rig.add_project("zephyr"), "--setup", setup)
    rig.start()
    phone.say("start an agent for zephyr in its own worktree")
    wait_for(begun.exists, "the setup to begin")
    phone.ask("kill Alex", "Alex has ended")
    phone.ask("bring Alex back", "Alex is ready")
    assert len(list(rig.home.glob("worktrees/*/*/prepared"))) == 1
