"""The service as a whole: its projects, the coordinator, all that the dashboard shows, and the stream of events."""

import asyncio
from collections.abc import AsyncIterator
from datetime import datetime
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Header, Request
from fastapi.responses import StreamingResponse

from bridge.channels.web.bodies import Body, clean_json, moment
from bridge.channels.web.notices import notices_of
from bridge.channels.web.routes.agents import AgentView, agent_view, list_agents
from bridge.channels.web.routes.conversation import ReplyView, list_replies
from bridge.channels.web.routes.plans import PlanView, list_plans
from bridge.channels.web.routes.requests import RequestView, list_requests
from bridge.channels.web.routes.teammates import TeammateView, list_teammates
from bridge.channels.web.site import LARGEST_ID, Site, TheCaller, TheSite
from core.lifecycle.state import Stats, Status
from core.store import StoredEvent
from core.teammates.teammate import Status as TeammateStatus

router = APIRouter()
RESUMABLE = 4
HEARTBEAT_SECONDS = 15
REASONING_SECONDS = 0.5


class ProjectView(Body):
    id: int
    name: str
    path: str
    host: str


@router.get("/projects", tags=["projects"])
async def list_projects(site: TheSite) -> list[ProjectView]:
    await site.crew.refresh_projects()
    return [
        ProjectView(id=one.id, name=one.name, path=str(one.path), host=one.host) for one in site.crew.projects.all()
    ]


class LifecycleView(Body):
    status: Status
    started_at: datetime | None
    version: str
    stats: Stats


@router.get("/lifecycle", tags=["lifecycle"])
async def get_lifecycle(site: TheSite) -> LifecycleView:
    session = site.crew.coordinator.session
    return LifecycleView(
        status=session.status,
        started_at=moment(session.started_at) if session.started_at else None,
        version=site.crew.updates.version,
        stats=session.stats,
    )


@router.post("/lifecycle/start", tags=["lifecycle"], status_code=HTTPStatus.ACCEPTED)
async def start(site: TheSite, caller: TheCaller) -> LifecycleView:
    with caller.acting() as origin:
        site.crew.coordinator.start(origin)
    return await get_lifecycle(site)


@router.post("/lifecycle/stop", tags=["lifecycle"], status_code=HTTPStatus.ACCEPTED)
async def stop(site: TheSite, caller: TheCaller) -> LifecycleView:
    """Ends the agents that crewcall started. The service and this API stay up."""
    with caller.acting() as origin:
        site.crew.coordinator.stop(origin)
    return await get_lifecycle(site)


class Overview(Body):
    lifecycle: LifecycleView
    projects: list[ProjectView]
    agents: list[AgentView]
    ended: list[AgentView]
    requests: list[RequestView]
    plans: list[PlanView]
    teammates: list[TeammateView]
    replies: list[ReplyView]
    timezone: str | None
    kinds: dict[str, str]
    """The titles of those that are installed, by name."""


@router.get("/overview", tags=["events"])
async def get_overview(site: TheSite) -> Overview:
    # These two wait. The rest is read in one go, so that the parts agree.
    projects, teammates = await list_projects(site), await list_teammates(site)
    return Overview(
        lifecycle=await get_lifecycle(site),
        projects=projects,
        kinds={kind.name: kind.title for kind in site.crew.machines.installed_kinds()},
        agents=await list_agents(site),
        ended=_ended(site),
        requests=await list_requests(site.crew),
        plans=await list_plans(site.crew),
        teammates=teammates,
        replies=await list_replies(site),
        timezone=site.ctx.settings.timezone,
    )


def _ended(site: Site) -> list[AgentView]:
    """The last few, and any other whose end the person has yet to see to."""
    ended = [agent for agent in site.crew.agents.roster.resumable() if not agent.profile.managed]
    older = [agent for agent in ended[RESUMABLE:] if notices_of(site.crew, agent, site.ctx.settings.zone)]
    return [agent_view(site, agent) for agent in [*ended[:RESUMABLE], *older]]


@router.get(
    "/events",
    tags=["events"],
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {}}}},
)
async def follow_events(
    request: Request,
    site: TheSite,
    resume_after: Annotated[int | None, Header(alias="Last-Event-ID", ge=0, le=LARGEST_ID)] = None,
) -> StreamingResponse:
    """From now on, or from after `Last-Event-ID`."""
    newest = site.crew.events.last_id()
    position = newest if resume_after is None else min(resume_after, newest)
    cookie = None if request.state.has_token else request.cookies[site.credentials.cookie_name]
    return StreamingResponse(_stream(site, position, cookie), media_type="text/event-stream")


async def _stream(site: Site, position: int, cookie: str | None) -> AsyncIterator[str]:
    # An id with no data gives a client its place in the log before the first event.
    yield f"retry: 1000\nid: {position}\n\n"
    while cookie is None or site.credentials.is_session(cookie):
        seen = site.changes.count
        while events := site.crew.events.after(position, limit=200):
            position = events[-1].id
            yield "".join(_frame(site, event) for event in events)
            await asyncio.sleep(0)
        # Reasoning is appended to a file, and makes no event.
        is_reasoning = any(one.status is TeammateStatus.RUNNING for one in site.crew.teammates.records.live())
        changed = await site.changes.wait_beyond(seen, REASONING_SECONDS if is_reasoning else HEARTBEAT_SECONDS)
        yield f"event: {'changed' if changed or is_reasoning else 'heartbeat'}\ndata: {{}}\n\n"


def _frame(site: Site, event: StoredEvent) -> str:
    # Colour codes can split a secret, which would then go unrecognised. The screen has a route of its own.
    data = {name: value for name, value in event.data.items() if name != "screen"}
    told = {"id": event.id, "at": moment(event.at).isoformat(), "kind": event.kind, "agent_id": event.agent_id}
    return f"id: {event.id}\ndata: {clean_json(site.redactor, told | {'data': data})}\n\n"
