"""GLM teammates: their tasks, reasoning and patches."""

import string
from datetime import datetime
from http import HTTPStatus

from fastapi import APIRouter

from bridge.channels.web.bodies import Body, NotNow, moment
from bridge.channels.web.routes.agents import PatchText
from bridge.channels.web.site import Id, InProject, Site, TheCaller, TheSite, usable_project
from core.errors import CrewError
from core.plans.prompts import read_verdict
from core.teammates.status_files import LONGEST_REASONING
from core.teammates.teammate import PatchState, Status, Teammate, TeamPart

router = APIRouter(tags=["teammates"])
LISTED = 6
LISTED_CHARACTERS = 4000
_KEY_CHARACTERS = f"{string.ascii_letters}{string.digits}-_.:"


class TeammateView(Body):
    id: int
    task_id: str
    role: str
    project: str
    task: str
    status: Status
    since: datetime
    tokens: int
    reasoning: str
    answer: str
    error: str
    patch: PatchState | None
    patch_failure: str
    is_team: bool
    plan_task: str | None
    """The title of its task, if it works for a plan."""
    reported: str | None
    """What it told that plan: done, failed or blocked."""


class NewTeammate(InProject):
    role: str
    task: str


class PatchDecision(Body):
    apply: bool


@router.get("/teammates")
async def list_teammates(site: TheSite) -> list[TeammateView]:
    """Those at work and the newest others, each with the end of its reasoning and the start of its answer."""
    return [await _view(site, teammate, LISTED_CHARACTERS) for teammate in site.crew.teammates.records.recent(LISTED)]


@router.post("/teammates", status_code=HTTPStatus.CREATED)
async def start_teammate(wanted: NewTeammate, site: TheSite, caller: TheCaller) -> TeammateView:
    project = await usable_project(site.crew, wanted.project_id)
    await site.crew.teammates.check_role(project, wanted.role)
    with caller.acting() as origin:
        teammate = site.crew.teammates.start(project, wanted.role, wanted.task, origin)
    return await _view(site, teammate)


@router.get("/teammates/{teammate_id}")
async def get_teammate(teammate_id: Id, site: TheSite) -> TeammateView:
    return await _view(site, site.crew.teammates.get(teammate_id))


@router.delete("/teammates/{teammate_id}")
async def cancel_teammate(teammate_id: Id, site: TheSite, caller: TheCaller) -> TeammateView:
    with caller.acting() as origin:
        if not site.crew.teammates.cancel(site.crew.teammates.get(teammate_id), origin):
            raise NotNow("That teammate has already ended.")
    return await get_teammate(teammate_id, site)


@router.get("/teammates/{teammate_id}/patch")
async def show_patch(teammate_id: Id, site: TheSite) -> PatchText:
    patch = site.crew.teammates.records.patch(site.crew.teammates.get(teammate_id))
    return PatchText(patch=patch.content.decode(errors="replace") if patch else None)


@router.post("/teammates/{teammate_id}/patch", status_code=HTTPStatus.ACCEPTED)
async def decide_patch(teammate_id: Id, decision: PatchDecision, site: TheSite, caller: TheCaller) -> TeammateView:
    with caller.acting() as origin:
        site.crew.teammates.decide_patch(site.crew.teammates.get(teammate_id), origin, apply=decision.apply)
    return await get_teammate(teammate_id, site)


async def _view(site: Site, teammate: Teammate, most: int | None = None) -> TeammateView:
    clean = site.redactor.clean
    paused = next(iter(site.crew.teammates.records.paused(teammate)), None)
    plan_task = site.crew.plans.records.title_for_teammate(teammate.id)
    verdict = read_verdict(teammate.answer) if plan_task is not None else None
    return TeammateView(
        id=teammate.id,
        task_id=teammate.task_id,
        role=teammate.role,
        project=site.crew.projects.get(teammate.project_id).name,
        task=clean(teammate.task)[:most],
        status=(paused or teammate).status,
        since=moment(teammate.since),
        tokens=teammate.tokens,
        reasoning=(await _reasoning(site, teammate, most))[-(most or 0) :],
        answer=clean(teammate.answer)[:most],
        error=(paused or teammate).error,
        patch=teammate.patch_state,
        patch_failure=teammate.patch_failure,
        is_team=teammate.part is TeamPart.LEAD,
        plan_task=plan_task,
        reported=verdict.word if verdict else None,
    )


async def _reasoning(site: Site, teammate: Teammate, most: int | None) -> str:
    try:
        reasoning = site.redactor.clean(
            await site.crew.teammates.files.reasoning(teammate, 20 * most if most else LONGEST_REASONING)
        )
    except (CrewError, OSError):
        return ""
    # The last word may still be arriving, and the first half of a secret is not recognised.
    return reasoning.rstrip(_KEY_CHARACTERS) if teammate.is_live else reasoning
