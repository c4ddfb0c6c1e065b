import re

import pytest
from playwright.sync_api import expect

from core import events
from core.agents import Reason, State
from core.errors import CrewError
from core.plans.board import Task, TaskStatus
from core.teammates.teammate import Outcome, Patch, Status, TeamPart
from tests.rig.dashboard import DEVICES, Person, seeding
from tests.rig.waiting import wait_for
from tests.rig.web import HTTP_ON, Api, chromium

LONG_TITLE = "Add the download route, " + "and test that an unknown invoice gives 404 " * 4 + "for everyone"
MICROPHONE = ("--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream")
# As on an iPhone's home screen, where the badge shows only once the page may notify.
INSTALLED = """navigator.standalone = true;
window.Notification = { permission: "default", requestPermission: async () => (Notification.permission = "granted") };
navigator.setAppBadge = async (number) => Notification.permission === "granted" && (window.badge = number);"""


def new_file(name):
    return Patch(f"--- /dev/null\n+++ b/{name}\n@@ -0,0 +1 @@\n+work\n".encode(), (name,))


def seed(seeds):
    plan = seeds.plan(
        Task(
            "1", "T1", "Models", status=TaskStatus.BLOCKED, question="Which one?", account="I found SQLite and MySQL."
        ),
        Task("2", "T2", "Writer", status=TaskStatus.FAILED, error="see above", account="No csv2.", evaluated=True),
        Task("3", "T3", "Fonts", status=TaskStatus.BLOCKED, question="May I buy one?"),
        Task("4", "T4", LONG_TITLE, status=TaskStatus.BLOCKED, question="Where?"),
        status="paused",
        why="A usage limit was hit.",
    )
    worker = seeds.teammate("tester", "You are doing one task", Outcome("No csv2.\nCREWCALL: failed see above"))
    seeds.store.insert("plan_runs", plan_id=plan.id, key="2", phase="over", teammate_id=worker.id)
    seeds.teammate("coder", "Rename things", Outcome("", new_file("half.txt"), "It ran out of time."))
    seeds.teammate("writer", "Write notes", Outcome("I wrote them.", new_file("NOTES.md")))
    seeds.teammate("planner", "Plan it", Outcome("Planned.", new_file("PLAN.txt")))
    lead = seeds.teammate("reviewer", "Audit each module", part=TeamPart.LEAD)
    seeds.teammates.move(lead, Status.RUNNING)
    member = seeds.teammate("reviewer", "Audit one", part=TeamPart.SUBTASK, lead_id=lead.id)
    seeds.teammates.pause(member, CrewError("The quota is spent.", "It resets at 07:49."))
    dead = seeds.agent(State.WORKING, "the nightly export")
    order = seeds.store.insert("orders", agent_id=dead.id, kind="prompt", text="Then deploy", state="failed", since=0)
    seeds.events.record(events.OrderFailed(agent_id=dead.id, order_id=order, cause="Alex has ended."))
    seeds.roster.move(dead, State.ENDED, Reason.DIED)


def answer_at_start_up(rig, person):
    with seeding(rig, 1) as seeds:
        seeds.agent(State.WAITING, reason=Reason.TRUST)
        stuck = seeds.agent(State.WAITING, reason=Reason.DIALOG)
    person.page.reload()
    person.press(person.card("Cleo is showing a dialog"), "Show the screen")
    expect(person.sheet.get_by_role("tab", selected=True)).to_have_text("Screen")
    person.press(person.sheet, "Close")
    with seeding(rig, 1) as seeds:
        seeds.roster.move(stuck, State.ENDED, Reason.KILLED)
    with person.page.expect_response(re.compile("/trust$")) as answered:
        person.press(trust := person.card("Betty asks: do you trust this folder?"), "Yes, trust it")
    assert answered.value.ok and answered.value.request.post_data_json == {"trusted": True}
    person.press(trust, "No, don't start")
    expect(person.page.get_by_role("button", name="Resume Betty")).to_be_visible()


def steer_the_plan(api, person):
    page, plan = person.page, person.card("The zephyr plan")
    expect(paused := person.card("The zephyr plan is paused")).to_contain_text("A usage limit was hit.")
    expect(person.card("Tester in zephyr")).to_contain_text(re.compile("Reported failure.*Plan: Writer"))
    expect(failed := person.card("“Writer” has failed")).to_contain_text(re.compile(r"No csv2\.\s+see above"))
    person.write(failed, "Use csv.")
    person.press(failed, "Retry")
    expect(page.get_by_text("Noted, but the plan is paused")).to_be_visible()
    person.press(paused, "Cancel the plan…")
    person.confirm("Cancel the zephyr plan?", "No")
    person.press(paused, "Resume")
    expect(page.get_by_text("plan is paused")).to_have_count(0)

    expect(blocked := person.card("“Models” is blocked")).to_contain_text("I found SQLite and MySQL.")
    person.send(blocked, "SQLite")
    person.press(person.card("“Fonts” is blocked"), "Skip it…")
    person.confirm("Skip “Fonts”?", "Yes")
    expect(plan).to_contain_text("0 of 4 done, 1 skipped")
    person.press(plan, "Pause")
    expect(page.get_by_role("log")).to_contain_text("plan is paused")
    person.press(plan, "Resume")
    expect(page.get_by_role("log")).not_to_contain_text("plan is paused")

    person.press(plan, "Tasks")
    expect(person.sheet).to_contain_text(LONG_TITLE)
    person.press(person.sheet, "Close")
    if person.device != "keyboard":
        person.press(plan.get_by_role("listitem").filter(has_text="T4"))
        expect(person.sheet.get_by_text(LONG_TITLE)).to_be_in_viewport()
        person.press(person.sheet, "Close")
    person.press(plan, "Cancel")
    person.confirm("Cancel the zephyr plan?", "Yes")
    expect(plan).to_contain_text("T4 · Cancelled")
    assert api.read("/plans/1")["status"] == "cancelled"


def decide_on_patches(project, person):
    sheet, unfinished = person.sheet, person.card("The coder failed, and left an unfinished patch")
    expect(unfinished).to_contain_text("It ran out of time.")
    person.press(unfinished, "Review")
    expect(sheet.get_by_role("tabpanel")).to_contain_text("+++ b/half.txt")
    for tab, shown in {"Task": "Rename things", "Answer": "It ran out of time.", "Reasoning": "Nothing"}.items():
        person.choose_tab(tab)
        expect(sheet.get_by_role("tabpanel")).to_contain_text(shown)
    person.press(sheet, "Apply…")
    person.confirm("did not finish", "No")
    person.press(sheet, "Discard")
    expect(sheet).to_contain_text("Its unfinished patch was discarded")
    person.press(sheet, "Close")

    (project / "NOTES.md").write_text("mine\n")
    person.press(person.card("The writer offers a patch"), "Apply")
    expect(refused := person.card("The writer's patch did not apply")).to_contain_text("NOTES.md: already exists")
    (project / "NOTES.md").unlink()
    person.press(refused, "Try again")
    expect(person.card("Writer in zephyr")).to_contain_text("Its patch is applied")
    assert (project / "NOTES.md").read_text() == "work\n" and not (project / "half.txt").exists()


def discard_a_recording(person):
    bar = person.page.get_by_role("complementary")
    person.press(microphone := bar.get_by_role("button", name="Speak a command"))
    expect(microphone).to_have_attribute("aria-pressed", "true")
    person.page.keyboard.press("Escape") if person.device == "keyboard" else person.press(bar, "Discard")
    expect(microphone).to_have_attribute("aria-pressed", "false")


@pytest.mark.parametrize("device", DEVICES)
def test_every_control_of_plans_and_teammates(rig, device):
    with chromium(*MICROPHONE) as browser:
        project = rig.add_project("zephyr")
        api = Api(rig.start(**HTTP_ON))
        with seeding(rig, api.read("/projects")[0]["id"]) as seeds:
            seed(seeds)
        person = Person(browser, rig, device)
        page, called = person.page, []
        page.add_init_script(INSTALLED)
        page.on("request", lambda request: called.append(request.url))
        expect(page).to_have_title("(10) crewcall")
        page.keyboard.type("/status")
        expect(page.get_by_role("textbox", name="Command")).to_have_value("status")
        assert page.evaluate("() => scrollY") == 0
        discard_a_recording(person)
        assert person.fits_the_screen()
        expect(lost := person.card("A message was not delivered to Alex")).to_contain_text("Your message: Then deploy")
        person.press(lost, "Dismiss")
        person.press(person.card("Alex died in mid-task"), "Dismiss")
        answer_at_start_up(rig, person)
        expect(page).to_have_title("(8) crewcall")
        person.press(page, "Show the badge")
        wait_for(lambda: page.evaluate("() => window.badge") == 8, "the badge")
        steer_the_plan(api, person)
        decide_on_patches(project, person)
        wait_for(lambda: page.evaluate("() => window.badge") == 1, "the badge to count down")

        expect(team := person.card("Team in zephyr")).to_contain_text(re.compile("Paused.*It resets at 07:49"))
        person.press(page, "Stop")
        person.confirm("That ends 1 teammate.", "No")
        person.press(team, "Cancel")
        person.confirm("Cancel the team?", "Yes")
        expect(team).to_contain_text("Cancelled")
        person.press(page, "Stop")
        person.press(page, "Start")
        expect(page.get_by_text("Active", exact=True)).to_be_visible()
        page.get_by_role("button", name="Sign out").scroll_into_view_if_needed()
        if device != "keyboard":
            person.press(page, "Go to what needs you: 1")
            expect(person.card("The planner offers a patch")).to_be_in_viewport()

        newcomer = Person(browser, rig, device).page
        expect(newcomer).to_have_title("(1) crewcall")
        expect(newcomer.get_by_role("log")).to_be_empty()
        manifest = person.context.new_cdp_session(page).send("Page.getAppManifest")
        assert not manifest["errors"] and manifest["manifest"]["display"] == "kStandalone"
        assert all(
            api.get(icon["url"], headers={"authorization": ""}).is_success for icon in manifest["manifest"]["icons"]
        )
        assert f"{api.address}/api/say" not in called
        assert not person.faults and "Traceback" not in rig.log
