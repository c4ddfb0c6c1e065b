"""Short words must not answer a question that they were not meant for."""

import json

from tests.rig.phone import Phone
from tests.rig.recordings import SAMPLES
from tests.rig.waiting import wait_for


def asks(*labels, several=False):
    options = [{"label": label, "description": ""} for label in labels]
    question = {"question": "Which?", "header": "Pick", "multiSelect": several, "options": options}
    return f"MOCK_TOOL AskUserQuestion {json.dumps({'questions': [question]})}"


def test_only_a_plain_pick_is_taken_without_asking(rig):
    phone = rig.phone
    rig.agent()
    phone.ask(f"tell Alex {asks('Drop it now', 'Status page')}", "Which?")
    phone.ask("status", "Alex needs your answer")
    phone.ask("no", '"Which?"="no"')

    question = phone.ask(f"tell Alex {asks('Postgres 16', 'MySQL')}", "Which?")
    phone.ask("Postgres", "Do you mean “Postgres 16”?", reply_to=question)
    phone.ask("no", '"Which?"="Postgres"')

    question = phone.ask(f"tell Alex {asks('Small', 'Medium', 'Large', several=True)}", "Which?")
    phone.tap(question, "Small")
    phone.ask("large", '"Which?"="Small, Large"')

    phone.ask("tell Alex MOCK_ASK", "Which colour?")
    assert "2. Green" in rig.cli("say", "status").stdout
    phone.send_voice(SAMPLES / "second-one.ogg")
    phone.expect('"Which colour?"="Green"', timeout=90)


def test_under_focus_a_yes_is_the_listeners_and_approval_needs_sight_of_the_request(rig):
    phone = rig.phone
    rig.start(TELEGRAM_ALLOWED_USERS="4242 77")
    colleague = Phone(rig.telegram, 77)
    for project in ("billing-api", "zephyr", "dotfiles"):
        rig.agent(project)

    phone.ask("tell Cleo MOCK_BASH touch by-cleo", "Cleo wants to run")
    colleague.ask("approve", "You may not have seen this request. Let Cleo run “touch by-cleo”?")
    phone.ask("talk to Betty", "talking to Betty")
    phone.ask('MOCK_SAY "Here is my design. Approve?"', "Here is my design")
    phone.ask("approve", "Betty: Scripted reply: approve")

    phone.say("MOCK_HOLD design")
    rig.expect_prompt("MOCK_HOLD design")
    phone.ask("kill all agents", "Kill Alex, Betty and Cleo?")
    rig.model.release("design")
    phone.expect("Released design")
    phone.ask("yes", "Betty: Scripted reply: yes")

    own = phone.ask("MOCK_BASH touch by-betty", "Betty wants to run")
    phone.ask("/screen Alex", "Alex's screen", reply_to=own)
    phone.ask("approve", "Betty can run “touch by-betty”")
    phone.expect("Betty: Tool finished")
    assert [path.name for path in rig.projects.glob("*/by-*")] == ["by-betty"]

    phone.send_voice(SAMPLES / "approve.ogg")
    named_back = phone.expect("Let Cleo run “touch by-cleo”?", timeout=90)
    assert not (rig.projects / "dotfiles/by-cleo").exists()
    phone.tap(named_back, "Yes")
    phone.expect("Cleo: Tool finished")

    asked = phone.ask("tell Alex MOCK_BASH touch shared", "touch shared")
    colleague.say("tell Alex and tidy up")
    colleague.expect("holding your message")
    phone.ask("always allow", "Allowed", reply_to=asked)
    phone.expect("Alex: ")
    colleague.expect("Alex: ")


def test_an_approval_written_while_the_service_was_down_does_not_allow_a_later_request(rig):
    phone, project = rig.phone, rig.add_project("billing-api")
    rig.agent()
    first = phone.ask("tell Alex MOCK_TWO", "touch one.txt")
    rig.stop()
    phone.tap(first, "Allow", wait=False)
    phone.say("approve", date=int(first.wire()["date"]) - 2)
    rig.restart()
    wait_for((project / "one.txt").exists, "the tapped request to run")
    second = phone.expect("touch two.txt")
    phone.ask("status", "Alex needs your permission")
    assert second.buttons
    assert not (project / "two.txt").exists()
