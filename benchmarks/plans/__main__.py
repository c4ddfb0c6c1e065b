"""Simulates large plans on the real rules, and times the engine. Run with `python -m benchmarks.plans`."""

import heapq
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from core.hosts import LOCAL
from core.plans.board import Board, PlanStatus, Task, TaskStatus, arrange
from core.plans.engine import Engine
from core.plans.records import PlanRecords
from core.plans.scheduling import decide
from core.plans.transitions import PlanInput, Trigger, apply, start
from core.projects import Projects
from core.store import EventLog, Store

SEEDS = range(5)
Shape = Callable[[int, random.Random], list[int]]


def scattered(number: int, chance: random.Random) -> list[int]:
    """Up to three of any earlier tasks."""
    return chance.sample(range(number), min(number, chance.randint(0, 3)))


def chained(number: int, chance: random.Random) -> list[int]:
    """One or two of the thirty before it."""
    return chance.sample(range(max(number - 30, 0), number), min(number, chance.randint(1, 2)))


def phased(number: int, chance: random.Random) -> list[int]:
    """Phases of a hundred: one task opens each, and waits for all of the phase before."""
    opener = number - number % 100
    return [opener] if number != opener else list(range(max(number - 100, 0), number))


def simulate(size: int, shape: Shape, capacity: int, seed: int) -> tuple[float, float]:
    """The time taken over its lower bound, and the median seconds for one event and its decision."""
    chance = random.Random(seed)
    needs = [shape(number, chance) for number in range(size)]
    # The rules are not told how long a task will take.
    minutes = [chance.uniform(2, 20) for _ in range(size)]
    earliest: list[float] = []
    for number in range(size):
        earliest.append(minutes[number] + max((earliest[other] for other in needs[number]), default=0))
    tasks = arrange(Task(str(number), depends_on=tuple(map(str, needs[number]))) for number in range(size))
    board, given = Board(1, PlanStatus.RUNNING, capacity, tasks), PlanInput(Trigger.EXECUTION_STARTED)
    running: list[tuple[float, str]] = []
    now, costs = 0.0, []
    while True:
        began = time.process_time()
        board = apply(board, given)
        chosen = decide([board], capacity, {LOCAL: capacity}, {board.id: LOCAL})
        costs.append(time.process_time() - began)
        for _, key in chosen:
            board = start(board, key)
            heapq.heappush(running, (now + minutes[int(key)], key))
        if not running:
            break
        now, key = heapq.heappop(running)
        given = PlanInput(Trigger.WORKFLOW_COMPLETED, key)
    if board.status is not PlanStatus.COMPLETED:
        raise SystemExit("The plan did not complete")
    return now / max(*earliest, sum(minutes) / capacity), statistics.median(costs)


def with_the_store(size: int, shape: Shape) -> tuple[float, float]:
    """Median seconds for a task's end, from the event to the commit, and for decoding the board once."""
    chance, costs, decodings = random.Random(0), [], []
    tasks = (Task(str(one), details="x" * 500, depends_on=tuple(map(str, shape(one, chance)))) for one in range(size))
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder, "crewcall.db"))) as store:
        records, project = PlanRecords(store), Projects(store).add(Path(folder))
        engine = Engine(store, EventLog(store), records, 6, lambda project: LOCAL, lambda host: 6, lambda run: None)
        plan = records.add(arrange(tasks), b"", capacity=6, project_id=project.id, file="", context="", branch="")
        engine.handle(plan.id, PlanInput(Trigger.EXECUTION_STARTED))
        for _ in range(40):
            key = records.board(plan.id).having(TaskStatus.IN_PROGRESS)[0].key
            began = time.process_time()
            engine.handle(plan.id, PlanInput(Trigger.WORKFLOW_COMPLETED, key))
            handled = time.process_time()
            PlanRecords(store).board(plan.id)
            costs.append(handled - began)
            decodings.append(time.process_time() - handled)
    return statistics.median(costs), statistics.median(decodings)


def main() -> None:
    print("| shape | capacity | over the bound, worst of 5 | decision, 1,000 tasks against 100 |\n|---|---|---|---|")
    for shape in (scattered, chained, phased):
        for capacity in (3, 6):
            small, large = zip(
                *((simulate(100, shape, capacity, seed), simulate(1000, shape, capacity, seed)) for seed in SEEDS),
                strict=True,
            )
            growth = statistics.median(cost for _, cost in large) / statistics.median(cost for _, cost in small)
            print(
                f"| {shape.__name__} | {capacity} | {max(ratio for ratio, _ in large) - 1:.1%} | {growth:.1f} times |"
            )
    print("\n| shape | an event, 5,000 tasks | against 500 tasks | against decoding the board |\n|---|---|---|---|")
    for shape in (scattered, chained, phased):
        (few, _), (many, decoding) = with_the_store(500, shape), with_the_store(5000, shape)
        print(f"| {shape.__name__} | {many * 1000:.0f} ms | {many / few:.1f} times | {many / decoding:.2f} times |")


if __name__ == "__main__":
    main()
