"""A person at the dashboard, and states that are quicker to store than to bring about."""

import json
import time
from contextlib import closing, contextmanager

from playwright.sync_api import expect

from bridge.channels.web.sign_in import new_link
from core.agents import Profile, Reason, State
from core.agents.roster import Roster
from core.agents.turns import Turns
from core.plans.board import arrange
from core.plans.records import PlanRecords
from core.projects import Projects
from core.store import EventLog, Store
from core.teammates.records import TeammateRecords
from core.teammates.teammate import Outcome, TeamPart

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}
DESK = {"viewport": {"width": 1280, "height": 860}}
DEVICES = {"phone": PHONE, "desk": DESK, "keyboard": DESK}
# The page's buttons rest for 0.6 s after they have moved or been pressed, which would be most of a test's time.
# An error line's 20 s and a silent stream's 40 s never end: a slow test misses no line, and no timeout hides a fault.
_HURRY = """{ const wait = setTimeout;
  window.setTimeout = (step, ms, ...rest) => [20000, 40000].includes(ms) ? 0
    : wait(step, ms === 600 && !window.isUnhurried ? 15 : ms, ...rest); }"""
_KEY_TOWARDS = """(node) => node === document.activeElement ? null
  : node.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING ? "Shift+Tab" : "Tab" """
_NO_SETTLING = """const rules = new CSSStyleSheet();
rules.replaceSync(".settling { pointer-events: auto !important; }");
document.adoptedStyleSheets = [rules];"""
_SHOWS_FOCUS = """(node) => [node, node.parentElement].some((one) => getComputedStyle(one).outlineStyle === "solid")"""


class Person:
    """Clicks on a phone or at a desk, or uses the keyboard alone."""

    def __init__(self, browser, rig, device, *, is_hasty=False, **options):
        """A hasty one does not wait for buttons that have just appeared to take clicks."""
        self.device, self.faults = device, []
        self.context = browser.new_context(**DEVICES[device], reduced_motion="reduce", **options)
        self.context.set_default_timeout(60_000)
        self.context.add_init_script(_HURRY)
        self.context.on("weberror", lambda fault: self.faults.append(fault.error))
        self.context.on("console", lambda line: "Content Security" in line.text and self.faults.append(line.text))
        # Quick taps on one spot would count as a double click.
        if is_hasty and device == "desk":
            self.context.add_init_script(_NO_SETTLING)
        self.page = self.open_tab(new_link(rig.home, (rig.home / "http-address").read_text()))

    def open_tab(self, address=None):
        page = self.context.new_page()
        page.goto(address or self.page.url)
        expect(page.locator("#version")).to_contain_text("crewcall")
        return page

    def card(self, name):
        return self.page.get_by_role("main").get_by_role("article", name=name, exact=True)

    @property
    def sheet(self):
        return self.page.locator("#sheet")

    def press(self, within, name=None, role="button"):
        control = within.get_by_role(role, name=name, exact=True) if name else within
        if self.device == "keyboard":
            self.tab_to(control)
            self.page.keyboard.press("Space" if role == "checkbox" else "Enter")
        else:
            control.click()

    def press_twice(self, within, name):
        """By keyboard once, since a second Enter is a press of its own."""
        control = within.get_by_role("button", name=name, exact=True)
        self.press(control) if self.device == "keyboard" else control.dblclick()

    def write(self, within, words):
        box = within.get_by_role("textbox").last
        if self.device == "keyboard":
            self.tab_to(box)
            self.page.keyboard.insert_text(words)
        else:
            box.fill(words)

    def send(self, within, words):
        expect(within.locator("form").last).not_to_have_attribute("aria-disabled", "true")
        self.write(within, words)
        self.press(within.get_by_role("button", name="Send").last)

    def confirm(self, question, answer):
        dialog = self.page.locator("#confirm")
        expect(dialog).to_contain_text(question)
        self.press(dialog.get_by_role("button", name=answer))

    def choose_tab(self, name):
        if self.device != "keyboard":
            return self.press(self.sheet, name, "tab")
        self.tab_to(current := self.sheet.get_by_role("tab", selected=True))
        names = self.sheet.get_by_role("tab").all_inner_texts()
        for _ in range((names.index(name) - names.index(current.inner_text())) % len(names)):
            self.page.keyboard.press("ArrowRight")
        return None

    def fits_the_screen(self):
        return self.page.evaluate("() => document.documentElement.scrollWidth") <= self.page.viewport_size["width"]

    def tab_to(self, control):
        expect(control).to_be_visible()
        expect(control).to_be_enabled()
        for _ in range(200):
            if (key := control.evaluate(_KEY_TOWARDS)) is None:
                assert control.evaluate(_SHOWS_FOCUS), f"{control} does not show that it has the focus"
                return
            self.page.keyboard.press(key)
        raise AssertionError(f"Tab does not reach {control}")


class Seeds:
    """Writes to a running service's store. It launches no agent of these while its coordinator is stopped."""

    def __init__(self, rig, store, project_id):
        self.rig, self.store, self.events = rig, store, EventLog(store)
        self.project = Projects(store).get(project_id)
        self.roster, self.plans = Roster(store, self.events), PlanRecords(store)
        self.teammates = TeammateRecords(store, self.events, lambda teammate: None)

    def agent(self, state, task=None, reply=None, reason=None, profile=None, **columns):
        agent = self.roster.enlist(self.project, self.project.path, str(self.rig.socket), None, profile or Profile())
        self.roster.note(agent, task=task, ready_at=time.time(), **columns)
        if reply:
            Turns(self.store, self.events).add_from_hook(agent, "assistant", reply, time.time())
        self.roster.move(agent, state, reason)
        return agent

    def request(self, agent, tool, **given):
        payload = json.dumps({"tool_name": tool, "tool_input": given})
        self.store.insert("requests", agent_id=agent.id, hook="seeded", payload=payload, asked_at=time.time())
        self.roster.move(agent, State.WAITING, Reason.REQUEST)

    def teammate(self, role, task, outcome: Outcome | None = None, part=TeamPart.ALONE, **columns):
        number = len(self.store.all("SELECT id FROM teammates"))
        teammate = self.teammates.add(
            task=task,
            folder=self.project.path,
            task_id=f"{role}-{number}",
            project_id=self.project.id,
            role=role,
            part=part,
            settled=True,
            **columns,
        )
        if outcome:
            self.teammates.finish(teammate, outcome)
        return teammate

    def plan(self, *tasks, **columns):
        """With no capacity, so that none of its tasks starts."""
        names = {"file": "docs/plans/invoice-export.md", "branch": "crewcall/invoice-export-for-all-customers-4f2a"}
        plan = self.plans.add(arrange(tasks), b"", capacity=0, project_id=self.project.id, context="", **names)
        if columns:
            self.plans.note(plan, **columns)
        return plan


@contextmanager
def seeding(rig, project_id):
    with closing(Store(rig.home / "crewcall.db")) as store, store.transaction():
        yield Seeds(rig, store, project_id)
