import contextlib
import json
import re

from bridge.demo.script import Reply, tool
from tests.rig.waiting import wait_for


def tool_call(name, **arguments):
    return f"MOCK_TOOL {name} {json.dumps(arguments)}"


def answer_at_desk(rig, key):
    """A dialog ignores keys in its first moments."""

    def is_showing():
        return "Do you want to proceed?" in rig.screen("Alex")

    def press_until_gone():
        rig.press("Alex", key)
        with contextlib.suppress(AssertionError):
            wait_for(lambda: not is_showing(), "the dialog to close", timeout=1)
        return not is_showing()

    wait_for(is_showing, "the dialog")
    wait_for(press_until_gone, "the dialog to take the key")


def test_each_button_answers_its_own_request_among_three_agents(rig):
    phone = rig.phone
    names = [rig.agent(project) for project in ("billing-api", "zephyr", "dotfiles")]
    assert names == ["Alex", "Betty", "Cleo"]
    asked = {
        name: phone.ask(f"tell {name} MOCK_BASH touch by-{name} && echo '<b>&'", f"{name} wants to run a command")
        for name in names
    }
    assert "touch by-Alex && echo '<b>&'" in asked["Alex"].text
    assert [label.split()[0] for label in asked["Alex"].buttons] == ["Allow", "Always", "Deny", "Auto"]
    assert not asked["Alex"].silent
    phone.ask("status", re.compile("^Alex needs your permission"))

    phone.ask("yes", "No question of mine is open")
    which = phone.ask("approve", "Which agent")
    assert [label.split()[0] for label in which.buttons] == names

    assert "Allowed" in phone.tap(asked["Betty"], "Allow")
    phone.expect("Betty: Tool finished")
    phone.say("use the staging database instead", reply_to=asked["Cleo"])
    phone.expect("Cleo: Tool finished: use the staging database instead")
    phone.tap(asked["Alex"], "Deny")
    phone.expect("Alex: Tool finished")
    assert [path.name for path in rig.projects.glob("*/by-*")] == ["by-Betty"]
    wait_for(lambda: not any(message.buttons for message in asked.values()), "the buttons to go")
    assert [asked[name].text.splitlines()[-1] for name in names] == ["Denied.", "Allowed.", "Denied."]

    again = phone.ask("tell Alex MOCK_BASH touch second", "touch second")
    assert phone.tap(asked["Alex"], "Allow") == "That was already answered."
    phone.ask("approve", "no longer open", reply_to=asked["Alex"])
    assert again.buttons
    assert not (rig.projects / "billing-api/second").exists()
    phone.ask("approve", "Allowed. Alex can run “touch second”")
    wait_for((rig.projects / "billing-api/second").exists, "the command to run")


def test_a_file_request_shows_its_diff_and_always_allow_saves_the_rule_shown(rig):
    phone, project = rig.phone, rig.add_project("billing-api")
    (project / "notes.txt").write_text("one\ntwo\nthree\n")
    rig.agent()
    notes = str(project / "notes.txt")
    phone.ask(f"tell Alex {tool_call('Read', file_path=notes)}", "Tool finished")
    edit = tool_call("Edit", file_path=notes, old_string="two", new_string="2")
    asked = phone.ask(f"tell Alex {edit}", "Alex wants to edit notes.txt")
    assert f"{notes}\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n three" in asked.text
    phone.ask("deny", "Tool finished")
    assert (project / "notes.txt").read_text() == "one\ntwo\nthree\n"

    asked = phone.ask("tell Alex MOCK_BASH npm run build", "Alex wants to run a command")
    assert "Always allow… Bash(npm run *)" in asked.buttons
    assert "Bash(npm run *) (saved for you in this project)" in asked.text
    phone.catch_up()
    phone.tap(asked, "Always allow")
    phone.expect("Tool finished")
    assert "Bash(npm run *)" in (project / ".claude/settings.local.json").read_text()
    phone.ask("tell Alex MOCK_BASH npm run lint", "Tool finished")
    phone.ask("tell Alex MOCK_BASH npm run lint && touch joined", "Alex wants to run a command")
    phone.ask("deny", "Tool finished")

    # The hook is offered a rule for exactly this command, and the terminal one for all like it.
    phone.ask("tell Alex MOCK_BASH pytest a.py", "Always allow means: Bash(pytest *)")
    phone.catch_up()
    phone.ask("always allow that", "without asking: any “pytest” command, in this project")
    phone.expect("Tool finished")
    phone.ask("tell Alex MOCK_BASH pytest b.py -q", "Tool finished")

    long_command = "touch " + " ".join(f"file-{number}" for number in range(1500))
    rig.model.reply_with(lambda prompt: None if "make files" not in prompt.prompt else _bash_reply(long_command))
    asked = phone.ask("tell Alex make files", "Alex wants to run a command")
    assert asked.file.decode() == long_command
    phone.tap(asked, "Deny")
    wait_for(lambda: not asked.buttons and asked.text.endswith("Denied."), "the request to be closed")
    assert asked.file.decode() == long_command


def _bash_reply(command):
    return Reply([tool("Bash", {"command": command, "description": "Make files"})])


def test_a_request_answered_at_the_terminal_is_closed_and_held_text_follows(rig):
    phone, project = rig.phone, rig.add_project("billing-api")
    rig.agent()

    asked = phone.ask("tell Alex MOCK_BASH touch a; until [ -e go ]; do sleep 0.1; done", "wants to run")
    held = phone.ask("tell Alex first held", "Alex needs your permission first. I'm holding your message")
    assert held.buttons == ["Alex's request", "Screen"]
    phone.ask("tell Alex second held", "holding your message")
    assert "first held" not in rig.screen("Alex")
    answer_at_desk(rig, "Enter")
    phone.expect("Answered at the terminal.")
    assert "terminal" in phone.tap(asked, "Deny")
    (project / "go").touch()
    rig.expect_prompt("second held")
    texts = " ".join(text for prompt in rig.model.prompts for text in prompt.texts)
    assert re.findall(r"\w+ held", texts) == ["first held", "second held"]
    phone.expect(re.compile("Scripted reply.*second held|Scripted reply: The user sent", re.DOTALL))
    wait_for(lambda: phone.ask("status", "Alex").text.startswith("Alex is idle"), "Alex to be idle")

    asked = phone.ask("tell Alex MOCK_BASH touch b", "touch b")
    answer_at_desk(rig, "Escape")
    wait_for(lambda: not asked.buttons, "the buttons to go")
    assert "terminal" in phone.tap(asked, "Allow")
    wait_for(lambda: phone.ask("status", "Alex").text.startswith("Alex is idle"), "Alex to be idle")
    assert not (project / "b").exists()

    asked = phone.ask(
        "tell Alex MOCK_BASH touch c && rm README.md", "wants to run a command. Careful: it deletes files."
    )
    phone.ask("yes", "Let Alex run “touch c && rm README.md”, which deletes files?", reply_to=asked)
    phone.ask("interrupt Alex", "Alex is interrupted")
    assert "interrupted" in phone.tap(asked, "Allow")
    assert not (project / "c").exists()


def test_requests_outlive_the_service(rig):
    phone, project = rig.phone, rig.add_project("billing-api")
    rig.agent()
    first = phone.ask("tell Alex MOCK_TWO", "touch one.txt")
    rig.crash()
    rig.restart()
    phone.tap(first, "Allow")
    second = phone.expect("touch two.txt")
    phone.tap(second, "Allow")
    phone.expect("Tool finished")

    rig.stop()
    rig.type_at_desk("Alex", "MOCK_BASH touch three.txt")
    wait_for(lambda: "Do you want to proceed?" in rig.screen("Alex"), "the dialog")
    rig.restart()
    phone.expect("touch three.txt")
    shown_again = phone.ask("status", "Alex needs your permission")
    phone.tap(shown_again, "Alex's request")
    wait_for(lambda: phone.messages[-1].buttons[:1] == ["Allow"], "the request at the foot of the chat")
    phone.tap(phone.messages[-1], "Allow")
    phone.expect("Tool finished")
    assert sorted(path.name for path in project.glob("*.txt")) == ["one.txt", "three.txt", "two.txt"]


def test_a_delayed_request_that_is_answered_at_the_desk_never_reaches_the_phone(rig):
    project = rig.add_project("billing-api")
    rig.start(CREWCALL_REQUEST_DELAY=600)
    rig.agent()
    rig.phone.say("tell Alex MOCK_BASH touch quick")
    wait_for(lambda: rig.phone.ask("status", "Alex").text.startswith("Alex needs your permission"), "the request")
    answer_at_desk(rig, "Enter")
    rig.phone.expect("Tool finished")
    assert (project / "quick").exists()
    assert not any("wants to" in message.text for message in rig.phone.messages)


def test_a_plan_is_readable_rejected_with_feedback_and_approved(rig):
    phone = rig.phone
    rig.add_project("billing-api")
    rig.start(CREWCALL_PERMISSION_MODE="plan")
    rig.agent()
    plan = phone.ask("tell Alex MOCK_PLAN", "Alex has a plan")
    assert "1. Do this.\n2. Do that." in plan.text
    assert "<b>Mock plan</b>" in plan.html
    phone.ask("leave out the second step", "Tool finished: leave out the second step", reply_to=plan)

    phone.say("tell Alex again MOCK_PLAN")
    plan = phone.expect("Alex has a plan", edits=False)
    phone.tap(plan, "Approve")
    phone.expect(re.compile("Tool finished.*approved", re.IGNORECASE))
    wait_for(lambda: "plan mode on" not in rig.screen("Alex"), "plan mode to end")
