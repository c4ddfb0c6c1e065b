"""Codex from the phone and at the desk. The contract covers what every kind does alike."""

import json
import os
import re
import signal
import tomllib
from contextlib import suppress

import psutil

from bridge.demo.sandbox import API_KEY
from bridge.demo.script import Reply, text
from tests.rig import processes
from tests.rig.waiting import wait_for


def patch(*lines):
    return "MOCK_TOOL apply_patch " + json.dumps({"patch": "\n".join(lines)})


def running(rig, program="codex", word=""):
    """This test's processes of that program whose command has this word."""
    found = []
    for one in processes.with_home(rig.claude_environment["HOME"]):
        with suppress(psutil.Error):
            if (processes.executable_name(one) or "").startswith(program) and word in " ".join(one.cmdline()):
                found.append(one)
    return found


def test_requests_controls_and_a_plan_from_the_phone(rig):
    codex, phone = rig.add_kind("codex"), rig.phone
    project, before = rig.add_project("zephyr", trusted=False), tomllib.loads(codex.configuration.read_text())
    rig.start()
    asked = phone.ask("start a Codex agent for zephyr", "do you trust the folder", 60)
    # As at a real desk, Codex can now learn the terminal's colours, and draws its input box another way.
    rig.tmux("set-option", "-g", "window-style", "bg=#202020,fg=#eeeeee")
    phone.tap(asked, "Yes")
    phone.expect("Alex is ready in zephyr", 60)
    rig.remember_processes()

    phone.tap(phone.ask("/tell Alex MOCK_BASH env > seen", "wants to run"), "Always")
    phone.expect("Tool finished")
    seen = (project / "seen").read_text()
    assert "CREWCALL_HOME" in seen and API_KEY not in seen and rig.telegram.token not in seen
    phone.ask("/tell Alex MOCK_BASH env > seen", "Tool finished")

    phone.ask("/tell Alex MOCK_BASH touch one", "touch one")
    phone.ask("trust Alex for ten minutes", "Tool finished")
    two_files = patch("*** Add File: notes.md", "+a note", "*** Add File: vendor/.git/hooks/pre-commit", "+x")
    asked = phone.ask(f"/tell Alex {two_files}", "write notes.md and 1 more. Careful: it changes what runs unasked")
    assert "+a note" in asked.text
    phone.ask("use the other folder", "Scripted reply: I refused that: use the other folder", reply_to=asked)
    phone.ask("/tell Alex MOCK_BASH rm -rf one", "deletes files")
    phone.ask("interrupt Alex", "Alex is interrupted")
    assert (project / "one").exists() and not (project / "notes.md").exists()

    # By then Codex has it among its background commands, which its own interrupt leaves running.
    phone.say("/tell Alex MOCK_BASH sleep 1; touch begun; sleep 654")
    wait_for((project / "begun").exists, "the command to be under way")
    assert running(rig, "", "sleep 654")
    phone.ask("interrupt Alex", "Alex is interrupted")
    wait_for(lambda: not running(rig, "", "sleep 654"), "the command to be stopped")
    phone.ask("stop trusting Alex", "Alex")

    phone.ask("/tell Alex MOCK_ASK2", "Which colour?")
    sizes = phone.ask("the second one", "Which sizes?")
    phone.ask("2 of each", '["2 of each"]', reply_to=sizes)
    assert '["Green"]' in rig.model.prompts[-1].tool_results[0].content

    # Its newest models ask and tell without waiting, and go on.
    aside = json.dumps({"questions": [{"title": "Which port?", "options": ["Lisbon", "Oslo"]}]})
    asked = phone.ask(f"/tell Alex MOCK_TOOL request_user_input_async {aside}", "Which port?")
    phone.expect("accepted")
    phone.tap(asked, "Oslo")
    phone.expect("Scripted reply: > Which port?\nOslo")
    phone.ask('/tell Alex MOCK_TOOL send_message_to_user_async {"message": "Mind the gap."}', "Mind the gap.")

    phone.ask("switch Alex to Opus", "There are: GPT-6.3-Astra")
    phone.ask("switch Alex to gpt 6 sol", "Alex is now on GPT-6-Sol")
    phone.ask("/mode Alex plan", "Alex is in plan mode")
    phone.tap(phone.ask("/clear Alex", "Clear Alex?"), "Yes")
    phone.expect("cleared")
    proposal = json.dumps("<proposed_plan>\n# Notes\n1. Write them.\n</proposed_plan>")
    phone.ask(f"/tell Alex MOCK_SAY {proposal}", "Write them.")
    assert rig.model.prompts[-1].model == "gpt-6-sol"
    phone.ask("approve it", "Scripted reply: Implement the plan.")
    wait_for(lambda: "Implement this plan?" not in rig.screen("Alex"), "its dialog to close")
    phone.ask("/mode Alex accept edits", "Alex is in accept edits mode")

    phone.ask("/tell Alex hello MOCK_TOKENS 150000", "Scripted reply: hello")
    phone.ask("/context Alex", "percent")
    phone.ask("compact Alex", "is compacted")
    phone.ask("/cc Alex /nonsense", "Codex did not take /nonsense")
    assert "codex login" in phone.ask("/tell Alex MOCK_ERROR 401", "Codex's log-in was refused", 60).text
    phone.ask("/tell Alex MOCK_ERROR 429", "limit")

    phone.ask("/kill Alex", "Alex has ended")
    wait_for(lambda: not running(rig), "all of Codex to end")
    after = tomllib.loads(codex.configuration.read_text())
    # Codex itself notes there what its terminal UI has shown.
    assert {**after, "tui": None} == {**before, "tui": None} and not (codex.folder / "rules").exists()
    assert "Traceback" not in rig.log


def test_what_happens_while_the_service_is_down_is_told_once(rig):
    rig.add_kind("codex")
    name, phone, project = rig.agent("zephyr", "Codex"), rig.phone, rig.projects / "zephyr"

    def crash():
        # A message that is in flight just then would be sent again, so the last one is a spare.
        phone.ask("/status", "(zephyr")
        rig.crash()

    def at_desk(words, shown):
        rig.type_at_desk(name, words)
        wait_for(lambda: shown in rig.screen(name), shown)

    phone.say("/tell Alex MOCK_HOLD first")
    rig.expect_prompt("MOCK_HOLD first")
    phone.say("/tell Alex second")
    phone.say(f"/tell Alex {(third := patch('*** Add File: new.txt', '+new'))}")
    crash()
    rig.model.release("first")
    wait_for(lambda: "Released first." in rig.screen(name), "the answer")
    rig.restart()
    phone.expect("Released first.")
    asked = phone.expect("+new")
    crash()
    phone.tap(asked, "Allow", wait=False)
    rig.restart()
    phone.expect("Tool finished")
    assert rig.heard() == ["MOCK_HOLD first", "second", third] and (project / "new.txt").exists()

    asked = phone.ask("/tell Alex MOCK_BASH touch at-desk", "touch at-desk")
    crash()
    wait_for(lambda: rig.press(name, "y") or (project / "at-desk").exists(), "the desk's yes")
    wait_for(lambda: "Worked for" in rig.screen(name).rpartition("MOCK_BASH touch at-desk")[2], "the turn to end")
    rig.press(name, "C-u")
    rig.type_at_desk(name, "/clear")
    # Codex refuses it, and leaves it in the box, for a moment after it has drawn the answer.
    wait_for(lambda: "at-desk" not in rig.screen(name) or rig.press(name, "Enter"), "a new conversation")
    wait_for(lambda: "Ask Codex" in rig.screen(name), "an empty box")
    at_desk("typed here", "Scripted reply: typed here")
    at_desk(patch("*** Delete File: new.txt"), "Would you like")
    phone.tap(asked, "Deny", wait=False)
    rig.restart()
    phone.expect("at the terminal")
    phone.tap(phone.expect("deletes files"), "Deny")
    phone.expect("rejected")
    assert [sum(words in one.text for one in phone.messages) for words in ("Released first.", "+new")] == [1, 1]
    assert (project / "new.txt").exists()
    phone.ask("/read Alex", "patch rejected")

    conversation = rig.model.prompts[-1].session_id
    os.kill(running(rig, word="app-server")[0].pid, signal.SIGKILL)
    phone.expect("Alex died")
    wait_for(lambda: not running(rig), "the terminal UI to end with its server")
    phone.ask("resume Alex", re.compile("Alex is (back|ready)"), 60)
    phone.tap(phone.ask(f"/tell Alex {patch('*** Delete File: README.md')}", "deletes files"), "Deny")
    phone.say("/tell Alex MOCK_HOLD last")
    assert rig.expect_prompt("MOCK_HOLD last").session_id == conversation
    rig.tmux("kill-pane", "-t", rig.pane(name))
    wait_for(lambda: not running(rig), "the server to end with its pane")
    assert "Traceback" not in rig.log


def test_an_answer_is_told_though_a_command_at_the_desk_makes_the_turn_go_on(rig):
    rig.add_kind("codex")
    rig.add_project("zephyr")
    first = Reply([text("For the phone.")], hold="first")
    rig.model.reply_with(lambda prompt: first if "from the phone" in prompt.texts else "For the desk.")
    rig.start().phone.ask("start a Codex agent for zephyr", "Alex is ready in zephyr", 60)
    rig.remember_processes()
    rig.phone.say("/tell Alex from the phone")
    rig.expect_prompt("from the phone")
    rig.type_at_desk("Alex", "!echo $((6 * 7))nd")
    wait_for(lambda: "42nd" in rig.screen("Alex"), "the command to end")
    rig.model.release("first")
    rig.phone.expect("Alex: For the phone.")
