import shlex

from tests.end_to_end.test_permissions import answer_at_desk
from tests.rig.desk import Desk
from tests.rig.waiting import wait_for


def test_modes_and_trust_hold_in_mid_turn_and_across_a_crash(rig):
    phone, project = rig.phone, rig.add_project("billing-api")
    rig.agent()

    phone.say("tell Alex MOCK_HOLD gate")
    rig.expect_prompt("MOCK_HOLD gate")
    phone.ask("switch Alex to plan mode", "Alex is in plan mode")
    assert "plan mode on" in rig.screen("Alex") and rig.box("Alex") == "❯"
    phone.ask("take Alex out of plan mode", "Alex is in default mode")
    rig.model.release("gate")
    phone.expect("Released gate")

    phone.ask("trust Alex for an hour", "I'll allow Alex's requests until")
    rig.crash()
    rig.type_at_desk("Alex", "MOCK_TWO")
    rig.restart()
    phone.expect("Tool finished")
    assert sorted(path.name for path in project.glob("*.txt")) == ["one.txt", "two.txt"]
    assert not any("wants to" in message.text for message in phone.messages)
    phone.ask("tell Alex MOCK_BASH touch a && rm one.txt", "Careful: it deletes files")
    phone.ask("deny", "Tool finished")
    assert "Alex: touch one.txt\nAlex: touch two.txt" in phone.ask("stop trusting Alex", "I allowed 2 requests").text

    # The key that changes the mode would answer the dialog.
    phone.ask("tell Alex MOCK_BASH touch a", "Alex wants to run")
    phone.ask("put Alex in accept edits mode", "I'll change the mode when you answer")
    rig.crash()
    rig.restart()
    assert not (project / "a").exists()
    phone.catch_up()
    phone.say("approve")
    phone.expect("Alex is in accept edits mode")
    phone.expect("Tool finished")
    phone.ask("tell Alex MOCK_BASH touch b", "Tool finished")
    assert (project / "a").exists() and (project / "b").exists()


def test_nothing_buzzes_at_the_desk_until_the_person_leaves_or_does_not_answer(rig):
    phone = rig.phone
    rig.add_project("billing-api")
    rig.start(CREWCALL_DESK_WAIT=600, CREWCALL_DESK_IDLE=600)
    rig.agent()
    terminal = Desk(rig.folder / "terminal-tmux.sock", rig.claude_environment)
    window = terminal.tmux("new-session", "-d", "-x", 100, "-y", 40, "-P", "-F", "#{pane_id}", "/bin/sh")

    def attach():
        terminal.press(window, f"TMUX= tmux -u -S {shlex.quote(str(rig.socket))} attach", "Enter")
        wait_for(lambda: rig.tmux("list-clients"), "the terminal to attach")

    def type_and_wait(text, status):
        rig.type_at_desk("Alex", text)
        rig.expect_prompt(text)
        wait_for(lambda: phone.ask("status", "Alex").text.startswith(status), status)

    def news():
        return [one.text for one in phone.messages if one.text.startswith(("Alex:", "Alex wants"))]

    attach()
    type_and_wait("MOCK_BASH touch a", "Alex needs your permission")
    answer_at_desk(rig, "Enter")
    wait_for(lambda: phone.ask("status", "Alex").text.startswith("Alex is idle"), "the turn to end")
    type_and_wait("first", "Alex is idle")
    assert news() == []

    rig.crash()
    rig.restart()
    terminal.press(window, "C-b", "d")
    assert not phone.expect("Alex: Scripted reply: first").silent

    attach()
    type_and_wait("second", "Alex is idle")
    assert len(news()) == 1
    phone.say("I'm heading out, keep me posted")
    phone.expect("Alex: Scripted reply: second")
    rig.type_at_desk("Alex", "third")
    phone.expect("Alex: Scripted reply: third")

    phone.ask("I'm back at my desk", "Welcome back")
    type_and_wait("fourth", "Alex is idle")
    assert len(news()) == 3
    rig.restart(CREWCALL_DESK_IDLE=1)
    phone.expect("Alex: Scripted reply: fourth")
    rig.restart(CREWCALL_DESK_IDLE=600, CREWCALL_DESK_WAIT=1)
    rig.type_at_desk("Alex", "MOCK_BASH touch b")
    phone.expect("Alex wants to run")
    assert len(news()) == 5
