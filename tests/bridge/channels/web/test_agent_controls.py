import itertools
import os
import re
import signal
import sqlite3
from contextlib import closing
from dataclasses import replace

import httpx
import pytest
from playwright.sync_api import expect

from core import events
from core.agents import Profile, State
from core.agents.orders import Kind, Stage
from tests.rig.dashboard import DEVICES, Person, seeding
from tests.rig.waiting import wait_for
from tests.rig.web import HTTP_ON, Api, chromium

HIT_AS_THE_CARD_GOES = """async ([x, y]) => {
  const list = document.getElementById("agent-list");
  if (list.children.length === 1) return null;
  return new Promise((resolve) =>
    new MutationObserver(() => resolve(document.elementFromPoint(x, y).tagName)).observe(list, { childList: true }));
}"""

NOTE_WRITES = """() => {
  const write = Storage.prototype.setItem;
  window.written = [];
  Storage.prototype.setItem = function (key, value) {
    written.push(key);
    write.call(this, key, value);
  };
}"""


def results(rig):
    return " ".join(result.content for prompt in rig.model.prompts for result in prompt.tool_results)


def reject_and_approve(person, alex):
    expect(plan := person.card("Alex wants to go ahead with a plan")).to_contain_text("Do this.")
    person.write(plan, "Leave out the second step.")
    person.press(plan, "Reject")
    expect(alex).to_contain_text(re.compile("plan mode.*Idle.*Leave out the second step"))
    person.send(alex, "again MOCK_PLAN")
    # Caught, since the story goes on in the default mode.
    person.page.route("**/allow", lambda route: route.fulfill(status=204), times=1)
    with person.page.expect_response("**/allow") as caught:
        person.press(plan, "Approve and accept edits")
    assert caught.value.request.post_data_json == {"always": True}
    person.press(plan, "Approve")
    expect(alex).to_contain_text(re.compile("billing-api · Claude Code · default mode.*Idle.*approved"))


def press_enter(person):
    """First on a screen that is different at every look, and then on one that stays."""
    page, sheet, looks, is_changing = person.page, person.sheet, itertools.count(), True

    def show(route):
        fingerprint = str(next(looks)) if is_changing else "still"
        route.fulfill(json={"rows": [[{"text": f"Look {fingerprint}"}]], "fingerprint": fingerprint})

    page.route("**/screen", show)
    person.press(sheet, "Press Enter")
    expect(sheet).to_contain_text("The screen had changed, so Enter was not pressed")
    is_changing = False
    expect(sheet).to_contain_text("Look still")
    expect(sheet.get_by_role("button", name="Press Enter")).to_be_enabled()
    with page.expect_response(re.compile("/keys$")) as pressed:
        person.press(sheet, "Press Enter")
    assert pressed.value.ok and pressed.value.request.post_data_json == {"key": "Enter", "fingerprint": "still"}
    page.unroute("**/screen")


def answer_requests(rig, person, alex):
    page, sheet = person.page, person.sheet
    request = person.card("Alex wants to run a command")
    person.send(page.get_by_role("complementary"), "help")
    expect(said := page.get_by_text("You: “help”")).to_be_visible()
    person.send(alex, "MOCK_BASH touch refused.txt")
    expect(page).to_have_title("(1) crewcall")
    expect(said).to_be_hidden()
    person.press(page.get_by_role("log"), "More")
    expect(said).to_be_visible()
    if person.device == "phone":
        page.evaluate("() => scrollTo(0, 0)")
        deny, replies = request.get_by_role("button", name="Deny", exact=True), page.get_by_role("log")
        wait_for(
            lambda: (box := deny.bounding_box())["y"] + box["height"] < replies.bounding_box()["y"], "Deny to show"
        )
        request.dispatch_event("touchmove")
        expect(said).to_be_hidden()
        person.press(page.get_by_role("log"), "More")
    person.press(page.locator(".bubble", has=said), "Dismiss")
    person.write(request, "Use the makefile.")
    person.press(request, "Deny")
    wait_for(lambda: "Use the makefile." in results(rig), "the reason to reach the model")

    person.press(alex, "Open Alex")
    person.choose_tab("Review")
    expect(sheet).to_contain_text(re.compile("no uncommitted changes.*Idle"))
    person.send(sheet, "MOCK_BASH touch made.txt")
    expect(sheet).to_contain_text("Needs you")
    person.write(sheet.get_by_role("article"), "Second thoughts")
    person.press(sheet, "Allow")
    expect(sheet.get_by_role("tabpanel")).to_contain_text("made.txt")
    expect(alex).to_contain_text(re.compile("Idle.*Tool finished"))
    person.choose_tab("Screen")
    expect(sheet.locator(".terminal [style*=color]").first).to_be_attached()
    for key in ("Left", "Right", "Up", "Down", "Escape"):
        with page.expect_response(re.compile("/keys$")) as pressed:
            person.press(sheet, f"Press {key}")
        assert pressed.value.ok
    press_enter(person)
    if person.device == "keyboard":
        page.keyboard.press("Escape")
    else:
        page.go_back()
    expect(sheet).to_be_hidden()
    expect(unsent := person.card("Not sent: A reason for Alex")).to_contain_text("Second thoughts")
    person.press(unsent, "Copy")
    person.press(unsent, "Discard")

    person.send(alex, "MOCK_ASK2")
    person.press(person.card("Alex asks, 1 of 2").get_by_role("button", name="Green"))
    person.press((question := person.card("Alex asks, 2 of 2")).get_by_role("checkbox", name="Large"), role="checkbox")
    person.write(question, "Tiny")
    person.write(page.get_by_role("complementary"), "context Alex")
    page.reload()
    expect(question.get_by_role("checkbox", name="Large")).to_be_checked()
    expect(page.get_by_role("textbox", name="Command")).to_have_value("context Alex")
    person.press(question, "Done")
    wait_for(lambda: "Large, Tiny" in results(rig), "the ticks and the words to reach the model")

    expect(alex).to_contain_text("Idle")
    person.send(alex, "MOCK_BASH mkdir built")
    person.press(request, "Always allow…")
    person.confirm("Always allow means", "No")
    person.press(request, "Always allow…")
    person.confirm("Always allow means", "Yes")
    wait_for((rig.projects / "billing-api" / "built").exists, "the command to run")


def fail_and_die(rig, person, alex):
    expect(alex).to_contain_text("Idle")
    person.send(alex, "MOCK_ERROR 400")
    expect(failed := person.card("Alex stopped on an API error")).to_contain_text("mock bad request")
    expect(alex).to_contain_text("Failed")
    person.press(failed, "Try again")
    expect(alex).to_contain_text(re.compile("Idle.*Scripted reply: Please continue"))
    expect(person.page.get_by_text("stopped on an API error")).to_have_count(0)

    person.send(alex, 'MOCK_TOKENS 180000 MOCK_SAY "Measured."')
    expect(alex).to_contain_text(re.compile(r"Idle.*Measured\."))
    person.press(alex, "Check context of Alex")
    expect(alex).to_contain_text("45% used")
    with closing(sqlite3.connect(rig.home / "crewcall.db")) as database:
        os.kill(database.execute("SELECT pid FROM agents WHERE name = 'Alex'").fetchone()[0], signal.SIGKILL)
    expect(alex).to_contain_text("Died")
    person.press_twice(person.card("Alex died"), "Resume Alex")
    expect(alex).to_contain_text(re.compile("Claude Code.* mode.*Idle"))
    expect(person.page.locator("#problem")).to_be_empty()
    wait_for(lambda: "% used" in rig.screen("Alex"), "the resumed status line")
    person.press(alex, "Check context of Alex")
    expect(alex).to_contain_text("45% used")


def lose_an_answer(page, path):
    def swallow(route):
        route.fetch()
        route.abort()

    page.route(f"**/api{path}", swallow, times=1)


def fail_before_the_stream_does(tab):
    """This tab takes the event stream, and learns from a call that the service has gone."""
    tab.route(re.compile("/api/(overview|lifecycle)$"), lambda route: route.abort())
    with tab.expect_event("requestfailed", lambda request: request.url.endswith("/overview")):
        tab.evaluate("() => dispatchEvent(new Event('focus'))")


def restart_and_end(rig, api, person, alex):
    page, tabs = person.page, person.context.pages
    person.write(alex, "MOCK_HOLD long")
    if person.device == "keyboard":
        fail_before_the_stream_does(tabs[-1])
    rig.crash()
    for tab in tabs:
        expect(tab.get_by_text("Lost the service")).to_be_visible()
    tabs[-1].unroute_all()
    person.press(alex, "Send: Message Alex")
    expect(page.get_by_text("nothing was sent")).to_be_visible()
    rig.restart(CREWCALL_PORT=api.base_url.port)
    expect(page.get_by_text("Lost the service")).to_be_hidden()
    expect(page.get_by_text("nothing was sent")).to_be_hidden()
    lose_an_answer(page, "/agents/1/prompts")
    person.press(alex, "Send: Message Alex")
    expect(page.get_by_text("not sure that arrived")).to_be_visible()
    person.press(alex, "Send: Message Alex")
    expect(alex.get_by_role("textbox")).to_have_value("")
    rig.expect_prompt("MOCK_HOLD long")
    assert api.read("/agents/1/context")["percent_used"] == 45
    with closing(sqlite3.connect(rig.home / "crewcall.db")) as database:
        assert database.execute("SELECT count(*) FROM orders WHERE text = 'MOCK_HOLD long'").fetchone() == (1,)

    person.press(alex, "Kill Alex")
    person.confirm("Alex is in mid-task", "No")
    person.press(alex, "Interrupt Alex")
    expect(alex).to_contain_text("Idle")


def dismiss_in_every_tab(person):
    """Tabs that write the same key again and again can keep each other too busy to draw."""
    page, tabs = person.page, person.context.pages
    for tab in tabs:
        tab.evaluate(NOTE_WRITES)
    person.press(page, "Send command")
    person.press(page.locator(".bubble", has_text="context Alex"), "Dismiss")
    for tab in tabs:
        expect(tab.locator(".bubble", has_text="context Alex")).to_be_hidden()
        written = tab.evaluate("() => written")
        assert len(written) == len(set(written))
    assert person.fits_the_screen()


def click_twice(api, person, alex):
    """Betty's card takes the place of Alex's."""
    person.press_twice(person.page, "New Agent")
    expect(person.card("Betty")).to_contain_text("Idle")
    person.page.evaluate("() => window.isUnhurried = true")
    place = (kill := alex.get_by_role("button", name="Kill")).bounding_box()
    kill.dblclick()
    # The click that comes just as Betty's card has moved.
    assert person.page.evaluate(HIT_AS_THE_CARD_GOES, [place["x"] + 5, place["y"] + 5]) != "BUTTON"
    assert [(agent["name"], agent["ending"]) for agent in api.read("/agents")] == [("Betty", False)]


@pytest.mark.parametrize("device", DEVICES)
def test_every_control_of_an_agent(rig, device):
    with chromium() as browser:
        rig.add_project("billing-api")
        api = Api(rig.start(**HTTP_ON))
        api.do("/agents", project_id=api.read("/projects")[0]["id"], mode="plan", prompt="MOCK_PLAN")
        person = Person(browser, rig, device)
        page, alex = person.page, person.card("Alex")
        reject_and_approve(person, alex)
        answer_requests(rig, person, alex)
        fail_and_die(rig, person, alex)
        others = [person.open_tab() for _ in range(6 if device == "desk" else 1)]
        page.bring_to_front()
        restart_and_end(rig, api, person, alex)
        dismiss_in_every_tab(person)
        others.pop().close()
        if device == "desk":
            click_twice(api, person, alex)
        else:
            person.press(alex, "Kill Alex")
        for tab in (page, *others):
            expect(tab.get_by_role("button", name="Resume Alex")).to_be_visible()

        cookies = {cookie["name"]: cookie["value"] for cookie in person.context.cookies()}
        person.press(page, "Sign out")
        for tab in (page, *others):
            expect(tab.get_by_text(f"CREWCALL_HOME={rig.home}")).to_be_visible()
        assert httpx.get(f"{api.address}/api/agents", cookies=cookies, trust_env=False).status_code == 401
        person.write(page, rig.cli("dashboard").stdout.strip())
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        assert not person.faults and "Traceback" not in rig.log


def test_an_agent_on_a_lost_host_is_out_of_reach_and_not_dead(rig):
    with chromium() as browser:
        host = rig.add_host("build", "billing-api")
        rig.start(**HTTP_ON).agent(host="build")
        person = Person(browser, rig, "phone")
        expect(alex := person.card("Alex")).to_contain_text(re.compile("billing-api on build.*Idle"))
        person.send(alex, "MOCK_BASH ls")
        expect(alex).to_contain_text(re.compile("Idle.*Tool finished"))
        host.link.cut()
        person.send(alex, "hello")
        expect(alex).to_contain_text(re.compile("Out of reach.*Last seen idle. 1 message will wait"))
        expect(person.page).to_have_title("crewcall")
        person.press(person.page, "Work")
        expect(person.sheet).to_contain_text("Out of reach: build. This list may lack what is there.")
        person.press(person.sheet, "Close")
        host.link.mend()
        expect(alex).to_contain_text(re.compile("Idle.*Scripted reply: hello"))
        assert not person.faults and "Traceback" not in rig.log


def test_dangers_lost_messages_and_adoption_are_on_the_cards(rig):
    def deliver(seeds, agent, text, event):
        stage = Stage.FAILED if isinstance(event, events.OrderFailed) else Stage.DONE
        order = seeds.store.insert("orders", agent_id=agent.id, kind=Kind.PROMPT, text=text, state=stage, since=0)
        seeds.events.record(replace(event, agent_id=agent.id, order_id=order))

    with chromium() as browser:
        rig.add_project("billing-api")
        api = Api(rig.start(**HTTP_ON))
        with seeding(rig, api.read("/projects")[0]["id"]) as seeds:
            seeds.request(alex := seeds.agent(State.WORKING), "Bash", command="rm -rf cache")
            for text in ("first", "second", "third"):
                deliver(seeds, alex, text, events.OrderFailed(cause="It died."))
            for text in ("second", "hello"):
                deliver(seeds, alex, text, events.OrderReceived())
            seeds.agent(State.IDLE, profile=Profile(adopted=True))
        person = Person(browser, rig, "desk")
        expect(person.card("Alex wants to run a command")).to_contain_text("Careful: it deletes files.")
        expect(lost := person.card("2 messages were not delivered to Alex")).to_contain_text(
            "It died. Your message: first Your message: third"
        )
        person.press(lost, "Dismiss")
        expect(person.page).to_have_title("(1) crewcall")
        expect(betty := person.card("Betty")).to_contain_text("adopted")
        expect(betty.get_by_role("button", name="Check context")).to_be_hidden()
        person.press(betty, "Kill Betty")
        person.confirm("Betty is a session in your own tmux", "No")
        assert not person.faults
