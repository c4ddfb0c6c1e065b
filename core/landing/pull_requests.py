"""Each work's pull request, and watching its checks until they pass or one fails."""

import asyncio
import time
from dataclasses import dataclass
from functools import partial

from core import events
from core.background import Background
from core.errors import CrewError
from core.landing.forge import Forge, PullRequest
from core.landing.remotes import without_credentials
from core.machines import Machines
from core.projects import Projects
from core.store import EventLog, Row, Store

SHORTEST_PAUSE, LONGEST_PAUSE = 2, 60
# Checks are registered one by one, and the forge may still show the commit before a push.
SETTLING_SECONDS = 10
CATCHING_UP_SECONDS = 120
NO_CHECKS_SECONDS = 600
LONGEST_WATCH = 86400


@dataclass(frozen=True)
class PullRequests:
    store: Store
    log: EventLog
    background: Background
    machines: Machines
    projects: Projects

    def open(self) -> None:
        for row in self.store.all("SELECT work FROM pull_requests WHERE watched_since"):
            self._kick(row["work"])

    def url_of(self, work: str) -> str | None:
        return row["url"] if (row := self._row(work)) else None

    def merged_head(self, work: str) -> str | None:
        return row["head"] if (row := self._row(work)) and row["is_merged"] else None

    def note(self, work: str, project_id: int, found: PullRequest, origin: str | None) -> None:
        """As the person has just been told it. What is still running is watched."""
        row = self._row(work)
        if row and row["head"] != found.head and time.time() - (row["watched_since"] or 0) < CATCHING_UP_SECONDS:
            return
        if found.state == "open" and found.having("running") and not found.having("failed"):
            self.watch(work, project_id, found.url, found.head, origin)
        elif found.checks or found.state != "open":
            columns = (work, project_id, found.url, found.head, found.state == "merged")
            self.store.execute("INSERT OR REPLACE INTO pull_requests VALUES (?, ?, ?, ?, ?, NULL, NULL)", *columns)

    def watch(self, work: str, project_id: int, url: str, head: str, origin: str | None) -> None:
        columns = (work, project_id, url, head, origin, time.time())
        self.store.execute("INSERT OR REPLACE INTO pull_requests VALUES (?, ?, ?, ?, 0, ?, ?)", *columns)
        self.store.after_commit(partial(self._kick, work))

    def _kick(self, work: str) -> None:
        self.background.kick(("checks", work), partial(self._follow, work))

    async def _follow(self, work: str) -> None:
        while (row := self._row(work)) and row["watched_since"]:
            age = time.time() - row["watched_since"]
            project = self.projects.get(row["project_id"])
            forge = Forge(self.machines.of(project).host, project.path)
            try:
                await self._look(forge, row, age)
            except CrewError as error:
                if age > LONGEST_WATCH:
                    self._end(row, "unknown", log=str(error))
            await asyncio.sleep(min(max(age / 5, SHORTEST_PAUSE), LONGEST_PAUSE))

    async def _look(self, forge: Forge, row: Row, age: float) -> None:
        found = await forge.view(row["url"])
        if found.state != "open":
            self._end(row, None, head=found.head, is_merged=found.state == "merged")
        elif found.head != row["head"] and age < CATCHING_UP_SECONDS:
            pass
        elif failed := found.having("failed"):
            self._end(row, "failed", failed[0].name, await forge.end_of_log(failed[0]) or failed[0].url)
        elif found.checks and not found.having("running") and age > SETTLING_SECONDS:
            self._end(row, "passed")
        elif age > (LONGEST_WATCH if found.checks else NO_CHECKS_SECONDS):
            self._end(row, "unknown" if found.checks else None)

    def _end(
        self,
        row: Row,
        outcome: str | None,
        check: str = "",
        log: str = "",
        head: str | None = None,
        *,
        is_merged: bool = False,
    ) -> None:
        """Unless a push, or the person's asking, has overtaken this look."""
        sql = """UPDATE pull_requests SET watched_since = NULL, head = ?, is_merged = ?
                 WHERE work = ? AND watched_since = ?"""
        with self.store.transaction():
            if self.store.execute(sql, head or row["head"], is_merged, row["work"], row["watched_since"]) and outcome:
                about = {name: row[name] for name in ("work", "project_id", "url", "origin")}
                self.log.record(events.ChecksEnded(**about, outcome=outcome, check=check, log=without_credentials(log)))

    def _row(self, work: str) -> Row | None:
        return self.store.one("SELECT * FROM pull_requests WHERE work = ?", work)
