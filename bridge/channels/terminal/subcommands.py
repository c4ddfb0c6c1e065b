"""The service's end of `crewcall teammate`, `crewcall attach` and `crewcall claude`."""

import asyncio
import contextlib
import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from bridge.wording.phrases import count
from core import events
from core.agents import Agent, Profile, State
from core.crew import Crew
from core.errors import CrewError, OutOfReach
from core.hosts import LOCAL, Pane
from core.hosts.ssh.terminal import in_a_terminal
from core.kinds.kind import FIRST_KIND
from core.origins import DESK
from core.projects.locating import project_around, project_holding
from core.teammates.team import read_subtasks
from core.teammates.teammate import PatchState, Status, Teammate

ORIGIN = "command line"
PANE_SECONDS = 60
Send = Callable[..., None]
"""Writes one line to the command: `send(note=...)`."""


class TeammateRequest(BaseModel):
    folder: Path
    role: str
    task: str
    subtasks: str | None = None
    team: bool | None = None
    apply: bool = False


async def run_teammate(crew: Crew, request: TeammateRequest, caller: asyncio.StreamReader, send: Send) -> None:
    try:
        teammate = await _start_teammate(crew, request)
        send(note=f"Started {teammate.task_id}. Its files are in {crew.teammates.files.folder_of(teammate)}")
        listening = asyncio.create_task(_cancel_on_request(crew, teammate, caller))
        try:
            await _report(crew, await _ended(crew, teammate), request, send)
        finally:
            listening.cancel()
    except (CrewError, OSError) as error:
        send(error=str(error))


async def _start_teammate(crew: Crew, request: TeammateRequest) -> Teammate:
    crew.teammates.require_key()
    subtasks = [] if request.subtasks is None else read_subtasks(request.subtasks)
    project, checkout = await project_holding(crew.machines.local.host, crew.projects, request.folder)
    for role in dict.fromkeys([request.role, *(one.agent_type or request.role for one in subtasks)]):
        await crew.teammates.check_role(project, role)
    task = request.task.strip() or "\n".join(subtask.description for subtask in subtasks)
    return crew.teammates.start(
        project, request.role, task, ORIGIN, checkout=checkout, team=request.team, subtasks=subtasks
    )


async def _cancel_on_request(crew: Crew, teammate: Teammate, caller: asyncio.StreamReader) -> None:
    """A caller that merely goes away, on a shell's time-out say, leaves it working."""
    with contextlib.suppress(ConnectionError):
        if await caller.readline():
            crew.teammates.cancel(teammate, ORIGIN)


async def _ended(crew: Crew, teammate: Teammate) -> Teammate:
    teammates = crew.teammates
    await teammates.records.changed.until(
        lambda: teammates.get(teammate.id).settled or teammates.records.paused(teammate), None
    )
    if paused := teammates.records.paused(teammate):
        raise CrewError(
            paused[0].error, f"It is paused, and carries on by itself; `/result {teammate.id}` will have it."
        )
    return teammates.get(teammate.id)


async def _report(crew: Crew, teammate: Teammate, request: TeammateRequest, send: Send) -> None:
    teammates, completed = crew.teammates, teammate.status is Status.COMPLETED
    if teammate.answer:
        send(**{"reply" if completed else "note": teammate.answer})
    if patch := teammates.records.patch(teammate):
        file, size = teammates.files.folder_of(teammate) / "changes.patch", count(len(patch.files), "file")
        if completed and request.apply:
            teammates.decide_patch(teammate, ORIGIN, apply=True)
            await teammates.records.changed.until(lambda: not teammates.is_answer_due(ORIGIN), None)
            if teammates.get(teammate.id).patch_state is not PatchState.APPLIED:
                raise CrewError("The patch no longer applies, so nothing was changed.", f"It is in {file}")
            send(note=f"Its patch to {size} is applied.")
        else:
            command = shlex.join(["git", "-C", str(teammate.folder), "apply", str(file)])
            send(note=f"Its patch to {size} is not applied. To apply it: {command}")
    if not completed:
        raise CrewError(teammate.error or "The teammate was cancelled.")
    send(done="")


async def find_pane(crew: Crew, ssh: Sequence[str], request: Mapping[str, Any], send: Send) -> None:
    roster, seen = crew.agents.roster, crew.events.last_id()
    try:
        is_named = "name" in request
        agent = roster.named(str(request["name"]).capitalize()) if is_named else await _start_agent(crew, request)
        crew.placement.require_reach(agent.host)
        await roster.changed.until(lambda: roster.get(agent.id).state is not State.STARTING, PANE_SECONDS)
        if not (agent := roster.get(agent.id)).is_live or agent.pane is None:
            for stored in crew.events.after(seen):
                if (ended := stored.as_a(events.AgentEnded)) and ended.agent_id == agent.id and ended.cause:
                    raise CrewError(ended.cause, ended.cure or "")
            raise CrewError(f"{agent.name} has no terminal.")
        through = [] if agent.host == LOCAL else await _over_ssh(crew, ssh, agent.host, agent.pane)
    except (CrewError, OutOfReach) as error:
        send(error=str(error))
    else:
        send(name=agent.name, socket=agent.pane.socket, pane=agent.pane.id, command=shlex.join(through))
        send(done="")


async def _over_ssh(crew: Crew, ssh: Sequence[str], name: str, pane: Pane) -> list[str]:
    await (host := crew.machines.named(name).host).reach()
    attaching = [await host.which("tmux") or "tmux", "-u", "-S", pane.socket, "attach-session", "-t", pane.id]
    return in_a_terminal(ssh, crew.machines.records.named(name).destination, attaching)


async def _start_agent(crew: Crew, request: Mapping[str, Any]) -> Agent:
    folder = await crew.machines.local.host.real_path(Path(request["folder"]))
    project = await project_around(crew.machines.local.host, crew.projects, folder)
    return crew.create_agent(
        project, None, DESK, Profile(arguments=tuple(map(str, request["arguments"])), kind=FIRST_KIND), folder
    )
