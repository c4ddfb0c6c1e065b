"""The kinds of agent that this service can run, by name."""

from collections.abc import Iterator, Mapping

from core.errors import CrewError, Refused
from core.kinds.kind import AgentKind


class Kinds:
    def __init__(self, kinds: Mapping[str, AgentKind], preferred: str | None = None) -> None:
        self._kinds = kinds
        self._preferred = preferred
        self.installed: list[AgentKind] = []

    def __iter__(self) -> Iterator[AgentKind]:
        return iter(self._kinds.values())

    def __getitem__(self, name: str) -> AgentKind:
        if name not in self._kinds:
            raise Refused(f"I know no kind of agent called “{name[:40]}”.", f"There are: {', '.join(self._kinds)}.")
        return self._kinds[name]

    @property
    def default(self) -> AgentKind:
        """The one that the settings name, or else the first that is installed."""
        return self[self._preferred] if self._preferred else next(iter(self.installed or self))

    async def require_any(self) -> None:
        """One that can run an agent is enough. With none, the default's fault is raised."""
        await self.refresh()
        faults = []
        for kind in dict.fromkeys([self.default, *self.installed]):
            try:
                await kind.check()
                return
            except CrewError as fault:
                faults.append(fault)
        raise faults[0]

    async def refresh(self) -> None:
        """Inside a transaction the host cannot be asked what is installed."""
        self.installed = [kind for kind in self if await kind.is_installed()]
