"""All that the dashboard shows, as of one moment."""

from fastapi import APIRouter

from bridge.channels.web.caller import TheSite
from bridge.channels.web.routes.agents import AgentView, agent_view, list_agents
from bridge.channels.web.routes.lifecycle import LifecycleView, get_lifecycle
from bridge.channels.web.routes.plans import PlanView, list_plans
from bridge.channels.web.routes.projects import ProjectView, list_projects
from bridge.channels.web.routes.replies import ReplyView, list_replies
from bridge.channels.web.routes.requests import RequestView, list_requests
from bridge.channels.web.routes.teammates import TeammateView, list_teammates
from bridge.channels.web.shape import Shape

router = APIRouter(tags=["events"])
RESUMABLE = 4


class Overview(Shape):
    lifecycle: LifecycleView
    projects: list[ProjectView]
    agents: list[AgentView]
    ended: list[AgentView]
    requests: list[RequestView]
    plans: list[PlanView]
    teammates: list[TeammateView]
    replies: list[ReplyView]
    timezone: str | None


@router.get("/overview")
async def get_overview(site: TheSite) -> Overview:
    ended = [agent for agent in site.crew.agents.roster.resumable() if not agent.profile.managed]
    return Overview(
        lifecycle=await get_lifecycle(site),
        projects=await list_projects(site),
        agents=await list_agents(site),
        ended=[agent_view(site, agent) for agent in ended[:RESUMABLE]],
        requests=await list_requests(site),
        plans=await list_plans(site),
        teammates=await list_teammates(site),
        replies=await list_replies(site),
        timezone=site.ctx.settings.timezone,
    )
