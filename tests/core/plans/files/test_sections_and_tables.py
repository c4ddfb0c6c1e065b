import pytest

from core.plans.files import markdown_plan as markdown
from core.plans.files.plan_file import PlanUnreadable, ToolState
from core.plans.files.reading import read_plan, tick
from tests.core.plans.files.test_formats import SAMPLES, read, sample, waits

SUPERPOWERS = "docs/superpowers/plans/2026-03-01-export.md"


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


@pytest.mark.parametrize(
    ("column", "row", "is_done"),
    [
        ("Parallel", "b | - | ✓", False),
        ("Notes", "b | T1 ✅ | -", False),
        ("Done when", "b | - | ✅ tests pass", False),
        ("Definition of done", "b | - | [x] ok", False),
        ("Status", "b | - | Merged ✅", True),
        ("Status", "b | - | Not done", False),
        ("Status", "b | - | Blocked (T1 ✅)", False),
        ("Status", "b | - | API ✅, UI pending", False),
        ("Status / Notes", "b | - | Done", True),
        ("Status", "b | - | **Done**", True),
        ("Status", "b | - | Completed 2026-03-01", True),
        ("Status", "b | - | ✅ Merged", True),
        ("Done?", "b | - | yes", True),
        ("Notes", "b ✅ | - | -", True),
    ],
)
def test_a_row_is_done_only_by_its_task_or_its_status(column, row, is_done):
    plan = read(f"| ID | Task | Dependencies | {column} |\n|-|-|-|-|\n| T1 | a | - | |\n| T2 | {row} |\n")
    assert [task.done for task in plan.tasks] == [False, is_done]


def test_a_run_that_began_with_steps_as_its_tasks_can_still_tick_them():
    text = b"### Task 1: a\n- [ ] **Step 1: b**\n### Task 2: c\n- [ ] **Step 1: d**\n- [ ] **Step 2: e**\n"
    assert tick(text, "PLAN.md", "1~2", ToolState(reads_headings=False)) == text.replace(
        b"[ ] **Step 1: d", b"[x] **Step 1: d"
    )


@pytest.mark.parametrize("task", ["- [ ] T{} Work\n", "### Task {}: Work\n"])
def test_far_too_many_tasks_are_refused_by_the_files_beginning(task, monkeypatch):
    parsed, parse = [], markdown.markdown_lines
    monkeypatch.setattr(markdown, "markdown_lines", lambda text: parsed.append(text.count("\n")) or parse(text))
    with pytest.raises(PlanUnreadable, match="5,000 tasks at line 5001"):
        read("".join(map(task.format, range(50_000))))
    assert sum(parsed) < 6000
