"""Carries out one agent's orders: exactly, once, and in order. Only one run at a time touches an agent's pane."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from core import events
from core.agents.agent import Agent, Reason, State
from core.agents.ending import Ending
from core.agents.follower import Follower, refusal
from core.agents.orders import UNDER_WAY, URGENT, Kind, Order, Orders, Stage
from core.agents.requests import Requests
from core.agents.roster import Roster
from core.agents.startup import Starter
from core.errors import CrewError, Refused, ToolUnusable
from core.kinds.kind import AgentKind, Held, Hold, Mode, Progress, Step
from core.kinds.request import Outcome, Request
from core.machines import Machines
from core.machines.uploads import send_uploads
from core.store import Store

RECEIPT_SECONDS = 15
# How long the person's own hooks may take over a prompt.
HOOKS_SECONDS = 600
_LOOK_AGAIN_SECONDS = 1.5
_PASTE_SECONDS = 6
_REACTION_SECONDS = 2
_REDRAW_SECONDS = 0.3
# Interrupted before any output, a prompt is back in the input box this soon.
_RETURN_SECONDS = 0.3
# An agent that has been idle this long has nothing in its own queue.
_EMPTY_QUEUE_SECONDS = 3


@dataclass
class AgentWorker:
    store: Store
    machines: Machines
    roster: Roster
    orders: Orders
    requests: Requests
    follower: Follower
    starter: Starter
    ending: Ending
    prompt_listeners: list[Callable[[Agent], None]] = field(default_factory=list)
    """Called as the delivery of a prompt begins."""
    _caught_up_at: dict[int, float] = field(default_factory=dict)

    async def run(self, agent_id: int) -> None:
        """Returns when nothing more can be done for now."""
        machine = self.machines.of(agent := self.roster.get(agent_id))
        if agent.out_of_reach:
            self._hold_for_host(agent)
        if self.roster.get(agent_id).is_live:
            machine.require_ready()
        if self._caught_up_at.get(agent_id, 0) < (ready_at := machine.ready_at):
            # What it did while out of reach decides what can be done now.
            await self.follower.catch_up(agent_id)
            self._caught_up_at[agent_id] = ready_at
        while (agent := self.roster.get(agent_id)).is_live:
            orders = self.orders.unfinished(agent)
            if agent.ending:
                await self.follower.catch_up(agent.id)
                return await self.ending.shut_down(agent)
            if agent.profile.adopted and agent.ready_at and not await self.ending.is_running(agent):
                await self.follower.catch_up(agent.id)
                return self.ending.retire(agent, Reason.EXITED)
            if cut_short := [one for one in orders if one.state is Stage.ATTEMPTING and one.kind is not Kind.PROMPT]:
                self.orders.conclude(cut_short[0], events.OrderUnsure())
            elif urgent := [order for order in orders if order.kind in URGENT]:
                await self._operate(agent, urgent[0])
            elif agent.ready_at is None:
                await self.starter.bring_up(agent)
                if self.roster.get(agent_id).ready_at is None:
                    break
            elif not orders:
                await self._has_empty_queue(agent)
                break
            elif hold := await self._carry_out(agent, _next_of(orders)):
                self._hold_orders(agent, hold)
                break
        return None

    def _kind(self, agent: Agent) -> AgentKind:
        return self.machines.kind_of(agent)

    async def hand_over_decisions(self, agent_id: int) -> None:
        """Apart from `run`, so that a tap never waits behind a prompt."""
        for request in self.requests.unclosed(agent := self.roster.get(agent_id)):
            if (outcome := request.outcome) is None:
                continue
            self.machines.of(agent).require_ready()
            if outcome not in (Outcome.ELSEWHERE, Outcome.BY_HOOK) and not request.is_handed_over:
                while (is_asking := await self._kind(agent).is_asking(agent.session, request)) is None:
                    self.machines.of(agent).require_ready()
                    await asyncio.sleep(0.05)
                if not is_asking:
                    # The desk, or a hook of the person's, was first.
                    self.requests.close(
                        request, Outcome.ELSEWHERE if await self.ending.is_running(agent) else Outcome.ENDED
                    )
                    await self._kind(agent).answer(agent.session, self.requests.get(request.id))
                    continue
                self.requests.mark_handed_over(request)
            # Left to its turn, a change of mode could be kept waiting by one request after another.
            modes = [Mode(one.text) for one in self.orders.at(agent, Stage.QUEUED) if one.kind is Kind.MODE]
            began = time.time()
            shown = await self._kind(agent).answer(agent.session, request, modes[-1] if modes else None)
            if shown is Outcome.UNSURE:
                await self.machines.of(agent).require_link_held(began)
            if self.requests.get(request.id).outcome is outcome:
                with self.store.transaction():
                    self.requests.close(request, shown)
                    if shown is Outcome.DENIED and request.reason and not request.takes_reason:
                        self._send_reason(self.roster.get(agent_id), request)

    def _send_reason(self, agent: Agent, request: Request) -> None:
        refused = f"to {request.action} `{request.target[:200]}`" if request.target else "for an answer"
        if agent.is_live:
            prompt = self._kind(agent).as_prompt(f"I refused your request {refused}: {request.reason}")
            self.orders.add(agent, Kind.PROMPT, prompt, agent.origin)

    def _hold_for_host(self, agent: Agent) -> None:
        if agent.ending not in (None, Reason.RELAUNCHING) and self.ending.has_never_arrived(agent):
            return self.ending.retire(agent, Reason.KILLED)
        for order in self.orders.unfinished(agent):
            if order.kind is Kind.KEY and order.state is Stage.QUEUED:
                # Later the screen may be another.
                cause = f"{agent.host} is out of reach, so I did not press that key."
                self.orders.conclude(order, events.OrderFailed(cause=cause))
            elif order.held_for is None:
                self.orders.hold(order, Hold.OUT_OF_REACH)
        return None

    def _hold_orders(self, agent: Agent, why: Hold) -> None:
        for order in self.orders.unfinished(agent):
            if order.kind not in URGENT:
                self.orders.hold(order, Hold.BUSY if order.state is Stage.SUBMITTED else why)

    async def _carry_out(self, agent: Agent, order: Order) -> Hold | None:
        began = time.time()
        try:
            if order.state is not Stage.QUEUED:
                await self._settle(agent, order)
            elif order.kind is Kind.MODE:
                await self._switch_mode(agent, order)
            else:
                await self._require_turn(agent, order)
                await self._type(agent, order)
        except Held as held:
            return held.why
        except Refused as error:
            self.orders.conclude(order, events.OrderFailed(cause=error.cause, cure=error.cure))
        except ToolUnusable:
            await self.machines.of(agent).require_link_held(began)
            if not await self._has_outlived_its_pane(agent):
                # The order keeps its place. If the agent is really gone, the watch ends it and the person is told.
                return Hold.UNRESPONSIVE if await self.ending.is_running(agent) else Hold.BUSY
            is_unsent = self.orders.get(order.id).state in (Stage.QUEUED, Stage.TYPING)
            cause = f"{agent.name} is running, but I can't reach its tmux pane."
            self.orders.conclude(order, (events.OrderFailed if is_unsent else events.OrderUnsure)(cause=cause))
        return None

    async def _switch_mode(self, agent: Agent, order: Order) -> None:
        """It stays queued until it is done, since doing it again after a crash is harmless."""
        await self._require_own_pane(agent)
        asking = [request for request in self.requests.unclosed(agent) if not request.is_background]
        # A dialog hides the mode, but its request names it.
        if not any(request.mode == order.text and request.outcome is None for request in asking):
            if any(request.outcome for request in asking):
                return await self.roster.changed.wait(0.1)
            if asking:
                raise Held(Hold.DIALOG)
            await self._kind(agent).switch_mode(agent.session, Mode(order.text))
        return self.orders.conclude(order, events.ModeSwitched(mode=order.text))

    async def _require_turn(self, agent: Agent, order: Order) -> None:
        await self._require_own_pane(agent)
        # A subagent's request may leave the input box free, which the screen shows.
        if any(not request.is_background for request in self.requests.unclosed(agent)):
            raise Held(Hold.DIALOG if self.requests.open(agent) else Hold.BUSY)
        if not await self._has_empty_queue(agent):
            raise Held(Hold.BUSY)
        # An adopted session has no hook to say that a prompt has left the box.
        must_be_idle = order.kind is not Kind.PROMPT or agent.profile.adopted
        if must_be_idle and (agent.state is State.WORKING or await self._kind(agent).is_busy(agent.session)):
            raise Held(Hold.BUSY)

    async def _require_own_pane(self, agent: Agent) -> None:
        if agent.profile.adopted and await self._is_suspended(agent):
            raise Refused(f"{agent.name} is suspended, and its pane shows your shell.", "Run `fg` there.")

    async def _is_suspended(self, agent: Agent) -> bool:
        return (process := await self.ending.process_of(agent)) is not None and process.is_suspended

    async def _has_empty_queue(self, agent: Agent) -> bool:
        """A program can let a new prompt overtake one in its own queue, so there is never more than one."""
        if self.orders.at(agent, Stage.RECEIVED):
            await self.follower.catch_up(agent.id)
        agent = self.roster.get(agent.id)
        for order in self.orders.at(agent, Stage.RECEIVED):
            if agent.state is not State.IDLE or time.time() - max(agent.since, order.since) < _EMPTY_QUEUE_SECONDS:
                return False
            # It was taken back out of that queue at the terminal.
            self.orders.conclude(order, events.OrderUnsure())
        return True

    async def _type(self, agent: Agent, order: Order) -> None:
        progress = self._progress(agent, order)
        if order.kind is Kind.MODEL:
            model = await self._kind(agent).switch_model(agent.session, order.text, progress)
            return self.orders.conclude(order, events.ModelSwitched(model=model))
        if order.kind is Kind.SLASH:
            self.roster.note(agent, at_desk=False, origin=order.origin)
        await send_uploads(self.machines.local, self.machines.of(agent), order.text)
        has_left = await self._kind(agent).deliver(agent.session, order.text, progress)
        is_unconfirmed = (order := self.orders.get(order.id)).state is Stage.ATTEMPTING
        if order.kind is Kind.PROMPT:
            if has_left and is_unconfirmed:
                # Our hook says so too, but an adopted session has none, and it waits behind the person's SessionStart.
                self.orders.mark(order, Stage.SUBMITTED)
            await self._settle(agent, order)
        elif is_unconfirmed:
            self.orders.conclude(order, await self._reaction(agent, order))
        return None

    def _progress(self, agent: Agent, order: Order) -> Progress:
        def progress(step: Step) -> bool:
            now, current = self.orders.get(order.id), self.roster.current(agent)
            if is_wanted := now.state in (Stage.QUEUED, Stage.TYPING) and current is not None and not current.ending:
                self.orders.mark(now, Stage(step))
                if now.state is Stage.QUEUED and now.kind is Kind.PROMPT:
                    for listener in self.prompt_listeners:
                        listener(agent)
            return is_wanted

        return progress

    async def _settle(self, agent: Agent, order: Order) -> None:
        """Finds out what became of an order that was begun, in this run or before a crash."""
        seconds = 0.3 if self.orders.get(order.id).state is Stage.TYPING else _LOOK_AGAIN_SECONDS
        order, session = await self._await_receipt(agent, order, seconds), agent.session
        text, age = "/model" if order.kind is Kind.MODEL else order.text, time.time() - order.since
        # No receipt could come while its host was out of reach.
        awaited_for = min(age, time.time() - self.machines.of(agent).ready_at)
        if order.state is Stage.FAILED:
            await self._kind(agent).remove_returned(session, text, 1)
        elif order.state is Stage.TYPING:
            if not await self._kind(agent).take_back(session, text):
                if await self._is_suspended(agent):
                    raise Held(Hold.UNRESPONSIVE)
                if age < _PASTE_SECONDS:
                    return
            self._progress(agent, order)(Step.WITHDRAWN)
        elif order.state is Stage.ATTEMPTING:
            if await self._shows_dialog(agent):
                # The text may be in the box behind it.
                raise Held(Hold.DIALOG)
            await self._kind(agent).deliver_again(session, text)
            if (
                awaited_for > RECEIPT_SECONDS
                and (await self._await_receipt(agent, order, seconds)).state is Stage.ATTEMPTING
            ):
                self.orders.conclude(order, events.OrderUnsure())
                await self._kind(agent).take_back(session, text)
        elif order.state is Stage.SUBMITTED:
            await self._settle_submitted(agent, order, awaited_for)

    async def _shows_dialog(self, agent: Agent) -> bool:
        """It takes two looks, since a screen that is caught half drawn has no input box either."""
        kind = self._kind(agent)
        if not (await kind.screen(agent.session)).has_dialog:
            return False
        await asyncio.sleep(_REDRAW_SECONDS)
        return (await kind.screen(agent.session)).has_dialog

    async def _settle_submitted(self, agent: Agent, order: Order, age: float) -> None:
        """It has left the input box, and no report says that it was taken or refused."""
        agent, text = self.roster.get(agent.id), order.text
        is_busy = await self._kind(agent).is_busy(agent.session)
        is_still_running = is_busy and order.began_turn_of(agent)
        is_refused = not is_still_running and await self._kind(agent).shows_refusal(agent.session, text)
        if (not is_still_running and await self._kind(agent).remove_returned(agent.session, text)) or is_refused:
            await self.follower.catch_up(agent.id)
            if is_refused or is_busy:
                why = f"{self._kind(agent).title} does not show a hook's reason in the middle of a turn."
                self.orders.conclude(order, events.OrderFailed(cause=refusal(agent), cure=why))
            else:
                cause = f"{agent.name} gave that prompt back: it was interrupted, or one of your hooks blocked it."
                self.orders.conclude(order, events.OrderFailed(cause=cause))
        elif age > (HOOKS_SECONDS if is_busy or agent.is_mid_task else RECEIPT_SECONDS):
            self.orders.conclude(order, events.OrderUnsure())
        elif age > RECEIPT_SECONDS:
            raise Held(Hold.BUSY)
        else:
            self._hold_orders(agent, Hold.BUSY)

    async def _await_receipt(
        self, agent: Agent, order: Order, seconds: float, stages: Sequence[Stage] = UNDER_WAY
    ) -> Order:
        """Until it has left these stages. Nothing announces a line of the transcript, so it is read again and again."""
        deadline, pause = time.monotonic() + seconds, 0.02
        while (order := self.orders.get(order.id)).state in stages and time.monotonic() < deadline:
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, 0.2)
            await self.follower.catch_up(agent.id)
        return order

    async def _reaction(self, agent: Agent, order: Order) -> events.CommandTyped:
        # Most commands report nothing, so they get only a moment. This one is sure to, through a hook.
        is_clearing = order.text == "/clear" and not agent.profile.adopted

        def has_reacted() -> bool:
            now = self.roster.get(agent.id)
            is_active = now.active_at != agent.active_at and not is_clearing
            return now.session_id != agent.session_id or is_active or not now.is_live

        screen = await self._kind(agent).screen(agent.session)
        has_dialog = screen.has_dialog and await self._shows_dialog(agent)
        deadline = time.monotonic() + (RECEIPT_SECONDS if is_clearing else _REACTION_SECONDS)
        while not has_reacted() and not has_dialog and time.monotonic() < deadline:
            await self.roster.changed.wait(0.1)
            await self.follower.catch_up(agent.id)
        if (now := self.roster.get(agent.id)).is_live:
            screen = await self._kind(agent).screen(agent.session)
        return events.CommandTyped(
            screen=screen.coloured, reacted=has_reacted(), cleared=now.session_id != agent.session_id
        )

    async def _operate(self, agent: Agent, order: Order) -> None:
        """The orders that go ahead of prompts."""
        # A link that has gone silent shows here, while the order can still be held.
        await self.follower.catch_up(agent.id)
        if self.orders.get(order.id).state is not Stage.QUEUED:
            return
        self.orders.mark(order, Stage.ATTEMPTING)
        result = events.OrderDone()
        try:
            await self._require_own_pane(agent)
            match order.kind:
                case Kind.INTERRUPT:
                    result = await self._interrupt(agent, order)
                case Kind.RECALL:
                    result = await self._recall(agent, self.orders.get(int(order.text)))
                case Kind.KEY:
                    result = await self._press(agent, *order.text.split(" ", 1))
                case Kind.FILL:
                    screen = await self._kind(agent).fill_form(agent.session, order.text)
                    still_open = screen.coloured if screen and screen.has_dialog else None
                    result = events.FormFilled(filled=screen is not None, screen=still_open)
                case Kind.STAY:
                    await self._kind(agent).stay_stopped(agent.session)
                    result = events.StaysStopped()
                case _:
                    await self._kind(agent).trust(agent.session)
                    if self.roster.get(agent.id).reason is Reason.TRUST:
                        self.roster.move(agent, State.STARTING)
        except CrewError as error:
            self.orders.conclude(order, events.OrderFailed(cause=error.cause, cure=error.cure))
        except Held:
            self.orders.conclude(order, events.OrderUnsure())
        else:
            self.orders.conclude(order, result)

    async def _recall(self, agent: Agent, prompt: Order) -> events.RecallTried:
        prompt = await self._await_receipt(agent, prompt, _REACTION_SECONDS)
        if prompt.state in (Stage.QUEUED, Stage.PAUSED):
            self.orders.withdraw(prompt)
        else:
            await self._pull_back(agent, prompt)
        return events.RecallTried(prompt_id=prompt.id)

    async def _pull_back(self, agent: Agent, prompt: Order) -> None:
        """Only its report shows that it was still in the agent's own queue."""
        await self.follower.catch_up(agent.id)
        is_queued = self.orders.get(prompt.id).state is Stage.RECEIVED
        if is_queued and await self._kind(agent).pull_back(agent.session, prompt.text):
            await self._await_receipt(agent, prompt, _REACTION_SECONDS, [Stage.RECEIVED])

    def _prompts_before(self, agent: Agent, interrupt: Order) -> list[Order]:
        waiting = self.orders.at(agent, Stage.QUEUED, Stage.RECEIVED)
        return [one for one in waiting if one.kind is Kind.PROMPT and one.id < interrupt.id]

    async def _interrupt(self, agent: Agent, interrupt: Order) -> events.OrderDone:
        """The prompts that were waiting are paused, but for the one that it makes way for. A plan's worker goes on."""
        first = int(interrupt.text or 0)
        waiting = {order.id: order for order in self._prompts_before(agent, interrupt)}
        if first and waiting.pop(first, None) is None:
            return events.RecallTried(prompt_id=first)
        for order in () if agent.profile.managed else reversed(waiting.values()):
            if self.orders.get(order.id).state is Stage.QUEUED:
                self.orders.mark(order, Stage.PAUSED)
            else:
                await self._pull_back(agent, order)
        has_more = bool(self._prompts_before(agent, interrupt))
        with self.store.transaction():
            for request in (asked := self.requests.open(agent)):
                self.requests.decide(request, Outcome.INTERRUPTED)
        # Refusing the agent's own request ends its turn.
        is_stopping = any(not request.is_background and not request.hides_dialog for request in asked)
        stopped = await self._kind(agent).interrupt(agent.session, is_stopping=is_stopping)
        if stopped is None and not asked:
            return events.InterruptTried(interrupted=False)
        last = self.orders.last_sent(agent)
        # One that has no receipt is all but sure to come back, so it is worth a longer wait.
        seconds = _REACTION_SECONDS if last and last.state is Stage.SUBMITTED else _RETURN_SECONDS
        if stopped and last and await self._kind(agent).remove_returned(agent.session, last.text, seconds):
            cause = f"{agent.name} was interrupted before it took that prompt."
            self.orders.conclude(last, events.OrderFailed(cause=cause))
        await self.follower.catch_up(agent.id)
        if stopped is not False and agent.ready_at and not await self._kind(agent).is_busy(agent.session):
            self.roster.move(agent, State.IDLE, interrupted=True)
        is_busy = stopped is False
        return events.InterruptTried(interrupted=True, goes_on=has_more or is_busy, has_more=has_more and not is_busy)

    async def _press(self, agent: Agent, key: str, seen: str) -> events.KeyPressed:
        screen = await self._kind(agent).screen(agent.session)
        if key == "Enter" and self.requests.open(agent):
            raise ToolUnusable(f"{agent.name} has a request open.", "Answer it with its own buttons.")
        if key == "Enter" and screen.fingerprint != seen:
            return events.KeyPressed(screen=screen.coloured, pressed=False)
        return events.KeyPressed(screen=(await self._kind(agent).press(agent.session, key)).coloured, pressed=True)

    async def _has_outlived_its_pane(self, agent: Agent) -> bool:
        """As when a cleaner of temporary files has removed tmux's socket."""
        try:
            return agent.tag not in await self.machines.of(agent).tmux.tagged_panes(
                agent.socket
            ) and await self.ending.is_running(agent)
        except ToolUnusable:
            return False


def _next_of(orders: list[Order]) -> Order:
    """A change of mode does not wait behind what waits for the turn to end."""
    is_waiting = orders[0].state is Stage.QUEUED and orders[0].held_for is not None
    return next((order for order in orders if is_waiting and order.kind is Kind.MODE), orders[0])
