"""Looks for trouble: deaths, lost hosts, long waits, stalls, full contexts and disks, spent limits."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from core.agents import Agents, Reason, State
from core.background import Background
from core.events import Event, HostEvent
from core.glm.client import probe_glm
from core.glm.settings import GlmSettings
from core.health.limit_stops import SPENT_PERCENT, LimitStop, LimitStops
from core.health.probes import Probes
from core.health.troubles import Trouble, TroubleKind, Troubles
from core.kinds.kind import FIRST_KIND
from core.machines import Machines
from core.machines.links import Links
from core.store import EventLog, Store

CONTEXT_MARKS = (80, 95)
NEAR_LIMIT_PERCENT = 80
CHECKS_BETWEEN_PROBES = 5
_SLEPT_SECONDS = 60


@dataclass(frozen=True)
class HealthOptions:
    interval: float
    wait_after: float
    stall_after: float
    disk_floor: int
    """In bytes."""


class Health:
    def __init__(
        self,
        store: Store,
        events: EventLog,
        background: Background,
        agents: Agents,
        machines: Machines,
        links: Links,
        is_in_use: Callable[[str], bool],
        glm: GlmSettings,
        options: HealthOptions,
    ) -> None:
        self._agents = agents
        self._links = links
        self._is_in_use = is_in_use
        self._glm = glm
        self._options = options
        self._probes = Probes(background, agents, machines, options.stall_after, options.disk_floor)
        self._checked_at = 0.0
        self._probed_at = 0.0
        self._glm_faults: list[str] = []
        self.troubles = Troubles(store, events)
        self.limit_stops = LimitStops(store, events, agents)
        events.subscribe(self._on_event)

    async def check(self, now: float) -> None:
        options, before = self._options, self.troubles.current()
        if now - self._checked_at > 2 * options.interval + _SLEPT_SECONDS:
            self._probes.forget()
        self._checked_at = now
        probed = await self._probes.troubles(now, before)
        glm = await self._glm_trouble(now, [trouble for trouble in before if trouble.kind is TroubleKind.GLM])
        found = [
            *_deaths(self._agents),
            *self._lost_hosts(now, before),
            *_long_waits(self._agents, now, options.wait_after, {trouble.key for trouble in before}),
            *probed,
            *_full_contexts(self._agents, now),
            *_spent_limits(self._agents, self.limit_stops.all(), now),
            *glm,
        ]
        self.troubles.update(found, now, lambda trouble: self._end_is_news(trouble, now))

    def _end_is_news(self, trouble: Trouble, now: float) -> bool:
        """Not where the person cured it, or has heard from the agent since."""
        match trouble.kind:
            case TroubleKind.STALLED:
                agent = self._agents.roster.get(trouble.agent_id or 0)
                return agent.state is State.WORKING and agent.since <= trouble.since and not agent.out_of_reach
            case TroubleKind.OUT_OF_REACH | TroubleKind.DISK if "host" in trouble.data:
                return trouble.data["host"] in self._links.by_host
            case TroubleKind.LIMIT_HIT | TroubleKind.LIMIT_NEAR:
                return (trouble.data["resets_at"] or now + 1) <= now
        return trouble.kind in (TroubleKind.DISK, TroubleKind.GLM)

    def _lost_hosts(self, now: float, before: Sequence[Trouble]) -> Iterator[Trouble]:
        """One that is known stays until its link is steady, so that a link that flaps is told once."""
        known = {trouble.key: trouble for trouble in before}
        for host, link in self._links.by_host.items():
            old, outage = known.get(key := f"host:{host}"), self._links.outage(host)
            if outage and (old or (now >= link.worth_telling_at and self._is_in_use(host))):
                data = {"host": host, "cause": outage.cause, "cure": outage.cure}
                yield Trouble(key, TroubleKind.OUT_OF_REACH, outage.since, None, data)
            elif old and now < link.steady_at:
                yield old

    def _on_event(self, event: Event) -> None:
        if isinstance(event, HostEvent):
            self._probes.forget(event.host)

    async def _glm_trouble(self, now: float, known: list[Trouble]) -> list[Trouble]:
        """One failed probe is not an outage."""
        if self._glm.key is None:
            return []
        if known or self._glm_faults or now - self._probed_at >= CHECKS_BETWEEN_PROBES * self._options.interval:
            self._probed_at = now
            fault = await probe_glm(self._glm.chat_url, self._glm.key, self._glm.model)
            self._glm_faults = [*self._glm_faults[-1:], fault] if fault else []
        if len(self._glm_faults) + len(known) < 2:
            return []
        return [Trouble("glm", TroubleKind.GLM, now, None, {"fault": self._glm_faults[-1]})]


def _deaths(agents: Agents) -> Iterator[Trouble]:
    for agent in agents.roster.resumable():
        if agent.reason is Reason.DIED and not agent.profile.managed:
            data = {"rebooted": agent.host} if agents.ended_with_its_host(agent) else {}
            yield Trouble(f"died:{agent.tag}", TroubleKind.DIED, agent.since, agent.id, data)


def _long_waits(agents: Agents, now: float, patience: float, known: set[str]) -> Iterator[Trouble]:
    for agent in agents.roster.live():
        key = f"waiting:{agent.tag}:{agent.since}"
        if agent.state is not State.WAITING or (agent.out_of_reach and key not in known):
            continue
        # A menu that the person left open in an idle agent holds nothing up.
        blocks_work = agent.reason is not Reason.DIALOG or agent.is_mid_task or not agent.ready_at
        if now - agent.since >= patience and (blocks_work or agents.orders.unfinished(agent)):
            yield Trouble(key, TroubleKind.WAITING, agent.since, agent.id)


def _full_contexts(agents: Agents, now: float) -> Iterator[Trouble]:
    for agent in agents.roster.live():
        milder = None
        for mark in CONTEXT_MARKS:
            if (context := agent.context) and context.percent_used >= mark:
                key = f"context:{agent.session_id}:{mark}"
                yield Trouble(key, TroubleKind.CONTEXT, now, agent.id, {"percent": context.percent_used}, milder)
                milder = key


def _spent_limits(agents: Agents, stops: Sequence[LimitStop], now: float) -> Iterator[Trouble]:
    """An agent that ran into the limit has said so itself, which leaves only the reset to tell."""
    is_hit = False
    for kind, limit in [(one, its) for one in agents.kinds for its in agents.limits(one.name)]:
        if (limit.resets_at and limit.resets_at <= now) or limit.percent_used < NEAR_LIMIT_PERCENT:
            continue
        data = {"window": limit.window, "percent": round(limit.percent_used), "resets_at": limit.resets_at}
        key = f"limit:{limit.window}"
        if kind.name != FIRST_KIND:
            key, data["program"] = f"{key}:{kind.name}", kind.title
        yield (near := Trouble(f"{key}:near", TroubleKind.LIMIT_NEAR, now, None, data))
        if limit.percent_used >= 100 or (stops and limit.percent_used >= SPENT_PERCENT):
            is_hit = True
            yield Trouble(f"{key}:hit", TroubleKind.LIMIT_HIT, now, None, data, near.key, bool(stops))
    resets = [stop.resets_at for stop in stops if stop.resets_at and stop.resets_at > now]
    if resets and not is_hit:
        unnamed = {"window": None, "resets_at": max(resets)}
        yield Trouble("limit:hit", TroubleKind.LIMIT_HIT, now, None, unnamed, is_known=True)
