"""All of core, put together: what every channel calls."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from core.agents import Agent, Agents, Profile
from core.agents.desk import Desk
from core.agents.orders import Orders
from core.agents.placement import Placement
from core.agents.startup import AgentOptions
from core.agents.trusts import Trusts
from core.background import Background
from core.digest import Digests
from core.encoder import EncoderWorker
from core.events import Event, PlanStatusChanged, TeamNewsHeard
from core.glm.settings import GlmSettings
from core.health import Health, HealthOptions
from core.hosts import Host, Tmux
from core.hosts.versions import require_tmux
from core.kinds.registry import KindOptions, make_kinds
from core.landing.jobs import Jobs
from core.landing.landing import Landing
from core.lifecycle.coordinator import Coordinator
from core.lifecycle.machine_check import Environment, check_environment
from core.lifecycle.state import StateFiles, Status, load_state
from core.lifecycle.updates import Updates
from core.machines import Machine, Machines
from core.machines.links import Links
from core.machines.records import HostRecord, HostRecords
from core.plans.options import PlanOptions
from core.plans.plans import Plans
from core.plans.records import PlanRecords
from core.plans.transitions import Choice
from core.projects import Project, Projects
from core.store import EventLog, Store
from core.teammates.records import TeammateRecords
from core.teammates.teammate import TeammateOptions
from core.teammates.teammates import Teammates
from core.work import Works
from core.work.checkpoints import Checkpoints


@dataclass(frozen=True)
class CrewOptions:
    home: Path
    socket: str
    agent_limit: int
    agents: AgentOptions
    kinds: KindOptions
    project_roots: tuple[Path, ...]
    glm: GlmSettings
    release_url: str | None
    stop_wait: float
    health: HealthOptions
    teammates: TeammateOptions
    plans: PlanOptions
    encoder_idle_seconds: float


class Crew:
    REPAIRS = (
        *Orders.REPAIRS,
        *Trusts.REPAIRS,
        *Desk.REPAIRS,
        *TeammateRecords.REPAIRS,
        *PlanRecords.REPAIRS,
        *Checkpoints.REPAIRS,
        *Jobs.REPAIRS,
    )

    def __init__(
        self,
        store: Store,
        host: Host,
        reach: Callable[[HostRecord], Host],
        background: Background,
        options: CrewOptions,
    ) -> None:
        """`host` is the service's own, and `reach` makes the others."""
        self.store = store
        self.options = options
        self.events = EventLog(store)
        self.projects = Projects(store, options.project_roots)
        self.encoder = EncoderWorker(options.encoder_idle_seconds)
        self.updates = Updates(store, self.events, options.release_url)
        self.machines = machines = Machines(
            make_machine(host, options.home, options.socket, options.agent_limit, options.kinds),
            self.projects,
            HostRecords(store),
            lambda record: other_machine(reach(record), record, options.kinds),
        )
        self.links = Links(store, self.events, background, machines, self.projects)
        self.agents = Agents(
            *(store, self.events, background, machines, options.agents),
            may_launch=lambda: load_state(store).status is Status.ACTIVE,
        )
        self.placement = Placement(machines, self.links, self.projects, self.agents)
        files = StateFiles(options.home)
        self.coordinator = Coordinator(
            store, self.events, background, self.agents, files, self.updates, self._check_machine, options.stop_wait
        )
        self.health = Health(
            store,
            self.events,
            background,
            self.agents,
            machines,
            self.links,
            self._is_in_use,
            options.glm,
            options.health,
        )
        self.digests = Digests(store, self.events, self.agents, self.projects, machines)
        self.teammates = Teammates(
            store,
            self.events,
            background,
            machines,
            self.projects,
            self.encoder,
            options.home,
            options.glm,
            options.teammates,
            lambda origin: self.coordinator.start(origin, quietly=True),
        )
        self.coordinator.add_participant(self.teammates)
        self.events.subscribe(self._note_team_news)
        self.plans = Plans(
            *(store, self.events, background, self.projects, machines, self.coordinator, self.agents),
            *(self.teammates, self.health.limit_stops, options.plans),
            has_glm=options.glm.key is not None,
        )
        self.works = Works(store, self.events, background, machines, self.projects, self.agents, self.plans.records)
        self.landing = Landing(
            store, self.events, background, machines, self.projects, self.agents, self.plans.records, self.works
        )

    async def open(self) -> None:
        """Call once everything that listens to events has subscribed: what happened meanwhile is caught up here."""
        await self.refresh_projects()
        self.coordinator.open()
        self.plans.open()
        await self.agents.open()
        self.works.open()
        self.teammates.open()
        self.landing.open()
        self.links.on_reach.append(self.agents.follow)
        self.links.on_reboot.append(self.agents.end_after_reboot)
        self.links.open()
        self.machines.listeners.append(self._give_up_removed_hosts)
        self._give_up_removed_hosts()

    def close(self) -> None:
        self.agents.close()
        self.encoder.close()

    async def prune(self, before: float) -> None:
        """Forgets what is old and finished with. Nothing that still waits for something is touched."""
        await self.events.prune(before)
        await self.agents.prune(before)
        await self.works.prune(before)
        await self.landing.prune(before)
        await self.teammates.records.prune(before)
        await self.plans.records.prune(before, self.events.values_of("plan", [PlanStatusChanged.kind]))

    async def refresh_projects(self) -> None:
        """Call before a message or an API call is handled: inside its transaction the host cannot be asked."""
        self.machines.refresh()
        await self.projects.refresh(self.machines.local.host)
        await self.agents.kinds.refresh()

    def create_agent(
        self, project: Project, prompt: str | None, origin: str | None, profile: Profile, folder: Path | None = None
    ) -> Agent:
        """On that project's host. `placement.for_agent` chooses among those of one name."""
        with self.store.transaction():
            self.placement.require_place(project, profile)
            self.coordinator.start(origin, quietly=True)
            agent = self.agents.create(project, origin, profile, folder)
            if prompt:
                self.agents.tell(agent, prompt, origin)
            return agent

    def resume_agent(self, agent: Agent, origin: str | None) -> Agent:
        """It waits for a host that is out of reach, and is refused for one that was removed."""
        with self.store.transaction():
            self.machines.listed(agent.host)
            self.coordinator.start(origin, quietly=True)
            return self.agents.resume(agent, origin)

    def reopen_adopted(self, agent: Agent, origin: str | None) -> None:
        with self.store.transaction():
            self.coordinator.start(origin, quietly=True)
            self.agents.reopen_adopted(agent, origin)

    def is_answer_due(self, origin: str) -> bool:
        return (
            self.agents.is_answer_due(origin)
            or self.coordinator.is_answer_due(origin)
            or self.teammates.is_answer_due(origin)
            or self.plans.is_answer_due(origin)
            or self.landing.is_answer_due(origin)
            or self.works.undos.is_answer_due(origin)
        )

    def _give_up_removed_hosts(self) -> None:
        """`crewcall host remove` only marks a host, since the service may be down."""
        if not (removed := self.machines.removed):
            return

        def is_there(project_id: int) -> bool:
            return self.projects.get(project_id).host in removed

        with self.store.transaction():
            for name in removed:
                self.projects.forget_host(name)
            for plan in self.plans.records.open_plans():
                if is_there(plan.project_id):
                    self.plans.respond(plan, None, Choice.CANCEL_PLAN, "", None)
            for teammate in self.teammates.live():
                if is_there(teammate.project_id):
                    self.teammates.cancel(teammate, None, "Its host was removed.")
            for job in self.landing.jobs.unfinished():
                if self.landing.host_of(job.terms) in removed:
                    self.landing.give_up(job)
            for agent in self.agents.roster.live():
                if agent.host in removed:
                    self.agents.give_up(agent)

    def _is_in_use(self, host: str) -> bool:
        busy = [one.project_id for one in self.teammates.live()]
        busy += [plan.project_id for plan in self.plans.records.open_plans()]
        return bool(self.agents.roster.live_on(host)) or any(self.projects.get(one).host == host for one in busy)

    def _note_team_news(self, event: Event) -> None:
        if isinstance(event, TeamNewsHeard):
            agent = self.agents.roster.get(event.agent_id)
            if news := self.agents.kind_of(agent).read_team_news(event.name, event.payload):
                self.teammates.files.add_hooked_task(agent.project_id, event.at, *news)

    async def _check_machine(self) -> Environment:
        local = self.machines.local

        async def require_agents() -> None:
            """With another host there need be none here. That host is checked as an agent starts on it."""
            await local.kinds.refresh()
            if all(machine.is_local for machine in self.machines):
                await require_tmux(local.host)
                await local.kinds.require_any()

        _, environment = await asyncio.gather(require_agents(), check_environment(local.host, self.options.glm))
        return environment.with_installed({kind.name for kind in self.machines.installed_kinds()})


def make_machine(host: Host, home: Path, socket: str, limit: int, kinds: KindOptions) -> Machine:
    tmux = Tmux(host)
    return Machine(tmux, make_kinds(tmux, home / "run", kinds), home, socket, limit)


def other_machine(host: Host, record: HostRecord, kinds: KindOptions) -> Machine:
    """Its agents cannot run on GLM, since the key never leaves this machine."""
    its_own = replace(kinds, commands=dict(record.commands), glm=None)
    return make_machine(host, record.home, record.socket, record.limit, its_own)
