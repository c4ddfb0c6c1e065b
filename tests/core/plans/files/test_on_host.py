import asyncio
import json
import tempfile
from pathlib import Path

import pytest

from core.hosts.local import LocalHost
from core.plans.files.on_host import find_plans, read_tool_state
from core.plans.files.plan_file import ToolState
from core.plans.files.reading import read_plan, tick
from tests.core.plans.files.test_sections_and_tables import SUPERPOWERS


def found(project):
    return [project / file for file in asyncio.run(find_plans(LocalHost({}), project))]


@pytest.fixture
def done(tmp_path):
    def read(name, text, **beside):
        project = Path(tempfile.mkdtemp(dir=tmp_path))
        for path, content in zip(create(project, *beside), beside.values(), strict=True):
            path.write_text(content, encoding="utf-8")
        state = asyncio.run(read_tool_state(LocalHost({}), project / name))
        return {task.id: task.done for task in read_plan(text.encode(), name, state).tasks}

    return read


def create(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("- [ ] a\n")
    return [folder / name for name in names]


def test_plans_are_found_in_their_usual_places_and_not_in_archives(tmp_path):
    usual = create(
        tmp_path,
        "Plan.MD",
        "specs/001-a/tasks.md",
        ".kiro/specs/a/tasks.md",
        "openspec/changes/a/tasks.md",
        ".taskmaster/tasks/tasks.json",
        "_AiDevLog/Plans/ps_000001/plan.md",
    )
    create(tmp_path, "specs/001-a/plan.md", "openspec/changes/archive/b/tasks.md", ".kiro/specs/_archived/tasks.md")
    assert found(tmp_path) == usual


def test_only_links_that_stay_in_the_project_are_followed(tmp_path):
    create(tmp_path, "outside/a/tasks.md", "project/docs/a/tasks.md")
    project = tmp_path / "project"
    (project / "PLAN.md").symlink_to(tmp_path / "outside/a/tasks.md")
    (project / "openspec").mkdir()
    (project / "openspec/changes").symlink_to(tmp_path / "outside")
    (project / ".kiro").symlink_to(".kiro")
    (project / "specs").symlink_to("docs")
    assert found(project) == [project / "specs/a/tasks.md"]


def test_a_folder_that_is_gone_has_no_plans(tmp_path):
    assert found(tmp_path / "gone") == []


def test_the_feature_that_spec_kit_is_working_on_comes_first(tmp_path):
    *plans, feature = create(
        tmp_path, "specs/002-b/tasks.md", "PLAN.md", "specs/001-a/tasks.md", ".specify/feature.json"
    )
    feature.write_text('{"feature_directory": "specs/002-b"}')
    assert found(tmp_path) == plans


def test_state_files_say_what_is_done(done):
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


def test_task_master_runs_and_ticks_its_current_tag(done):
    name, config = ".taskmaster/tasks/tasks.json", {".taskmaster/config.json": '{"global": {"defaultTag": "b"}}'}
    text = json.dumps({tag: {"tasks": [{"id": tag}]} for tag in ("master", "a", "b")})
    assert done(name, text, **config, **{".taskmaster/state.json": '{"currentTag": "a"}'}) == {"a": False}
    assert done(name, text, **config) == {"b": False}
    assert done(name, text, **{".taskmaster/state.json": '{"currentTag": "gone"}'}) == {"master": False}
    assert json.loads(tick(text.encode(), name, "a", ToolState("a")))["a"]["tasks"][0]["status"] == "done"


def test_dated_plans_are_found_newest_first(tmp_path):
    plans = create(tmp_path, "docs/superpowers/plans/2026-04-01-b.md", SUPERPOWERS, "docs/plans/2025-01-01-c.md")
    create(tmp_path, "docs/plans/2025-01-01-c-design.md", "docs/plans/pricing.md", "docs/superpowers/specs/a.md")
    assert found(tmp_path) == plans
