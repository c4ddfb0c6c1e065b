import os
import re
import signal

import psutil

from tests.rig import processes
from tests.rig.waiting import wait_for


def wait_until_gone(rig, family):
    wait_for(lambda: not any(map(processes.is_alive, family)), "the agents' processes to end")
    wait_for(lambda: not rig.panes(), "the panes to close")


def test_kill_all_ends_agents_whatever_is_on_their_screens_and_approves_nothing(rig):
    project = rig.add_project("billing-api")
    (project / ".claude").mkdir()
    (project / ".claude/settings.json").write_text('{"permissions": {"allow": ["Bash(sleep:*)"]}}')
    phone = rig.phone
    asking, questioning, drafting, sleeping, frozen = names = [rig.agent() for _ in range(5)]

    phone.ask(f"/tell {asking} MOCK_BASH touch approved.txt", "approved.txt")
    phone.ask(f"/tell {questioning} MOCK_ASK", "Which colour?")
    phone.ask(f'/tell {sleeping} MOCK_TOOL Bash {{"command": "sleep 600", "run_in_background": true}}', "background")
    rig.type_at_desk(drafting, "half a thought", enter=False)
    wait_for(lambda: "half a thought" in rig.screen(drafting), "the draft")
    phone.ask(f"/tell {asking} leave it for now", "I'm holding your message")
    assert phone.ask("full status", "Active agents: 5").text.startswith(f"{asking} needs your permission")
    family = [process for name in names for process in processes.family(rig.claude_pid(name))]
    assert "sleep" in [process.name() for process in family if processes.is_alive(process)]
    os.kill(rig.claude_pid(frozen), signal.SIGSTOP)
    prompts = len(rig.model.prompts)

    phone.tap(phone.ask(f"kill {asking}", f"{asking} is in mid-task. Kill {asking}?"), "Yes")
    assert "leave it for now" in phone.expect("This was not delivered").text
    phone.expect(re.compile(rf"^{asking} has ended\.$"))
    phone.tap(phone.ask("/kill all", f"Kill {questioning}, {drafting}, {sleeping} and {frozen}?"), "Yes")
    phone.expect(f"{questioning}, {drafting}, {sleeping} and {frozen} have ended", 60)

    wait_until_gone(rig, family)
    assert not (project / "approved.txt").exists()
    assert rig.model.prompts[prompts:] == []
    phone.ask(f"kill {asking}", "has ended")


def test_a_confirmation_is_bound_to_one_agent_and_expires(rig):
    rig.agent()
    phone = rig.phone
    phone.say("/tell Alex MOCK_HOLD first")
    rig.expect_prompt("MOCK_HOLD")
    phone.ask("status", "Alex has been working for")
    declined = phone.ask("kill Alex", "Kill Alex?")
    phone.ask("no", "nothing done")
    assert "no longer open" in phone.tap(declined, "Yes")

    old_question = phone.ask("kill Alex", "Kill Alex?")
    rig.model.release("first")
    phone.expect("Released first")
    phone.ask("/kill Alex", "Alex has ended")
    phone.ask("/resume Alex", "Alex is ready")
    namesake = psutil.Process(rig.claude_pid("Alex"))
    phone.tap(old_question, "Yes")
    phone.expect("Things have changed since I asked")

    rig.restart(CREWCALL_CONFIRM_SECONDS=0.001)
    phone.tap(phone.ask("/kill all", "Kill Alex?"), "Yes")
    phone.expect("That question has expired")
    assert processes.is_alive(namesake)

    rig.remember_processes()
    server = psutil.Process(int(rig.tmux("display-message", "-p", "#{pid}")))
    rig.socket.unlink()
    assert "hello" in phone.ask("/tell Alex hello", "I can't reach its tmux pane. This was not delivered").text
    phone.ask("/kill Alex", "Alex has ended")
    wait_until_gone(rig, [namesake, server])
