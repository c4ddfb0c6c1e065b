import re

from bridge.demo.script import Reply, tool
from tests.rig.rig import START_UP_SECONDS
from tests.rig.waiting import wait_for

PLAN = """Agent: gemini

- [ ] T1: [P] Write the reader [Claude]
- [ ] T2: [P] Write the writer [Codex]
- [ ] T3: [P] Write the manual
"""


def test_one_plan_runs_a_task_on_each_kind(rig):
    for kind in ("codex", "gemini"):
        rig.add_kind(kind)
    project, phone, keys, tapped = rig.add_project("zephyr"), rig.phone, {}, set()
    (project / "PLAN.md").write_text(PLAN)

    def work(prompt):
        if found := prompt.purpose == "turn" and re.search(r"Your task is (\w+): ", prompt.prompt):
            keys[found[1]] = prompt.api_key
            return Reply([tool("Bash", {"command": f"touch {found[1]}.txt", "description": "Write"})])
        return "Written.\n\nCREWCALL: done" if prompt.tool_results else None

    rig.model.reply_with(work)
    rig.start()
    offer = phone.ask("run the plan for zephyr", "on Claude, Codex and Gemini. Start it?")
    assert "T3 Write the manual (Gemini)" in offer.text
    phone.tap(offer, "Yes")

    def allow_until_done():
        for message in phone.messages:
            if "Allow" in message.buttons and message.id not in tapped:
                tapped.add(message.id)
                phone.tap(message, "Allow")
        return any("The zephyr plan is done: 3 tasks" in message.text for message in phone.messages)

    wait_for(allow_until_done, "the plan to be done", 4 * START_UP_SECONDS)
    rig.remember_processes()

    branch = min(rig.git(project, "branch", "--list", "--format=%(refname:short)", "crewcall/*").split(), key=len)
    assert {"T1.txt", "T2.txt", "T3.txt"} <= set(rig.git(project, "ls-tree", "--name-only", branch).split())
    assert "ant" in keys["T1"] and "gemini" in keys["T3"] and len(set(keys.values())) == 3
