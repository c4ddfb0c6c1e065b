"""The folders that agents may be started in."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.errors import ProjectNameRefused, ProjectPathGone, UnknownProject
from core.files import is_folder
from core.store import Row, Store

LONGEST_NAME = 80


@dataclass(frozen=True)
class Project:
    id: int
    name: str
    path: Path
    setup: str | None = None
    check: str | None = None

    def require_folder(self) -> None:
        if not is_folder(self.path):
            raise ProjectPathGone(
                f"The folder of {self.name} is gone.", f"Put {self.path} back, or add the project again where it is."
            )


def find_repositories(roots: Iterable[Path]) -> list[Path]:
    """The git repositories directly inside these folders."""
    found = (marker.parent.resolve() for root in roots for marker in sorted(root.glob("*/.git")))
    # A name that is not UTF-8 can be neither stored nor said.
    return [path for path in found if not re.search("[\ud800-\udfff]", str(path))]


class Projects:
    def __init__(self, store: Store, roots: Sequence[Path] = ()) -> None:
        self._store = store
        self._roots = roots

    def all(self) -> list[Project]:
        self._scan_roots()
        return self._listed()

    def get(self, project_id: int) -> Project:
        if (row := self._store.one("SELECT * FROM projects WHERE id = ?", project_id)) is None:
            raise UnknownProject("There is no such project.", "Say “projects” to hear them.")
        return _project(row)

    def named(self, name: str) -> Project:
        for project in self.all():
            if _as_spoken(project.name) == _as_spoken(name):
                return project
        raise UnknownProject(f"There is no project called {name}.", "`crewcall project list` shows them.")

    def add(self, path: Path, name: str | None = None, setup: str | None = None, check: str | None = None) -> Project:
        """Adding a folder again changes only what is given."""
        path = path.expanduser().resolve()
        if not is_folder(path):
            raise ProjectPathGone(f"{path} is not a folder.", "Give the path of the project's folder.")
        with self._store.transaction():
            known = self._store.one("SELECT * FROM projects WHERE path = ?", str(path))
            name = " ".join((name or (known["name"] if known else path.name)).split())
            self._claim_name(name, path)
            project_id = known["id"] if known else self._store.insert("projects", name=name, path=str(path), source="")
            self._store.execute(
                """UPDATE projects SET name = ?, source = 'added', setup = coalesce(?, setup),
                   "check" = coalesce(?, "check") WHERE id = ?""",
                *(name, setup, check, project_id),
            )
        return self.get(project_id)

    def add_found(self, folder: Path) -> Project:
        """Under its parent's name too, if its own is taken."""
        try:
            return self.add(folder)
        except ProjectNameRefused:
            return self.add(folder, f"{folder.parent.name}-{folder.name}")

    def remove(self, project: Project) -> None:
        """Its row stays, for the agents that worked there, and so that a project root does not bring it back."""
        self._store.update("projects", project.id, source="removed")

    def _listed(self) -> list[Project]:
        rows = self._store.all("SELECT * FROM projects WHERE source IN ('added', 'found') ORDER BY lower(name)")
        return [_project(row) for row in rows]

    def _claim_name(self, name: str, path: Path) -> None:
        if not _as_spoken(name) or len(name) > LONGEST_NAME:
            raise ProjectNameRefused(f"A project's name is words, up to {LONGEST_NAME} characters.", "Give another.")
        for other in self._listed():
            if other.path != path and _as_spoken(other.name) == _as_spoken(name):
                if is_folder(other.path):
                    raise ProjectNameRefused(f"{other.path} is already called {other.name}.", "Give another name.")
                self._store.update("projects", other.id, source="gone")

    def _scan_roots(self) -> None:
        if not self._roots:
            return
        found = {str(path): path for path in find_repositories(self._roots)}
        rows = {row["path"]: row for row in self._store.all("SELECT id, path, source FROM projects")}
        for place, row in rows.items():
            if row["source"] == "found" and place not in found:
                self._store.update("projects", row["id"], source="gone")
        for place, path in found.items():
            if place not in rows or rows[place]["source"] == "gone":
                self._list_found(path)

    def _list_found(self, path: Path) -> None:
        taken = {_as_spoken(project.name) for project in self._listed()}
        name = path.name if _as_spoken(path.name) not in taken else f"{path.parent.name}-{path.name}"
        self._store.execute(
            """INSERT INTO projects (name, path, source) VALUES (?, ?, 'found')
               ON CONFLICT (path) DO UPDATE SET source = 'found', name = excluded.name""",
            *(name, str(path)),
        )


def _as_spoken(name: str) -> str:
    return re.sub(r"[\s_.-]+", " ", name).strip().casefold()


def _project(row: Row) -> Project:
    return Project(row["id"], row["name"], Path(row["path"]), row["setup"], row["check"])
