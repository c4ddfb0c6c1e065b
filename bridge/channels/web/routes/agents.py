"""Listing, starting, prompting and ending agents. Each call stores a wish; the outcome follows as an event."""

from datetime import datetime
from http import HTTPStatus
from typing import Literal

from fastapi import APIRouter

from bridge.channels.web.caller import Id, TheCaller, TheSite
from bridge.channels.web.failures import NoTmuxPane
from bridge.channels.web.routes.projects import InProject, usable_project
from bridge.channels.web.shape import Shape, moment
from bridge.channels.web.site import Site
from core.agents import Agent, Profile, State
from core.agents.orders import Kind

router = APIRouter(tags=["agents"])
REPLY_CHARACTERS = 600


class AgentView(Shape):
    id: int
    name: str
    project: str
    state: State
    reason: str | None
    since: datetime
    folder: str
    glm: bool
    ending: bool
    mid_task: bool
    activity: str | None
    queued: int
    last_reply: str | None


class NewAgent(InProject):
    prompt: str | None = None
    glm: bool = False


class Prompt(Shape):
    text: str


class Trust(Shape):
    trusted: bool


class Key(Shape):
    key: Literal["Escape", "Up", "Down", "Left", "Right", "Enter"]
    fingerprint: str = ""


def agent_view(site: Site, agent: Agent) -> AgentView:
    agents = site.crew.agents
    reply = agents.turns.last_reply(agent)
    return AgentView(
        id=agent.id,
        name=agent.name,
        project=agent.project,
        state=agent.state,
        reason=agent.reason,
        since=moment(agent.since),
        folder=str(agent.folder),
        glm=agent.profile.glm,
        ending=agent.is_live and agent.ending is not None,
        mid_task=agent.is_mid_task,
        activity=agent.activity,
        queued=sum(order.kind is Kind.PROMPT for order in agents.orders.unfinished(agent)),
        # Redacted before it is cut, since half a secret would not be recognised.
        last_reply=site.redactor.clean(reply.text)[:REPLY_CHARACTERS] if reply else None,
    )


@router.get("/agents")
async def list_agents(site: TheSite) -> list[AgentView]:
    return [agent_view(site, agent) for agent in site.crew.agents.roster.live()]


@router.post("/agents", status_code=HTTPStatus.CREATED)
async def create_agent(wanted: NewAgent, site: TheSite, caller: TheCaller) -> AgentView:
    project = await usable_project(site.crew, wanted.project_id)
    with caller.acting() as origin:
        return agent_view(site, site.crew.create_agent(project, wanted.prompt, origin, Profile(glm=wanted.glm)))


@router.get("/agents/{agent_id}")
async def get_agent(agent_id: Id, site: TheSite) -> AgentView:
    return agent_view(site, site.crew.agents.roster.get(agent_id))


@router.delete("/agents/{agent_id}", status_code=HTTPStatus.ACCEPTED)
async def kill_agent(agent_id: Id, site: TheSite, caller: TheCaller) -> AgentView:
    agent = site.crew.agents.roster.get(agent_id)
    if agent.is_live and agent.pane is None:
        raise NoTmuxPane(f"{agent.name} has no tmux pane, so it cannot be shut down gracefully.", "Try again shortly.")
    with caller.acting() as origin:
        site.crew.agents.kill(agent, origin)
    return await get_agent(agent_id, site)


@router.post("/agents/{agent_id}/resume", status_code=HTTPStatus.ACCEPTED)
async def resume_agent(agent_id: Id, site: TheSite, caller: TheCaller) -> AgentView:
    with caller.acting() as origin:
        return agent_view(site, site.crew.resume_agent(site.crew.agents.roster.get(agent_id), origin))


@router.post("/agents/{agent_id}/prompts", status_code=HTTPStatus.ACCEPTED)
async def prompt_agent(agent_id: Id, prompt: Prompt, site: TheSite, caller: TheCaller) -> AgentView:
    """The text is delivered as it is, and never read as a command."""
    with caller.acting() as origin:
        site.crew.agents.tell(site.crew.agents.roster.get(agent_id), prompt.text, origin)
    return await get_agent(agent_id, site)


@router.post("/agents/{agent_id}/interrupt", status_code=HTTPStatus.ACCEPTED)
async def interrupt_agent(agent_id: Id, site: TheSite, caller: TheCaller) -> AgentView:
    with caller.acting() as origin:
        site.crew.agents.interrupt(site.crew.agents.roster.get(agent_id), origin)
    return await get_agent(agent_id, site)


@router.post("/agents/{agent_id}/trust", status_code=HTTPStatus.ACCEPTED)
async def answer_trust(agent_id: Id, answer: Trust, site: TheSite, caller: TheCaller) -> AgentView:
    with caller.acting() as origin:
        site.crew.agents.answer_trust(site.crew.agents.roster.get(agent_id), answer.trusted, origin)
    return await get_agent(agent_id, site)


@router.post("/agents/{agent_id}/keys", status_code=HTTPStatus.ACCEPTED)
async def press_key(agent_id: Id, press: Key, site: TheSite, caller: TheCaller) -> AgentView:
    """Enter is pressed only while the screen still has this fingerprint, and never on a permission."""
    with caller.acting() as origin:
        site.crew.agents.press(site.crew.agents.roster.get(agent_id), press.key, press.fingerprint, origin)
    return await get_agent(agent_id, site)
