"""Plans as task graphs, and steering them."""

from dataclasses import astuple
from datetime import datetime
from http import HTTPStatus
from typing import Literal

from fastapi import APIRouter, HTTPException

from bridge.channels.web.bodies import Body, NotNow, moment
from bridge.channels.web.previews import fingerprint_of, require_agreed
from bridge.channels.web.site import Id, InProject, TheCaller, TheCrew, usable_project
from bridge.commands import plans as commands
from core.crew import Crew
from core.errors import EmptyText
from core.kinds.names import KindName
from core.plans.board import PlanStatus, TaskStatus
from core.plans.proposal import Proposal
from core.plans.records import Plan
from core.plans.transitions import STOPPED, Choice
from intents import Intent

router = APIRouter(tags=["plans"])
LISTED = 2


class TaskView(Body):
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
    account: str
    """What its worker wrote before the error or the question."""
    attempts: int


class PlanView(Body):
    id: int
    project: str
    file: str
    branch: str
    status: PlanStatus
    started_at: datetime
    why: str
    """What paused it, unless the person did."""
    paused_itself: bool
    resumes_at: datetime | None
    tasks: list[TaskView]


class NewPlan(InProject):
    file: str
    kind: KindName | None = None
    fingerprint: str | None = None
    """Of its preview. With one, it starts only if it is still as shown."""


class Decision(Body):
    task: str
    choice: Literal["answer", "retry", "skip", "cancel_task"]
    text: str = ""


@router.get("/projects/{project_id}/plans")
async def list_plan_files(project_id: Id, crew: TheCrew) -> list[str]:
    return await crew.plans.files_of(await usable_project(crew, project_id))


@router.get("/plans")
async def list_plans(crew: TheCrew) -> list[PlanView]:
    """Those that are open, then the newest others and the last to end."""
    records = crew.plans.records
    plans = [*records.open_plans(), *records.latest(LISTED), *records.changed_last(LISTED)]
    return [_view(crew, plan) for plan in dict.fromkeys(plans)]


@router.post("/plans", status_code=HTTPStatus.CREATED)
async def start_plan(wanted: NewPlan, crew: TheCrew, caller: TheCaller) -> PlanView:
    caller.require_new()
    proposal = await plan_proposal(crew, wanted.project_id, wanted.file, wanted.kind)
    if wanted.fingerprint is not None:
        require_agreed(wanted.fingerprint, fingerprint_of(*astuple(proposal.terms)))
    with caller.acting() as origin:
        plan = crew.plans.start(proposal, origin)
    return await get_plan(plan.id, crew)


async def plan_proposal(crew: Crew, project_id: int | str, file: str, kind: str | None) -> Proposal:
    if file not in await crew.plans.files_of(project := await usable_project(crew, project_id)):
        raise HTTPException(HTTPStatus.NOT_FOUND, "That is not one of the project's plan files")
    return await crew.plans.proposals.propose(project, file, kind)


@router.get("/plans/{plan_id}")
async def get_plan(plan_id: Id, crew: TheCrew) -> PlanView:
    return _view(crew, crew.plans.records.plan(plan_id))


@router.post("/plans/{plan_id}/decisions")
async def decide_task(plan_id: Id, decision: Decision, crew: TheCrew, caller: TheCaller) -> PlanView:
    """`task` is a task's `key`."""
    plans, choice = crew.plans, Choice(decision.choice)
    if choice is Choice.ANSWER and not decision.text.strip():
        raise EmptyText("The answer was empty.")
    with caller.acting() as origin:
        if not plans.respond(plans.records.plan(plan_id), decision.task, choice, decision.text, origin):
            raise NotNow("That task is not waiting for this decision.")
    return await get_plan(plan_id, crew)


@router.post("/plans/{plan_id}/{step}")
async def steer_plan(
    plan_id: Id, step: Literal["pause", "resume", "cancel"], crew: TheCrew, caller: TheCaller
) -> PlanView:
    plans = crew.plans
    plan = plans.records.plan(plan_id)
    with caller.acting() as origin:
        if not commands.steer_plan(plans, plan, Intent(f"plan_{step}"), origin):
            raise NotNow(f"That plan is {plan.status}.")
    return await get_plan(plan_id, crew)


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
            account=task.account,
            attempts=task.attempts,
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
        why=plan.why,
        paused_itself=plan.why not in ("", STOPPED),
        resumes_at=moment(plan.resumes_at) if plan.resumes_at else None,
        tasks=tasks,
    )
