"""Starts and stops the coordinator. Its status changes here and nowhere else."""

import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Protocol

from core import events
from core.agents import Agent, Agents, Reason, State
from core.background import Background
from core.errors import CoordinatorStopping, CrewError
from core.events import Event
from core.kinds.kind import FIRST_KIND, Hold
from core.lifecycle.machine_check import Environment
from core.lifecycle.state import CoordinatorState, StateFiles, Stats, Status, describe, load_state
from core.lifecycle.updates import Updates
from core.store import EventLog, Store

log = logging.getLogger(__name__)
REPUBLISH_SECONDS = 10
_START_AGAIN = "start_once_stopped"
_CHANGE_THE_STATE_FILE = (
    *(events.CoordinatorMoved, events.UpdatesChecked, events.TeammateEvent),
    *(events.AgentCreated, events.AgentRetitled, events.AgentEnded),
)


class Participant(Protocol):
    """Workers other than agents, which `state.json` lists and `stop` waits for."""

    def active_names(self) -> list[str]: ...

    def cut_short(self, origin: str | None) -> None:
        """Ends all that is still active, once the wait is over."""


@dataclass(frozen=True)
class Coordinator:
    _store: Store
    _events: EventLog
    _background: Background
    _agents: Agents
    _files: StateFiles
    _updates: Updates
    _check: Callable[[], Awaitable[Environment]]
    stop_wait: float
    _participants: list[Participant] = field(default_factory=list)

    @property
    def session(self) -> CoordinatorState:
        return load_state(self._store)

    def add_participant(self, participant: Participant) -> None:
        self._participants.append(participant)

    def others_active(self) -> list[str]:
        return [name for participant in self._participants for name in participant.active_names()]

    def open(self) -> None:
        """Carries on with a start or a stop that the last run of the service left half done."""
        self._events.subscribe(self._on_event)
        self._background.every(REPUBLISH_SECONDS, self._publish)
        self._background.kick("coordinator", self._advance)

    def start(self, origin: str | None, *, quietly: bool = False) -> bool:
        """False if it is up, or on its way up, already."""
        session = self.session
        if session.status is Status.STOPPING:
            raise CoordinatorStopping("The coordinator is stopping, so nothing new can start.", "Try again after that.")
        if session.status is not Status.STOPPED:
            return False
        self._move(
            Status.STARTING,
            events.CoordinatorStarting(origin=None if quietly else origin),
            started_at=time.time(),
            stats=Stats(),
        )
        return True

    def start_once_stopped(self, origin: str | None) -> bool:
        """False if it is not stopping."""
        if is_stopping := self.session.status is Status.STOPPING:
            self._store.set_fact(_START_AGAIN, {"origin": origin})
        return is_stopping

    def stop(self, origin: str | None) -> bool:
        """False if it is down, or on its way down, already."""
        self._store.set_fact(_START_AGAIN, None)
        if self.session.status in (Status.STOPPED, Status.STOPPING):
            return False
        self._move(Status.STOPPING, events.CoordinatorStopping(origin=origin))
        return True

    def working_agents(self) -> list[Agent]:
        """Those that a stop waits for: at work, or about to be given a prompt that came before it."""

        def has_prompt_coming(agent: Agent) -> bool:
            orders = self._agents.orders.unfinished(agent)
            return agent.state is State.IDLE and any(order.held_for != Hold.DIALOG for order in orders)

        staying = [
            agent
            for agent in self._agents.roster.owned()
            if agent.ending in (None, Reason.RELAUNCHING) and not agent.out_of_reach
        ]
        return [agent for agent in staying if agent.state is State.WORKING or has_prompt_coming(agent)]

    def is_about_to_stop(self) -> bool:
        """It is stopping, and has no work left to wait for."""
        return self.session.status is Status.STOPPING and not self._is_waiting_for_work()

    def is_answer_due(self, origin: str) -> bool:
        session = self.session
        return session.origin == origin and session.status in (Status.STARTING, Status.STOPPING)

    def _move(self, status: Status, event: events.CoordinatorMoved, **changes: Any) -> None:
        with self._store.transaction():
            self._save(replace(self.session, status=status, since=time.time(), origin=event.origin, **changes))
            self._events.record(event)
            self._store.after_commit(lambda: self._background.kick("coordinator", self._advance))

    def _save(self, session: CoordinatorState) -> None:
        self._store.set_fact("coordinator", asdict(session))

    async def _advance(self) -> None:
        if self.session.status is Status.STARTING:
            await self._finish_starting()
        elif self.session.status is Status.STOPPING:
            await self._finish_stopping()

    async def _finish_starting(self) -> None:
        try:
            self._files.make_folders()
            environment = await self._check()
        except CrewError as error:
            with self._store.transaction():
                self._move(
                    Status.STOPPED,
                    events.CoordinatorFailed(origin=self.session.origin, cause=error.cause, cure=error.cure),
                )
                self._agents.abandon_unlaunched(error)
            return
        if self.session.status is Status.STARTING:
            self._move(Status.ACTIVE, events.CoordinatorActive(origin=self.session.origin), environment=environment)
            if self._updates.url:
                self._background.spawn(self._check_for_updates())

    async def _check_for_updates(self) -> None:
        try:
            await self._updates.check(asked=False)
        except CrewError as error:
            log.warning("The update check failed: %s", error)

    def _is_waiting_for_work(self) -> bool:
        return time.time() < self.session.since + self.stop_wait and bool(self.others_active() or self.working_agents())

    async def _finish_stopping(self) -> None:
        roster = self._agents.roster
        while self._is_waiting_for_work():
            await roster.changed.wait(0.2)
        others = self.others_active()
        for participant in self._participants:
            participant.cut_short(self.session.origin)
        ending = roster.owned()
        for agent in ending:
            if agent.ending in (None, Reason.RELAUNCHING):
                self._agents.kill(agent, self.session.origin, Reason.STOPPED)
        await roster.changed.until(lambda: all(agent.out_of_reach for agent in roster.owned()), None)
        left = {agent.id: agent.name for agent in roster.owned()}
        ending = [agent for agent in ending if agent.id not in left]
        session, now = self.session, time.time()
        try:
            self._files.archive(self._state() | {"status": Status.STOPPED}, now)
        except OSError as error:
            log.error("The session could not be archived: %s", error)
        summary = events.CoordinatorStopped(
            origin=session.origin,
            ended=[agent.name for agent in ending],
            cut_short=[agent.name for agent in ending if agent.is_mid_task] + others,
            out_of_reach=list(left.values()) or None,
            seconds=now - (session.started_at or now),
            **asdict(session.stats),
        )
        with self._store.transaction():
            self._move(Status.STOPPED, summary)
            if asked := self._store.fact(_START_AGAIN):
                self._store.set_fact(_START_AGAIN, None)
                self.start(asked["origin"])

    def _on_event(self, event: Event) -> None:
        if not isinstance(event, (events.TurnFinished, events.TurnFailed, events.AgentReady, *_CHANGE_THE_STATE_FILE)):
            return
        stats = self.session.stats
        match event:
            case events.TurnFinished() | events.TeammateMoved(status="completed"):
                stats = replace(stats, tasks_completed=stats.tasks_completed + 1)
            case events.TurnFailed() | events.TeammateMoved(status="failed"):
                stats = replace(stats, tasks_failed=stats.tasks_failed + 1)
            case events.AgentReady() | events.TeammateSpawned():
                stats = replace(stats, total_agents_spawned=stats.total_agents_spawned + 1)
        self._save(replace(self.session, stats=stats))
        self._store.after_commit(lambda: self._files.publish(self._state()))

    async def _publish(self) -> None:
        self._files.publish(self._state())

    def _state(self) -> dict[str, Any]:
        agents = self._agents.roster.owned()
        active = [agent.name for agent in agents] + self.others_active()
        state = describe(self.session, self._updates.version, active, self._updates.last_checked)
        tasks = {agent.name: agent.task for agent in agents if agent.task}
        if any(agent.kind != FIRST_KIND for agent in agents):
            state["agent_kinds"] = {agent.name: agent.kind for agent in agents}
        return state | {"agent_tasks": tasks} if tasks else state
