"""Keeps what the person has allowed in advance: an agent's requests for a time, or one kind of request."""

import json
import time
from dataclasses import asdict, dataclass

from core import events
from core.agents.agent import Agent
from core.agents.roster import Roster
from core.errors import LimitExceeded
from core.kinds.request import Ask
from core.permissions.rules import Allowance, Covers
from core.store import EventLog, Repair, Store

MOST_TRUSTS = 100


@dataclass(frozen=True)
class Term:
    until: float | None = None
    until_idle: bool = False
    """It also ends when its agent next comes to rest."""


@dataclass(frozen=True)
class Trust:
    id: int
    agent_id: int | None
    tag: str | None
    """It holds for this launch of the agent alone. None for every agent."""
    allowance: Allowance
    term: Term
    origin: str | None


class Trusts:
    # A backup may be older than the word that ended one.
    REPAIRS = (Repair("UPDATE trusts SET until = 0 WHERE ended_at IS NULL"),)

    def __init__(self, store: Store, events: EventLog, roster: Roster) -> None:
        self._store = store
        self._events = events
        self._roster = roster
        events.subscribe(self._on_event)

    def get(self, trust_id: int) -> Trust:
        return self._where("id = ?", trust_id)[0]

    def standing(self) -> list[Trust]:
        return [trust for trust in self._where("ended_at IS NULL") if not self._is_over(trust)]

    def covering(self, agent: Agent, ask: Ask) -> Trust | None:
        own = (trust for trust in self.standing() if trust.tag in (None, agent.tag))
        return next((trust for trust in own if trust.allowance.allows(ask, agent.works_in)), None)

    def grant(self, agent: Agent | None, allowance: Allowance, term: Term, origin: str | None) -> Trust:
        """Said again, it only gets its new end."""
        standing, tag = self.standing(), agent.tag if agent else None
        if same := [trust for trust in standing if (trust.tag, trust.allowance) == (tag, allowance)]:
            self._store.update("trusts", trust_id := same[0].id, origin=origin, **asdict(term))
        elif len(standing) >= MOST_TRUSTS:
            raise LimitExceeded(f"I keep at most {MOST_TRUSTS} such rules.", "Send /trusted, and take one back.")
        else:
            what = {"covers": allowance.covers, "words": json.dumps(allowance.words), **asdict(term)}
            trust_id = self._store.insert("trusts", agent_id=agent and agent.id, tag=tag, origin=origin, **what)
        self._events.record(events.TrustGranted(agent_id=agent.id if agent else None, trust_id=trust_id, origin=origin))
        return self.get(trust_id)

    def end(self, trust: Trust, origin: str | None, *, asked: bool = True) -> None:
        with self._store.transaction():
            self._store.update("trusts", trust.id, ended_at=time.time())
            self._events.record(
                events.TrustEnded(agent_id=trust.agent_id, trust_id=trust.id, origin=origin, asked=asked)
            )

    def end_those_over(self) -> None:
        """Only so that it is told: one that is over allows nothing, ended or not."""
        for trust in filter(self._is_over, self._where("ended_at IS NULL")):
            self.end(trust, trust.origin, asked=False)

    async def prune(self, before: float) -> None:
        await self._store.delete_gradually("trusts", "ended_at < ?", before)

    def _on_event(self, event: events.Event) -> None:
        # At the end of the turn, so that the agent's answer comes last and can be followed up.
        if isinstance(event, events.TurnFinished) or (isinstance(event, events.AgentIdle) and event.was != "starting"):
            for trust in self._where("ended_at IS NULL AND until_idle AND agent_id = ?", event.agent_id):
                self.end(trust, trust.origin, asked=False)

    def _is_over(self, trust: Trust) -> bool:
        if trust.term.until is not None and trust.term.until <= time.time():
            return True
        return trust.tag is not None and not ((agent := self._roster.tagged(trust.tag)) and agent.is_live)

    def _where(self, condition: str, *values: object) -> list[Trust]:
        return [
            Trust(
                *(row["id"], row["agent_id"], row["tag"]),
                Allowance(Covers(row["covers"]), tuple(json.loads(row["words"]))),
                Term(row["until"], bool(row["until_idle"])),
                row["origin"],
            )
            for row in self._store.all(f"SELECT * FROM trusts WHERE {condition} ORDER BY id", *values)
        ]
