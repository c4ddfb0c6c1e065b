"""What each input does to a plan. Pure. An input that does not fit the state changes nothing."""

from dataclasses import dataclass, replace
from enum import StrEnum

from core.plans.board import Board, Hold, PlanStatus, Task, TaskStatus, TaskType

MOST_ATTEMPTS = 3
STOPPED = "The coordinator was stopped."


class Trigger(StrEnum):
    EXECUTION_STARTED = "execution_started"
    WORKFLOW_COMPLETED = "workflow_completed"
    WORKFLOW_FAILED = "workflow_failed"
    WORKFLOW_BLOCKED = "workflow_blocked"
    BUILD_ERROR = "build_error"
    USER_RESPONDED = "user_responded"
    AGENT_AVAILABLE = "agent_available"
    TASK_PAUSED = "task_paused"
    TASK_RESUMED = "task_resumed"
    MANUAL_EVALUATION = "manual_evaluation"


class Choice(StrEnum):
    ANSWER = "answer"
    RETRY = "retry"
    SKIP = "skip"
    CANCEL_TASK = "cancel_task"
    CANCEL_PLAN = "cancel_plan"


@dataclass(frozen=True)
class PlanInput:
    """Something that a worker, the person or crewcall has done."""

    trigger: Trigger
    key: str | None = None
    """With `task_paused`, a task that is stopped too. Without one, running tasks are left to finish."""
    text: str = ""
    choice: Choice | None = None
    keeps_agent: bool = False
    lost: tuple[str, ...] = ()
    """Tasks whose work has gone, and is to be done again."""
    account: str = ""


def apply(board: Board, given: PlanInput) -> Board:
    if board.is_over:
        return board
    changed = _change(_reopen(board, given.lost), given)
    return board if changed is board else _settle(changed)


def start(board: Board, key: str) -> Board:
    return board.with_tasks(replace(board.tasks[key], status=TaskStatus.IN_PROGRESS, keeps_agent=False))


def _change(board: Board, given: PlanInput) -> Board:
    task, text = board.tasks.get(given.key or ""), given.text
    running = task if task and task.status is TaskStatus.IN_PROGRESS else None
    match given.trigger:
        case Trigger.EXECUTION_STARTED:
            return board.with_tasks(*map(_pending, board.having(TaskStatus.CREATED)))
        case Trigger.WORKFLOW_COMPLETED if running:
            return _complete(board, running, result=text)
        case Trigger.BUILD_ERROR if running and running.fixes is None:
            return _start_fix(board, running, text)
        case Trigger.WORKFLOW_FAILED | Trigger.BUILD_ERROR if running:
            if running.fixes in given.lost and running.fixes:
                # There is nothing left to fix, so it is the task itself that is tried again.
                board = _drop_fixes(board, running := board.tasks[running.fixes])
            failed = replace(running, attempts=running.attempts + 1, error=text, question="", account=given.account)
            return board.with_tasks(_pending(failed)) if failed.attempts < MOST_ATTEMPTS else _fail(board, failed)
        case Trigger.WORKFLOW_BLOCKED if running:
            blocked = replace(running, question=text, account=given.account, note="", keeps_agent=given.keeps_agent)
            return board.with_tasks(replace(blocked, status=TaskStatus.BLOCKED))
        case Trigger.USER_RESPONDED if given.choice is Choice.CANCEL_PLAN:
            stopped = (_paused(one, Hold.PLAN) for one in board.having(TaskStatus.IN_PROGRESS))
            return replace(board.with_tasks(*stopped), status=PlanStatus.CANCELLED)
        case Trigger.USER_RESPONDED if task:
            return _respond(board, task, given.choice, text)
        case Trigger.AGENT_AVAILABLE if task and task.keeps_agent:
            return board.with_tasks(replace(task, keeps_agent=False))
        case Trigger.TASK_PAUSED if running:
            stopped_task = replace(_paused(running, Hold.PLAN), keeps_agent=given.keeps_agent)
            return replace(board.with_tasks(stopped_task), status=PlanStatus.PAUSED)
        case Trigger.TASK_PAUSED if task is None and board.status is PlanStatus.RUNNING:
            return replace(board, status=PlanStatus.PAUSED)
        case Trigger.TASK_RESUMED if board.status is PlanStatus.PAUSED:
            held = (_pending(one) for one in board.tasks.values() if one.hold is Hold.PLAN)
            return replace(board.with_tasks(*held), status=PlanStatus.RUNNING)
    return board


def _respond(board: Board, task: Task, choice: Choice | None, text: str) -> Board:
    match choice, task.status:
        case Choice.ANSWER, TaskStatus.BLOCKED:
            return board.with_tasks(replace(_pending(task), note=text))
        case Choice.RETRY, TaskStatus.FAILED if task.fixes is None:
            return _drop_fixes(board, task).with_tasks(replace(_pending(task), attempts=0, note=text))
        case Choice.SKIP, TaskStatus.FAILED | TaskStatus.BLOCKED:
            own = board.tasks[task.fixes or task.key]
            return _drop_fixes(board, own).with_tasks(_skipped(own))
        case Choice.CANCEL_TASK, status if status not in (TaskStatus.COMPLETED, TaskStatus.FAILED):
            own = board.tasks[task.fixes or task.key]
            return _fail(_drop_fixes(board, own), replace(own, error="It was cancelled.", account="", evaluated=True))
    return board


def _complete(board: Board, task: Task, result: str) -> Board:
    done = replace(task, status=TaskStatus.COMPLETED, result=result, error="", note="", question="", account="")
    if task.fixes is None:
        return board.with_tasks(replace(done, merged=True))
    # A fix works in its task's worktree, so the two land together.
    fixed = replace(board.tasks[task.fixes], status=TaskStatus.COMPLETED, hold=None, error="", merged=True)
    return board.with_tasks(done, fixed)


def _reopen(board: Board, keys: tuple[str, ...]) -> Board:
    merged = [task for key in keys if (task := board.tasks[key]).merged]
    again = (replace(_pending(task), merged=False, attempts=0, result="") for task in merged)
    return board.with_tasks(*again) if merged else board


def _start_fix(board: Board, task: Task, error: str) -> Board:
    number = 1 + sum(other.fixes == task.key for other in board.tasks.values())
    fix = Task(
        f"{task.key}~fix{number}",
        f"{task.label}-fix",
        f"Fix {task.title}",
        priority=max(other.priority for other in board.tasks.values()) + 1,
        # A role that only reads could fix nothing.
        role="coder" if task.role and task.type is TaskType.CONTEXT_GATHERING else task.role,
        kind=task.kind,
        type=TaskType.ERROR_FIX,
        status=TaskStatus.PENDING,
        height=task.height,
        error=error,
        fixes=task.key,
    )
    return board.with_tasks(replace(_paused(task, Hold.FIX), error=error, account=""), fix)


def _fail(board: Board, task: Task) -> Board:
    failed = [task, *([replace(board.tasks[task.fixes], error=task.error, account=task.account)] if task.fixes else [])]
    return board.with_tasks(*(replace(one, status=TaskStatus.FAILED, hold=None, keeps_agent=False) for one in failed))


def _drop_fixes(board: Board, task: Task) -> Board:
    fixes = (one for one in board.tasks.values() if one.fixes == task.key and one.status is not TaskStatus.COMPLETED)
    return board.with_tasks(*map(_skipped, fixes))


def _settle(board: Board) -> Board:
    """Pauses whatever depends on a failure or a fix, releases the rest, and sees whether the plan is done."""
    troubled: set[str] = set()
    changed = []
    for task in board.tasks.values():
        if task.status is TaskStatus.PENDING or task.hold is Hold.DEPENDENCY:
            is_held = not troubled.isdisjoint(task.depends_on)
            if is_held != (task.hold is Hold.DEPENDENCY):
                changed.append(task := _paused(task, Hold.DEPENDENCY) if is_held else _pending(task))
        if task.status is TaskStatus.FAILED or task.hold in (Hold.DEPENDENCY, Hold.FIX):
            troubled.add(task.key)
    if not board.is_over and all(task.status is TaskStatus.COMPLETED for task in board.tasks.values()):
        return replace(board, status=PlanStatus.COMPLETED)
    return board.with_tasks(*changed) if changed else board


def _pending(task: Task) -> Task:
    return replace(task, status=TaskStatus.PENDING, hold=None)


def _paused(task: Task, hold: Hold) -> Task:
    return replace(task, status=TaskStatus.PAUSED, hold=hold)


def _skipped(task: Task) -> Task:
    return replace(task, status=TaskStatus.COMPLETED, hold=None, skipped=True, keeps_agent=False)
