"""Keeps agents' requests. One is decided at once, and closed when the agent has shown what became of the decision."""

import json
import math

from core import events
from core.agents.agent import Agent, Reason, State
from core.agents.roster import Roster
from core.agents.trusts import Term, Trust, Trusts
from core.errors import EmptyText, RequestClosed
from core.kinds.reports import Asked
from core.kinds.request import Outcome, Request, RequestKind
from core.machines import Machines
from core.permissions.rules import Allowance
from core.store import EventLog, Row, Store

CLOSED = {
    Outcome.ELSEWHERE: "That was already answered at the terminal.",
    Outcome.BY_HOOK: "That was already decided by one of your own hooks.",
    Outcome.INTERRUPTED: "That request is no longer open: the turn was interrupted.",
    Outcome.ENDED: "That request is no longer open: the agent has ended.",
}
_RECENT = "id > (SELECT max(id) - 20 FROM requests)"


class Requests:
    def __init__(self, store: Store, events: EventLog, machines: Machines, roster: Roster, trusts: Trusts) -> None:
        self._trusts = trusts
        self._machines = machines
        self._store = store
        self._events = events
        self._roster = roster

    def get(self, request_id: int) -> Request:
        if not (found := self._where("id = ?", request_id)):
            raise RequestClosed("That request is no longer open.")
        return found[0]

    def open(self, agent: Agent | None = None) -> list[Request]:
        waiting = self._where("NOT released AND outcome IS NULL")
        return [request for request in waiting if agent is None or request.agent_id == agent.id]

    def unclosed(self, agent: Agent) -> list[Request]:
        """Open, or decided and on its way to the agent."""
        return self._where("agent_id = ? AND NOT released", agent.id)

    def recent(self) -> list[Request]:
        return self._where(_RECENT)

    def allowed_by(self, trust: Trust) -> list[Request]:
        return self._where("trust_id = ? AND outcome = ?", trust.id, Outcome.ALLOWED)

    def last_outcome(self, agent: Agent, since: float) -> Outcome | None:
        outcomes = (one.outcome for one in reversed(self._latest(agent)) if one.asked_at >= since)
        return next(filter(None, outcomes), None)

    def was_stopped_by_refusal(self, agent: Agent) -> bool:
        asked = [one for one in self._latest(agent) if one.asked_at >= (agent.turn_started_at or math.inf)]
        return bool(asked) and asked[-1].outcome is Outcome.DENIED and not asked[-1].takes_reason

    def answerer(self, agent: Agent, since: float) -> str | None:
        """Whoever last answered one of its requests from afar, of those asked since then."""
        answered = f"{_RECENT} AND agent_id = ? AND asked_at >= ? AND decided_by IS NOT NULL"
        row = self._store.one(f"SELECT decided_by FROM requests WHERE {answered} ORDER BY id DESC", agent.id, since)
        return row["decided_by"] if row else None

    def due_from(self, origin: str) -> list[Request]:
        """Decided by that message, and on their way to the agent."""
        return self._where("NOT released AND decided_by = ?", origin)

    def is_answer_due(self, origin: str) -> bool:
        return any(not self._roster.get(request.agent_id).out_of_reach for request in self.due_from(origin))

    def decided_by(self, request: Request) -> str | None:
        origin: str | None = self._store.all("SELECT decided_by FROM requests WHERE id = ?", request.id)[0][0]
        return origin

    def require_open(self, request_id: int) -> Request:
        request = self.get(request_id)
        if request.outcome:
            raise RequestClosed(CLOSED.get(request.outcome, "That was already answered."))
        return request

    def receive(self, agent: Agent, asked: Asked) -> None:
        columns = {"agent_id": agent.id, "hook": asked.key, "payload": json.dumps(asked.payload), "asked_at": asked.at}
        request = self.get(self._store.insert("requests", **columns))
        if request.hides_dialog and agent.at_desk:
            # Whoever is at the desk could not see it while crewcall holds it.
            return self.decide(request, Outcome.ELSEWHERE)
        if self._allow_if_trusted(agent, request, None):
            return None
        self._roster.move(agent, State.WAITING, Reason.REQUEST)
        return self._events.record(events.RequestOpened(agent_id=agent.id, origin=agent.origin, request_id=request.id))

    def allow(self, request_id: int, origin: str | None, *, always: bool = False) -> None:
        """For a plan, `always` accepts its edits from then on."""
        if (request := self.require_open(request_id)).kind is RequestKind.QUESTION:
            raise EmptyText("That is a question, so it needs an answer.", "Tap an option, or reply to it.")
        self._decide_from_afar(request, Outcome.ALWAYS if always else Outcome.ALLOWED, origin)

    def allow_always(self, request_id: int, origin: str | None) -> None:
        """Also one that has just been allowed once, if the agent does not have that answer yet."""
        if (request := self.get(request_id)).outcome is Outcome.ALLOWED and not request.is_handed_over:
            self._decide_from_afar(request, Outcome.ALWAYS, origin)
        else:
            self.allow(request_id, origin, always=True)

    def trust(self, agent: Agent | None, allowance: Allowance, term: Term, origin: str | None) -> None:
        """It covers the requests that are open already too."""
        self._trusts.grant(agent, allowance, term, origin)
        for request in self.open(agent):
            self._allow_if_trusted(self._roster.get(request.agent_id), request, origin)

    def deny(self, request_id: int, reason: str | None, origin: str | None) -> None:
        self._decide_from_afar(self.require_open(request_id), Outcome.DENIED, origin, reason)

    def answer(self, request_id: int, number: int, answer: str, origin: str | None) -> None:
        request = self._at_question(request_id, number)
        if not answer.strip():
            raise EmptyText("Choose at least one option first.")
        answers = [*request.answers, request.questions[number].checked(answer)]
        self._store.update("requests", request.id, answers=json.dumps(answers), ticked="[]")
        self._events.record(
            events.QuestionAnswered(agent_id=request.agent_id, request_id=request.id, origin=origin, number=number)
        )
        if len(answers) == len(request.questions):
            self._decide_from_afar(request, Outcome.ANSWERED, origin)

    def toggle(self, request_id: int, number: int, option: int) -> None:
        request = self._at_question(request_id, number)
        self._store.update("requests", request.id, ticked=json.dumps(sorted(set(request.ticked) ^ {option})))
        self._events.record(events.OptionTicked(agent_id=request.agent_id, request_id=request.id))

    def decide(self, request: Request, outcome: Outcome, origin: str | None = None, reason: str | None = None) -> None:
        decision = json.dumps({"message": reason})
        self._store.update("requests", request.id, outcome=outcome, decision=decision, decided_by=origin)
        self._events.record(
            events.RequestDecided(agent_id=request.agent_id, request_id=request.id, origin=origin, outcome=outcome)
        )

    def mark_handed_over(self, request: Request) -> None:
        self._store.update("requests", request.id, is_handed_over=True)

    def close(self, request: Request, outcome: Outcome) -> None:
        """With what really became of it, which need not be what was decided."""
        with self._store.transaction():
            if (row := self._store.one("SELECT * FROM requests WHERE id = ? AND NOT released", request.id)) is None:
                return
            self._store.update("requests", request.id, outcome=outcome, released=True)
            self._events.record(
                events.RequestClosed(
                    agent_id=request.agent_id, request_id=request.id, origin=row["decided_by"], outcome=outcome
                )
            )
            agent = self._roster.get(request.agent_id)
            if agent.reason is Reason.REQUEST and not self.unclosed(agent):
                self._roster.move(agent, State.WORKING if agent.turn_started_at else State.IDLE)

    def credit_to_hook(self, agent: Agent, at: float) -> None:
        """A hook decided the request that was then the latest. Unless that was ours, it was the person's."""
        asked = [one for one in self._latest(agent) if one.asked_at <= at and not one.is_background]
        if asked and asked[-1].outcome in (None, Outcome.ELSEWHERE):
            self._store.update("requests", asked[-1].id, released=False, is_handed_over=False)
            self.decide(asked[-1], Outcome.BY_HOOK)

    def follow_answerer(self, agent: Agent, since: float) -> None:
        """If someone has answered a request of this turn from afar, the turn is theirs."""
        if origin := self.answerer(agent, since):
            self._leave_desk(agent.id, origin)

    async def prune(self, before: float) -> None:
        await self._store.delete_gradually("requests", "asked_at < ? AND released", before)

    def _allow_if_trusted(self, agent: Agent, request: Request, origin: str | None) -> bool:
        if (trust := self._trusts.covering(agent, request)) is None:
            return False
        self._store.update("requests", request.id, trust_id=trust.id)
        (self._decide_from_afar if origin else self.decide)(request, Outcome.ALLOWED, origin)
        return True

    def _at_question(self, request_id: int, number: int) -> Request:
        request = self.require_open(request_id)
        if number != len(request.answers):
            raise RequestClosed("That question was already answered.")
        return request

    def _decide_from_afar(
        self, request: Request, outcome: Outcome, origin: str | None, reason: str | None = None
    ) -> None:
        self._leave_desk(request.agent_id, origin)
        self.decide(request, outcome, origin, reason)

    def _leave_desk(self, agent_id: int, origin: str | None) -> None:
        """Whoever answers from afar wants to hear how the turn ends."""
        if (agent := self._roster.get(agent_id)).at_desk and not agent.profile.managed:
            self._roster.note(agent, at_desk=False, origin=origin)

    def _latest(self, agent: Agent) -> list[Request]:
        return self._where(f"{_RECENT} AND agent_id = ?", agent.id)

    def _where(self, condition: str, *values: object) -> list[Request]:
        rows = self._store.all(f"SELECT * FROM requests WHERE {condition} ORDER BY +id", *values)
        return [self._read(row) for row in rows]

    def _read(self, row: Row) -> Request:
        kind = self._machines.kind_of(self._roster.get(row["agent_id"]))
        return Request(
            **vars(kind.read_ask(payload := json.loads(row["payload"]))),
            id=row["id"],
            agent_id=row["agent_id"],
            key=row["hook"],
            payload=payload,
            asked_at=row["asked_at"],
            answers=json.loads(row["answers"]),
            ticked=json.loads(row["ticked"]),
            outcome=row["outcome"] and Outcome(row["outcome"]),
            reason=(json.loads(row["decision"] or "null") or {}).get("message"),
            is_handed_over=bool(row["is_handed_over"]),
        )
