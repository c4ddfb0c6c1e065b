"""Keeps the link to each other host: connects, connects again, and stores which hosts are out of reach."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass, replace

from core import events
from core.background import RETRY_SECONDS, Background, Pulse
from core.errors import CrewError, OutOfReach
from core.machines.home import prepare_home
from core.machines.machines import Machine, Machines
from core.projects import Projects
from core.store import EventLog, Store

log = logging.getLogger(__name__)
RECORDS_SECONDS = 5
REFRESH_SECONDS = 15
SHORTEST_PAUSE = 0.25
LONGEST_PAUSE = 60


@dataclass(frozen=True)
class Outage:
    since: float
    cause: str
    cure: str


def outage_of(store: Store, host: str) -> Outage | None:
    """None if the host is in reach, as far as the service last knew."""
    stored = store.fact(f"outage:{host}")
    return Outage(**stored) if stored else None


def forget_link(store: Store, host: str) -> None:
    store.delete_facts([f"outage:{host}", f"boot:{host}"])


class Links:
    def __init__(
        self, store: Store, events: EventLog, background: Background, machines: Machines, projects: Projects
    ) -> None:
        self._store = store
        self._events = events
        self._background = background
        self._machines = machines
        self._projects = projects
        self._keepers: dict[str, tuple[Machine, asyncio.Task[None], Pulse]] = {}
        self.on_reach: list[Callable[[Machine], Awaitable[None]]] = []
        """Each is awaited whenever a host has been reached, before what waited for that host is run again."""

    def open(self) -> None:
        """Nothing waits here for a host."""

        async def read_records() -> None:
            self._machines.refresh()

        self._machines.listeners.append(self._match_records)
        self._match_records()
        self._background.every(RECORDS_SECONDS, read_records)

    def outage(self, host: str) -> Outage | None:
        return outage_of(self._store, host)

    def try_soon(self, host: str) -> None:
        """Cuts short the pause before the next try, since somebody wants that host."""
        if host in self._keepers and self.outage(host):
            self._keepers[host][2].fire()

    def _match_records(self) -> None:
        wanted = {machine.name: machine for machine in self._machines if not machine.is_local}
        for name, (machine, keeper, _) in list(self._keepers.items()):
            if wanted.get(name) is not machine:
                del self._keepers[name]
                keeper.cancel()
                self._let_go(machine)
                self._background.spawn(machine.host.close())
                if name not in wanted:
                    forget_link(self._store, name)
        for name, machine in wanted.items():
            if name not in self._keepers:
                changed = Pulse()
                self._keepers[name] = machine, self._background.spawn(self._keep(machine, changed)), changed

    async def _keep(self, machine: Machine, changed: Pulse) -> None:
        drops = 0

        def on_change() -> None:
            nonlocal drops
            if not machine.host.is_reachable:
                drops += 1
                machine.is_ready = False
            changed.fire()

        machine.host.watch_link(on_change)
        failing_since = time.monotonic()
        while True:
            self._let_go(machine)
            try:
                try:
                    await machine.host.reach()
                    drops_before = drops
                    await self._set_up(machine)
                    if drops == drops_before:
                        self._note_return(machine)
                        try:
                            await self._stay(machine, changed)
                        finally:
                            failing_since = time.monotonic()
                    raise OutOfReach(machine.name, f"The link to {machine.name} was lost.")
                except (OutOfReach, CrewError) as error:
                    self._note_outage(machine, error.cause, error.cure)
                except OSError as error:
                    self._note_outage(machine, f"I can't write to {machine.home} on {machine.name}: {error}.", "")
            except Exception:
                log.exception("The link to %s failed, and will be tried again", machine.name)
                await asyncio.sleep(RETRY_SECONDS)
            await changed.wait(min(max((time.monotonic() - failing_since) / 4, SHORTEST_PAUSE), LONGEST_PAUSE))

    async def _set_up(self, machine: Machine) -> None:
        if (boot := machine.host.boot) != (before := self._store.fact(f"boot:{machine.name}")):
            with self._store.transaction():
                self._store.set_fact(f"boot:{machine.name}", boot)
                if before:
                    self._events.record(events.HostRebooted(host=machine.name))
        await prepare_home(machine.host, machine.home, machine.socket)
        await self._projects.refresh(machine.host)
        for step in self.on_reach:
            await step(machine)

    async def _stay(self, machine: Machine, changed: Pulse) -> None:
        """No message waits for another host, so its projects and kinds are kept up to date from here."""
        while not await changed.until(lambda: not machine.is_ready, REFRESH_SECONDS):
            await self._projects.refresh(machine.host)
            await machine.kinds.refresh()

    def _let_go(self, machine: Machine) -> None:
        machine.is_ready = False
        self._background.host_is_away(machine.name)
        for kind in machine.kinds:
            kind.close()

    def _note_return(self, machine: Machine) -> None:
        if outage := self.outage(machine.name):
            log.info("%s is in reach again", machine.name)
            with self._store.transaction():
                self._store.delete_facts([f"outage:{machine.name}"])
                self._events.record(events.HostReached(host=machine.name, seconds=time.time() - outage.since))
        machine.is_ready = True
        self._background.host_is_back(machine.name)

    def _note_outage(self, machine: Machine, cause: str, cure: str) -> None:
        machine.is_ready = False
        known = self.outage(machine.name)
        outage = replace(known, cause=cause, cure=cure) if known else Outage(time.time(), cause, cure)
        if outage == known:
            return
        log.warning("%s is out of reach: %s", machine.name, cause)
        with self._store.transaction():
            self._store.set_fact(f"outage:{machine.name}", asdict(outage))
            if not known:
                self._events.record(events.HostLost(host=machine.name, cause=cause, cure=cure))
