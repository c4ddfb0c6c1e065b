"""The checks that have to ask a host. Each host is asked in a lane of its own, so that a slow one holds up no other."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from core.agents import Agents, State
from core.background import Background, Pulse
from core.errors import OutOfReach
from core.health.stalls import Stalls
from core.health.troubles import Trouble, TroubleKind
from core.hosts import LOCAL
from core.machines import Machine, Machines

# What a host has not answered by then counts in the next check.
PATIENCE_SECONDS = 0.5
# Once full, a disk must gain this much more than the floor to count as freed, so that it does not flap.
_DISK_MARGIN = 1.5


class Probes:
    def __init__(
        self, background: Background, agents: Agents, machines: Machines, stall_after: float, disk_floor: int
    ) -> None:
        self._background = background
        self._agents = agents
        self._machines = machines
        self._stall_after = stall_after
        self._disk_floor = disk_floor
        self._stalls: dict[str, Stalls] = {}
        self._found: dict[str, list[Trouble]] = {}
        self._asked: set[str] = set()
        self._answered = Pulse()

    def forget(self, host: str | None = None) -> None:
        """After a sleep, or a lost link, nobody has been seen to make no progress."""
        for name in [host] if host else list(self._stalls):
            self._stalls.pop(name, None)
            self._found.pop(name, None)

    async def troubles(self, now: float, before: Sequence[Trouble]) -> list[Trouble]:
        known = {one.name: [old for old in before if self._host_of(old) == one.name] for one in self._machines}
        for machine in self._machines:
            if not machine.is_local and machine.is_ready and not self._background.is_busy(("health", machine.name)):
                self._asked.add(machine.name)
                self._background.kick(("health", machine.name), partial(self._look, machine, now, known[machine.name]))
        await self._look(self._machines.local, now, known[LOCAL])
        await self._answered.until(lambda: not self._asked, PATIENCE_SECONDS)
        self._asked.clear()
        return [one for host in known for one in self._found.get(host, known[host]) if self._still_holds(one)]

    async def _look(self, machine: Machine, now: float, known: list[Trouble]) -> None:
        try:
            stalls = self._stalls.setdefault(machine.name, Stalls(self._agents, machine, self._stall_after))
            stalled = await stalls.stalled_since(now, {trouble.agent_id for trouble in known})
            self._found[machine.name] = [
                *(Trouble(f"stalled:{agent}", TroubleKind.STALLED, since, agent) for agent, since in stalled.items()),
                *await self._full_disks(machine, now, [one for one in known if one.kind is TroubleKind.DISK]),
            ]
        except OutOfReach:
            # It is not tried again, since `now` would be long past.
            pass
        finally:
            self._asked.discard(machine.name)
            self._answered.fire()

    async def _full_disks(self, machine: Machine, now: float, known: list[Trouble]) -> list[Trouble]:
        """Another host's disks count while agents work on it."""
        folders = [agent.folder for agent in self._agents.roster.live_on(machine.name)]
        folders += [machine.home] if folders or machine.is_local else []
        # Its last agent may have ended, which frees nothing.
        folders += (full := [Path(trouble.data["mount"]) for trouble in known])
        spaces = [await machine.host.disk_space(folder) for folder in dict.fromkeys(folders)]
        prefix, where = ("disk:", {}) if machine.is_local else (f"disk:{machine.name}:", {"host": machine.name})
        return [
            Trouble(
                f"{prefix}{mount}",
                TroubleKind.DISK,
                now,
                None,
                {"mount": str(mount), "megabytes": free // 1_000_000} | where,
            )
            for mount, free in {space.mount: space.free for space in spaces if space}.items()
            if free < self._disk_floor * (_DISK_MARGIN if mount in full else 1)
        ]

    def _host_of(self, trouble: Trouble) -> str | None:
        if trouble.kind is TroubleKind.STALLED:
            return self._agents.roster.get(trouble.agent_id or 0).host
        return trouble.data.get("host", LOCAL) if trouble.kind is TroubleKind.DISK else None

    def _still_holds(self, trouble: Trouble) -> bool:
        """An agent may have moved on since its host last answered."""
        if trouble.kind is not TroubleKind.STALLED:
            return True
        agent = self._agents.roster.get(trouble.agent_id or 0)
        is_quiet = max(agent.since, agent.active_at or 0) <= trouble.since
        return agent.state is State.WORKING and is_quiet and not agent.out_of_reach
