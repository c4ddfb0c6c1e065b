"""The first argument of every handler: who is speaking, how to reply, and the crew to act on."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from bridge.conversation.chat_memory import ChatMemory, Memory
from bridge.messages.chat import Chat
from bridge.messages.features import Features
from bridge.messages.inbox import Inbox
from bridge.messages.message import Kind, Message
from bridge.messages.notifier import Notifier
from bridge.messages.outbox import Outbox, OutboxEntry
from bridge.messages.reply import Reply
from bridge.settings import Settings
from core import events
from core.agents import Agent, Agents, Reason
from core.agents.roster import Roster
from core.crew import Crew
from core.errors import AgentEnded, CrewError, OutOfReach, UnknownAgent
from core.lifecycle.state import Status
from core.plans.plans import Plans
from intents import Command, KnownAgent, World

if TYPE_CHECKING:
    from bridge.conversation.handlers import Handlers

_CLOSING_CHARACTERS = 300
_QUESTION = re.compile(r"\?[*_)]*(\s|$)|\b(let me know|tell me) (which|whether)\b|\bpick one\b", re.IGNORECASE)


@dataclass(frozen=True)
class Context:
    crew: Crew
    settings: Settings
    inbox: Inbox
    outbox: Outbox
    notifier: Notifier
    chats: ChatMemory
    handlers: "Handlers"
    cause: Message | None = None
    """The message being handled, or the one that led to the event being told."""
    earlier: tuple[Command, ...] = ()
    """For a proposal: what its message asks to be done before it."""

    @property
    def agents(self) -> Agents:
        return self.crew.agents

    @property
    def roster(self) -> Roster:
        return self.agents.roster

    @property
    def plans(self) -> Plans:
        return self.crew.plans

    @property
    def message(self) -> Message:
        if self.cause is None:
            raise LookupError("Nobody is speaking here")
        return self.cause

    @property
    def replied_entry(self) -> OutboxEntry | None:
        """The bot's own message that this one replies to."""
        message = self.message
        return self.outbox.shown_as(message.chat, message.replied_to) if message.replied_to else None

    @property
    def replied_agent(self) -> Agent | None:
        """The agent that such a message was from or about."""
        entry = self.replied_entry
        return self.roster.get(entry.reply.agent_id) if entry and entry.reply.agent_id else None

    @property
    def origin(self) -> str | None:
        """Core repeats it on the events that follow, so their replies reach the same chat."""
        return self.cause.origin if self.cause else None

    @property
    def memory(self) -> Memory:
        """An agent's topic is always talking to that agent."""
        memory, own = self.chats.of(self.message.chat, self.message.sender), self.message.chat.agent_id
        return replace(memory, focus=own, last_agent=own, named_by_person=True) if own else memory

    @property
    def focused_agent(self) -> Agent | None:
        return self.roster.get(focus) if (focus := self.memory.focus) else None

    @property
    def features(self) -> Features:
        """Of the channel that the message came by."""
        return self.notifier.features(self.message.chat)

    def agent(self, command: Command) -> Agent:
        return self.roster.named(command.agent or "")

    def live_or_ended(self, command: Command) -> Agent:
        """The latest agent to have had that name."""
        return next((one for one in self.roster.resumable() if one.name == command.agent), None) or self.agent(command)

    def own_agents(self) -> list[Agent]:
        """The live ones that work for no plan."""
        return [agent for agent in self.roster.live() if not agent.profile.managed]

    def agent_named(self, words: str) -> Agent:
        """For a slash command's words. In an agent's topic they may be left out."""
        if words.strip():
            return self.roster.named(words.split()[0].strip(",:").capitalize())
        if own := self.message.chat.agent_id:
            return self.roster.get(own)
        raise UnknownAgent("Which agent?", "Put its name after the command.")

    def agent_of(self, event: events.AgentEvent) -> Agent:
        return self.roster.get(event.agent_id)

    def agent_of_button(self, arguments: Mapping[str, Any]) -> Agent:
        """The agent that a button was made for, and not a later one of its name."""
        if (agent := self.roster.tagged(arguments["agent"])) is None or not agent.is_live:
            raise AgentEnded("That agent has ended since, or was restarted.")
        return agent

    def answer(self, reply: Reply) -> None:
        """To whoever asked. With nobody asking, it is news."""
        if self.cause is None or (self.cause.kind is Kind.DEFERRED and not self.features.keeps_history):
            self.announce(reply)
        else:
            self.notifier.answer(self.cause, reply)
            self._note_if_it_asks(self.cause.chat, reply)

    def ask(self, question: Reply) -> None:
        """For what an agent waits on. Where it might be asked while nobody is reading, it goes out as news."""
        (self.answer if self.cause and self.features.keeps_history else self.announce)(question)

    def announce(self, reply: Reply, delay: float = 0) -> None:
        """News, which must reach a phone even if the work began in the terminal."""
        # A plan's agents come and go too fast to have topics.
        is_for_a_plan = bool(reply.agent_id and self.roster.get(reply.agent_id).profile.managed)
        for chat in self.notifier.announce(reply, self.cause, delay, in_topic=not is_for_a_plan):
            if reply.agent_id and not reply.silent and self.chats.of(chat).last_agent != reply.agent_id:
                self.chats.change(chat, last_agent=reply.agent_id, named_by_person=False)
            focus = self.chats.of(chat, self.cause.sender if self.cause else "").focus
            self._note_if_it_asks(chat, reply, is_listener=reply.agent_id in (focus, chat.agent_id))

    def _note_if_it_asks(self, chat: Chat, reply: Reply, *, is_listener: bool = False) -> None:
        """Whatever the agent that the person is talking to says may be answered."""
        if reply.turn_id and (is_listener or _QUESTION.search((reply.detail or reply.headline)[-_CLOSING_CHARACTERS:])):
            self.chats.change(chat, agent_asked_at=time.time())

    def refuse(self, error: CrewError | OutOfReach) -> None:
        if isinstance(error, OutOfReach):
            self.crew.links.try_soon(error.host)
        self.answer(Reply(error.cause, error.cure, brief=not error.cure))

    def note_mention(self, agent: Agent) -> None:
        """From now on, "it" means this agent."""
        if self.message.kind is not Kind.DEFERRED:
            self.remember(last_agent=agent.id, named_by_person=True, named_by=self.message.sender)

    def note_moved_on(self) -> None:
        """Questions from before this message are no longer fresh."""
        self.remember(moved_on_at=max(self.message.received_at, self.memory.moved_on_at))

    def remember(self, **changes: Any) -> None:
        self.chats.change(self.message.chat, self.message.sender, **changes)

    def world(self) -> World:
        """The names that this message can refer to."""
        agents = self.agents
        live, is_stopping = self.roster.live(), self.crew.coordinator.session.status is Status.STOPPING
        # One that is on its way out can already be asked back.
        leaving = [one for one in live if one.ending not in (None, Reason.RELAUNCHING) or is_stopping]
        ended = [*leaving, *self.roster.resumable()]
        names = {agent.id: agent.name for agent in (*live, *ended)}
        # In an agent's topic, a plain "approve" can mean no one else.
        own = self.message.chat.agent_id
        requests = [request for request in agents.requests.open() if own in (None, request.agent_id)]
        return World(
            projects=tuple(self.crew.projects.names()),
            agents=tuple(KnownAgent(agent.name, agent.project, agent.task or None, agent.host) for agent in live),
            ended=tuple(KnownAgent(agent.name, agent.project, agent.task or None, agent.host) for agent in ended),
            last_agent=names.get(self.memory.last_agent or 0),
            pending=tuple(dict.fromkeys(names[request.agent_id] for request in requests)),
            hosts=tuple(machine.name for machine in self.crew.machines if self.crew.machines.are_several),
        )
