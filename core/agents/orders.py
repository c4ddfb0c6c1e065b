"""The queue of what is to be typed into each agent. An order is marked before it is typed, so none is typed twice."""

import time
from dataclasses import dataclass, replace
from enum import StrEnum

from core import events
from core.agents.agent import Agent
from core.background import Pulse
from core.kinds.kind import Hold, essence
from core.store import EventLog, Repair, Store


class Kind(StrEnum):
    PROMPT = "prompt"
    SLASH = "slash"
    MODEL = "model"
    MODE = "mode"
    INTERRUPT = "interrupt"
    KEY = "key"
    TRUST = "trust"
    FILL = "fill"
    """Words for a dialog's text field."""
    STAY = "stay"
    """Do not carry on when the usage limit resets."""
    RECALL = "recall"
    """Take back the prompt with this id, which has been typed."""


URGENT = frozenset({Kind.INTERRUPT, Kind.KEY, Kind.TRUST, Kind.FILL, Kind.STAY, Kind.RECALL})
TAKEN_BACK = "You took it back."
# A shorter prompt could be part of the person's own by chance.
_SHORTEST_FOUND_INSIDE = 12
_CLOCK_GRAIN_SECONDS = 0.05
_RECENT_SECONDS = 0.5
# After this long, the same words are another prompt, and not the late arrival of one that was given up.
_LATEST_RECEIPT_SECONDS = 3600


class Stage(StrEnum):
    QUEUED = "queued"
    TYPING = "typing"
    """Some of it may be in the input box. It has not been submitted."""
    ATTEMPTING = "attempting"
    """It may have been submitted."""
    SUBMITTED = "submitted"
    """It has left the input box, and the person's own hooks may still refuse it."""
    RECEIVED = "received"
    """It is accepted, and waits in the agent's own queue."""
    PAUSED = "paused"
    """An interrupt came while it waited. It goes only if the person says so."""
    DONE = "done"
    UNSURE = "unsure"
    FAILED = "failed"


UNDER_WAY = (Stage.TYPING, Stage.ATTEMPTING, Stage.SUBMITTED)


@dataclass(frozen=True)
class Order:
    id: int
    agent_id: int
    kind: Kind
    text: str
    origin: str | None
    state: Stage
    since: float
    held_for: str | None
    turn_id: int | None

    def began_turn_of(self, agent: Agent) -> bool:
        """For one that is submitted: it started the running turn, and was not sent into it."""
        return self.since == agent.turn_started_at


class Orders:
    REPAIRS = (Repair("UPDATE orders SET state = 'attempting' WHERE state = 'queued'"),)

    def __init__(self, store: Store, events: EventLog, changed: Pulse) -> None:
        self._store = store
        self._events = events
        self._changed = changed

    def add(self, agent: Agent, kind: Kind, text: str, origin: str | None) -> None:
        self._store.insert(
            "orders", agent_id=agent.id, kind=kind, text=text, origin=origin, state=Stage.QUEUED, since=time.time()
        )
        self._store.after_commit(self._changed.fire)

    def get(self, order_id: int) -> Order:
        return self._where("id = ?", order_id)[0]

    def at(self, agent: Agent, *stages: Stage) -> list[Order]:
        return self._where(f"agent_id = ? AND state IN ({', '.join('?' * len(stages))})", agent.id, *stages)

    def unfinished(self, agent: Agent) -> list[Order]:
        return self.at(agent, Stage.QUEUED, *UNDER_WAY)

    def waiting(self, agent: Agent) -> list[Order]:
        """What it will get to by itself, in our queue or its own."""
        return [one for one in self.at(agent, Stage.QUEUED, *UNDER_WAY, Stage.RECEIVED) if one.kind not in URGENT]

    def find(self, order_id: int) -> Order | None:
        return next(iter(self._where("id = ?", order_id)), None)

    def latest(self, most: int) -> list[Order]:
        """Of all agents, and without those that failed or were taken back."""
        recent = self._where("id > (SELECT max(id) FROM orders) - ? AND state != 'failed'", most)
        return [order for order in recent if order.kind not in URGENT]

    def last_sent(self, agent: Agent) -> Order | None:
        sent = "agent_id = ? AND kind = 'prompt' AND state IN ('submitted', 'done')"
        return next(iter(self._where(f"id = (SELECT max(id) FROM orders WHERE {sent})", agent.id)), None)

    def matching(self, agent: Agent, prompt: str, at: float, *stages: Stage) -> list[Order]:
        """The prompts of ours that this one is, or holds, from the stage named first."""
        heard = essence(prompt)

        def fits(order: Order) -> bool:
            ours = essence(order.text)
            if order.state in (Stage.TYPING, Stage.ATTEMPTING) and at < order.since - _CLOCK_GRAIN_SECONDS:
                return False
            if order.state is Stage.UNSURE and at > order.since + _LATEST_RECEIPT_SECONDS:
                return False
            # After a crash, the person can have submitted it along with words of their own.
            is_inside = order.state is not Stage.UNSURE and len(ours) >= _SHORTEST_FOUND_INSIDE and ours in heard
            return order.kind is Kind.PROMPT and (ours == heard or is_inside)

        return sorted(filter(fits, self.at(agent, *stages)), key=lambda order: stages.index(order.state))

    def was_just_sent(self, agent: Agent, at: float, kind: Kind, text: str | None = None) -> bool:
        """Whether such an order was being carried out at that time."""
        recent = "agent_id = ? AND (state = 'attempting' OR (state = 'done' AND since > ?)) AND kind = ?"
        orders = self._where(recent, agent.id, at - _RECENT_SECONDS, kind)
        return any(text is None or essence(order.text) == essence(text) for order in orders)

    def origins_since(self, agent: Agent, at: float) -> list[str]:
        """Of the prompts that have reached the agent since then."""
        received = self._where("agent_id = ? AND state IN ('received', 'done') AND since >= ?", agent.id, at)
        return [order.origin for order in received if order.kind is Kind.PROMPT and order.origin]

    def has_got(self, agent: Agent, origin: str) -> bool:
        """Whether a prompt of this origin may have reached it, if only as one that was held and sent again."""
        ours = self._where("agent_id = ? AND kind = 'prompt' AND origin = ?", agent.id, origin)
        arrived = "agent_id = ? AND id >= ? AND text = ? AND state IN ('received', 'done', 'unsure')"
        return any(self._where(arrived, agent.id, order.id, order.text) for order in ours)

    def of_origin(self, origin: str | None, kind: Kind) -> list[Order]:
        return self._where("origin = ? AND kind = ?", origin, kind)

    def has_prompted(self, agent: Agent, since: float) -> bool:
        """Whether anything that starts or joins a turn has been typed since then, or is being typed."""
        states = "state IN ('attempting', 'submitted') OR (state IN ('received', 'done', 'unsure') AND since >= ?)"
        sent = f"SELECT 1 FROM orders WHERE agent_id = ? AND kind IN ('prompt', 'slash') AND ({states}) LIMIT 1"
        return bool(self._store.one(sent, agent.id, since - _RECENT_SECONDS))

    def is_answer_due(self, origin: str) -> bool:
        under_way = "state IN ('attempting', 'submitted') OR (state IN ('queued', 'typing') AND held_for IS NULL)"
        return bool(self._where(f"origin = ? AND ({under_way})", origin))

    def hold(self, order: Order, why: Hold) -> None:
        """The person is told once that it is queued, and once of anything that they may have to see to."""
        if order.held_for in (None, Hold.BUSY, Hold.STARTING, Hold.TYPING, Hold.OUT_OF_REACH) and order.held_for != why:
            if order.held_for == Hold.TYPING and why is Hold.BUSY:
                return
            with self._store.transaction():
                self._store.update("orders", order.id, held_for=why)
                self._record(order, events.OrderHeld(why=why))

    def mark(self, order: Order, stage: Stage, turn_id: int | None = None) -> None:
        self._store.update("orders", order.id, state=stage, since=time.time(), turn_id=turn_id or order.turn_id)
        self._store.after_commit(self._changed.fire)

    def conclude(self, order: Order, outcome: events.OrderConcluded) -> None:
        """Marks the order and records its outcome, unless another outcome came first."""
        with self._store.transaction():
            now, stage = self.get(order.id), Stage(outcome.kind.removeprefix("order."))
            late_receipt = (now.state, stage) == (Stage.UNSURE, Stage.RECEIVED)
            is_lost = now.state is Stage.RECEIVED and stage in (Stage.UNSURE, Stage.FAILED)
            if now.state in (Stage.QUEUED, Stage.PAUSED, *UNDER_WAY) or late_receipt or is_lost:
                self.mark(now, stage)
                self._record(order, replace(outcome, held_for=now.held_for, late=late_receipt))

    def withdraw(self, order: Order) -> None:
        self.conclude(order, events.OrderWithdrawn(cause=TAKEN_BACK))

    async def prune(self, before: float) -> None:
        await self._store.delete_gradually("orders", "since < ? AND state IN ('done', 'failed', 'unsure')", before)

    def _record(self, order: Order, event: events.OrderEvent) -> None:
        self._events.record(replace(event, agent_id=order.agent_id, origin=order.origin, order_id=order.id))

    def _where(self, condition: str, *values: object) -> list[Order]:
        rows = self._store.all(f"SELECT * FROM orders WHERE {condition} ORDER BY +id", *values)
        return [Order(**{**row, "kind": Kind(row["kind"]), "state": Stage(row["state"])}) for row in rows]
