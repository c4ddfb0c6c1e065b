"""What agents and plans have changed: the list of all work, and one work file by file, with what was done to it."""

import time
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Path, Query, Response

from bridge.channels.web.bodies import Body, moment, name_missing_hosts, refusing_for_now
from bridge.channels.web.chat import WEB
from bridge.channels.web.routes.conversation import ButtonView
from bridge.channels.web.site import Site, TheCrew, TheSite
from bridge.commands import review as review_words
from bridge.commands.history import MOST_LISTED
from bridge.commands.landing_news import HAND_OVER
from bridge.commands.undo import how_it_ended
from bridge.wording import landing as words
from bridge.wording.phrases import capitalised
from core import events
from core.agents import Agent
from core.crew import Crew
from core.landing.jobs import CANCELLED, Job
from core.plans.records import Plan
from core.text import printable
from core.work import Outcome, Standing, Work
from core.work.review import Author, FileChange, review_of
from core.work.works import agent_key, plan_key

router = APIRouter(tags=["work"])
MOST_FILES = 1000
MOST_PATCHES = 20
LONGEST_PATCH = 500_000
MOST_OUTCOMES = 5


class WorkEntry(Body):
    key: str
    agent_id: int | None
    agent: str | None
    project: str
    host: str
    is_out_of_reach: bool
    """Its host could not be asked, so `commits` and `uncommitted` say nothing."""
    title: str
    is_live: bool
    since: datetime
    commits: int
    """On its branch, and not on the base."""
    uncommitted: int
    outcome: Outcome | None
    """Null while any of it is waiting."""


class ChangedFile(Body):
    path: str
    status: str
    added: int
    removed: int
    is_binary: bool
    may_hold_secrets: bool
    author: Author
    remarks: str
    blob: str
    patch: str | None = None
    is_cut: bool = False


class OutcomeView(Body):
    id: str
    deed: str
    state: Literal["running", "done", "failed", "cancelled"]
    at: datetime | None
    headline: str
    detail: str = ""
    link: str | None = None
    hand_over: ButtonView | None = None
    message_id: int | None = None
    """As in the replies that told of it."""


class WorkView(Body):
    key: str
    branch: str | None
    base: str | None
    summary: str
    notes: list[str]
    files: list[ChangedFile]
    more_files: int
    outcomes: list[OutcomeView]


Key = Annotated[str, Path(pattern=r"^(agent|plan):[1-9][0-9]{0,17}$")]


async def _work(key: Key, crew: TheCrew) -> Work:
    with refusing_for_now():
        return await crew.works.get(key)


TheWork = Annotated[Work, Depends(_work)]


@router.get("/work")
async def list_work(crew: TheCrew, response: Response) -> list[WorkEntry]:
    """All that has not landed, and the latest other agents and plans. Newest first."""
    unlanded = await crew.works.unlanded()
    name_missing_hosts(response, unlanded.missing)
    standings = {work.key: standing for work, standing in unlanded.found}
    owners = [work.agent or work.plan for work, _ in unlanded.found]
    owners += [
        *crew.agents.roster.at_work_between(0, time.time())[:MOST_LISTED],
        *crew.plans.records.latest(MOST_LISTED),
    ]
    entries = {entry.key: entry for entry in (_entry(crew, one, standings, unlanded.missing) for one in owners if one)}
    return sorted(entries.values(), key=lambda entry: entry.since, reverse=True)


def _entry(crew: Crew, owner: Agent | Plan, standings: dict[str, Standing], unasked: list[str]) -> WorkEntry:
    agent = owner if isinstance(owner, Agent) else None
    if isinstance(owner, Agent):
        key, title, since, is_live = agent_key(owner), owner.task or "", owner.since, owner.is_live
    else:
        key, title, since = plan_key(owner), owner.file, owner.started_at
        is_live = owner in crew.plans.records.open_plans()
    standing, project = standings.get(key), crew.projects.get(owner.project_id)
    return WorkEntry(
        key=key,
        agent_id=agent.id if agent else None,
        agent=agent.name if agent else None,
        project=project.name,
        host=project.host,
        is_out_of_reach=project.host in unasked,
        title=title,
        is_live=is_live,
        since=moment(since),
        commits=standing.commits if standing else 0,
        uncommitted=len(standing.uncommitted) if standing else 0,
        outcome=None if standing else crew.works.outcome(key),
    )


@router.get("/work/{key}")
async def review(
    work: TheWork, site: TheSite, path: Annotated[list[str], Query(default_factory=list, max_length=MOST_PATCHES)]
) -> WorkView:
    """All of it against its base, committed or not. Each file that `path` names comes with its `patch`."""
    with refusing_for_now():
        found = await review_of(site.crew.works, work)
    files = review_words.in_order(found)
    return WorkView(
        key=work.key,
        branch=work.branch,
        base=work.base,
        summary=review_words.summary(work, found),
        notes=review_words.notes_on(work, found),
        files=[await _file(work, file, printable(file.path) in path) for file in files[:MOST_FILES]],
        more_files=len(files[MOST_FILES:]),
        outcomes=outcomes_of(site, work),
    )


async def _file(work: Work, file: FileChange, with_patch: bool) -> ChangedFile:
    patch, is_cut = await file.source.diff("--", *file.pathspecs(), most=LONGEST_PATCH) if with_patch else (None, False)
    return ChangedFile(
        path=printable(file.path),
        status=file.status,
        added=file.added,
        removed=file.removed,
        is_binary=file.is_binary,
        may_hold_secrets=file.may_hold_secrets,
        author=file.author,
        remarks=review_words.remarks_on(work, file),
        blob=file.blob,
        # At the end of a line, since half a secret would not be recognised.
        patch=patch.rpartition("\n")[0] if patch and is_cut else patch,
        is_cut=is_cut,
    )


def outcomes_of(site: Site, work: Work) -> list[OutcomeView]:
    """What is under way, and then what has ended, newest first, whichever chat asked for it."""
    views = [_of_job(site, work, job) for job in site.crew.landing.jobs.latest_of(work.key, MOST_OUTCOMES)]
    views += _of_undos(site, work.agent) if work.agent else []
    return sorted(views, key=lambda view: -view.at.timestamp() if view.at else -float("inf"))[:MOST_OUTCOMES]


def _of_job(site: Site, work: Work, job: Job) -> OutcomeView:
    progress, name = job.progress, capitalised(words.job_name(job.terms))
    stage = "waits its turn" if site.crew.landing.jobs.ahead_of(job) else "is under way"
    stage = "is being stopped" if progress.is_unwanted else stage
    view = OutcomeView(id=f"job:{job.id}", deed=job.terms.deed, state="running", at=None, headline=f"{name} {stage}.")
    if job.ended_at is None:
        return view
    view.at, view.link, view.message_id = moment(job.ended_at), progress.link, _message_id(site, job.origin)
    view.state = "cancelled" if progress.cause == CANCELLED else "failed" if progress.cause else "done"
    view.headline, view.detail = words.failure(job) if progress.cause else words.success(job, work.project.name)
    for entry in site.ctx.outbox.open_questions(WEB) if progress.request else ():
        for button in entry.reply.buttons:
            if entry.reply.origin == job.origin and button.call.name == HAND_OVER:
                view.hand_over = ButtonView(label=button.label, token=entry.token(button))
    return view


def _message_id(site: Site, origin: str | None) -> int | None:
    return message.id if (message := site.ctx.inbox.of_origin(origin)) else None


def _of_undos(site: Site, agent: Agent) -> list[OutcomeView]:
    crew, checkpoints = site.crew, site.crew.works.checkpoints
    views = [
        OutcomeView(id=f"undo:{due.id}", deed="undo", state="running", at=None, headline="The undo is under way.")
        for due in checkpoints.undos_due(agent.id)
    ]
    for stored in crew.events.latest_of(agent.id, [events.FilesRestored.kind], 0, MOST_OUTCOMES):
        if (event := stored.as_a(events.FilesRestored)) and (done := checkpoints.get(event.checkpoint_id)):
            headline, failures = how_it_ended(agent, done, event)
            ended = OutcomeView(
                id=f"undo:{done.id}", deed="undo", state="done", at=moment(stored.at), headline=headline
            )
            ended.state, ended.detail = "failed" if failures else "done", "\n".join(failures)
            ended.message_id = _message_id(site, stored.origin)
            views.append(ended)
    return views
