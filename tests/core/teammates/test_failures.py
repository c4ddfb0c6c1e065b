import json
from dataclasses import replace

import pytest

from core.glm.client import ATTEMPTS
from core.glm.failures import NoGlmKey, would_stop_any_task
from tests.rig.glm import Answer, Refusal, tool_call

pytestmark = pytest.mark.anyio


def status_file(bench, teammate):
    return json.loads((bench.path / ".ralph/teammates" / teammate.task_id / "status.json").read_text())


async def test_what_cannot_be_cured_by_waiting_fails_at_once_and_says_why(bench, glm):
    cases = [
        *((Refusal(code), str(code)) for code in (1309, 1311, 1313, 1314, 1315, 1220, 1210, 1211, 1261, 1301)),
        (Refusal(1113), "no balance"),
        (Refusal(1001), "refused the key"),
        (Answer("Half an ans", error=Refusal(1214)), "mid-answer"),
        (Answer(reasoning="On and on", finish="length"), "output tokens"),
        (Answer("Half an ans", finish="length"), "output tokens"),
        (Answer("Half", finish="sensitive"), "content filter"),
        (Answer(finish="model_context_window_exceeded"), "too long"),
        (Answer(reasoning="Hm"), "without an answer"),
    ]
    async with bench:
        for answer, why in cases:
            glm.script("Go", answer)
            done = await bench.run("reviewer", "Go")
            assert status_file(bench, done)["status"] == "failed" and why in done.error, answer
    assert len(glm.requests) == len(cases)


async def test_rate_limits_and_server_faults_are_tried_again_but_not_for_ever(bench, glm):
    glm.script("Lucky", *map(Refusal, (1302, 1305, 1200, 1230, 1234)))
    glm.script("Unlucky", *[Refusal(1302)] * ATTEMPTS)
    async with bench:
        assert (await bench.run("reviewer", "Lucky")).status == "completed"
        assert "too many" in (await bench.run("reviewer", "Unlucky")).error


async def test_an_answer_that_is_cut_off_is_asked_for_again_and_none_of_its_calls_runs(bench, glm, tmp_path):
    check = tool_call("run_check")
    lost = [replace(check, cut=True), replace(check, finish="network_error"), replace(check, error=Refusal(1234))]
    glm.script("Lucky", *lost, replace(check, unclosed=True), Answer("Half an ans", cut=True), Answer("Whole."))
    glm.script("Unlucky", *[Answer("Half", finish="network_error")] * ATTEMPTS)
    async with bench:
        bench.project = bench.projects.add(bench.path, check=f"echo ran >> {tmp_path}/runs")
        lucky, unlucky = await bench.run("coder", "Lucky"), await bench.run("reviewer", "Unlucky")
    assert (lucky.status, lucky.answer, (tmp_path / "runs").read_text()) == ("completed", "Whole.", "ran\n")
    assert [len(request.results) for request in glm.asked("Lucky")] == [0, 0, 0, 0, 1, 1]
    assert lucky.tokens == 3 * 120, "The answer that ended with network_error was paid for too"
    assert (unlucky.status, len(glm.asked("Unlucky"))) == ("failed", ATTEMPTS)
    assert "network error" in unlucky.error and would_stop_any_task(unlucky.cause)


async def test_a_spent_quota_pauses_is_told_once_and_loses_no_step(bench, glm):
    spent = Refusal(1308, "Your limit will reset at 2026-07-14 07:49:08")
    glm.script("Go", tool_call("list_files"), spent, spent, Refusal(1316))
    async with bench.having(quota_wait=0.01):
        done = await bench.run("reviewer", "Go")
        (paused,) = [event for event in bench.events.after(0) if event.kind == "teammate.paused"]
    assert paused.origin == "test" and "2026-07-14 07:49:08" in paused.data["cure"]
    assert (done.status, done.error, len(glm.requests[-1].results)) == ("completed", "", 1)


async def test_a_paused_teammate_can_be_resumed_early(bench, glm):
    glm.script("Go", Refusal(1310))
    async with bench:
        teammate = bench.start("reviewer", "Go")
        await bench.until(lambda: bench.teammates.get(teammate.id).status == "paused")
        await bench.teammates.files.written(teammate.project_id)
        assert status_file(bench, teammate)["status"] == "paused"
        assert bench.teammates.resume(teammate)
        assert (await bench.ended(teammate)).status == "completed"


async def test_with_no_key_it_says_how_to_set_one(bench):
    bench.access = replace(bench.access, key=None)
    async with bench:
        with pytest.raises(NoGlmKey, match="Z_AI_API_KEY"):
            bench.start("reviewer", "Go")


@pytest.mark.parametrize(
    ("model", "thinking", "effort"), [("glm-5.3", "enabled", "low"), ("glm-4.7", "disabled", None)]
)
async def test_thinking_is_turned_down_where_it_cannot_be_turned_off(bench, glm, model, thinking, effort):
    bench.access = replace(bench.access, model=model)
    async with bench.having(thinking=False):
        assert (await bench.run("reviewer", "Go")).status == "completed"
    assert (glm.requests[0].body["thinking"]["type"], glm.requests[0].body.get("reasoning_effort")) == (
        thinking,
        effort,
    )


@pytest.mark.parametrize(("limit", "why"), [({"max_steps": 2}, "steps"), ({"max_tokens": 200}, "tokens")])
async def test_steps_and_tokens_are_bounded_and_the_work_so_far_is_offered(bench, glm, limit, why):
    glm.otherwise = lambda request: tool_call("write_file", path="a.py", content="a\n")
    async with bench.having(**limit):
        done = await bench.run("coder", "Go")
    assert (done.status, done.patch_state, len(glm.requests)) == ("failed", "offered", 2) and why in done.cause


async def test_time_is_bounded(bench, glm):
    glm.script("Go", Answer("Late.", hold=glm.hold()))
    async with bench.having(max_seconds=0.05):
        assert "time" in (await bench.run("reviewer", "Go")).cause


async def test_reasoning_grows_as_it_streams_others_queue_and_a_cancel_frees_the_slot(bench, glm):
    glm.script("First", Answer("Never.", "Thinking aloud", hold=glm.hold()))
    async with bench.having(concurrency=1):
        first, second = bench.start("coder", "First"), bench.start("reviewer", "Second")
        reasoning = bench.path / ".ralph/reasoning" / f"{first.task_id}.txt"
        await bench.until(lambda: reasoning.exists() and reasoning.read_text() == "Thinking aloud")
        assert await bench.teammates.files.reasoning(first) == "Thinking aloud"
        assert [status_file(bench, one)["status"] for one in (first, second)] == ["running", "queued"]
        assert [file.stem for file in (bench.home / ".agents/queue").iterdir()] == [second.task_id]
        assert bench.teammates.cancel(first, "tap") and not bench.teammates.cancel(first, "tap")
        assert [(await bench.ended(one)).status for one in (first, second)] == ["cancelled", "completed"]
    assert len(bench.git("worktree", "list").splitlines()) == 1 and not any((bench.home / ".agents/queue").iterdir())


async def test_a_call_cut_off_by_a_restart_is_not_made_again(bench, glm, tmp_path):
    glm.script("Go", tool_call("write_file", path="a.py", content="a\n"), tool_call("run_check"))
    async with bench:
        bench.project = bench.projects.add(bench.path, check=f"echo ran >> {tmp_path}/runs; sleep 60")
        teammate = bench.start("coder", "Go")
        await bench.until(lambda: (tmp_path / "runs").exists() and (tmp_path / "runs").read_text())
    async with bench:
        done = await bench.ended(teammate)
        assert bench.kinds().count("teammate.completed") == 1 and done.patch_state == "offered"
    assert "interrupted" in glm.requests[-1].results[-1] and (tmp_path / "runs").read_text() == "ran\n"
