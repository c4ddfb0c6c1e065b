"""What the person has agreed to, stored until it has been done, with how far it has got."""

import asyncio
import contextlib
import json
import time
from collections.abc import AsyncIterator
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter

from core.errors import CrewError
from core.hosts import LOCAL
from core.landing.remotes import Remote
from core.store import Repair, Store

CANCELLED = "It was cancelled."


class Cancelled(CrewError):
    def __init__(self) -> None:
        super().__init__(CANCELLED)


class JobKind(StrEnum):
    COMMIT = "commit"
    CHECK = "check"
    MERGE = "merge"
    PUSH = "push"
    PULL_REQUEST = "pull_request"
    DISCARD = "discard"
    ADD_PROJECT = "add_project"


@dataclass(frozen=True)
class Terms:
    """Exactly what is to be done. A job does nothing if the work is no longer as these have it."""

    deed: JobKind
    project_id: int | None = None
    work: str | None = None
    owner: str = ""
    """The agent's name. Empty for a plan."""
    branch: str = ""
    """The one that the work is on."""
    head: str | None = None
    tree: str | None = None
    """`head` with the uncommitted work, if there is any."""
    message: str = ""
    onto: str = ""
    """The branch that gets the commit, and is then merged or pushed. See `side_branch`."""
    is_new_branch: bool = False
    base: str = ""
    check: str | None = None
    setup: str | None = None
    is_proposed: bool = False
    """The check and the setup are not the project's yet."""
    remote: Remote | None = None
    follows_merge: bool = False
    """A push of whatever the merge before it makes of `head`."""
    title: str = ""
    body: str = ""
    has_gh: bool = False
    url: str | None = None
    folder: str = ""
    host: str = LOCAL
    """Of a new project."""

    @property
    def queue(self) -> int | str:
        """Jobs that share one are done in turn."""
        return self.project_id or self.host


@dataclass(frozen=True)
class Progress:
    is_begun: bool = False
    is_unwanted: bool = False
    """The person has asked to cancel it. `cause` says whether that came in time."""
    commit: str | None = None
    """That holds all of the work. After a discard, that holds what was thrown away."""
    merged_onto: str | None = None
    merged: str | None = None
    """It has passed the check."""
    is_prepared: bool = False
    link: str | None = None
    is_tidied: bool = False
    cause: str | None = None
    """Why it failed."""
    cure: str = ""
    request: str | None = None
    """What an agent could be asked, to put the failure right."""


@dataclass(frozen=True)
class Job:
    id: int
    origin: str | None
    terms: Terms
    progress: Progress
    ended_at: float | None = None


_JOB = TypeAdapter(Job)


class Jobs:
    REPAIRS = (Repair("DELETE FROM landing_jobs WHERE ended_at IS NULL"),)

    def __init__(self, store: Store) -> None:
        self._store = store
        self._cancellable: dict[int, asyncio.Timeout] = {}

    def add(self, terms: Terms, origin: str | None) -> Job:
        columns = {"project_id": terms.project_id, "origin": origin, "terms": json.dumps(asdict(terms))}
        return self.get(self._store.insert("landing_jobs", **columns))

    def get(self, job_id: int) -> Job:
        return self._where("id = ?", job_id)[0]

    def unfinished(self) -> list[Job]:
        return self._where("ended_at IS NULL")

    def latest_of(self, work: str, most: int) -> list[Job]:
        latest = "SELECT id FROM landing_jobs WHERE json_extract(terms, '$.work') = ? ORDER BY id DESC LIMIT ?"
        return self._where(f"id IN ({latest})", work, most)

    def ahead_of(self, job: Job) -> list[Job]:
        return [one for one in self.unfinished() if one.terms.queue == job.terms.queue and one.id < job.id]

    def before(self, job: Job) -> list[Job]:
        """Those that the same message asked for first, in the same project."""
        return self._where("origin = ? AND project_id = ? AND id < ?", job.origin, job.terms.project_id, job.id)

    def note(self, job: Job, **changes: Any) -> Job:
        progress = replace(self.get(job.id).progress, **changes)
        self._store.update("landing_jobs", job.id, progress=json.dumps(asdict(progress)))
        return replace(job, progress=progress)

    def cancel(self, job: Job) -> None:
        def stop() -> None:
            if (part := self._cancellable.get(job.id)) and not part.expired():
                part.reschedule(0)

        self.note(job, is_unwanted=True)
        self._store.after_commit(stop)

    @contextlib.asynccontextmanager
    async def cancellable(self, job: Job) -> AsyncIterator[None]:
        """For a part that can be long, and that leaves the person's checkout alone. Any other is let finish."""
        if self.get(job.id).progress.is_unwanted:
            raise Cancelled
        try:
            async with asyncio.timeout(None) as self._cancellable[job.id]:
                yield
        except TimeoutError:
            if self._cancellable[job.id].expired():
                raise Cancelled from None
            raise
        finally:
            del self._cancellable[job.id]

    def end(self, job: Job) -> None:
        self._store.update("landing_jobs", job.id, ended_at=time.time())

    async def prune(self, before: float) -> None:
        await self._store.delete_gradually("landing_jobs", "ended_at < ?", before)

    def _where(self, condition: str, *values: object) -> list[Job]:
        rows = self._store.all(f"SELECT * FROM landing_jobs WHERE {condition} ORDER BY id", *values)
        return [
            _JOB.validate_python({**row, "terms": json.loads(row["terms"]), "progress": json.loads(row["progress"])})
            for row in rows
        ]
