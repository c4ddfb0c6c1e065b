"""Keeps `.ralph/` and `.agents/` in step with the store."""

import contextlib
import json
import logging
from collections.abc import Iterator
from pathlib import Path

from core.errors import CrewError
from core.projects import Project, Projects
from core.teammates.records import MOST_LISTED, TeammateRecords
from core.teammates.status_files import Journal, write_json
from core.teammates.teammate import Status, Teammate, TeamPart

log = logging.getLogger(__name__)


class Publisher:
    def __init__(self, records: TeammateRecords, projects: Projects, home: Path) -> None:
        self._records = records
        self._projects = projects
        self._agents_folder = home / ".agents"

    def publish(self, teammate: Teammate, *, log_it: bool = False) -> None:
        project = self._projects.get(teammate.project_id)
        queued = self._agents_folder / "queue" / f"{teammate.task_id}.json"
        with _forgiving():
            if teammate.status not in (Status.QUEUED, Status.PAUSED):
                queued.unlink(missing_ok=True)
            journal = Journal(project)
            if teammate.status in (Status.QUEUED, Status.PAUSED):
                write_json(queued, journal.describe(teammate))
            elif not teammate.is_live:
                results = self._agents_folder / ("coordinated" if teammate.part is TeamPart.LEAD else "output")
                write_json(results / queued.name, journal.describe(teammate) | {"output": teammate.answer})
            if log_it:
                patch = f", patch {teammate.patch_state}" if teammate.patch_state else ""
                what = f"{teammate.agent_type} {teammate.status}{patch} (task: {teammate.task_id})"
                journal.log("teammates", f"GLM-5 teammate {what} {teammate.error}")
            self._write_team_status(project, journal)
            journal.write_status(teammate, self._records.patch(teammate))

    def publish_hook(self, project: Project, log_name: str, line: str) -> None:
        with _forgiving():
            journal = Journal(project)
            journal.log(log_name, line)
            self._write_team_status(project, journal)

    def _write_team_status(self, project: Project, journal: Journal) -> None:
        latest = self._records.where("project_id = ? ORDER BY id DESC LIMIT ?", project.id, MOST_LISTED)
        live = [one for one in self._records.live() if one.project_id == project.id]
        hooked = self._records.store.all(
            "SELECT entry FROM hooked_tasks WHERE project_id = ? ORDER BY id DESC LIMIT ?", project.id, MOST_LISTED
        )
        journal.write_team_status(
            sorted({*latest, *live}, key=lambda one: one.id), [json.loads(row["entry"]) for row in reversed(hooked)]
        )


@contextlib.contextmanager
def _forgiving() -> Iterator[None]:
    """The store has the facts, so a file that cannot be written stops nothing."""
    try:
        yield
    except (CrewError, OSError) as error:
        log.warning("A teammate's files could not be written: %s", error)
