"""The real conversation, store and deferrals on a clock that the test moves. The agents are rows, with no program."""

import asyncio
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from bridge.assembly import make_context
from bridge.conversation.conversation import Conversation
from bridge.conversation.routing import respond
from bridge.conversation.running import run_pending
from bridge.later.firing import run_due
from bridge.messages.chat import Chat
from bridge.messages.message import Kind, Message
from bridge.settings import Settings
from core import events
from core.agents import State
from core.agents.orders import Kind as OrderKind
from core.agents.orders import Stage
from core.background import Background
from core.store import Store

BERLIN = ZoneInfo("Europe/Berlin")
PAT = Chat("telegram", "1")


class NoBackground(Background):
    def kick(self, lane, work):
        pass

    def spawn(self, work):
        work.close()


def instant(local):
    return datetime.fromisoformat(local).replace(tzinfo=BERLIN).timestamp()


class SimulatedDay:
    """`time.time` must be patched to return `now`."""

    def __init__(self, home, at="2026-10-23 12:00"):
        self.home, self.now, self.said, self.people = home, instant(at), [], {"1": [PAT]}
        self.store = Store(home / "store.db")
        self.store.execute("PRAGMA synchronous = OFF")
        self.restart()

    def restart(self):
        """Only the store is kept."""
        settings = Settings.model_validate({"CREWCALL_HOME": self.home, "CREWCALL_TIMEZONE": BERLIN.key})
        self.ctx = ctx = make_context(settings, self.store, NoBackground())
        ctx.notifier.audience._chats_by_person = lambda: self.people
        self.conversation = Conversation(ctx, None, NoBackground())
        ctx.crew.events.subscribe(self.conversation._on_event)
        ctx.outbox.subscribe(self._show)
        self.roster, self.orders = ctx.roster, ctx.agents.orders

    def enlist(self, number):
        (folder := self.home / "zephyr").mkdir(exist_ok=True)
        project = next(iter(self.ctx.crew.projects.all()), None) or self.ctx.crew.projects.add(folder)
        for _ in range(number):
            agent = self.roster.enlist(project, folder, "", None)
            self.roster.note(agent, ready_at=self.now)
            self.roster.move(agent, State.IDLE)

    def say(self, words, *, spoken=False, chat=PAT, kind=Kind.WORDS, replied_to=None):
        """Returns what the voice would say, from then until nothing more is due."""
        self.now += 1
        before = len(self.said)
        message = self.ctx.inbox.add(
            Message(chat, self.now, kind, words, sender=chat.id, audio="x" if spoken else None, replied_to=replied_to)
        )
        self.now += 0.01
        self.conversation._handle([message], respond)
        return self.look(before)

    def tap(self, label):
        entry, button = next(
            (entry, button) for entry in self.said[::-1] for button in entry.reply.buttons if button.label == label
        )
        return self.say(entry.token(button), kind=Kind.TAP)

    def look(self, before=None):
        before = len(self.said) if before is None else before
        self._run_handlers_that_read()
        self.next_look = run_due(self.ctx, self.now)
        self._run_handlers_that_read()
        return " ".join(entry.reply.voiced for entry in self.said[before:])

    def wake_at(self, local):
        self.now = instant(local)
        return self.look()

    def begin(self, name):
        """It takes whatever was sent to it, and is at work."""
        self.now += 1
        agent = self.roster.named(name)
        self.roster.move(agent, State.WORKING)
        for order in self.orders.waiting(agent):
            self.roster.note(agent, origin=order.origin)
            self.orders.mark(order, Stage.DONE)

    def end(self, name, answer="Done.", how="finished"):
        self.now += 1
        agent, before = self.roster.named(name), len(self.said)
        about = {"agent_id": agent.id, "origin": agent.origin, "at_desk": False, "began": agent.turn_started_at or 0}
        with self.store.transaction():
            if how == "finished":
                turn_id = self.ctx.agents.turns.end(agent, answer, self.now)
                self.ctx.crew.events.record(events.TurnFinished(turn_id=turn_id, background=0, **about))
            elif how == "failed":
                self.ctx.crew.events.record(events.TurnFailed(error="overloaded", said="", **about))
            self.roster.move(agent, State.IDLE, interrupted=how == "interrupted" or None)
        return self.look(before)

    def prompts(self):
        """All that were ever given to an agent, but for those taken back."""
        given = [order for order in self.orders.latest(10_000) if order.kind is OrderKind.PROMPT]
        return [f"{self.roster.get(order.agent_id).name}: {order.text}" for order in given]

    def _run_handlers_that_read(self):
        for message in self.ctx.inbox.with_pending():
            asyncio.run(run_pending(replace(self.ctx, cause=message)))

    def _show(self, entry):
        if entry.revision == 0:
            self.said.append(entry)
        self.ctx.outbox.settle(entry)
