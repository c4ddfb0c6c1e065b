"""The main flows, beside the person's own settings, keys and hooks."""

import json
import re
import sys
import time

from bridge.demo.script import ApiError, Reply, text, tool
from tests.rig import form_server
from tests.rig.lived_in import start_lived_in
from tests.rig.waiting import wait_for


def said(rig, words):
    return [message for message in rig.phone.messages if words in message.text]


def test_prompts_and_ends_of_turns_wait_for_the_persons_hooks(rig):
    phone = rig.phone
    rig.add_project("billing-api")
    start_lived_in(rig)
    rig.agent()
    rig.type_at_desk("Alex", "my draft", enter=False)
    wait_for(lambda: "my own line" in rig.screen("Alex") and "my draft" in rig.box("Alex"), "the line and the draft")
    phone.ask("tell Alex hello", "Alex: Scripted reply: hello")
    wait_for(lambda: rig.box("Alex") == "❯ my draft", "the draft to be back")

    secret = phone.say("tell Alex the password is hunter2")
    assert "No passwords, please" in phone.expect("Refused").text
    wait_for(lambda: rig.box("Alex") == "❯ my draft", "the draft to be back, alone")
    phone.say("tell Alex MOCK_HOLD busy")
    rig.expect_prompt("MOCK_HOLD busy")
    phone.ask("tell Alex again hunter2", "Refused")
    rig.model.release("busy")
    phone.expect("Released busy")
    assert "👍" not in secret.reactions and rig.heard() == ["hello", "MOCK_HOLD busy"]
    wait_for(lambda: rig.box("Alex") == "❯ my draft", "the draft to be back, alone")

    # Behind a slow hook it can still be interrupted, and a draft with the same word in it is not taken for it.
    rig.type_at_desk("Alex", " to ponder", enter=False)
    wait_for(lambda: rig.box("Alex") == "❯ my draft to ponder", "the longer draft")
    slow = phone.say("tell Alex ponder")
    wait_for(lambda: slow.reactions == ["👀"], "the sign that it waits")
    phone.ask("interrupt Alex", "Alex was interrupted before it took that prompt")
    wait_for(lambda: rig.box("Alex") == "❯ my draft to ponder", "the draft to be back, whole")
    rig.press("Alex", "C-u")

    phone.say("tell Alex finish slowly")
    wait_for((rig.folder / "stopping").exists, "the Stop hook")
    queued = phone.say("tell Alex next")
    wait_for(lambda: queued.reactions == ["👍"], "the receipt")
    phone.ask("status", "Alex has been working")
    assert not said(rig, "Scripted reply: finish slowly")
    (rig.folder / "may-stop").touch()
    phone.expect("Scripted reply: finish slowly")
    phone.expect("Scripted reply: next")

    rig.model.reply_with(lambda prompt: "Tidied." if "Lint fails" in json.dumps(prompt.body["messages"][-2:]) else None)
    answer = phone.ask("tell Alex be untidy", "Alex: Tidied.")
    assert not said(rig, "Scripted reply: be untidy")
    phone.tap(answer, "Whole turn")
    phone.expect("Scripted reply: be untidy\n\nTidied.")
    assert "Not today" in phone.ask("compact Alex", "was not compacted").text
    assert not said(rig, "is compacted")


def test_interrupting_permissions_and_commands_follow_the_persons_keys(rig):
    phone, project = rig.phone, rig.add_project("billing-api")
    start_lived_in(rig)
    rig.agent()
    phone.say("tell Alex MOCK_SLOW 80")
    wait_for(lambda: "Slow line 0" in rig.screen("Alex"), "the answer to begin")
    rig.type_at_desk("Alex", "my draft", enter=False)
    phone.ask("interrupt Alex", "Alex is interrupted.")
    assert "Interrupted" in rig.screen("Alex")
    wait_for(lambda: "-- INSERT --" in rig.screen("Alex") and rig.box("Alex") == "❯ my draft", "the box as it was")
    rig.press("Alex", "C-u", "Escape")
    wait_for(lambda: "-- INSERT --" not in rig.screen("Alex"), "normal mode")
    rig.press("Alex", "v")
    wait_for(lambda: "-- VISUAL --" in rig.screen("Alex"), "visual mode")

    phone.say("tell Alex MOCK_SLOW 70")
    rig.expect_prompt("MOCK_SLOW 70")
    wait_for(lambda: rig.screen("Alex").count("Slow line 0") == 2, "the answer to begin")
    rig.press("Alex", "C-q")
    assert phone.expect("Alex was interrupted at the terminal").silent
    assert len(said(rig, "interrupted at the terminal")) == 1

    assert "Allowed" in phone.tap(phone.ask("tell Alex MOCK_BASH touch fine", "wants to run"), "Allow")
    phone.expect("Alex: Tool finished")
    asked = phone.ask("tell Alex MOCK_BASH touch forbidden", "touch forbidden")
    wait_for(lambda: asked.text.endswith("Decided by one of your own hooks."), "the hook's decision")
    assert "your own hooks" in phone.tap(asked, "Allow")
    assert (project / "fine").exists() and not (project / "forbidden").exists()

    tall = "\n".join(f"line {number} of more than the pane holds" for number in range(90))
    phone.ask(f"/tell Alex {tall}", "Scripted reply: line 0")
    assert rig.heard()[-1] == tall
    phone.ask("switch Alex to Sonnet", "Alex is now on Sonnet")
    phone.ask("kill Alex", "Alex has ended")


def test_a_plans_task_is_merged_only_after_the_persons_stop_hook_has_let_it_go(rig):
    project = rig.add_project("zephyr")
    (project / "PLAN.md").write_text("- [ ] T1 Models\n")
    replies = iter(
        [
            Reply([tool("Bash", {"command": "touch models"})]),
            "It is untidy.\n\nCREWCALL: done",
            Reply([tool("Bash", {"command": "touch linted"})]),
            "Tidied.\n\nCREWCALL: done",
        ]
    )
    rig.model.reply_with(lambda prompt: next(replies) if prompt.purpose == "turn" else None)
    start_lived_in(rig)
    rig.phone.tap(rig.phone.ask("run the plan for zephyr", "Start it?"), "Yes")
    for file in ("models", "linted"):
        rig.phone.tap(rig.phone.expect(f"touch {file}", 60, edits=False), "Allow")
    rig.phone.expect("The zephyr plan is done", 60)
    branch = min(rig.git(project, "branch", "--list", "--format=%(refname:short)", "crewcall/*").split(), key=len)
    assert rig.git(project, "ls-tree", "--name-only", branch).split() == ["PLAN.md", "README.md", "linted", "models"]


def test_all_of_a_turn_can_be_read_whatever_started_it_and_wherever_it_works(rig):
    phone, project = rig.phone, rig.add_project("billing-api")
    rig.configure_claude("settings.json", {"permissions": {"allow": ["Bash"]}})
    # In the project, it might count among the agent's changes.
    go = rig.folder / "go"
    findings = "The bug is in the rounding of cents. " * 8

    def reply(prompt):
        if "investigate" in prompt.prompt:
            return Reply([text(findings), tool("Bash", {"command": "echo x > notes.txt"})])
        if "in the background" in prompt.prompt:
            return Reply(
                [tool("Bash", {"command": f"until [ -e {go} ]; do sleep 0.1; done", "run_in_background": True})]
            )
        return "The build has ended." if "<task-notification>" in json.dumps(prompt.body["messages"][-2:]) else None

    rig.model.reply_with(reply)
    rig.agent()
    phone.ask("tell Alex hello", "Scripted reply: hello")
    pushed = phone.ask("tell Alex investigate", "Tool finished")
    assert pushed.text.startswith(f"Alex: {findings.strip()}") and "hello" not in pushed.text
    assert phone.ask("what did Alex say", "Tool finished").text == pushed.text

    rig.type_at_desk("Alex", "build it in the background")
    wait_for(lambda: "Tool finished: Command running" in rig.screen("Alex"), "the desk's turn")
    go.touch()
    phone.expect("Alex: The build has ended.")

    moved = project.rename(rig.folder / "renamed")
    assert "notes.txt" in phone.ask("what has Alex changed", "1 file changed").text
    phone.ask("kill Alex", "Alex has ended")
    assert moved.is_dir()
    phone.ask("bring Alex back", re.compile("folder .* is gone"))


def test_a_servers_form_is_filled_in_from_the_phone(rig):
    phone, project = rig.phone, rig.add_project("billing-api")
    server = {"garden": {"command": sys.executable, "args": [form_server.__file__]}}
    (project / ".mcp.json").write_text(json.dumps({"mcpServers": server}))
    settings = {"enableAllProjectMcpServers": True, "permissions": {"allow": ["mcp__garden__ask"]}}
    rig.configure_claude("settings.json", settings)
    rig.agent()

    def form(**fields):
        return f"MOCK_TOOL mcp__garden__ask {json.dumps({'properties': fields, 'required': list(fields)[:2]})}"

    word = {"type": "string"}
    asked = phone.ask(f"tell Alex {form(word=word)}", "Which flower?")
    phone.ask("marigold", '{"word": "marigold"}', reply_to=asked)

    several = form(count={"type": "integer"}, pot={"type": "string", "enum": ["clay", "tin"]}, note=word)
    asked = phone.ask(f"tell Alex {several}", "Reply with a number")
    phone.ask("plenty", "needs a whole number", reply_to=asked)
    phone.tap(phone.ask("12", "2 of 3", reply_to=asked), "tin")
    phone.tap(phone.expect("3 of 3"), "Skip")
    phone.expect('{"count": 12, "pot": "tin"}')

    # Typed at the desk, the form shows there, and the phone gets its picture.
    rig.type_at_desk("Alex", form(word=word))
    picture = phone.expect("Reply to this with the words")
    phone.ask("rose", "Alex has your answer", reply_to=picture)
    wait_for(lambda: '{"word": "rose"}' in rig.screen("Alex"), "the form's answer")


def test_no_to_carrying_on_after_a_limit_stops_claude_codes_own_carrying_on(rig):
    phone, resets_at = rig.phone, str(int(time.time()) + 3600)
    limit = {"status": "rejected", "reset": resets_at, "representative-claim": "five_hour"}
    headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in limit.items()}
    rig.model.reply_with(lambda prompt: ApiError(429, "rate_limit_error", "Limit", headers))
    rig.add_project("billing-api")
    rig.start(ANTHROPIC_API_KEY=None, CLAUDE_CODE_OAUTH_TOKEN="sk-ant-oat01-mock", CLAUDE_CODE_SUBSCRIPTION_TYPE="max")
    rig.agent()
    offer = phone.ask("tell Alex work", "Carry on when it resets?")
    wait_for(lambda: "Continuing automatically" in rig.screen("Alex"), "Claude Code to plan to carry on")
    rig.type_at_desk("Alex", "my draft", enter=False)
    wait_for(lambda: rig.box("Alex") == "❯ my draft", "the draft")
    phone.tap(offer, "No")
    phone.expect("Alex stays stopped")
    assert "Automatic continue cancelled" in rig.screen("Alex")
    wait_for(lambda: rig.box("Alex") == "❯ my draft", "the draft to be back")

    # With that turned off, Claude Code opens a menu instead, which must not hold a prompt for ever.
    rig.configure_claude("settings.json", {"autoContinueAtUsageLimit": False})
    rig.agent()
    phone.ask("tell Betty work", "Carry on when it resets?")
    wait_for(lambda: "Stop and wait" in rig.screen("Betty"), "the menu")
    rig.model.reply_with(None)
    phone.ask("tell Betty again", "Betty: Scripted reply: again")


def test_with_transcripts_off_a_tool_call_is_the_receipt_and_the_next_prompt_waits_its_turn(rig):
    phone, project = rig.phone, rig.add_project("billing-api")
    rig.configure_claude("settings.json", {"permissions": {"allow": ["Bash"]}})
    rig.start(CLAUDE_CODE_SKIP_PROMPT_HISTORY=1)
    rig.agent()
    first = phone.say("tell Alex MOCK_BASH until [ -e go ]; do sleep 0.1; done")
    second = phone.say("tell Alex next")
    wait_for(lambda: (first.reactions, second.reactions) == (["👍"], ["👀"]), "one receipt")
    (project / "go").touch()
    phone.expect("Alex: Scripted reply: next")
