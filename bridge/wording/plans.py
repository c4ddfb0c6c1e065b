"""How a plan stands, in words."""

from bridge.wording.gist import gist
from bridge.wording.phrases import Section, aloud, at_most, count, first_that_fits, listed
from core import events
from core.crew import Crew
from core.digest import Digest
from core.plans.board import Board, Hold, PlanStatus, Task, TaskStatus
from core.plans.branch import topic_of
from core.plans.records import Phase, Plan
from core.plans.scheduling import needs_new_agent, ready_tasks

MOST_LINES = 25
_HOLDS = {
    Hold.DEPENDENCY: "waits for a task that failed or is being fixed",
    Hold.FIX: "is being fixed",
    Hold.PLAN: "is paused",
}


def plan_name(crew: Crew, plan: Plan) -> str:
    """With its file's name where the project has another plan open, and its host's where several have the project."""
    project, plans = crew.projects.get(plan.project_id), crew.plans.records.open_plans()
    has_rival = any(other.project_id == plan.project_id and other.id != plan.id for other in plans)
    name = " ".join(filter(None, [aloud(project.name), aloud(topic_of(plan.file)) if has_rival else "", "plan"]))
    is_on_several = crew.machines.are_several and len(crew.projects.matching(project.name)) > 1
    return f"{name} on {project.host}" if is_on_several else name


def spoken_title(task: Task, words: int = 7) -> str:
    title = gist(task.title, words).rstrip(".") or f"task {task.label}"
    return f"“{title}”"


def tally(board: Board) -> str:
    tasks = board.own_tasks()
    skipped = sum(task.skipped for task in tasks)
    done = sum(task.status is TaskStatus.COMPLETED for task in tasks) - skipped
    return f"{done} of {len(tasks)} done" + (f", {skipped} skipped" if skipped else "")


def outcome(board: Board) -> str:
    """Of a plan that has run to its end: "3 tasks", or "2 tasks, with 1 skipped,"."""
    tasks = board.own_tasks()
    skipped = sum(task.skipped for task in tasks)
    done = sum(task.status is TaskStatus.COMPLETED for task in tasks) - skipped
    left = [
        f"{number} {how}" for number, how in ((skipped, "skipped"), (len(tasks) - done - skipped, "not done")) if number
    ]
    return count(done, "task") + (f", with {listed(left)}," if left else "")


def progress(crew: Crew, plan: Plan) -> tuple[str, str]:
    """A headline and its detail."""
    board = crew.plans.records.board(plan.id)
    workers = _workers(crew, plan)
    doing = [
        f"{workers[task.key]} is on {spoken_title(task)}"
        for task in board.having(TaskStatus.IN_PROGRESS)
        if workers.get(task.key)
    ]
    needing = sum(
        task.status in (TaskStatus.FAILED, TaskStatus.BLOCKED) and not (task.fixes and task.status is TaskStatus.FAILED)
        for task in board.tasks.values()
    )
    state = "" if board.status is PlanStatus.RUNNING else f" is {board.status}"
    opening = f"The {plan_name(crew, plan)}{state}: {tally(board)}"
    closing = (
        f". {count(needing, 'task')} {'needs' if needing == 1 else 'need'} you."
        if needing and not board.is_over
        else "."
    )
    if crew.links.outage(host := crew.projects.get(plan.project_id).host) and not board.is_over:
        doing, closing = [], f"{closing} It waits for {host}, which is out of reach."
    running = [f"{len(doing)} running"] if doing else []
    headline = first_that_fits(*(", ".join([opening, *told]) + closing for told in (doing, doing[:1], running)))
    lines = [line for task in board.tasks.values() if not board.is_over and (line := _line(task, workers))]
    return headline, "\n".join(
        [
            *at_most(MOST_LINES, lines),
            *_waiting(crew, board, host),
            f"Branch: {plan.branch}",
        ]
    )


def _waiting(crew: Crew, board: Board, host: str) -> list[str]:
    """Why a running plan does nothing."""
    if crew.links.outage(host):
        return []
    ready = ready_tasks(board)
    if board.status is not PlanStatus.RUNNING or board.having(TaskStatus.IN_PROGRESS) or not ready:
        return []
    if crew.agents.room(host) <= 0 and all(map(needs_new_agent, ready)):
        return ["It waits for room for an agent. End one, or raise CREWCALL_MAX_AGENTS."]
    return ["It waits for other plans' tasks to finish."]


def _workers(crew: Crew, plan: Plan) -> dict[str, str]:
    workers = {}
    for run in crew.plans.records.open_runs(plan.id):
        if run.phase is Phase.WORKING:
            workers[run.key] = crew.agents.roster.get(run.agent_id).name if run.agent_id else "a GLM teammate"
    return workers


def _line(task: Task, workers: dict[str, str]) -> str | None:
    attempt = f", attempt {task.attempts + 1}" if task.attempts else ""
    states = {
        TaskStatus.IN_PROGRESS: f"{workers.get(task.key, 'being prepared or merged')}{attempt}",
        TaskStatus.BLOCKED: "has a question",
        TaskStatus.FAILED: "failed",
        TaskStatus.PAUSED: _HOLDS[task.hold] if task.hold else "",
    }
    return f"{task.label} {task.title[:80]}: {states[task.status]}" if task.status in states else None


def plans_in_status(crew: Crew) -> Section | None:
    if not (plans := crew.plans.records.open_plans()):
        return None
    one = f"the {plan_name(crew, plans[0])} is {plans[0].status}, {tally(crew.plans.records.board(plans[0].id))}"
    summary = one if len(plans) == 1 else f"{len(plans)} plans are open"
    return Section(summary, "Plans:", [progress(crew, plan)[0] for plan in plans])


def plans_in_digest(crew: Crew, digest: Digest) -> Section | None:
    records = crew.plans.records
    ended = digest.count(events.PlanStatusChanged)
    plans = {plan.id: plan for plan in (*records.open_plans(), *records.latest(ended))}
    merged = digest.count(events.TaskMerged)
    summary = f"{count(merged, 'plan task')} merged" if merged else "no plan task merged"
    return Section(summary, "Plans", [progress(crew, plan)[0] for plan in plans.values()]) if plans else None
