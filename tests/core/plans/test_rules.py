from dataclasses import replace

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from core.plans.board import Board, Hold, PlanStatus, Task, TaskStatus, arrange
from core.plans.prompts import read_verdict
from core.plans.scheduling import decide, is_stuck, ready_tasks
from core.plans.transitions import MOST_ATTEMPTS, Choice, PlanInput, Trigger, apply, start


def started(number, capacity, *tasks):
    return apply(Board(number, PlanStatus.RUNNING, capacity, arrange(tasks)), PlanInput(Trigger.EXECUTION_STARTED))


@st.composite
def task_lists(draw):
    tasks = []
    for number in range(draw(st.integers(1, 6))):
        earlier = draw(st.sets(st.sampled_from([task.key for task in tasks]), max_size=2)) if tasks else ()
        status = draw(st.sampled_from([TaskStatus.CREATED] * 4 + [TaskStatus.COMPLETED]))
        tasks.append(
            Task(f"T{number}", depends_on=tuple(sorted(earlier)), priority=draw(st.integers(0, 2)), status=status)
        )
    return draw(st.permutations(tasks))


class AnyOrderOfEvents(RuleBasedStateMachine):
    @initialize(
        plans=st.lists(st.tuples(st.integers(1, 3), task_lists()), min_size=1, max_size=3), pool=st.integers(1, 4)
    )
    def begin(self, plans, pool):
        self.pool = pool
        self.boards = [started(number, capacity, *tasks) for number, (capacity, tasks) in enumerate(plans)]
        self.dispatch()

    @rule(
        data=st.data(),
        trigger=st.sampled_from(
            [*Trigger, *[Trigger.WORKFLOW_FAILED, Trigger.BUILD_ERROR, Trigger.USER_RESPONDED] * 3]
        ),
        choice=st.sampled_from(
            [choice for choice in Choice if choice is not Choice.CANCEL_PLAN] * 5 + [Choice.CANCEL_PLAN]
        ),
        keeps_agent=st.booleans(),
    )
    def anything_happens(self, data, trigger, choice, keeps_agent):
        board = data.draw(st.sampled_from(self.boards))
        running = [task.key for task in board.having(TaskStatus.IN_PROGRESS)]
        key = data.draw(st.sampled_from([*running * 4, *board.tasks, None]))
        self.happen(board.id, PlanInput(trigger, key, "text", choice, keeps_agent))

    def happen(self, number, given):
        before = self.boards[number]
        self.boards[number] = after = apply(before, given)
        assert all(after.tasks[task.key].status is TaskStatus.COMPLETED for task in before.having(TaskStatus.COMPLETED))
        self.dispatch()

    def dispatch(self):
        for number, key in on_one_host(self.boards, self.pool, room=99):
            board = self.boards[number]
            assert board.status is PlanStatus.RUNNING
            assert board.tasks[key].status is TaskStatus.PENDING
            assert all(board.tasks[earlier].status is TaskStatus.COMPLETED for earlier in board.tasks[key].depends_on)
            self.boards[number] = start(board, key)

    @invariant()
    def capacity_is_kept_and_used(self):
        running = [len(board.having(TaskStatus.IN_PROGRESS)) for board in self.boards]
        assert sum(running) <= self.pool
        for board, count in zip(self.boards, running, strict=True):
            assert count <= board.capacity
            assert all(task.attempts <= MOST_ATTEMPTS for task in board.tasks.values())
            if board.status is PlanStatus.RUNNING and ready_tasks(board):
                assert count == board.capacity or sum(running) == self.pool

    @invariant()
    def a_stuck_plan_has_a_question_for_the_person(self):
        for board in filter(is_stuck, self.boards):
            assert any(task.status is TaskStatus.FAILED for task in board.own_tasks())

    def teardown(self):
        """No task is stranded: once every question is answered and every worker succeeds, every plan completes."""
        boards = getattr(self, "boards", [])
        answers = {
            TaskStatus.IN_PROGRESS: PlanInput(Trigger.WORKFLOW_COMPLETED),
            TaskStatus.BLOCKED: PlanInput(Trigger.USER_RESPONDED, choice=Choice.ANSWER),
            TaskStatus.FAILED: PlanInput(Trigger.USER_RESPONDED, choice=Choice.RETRY),
        }
        for _ in range(40):
            for board in [board for board in boards if not board.is_over]:
                self.happen(board.id, PlanInput(Trigger.TASK_RESUMED))
                for task in board.tasks.values():
                    if task.status in answers:
                        self.happen(board.id, replace(answers[task.status], key=task.key))
        assert all(board.is_over for board in boards)


TestAnyOrderOfEvents = AnyOrderOfEvents.TestCase
TestAnyOrderOfEvents.settings = settings(max_examples=60, stateful_step_count=40, deadline=None, derandomize=True)


def test_priority_comes_first_and_then_the_longest_chain():
    board = started(1, 3, Task("lone"), Task("head"), Task("tail", depends_on=("head",)), Task("urgent", priority=1))
    assert [key for _, key in on_one_host([board], 9, 9)] == ["urgent", "head", "lone"]


def test_plans_share_the_pool_and_the_one_served_longest_ago_goes_first():
    busy, other = (started(number, 9, *(Task(f"T{n}") for n in range(9))) for number in (1, 2))
    assert [plan for plan, _ in on_one_host([busy, other], 4, 9)] == [1, 2, 1, 2]
    assert [plan for plan, _ in on_one_host([replace(busy, served=5), other], 1, 9)] == [2]


def test_with_no_seat_for_an_agent_only_teammates_and_kept_agents_start():
    board = started(1, 3, Task("new", priority=9), Task("glm", role="coder"), Task("kept", keeps_agent=True))
    assert [key for _, key in on_one_host([board], 9, 0)] == ["glm", "kept"]


def test_the_third_failure_pauses_what_depends_on_it_and_nothing_else():
    board = started(1, 1, Task("a"), Task("b", depends_on=("a",)), Task("c", depends_on=("b",)), Task("d"))
    for _ in range(3):
        board = apply(start(board, "a"), PlanInput(Trigger.WORKFLOW_FAILED, "a", "boom"))
    assert board.tasks["a"].status is TaskStatus.FAILED
    assert {key for key, task in board.tasks.items() if task.hold is Hold.DEPENDENCY} == {"b", "c"}
    assert on_one_host([board], 9, 9) == [(1, "d")]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Did it.\nCREWCALL: done", ("done", "")),
        ("**CREWCALL: failed** — the tests hang\n", ("failed", "the tests hang")),
        ("`CREWCALL: blocked`\nWhich port?", ("blocked", "Which port?")),
        ("CREWCALL: done\nNo, wait.\nCREWCALL: failed", ("failed", "")),
        ("I will say CREWCALL: done when I am.", None),
        ("CREWCALL: done\n1\n2\n3\n4", None),
        ("CREWCALL: doneness", None),
    ],
)
def test_only_a_closing_line_is_a_report(reply, expected):
    verdict = read_verdict(reply)
    assert (verdict and (verdict.word, verdict.why)) == expected


def on_one_host(boards, pool, room):
    return decide(boards, pool, {"local": room}, {board.id: "local" for board in boards})
