"""Check, merge, pull request and undo. GET says what would be done, and POST does it only if that still holds."""

from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import Literal

from fastapi import APIRouter

from bridge.channels.web.bodies import Body, NotNow, refusing_for_now
from bridge.channels.web.previews import Preview, fingerprint_of, require_agreed
from bridge.channels.web.routes.work import OutcomeView, TheWork, outcomes_of
from bridge.channels.web.site import TheCaller, TheSite
from bridge.commands import landing
from bridge.commands.undo import undo_proposal
from bridge.conversation.context import Context
from bridge.conversation.handlers import Proposal
from bridge.conversation.meant_work import require_not_a_plans
from bridge.messages.reply import Reply
from bridge.wording.phrases import capitalised
from core.work import Work

router = APIRouter(tags=["work"])
Deed = Literal["check", "merge", "pull_request", "undo"]
Propose = Callable[[Context], Proposal | Reply]
"""Called with the context of whoever would act."""


class DeedPreview(Preview):
    contested: list[str]
    """The files that an undo leaves alone without `overwrite`."""


class Agreement(Body):
    fingerprint: str
    overwrite: bool = False


@router.get("/work/{key}/{deed}")
async def preview(work: TheWork, deed: Deed, site: TheSite, overwrite: bool = False) -> DeedPreview:
    propose, contested = await _look(site.ctx, work, deed, overwrite)
    if isinstance(found := propose(site.ctx), Reply):
        return DeedPreview(headline=found.headline, detail=found.detail, fingerprint=None, contested=contested)
    question = f"{capitalised(found.deed)}?"
    return DeedPreview(headline=question, detail=found.detail, fingerprint=_fingerprint(found), contested=contested)


@router.post("/work/{key}/{deed}", status_code=HTTPStatus.ACCEPTED)
async def agree(work: TheWork, deed: Deed, agreement: Agreement, site: TheSite, caller: TheCaller) -> list[OutcomeView]:
    """`fingerprint` is the preview's."""
    caller.require_new()
    propose, _ = await _look(site.ctx, work, deed, agreement.overwrite)
    with refusing_for_now(), caller.speaking() as ctx:
        if isinstance(found := propose(ctx), Reply):
            raise NotNow(found.headline)
        require_agreed(agreement.fingerprint, _fingerprint(found))
        found.act()
    return outcomes_of(site, work)


@router.delete("/work/{key}/{deed}", status_code=HTTPStatus.ACCEPTED)
async def cancel(work: TheWork, deed: Deed, site: TheSite, caller: TheCaller) -> list[OutcomeView]:
    jobs = [job for job in site.crew.landing.jobs.unfinished() if (job.terms.work, job.terms.deed) == (work.key, deed)]
    with caller.acting():
        if not jobs:
            raise NotNow("An undo cannot be cancelled." if deed == "undo" else "That has ended already.")
        site.crew.landing.cancel(jobs[0])
    return outcomes_of(site, work)


async def _look(ctx: Context, work: Work, deed: Deed, overwrite: bool) -> tuple[Propose, list[str]]:
    previews = ctx.crew.landing.previews
    with refusing_for_now():
        if work.agent:
            require_not_a_plans(work.agent)
        match deed:
            case "check":
                terms = await previews.check(work.project, work)
                return partial(landing.check_proposal, project=work.project, terms=terms), []
            case "merge":
                return partial(landing.merge_proposal, preview=await previews.merge(work)), []
            case "pull_request":
                return partial(landing.pull_request_proposal, preview=await landing.pull_request_preview(ctx, work)), []
        if work.agent is None:
            raise NotNow("A plan has no turns to undo.")
        plan = await ctx.crew.works.undos.plan(work.agent, overwrite=overwrite)
        return partial(undo_proposal, plan=plan), list(plan.contested)


def _fingerprint(proposal: Proposal) -> str:
    return fingerprint_of(proposal.deed, proposal.detail, *proposal.shown)
