"""The service's end of `crewcall attach` and `crewcall claude`."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from core import events
from core.agents import Agent, Profile, State
from core.crew import Crew
from core.errors import CrewError
from core.origins import DESK
from core.projects.locating import project_around

PANE_SECONDS = 60


async def find_pane(crew: Crew, request: Mapping[str, Any], send: Callable[..., None]) -> None:
    roster, seen = crew.agents.roster, crew.events.last_id()
    try:
        agent = roster.named(str(request["name"]).capitalize()) if "name" in request else await _start(crew, request)
        await roster.changed.until(lambda: roster.get(agent.id).state is not State.STARTING, PANE_SECONDS)
        if not (agent := roster.get(agent.id)).is_live or agent.pane is None:
            for stored in crew.events.after(seen):
                if (ended := stored.as_a(events.AgentEnded)) and ended.agent_id == agent.id and ended.cause:
                    raise CrewError(ended.cause, ended.cure or "")
            raise CrewError(f"{agent.name} has no terminal.")
    except CrewError as error:
        send(error=str(error))
    else:
        send(name=agent.name, socket=agent.pane.socket, pane=agent.pane.id)
        send(done="")


async def _start(crew: Crew, request: Mapping[str, Any]) -> Agent:
    folder = Path(request["folder"]).resolve()
    project = await project_around(crew.host, crew.projects, folder)
    return crew.create_agent(project, None, DESK, Profile(arguments=tuple(map(str, request["arguments"]))), folder)
