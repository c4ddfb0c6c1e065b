"""The service's end of `crewcall teammate`."""

import asyncio
import contextlib
import shlex
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel

from bridge.wording.phrases import count
from core.crew import Crew
from core.errors import CrewError
from core.projects.locating import project_holding
from core.teammates.team import read_subtasks
from core.teammates.teammate import PatchState, Status, Teammate

ORIGIN = "command line"


class Errand(BaseModel):
    folder: Path
    role: str
    task: str
    subtasks: str | None = None
    team: bool | None = None
    apply: bool = False


async def run_errand(crew: Crew, errand: Errand, caller: asyncio.StreamReader, send: Callable[..., None]) -> None:
    try:
        teammate = await _start(crew, errand)
        send(note=f"Started {teammate.task_id}. Its files are in {crew.teammates.files.folder_of(teammate)}")
        listening = asyncio.create_task(_cancel_on_request(crew, teammate, caller))
        try:
            await _report(crew, await _ended(crew, teammate), errand, send)
        finally:
            listening.cancel()
    except (CrewError, OSError) as error:
        send(error=str(error))


async def _start(crew: Crew, errand: Errand) -> Teammate:
    crew.teammates.require_key()
    subtasks = [] if errand.subtasks is None else read_subtasks(errand.subtasks)
    project, checkout = await project_holding(crew.host, crew.projects, errand.folder)
    for role in dict.fromkeys([errand.role, *(one.agent_type or errand.role for one in subtasks)]):
        await crew.teammates.check_role(project, role)
    task = errand.task.strip() or "\n".join(subtask.description for subtask in subtasks)
    return crew.teammates.start(
        project, errand.role, task, ORIGIN, checkout=checkout, team=errand.team, subtasks=subtasks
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


async def _report(crew: Crew, teammate: Teammate, errand: Errand, send: Callable[..., None]) -> None:
    teammates, completed = crew.teammates, teammate.status is Status.COMPLETED
    if teammate.answer:
        send(**{"reply" if completed else "note": teammate.answer})
    if patch := teammates.records.patch(teammate):
        file, size = teammates.files.folder_of(teammate) / "changes.patch", count(len(patch.files), "file")
        if completed and errand.apply:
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
