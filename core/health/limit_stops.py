"""Agents that a usage limit has stopped, and carrying on by themselves when it resets."""

from dataclasses import asdict, dataclass, replace

from core import events
from core.agents import Agent, Agents, State
from core.errors import RequestClosed
from core.events import Event
from core.origins import CARRY_ON
from core.store import EventLog, Store

PROMPT = "The usage limit has reset. Carry on where you left off."
RETRY_SECONDS = 15 * 60
SPENT_PERCENT = 99


@dataclass(frozen=True)
class LimitStop:
    agent_id: int
    at: float
    resets_at: float | None
    carries_on: bool = False
    for_all: bool = False
    """The answer also serves any other agent that hits this limit."""

    @property
    def retry_at(self) -> float:
        return self.resets_at or self.at + RETRY_SECONDS


class LimitStops:
    def __init__(self, store: Store, events: EventLog, agents: Agents) -> None:
        self._store = store
        self._events = events
        self._agents = agents
        events.subscribe(self._on_event)

    def all(self) -> list[LimitStop]:
        """The status line can bring the time of the reset after the failure, and its word is the latest."""
        stored = [LimitStop(**fields) for fields in self._store.fact("limited", [])]
        return [replace(one, resets_at=self._reset_after(one) or one.resets_at) for one in stored]

    def of(self, agent: Agent) -> LimitStop | None:
        return next((stop for stop in self.all() if stop.agent_id == agent.id), None)

    def sharing(self, agent: Agent) -> list[Agent]:
        """All that its limit has stopped. A plan sees to its own agents."""
        stopped = (self._agents.roster.get(stop.agent_id) for stop in self.all())
        same = [one for one in stopped if (one.kind, one.profile.glm) == (agent.kind, agent.profile.glm)]
        return sorted((one for one in same if not (one.profile.managed or one.ending)), key=lambda one: one.id)

    def carry_on_at_reset(self, agent: Agent, *, for_all: bool = False) -> LimitStop:
        if (stop := self.of(agent)) is None:
            raise RequestClosed(f"{agent.name} is not stopped by a limit.")
        self._save(agent.id, replace(stop, carries_on=True, for_all=for_all))
        self._events.record(events.LimitAwaited(agent_id=agent.id))
        return stop

    def stay_stopped(self, agent: Agent, origin: str | None) -> None:
        """Neither crewcall nor its own program will carry on."""
        if (stop := self.of(agent)) is None:
            raise RequestClosed(f"{agent.name} is no longer stopped by a limit.")
        self._save(agent.id, replace(stop, carries_on=False, for_all=False))
        self._agents.stay_stopped(agent, origin)

    def release_due(self, now: float) -> None:
        for stop in self.all():
            if stop.carries_on and stop.retry_at <= now:
                with self._store.transaction():
                    # It stays on the list until a turn finishes, in case the limit has not reset after all.
                    self._save(stop.agent_id, replace(stop, at=now, resets_at=None))
                    agent = self._agents.roster.get(stop.agent_id)
                    if agent.state is State.IDLE and not agent.ending and not self._agents.orders.unfinished(agent):
                        self._agents.tell(agent, PROMPT, CARRY_ON)

    def _on_event(self, event: Event) -> None:
        match event:
            case events.TurnFailed(error="rate_limit", agent_id=agent_id):
                before = self.of(agent := self._agents.roster.get(agent_id))
                resets_at = self._agents.kind_of(agent).reset_time(event.said, event.at)
                others = [] if agent.profile.managed else map(self.of, self.sharing(agent))
                for_all = any(stop and stop.for_all for stop in others)
                carries_on = before.carries_on if before else for_all
                self._save(agent_id, LimitStop(agent_id, event.at, resets_at, carries_on, for_all and carries_on))
                self._events.record(events.LimitStopped(**vars(event)))
            case (
                events.TurnFailed()
                | events.TurnFinished()
                | events.AgentEnded()
                | events.AgentCreated()
                | events.AgentIdle(interrupted=True)
            ) if self.of(self._agents.roster.get(event.agent_id)):
                self._save(event.agent_id, None)

    def _reset_after(self, stop: LimitStop) -> float | None:
        if (agent := self._agents.roster.get(stop.agent_id)).profile.glm:
            return None
        spent = (
            limit.resets_at or 0 for limit in self._agents.limits(agent.kind) if limit.percent_used >= SPENT_PERCENT
        )
        return max((resets_at for resets_at in spent if resets_at > stop.at), default=None)

    def _save(self, agent_id: int, stop: LimitStop | None) -> None:
        others = [fields for fields in self._store.fact("limited", []) if fields["agent_id"] != agent_id]
        self._store.set_fact("limited", [*others, *([asdict(stop)] if stop else [])])
