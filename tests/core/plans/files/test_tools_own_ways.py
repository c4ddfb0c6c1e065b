import json
from pathlib import Path

import pytest

from core.plans.files import PlanUnreadable, ToolState, checklist, find_plans, read_plan, read_tool_state, tick
from tests.core.plans.files.test_formats import SAMPLES, read, sample, waits
from tests.core.plans.files.test_places import create

SUPERPOWERS = "docs/superpowers/plans/2026-03-01-export.md"


def done(name, text, **beside):
    files = {Path("/project", file): content for file, content in beside.items()}
    state = read_tool_state(Path("/project", name), files.get)
    return {task.id: task.done for task in read_plan(text.encode(), name, state).tasks}


def test_task_headings_are_the_tasks_and_their_boxes_are_steps():
    plan = sample("superpowers.md")
    assert waits(plan) == {"1": "", "2": "1", "3": "2"}
    assert [(task.title, task.done) for task in plan.tasks][::2] == [
        ("Writer protocol", True),
        ("Download route", False),
    ]
    assert all(part in plan.tasks[1].details for part in ("Step 2: Commit", "Only an example", "Quoting"))
    assert "Customers download" in plan.context and "Nothing is missing" in plan.context
    assert "subagent" not in plan.context

    content = (SAMPLES / "superpowers.md").read_bytes()
    assert tick(content, SUPERPOWERS, "2") == content.replace(b"[ ] **Step", b"[x] **Step")
    assert tick(content, SUPERPOWERS, "3") == content.replace(b"Download route", b"Download route (done)")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Task 1: a\n- [ ] test\n- [ ] commit\n## **Task 2** — b\n1. [ ] test\n", {"1": "", "2": "1"}),
        ("## Task 1: a\n- [ ] T001 test\n- [ ] T002 code\n", {"T001": "", "T002": "T001"}),
        ("- [ ] Task 1: a\n- [ ] Task 2: b\n\n## Task 1: a\n\nHow.\n", {"1": "", "2": "1"}),
        ("- [ ] a\n- [ ] b\n\n## Task 1 notes\n## Task overview\n", {"1": "", "2": "1"}),
        (
            "### Wave 1\n#### Task 1.1: a\n#### Task 1.2: b\n### Wave 2\n#### Task 2.1: c\n",
            {"1.1": "", "1.2": "", "2.1": "1.1 1.2"},
        ),
        (
            "| ID | Task | Dependencies |\n|-|-|-|\n| T1 | a | None |\n| T2 | b | - |\n| **T3** | c | T1, T2 |\n",
            {"T1": "", "T2": "", "T3": "T1 T2"},
        ),
    ],
)
def test_what_the_tasks_are_and_that_each_can_be_ticked_alone(text, expected):
    plan = read(text)
    assert waits(plan) == expected
    for task in plan.tasks:
        after = read_plan(tick(text.encode(), "PLAN.md", task.key), "PLAN.md").tasks
        assert [(one.title, one.done) for one in after] == [(one.title, one is task) for one in plan.tasks]


def test_a_heading_is_done_by_a_mark_at_either_end_or_by_its_status():
    plan = read("## ✅ Task 1: a\n## Task 2: b ✅ DONE\n## Task 3: c\n**Status**: Completed\n## Task 4: Show ✓ here\n")
    assert [task.done for task in plan.tasks] == [True, True, True, False]


def test_a_run_that_began_with_steps_as_its_tasks_can_still_tick_them():
    text = b"### Task 1: a\n- [ ] **Step 1: b**\n### Task 2: c\n- [ ] **Step 1: d**\n- [ ] **Step 2: e**\n"
    assert tick(text, "PLAN.md", "1~2", ToolState(reads_headings=False)) == text.replace(
        b"[ ] **Step 1: d", b"[x] **Step 1: d"
    )


def test_state_files_say_what_is_done():
    text = "### Task 1: a\n### Task 2: b\n"
    ledger = f"# SDD ledger — plan: {SUPERPOWERS}\nTask 1: complete (review clean)\nTask 2: fix round 1\n"
    listed = json.dumps({"tasks": [{"id": 0, "subject": "Task 1: a", "status": "completed"}, {"subject": "Task 2"}]})
    for beside in ({".superpowers/sdd/2026-03-01-export/progress.md": ledger}, {f"{SUPERPOWERS}.tasks.json": listed}):
        assert done(SUPERPOWERS, text, **beside) == {"1": True, "2": False}
    anothers = {".superpowers/sdd/progress.md": ledger.replace("export", "import"), f"{SUPERPOWERS}.tasks.json": "[1"}
    assert done(SUPERPOWERS, text, **anothers) == {"1": False, "2": False}

    state = json.dumps({"tasks": [{"id": "PS_1_T1", "status": "succeeded"}, {"id": "PS_1_T2", "status": "blocked"}]})
    assert done(
        "_AiDevLog/Plans/ps_1/plan.md",
        "- [ ] **ps_1_T1**: a\n- [ ] **ps_1_T2**: b\n",
        **{"_AiDevLog/Plans/ps_1/tasks.json": state},
    ) == {"ps_1_T1": True, "ps_1_T2": False}


def test_task_master_runs_and_ticks_its_current_tag():
    name, config = ".taskmaster/tasks/tasks.json", {".taskmaster/config.json": '{"global": {"defaultTag": "b"}}'}
    text = json.dumps({tag: {"tasks": [{"id": tag}]} for tag in ("master", "a", "b")})
    assert done(name, text, **config, **{".taskmaster/state.json": '{"currentTag": "a"}'}) == {"a": False}
    assert done(name, text, **config) == {"b": False}
    assert done(name, text, **{".taskmaster/state.json": '{"currentTag": "gone"}'}) == {"master": False}
    assert json.loads(tick(text.encode(), name, "a", ToolState("a")))["a"]["tasks"][0]["status"] == "done"


def test_dated_plans_are_found_newest_first(tmp_path):
    plans = create(tmp_path, "docs/superpowers/plans/2026-04-01-b.md", SUPERPOWERS, "docs/plans/2025-01-01-c.md")
    create(tmp_path, "docs/plans/2025-01-01-c-design.md", "docs/plans/pricing.md", "docs/superpowers/specs/a.md")
    assert find_plans(tmp_path) == plans


@pytest.mark.parametrize("task", ["- [ ] T{} Work\n", "### Task {}: Work\n"])
def test_far_too_many_tasks_are_refused_by_the_files_beginning(task, monkeypatch):
    parsed, parse = [], checklist.markdown_lines
    monkeypatch.setattr(checklist, "markdown_lines", lambda text: parsed.append(text.count("\n")) or parse(text))
    with pytest.raises(PlanUnreadable, match="5,000 tasks at line 5001"):
        read("".join(map(task.format, range(50_000))))
    assert sum(parsed) < 6000
