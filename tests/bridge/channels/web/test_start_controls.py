"""Starting agents, plans and teammates, and adopting, in Chromium with the real service."""

import json
import re

from playwright.sync_api import expect

from tests.rig.dashboard import DEVICES, Person
from tests.rig.glm import Answer
from tests.rig.web import HTTP_ON, Api, chromium, refusal


def open_form(person, tab):
    person.press(person.page.get_by_role("navigation"), "New…")
    person.choose_tab(tab)
    return person.sheet


def pick(person, label, words, within=None):
    select = (within or person.sheet).get_by_role("combobox", name=label, exact=True)
    expect(select).to_contain_text(words)
    if person.device == "keyboard":
        person.tab_to(select)
        for key in ("Home", *["ArrowDown"] * select.locator("option").all_text_contents().index(words)):
            person.page.keyboard.press(key)
    else:
        select.select_option(label=words)
    expect(select.locator("option:checked")).to_have_text(words)


def press_new_agent(person):
    """The call is caught, since an agent would only cost time."""
    header, calls = person.page.get_by_role("banner"), []
    person.page.route("**/api/agents", lambda route: (calls.append(route.request), route.fulfill(status=204)))
    pick(person, "Project", "billing-api", header)
    if has_kinds := person.device != "phone":
        pick(person, "Kind of agent", "Codex", header)
    with person.page.expect_response("**/api/agents"):
        person.press_twice(header, "New Agent")
    person.page.unroute("**/api/agents")
    assert [call.post_data_json["kind"] for call in calls] == ["codex" if has_kinds else None]


def start_an_agent(rig, api, person, task):
    sheet = open_form(person, "Agent")
    pick(person, "Project", "zephyr")
    person.write(sheet, task)
    pick(person, "Mode", "Accept edits")
    person.press(sheet.get_by_role("checkbox", name="In its own worktree"), role="checkbox")
    person.page.reload()
    open_form(person, "Agent")
    expect(sheet).to_contain_text("It will edit, move and delete project files without asking.")
    person.press_twice(sheet, "Start the agent")
    expect(sheet).to_be_hidden()
    agent = max(api.read("/agents"), key=lambda one: one["id"])
    expect(person.card(agent["name"])).to_contain_text(re.compile("accept edits mode.*Idle.*Tool finished"))
    assert api.read(f"/work/agent:{agent['id']}")["files"][0]["path"] == f"{person.device}.txt"
    assert not rig.git(rig.projects / "zephyr", "status", "--porcelain", "*.txt")
    return agent


def start_a_plan_and_a_teammate(rig, glm, person):
    plan, device = rig.projects / "zephyr" / f"plan-{person.device}.md", person.device
    plan.write_text(f"- [ ] Survey the {device}\n")
    sheet = open_form(person, "Plan")
    pick(person, "Plan file", plan.name)
    pick(person, "Kind", "Codex")
    with person.page.expect_response(re.compile(r"\?kind=codex$")):
        person.press(sheet, "Show the plan")
    expect(yes := sheet.get_by_role("button", name="Yes, start")).to_be_visible()
    pick(person, "Kind", "As the plan says")
    expect(yes).to_be_hidden()
    person.press(sheet, "Show the plan")
    expect(sheet).to_contain_text(re.compile(f"has 1 task to do.*Survey the {device}", re.DOTALL))
    assert person.fits_the_screen()
    person.press(sheet, "Yes, start")
    expect(card := person.card("The zephyr plan").filter(has_text=plan.name)).to_contain_text("1 of 1 done")
    person.press(card, "Review")
    expect(sheet.get_by_role("tabpanel").get_by_role("button")).to_have_text(["Check", "Merge", "Pull request"])
    person.press(sheet, "Close")

    open_form(person, "Teammate")
    pick(person, "Role", "Reviewer")
    person.press(sheet, "Start the teammate")
    expect(sheet).to_contain_text("A teammate needs a task.")
    person.write(sheet, f"Review on the {device}")
    person.press(sheet, "Start the teammate")
    expect(person.card("Reviewer in zephyr").filter(has_text=f"Review on the {device}")).to_contain_text("Done.")
    assert len(glm.asked(f"Review on the {device}")) == 1


def bring_back(api, person, agent):
    api.until(f"/agents/{agent['id']}", lambda now: now["state"] == "ended")
    person.press(person.page.get_by_role("navigation"), "Work")
    person.press(person.sheet.get_by_role("article").filter(has_text=f"{person.device}.txt"), "Bring back")
    expect(person.sheet).to_be_hidden()
    assert api.read(f"/agents/{agent['id']}")["state"] != "ended"


def adopt(api, person, left):
    sessions = api.until("/sessions", lambda sessions: len(sessions) == left)
    person.press(
        open_form(person, "Adopt")
        .get_by_role("article")
        .filter(has_text=f"pane {sessions[0]['pane']}")
        .get_by_role("button")
    )
    expect(person.sheet).to_be_hidden()
    assert max(api.read("/agents"), key=lambda one: one["id"])["folder"] == sessions[0]["folder"]
    assert refusal(api.post(f"/api/sessions/{sessions[0]['id']}/adopt")) == (404, "not_found")


def test_everything_is_started_from_the_page(rig, own_tmux, glm):
    with chromium() as browser:
        rig.add_kind("codex")
        rig.add_project("billing-api")
        glm.otherwise = lambda request: Answer("Done.\nCREWCALL: done")
        rig.start(**HTTP_ON, **glm.settings, CREWCALL_PLAN_ROLE="researcher")
        api = Api(rig)
        for _ in DEVICES:
            own_tmux.run("claude --permission-mode default")
        for done, device in enumerate(DEVICES):
            person = Person(browser, rig, device, is_hasty=True)
            press_new_agent(person)
            agent = start_an_agent(rig, api, person, f"MOCK_BASH touch {device}.txt")
            api.delete(f"/api/agents/{agent['id']}")
            start_a_plan_and_a_teammate(rig, glm, person)
            bring_back(api, person, agent)
            adopt(api, person, len(DEVICES) - done)
            assert not person.faults
            person.context.close()


def test_a_host_is_named_or_left_to_the_service(rig, glm):
    with chromium() as browser:
        rig.add_project("zephyr")
        build = rig.add_host("build", "zephyr")
        build.write(".claude/settings.json", json.dumps({"permissions": {"allow": ["Bash"]}}))
        rig.start(**HTTP_ON, **glm.settings)
        api = Api(rig)
        for device, host in (("desk", "local"), ("phone", "The least busy"), ("keyboard", "build")):
            person = Person(browser, rig, device)
            sheet = open_form(person, "Agent")
            pick(person, "Host", host)
            pick(person, "Kind", "Claude Code on GLM" if host == "local" else "Claude Code")
            person.press(sheet, "Start the agent")
            expect(sheet).to_be_hidden()
            person.context.close()
        agents = api.until("/agents", lambda agents: all(agent["state"] == "idle" for agent in agents))
        assert [(one["host"], one["glm"]) for one in agents] == [("local", True), ("build", False), ("build", False)]

        api.do("/agents/2/prompts", text="MOCK_BASH touch made.txt")
        api.until("/work", lambda works: [(work["host"], work["uncommitted"]) for work in works] == [("build", 1)])
        build.link.cut()
        api.until("/work", lambda works: works[0]["is_out_of_reach"])
