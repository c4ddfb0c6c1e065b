"""What can be started in a project, a plan before it is run, and adopting an agent that is already running."""

from dataclasses import astuple
from http import HTTPStatus

from fastapi import APIRouter, HTTPException, Response

from bridge.channels.web.bodies import Body, name_missing_hosts, refusing_for_now
from bridge.channels.web.previews import Preview, fingerprint_of
from bridge.channels.web.routes.agents import AgentView, agent_view
from bridge.channels.web.routes.plans import plan_proposal
from bridge.channels.web.site import Id, TheCaller, TheCrew, TheSite, usable_project
from bridge.commands import adopting
from bridge.commands.plan_starting import offer
from bridge.wording.requests import MODE_EFFECTS, MODE_NAMES
from core.kinds.kind import AgentKind, Mode, RunningSession
from core.kinds.names import KindName
from core.teammates.roles import role_names

router = APIRouter()


class ModeOption(Body):
    name: Mode
    title: str
    effect: str


class KindOption(Body):
    name: str
    title: str
    can_use_glm: bool
    modes: list[ModeOption]


class Options(Body):
    kinds: list[KindOption]
    """Those that are installed on its host."""
    usual_kind: str
    roles: list[str]
    """Of teammates. Empty without a Z.ai key."""


class SessionView(Body):
    id: str
    title: str
    kind: str
    project: str
    folder: str
    pane: str
    host: str


@router.get("/projects/{project_id}/options", tags=["projects"])
async def list_options(project_id: Id, crew: TheCrew) -> Options:
    machine = crew.machines.of(project := await usable_project(crew, project_id))
    return Options(
        kinds=list(map(_kind_option, machine.kinds.installed)),
        usual_kind=project.kind or machine.kinds.default.name,
        roles=await role_names(machine.host, project.path) if crew.options.glm.key else [],
    )


def _kind_option(kind: AgentKind) -> KindOption:
    modes = [ModeOption(name=mode, title=MODE_NAMES[mode], effect=MODE_EFFECTS[mode]) for mode in kind.modes]
    return KindOption(name=kind.name, title=kind.title, can_use_glm=kind.can_use_glm, modes=modes)


@router.get("/projects/{project_id}/plans/{file:path}", tags=["plans"])
async def preview_plan(project_id: Id, file: str, crew: TheCrew, kind: KindName | None = None) -> Preview:
    proposal = await plan_proposal(crew, project_id, file, kind)
    asking, fingerprint = offer(crew, proposal), fingerprint_of(*astuple(proposal.terms)) if proposal.to_do else None
    return Preview(headline=asking.headline, detail=asking.detail, fingerprint=fingerprint)


@router.get("/sessions", tags=["agents"])
async def list_sessions(site: TheSite, response: Response) -> list[SessionView]:
    """Agents' programs that run in the person's own tmux, and that crewcall does not follow."""
    surveyed = await adopting.homes_of_sessions(site.ctx)
    name_missing_hosts(response, surveyed.missing)
    return [
        SessionView(
            id=_id_of(one),
            title=one.title,
            kind=one.kind,
            project=home.name,
            folder=one.folder,
            pane=one.pane,
            host=one.host,
        )
        for one, home in surveyed.found
    ]


@router.post("/sessions/{session_id}/adopt", tags=["agents"], status_code=HTTPStatus.CREATED)
async def adopt(session_id: str, site: TheSite, caller: TheCaller) -> AgentView:
    caller.require_new()
    for session, home in (await adopting.homes_of_sessions(site.ctx)).found:
        if _id_of(session) == session_id:
            with refusing_for_now(), caller.speaking() as ctx:
                return agent_view(site, adopting.follow(ctx, adopting.choice_of(session, home)))
    raise HTTPException(HTTPStatus.NOT_FOUND, "That session is no longer running, or I follow it already")


def _id_of(session: RunningSession) -> str:
    return fingerprint_of(session.host, session.socket, session.pane, session.pid, session.session_id)
