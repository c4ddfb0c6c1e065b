"""Every agent there has been. An agent's state changes here and nowhere else."""

import json
import secrets
import time
import uuid
from collections.abc import Collection, Mapping
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from core import events
from core.agents.agent import Agent, Profile, Reason, State
from core.background import Pulse
from core.errors import AgentEnded, CrewError, UnknownAgent
from core.hosts import Pane
from core.kinds.gauges import Gauges
from core.projects import Project
from core.store import EventLog, Row, Store

# They survive transcription, and sound like no command.
CALL_SIGNS = (
    *("Alex", "Betty", "Cleo", "Dexter", "Jasper", "Harriet", "Victor", "Ruby"),
    *("Gordon", "Nathan", "Thomas", "Bruno", "Priscilla", "Kevin", "Hugo", "Frederick"),
    *("Samantha", "Benjamin", "Rebecca", "Edward", "Joseph", "Charlie", "Lucy", "Nicholas"),
    *("Jennifer", "Felix", "Susan", "Natasha", "Jessica", "Patrick", "Diana", "Simon"),
)
_EVENTS: dict[State, type[events.StateChanged]] = {
    State.STARTING: events.AgentStarting,
    State.IDLE: events.AgentIdle,
    State.WORKING: events.AgentWorking,
    State.WAITING: events.AgentWaiting,
    State.ENDED: events.AgentEnded,
}
_GAUGES = TypeAdapter(Gauges)
_SELECT = """SELECT agents.*, projects.name AS project, host,
    state != 'ended' AND EXISTS (SELECT 1 FROM facts WHERE key = 'outage:' || host) AS out_of_reach
    FROM agents JOIN projects ON projects.id = project_id"""


def next_call_sign(in_use: Collection[str], last_used: Mapping[str, float]) -> str:
    """The one that has rested longest, so that an agent that just ended can still be resumed by name."""
    return min((name for name in CALL_SIGNS if name not in in_use), key=lambda name: last_used.get(name, 0))


class Roster:
    def __init__(self, store: Store, events: EventLog) -> None:
        self._store = store
        self._events = events
        self._last_read: dict[int, tuple[Row, Agent]] = {}
        self.changed = Pulse()

    def get(self, agent_id: int) -> Agent:
        if not (found := self._where("agents.id = ?", agent_id)):
            raise UnknownAgent("There is no such agent.")
        return found[0]

    def ids_ended_before(self, at: float) -> list[int]:
        return [row["id"] for row in self._store.all("SELECT id FROM agents WHERE state = 'ended' AND since < ?", at)]

    def live(self) -> list[Agent]:
        return sorted(self._where("state != 'ended'"), key=lambda agent: agent.launched_at)

    def live_on(self, host: str) -> list[Agent]:
        return [agent for agent in self.live() if agent.host == host]

    def working(self) -> list[Agent]:
        return self._where("state != 'ended' AND state = 'working'")  # The first half picks the index.

    def owned(self) -> list[Agent]:
        """The live agents that crewcall started, and so may end."""
        return [agent for agent in self.live() if not agent.profile.adopted or agent.ending]

    def resumable(self) -> list[Agent]:
        """The last holder of each call-sign that is free now."""
        return self._where(
            """agents.id IN (SELECT id FROM (SELECT id, max(since) FROM agents GROUP BY name))
               AND agents.name NOT IN (SELECT name FROM agents WHERE state != 'ended') ORDER BY since DESC"""
        )

    def on_branch(self, branch: str | None) -> Agent | None:
        """The one that has it as its own, live or resumable."""
        return next((one for one in (*self.live(), *self.resumable()) if one.branch == branch), None)

    def at_work_between(self, start: float, end: float) -> list[Agent]:
        """Latest first, and without plans' workers."""
        return self._where(
            """NOT coalesce(json_extract(profile, '$.managed'), 0) AND EXISTS (
                   SELECT 1 FROM turns WHERE agent_id = agents.id AND timestamp >= ? AND timestamp < ?
               ) ORDER BY since DESC""",
            *(start, end),
        )

    def current(self, agent: Agent) -> Agent | None:
        """As it is now. None if it has ended, or was launched again."""
        now = self.get(agent.id)
        return now if now.is_live and now.tag == agent.tag else None

    def tagged(self, tag: str) -> Agent | None:
        return next(iter(self._where("tag = ?", tag)), None)

    def with_origin(self, origin: str) -> list[Agent]:
        return self._where("origin = ?", origin)

    def named(self, name: str) -> Agent:
        """The live agent of this name."""
        if found := self._where("agents.name = ? AND state != 'ended'", name):
            return found[0]
        if self._store.one("SELECT 1 FROM agents WHERE name = ?", name):
            raise AgentEnded(f"{name} has ended.", f"Say “resume {name}” to bring the conversation back.")
        raise UnknownAgent(f"There is no agent called {name}.")

    def enlist(
        self, project: Project, folder: Path, socket: str, origin: str | None, profile: Profile | None = None
    ) -> Agent:
        last_used = {row[0]: row[1] for row in self._store.all("SELECT name, max(since) FROM agents GROUP BY name")}
        agent_id = self._store.insert(
            "agents",
            name=next_call_sign({agent.name for agent in self.live()}, last_used),
            project_id=project.id,
            folder=str(folder),
            session_id=str(uuid.uuid4()),
            profile=json.dumps(asdict(profile or Profile())),
            **_fresh_launch(socket, origin),
        )
        self._events.record(events.AgentCreated(agent_id=agent_id, origin=origin, resumed=False))
        return self.get(agent_id)

    def reopen(self, agent: Agent, socket: str, origin: str | None) -> Agent:
        cleared = dict.fromkeys(
            ("pane", "pid", "reason", "ready_at", "ending", "turn_started_at", "activity", "moved_to")
        )
        self.note(agent, **cleared, **_fresh_launch(socket, origin))
        self._events.record(events.AgentCreated(agent_id=agent.id, origin=origin, resumed=True))
        return self.get(agent.id)

    def note_gauges(self, agent: Agent, gauges: Gauges) -> None:
        self.note(agent, gauges=_GAUGES.dump_json(gauges).decode())

    def change_profile(self, agent: Agent, **changes: Any) -> None:
        self.note(agent, profile=json.dumps(asdict(replace(agent.profile, **changes))))

    def note(self, agent: Agent, **columns: object) -> None:
        """Records anything but a change of state."""
        self._store.update("agents", agent.id, **columns)
        self._store.after_commit(self.changed.fire)

    def move(
        self,
        agent: Agent,
        state: State,
        reason: Reason | None = None,
        *,
        screen: str | None = None,
        interrupted: bool | None = None,
        failure: CrewError | None = None,
    ) -> None:
        with self._store.transaction():
            before = self.get(agent.id)
            if not before.is_live or before.tag != agent.tag or (before.state, before.reason) == (state, reason):
                return
            now = time.time()
            self.note(agent, state=state, reason=reason, since=now)
            if state is State.WORKING and before.turn_started_at is None:
                self.note(agent, turn_started_at=now)
            elif state in (State.IDLE, State.ENDED):
                self.note(agent, turn_started_at=None, activity=None)
            event = _EVENTS[state](agent_id=agent.id, origin=before.origin, was=before.state, reason=reason)
            event = replace(event, cause=failure.cause, cure=failure.cure) if failure else event
            self._events.record(replace(event, screen=screen, interrupted=interrupted))

    def _where(self, condition: str, *values: object) -> list[Agent]:
        return [self._read(row) for row in self._store.all(f"{_SELECT} WHERE {condition}", *values)]

    def _read(self, row: Row) -> Agent:
        """Making an Agent costs more than the query, and most rows are as they were the last time."""
        known = self._last_read.pop(row["id"], None)
        agent = known[1] if known and known[0] == row else _agent(row)
        if agent.is_live:
            self._last_read[agent.id] = (row, agent)
        return agent


def _fresh_launch(socket: str, origin: str | None) -> dict[str, object]:
    now = time.time()
    return {
        "tag": secrets.token_hex(8),
        "socket": socket,
        "state": State.STARTING,
        "since": now,
        "launched_at": now,
        "at_desk": False,
        "origin": origin,
    }


def _agent(row: Row) -> Agent:
    return Agent(
        **{
            **{field.name: row[field.name] for field in fields(Agent)},
            "moved_to": row["moved_to"] and Path(row["moved_to"]),
            "gauges": _GAUGES.validate_json(row["gauges"]),
            "cursor": json.loads(row["cursor"]),
            "folder": Path(row["folder"]),
            "pane": row["pane"] and Pane(row["socket"], row["pane"], row["tag"]),
            "transcript": row["transcript"] and Path(row["transcript"]),
            "state": State(row["state"]),
            "reason": row["reason"] and Reason(row["reason"]),
            "ending": row["ending"] and Reason(row["ending"]),
            "at_desk": bool(row["at_desk"]),
            "out_of_reach": bool(row["out_of_reach"]),
            "profile": Profile(**json.loads(row["profile"])),
        }
    )
