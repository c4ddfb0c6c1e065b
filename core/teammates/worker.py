"""Does whatever the store shows is next for one teammate: its task, its patch or its clean-up. It can be run again."""

import asyncio
import contextlib
import logging
import time
from dataclasses import dataclass, field

from core.errors import CrewError, OutOfReach
from core.glm.failures import QuotaSpent
from core.teammates.patches import Patches
from core.teammates.records import TeammateRecords
from core.teammates.status_files import StatusFiles
from core.teammates.task_runner import TaskRunner
from core.teammates.team import TeamRunner
from core.teammates.teammate import Outcome, PatchState, Status, Teammate, TeamPart

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TeammateWorker:
    records: TeammateRecords
    patches: Patches
    files: StatusFiles
    tasks: TaskRunner
    teams: TeamRunner
    slots: asyncio.Semaphore
    quota_wait: float
    _working: dict[int, asyncio.Task[None]] = field(default_factory=dict)

    async def advance(self, teammate_id: int) -> None:
        if (teammate := self.records.get(teammate_id)).is_live:
            await self._work_unless_interrupted(teammate)
        if (teammate := self.records.get(teammate_id)).patch_state in (PatchState.WANTED, PatchState.APPLYING):
            await self.patches.apply(teammate)
        if not teammate.is_live and not teammate.settled:
            await self._clean_up(teammate)

    def interrupt(self, teammate: Teammate) -> None:
        if work := self._working.get(teammate.id):
            work.cancel()

    async def _work_unless_interrupted(self, teammate: Teammate) -> None:
        work = self._working[teammate.id] = asyncio.create_task(self._work(teammate))
        try:
            await work
        except asyncio.CancelledError:
            is_shutdown = (own_task := asyncio.current_task()) and own_task.cancelling()
            if is_shutdown:
                raise
        finally:
            del self._working[teammate.id]

    async def _work(self, teammate: Teammate) -> None:
        records, is_lead = self.records, teammate.part is TeamPart.LEAD
        if teammate.status is Status.PAUSED:
            seconds = teammate.since + self.quota_wait - time.time()
            await records.changed.until(lambda: records.get(teammate.id).status != Status.PAUSED, seconds)
        self.tasks.machines.of_project(teammate.project_id).require_ready()
        async with contextlib.nullcontext() if is_lead else self.slots:
            if teammate.status is not Status.RUNNING:
                records.move(teammate, Status.RUNNING, cause="", cure="")
            try:
                outcome = await (self.teams if is_lead else self.tasks).run(teammate)
            except QuotaSpent as error:
                records.pause(teammate, error)
                return
            except CrewError as error:
                outcome = Outcome("", None, error.cause, error.cure)
            except OutOfReach:
                # It gives up its slot, and carries on when the host is back.
                raise
            except Exception as error:
                # Otherwise it would be tried again for ever, and every try can cost money.
                log.exception("Teammate %s failed", teammate.task_id)
                outcome = Outcome("", None, "That failed on my side.", f"{error}. There is more in crewcall.log.")
            records.finish(teammate, outcome)

    async def _clean_up(self, teammate: Teammate) -> None:
        memory = None
        try:
            await self.patches.keep_unfinished(teammate)
            await self.patches.remove_worktree(teammate)
            _, memory = await self.tasks.role_and_memory(teammate)
            await memory.clear_working(teammate.task_id)
        except (CrewError, OSError) as error:
            log.warning("Could not tidy up after %s: %s", teammate.task_id, error)
        await self.files.written(teammate.project_id)
        self.records.settle(teammate)
        if memory:
            # The next task would otherwise wait while what this one learnt is encoded.
            with contextlib.suppress(CrewError, OSError):
                await memory.index()
