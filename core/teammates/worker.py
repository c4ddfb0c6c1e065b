"""Does what the store asks for one teammate. It can be run again at any point."""

import asyncio
import contextlib
import logging
import time

from core.errors import CrewError, ProjectPathGone
from core.glm.failures import QuotaSpent
from core.hosts.git import Git
from core.projects.locating import project_now
from core.teammates import patches
from core.teammates.parts import Parts, worktree_name
from core.teammates.solo import memory_of, work_alone
from core.teammates.team import Team
from core.teammates.teammate import Outcome, PatchState, Status, Teammate, TeamPart
from core.teammates.unfinished import keep_unfinished_work

log = logging.getLogger(__name__)


class Runner:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._records = parts.records
        self._slots = asyncio.Semaphore(parts.options.concurrency)
        self._working: dict[int, asyncio.Task[None]] = {}

    async def advance(self, teammate_id: int) -> None:
        if (teammate := self._records.get(teammate_id)).is_live:
            await self._until_done_or_interrupted(teammate)
        if (teammate := self._records.get(teammate_id)).patch_state in (PatchState.WANTED, PatchState.APPLYING):
            await self._apply(teammate)
        if not teammate.is_live and not teammate.settled:
            await self._tidy(teammate)

    def interrupt(self, teammate: Teammate) -> None:
        if work := self._working.get(teammate.id):
            work.cancel()

    async def _until_done_or_interrupted(self, teammate: Teammate) -> None:
        work = self._working[teammate.id] = asyncio.create_task(self._work(teammate))
        try:
            await work
        except asyncio.CancelledError:
            is_shutdown = (lane := asyncio.current_task()) and lane.cancelling()
            if is_shutdown:
                raise
        finally:
            del self._working[teammate.id]

    async def _work(self, teammate: Teammate) -> None:
        await self._wait_out_pause(teammate)
        is_lead = teammate.part is TeamPart.LEAD
        async with contextlib.nullcontext() if is_lead else self._slots:
            if teammate.status is not Status.RUNNING:
                self._records.move(teammate, Status.RUNNING, cause="", cure="")
            try:
                outcome = await (Team(self._parts, teammate).lead() if is_lead else work_alone(self._parts, teammate))
            except QuotaSpent as error:
                self._records.pause(teammate, error)
                return
            except CrewError as error:
                outcome = Outcome("", None, error.cause, error.cure)
            except Exception as error:
                # Left to its lane it would be tried again for ever, and every try can cost money.
                log.exception("Teammate %s failed", teammate.task_id)
                outcome = Outcome("", None, "That failed on my side.", f"{error}. There is more in crewcall.log.")
            self._records.finish(teammate, outcome)

    async def _wait_out_pause(self, teammate: Teammate) -> None:
        if teammate.status is Status.PAUSED:
            seconds = teammate.since + self._parts.options.quota_wait - time.time()
            await self._records.changed.until(lambda: self._records.get(teammate.id).status != Status.PAUSED, seconds)

    async def _apply(self, teammate: Teammate) -> None:
        try:
            teammate = await self._follow_project(teammate)
        except ProjectPathGone as error:
            return self._records.move_patch(teammate, PatchState.OFFERED, teammate.patch_origin, str(error))
        records, git = self._records, Git(self._parts.host, teammate.folder)
        patch, origin = records.patch(teammate), teammate.patch_origin
        assert patch is not None, "only a stored patch is offered"
        if teammate.patch_state is PatchState.APPLYING and await patches.is_applied(git, patch):
            return records.move_patch(teammate, PatchState.APPLIED, origin)
        records.change(teammate, patch_state=PatchState.APPLYING)
        try:
            await patches.apply(git, patch)
        except CrewError as error:
            return records.move_patch(teammate, PatchState.STALE, origin, error.cure)
        return records.move_patch(teammate, PatchState.APPLIED, origin)

    async def _follow_project(self, teammate: Teammate) -> Teammate:
        parts = self._parts
        if await parts.host.is_folder(teammate.folder):
            return teammate
        was = parts.projects.get(teammate.project_id)
        now = await project_now(parts.host, parts.projects, was.id, await parts.base_of(teammate))
        if now.id == was.id or teammate.folder != was.path:
            raise ProjectPathGone(
                "The folder that the patch is for is gone.",
                f"Put {teammate.folder} back, or add the project where it is.",
            )
        return self._records.change(teammate, project_id=now.id, folder=str(now.path))

    async def _tidy(self, teammate: Teammate) -> None:
        parts = self._parts
        try:
            await keep_unfinished_work(parts, teammate)
            await parts.worktrees.remove(parts.projects.get(teammate.project_id), worktree_name(teammate))
            await asyncio.to_thread(memory_of(parts, teammate).clear_working, teammate.task_id)
        except (CrewError, OSError) as error:
            log.warning("Could not tidy up after %s: %s", teammate.task_id, error)
        self._records.settle(teammate)
        # The next task would otherwise wait while what this one learnt is encoded.
        with contextlib.suppress(CrewError, OSError):
            await asyncio.to_thread(memory_of(parts, teammate).index)
