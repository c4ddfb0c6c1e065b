import json
from pathlib import Path

import pytest

from core.plans.files.plan_file import PlanUnreadable
from core.plans.files.reading import read_plan
from core.plans.prompts import PLAIN_FORMAT

SAMPLES = Path(__file__).parent / "samples"
PUBLIC = Path(__file__).parents[5] / "shared/plans"


def sample(name, folder=SAMPLES):
    if folder is PUBLIC and not folder.is_dir():
        pytest.skip("the public samples are not here")
    return read_plan((folder / name).read_bytes(), name)


def read(text, name="PLAN.md"):
    return read_plan(text.encode(), name)


def waits(plan):
    ids = {task.key: task.id for task in plan.tasks}
    return {task.id: " ".join(ids[key] for key in task.depends_on) for task in plan.tasks}


@pytest.mark.parametrize("path", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_a_format_is_known_by_its_content_and_a_sound_file_has_no_warning(path):
    plan = read_plan(path.read_bytes(), "file")
    assert (plan.format, plan.warnings) == (path.stem, ())


def test_spec_kit_runs_by_phase_with_parallel_neighbours_together():
    plan = sample("spec-kit.md")
    assert waits(plan) == {
        "T001": "",
        "T002": "T001",
        "T003": "T001",
        "T004": "T002 T003",
        "T004a": "T002 T003 T004",
        "T005": "T004a",
    }
    assert (plan.title, plan.tasks[4].title, plan.tasks[4].line) == ("Tasks: Reminders", "Add the link", 21)
    assert "Phase 2: Opting out" in plan.tasks[4].details
    assert "Customers get a reminder" in plan.context
    assert "Add the link" not in plan.context


def test_spec_kit_takes_rules_from_its_closing_section():
    plan = read("- [ ] T1 [P] a\n- [ ] T2 [P] b\n## Dependencies\n- T1 blocks T2\n- T2 depends on T9\n", "tasks.md")
    assert waits(plan) == {"T1": "", "T2": "T1"}
    assert plan.warnings[0].startswith("Line 5 mentions T9")


def test_a_kiro_parent_is_only_a_heading():
    plan = sample("kiro.md")
    assert waits(plan) == {"1.1": "", "1.2": "1.1", "2.1": "1.2", "2.2": "2.1", "3": "2.2"}
    assert plan.tasks[2].details == "Under: Rank the players\n- Ties go to the earlier game"
    assert [task.done for task in plan.tasks] == [True, False, False, False, False]


def test_kiro_waves_run_together_and_a_checkpoint_follows_what_is_above_it():
    graph = json.dumps({"waves": [{"id": 0, "tasks": ["1.1", "3.1"]}, {"id": 1, "tasks": ["1.2", "7"]}]})
    boxes = "- [ ] 1.1 a\n- [ ] 1.2 b\n- [ ] 2. Checkpoint\n- [ ] 3.1 c\n"
    plan = read(f"{boxes}## Task Dependency Graph\n```json\n{graph}\n```\n", ".kiro/specs/a/tasks.md")
    assert waits(plan) == {"1.1": "", "1.2": "1.1 3.1", "2": "1.2", "3.1": ""}
    assert plan.warnings == ('Line 7 has waves that name "7", which is not in the plan.',)


def test_the_coordinators_format_follows_only_its_stated_dependencies():
    plan = sample("coordinator.md")
    assert [len(task.depends_on) for task in plan.tasks] == [0, 1, 1, 2]
    assert [task.role for task in plan.tasks] == [None, "glm5-coder", None, None]
    assert (plan.capacity, plan.tasks[2].priority, plan.tasks[0].title) == (2, 5, "Draw the façade")


def test_success_criteria_are_not_run():
    plan = read("- [ ] **ps_1_T1**: a\n\n## 8. Success Criteria\n\n- [ ] Tests pass\n")
    assert len(plan.tasks) == 1
    assert plan.warnings[0].startswith("Line 5 ")
    assert "Tests pass" in plan.context


def test_a_plain_checklist_runs_in_file_order():
    plan = sample("plain.md")
    assert waits(plan) == {"1": "", "2": "1", "3": "2", "4": "2", "5": "3 4"}
    assert (plan.capacity, plan.tasks[2].priority, plan.tasks[3].role) == (3, 1, "glm5-reviewer")


def test_the_planners_example_is_read_as_it_is_explained():
    plan = read(PLAIN_FORMAT.partition("Example:")[2])
    assert waits(plan) == {"T1": "", "T2": "T1", "T3": "T1", "T4": "T2 T3"}
    assert (plan.capacity, plan.tasks[2].priority, plan.warnings) == (2, 1, ())


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("A: a|B: b (depends on A)|C: c (depends on A)|D: d", {"A": "", "B": "A", "C": "A", "D": "B C"}),
        ("T1 a|T2 b (depends on nothing)", {"T1": "", "T2": ""}),
        ("T1 a (depends on T2)|T2 b", {"T1": "T2", "T2": ""}),
        ("T1 a|T2 b|T3 c (depends on t01–T2)", {"T1": "", "T2": "T1", "T3": "T1 T2"}),
        ("T1 a|T2 b|T3 c\n  - **Depends on**: T1", {"T1": "", "T2": "T1", "T3": "T1"}),
        ("Salt and pepper|b|c (Depends on: salt and pepper)", {"1": "", "2": "1", "3": "1"}),
        ("a|b (depends on 1)|c (after task 1)", {"1": "", "2": "1", "3": "1"}),
        ("1 a|1.1 b|1.2 c|2 d (depends on 1)", {"1.1": "", "1.2": "1.1", "2": "1.1 1.2"}),
        ("1. a|2. b (deps: none)|2.1 [P] c|2.2 [P] d|2.3 e", {"1": "", "2.1": "", "2.2": "", "2.3": "2.1 2.2"}),
        ("a|b|Give up (after 1 retry)", {"1": "", "2": "1", "3": "2"}),
        ("T1 [P] a\n\n**Phase 2: b**|T2 [P] b", {"T1": "", "T2": "T1"}),
        ("a|Say `(depends on T9)` (deps are pinned)|3 retries", {"1": "", "2": "1", "3": "2"}),
    ],
)
def test_stated_dependencies(lines, expected):
    assert waits(read("".join(f"- [ ] {line}\n" for line in lines.split("|")))) == expected


def test_a_ticked_task_does_not_let_its_neighbours_run_together():
    assert waits(read("- [ ] a\n- [x] b\n- [ ] c\n"))["3"] == "2 1"


def test_a_repeated_id_keeps_both_tasks():
    plan = read("- [ ] 1.1 a\n- [ ] 1.1 b\n")
    assert len({task.key for task in plan.tasks}) == 2
    assert plan.warnings == ("Line 2 repeats the id 1.1 of line 1. Both are kept.",)


def test_task_master():
    plan = sample("task-master.json")
    assert waits(plan) == {"1": "", "2": "1", "3": "2 1"}
    assert [(task.priority, task.line) for task in plan.tasks] == [(1, 4), (0, 14), (-1, 15)]
    assert all(part in plan.tasks[0].details for part in ("From CSV.", "Use a sample.", "Read the header"))


def test_task_master_says_what_it_will_not_run():
    tags = '{"next": {"tasks": [{"id": 1}]},\n"master": {"tasks": [\n{"id": 7, "status": "cancelled"},\n8,]}}'
    plan = read(tags, "tasks.json")
    assert [(task.id, task.done) for task in plan.tasks] == [("7", True)]
    assert [warning[:6] for warning in plan.warnings] == ["Line 1", "Line 3", "Line 4"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n- [ ] T1 a (depends on T2)\n- [ ] T2 b (depends on T1)", "Line 2 .* cycle.* T2 on line 3"),
        ("- [ ] T1 a (depends on T1)", "Line 1 .* itself"),
        ("- [ ] T1 a\n- [ ] T2 b (depends on T9)", "Line 2.* T9"),
        ("- [ ] a\n- [ ] b (depends on the weather)", "Line 2.* weather"),
        ("# Plan\n\nNothing yet.\n", "no tasks.* line 3"),
        ("", "no tasks.* line 1"),
        ("```\n- [ ] a\n```", "line 2 is inside a code block"),
        ("| ID | Task |\n|--|--|\n| ps_1_T1 | a |", "no tasks. Line 3"),
        ('{"tasks": [\n{"id": 1, "dependencies": [2]}]}', "Line 2.* depends on 2"),
        ('{"tasks": [\n{"id": 1, "dependencies": [2]},\n{"id": 2, "dependencies": [1]}]}', "Line 2 .* cycle"),
        ('{"tasks": [\n{"id": 1\n', "Line 3 is not valid JSON"),
        ('{"tasks":\n[]}', "no tasks.* line 2"),
        pytest.param('{"a":' * 5000, "nested too deeply", id="deep"),
        pytest.param("[ ] a\n" * 5001, "5,000 tasks at line 5001", id="many"),
        pytest.param("a" * 10_000_001, "10 megabytes", id="large"),
    ],
)
def test_a_refusal_names_the_line_and_a_cure(text, cause):
    with pytest.raises(PlanUnreadable, match=cause) as refusal:
        read(text)
    assert refusal.value.cure


def test_the_largest_plan_has_one_link_a_task():
    assert sum(len(task.depends_on) for task in read("- [ ] a\n" * 5000).tasks) == 4999


def test_public_samples():
    assert [task.done for task in sample("openspec-tasks.md", PUBLIC).tasks] == [True] * 16
    task_master = waits(sample("taskmaster-tasks.json", PUBLIC))
    assert (len(task_master), task_master["6"]) == (34, "4 5")
    assert [task.id for task in sample("kiro-tasks.md", PUBLIC).tasks] == ["1.1", "2.1", "2.2", "2.3", "2.3", "3"]
    assert waits(sample("speckit-tasks.md", PUBLIC))["T004a"] == "T002 T003 T004"


def test_a_task_or_the_whole_plan_names_its_kind_of_agent():
    plan = read_plan(
        b"**Agent:** Gemini CLI\n\n- [ ] One [Codex]\n- [ ] Two [GLM]\n- [ ] Read [Claude](docs)\n"
        b"- [ ] Four\n  - Agent: claude code\n",
        "PLAN.md",
    )
    assert (plan.kind, [task.kind for task in plan.tasks]) == ("gemini", ["codex", None, None, "claude"])
    assert [task.title for task in plan.tasks[::2]] == ["One", "Read [Claude](docs)"]
