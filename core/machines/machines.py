"""Each host with crewcall's own things on it, and which of them an agent or a project is on."""

import asyncio
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from core.errors import OutOfReach, UnknownHost
from core.hosts import LOCAL, Host, Tmux
from core.kinds.kind import AgentKind
from core.kinds.kinds import Kinds
from core.machines.records import HostRecord, HostRecords
from core.projects import Projects
from core.projects.registry import as_spoken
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
        self.made_at = time.monotonic()
        self.is_ready = self.is_local
        """The link is up, a reboot would have been noticed, and its agents are listened to."""
        self.ready_at = 0.0

    @property
    def is_local(self) -> bool:
        return self.name == LOCAL

    def require_ready(self) -> None:
        if not self.is_ready:
            raise OutOfReach(self.name, f"{self.name} is out of reach.")

    async def require_link_held(self, since: float) -> None:
        """Before silence is blamed on an agent: a stream to it ends, or hangs, with the link."""
        await self.host.exists(self.home)
        if not self.is_ready or self.ready_at > since:
            raise OutOfReach(self.name, f"The link to {self.name} was lost.", may_have_acted=True)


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
        self.listeners: list[Callable[[], None]] = []
        """Each is called when a host is added, changed or removed while the service runs."""
        self.refresh()

    def __iter__(self) -> Iterator[Machine]:
        """The service's own first, and none that was removed."""
        return iter([self.local, *(self._machines[one.name] for one in self._records.values() if not one.is_removed)])

    @property
    def are_several(self) -> bool:
        return any(not record.is_removed for record in self._records.values())

    @property
    def removed(self) -> list[str]:
        return [name for name, record in self._records.items() if record.is_removed]

    def refresh(self) -> None:
        """`crewcall host` changes the store from another process."""
        before, self._records = self._records, {record.name: record for record in self.records.all()}
        if self._records == before:
            return
        for name, record in self._records.items():
            self._projects.roots[name] = record.roots
            if name in before and replace(before[name], roots=record.roots, limit=record.limit) == record:
                self._machines[name].limit = record.limit
            else:
                self._machines[name] = self._make(record)
        for listener in self.listeners:
            listener()

    async def close(self) -> None:
        await asyncio.gather(*(machine.host.close() for machine in self._machines.values()))

    def named(self, name: str) -> Machine:
        if name not in self._machines:
            self.refresh()
        if name not in self._machines:
            raise UnknownHost(f"There is no host called {name[:40]}.", "`crewcall host list` shows them.")
        return self._machines[name]

    def listed(self, name: str) -> Machine:
        """By a name that a person gave. Never one that was removed."""
        for machine in self:
            if as_spoken(machine.name) == as_spoken(name):
                return machine
        if name in self._records:
            raise UnknownHost(f"The host {name} was removed.", "`crewcall host add` brings it back.")
        raise UnknownHost(f"There is no host called {name[:40]}.", "Say “hosts” to hear them.")

    def of(self, placed: OnHost) -> Machine:
        return self.named(placed.host)

    def of_project(self, project_id: int) -> Machine:
        return self.of(self._projects.get(project_id))

    def installed_kinds(self) -> list[AgentKind]:
        """Each that some host has, as far as is known."""
        names = {kind.name for machine in self for kind in machine.kinds.installed}
        return [kind for kind in self.local.kinds if kind.name in names]

    def kind_of(self, agent: OfKind) -> AgentKind:
        return self.of(agent).kinds[agent.kind]
