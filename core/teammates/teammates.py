"""What every channel, and plans, call. A call stores the wish; a lane for each teammate does the work."""

import secrets
from collections.abc import Callable, Sequence
from pathlib import Path

from core.background import Background
from core.errors import EmptyText, RequestClosed
from core.glm.client import GlmClient
from core.glm.failures import NoGlmKey
from core.glm.settings import GlmSettings
from core.hosts import Host
from core.projects import Project, Projects
from core.projects.worktrees import Worktrees
from core.store import EventLog, Store
from core.teammates.parts import FollowUp, Parts
from core.teammates.publishing import Publisher
from core.teammates.records import TeammateRecords
from core.teammates.roles import load_role
from core.teammates.status_files import LONGEST_REASONING, Journal
from core.teammates.subtasks import Subtask, calls_for_team
from core.teammates.team import Team
from core.teammates.teammate import STOPPED, PatchState, Status, Teammate, TeammateOptions, TeamPart
from core.teammates.worker import Runner


class Teammates:
    def __init__(
        self,
        store: Store,
        events: EventLog,
        background: Background,
        host: Host,
        projects: Projects,
        worktrees: Worktrees,
        home: Path,
        glm: GlmSettings,
        options: TeammateOptions,
        start_coordinator: Callable[[str | None], object],
    ) -> None:
        self.records = TeammateRecords(store, events, self._on_move)
        self.publisher = Publisher(self.records, projects, home)
        self._store = store
        self._background = background
        self._start_coordinator = start_coordinator
        client = GlmClient(glm, options.first_retry_wait)
        self._parts = Parts(self.records, projects, self.publisher, client, host, worktrees, home, options)
        self._runner = Runner(self._parts)

    def open(self) -> None:
        for teammate in self.records.where("NOT settled OR patch_state IN ('wanted', 'applying') ORDER BY id"):
            self.publisher.publish(teammate)
            self._kick(teammate)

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
        role = self.require_role(project, role)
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
                Team(self._parts, teammate).assign(subtasks)
            return teammate

    def require_role(self, project: Project, role: str) -> str:
        """Its proper name, if a teammate of that role could start now."""
        if not self._parts.client.settings.key:
            raise NoGlmKey
        project.require_folder()
        return load_role(project.path, role).name

    def follow_up_with(self, follow_up: FollowUp) -> None:
        self._parts.follow_ups.append(follow_up)

    def get(self, teammate_id: int) -> Teammate:
        return self.records.get(teammate_id)

    def live(self) -> list[Teammate]:
        """A team counts once, as its lead."""
        return [teammate for teammate in self.records.live() if teammate.lead_id is None]

    def latest(self) -> Teammate | None:
        return next(iter(self.records.where("lead_id IS NULL ORDER BY id DESC LIMIT 1")), None)

    def offering_patches(self) -> list[Teammate]:
        return self.records.where("patch_state = ? ORDER BY id DESC", PatchState.OFFERED)

    def ended_between(self, after_event: int, last_event: int) -> list[Teammate]:
        endings = """SELECT json_extract(data, '$.teammate') FROM events WHERE id > ? AND id <= ?
                     AND kind IN ('teammate.completed', 'teammate.failed', 'teammate.cancelled')"""
        return self.records.where(f"id IN ({endings}) ORDER BY since", after_event, last_event)

    def recent(self, limit: int) -> list[Teammate]:
        """Newest first, and never without one that is at work or offers a patch. A team counts once."""
        newest = self.records.where("lead_id IS NULL ORDER BY id DESC LIMIT ?", limit)
        by_id = {teammate.id: teammate for teammate in (*newest, *self.live(), *self.offering_patches())}
        return [by_id[number] for number in sorted(by_id, reverse=True)]

    def active_names(self) -> list[str]:
        return [teammate.task_id for teammate in self.live()]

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
                self._store.after_commit(lambda: self._runner.interrupt(teammate))
            return cancelled

    def paused(self, teammate: Teammate) -> list[Teammate]:
        """Itself, or those of its team, that wait for the quota."""
        return self.records.where("? IN (id, lead_id) AND status = ?", teammate.id, Status.PAUSED)

    def resume(self, teammate: Teammate) -> bool:
        """Tries again now, rather than at the end of the wait for a spent quota. False if nothing was paused."""
        with self._store.transaction():
            paused = self.paused(teammate)
            self.records.change(teammate, pause_told=False)
            for one in paused:
                self.records.move(one, Status.QUEUED, cause="", cure="")
            return bool(paused)

    def decide_patch(self, teammate: Teammate, origin: str | None, *, apply: bool) -> None:
        with self._store.transaction():
            if self.get(teammate.id).patch_state is not PatchState.OFFERED:
                raise RequestClosed("That patch has been dealt with already.")
            self.records.change(teammate, patch_origin=origin)
            self.records.move_patch(teammate, PatchState.WANTED if apply else PatchState.DISCARDED, origin)

    def journal(self, teammate: Teammate) -> Journal:
        return Journal(self._parts.projects.get(teammate.project_id))

    def reasoning(self, teammate: Teammate, most: int = LONGEST_REASONING) -> str:
        """About its last `most` bytes, which a team's members share."""
        journal = self.journal(teammate)
        if teammate.part is not TeamPart.LEAD:
            return journal.reasoning(teammate, most)
        members = self.records.members(teammate)
        thoughts = {member.task_id: journal.reasoning(member, most // len(members)) for member in members}
        return "\n\n".join(f"{task_id}:\n{thought}" for task_id, thought in thoughts.items() if thought)

    def is_answer_due(self, origin: str) -> bool:
        due = "patch_origin = ? AND (patch_state IN ('wanted', 'applying') OR (cause = ? AND NOT settled))"
        return bool(self.records.where(due, origin, STOPPED))

    def is_applying_a_patch(self) -> bool:
        return bool(self.records.where("patch_state IN ('wanted', 'applying')"))

    def _on_move(self, teammate: Teammate) -> None:
        self._kick(teammate)
        self.publisher.publish(teammate, log_it=True)

    def _kick(self, teammate: Teammate) -> None:
        self._background.kick(("teammate", teammate.id), lambda: self._runner.advance(teammate.id))
