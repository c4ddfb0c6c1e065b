import json
import re
import sqlite3
from contextlib import closing

import pytest

from tests.rig.glm import Answer
from tests.rig.waiting import wait_for
from tests.upgrade import released, stored


def shown(rig, words):
    return next(message for message in rig.phone.messages if words in message.text)


def check_patch_memory_and_schedule(rig, glm):
    phone, project = rig.phone, rig.projects / "zephyr"
    phone.tap(shown(rig, "A patch from the coder"), "Apply")
    phone.expect("The patch from the coder in zephyr is applied")
    assert (project / "NOTES.md").read_text() == "notes\n"

    glm.script("how", Answer("In cents."))
    phone.ask("/teammate coder zephyr how is money kept in the notes", "In cents.")
    recalled = glm.asked("how")[0].system
    assert "Money is kept in cents" in recalled and "write the notes" in recalled

    rig.stop()
    with closing(sqlite3.connect(rig.home / "crewcall.db")) as database, database:
        database.execute("UPDATE facts SET value = json_set(value, '$.due_at', 1) WHERE key = 'timetable:digest'")
    phone.catch_up()
    rig.restart()
    phone.expect(re.compile("tasks? done|teammates? done"))
    assert "Traceback" not in rig.log


def check_plan_is_done(rig):
    project = rig.projects / "zephyr"
    rig.phone.expect(re.compile("The zephyr plan is done: 3 tasks in "), timeout=90)
    branch = min(rig.git(project, "branch", "--list", "--format=%(refname:short)", "crewcall/*").split(), key=len)
    files = rig.git(project, "ls-tree", "--name-only", branch).split()
    assert files == ["PLAN.md", "README.md", "T1.txt", "T2.txt", "T3.txt"]


@pytest.mark.skipif(not released.has_history(), reason="This clone does not have the released commit")
def test_the_releases_running_agents_and_data_carry_on(rig, glm):
    phone = rig.phone
    tasks = released.work_until_the_upgrade(rig, glm)
    pid = rig.claude_pid("Alex")
    phone.catch_up()
    rig.restart()

    assert "Allowed" in phone.tap(shown(rig, "Alex wants to run"), "Allow")
    rig.expect_prompt("and then this")
    phone.expect("Alex: ")
    assert (rig.projects / "billing-api/allowed.txt").exists()
    phone.tap(phone.ask("tell Alex MOCK_BASH touch refused.txt", "touch refused.txt"), "Deny")
    phone.expect("Alex: Tool finished: The user denied")
    phone.say("tell Alex MOCK_HOLD long")
    rig.expect_prompt("MOCK_HOLD long")
    phone.ask("interrupt Alex", "Alex is interrupted")
    assert rig.claude_pid("Alex") == pid
    assert json.dumps([prompt.texts for prompt in rig.model.prompts]).count("and then this") == 1

    rig.model.release("T2")
    check_plan_is_done(rig)
    assert sorted(tasks.values()) == ["T1", "T2", "T3"]
    check_patch_memory_and_schedule(rig, glm)
    phone.ask("kill Alex", "Alex has ended")


def test_the_releases_stored_home_opens_whole(rig, glm):
    phone = rig.phone
    stored.restore(rig)
    tasks = released.play_plan_tasks(rig)
    rig.model.release("T2")
    rig.start(**glm.settings)

    assert "and then this" in phone.expect("This was not delivered").text
    assert "no longer open" in phone.tap(shown(rig, "Alex wants to run"), "Allow")
    phone.ask("bring Alex back", "Alex is ready in billing api", 60)
    with closing(sqlite3.connect(rig.home / "crewcall.db")) as database:
        assert ("Scripted reply: remember the invoices",) in database.execute("SELECT text FROM turns")

    check_plan_is_done(rig)
    assert sorted(tasks.values()) == ["T2", "T3"]
    wait_for(lambda: list(rig.panes().values()) == ["Alex"], "the plan's agents to end")
    check_patch_memory_and_schedule(rig, glm)
