import json

import pytest

from core.projects.locating import project_holding
from core.teammates.team import Subtask, UnreadableSubtasks, calls_for_team, read_subtasks
from tests.rig.glm import Answer, Refusal, tool_call

pytestmark = pytest.mark.anyio


def split(*descriptions, role="glm5-coder"):
    subtasks = [{"description": description, "agent_type": role} for description in descriptions]
    return Answer(f"Here:\n```json\n{json.dumps({'subtasks': subtasks})}\n```")


@pytest.mark.parametrize(
    ("task", "is_team"),
    [
        ("check the auth module", False),
        ("fix the login test and update the changelog", False),
        ("make the tests run in parallel", False),
        ("review each module", True),
        ("check auth, billing and search in parallel", True),
        ("add a cache (complexity 8)", True),
        ("migrate the whole API to async, update the tests, and rewrite the docs", True),
    ],
)
def test_which_tasks_call_for_a_team(task, is_team):
    assert calls_for_team(task) is is_team


@pytest.mark.parametrize("text", ["", "[]", '{"subtasks": []}', '{"subtasks": [{"agent_type": "coder"}]}'])
def test_unreadable_subtasks_are_refused(text):
    with pytest.raises(UnreadableSubtasks):
        read_subtasks(text)


async def test_a_team_that_is_cut_short_offers_one_patch_even_across_a_restart(bench, glm):
    glm.script("Split", split("One", "Two", "Three"))
    glm.script("One", tool_call("write_file", path="a.py", content="One\n"), Answer("One done."))
    glm.script("Two", tool_call("write_file", path="b.py", content="Two\n"), Answer(hold=glm.hold()))
    glm.script("Three", Answer(hold=glm.hold()))
    async with bench:
        lead = bench.start("coder", "Do three things in parallel")
        await bench.until(lambda: len(glm.asked("Two")) == bench.kinds().count("teammate.member.completed") == 2)
        bench.teammates.cut_short("stop")
    async with bench:
        stopped = await bench.ended(lead)
        assert (stopped.status, bench.kinds().count("teammate.patch.offered")) == ("cancelled", 1)
        assert await bench.apply(stopped) == "applied"
    assert [(bench.path / name).read_text() for name in ("a.py", "b.py")] == ["One\n", "Two\n"]
    assert bench.git("worktree", "list").count(b"\n") == 1


async def test_a_team_works_side_by_side_and_one_failure_or_conflict_loses_nothing_else(bench, glm):
    together = glm.hold()
    glm.script("Split", split("One", "Two", "Three", "Four"))
    for name, path in {"One": "auth.py", "Two": "b.py", "Three": "auth.py"}.items():
        glm.script(
            name, tool_call("write_file", path=path, content=f"{name}\n"), Answer(f"{name} done.", hold=together)
        )
    glm.script("Four", Refusal(1301))
    glm.script("A team has", tool_call("diff"), Answer("Mostly sound."))
    async with bench:
        bench.project = bench.projects.add(bench.path, check="test -f b.py")
        lead = bench.start("coder", "Do four things in parallel")
        await bench.until(lambda: all(len(glm.asked(name)) == 2 for name in ("One", "Two", "Three")))
        together.set()
        done = await bench.ended(lead)
        assert bench.kinds().count("teammate.completed") == 1 and done.tokens == 120 * (len(glm.requests) - 1)
        assert await bench.apply(done) == "applied"
    assert done.answer.startswith("1 of 4 subtasks did not finish.\n\nMostly sound.")
    assert all(words in done.answer for words in ("task-3 conflict", "check passes", "Three done.", "content filter"))
    assert "+Two" in glm.asked("A team has")[1].results[0]
    assert [(bench.path / name).read_text() for name in ("auth.py", "b.py")] == ["One\n", "Two\n"]
    assert (
        json.loads((bench.home / ".agents/coordinated" / f"{lead.task_id}.json").read_text())["output"] == done.answer
    )


async def test_a_review_stays_a_review_and_a_failed_report_keeps_the_results(bench, glm):
    glm.script("Split", split("One", "Two"))
    glm.script("A team has", Refusal(1301))
    async with bench:
        done = await bench.run("reviewer", "Review each module")
    assert "write_file" not in glm.asked("One")[0].tools
    assert done.status == "completed" and "unchecked" in done.answer and done.answer.count("Done.") == 2


async def test_a_task_that_the_planner_does_not_split_is_done_whole(bench, glm):
    async with bench:
        done = await bench.run("reviewer", "Review each module")
    assert done.answer == "Done." and glm.requests[-1].task == "Review each module"


async def test_a_team_outlives_a_restart_and_is_cancelled_as_one(bench, glm):
    glm.script("Slow", *[Answer("Late.", hold=glm.hold())] * 2)
    async with bench:
        lead = bench.start("reviewer", "Both", subtasks=[Subtask(description="Quick"), Subtask(description="Slow")])
        await bench.until(lambda: "teammate.member.completed" in bench.kinds() and glm.asked("Slow"))
    async with bench:
        await bench.until(lambda: len(glm.asked("Slow")) == 2)
        bench.teammates.cancel(lead, "tap")
        await bench.ended(lead)
        assert [member.status for member in bench.teammates.records.members(lead)] == ["completed", "cancelled"]
    assert len(glm.requests) == 3


async def test_the_project_is_found_from_a_subfolder_or_a_worktree(bench, tmp_path):
    bench.commit({"api/app.py": ""})
    bench.git("worktree", "add", "--detach", tmp_path / "side")
    async with bench:
        for checkout in (bench.path, tmp_path / "side"):
            assert await project_holding(bench.host, bench.projects, checkout / "api") == (bench.project, checkout)
