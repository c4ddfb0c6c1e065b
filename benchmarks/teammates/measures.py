"""Each measure returns whether its target is met, and its figures."""

import random
import time

from core.teammates.team import Subtask
from tests.rig.glm import Answer, Refusal, tool_call

STEP_SECONDS = 1
STEPS = 8
REASONING_RUNS = 200
SPAWNS = 500
PATIENCE = 600
_WORDS = ["so", "the", "naïve", "检查", "🙂", '"quoted"', "back\\slash", "\n", "\n\ndata: [DONE]\n\n", "\u2028", "\t"]


async def speed_up(bench, glm):
    def answer(request):
        if request.task.startswith("Part") and len(request.results) < STEPS - 1:
            return Answer(reasoning="Reading.", calls=[("read_file", {"path": "auth.py"})], seconds=STEP_SECONDS)
        return Answer("Sound.", "Weighing it.", seconds=STEP_SECONDS)

    glm.otherwise, seconds = answer, {}
    subtasks = [Subtask(description=f"Part {number}") for number in range(4)]
    async with bench:
        await bench.run("reviewer", "Warm up")
        began = time.perf_counter()
        alone = [await bench.ended(bench.start("reviewer", one.description), PATIENCE) for one in subtasks]
        seconds["in turn"], began = time.perf_counter() - began, time.perf_counter()
        lead = await bench.ended(bench.start("reviewer", "All four", subtasks=subtasks), PATIENCE)
        seconds["team"] = time.perf_counter() - began
        assert all(one.status == "completed" for one in (*alone, *bench.teammates.records.members(lead)))
    ratio = seconds["in turn"] / seconds["team"]
    return ratio >= 3, (
        f"four subtasks: {seconds['in turn']:.1f} s one after another, {seconds['team']:.1f} s as a team "
        f"with its report, {ratio:.2f} times as fast"
    )


async def reasoning_capture(bench, glm):
    chance, expected = random.Random(1), {}
    for number in range(REASONING_RUNS):
        thoughts = [
            f"<{' '.join(chance.choices(_WORDS, k=chance.randint(1, 60)))}>" for _ in range(chance.randint(1, 3))
        ]
        ending = chance.choice([{}, {}, {"finish": "sensitive"}, {"finish": "length"}, {"error": Refusal(1214)}])
        steps = [Answer("", thought, [("list_files", {})], piece=chance.randint(1, 40)) for thought in thoughts[:-1]]
        glm.script(task := f"Task {number}.", *steps, Answer("Done.", thoughts[-1], **ending))
        expected[task] = "\n\n".join(thoughts)
    async with bench:
        ended = await _run_all(bench, expected)
        whole = sum([await bench.teammates.files.reasoning(one) == expected[one.task] for one in ended])
    failed = sum(one.status == "failed" for one in ended)
    return whole == len(ended), f"reasoning: whole in {whole} of {len(ended)} runs, {failed} of them made to fail"


async def spawn_success(bench, glm):
    chance, refusals = random.Random(1), []

    def answer(request):
        if chance.random() < 0.2:
            refusals.append(request)
            return Refusal(chance.choice((1302, 1305)))
        return Answer("Done.") if request.results else tool_call("list_files")

    glm.otherwise = answer
    async with bench:
        ended = await _run_all(bench, [f"Task {number}" for number in range(SPAWNS)])
    completed = sum(one.status == "completed" for one in ended)
    return completed > 0.99 * SPAWNS, (
        f"spawns: {completed} of {SPAWNS} completed, with {len(refusals)} of {len(glm.requests)} requests rate-limited"
    )


async def _run_all(bench, tasks):
    tasks, ended = list(tasks), []
    for first in range(0, len(tasks), 10):
        started = [bench.start("reviewer", task) for task in tasks[first : first + 10]]
        ended += [await bench.ended(one, PATIENCE) for one in started]
    return ended
