"""Keeps the link to each other host: connects, connects again, and stores which hosts are out of reach."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass, field, replace

from core import events
from core.background import Background, Pulse
from core.errors import CrewError, OutOfReach
from core.machines.home import prepare_home
from core.machines.machines import Machine, Machines
from core.projects import Projects
from core.store import EventLog, Store

log = logging.getLogger(__name__)
RECORDS_SECONDS = 5
REFRESH_SECONDS = 15
SLOW_CONNECTION_SECONDS = 5
SHORTEST_PAUSE = 0.25
LONGEST_PAUSE = 180
LONGEST_PAUSE_IN_REACH = 10
# A shorter loss is not worth a message.
BLIP_SECONDS = 10
# A link is steady once it has held this long, and four times as long for each other loss of late.
STEADY_SECONDS = 3
LONGEST_UNSTEADY = 300
OF_LATE_SECONDS = 900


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


@dataclass
class Link:
    """What this run of the service has seen of one host's link."""

    machine: Machine
    changed: Pulse = field(default_factory=Pulse)
    pause: float = SHORTEST_PAUSE
    drops: int = 0
    lost_at: float = 0
    is_lost: bool = False
    has_rebooted: bool = False
    long_losses: list[float] = field(default_factory=list)

    @property
    def worth_telling_at(self) -> float:
        return self.lost_at + BLIP_SECONDS if self.is_lost else math.inf

    @property
    def steady_at(self) -> float:
        wait = min(STEADY_SECONDS * 4.0 ** max(len(self.long_losses) - 1, 0), LONGEST_UNSTEADY)
        # A reboot is told at once, and its return with it.
        wait = 0 if self.has_rebooted else wait
        return self.machine.ready_at + wait if self.machine.is_ready else math.inf

    def on_change(self) -> None:
        if not self.machine.host.is_reachable:
            self.drops += 1
            self.machine.is_ready = False
        self.changed.fire()

    def note_loss(self, now: float) -> None:
        # Losses with next to nothing between them are one.
        if not self.is_lost and (not self.lost_at or now - self.machine.ready_at > STEADY_SECONDS):
            self.lost_at = now
        self.is_lost, self.has_rebooted, self.machine.is_ready = True, False, False

    def note_return(self, now: float) -> None:
        if now >= self.worth_telling_at:
            self.long_losses = [at for at in (*self.long_losses, now) if now - at < OF_LATE_SECONDS]
        self.is_lost, self.pause = False, SHORTEST_PAUSE
        self.machine.is_ready, self.machine.ready_at = True, now


class Links:
    def __init__(
        self, store: Store, events: EventLog, background: Background, machines: Machines, projects: Projects
    ) -> None:
        self._store = store
        self._events = events
        self._background = background
        self._machines = machines
        self._projects = projects
        self._keepers: dict[str, asyncio.Task[None]] = {}
        self.by_host: dict[str, Link] = {}
        self.on_reach: list[Callable[[Machine], Awaitable[None]]] = []
        """Each is awaited whenever a host has been reached, before what waited for that host is run again."""
        self.on_reboot: list[Callable[[Machine], Awaitable[None]]] = []
        """These come first, if it has rebooted since it was last reached. A crash may make them run twice."""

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
        if host in self.by_host and self.outage(host):
            self.by_host[host].changed.fire()

    def news_times(self) -> list[float]:
        """When a loss or a return may become worth telling."""
        return [at for link in self.by_host.values() for at in (link.worth_telling_at, link.steady_at) if at < math.inf]

    def _match_records(self) -> None:
        wanted = {machine.name: machine for machine in self._machines if not machine.is_local}
        for name, link in list(self.by_host.items()):
            if wanted.get(name) is not (machine := link.machine):
                del self.by_host[name]
                self._keepers.pop(name).cancel()
                self._let_go(machine)
                self._background.spawn(machine.host.close())
                if name not in wanted:
                    forget_link(self._store, name)
        for name, machine in wanted.items():
            if name not in self._keepers:
                self.by_host[name] = link = Link(machine)
                self._keepers[name] = self._background.spawn(self._keep(link))

    async def _keep(self, link: Link) -> None:
        """The host connects again by itself, and says so. Trying it from here only keeps the cause up to date."""
        machine = link.machine
        machine.host.watch_link(link.on_change)
        while True:
            self._let_go(machine)
            try:
                await self._use(link)
            except Exception:
                log.exception("The link to %s failed, and will be tried again", machine.name)
            longest = LONGEST_PAUSE_IN_REACH if machine.host.is_reachable else LONGEST_PAUSE
            await link.changed.wait(min(link.pause, longest))
            link.pause = min(link.pause * 8, LONGEST_PAUSE)

    async def _use(self, link: Link) -> None:
        """Returns once the link is lost, or could not be made."""
        machine = link.machine
        try:
            await self._reach(link)
            drops = link.drops
            await self._set_up(link)
            if link.drops == drops:
                self._note_return(link)
                await self._stay(machine, link.changed)
            # Any call says why.
            await machine.host.exists(machine.home)
        except (OutOfReach, CrewError) as error:
            self._note_outage(link, error.cause, error.cure)
        except OSError as error:
            cause = f"I can't write to {machine.home} on {machine.name}: {error.strerror}."
            self._note_outage(link, cause, "Check that its disk has room.")

    async def _reach(self, link: Link) -> None:
        """A hung host can take most of a minute to fail, and its agents would pass for being in reach meanwhile."""
        host = link.machine.host
        try:
            await asyncio.wait_for(host.reach(), SLOW_CONNECTION_SECONDS)
        except TimeoutError:
            outage = self.outage(host.name) or Outage(0, f"{host.name} has not answered yet.", "Check that it is on.")
            self._note_outage(link, outage.cause, outage.cure)
            await host.reach()

    async def _set_up(self, link: Link) -> None:
        machine = link.machine
        if (boot := machine.host.boot) != (before := self._store.fact(f"boot:{machine.name}")):
            for step in self.on_reboot if before else ():
                await step(machine)
            with self._store.transaction():
                self._store.set_fact(f"boot:{machine.name}", boot)
                if before:
                    self._events.record(events.HostRebooted(host=machine.name))
            link.has_rebooted = bool(before)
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

    def _note_return(self, link: Link) -> None:
        machine = link.machine
        if outage := self.outage(machine.name):
            log.info("%s is in reach again", machine.name)
            with self._store.transaction():
                self._store.delete_facts([f"outage:{machine.name}"])
                self._events.record(events.HostReached(host=machine.name, seconds=time.time() - outage.since))
        link.note_return(time.time())
        self._background.host_is_back(machine.name)

    def _note_outage(self, link: Link, cause: str, cure: str) -> None:
        machine = link.machine
        link.note_loss(time.time())
        known = self.outage(machine.name)
        outage = replace(known, cause=cause, cure=cure) if known else Outage(time.time(), cause, cure)
        if outage == known:
            return
        log.warning("%s is out of reach: %s", machine.name, cause)
        with self._store.transaction():
            self._store.set_fact(f"outage:{machine.name}", asdict(outage))
            if not known:
                self._events.record(events.HostLost(host=machine.name, cause=cause, cure=cure))
