"""What channels and plans ask of teammates. Each call only changes the store, and the work follows the commit."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from pathlib import Path

from core.background import Background
from core.encoder import Encoder, EncoderWorker
from core.errors import EmptyText, RequestClosed
from core.glm.client import GlmClient
from core.glm.failures import NoGlmKey
from core.glm.settings import GlmSettings
from core.machines import Machines
from core.projects import Project, Projects
from core.store import EventLog, Store
from core.teammates.patches import Patches
from core.teammates.records import TeammateRecords
from core.teammates.roles import load_role, role_name
from core.teammates.status_files import StatusFiles
from core.teammates.task_runner import FollowUp, TaskRunner, ToolLoop
from core.teammates.team import Subtask, TeamRunner, calls_for_team
from core.teammates.teammate import STOPPED, PatchState, Status, Teammate, TeammateOptions, TeamPart
from core.teammates.worker import TeammateWorker


class Teammates:
    def __init__(
        self,
        store: Store,
        events: EventLog,
        background: Background,
        machines: Machines,
        projects: Projects,
        encoder: Encoder | EncoderWorker,
        home: Path,
        glm: GlmSettings,
        options: TeammateOptions,
        start_coordinator: Callable[[str | None], object],
    ) -> None:
        self._store = store
        self._background = background
        self._machines = machines
        self._glm = glm
        self._start_coordinator = start_coordinator
        self.records = records = TeammateRecords(store, events, self._on_move)
        self.files = files = StatusFiles(records, projects, machines, background, home)
        patches = Patches(records, projects, machines)
        self._tool_loop = ToolLoop(records, files, GlmClient(glm, options.first_retry_wait), options)
        tasks = TaskRunner(records, projects, machines, patches, files, self._tool_loop, home, encoder)
        self._teams = TeamRunner(records, projects, machines, patches, glm)
        slots = asyncio.Semaphore(options.concurrency)
        self._worker = TeammateWorker(records, patches, files, tasks, self._teams, slots, options.quota_wait)

    def open(self) -> None:
        for teammate in self.records.with_work_left():
            self.files.publish(teammate)
            self._kick(teammate)

    async def check_role(self, project: Project, role: str) -> None:
        """Raises unless a teammate of that role could start now. Without this, a bad role fails only once it runs."""
        self.require_key()
        await project.check_folder(host := self._machines.of(project).host)
        await load_role(host, project.path, role)

    def require_key(self) -> None:
        if not self._glm.key:
            raise NoGlmKey

    def start(
        self,
        project: Project,
        role: str,
        task: str,
        origin: str | None,
        *,
        folder: Path | None = None,
        checkout: Path | None = None,
        team: bool | None = None,
        subtasks: Sequence[Subtask] = (),
    ) -> Teammate:
        """With `folder` it works alone, directly in that worktree. `checkout` only stands in for the project's own
        folder, as what is read and patched. `team` overrules what the task's wording suggests."""
        self.require_key()
        project.require_folder()
        role = role_name(role)
        if not task.strip():
            raise EmptyText("A teammate needs a task.")
        is_team = folder is None and bool(subtasks or (calls_for_team(task) if team is None else team))
        with self._store.transaction():
            self._start_coordinator(origin)
            teammate = self.records.add(
                task_id=f"{'team' if is_team else role}-{secrets.token_hex(4)}",
                project_id=project.id,
                role=role,
                task=task,
                origin=origin,
                part=TeamPart.LEAD if is_team else TeamPart.ALONE,
                folder=folder or checkout or project.path,
                in_place=folder is not None,
            )
            if is_team:
                self._teams.assign(teammate, subtasks)
            return teammate

    def follow_up_with(self, follow_up: FollowUp) -> None:
        self._tool_loop.follow_ups.append(follow_up)

    def get(self, teammate_id: int) -> Teammate:
        return self.records.get(teammate_id)

    def live(self) -> list[Teammate]:
        """A team counts once, as its lead."""
        return [teammate for teammate in self.records.live() if teammate.lead_id is None]

    def active_names(self) -> list[str]:
        return [teammate.task_id for teammate in self.live()]

    def is_answer_due(self, origin: str) -> bool:
        return bool(self.records.with_patch_pending(origin))

    def is_applying_a_patch(self) -> bool:
        """One that waits for its host does not count."""
        return any(self._machines.of_project(one.project_id).is_ready for one in self.records.applying_patches())

    def cut_short(self, origin: str | None) -> None:
        """Unlike a cancellation, this keeps what each has written, and offers it."""
        with self._store.transaction():
            for teammate in self.live():
                self.records.change(teammate, patch_origin=origin)
                self.cancel(teammate, origin, STOPPED)

    def cancel(self, teammate: Teammate, origin: str | None, cause: str = "") -> bool:
        """False if it had ended already. The event's `origin` is the one that started it; `by` is this one."""
        with self._store.transaction():
            for member in self.records.members(teammate):
                self.cancel(member, origin, cause)
            if cancelled := self.records.move(teammate, Status.CANCELLED, by=origin, cause=cause, cure=""):
                self._store.after_commit(lambda: self._worker.interrupt(teammate))
            return cancelled

    def resume(self, teammate: Teammate) -> bool:
        """Tries again now, rather than at the end of the wait for a spent quota. False if nothing was paused."""
        with self._store.transaction():
            paused = self.records.paused(teammate)
            self.records.change(teammate, pause_told=False)
            for one in paused:
                self.records.move(one, Status.QUEUED, cause="", cure="")
            return bool(paused)

    def decide_patch(self, teammate: Teammate, origin: str | None, *, apply: bool) -> None:
        with self._store.transaction():
            state = self.get(teammate.id).patch_state
            # One that did not apply may be tried again, once the files have been put right.
            if state is not PatchState.OFFERED and not (state is PatchState.STALE and self.records.patch(teammate)):
                raise RequestClosed("That patch has been dealt with already.")
            self.records.change(teammate, patch_origin=origin)
            self.records.move_patch(teammate, PatchState.WANTED if apply else PatchState.DISCARDED, origin)

    def _on_move(self, teammate: Teammate) -> None:
        self.files.publish(teammate, log_it=True)
        self._kick(teammate)

    def _kick(self, teammate: Teammate) -> None:
        self._background.kick(("teammate", teammate.id), lambda: self._worker.advance(teammate.id))
