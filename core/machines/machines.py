"""Each host with crewcall's own things on it, and which of them an agent or a project is on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from core.errors import UnknownHost
from core.hosts import LOCAL, Host, Tmux
from core.kinds.kind import AgentKind
from core.kinds.kinds import Kinds
from core.machines.records import HostRecord, HostRecords
from core.projects import Projects
from core.projects.worktrees import Worktrees


class OnHost(Protocol):
    """An agent or a project."""

    @property
    def host(self) -> str: ...


class OfKind(OnHost, Protocol):
    @property
    def kind(self) -> str: ...


@dataclass
class Machine:
    tmux: Tmux
    kinds: Kinds
    home: Path
    """crewcall's own folder there."""
    socket: str
    limit: int
    """On its agents."""

    def __post_init__(self) -> None:
        self.host: Host = self.tmux.host
        self.name = self.host.name
        self.worktrees = Worktrees(self.host, self.home)
        self.uploads = self.home / "uploads"

    @property
    def is_local(self) -> bool:
        return self.name == LOCAL


class Machines:
    def __init__(
        self,
        local: Machine,
        projects: Projects,
        records: HostRecords,
        make: Callable[[HostRecord], Machine],
    ) -> None:
        self.local = local
        self.records = records
        self._projects = projects
        self._make = make
        self._machines = {local.name: local}
        self._records: dict[str, HostRecord] = {}
        self.listeners: list[Callable[[Machine], None]] = []
        """Each hears of a host that is added while the service runs."""
        self.refresh()

    def __iter__(self) -> Iterator[Machine]:
        """The service's own first, and none that was removed."""
        return iter([self.local, *(self._machines[one.name] for one in self._records.values() if not one.is_removed)])

    def refresh(self) -> None:
        """`crewcall host` changes the store from another process."""
        self._records = {record.name: record for record in self.records.all()}
        for name, record in self._records.items():
            self._projects.roots[name] = record.roots
            if name not in self._machines:
                self._machines[name] = machine = self._make(record)
                for listener in self.listeners:
                    listener(machine)

    def named(self, name: str) -> Machine:
        if name not in self._machines:
            self.refresh()
        if name not in self._machines:
            raise UnknownHost(f"There is no host called {name[:40]}.", "`crewcall host list` shows them.")
        return self._machines[name]

    def of(self, placed: OnHost) -> Machine:
        return self.named(placed.host)

    def of_project(self, project_id: int) -> Machine:
        return self.of(self._projects.get(project_id))

    def kind_of(self, agent: OfKind) -> AgentKind:
        return self.of(agent).kinds[agent.kind]
