"""Plans as task graphs, and steering them."""

from datetime import datetime
from http import HTTPStatus
from typing import Literal

from fastapi import APIRouter, HTTPException

from bridge.channels.web.caller import Id, TheCaller, TheSite
from bridge.channels.web.failures import NotNow
from bridge.channels.web.routes.projects import InProject, usable_project
from bridge.channels.web.shape import Shape, moment
from core.crew import Crew
from core.errors import EmptyText
from core.plans.board import PlanStatus, TaskStatus
from core.plans.records import Plan
from core.plans.transitions import Choice

router = APIRouter(tags=["plans"])
LISTED = 2


class TaskView(Shape):
    key: str
    id: str
    title: str
    depends_on: list[str]
    status: TaskStatus
    skipped: bool
    fixes: str | None
    worker: str | None
    question: str
    error: str


class PlanView(Shape):
    id: int
    project: str
    file: str
    branch: str
    status: PlanStatus
    started_at: datetime
    tasks: list[TaskView]


class NewPlan(InProject):
    file: str


class Decision(Shape):
    task: str
    choice: Literal["answer", "retry", "skip", "cancel_task"]
    text: str = ""


@router.get("/projects/{project_id}/plans")
async def list_plan_files(project_id: Id, site: TheSite) -> list[str]:
    return await site.crew.plans.files_of(await usable_project(site.crew, project_id))


@router.get("/plans")
async def list_plans(site: TheSite) -> list[PlanView]:
    """Those that are open, then the newest others."""
    records = site.crew.plans.records
    return [_view(site.crew, plan) for plan in dict.fromkeys([*records.open_plans(), *records.latest(LISTED)])]


@router.post("/plans", status_code=HTTPStatus.CREATED)
async def start_plan(wanted: NewPlan, site: TheSite, caller: TheCaller) -> PlanView:
    plans, project = site.crew.plans, await usable_project(site.crew, wanted.project_id)
    if wanted.file not in await plans.files_of(project):
        raise HTTPException(HTTPStatus.NOT_FOUND, "That is not one of the project's plan files")
    proposal = await plans.proposals.propose(project, wanted.file)
    with caller.acting() as origin:
        plan = plans.start(proposal, origin)
    return await get_plan(plan.id, site)


@router.get("/plans/{plan_id}")
async def get_plan(plan_id: Id, site: TheSite) -> PlanView:
    return _view(site.crew, site.crew.plans.records.plan(plan_id))


@router.post("/plans/{plan_id}/decisions")
async def decide_task(plan_id: Id, decision: Decision, site: TheSite, caller: TheCaller) -> PlanView:
    """`task` is a task's `key`."""
    plans, choice = site.crew.plans, Choice(decision.choice)
    if choice is Choice.ANSWER and not decision.text.strip():
        raise EmptyText("The answer was empty.")
    with caller.acting() as origin:
        if not plans.respond(plans.records.plan(plan_id), decision.task, choice, decision.text, origin):
            raise NotNow("That task is not waiting for this decision.")
    return await get_plan(plan_id, site)


@router.post("/plans/{plan_id}/{step}")
async def steer_plan(
    plan_id: Id, step: Literal["pause", "resume", "cancel"], site: TheSite, caller: TheCaller
) -> PlanView:
    plans = site.crew.plans
    plan = plans.records.plan(plan_id)
    with caller.acting() as origin:
        if step == "cancel":
            changed = plans.respond(plan, None, Choice.CANCEL_PLAN, "", origin)
        else:
            changed = (plans.pause if step == "pause" else plans.resume)(plan, origin)
        if not changed:
            raise NotNow(f"That plan is {plan.status}.")
    return await get_plan(plan_id, site)


def _view(crew: Crew, plan: Plan) -> PlanView:
    records = crew.plans.records
    agents = {run.key: crew.agents.roster.get(run.agent_id).name for run in records.open_runs(plan.id) if run.agent_id}
    tasks = [
        TaskView(
            key=task.key,
            id=task.label,
            title=task.title,
            depends_on=list(task.depends_on),
            status=task.status,
            skipped=task.skipped,
            fixes=task.fixes,
            worker=agents.get(task.key, task.role),
            question=task.question,
            error=task.error,
        )
        for task in records.board(plan.id).tasks.values()
    ]
    return PlanView(
        id=plan.id,
        project=crew.projects.get(plan.project_id).name,
        file=plan.file,
        branch=plan.branch,
        status=plan.status,
        started_at=moment(plan.started_at),
        tasks=tasks,
    )
