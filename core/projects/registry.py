"""The folders that agents may be started in.

The list is read from the store, so it can be used inside a transaction. `refresh` brings it up to date with the host.
"""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.errors import ProjectNameRefused, ProjectPathGone, UnknownProject
from core.hosts import LOCAL, Host
from core.store import Row, Store

LONGEST_NAME = 80


@dataclass(frozen=True)
class Project:
    id: int
    name: str
    path: Path
    setup: str | None = None
    check: str | None = None
    has_folder: bool = field(default=True, compare=False)
    """At the last refresh."""
    kind: str | None = None
    """Of its new agents."""
    host: str = LOCAL

    @property
    def place(self) -> str:
        """As `crewcall project add` takes it."""
        return str(self.path) if self.host == LOCAL else f"{self.host}:{self.path}"

    def require_folder(self) -> None:
        """Goes by the last refresh. Work that runs later than its message uses `check_folder`."""
        if not self.has_folder:
            raise ProjectPathGone(
                f"The folder of {self.name} is gone.", f"Put {self.place} back, or add the project again where it is."
            )

    async def check_folder(self, host: Host) -> None:
        replace(self, has_folder=await host.is_folder(self.path)).require_folder()


async def existing_folder(host: Host, path: Path) -> Path:
    """A path that a person gave, as `Projects.add` wants it."""
    is_local = host.name == LOCAL
    # As for scp, a relative path on another host starts at the user's folder.
    if path.parts[:1] == ("~",):
        path = host.user_folder.joinpath(*path.parts[1:])
    elif not is_local:
        path = host.user_folder / path
    folder = await host.real_path(path)
    if not await host.is_folder(folder):
        where = "" if is_local else f" on {host.name}"
        raise ProjectPathGone(f"{folder} is not a folder{where}.", "Give the path of the project's folder.")
    return folder


async def find_repositories(host: Host, roots: Iterable[Path]) -> list[Path]:
    """The git repositories directly inside these folders."""
    markers = [marker for root in roots for marker in await host.files_in(root, "*/.git")]
    found = await asyncio.gather(*(host.real_path(marker.parent) for marker in markers))
    # A name that is not UTF-8 can be neither stored nor said.
    return [path for path in found if not re.search("[\ud800-\udfff]", str(path))]


class Projects:
    def __init__(self, store: Store, roots: Sequence[Path] = ()) -> None:
        self._store = store
        self.roots = {LOCAL: roots}
        """By host."""
        self._refreshing: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def refresh(self, host: Host) -> None:
        """Lists what is new under the roots, and notes which folders have gone or come back."""
        async with self._refreshing[host.name]:
            found = await find_repositories(host, roots := self.roots.get(host.name, ()))
            known = self._select("host = ?", host.name)
            are_there = await asyncio.gather(*(host.is_folder(project.path) for project in known))
            for project, is_there in zip(known, are_there, strict=True):
                if is_there != project.has_folder:
                    self._store.update("projects", project.id, has_folder=is_there)
            if roots != self.roots.get(host.name, ()):
                return
            # A command that is run without this machine's roots in its settings must not drop their projects.
            if roots or host.name != LOCAL:
                self._list_found(found, host.name)

    def all(self) -> list[Project]:
        return self._select("source IN ('added', 'found') ORDER BY lower(name), host != ?, host", LOCAL)

    def on(self, host: str) -> list[Project]:
        return [project for project in self.all() if project.host == host]

    def get(self, project_id: int) -> Project:
        if not (found := self._select("id = ?", project_id)):
            raise UnknownProject("There is no such project.", "Say “projects” to hear them.")
        return found[0]

    def names(self) -> list[str]:
        """Each once, however many hosts have it."""
        return list({as_spoken(project.name): project.name for project in reversed(self.all())}.values())[::-1]

    def matching(self, name: str) -> list[Project]:
        """At most one on each host, this machine's first."""
        found = [project for project in self.all() if as_spoken(project.name) == as_spoken(name)]
        return sorted(found, key=lambda project: (project.host != LOCAL, project.host))

    def all_named(self, name: str) -> list[Project]:
        if not (found := self.matching(name)):
            raise UnknownProject(f"There is no project called {name}.", "`crewcall project list` shows them.")
        return found

    def named(self, name: str) -> Project:
        return self.all_named(name)[0]

    def add(
        self,
        path: Path,
        name: str | None = None,
        setup: str | None = None,
        check: str | None = None,
        *,
        host: str = LOCAL,
    ) -> Project:
        """`path` is the real path of a folder that has just been seen. Adding it again changes only what is given."""
        with self._store.transaction():
            known = self._store.one("SELECT * FROM projects WHERE path = ? AND host = ?", str(path), host)
            name = " ".join((name or (known["name"] if known else path.name)).split())
            self._claim_name(name, path, host)
            place = {"path": str(path), "host": host}
            project_id = known["id"] if known else self._store.insert("projects", name=name, source="", **place)
            self._store.execute(
                """UPDATE projects SET name = ?, source = 'added', has_folder = 1, setup = coalesce(?, setup),
                   "check" = coalesce(?, "check") WHERE id = ?""",
                *(name, setup, check, project_id),
            )
        return self.get(project_id)

    def set_kind(self, project: Project, kind: str | None) -> None:
        self._store.update("projects", project.id, kind=kind)

    def add_found(self, folder: Path, host: str = LOCAL) -> Project:
        """Under its parent's name too, if its own is taken."""
        try:
            return self.add(folder, host=host)
        except ProjectNameRefused:
            return self.add(folder, f"{folder.parent.name}-{folder.name}", host=host)

    def remove(self, project: Project) -> None:
        """Its row stays, for the agents that worked there, and so that a project root does not bring it back."""
        self._store.update("projects", project.id, source="removed")

    def forget_host(self, host: str) -> None:
        self._store.execute("UPDATE projects SET source = 'gone' WHERE host = ? AND source != 'removed'", host)

    def _select(self, condition: str, *values: object) -> list[Project]:
        return [_project(row) for row in self._store.all(f"SELECT * FROM projects WHERE {condition}", *values)]

    def _claim_name(self, name: str, path: Path, host: str) -> None:
        if not as_spoken(name) or len(name) > LONGEST_NAME:
            raise ProjectNameRefused(f"A project's name is words, up to {LONGEST_NAME} characters.", "Give another.")
        for other in self.on(host):
            if other.path != path and as_spoken(other.name) == as_spoken(name):
                if other.has_folder:
                    raise ProjectNameRefused(f"{other.place} is already called {other.name}.", "Give another name.")
                self._store.update("projects", other.id, source="gone")

    def _list_found(self, repositories: list[Path], host: str) -> None:
        found = {str(path): path for path in repositories}
        rows = {row["path"]: row for row in self._store.all("SELECT * FROM projects WHERE host = ?", host)}
        for place, row in rows.items():
            if row["source"] == "found" and place not in found:
                self._store.update("projects", row["id"], source="gone")
        for place, path in found.items():
            if place not in rows or rows[place]["source"] == "gone":
                is_taken = any(as_spoken(other.name) == as_spoken(path.name) for other in self.on(host))
                self._store.execute(
                    """INSERT INTO projects (name, path, host, source) VALUES (?, ?, ?, 'found')
                       ON CONFLICT (host, path) DO UPDATE SET source = 'found', name = excluded.name""",
                    *(f"{path.parent.name}-{path.name}" if is_taken else path.name, place, host),
                )


def as_spoken(name: str) -> str:
    return re.sub(r"[\s_.-]+", " ", name).strip().casefold()


def _project(row: Row) -> Project:
    plain = {name: row[name] for name in ("id", "name", "setup", "check", "kind", "host")}
    return Project(**plain, path=Path(row["path"]), has_folder=bool(row["has_folder"]))
