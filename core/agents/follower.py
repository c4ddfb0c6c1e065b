"""Reads what each agent reports, and applies each report once."""

import asyncio
import json
import logging
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace

from core import events
from core.agents.agent import Agent, Reason, State
from core.agents.ending import Ending
from core.agents.orders import UNDER_WAY, Kind, Order, Orders, Stage
from core.agents.requests import Requests
from core.agents.roster import Roster
from core.agents.tasks import Tasks
from core.agents.turns import Turns
from core.kinds import reports
from core.kinds.gauges import Gauges
from core.kinds.kind import FIRST_KIND, Batch, Hold
from core.kinds.request import Outcome
from core.machines import Machines
from core.origins import DESK
from core.store import EventLog, Store
from core.store.failures import is_store_failure

log = logging.getLogger(__name__)
COMPACTING = "compacting"
_AWAITED = (*UNDER_WAY, Stage.UNSURE)
_RECEIPT_SECONDS = 2


@dataclass
class Follower:
    store: Store
    event_log: EventLog
    machines: Machines
    roster: Roster
    orders: Orders
    requests: Requests
    turns: Turns
    tasks: Tasks
    ending: Ending
    tool_listeners: list[Callable[[Agent, reports.Working | reports.ToolFinished], None]] = field(default_factory=list)
    """They run in the report's transaction."""
    _readers: defaultdict[int, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))

    async def catch_up(self, agent_id: int) -> bool:
        """Returns whether another report is about to follow."""
        async with self._readers[agent_id]:
            while (agent := self.roster.get(agent_id)).is_live:
                batch = await self.machines.kind_of(agent).read(agent.session)
                if any(isinstance(report, reports.TurnEnded | reports.TurnFailed) for report in batch.reports):
                    await self._let_decisions_close(agent)
                if batch.reports or batch.cursor != agent.cursor:
                    self._commit(agent, batch)
                    await self.machines.kind_of(agent).acknowledge(agent.session, batch)
                if not batch.has_more:
                    return batch.is_settling
                await asyncio.sleep(0)
        self._readers.pop(agent_id, None)
        return False

    async def _let_decisions_close(self, agent: Agent) -> None:
        """A quick turn can end before the decision that let it go on is seen to be taken, which is to be told first."""
        deadline = time.monotonic() + _RECEIPT_SECONDS
        while any(one.is_handed_over for one in self.requests.unclosed(agent)) and time.monotonic() < deadline:
            await self.roster.changed.wait(0.02)

    def _commit(self, agent: Agent, batch: Batch) -> None:
        with self.store.transaction():
            if (now := self.roster.current(agent)) is None or now.cursor != agent.cursor:
                return
            self.roster.note(agent, cursor=json.dumps(batch.cursor))
            for report in batch.reports:
                if (now := self.roster.current(agent)) is None:
                    return
                try:
                    with self.store.transaction():
                        self._apply(now, report)
                except Exception as error:
                    if is_store_failure(error):
                        raise
                    log.exception("A %s report from %s could not be used", type(report).__name__, agent.name)

    def _apply(self, agent: Agent, report: reports.Report) -> None:
        if not isinstance(report, reports.GaugesRead) and report.at > (agent.active_at or 0):
            self.roster.note(agent, active_at=report.at)
        match report:
            case reports.SessionStarted():
                self._session_started(agent, report)
            case reports.PromptSubmitted():
                self._submitted(agent, report)
            case reports.PromptQueued(at, text):
                for order in self.orders.matching(agent, text, at, *_AWAITED)[:1]:
                    self._received(agent, order)
            case reports.PromptTaken():
                self._taken(agent, report)
            case reports.PromptPulledBack(at, text):
                for order in self.orders.matching(agent, text, at, Stage.RECEIVED):
                    self._pulled_back(agent, order, at)
            case reports.PromptRefused():
                self._refused(agent, report)
            case reports.Said():
                self.turns.add_from_transcript(agent, report)
            case reports.TokensUsed():
                self.turns.count_tokens(agent, report)
            case reports.Working(tool=tool):
                if tool and not report.is_subagent:
                    self._confirm_opening_prompt(agent)
                self._at_work(agent, tool)
            case reports.ToolFinished():
                self._tool_finished(agent, report)
            case reports.Asked():
                self.requests.receive(agent, report)
            case reports.DecidedByHook(at):
                self.requests.credit_to_hook(agent, at)
            case reports.TurnEnded() | reports.TurnFailed():
                self._turn_ended(agent, report)
            case reports.TurnInterrupted():
                self._interrupted(agent, report)
            case reports.Compacting(manual=manual):
                if manual and not any(one.kind is Kind.SLASH for one in self.orders.at(agent, Stage.ATTEMPTING)):
                    self.roster.note(agent, at_desk=True)
                self._at_work(agent, COMPACTING)
            case reports.Compacted(manual=manual):
                self._record(agent, events.AgentCompacted(manual=manual, at_desk=agent.at_desk))
                self._stop_compacting(agent, manual)
            case reports.NotCompacted(reason=reason):
                if not agent.at_desk:
                    self._record(agent, events.AgentNotCompacted(reason=reason))
                self._stop_compacting(agent, agent.activity == COMPACTING)
            case reports.GaugesRead(gauges=gauges):
                self._gauges_read(agent, gauges)
            case reports.TeamNews(name=name, payload=payload):
                self.event_log.record(events.TeamNewsHeard(agent_id=agent.id, name=name, payload=payload))
            case reports.Exited(explanation=error) if agent.ready_at is None:
                self.ending.retire(agent, Reason.FAILED, error)
            case reports.Exited(is_clean=is_clean):
                self.ending.retire(agent, Reason.EXITED if is_clean else Reason.DIED)
        if isinstance(report, reports.Working | reports.ToolFinished):
            for listener in self.tool_listeners:
                listener(self.roster.get(agent.id), report)

    def _session_started(self, agent: Agent, report: reports.SessionStarted) -> None:
        self.roster.note(agent, pid=report.pid, transcript=report.transcript and str(report.transcript))
        if report.session_id != agent.session_id:
            self.roster.note(agent, session_id=report.session_id)
            self.roster.note_gauges(agent, replace(agent.gauges, context=None))
            if agent.ready_at:
                self.tasks.set(agent, "")
                self.roster.move(agent, State.IDLE)

    def _submitted(self, agent: Agent, report: reports.PromptSubmitted) -> None:
        turn_id = self.turns.add_from_hook(agent, "user", report.text, report.at)
        self._at_work(agent, agent.activity)
        is_ours = self.orders.matching(agent, report.text, report.at, Stage.RECEIVED, *_AWAITED)
        if not (agent.is_mid_task or is_ours or self._was_sent(agent, report.text, report.at)):
            # The transcript has the last word on who began it, but the turn's first request can come sooner.
            self.roster.note(agent, at_desk=True)
        for order in self.orders.matching(agent, report.text, report.at, *UNDER_WAY)[:1]:
            self.roster.note(agent, at_desk=False, origin=order.origin)
            self.orders.mark(order, Stage.SUBMITTED, turn_id)
            if not agent.is_mid_task:
                self.roster.note(agent, turn_started_at=self.orders.get(order.id).since)

    def _was_sent(self, agent: Agent, text: str, at: float) -> bool:
        return any(self.orders.was_just_sent(agent, at, kind, text) for kind in Kind)

    def _received(self, agent: Agent, order: Order) -> None:
        self.roster.note(agent, at_desk=False, origin=order.origin)
        self.orders.conclude(order, events.OrderReceived())

    def _taken(self, agent: Agent, report: reports.PromptTaken) -> None:
        if ours := self.orders.matching(agent, report.text, report.at, Stage.RECEIVED, *_AWAITED):
            self._received(agent, ours[0])
            self.orders.mark(ours[0], Stage.DONE)
        elif report.starts_turn or not agent.is_mid_task:
            self.roster.note(agent, at_desk=report.is_typed and not self._was_sent(agent, report.text, report.at))
            # The prompt's line can be written after a request of its turn has been answered.
            self.requests.follow_answerer(agent, since=report.at)
            if not report.is_typed and (agent.origin or "").startswith(DESK):
                # Whoever started it at the desk did not ask for this turn, and may not be there.
                self.roster.note(agent, origin=None)
        if report.starts_turn:
            self._at_work(agent, agent.activity)
            if report.is_typed:
                self.tasks.prompted(agent, report.text)

    def _pulled_back(self, agent: Agent, order: Order, at: float) -> None:
        self.turns.remove_unwritten(order.turn_id)
        if self.orders.was_just_sent(agent, at, Kind.RECALL, str(order.id)):
            self.orders.withdraw(order)
        elif self.orders.was_just_sent(agent, at, Kind.INTERRUPT):
            self.orders.mark(order, Stage.PAUSED)
        else:
            cause = f"Someone at {agent.name}'s terminal took that prompt back out of the queue."
            self.orders.conclude(order, events.OrderFailed(cause=cause))

    def _confirm_opening_prompt(self, agent: Agent) -> None:
        """The model has acted, so it has the prompt that began the turn, whether or not a transcript says so."""
        for order in self.orders.at(agent, Stage.SUBMITTED):
            if order.began_turn_of(agent):
                self._received(agent, order)
                self.orders.mark(order, Stage.DONE)
                self.tasks.prompted(agent, order.text)

    def _refused(self, agent: Agent, report: reports.PromptRefused) -> None:
        quoted_in_part = [
            one for one in self.orders.at(agent, Stage.SUBMITTED) if one.text.startswith(report.text[:20])
        ]
        for order in (self.orders.matching(agent, report.text, report.at, *UNDER_WAY) or quoted_in_part)[:1]:
            self.turns.remove_unwritten(order.turn_id)
            self.orders.conclude(order, events.OrderFailed(cause=refusal(agent), cure=report.reason))
            if order.began_turn_of(agent):
                self.roster.move(agent, State.IDLE)

    def _at_work(self, agent: Agent, activity: str | None) -> None:
        self.roster.note(agent, activity=activity)
        if not self.requests.open(agent):
            self.roster.move(agent, State.WORKING)

    def _tool_finished(self, agent: Agent, report: reports.ToolFinished) -> None:
        self.roster.note(agent, activity=None)
        for request in self.requests.open(agent):
            if request.call == report.call:
                return self.requests.decide(request, Outcome.ELSEWHERE)
        return None

    def _turn_ended(self, agent: Agent, report: reports.TurnEnded | reports.TurnFailed) -> None:
        for request in self.requests.open(agent):
            # A subagent in the background can go on waiting after the turn.
            if not request.is_background and request.asked_at <= report.at:
                self.requests.decide(request, Outcome.ELSEWHERE)
        self._confirm_opening_prompt(agent)
        at_desk, began = agent.at_desk, agent.turn_started_at or report.at
        if isinstance(report, reports.TurnFailed):
            self._record(agent, events.TurnFailed(error=report.error, said=report.said, at_desk=at_desk, began=began))
        else:
            turn_id, left = self.turns.end(agent, report.text, report.at), report.background_tasks
            self._record(agent, events.TurnFinished(turn_id=turn_id, background=left, at_desk=at_desk, began=began))
        if self.requests.open(agent):
            self.roster.note(agent, turn_started_at=None)
        else:
            self.roster.move(agent, State.IDLE)

    def _interrupted(self, agent: Agent, report: reports.TurnInterrupted) -> None:
        sent = any(self.orders.was_just_sent(agent, report.at, kind) for kind in (Kind.INTERRUPT, Kind.KEY))
        is_refusal = self.requests.was_stopped_by_refusal(agent)
        if not (sent or is_refusal or agent.ending or agent.at_desk):
            self._record(agent, events.TurnInterrupted())
        if not (self.orders.was_just_sent(agent, report.at, Kind.INTERRUPT) or agent.ending or agent.profile.managed):
            self._pause_prompts(agent, report.at)
        if not self.requests.open(agent) and not self.orders.at(agent, Stage.SUBMITTED):
            self.roster.move(agent, State.IDLE, interrupted=True)

    def _pause_prompts(self, agent: Agent, before: float) -> None:
        """One that waits for a dialog was promised for when that closes, and Escape closes it."""
        queued = (one for one in self.orders.at(agent, Stage.QUEUED) if one.kind is Kind.PROMPT)
        if prompts := [one for one in queued if one.held_for == Hold.BUSY and one.since < before]:
            for order in prompts:
                self.orders.mark(order, Stage.PAUSED)
            self.event_log.record(events.PromptsPaused(agent_id=agent.id, origin=prompts[-1].origin))

    def _stop_compacting(self, agent: Agent, is_all: bool) -> None:
        self.roster.note(agent, activity=None)
        if is_all:
            self.roster.move(agent, State.IDLE)

    def _gauges_read(self, agent: Agent, gauges: Gauges) -> None:
        if self._is_measured_again(agent, gauges):
            gauges = replace(gauges, context=agent.context)
        earlier = agent.gauges.earlier_dollars + max(agent.gauges.dollars - gauges.dollars, 0)
        self.roster.note_gauges(agent, replace(gauges, earlier_dollars=earlier))
        if agent.profile.glm:
            # It is priced as if it were Claude.
            return
        # The total starts again with a new conversation, and may or may not be restored by a resume.
        if (spent := gauges.dollars - agent.gauges.dollars) > 0:
            self.store.set_fact("dollars", self.store.fact("dollars", 0) + spent)
        if gauges.limits and gauges.limits != agent.gauges.limits:
            self.store.set_fact(limits_fact(agent.kind), [asdict(limit) for limit in gauges.limits])

    def _is_measured_again(self, agent: Agent, gauges: Gauges) -> bool:
        """Until its next reply, a resumed Claude Code measures the same conversation against another window."""
        old, new = agent.context, gauges.context
        if not (old and new and old.tokens_used and old.tokens_used == new.tokens_used):
            return False
        reply = self.turns.last_reply(agent)
        return reply is not None and reply.timestamp < agent.launched_at

    def _record(self, agent: Agent, event: events.AgentEvent) -> None:
        # Whoever started it at the desk may have left by the time that a turn ends.
        is_for_anyone = agent.origin == DESK and isinstance(event, events.TurnFinished | events.TurnFailed)
        self.event_log.record(replace(event, agent_id=agent.id, origin=None if is_for_anyone else agent.origin))


def limits_fact(kind: str) -> str:
    return "limits" if kind == FIRST_KIND else f"limits:{kind}"


def refusal(agent: Agent) -> str:
    return f"Refused: one of your hooks blocked that prompt to {agent.name}."
