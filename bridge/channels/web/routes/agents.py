"""Starting, prompting, watching and ending agents. An action is stored first, and its outcome follows as an event."""

import asyncio
from collections.abc import AsyncIterator
from datetime import datetime
from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Query
from fastapi.responses import StreamingResponse

from bridge.channels.web.bodies import Body, NoTmuxPane, clean_json, moment
from bridge.channels.web.notices import Notice, dismiss, notices_of, why_held
from bridge.channels.web.screens import SpanView, coloured_rows
from bridge.channels.web.site import Id, InProject, Site, TheCaller, TheCrew, TheSite, usable_project
from bridge.commands.modes import require_mode
from bridge.commands.usage import with_context_read
from bridge.wording.agents import activity
from core.agents import Agent, Profile, State
from core.agents.orders import Kind
from core.errors import AgentEnded, ToolUnusable
from core.kinds.kind import Mode
from core.kinds.names import KindName
from core.projects.changes import Changes

router = APIRouter(tags=["agents"])
REPLY_CHARACTERS = 600


class ContextReading(Body):
    available: Literal[True] = True
    percent_used: int
    remaining_tokens: str


class AgentView(Body):
    id: int
    name: str
    project: str
    host: str
    out_of_reach: bool
    state: State
    task: str | None
    reason: str | None
    since: datetime
    folder: str
    kind: str
    kind_title: str
    glm: bool
    adopted: bool
    ending: bool
    mid_task: bool
    activity: str | None
    doing: str | None
    queued: int
    last_reply: str | None
    mode: str | None
    """Its permission mode, once its screen has been read."""
    branch: str | None
    for_plan: bool
    context: ContextReading | None
    held: str | None
    """Why its messages wait, if not only for its turn to end."""
    notices: list[Notice]


class NewAgent(InProject):
    prompt: str | None = None
    glm: bool = False
    kind: KindName | None = None
    mode: Literal[Mode.DEFAULT, Mode.ACCEPT_EDITS, Mode.PLAN, Mode.AUTO] | None = None
    worktree: bool = False
    any_host: bool = False
    """On the least busy host that has a project of this one's name."""


class Prompt(Body):
    text: str


class Trust(Body):
    trusted: bool


class Key(Body):
    key: Literal["Escape", "Up", "Down", "Left", "Right", "Enter"]
    fingerprint: str = ""


async def _agent(agent_id: Id, crew: TheCrew) -> Agent:
    return crew.agents.roster.get(agent_id)


TheAgent = Annotated[Agent, Depends(_agent)]


def agent_view(site: Site, agent: Agent) -> AgentView:
    """As it is now, which may be after an action."""
    agents = site.crew.agents
    agent = agents.roster.get(agent.id)
    reply = agents.turns.last_reply(agent)
    return AgentView(
        id=agent.id,
        name=agent.name,
        project=agent.project,
        host=agent.host,
        out_of_reach=agent.out_of_reach,
        state=agent.state,
        task=agent.task or None,
        reason=agent.reason,
        since=moment(agent.since),
        folder=str(agent.folder),
        kind=agent.kind,
        kind_title=agents.kind_of(agent).title,
        glm=agent.profile.glm,
        adopted=agent.profile.adopted,
        ending=agent.is_live and agent.ending is not None,
        mid_task=agent.is_mid_task,
        activity=agent.activity,
        doing=activity(agent),
        queued=sum(order.kind is Kind.PROMPT for order in agents.orders.unfinished(agent)),
        # Redacted before it is cut, since half a secret would not be recognised.
        last_reply=site.redactor.clean(reply.text)[:REPLY_CHARACTERS] if reply else None,
        mode=site.modes.of(agent),
        branch=agent.branch,
        for_plan=agent.profile.managed,
        context=_reported_context(agent),
        held=why_held(site.crew, agent),
        notices=notices_of(site.crew, agent, site.ctx.settings.zone),
    )


def _reported_context(agent: Agent) -> ContextReading | None:
    """What the status line last reported, which a dialog cannot hide."""
    if (reported := agent.context) is None:
        return None
    left = f"{(reported.tokens_left + 500) // 1000}k"
    return ContextReading(percent_used=reported.percent_used, remaining_tokens=left)


@router.get("/agents")
async def list_agents(site: TheSite) -> list[AgentView]:
    site.modes.refresh(agents := site.crew.agents.roster.live())
    return [agent_view(site, agent) for agent in agents]


@router.post("/agents", status_code=HTTPStatus.CREATED)
async def create_agent(wanted: NewAgent, site: TheSite, caller: TheCaller) -> AgentView:
    project = await usable_project(site.crew, wanted.project_id)
    profile = Profile(glm=wanted.glm, permission_mode=wanted.mode, worktree=wanted.worktree, kind=wanted.kind)
    with caller.speaking() as ctx:
        if wanted.any_host:
            project = site.crew.placement.for_agent(project.name, None, profile)
        agent = site.crew.create_agent(project, wanted.prompt, ctx.origin, profile)
        if wanted.mode:
            require_mode(ctx, agent, wanted.mode)
        return agent_view(site, agent)


@router.get("/agents/{agent_id}")
async def get_agent(agent: TheAgent, site: TheSite) -> AgentView:
    site.modes.refresh([agent])
    return agent_view(site, agent)


@router.delete("/agents/{agent_id}", status_code=HTTPStatus.ACCEPTED)
async def kill_agent(agent: TheAgent, site: TheSite, caller: TheCaller) -> AgentView:
    if agent.is_live and agent.pane is None:
        raise NoTmuxPane(f"{agent.name} has no tmux pane, so it cannot be shut down gracefully.", "Try again shortly.")
    with caller.acting() as origin:
        site.crew.agents.kill(agent, origin)
    return agent_view(site, agent)


@router.post("/agents/{agent_id}/resume", status_code=HTTPStatus.ACCEPTED)
async def resume_agent(agent: TheAgent, site: TheSite, caller: TheCaller) -> AgentView:
    with caller.acting() as origin:
        return agent_view(site, site.crew.resume_agent(agent, origin))


@router.post("/agents/{agent_id}/prompts", status_code=HTTPStatus.ACCEPTED)
async def prompt_agent(agent: TheAgent, prompt: Prompt, site: TheSite, caller: TheCaller) -> AgentView:
    """The text is delivered as it is, and never read as a command."""
    with caller.acting() as origin:
        site.crew.agents.tell(agent, prompt.text, origin)
    return agent_view(site, agent)


@router.post("/agents/{agent_id}/interrupt", status_code=HTTPStatus.ACCEPTED)
async def interrupt_agent(agent: TheAgent, site: TheSite, caller: TheCaller) -> AgentView:
    with caller.acting() as origin:
        site.crew.agents.interrupt(agent, origin)
    return agent_view(site, agent)


@router.post("/agents/{agent_id}/trust", status_code=HTTPStatus.ACCEPTED)
async def answer_trust(agent: TheAgent, answer: Trust, site: TheSite, caller: TheCaller) -> AgentView:
    with caller.acting() as origin:
        site.crew.agents.answer_trust(agent, answer.trusted, origin)
    return agent_view(site, agent)


@router.post("/agents/{agent_id}/keys", status_code=HTTPStatus.ACCEPTED)
async def press_key(agent: TheAgent, press: Key, site: TheSite, caller: TheCaller) -> AgentView:
    """Enter is pressed only while the screen still has this fingerprint, and no request is open."""
    with caller.acting() as origin:
        site.crew.agents.press(agent, press.key, press.fingerprint, origin)
    return agent_view(site, agent)


@router.delete("/notices/{notice_id}", status_code=HTTPStatus.NO_CONTENT)
async def dismiss_notice(notice_id: Id, site: TheSite) -> None:
    """One of an agent's `notices`, for every browser."""
    if notice_id > site.crew.events.last_id():
        raise HTTPException(HTTPStatus.NOT_FOUND, "There is no such notice")
    dismiss(site.crew.store, notice_id)
    site.changes.note()


class NoReading(Body):
    available: Literal[False] = False
    reason: Literal["statusline_not_found", "no_tmux_pane"]


@router.get("/agents/{agent_id}/context")
async def check_context(agent: TheAgent, site: TheSite) -> ContextReading | NoReading:
    roster = site.crew.agents.roster
    (agent,) = await with_context_read(roster, lambda: [roster.get(agent.id)])
    try:
        screen = await site.crew.agents.screen(agent) if agent.is_live else None
    except ToolUnusable:
        screen = None
    if screen is None:
        return NoReading(reason="no_tmux_pane")
    if reported := _reported_context(agent):
        return reported
    if shown := screen.context_line:
        return ContextReading(percent_used=shown[0], remaining_tokens=shown[1])
    return NoReading(reason="statusline_not_found")


class TurnView(Body):
    role: Literal["user", "assistant"]
    text: str
    timestamp: datetime
    timestamp_source: Literal["jsonl", "hook"]
    jsonl_entry_hash: str | None


class ScreenView(Body):
    text: str
    fingerprint: str
    rows: list[list[SpanView]]


class FileView(Body):
    path: str
    added: int
    removed: int


class PatchText(Body):
    patch: str | None


class DiffView(PatchText):
    files: list[FileView]


@router.get("/agents/{agent_id}/turns", response_model=list[TurnView])
async def list_turns(agent: TheAgent, site: TheSite, last: Annotated[int, Query(ge=0)] = 0) -> StreamingResponse:
    """Oldest first. `last` keeps only that many of the newest."""
    await site.crew.agents.catch_up_if_in_reach(agent)
    return StreamingResponse(_turns(site, site.crew.agents.turns.ids_of(agent, last)), media_type="application/json")


async def _turns(site: Site, ids: list[int]) -> AsyncIterator[str]:
    """Weeks of conversation are too much to hold at once."""
    yield "["
    for position, turn in enumerate(filter(None, map(site.crew.agents.turns.get, ids))):
        view = TurnView(
            role=turn.role,
            text=turn.text,
            timestamp=moment(turn.timestamp),
            timestamp_source=turn.timestamp_source,
            jsonl_entry_hash=turn.jsonl_entry_hash,
        )
        yield ("," if position else "") + clean_json(site.redactor, view.model_dump(mode="json"))
        await asyncio.sleep(0)
    yield "]"


@router.get("/agents/{agent_id}/screen")
async def show_screen(agent: TheAgent, site: TheSite) -> ScreenView:
    if not agent.is_live:
        raise AgentEnded(f"{agent.name} has ended, and has no screen.")
    screen = await site.crew.agents.screen(agent)
    rows = await asyncio.to_thread(coloured_rows, screen.coloured, site.redactor)
    return ScreenView(text=screen.text.rstrip(), fingerprint=screen.fingerprint, rows=rows)


@router.get("/agents/{agent_id}/diff")
async def show_diff(agent: TheAgent, site: TheSite) -> DiffView:
    """Uncommitted changes in its folder, untracked files included. `patch` is null when it is over 10 MB."""
    changes = await site.crew.agents.changes(agent)
    return await asyncio.to_thread(_diff_view, changes)


def _diff_view(changes: Changes) -> DiffView:
    return DiffView(
        files=[FileView(path=file.path, added=file.added, removed=file.removed) for file in changes.files],
        patch=None if changes.patch is None else changes.patch.decode(errors="replace"),
    )
