"""What can be asked of agents. Each call only stores the order; the work follows the commit, and ends in an event."""

import contextlib
import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from core import events
from core.agents.agent import Agent, Profile, Reason, State
from core.agents.desk import Desk
from core.agents.ending import Ending
from core.agents.follower import Follower, limits_fact
from core.agents.orders import Kind, Order, Orders, Stage
from core.agents.requests import Requests
from core.agents.roster import CALL_SIGNS, Roster
from core.agents.startup import AgentOptions, Starter
from core.agents.tasks import Tasks
from core.agents.trusts import Trusts
from core.agents.turns import Turns
from core.agents.watch import Watch
from core.agents.worker import AgentWorker
from core.background import Background, Pulse
from core.errors import (
    AgentEnded,
    AgentStillLive,
    CrewError,
    EmptyText,
    GlmKeyMissing,
    GlmStaysHere,
    LimitExceeded,
    OutOfReach,
    ProjectPathGone,
    Refused,
    RequestClosed,
)
from core.events import Event
from core.kinds.gauges import Limit
from core.kinds.kind import AgentKind, Mode, RunningSession, Screen, essence
from core.machines import Machine, Machines
from core.machines.uploads import with_uploads_on
from core.projects import Project
from core.projects.changes import Changes, changes_in
from core.store import EventLog, Store

log = logging.getLogger(__name__)
WATCH_SECONDS = 2
LOOKS_SKIPPED_AT_REST = 2
MOST_QUEUED = 200
LONGEST_PROMPT = 100_000
KEYS = ("Escape", "Up", "Down", "Left", "Right", "Enter")
_WAKING_EVENTS = (
    events.AgentCreated,
    events.AgentIdle,
    events.AgentWorking,
    events.RequestOpened,
    events.RequestClosed,
    events.OrderReceived,
    events.OrderFailed,
)


class Agents:
    def __init__(
        self,
        store: Store,
        events: EventLog,
        background: Background,
        machines: Machines,
        options: AgentOptions,
        may_launch: Callable[[], bool],
    ) -> None:
        self._store = store
        self._events = events
        self._background = background
        self._machines = machines
        self.kinds = machines.local.kinds
        """For what is true of a kind on any host."""
        self._may_launch = may_launch
        self._looks_to_skip = 0
        self._news = Pulse()
        self.roster = roster = Roster(store, events)
        self.orders = orders = Orders(store, events, roster.changed)
        self.trusts = Trusts(store, events, roster)
        self.requests = requests = Requests(store, events, machines, roster, self.trusts)
        self.turns = turns = Turns(store, events)
        self._ending = ending = Ending(store, events, background, machines, roster, orders, requests)
        self.tasks = tasks = Tasks(events, roster, turns, options.retitle)
        self._follower = follower = Follower(store, events, machines, roster, orders, requests, turns, tasks, ending)
        self.tool_listeners = follower.tool_listeners
        starter = Starter(store, events, machines, options, roster, orders, turns, follower, ending)
        self._worker = AgentWorker(store, machines, roster, orders, requests, follower, starter, ending)
        self.prompt_listeners = self._worker.prompt_listeners
        self.desk = Desk(store, events, background, machines, roster, orders, requests, turns, follower, options.desk)
        self._watch = Watch(machines, roster, requests, follower, ending)

    async def open(self) -> None:
        self._events.subscribe(self._on_event)
        self.tasks.fill_in()
        await self.follow(self._machines.local)
        self._background.every(WATCH_SECONDS, self._look_at_all)

    async def follow(self, machine: Machine) -> None:
        """Listens to its agents, and catches up with what they have done meanwhile."""
        await machine.kinds.refresh()
        for kind in machine.kinds:
            await kind.listen(self._on_news)
        for agent in self.roster.live_on(machine.name):
            self._on_news(agent.tag)
            self._hand_over_decisions(agent.id)
            if not machine.is_local:
                self._wake(agent)
        self.desk.look_soon()

    async def end_after_reboot(self, machine: Machine) -> None:
        """Their last reports are read, and nothing is signalled: their process ids may be others' by now."""
        ended = [agent for agent in self.roster.live_on(machine.name) if agent.pane or agent.pid]
        if ended:
            self._store.set_fact(f"rebooted:{machine.name}", [agent.tag for agent in ended])
        for agent in ended:
            with contextlib.suppress(CrewError, OSError):
                await self._follower.catch_up(agent.id)
        with self._store.transaction():
            for agent in ended:
                self._ending.retire(agent, Reason.DIED)

    def is_end_held(self, agent: Agent) -> bool:
        """Whether ending it has to wait for its host."""
        return agent.out_of_reach and not self._ending.has_never_arrived(agent)

    def ended_with_its_host(self, agent: Agent) -> bool:
        return agent.tag in self._store.fact(f"rebooted:{agent.host}", [])

    async def prune(self, before: float) -> None:
        await self.orders.prune(before)
        await self.requests.prune(before)
        await self.trusts.prune(before)
        await self.turns.prune(before, self.roster.ids_ended_before(before))

    def close(self) -> None:
        for machine in self._machines:
            for kind in machine.kinds:
                kind.close()

    def kind_of(self, agent: Agent) -> AgentKind:
        return self._machines.kind_of(agent)

    async def catch_up(self, agent: Agent) -> None:
        """Reads all that it has reported so far."""
        await self._follower.catch_up(agent.id)

    async def catch_up_if_in_reach(self, agent: Agent) -> None:
        """For a look at what is stored, which is worth having either way."""
        with contextlib.suppress(OutOfReach):
            await self.catch_up(agent)

    def create(self, project: Project, origin: str | None, profile: Profile, folder: Path | None = None) -> Agent:
        project.require_folder()
        self.require_room(machine := self._machines.of(project))
        kind = self.kind_for(project, profile)
        if profile.glm:
            self._require_glm(kind, machine)
        profile = replace(profile, kind=kind.name)
        return self.roster.enlist(project, folder or project.path, machine.socket, origin, profile)

    async def adoptable(self, machine: Machine) -> list[RunningSession]:
        sessions = [session for kind in machine.kinds for session in await kind.running_sessions()]
        followed = {agent.pid for agent in self.roster.live_on(machine.name)}
        return [replace(session, host=machine.name) for session in sessions if session.pid not in followed]

    def adopt(self, project: Project, session: RunningSession, origin: str | None) -> Agent:
        for other in self.roster.live_on(session.host):
            if other.pid == session.pid:
                raise AgentStillLive(f"I already follow that one, as {other.name}.")
        agent = self.create(project, origin, Profile(adopted=True, kind=session.kind), Path(session.folder))
        self.roster.note(agent, pid=session.pid)
        return agent

    def reopen_adopted(self, agent: Agent, origin: str | None) -> None:
        """It exits in the person's pane, and its conversation is resumed in one of ours."""
        if not agent.profile.adopted:
            raise AgentStillLive(f"{agent.name} is a full agent already.")
        if agent.state is not State.IDLE:
            raise AgentStillLive(f"{agent.name} is busy, and reopening would cut that short.", "Try when it is idle.")
        self.kill(agent, origin, Reason.RELAUNCHING)

    def move_to_glm(self, agent: Agent, prompt: str, origin: str | None) -> None:
        """It exits, and its conversation is resumed against Z.ai."""
        self._require_glm(self.kind_of(agent), self._machines.of(agent))
        self.tell(agent, prompt, origin)
        self.roster.change_profile(agent, glm=True)
        self.kill(agent, origin, Reason.RELAUNCHING)

    def room(self, host: str) -> int:
        call_signs = len(CALL_SIGNS) - len(self.roster.live())
        return min(self._machines.named(host).limit - len(self.roster.live_on(host)), call_signs)

    def require_room(self, machine: Machine) -> None:
        if len(self.roster.live()) >= len(CALL_SIGNS):
            raise LimitExceeded(f"All {len(CALL_SIGNS)} names for agents are in use.", "End one first.")
        if self.room(machine.name) <= 0:
            where = f" on {machine.name}" if self._machines.are_several else ""
            more = (
                "CREWCALL_MAX_AGENTS"
                if machine.is_local
                else f"it with `crewcall host add {machine.name} --max-agents N`"
            )
            raise LimitExceeded(f"The limit on agents{where} is {machine.limit}.", f"End one, or raise {more}.")

    def kind_for(self, project: Project, profile: Profile) -> AgentKind:
        kinds = self._machines.of(project).kinds
        if profile.kind:
            return kinds[profile.kind]
        usual = kinds[project.kind] if project.kind else kinds.default
        return next((kind for kind in kinds if profile.glm and kind.can_use_glm), usual)

    def resume(self, agent: Agent, origin: str | None) -> Agent:
        if holder := next((other for other in self.roster.live() if other.name == agent.name), None):
            if holder.id != agent.id:
                raise AgentStillLive(f"Another agent is called {agent.name} now.", "End that one first, and ask again.")
            raise AgentStillLive(f"{agent.name} is already running.")
        self.require_room(machine := self._machines.of(agent))
        # Whatever started it, it is the person's from now on.
        self.roster.change_profile(agent, managed=False, adopted=False, arguments=())
        return self.roster.reopen(agent, machine.socket, origin)

    def kill(self, agent: Agent, origin: str | None, reason: Reason = Reason.KILLED) -> None:
        self._require_live(agent)
        self.roster.note(agent, ending=reason, origin=origin)
        self._wake(agent)

    def give_up(self, agent: Agent) -> None:
        """Its host was removed, so whether it still runs will never be known."""
        self.roster.note(agent, ending=None, origin=None)
        self._store.set_fact(f"left_running:{agent.id}", agent.tag)
        self._ending.retire(agent, Reason.HOST_REMOVED)

    def tell(self, agent: Agent, words: str, origin: str | None) -> None:
        if len(words) > LONGEST_PROMPT:
            raise LimitExceeded(
                "That is too long for one prompt.",
                f"The limit is {LONGEST_PROMPT:,} characters. Put it in a file and name the file.",
            )
        words = with_uploads_on(self._machines, self._machines.of(agent), words)
        if not essence(prompt := self.kind_of(agent).as_prompt(words)):
            raise EmptyText(f"There were no words to send to {agent.name}.")
        self._order(agent, Kind.PROMPT, prompt, origin)

    def run_slash_command(self, agent: Agent, command: str, origin: str | None) -> None:
        line = " ".join(self.kind_of(agent).as_prompt(command.strip().removeprefix("/")).removeprefix("> ").split())
        if not line or len(line) > 500:
            raise LimitExceeded("A slash command is one line of at most 500 characters.")
        self._order(agent, Kind.SLASH, f"/{line}", origin)

    def switch_model(self, agent: Agent, model: str, origin: str | None) -> None:
        self._order(agent, Kind.MODEL, model, origin)

    def switch_mode(self, agent: Agent, mode: Mode, origin: str | None) -> None:
        self._order(agent, Kind.MODE, mode, origin)

    def interrupt(self, agent: Agent, origin: str | None, *, for_prompt: Order | None = None) -> None:
        """The prompts that wait are paused, except `for_prompt`."""
        self._order(agent, Kind.INTERRUPT, str(for_prompt.id) if for_prompt else "", origin)

    def take_back(self, order: Order, origin: str | None) -> bool:
        """False if it has been typed. `RecallTried` then follows."""
        if is_unsent := order.state in (Stage.QUEUED, Stage.PAUSED):
            self.orders.withdraw(order)
        else:
            self._order(self.roster.get(order.agent_id), Kind.RECALL, str(order.id), origin)
        return is_unsent

    def send_paused(self, order: Order, origin: str | None) -> None:
        """As a new order, so that it passes nothing that was said since."""
        self.orders.withdraw(order)
        self._order(self.roster.get(order.agent_id), order.kind, order.text, origin)

    def stay_stopped(self, agent: Agent, origin: str | None) -> None:
        """It is not to carry on by itself when the usage limit resets."""
        self._order(agent, Kind.STAY, "", origin)

    def fill_form(self, agent: Agent, words: str, origin: str | None) -> None:
        self._order(agent, Kind.FILL, self.kind_of(agent).as_prompt(words).removeprefix("> "), origin)

    def press(self, agent: Agent, key: str, seen: str, origin: str | None) -> None:
        """Enter is pressed only while the screen still has the fingerprint that the person saw."""
        if key not in KEYS:
            raise ValueError(f"{key!r} is not one of {KEYS}")
        self._order(agent, Kind.KEY, f"{key} {seen}", origin)

    def answer_trust(self, agent: Agent, trusted: bool, origin: str | None) -> None:
        if agent.reason is not Reason.TRUST:
            raise RequestClosed("That question is no longer open.")
        if trusted:
            self.roster.note(agent, origin=origin)
            self._order(agent, Kind.TRUST, "", origin)
        else:
            self.kill(agent, origin, Reason.UNTRUSTED)

    def abandon_unlaunched(self, error: CrewError) -> None:
        for agent in self.roster.live():
            if agent.pane is None and not agent.profile.adopted:
                self._ending.retire(agent, Reason.FAILED, error)

    def is_answer_due(self, origin: str) -> bool:
        """Whether something that this origin asked for is about to end in an event."""
        is_changing = any(
            agent.is_live and not agent.out_of_reach and (agent.ending or agent.state is State.STARTING)
            for agent in self.roster.with_origin(origin)
        )
        return is_changing or self.orders.is_answer_due(origin) or self.requests.is_answer_due(origin)

    async def screen(self, agent: Agent) -> Screen:
        return await self.kind_of(agent).screen(agent.session)

    async def folder_of(self, agent: Agent) -> Path:
        """Where it really works now."""
        await self._watch.notice_move(agent)
        agent = self.roster.get(agent.id)
        for folder in (agent.works_in, agent.folder):
            if await self._machines.of(agent).host.is_folder(folder):
                return folder
        raise ProjectPathGone(f"The folder that {agent.name} worked in is gone.", f"It was {agent.works_in}.")

    async def changes(self, agent: Agent) -> Changes:
        return await changes_in(self._machines.of(agent).host, await self.folder_of(agent))

    def limits(self, kind: str | None = None) -> list[Limit]:
        """The limits of that kind's subscription, or the default's, as any agent last saw them."""
        return [Limit(**limit) for limit in self._store.fact(limits_fact(kind or self.kinds.default.name), [])]

    def dollars_spent(self) -> float:
        return float(self._store.fact("dollars", 0))

    def _order(self, agent: Agent, kind: Kind, text: str, origin: str | None) -> None:
        self._require_live(agent)
        if kind is Kind.PROMPT and len(self.orders.unfinished(agent)) >= MOST_QUEUED:
            raise LimitExceeded(f"{agent.name} already has {MOST_QUEUED} messages waiting.", "Send this one later.")
        self.orders.add(agent, kind, text, origin)
        self._wake(agent)

    def _require_live(self, agent: Agent) -> None:
        now = self.roster.get(agent.id)
        if not now.is_live or now.tag != agent.tag:
            raise AgentEnded(f"{agent.name} has already ended.")
        if now.ending not in (None, Reason.RELAUNCHING):
            raise AgentEnded(f"{agent.name} is already shutting down.")

    def _require_glm(self, kind: AgentKind, machine: Machine) -> None:
        if not machine.is_local:
            raise GlmStaysHere(machine.name)
        if not kind.can_use_glm:
            if any(other.can_use_glm for other in self.kinds):
                raise Refused(f"{kind.title} cannot run on GLM.")
            raise GlmKeyMissing

    def _on_event(self, event: Event) -> None:
        self._looks_to_skip = 0
        if isinstance(event, events.CoordinatorActive):
            for agent in self.roster.live():
                self._wake(agent)
        elif isinstance(event, _WAKING_EVENTS):
            self._wake(self.roster.get(event.agent_id))
        elif isinstance(event, events.RequestDecided):
            self._hand_over_decisions(event.agent_id)
        elif isinstance(event, events.HostEvent):
            self._store.after_commit(self.roster.changed.fire)
            for agent in self.roster.live_on(event.host):
                self._wake(agent)

    def _hand_over_decisions(self, agent_id: int) -> None:
        work = partial(self._worker.hand_over_decisions, agent_id)
        self._store.after_commit(lambda: self._background.kick(("decisions", agent_id), work))

    def _on_news(self, tag: str) -> None:
        async def follow(agent_id: int) -> None:
            self._machines.of(self.roster.get(agent_id)).require_ready()
            pause = 0.004
            while await self._follower.catch_up(agent_id):
                await self._news.wait(pause)
                pause = min(pause * 1.3, 0.25)
            await self._watch.notice_withdrawn(self.roster.get(agent_id))

        if agent := self.roster.tagged(tag):
            self._news.fire()
            self._background.kick(("reports", agent.id), partial(follow, agent.id))

    def _wake(self, agent: Agent) -> None:
        self._looks_to_skip = 0

        async def work_if_admitted() -> None:
            now = self.roster.get(agent.id)
            if now.pane or now.ending or now.out_of_reach or now.profile.adopted or self._may_launch():
                await self._worker.run(agent.id)

        self._store.after_commit(lambda: self._background.kick(("agent", agent.id), work_if_admitted))

    async def _look_at_all(self) -> None:
        """Less often while every agent rests. Each host has a lane of its own, so that a slow one delays no other."""
        if self._looks_to_skip:
            self._looks_to_skip -= 1
            return
        self._looks_to_skip = LOOKS_SKIPPED_AT_REST
        self.trusts.end_those_over()
        for host in {agent.host for agent in self.roster.live()}:
            if (machine := self._machines.named(host)).is_ready and not self._background.is_busy(("watch", host)):
                self._background.kick(("watch", host), partial(self._look_at_host, machine))

    async def _look_at_host(self, machine: Machine) -> None:
        """Its agents are looked at together, so deaths with one cause are told as one."""
        for agent in self.roster.live_on(machine.name):
            try:
                machine.require_ready()
                await self._watch.look_at(agent)
            except OutOfReach:
                return
            except Exception:
                log.exception("Could not look at %s", agent.name)
            if (
                agent.ending
                or not agent.ready_at
                or self.orders.unfinished(agent)
                or self.orders.at(agent, Stage.RECEIVED)
            ):
                self._wake(agent)
            elif not self._watch.is_resting(agent):
                self._looks_to_skip = 0
