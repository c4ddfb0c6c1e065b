"""What can be asked of plans. A call changes the store, and the work that it calls for starts after the commit."""

import contextlib
import time
from functools import partial

from core import events
from core.agents import Agents
from core.background import Background
from core.errors import CrewError, OutOfReach
from core.health.limit_stops import LimitStops
from core.lifecycle.coordinator import Coordinator
from core.machines import Machines
from core.plans.board import PlanStatus
from core.plans.branch import PlanBranches, new_branch_name
from core.plans.drafts import Drafts
from core.plans.engine import Engine
from core.plans.evaluator import Evaluator
from core.plans.files.on_host import find_plans
from core.plans.options import PlanOptions
from core.plans.prompts import LONGEST_CONTEXT
from core.plans.proposal import Proposal, Proposals
from core.plans.records import Phase, Plan, PlanRecords, Run
from core.plans.runner import Runner
from core.plans.transitions import STOPPED, Choice, PlanInput, Trigger
from core.plans.workers import WorkerReports, Workers
from core.projects import Project, Projects
from core.store import EventLog, Store
from core.teammates.teammates import Teammates

TICK_SECONDS = 10
PROPOSAL_KEPT_SECONDS = 600


class Plans:
    def __init__(
        self,
        store: Store,
        log: EventLog,
        background: Background,
        projects: Projects,
        machines: Machines,
        coordinator: Coordinator,
        agents: Agents,
        teammates: Teammates,
        limit_stops: LimitStops,
        options: PlanOptions,
        *,
        has_glm: bool,
    ) -> None:
        self._store = store
        self._log = log
        self._background = background
        self._coordinator = coordinator
        self._agents = agents
        self._teammates = teammates
        self._machines = machines
        self._hosts_in_reach = {machines.local.name}
        self.records = records = PlanRecords(store)
        self.history = records.history
        workers = Workers(coordinator, agents, teammates)
        self._engine = engine = Engine(
            store,
            log,
            records,
            options.pool,
            lambda project_id: projects.get(project_id).host,
            lambda host: agents.room(host) if machines.named(host).is_ready else None,
            workers.dismiss,
        )
        self._branches = branches = PlanBranches(records, projects, machines)
        self._runner = Runner(store, records, engine, branches, machines, agents, workers)
        self._reports = WorkerReports(store, records, engine, workers, agents, teammates, limit_stops, coordinator)
        self._evaluator = Evaluator(store, log, records, engine, machines, options, self.resume)
        self.proposals = Proposals(machines, projects, records, branches, agents, teammates, options)
        self.drafts = Drafts(store, log, projects, workers, agents, teammates, has_glm)

    def open(self) -> None:
        self._log.subscribe(self._on_event)
        self._teammates.follow_up_with(self._reports.reminder_for)
        self._background.every(TICK_SECONDS, self._tick)

    async def files_of(self, project: Project) -> list[str]:
        project.require_folder()
        return await find_plans(self._machines.of(project).host, project.path)

    def start(self, proposal: Proposal, origin: str | None) -> Plan:
        with self._store.transaction():
            self.proposals.require_not_run_since(proposal)
            self._coordinator.start(origin, quietly=True)
            plan = self.records.add(
                proposal.tasks,
                proposal.content,
                project_id=proposal.project.id,
                file=proposal.file,
                context=proposal.reading.context[: LONGEST_CONTEXT + 1],
                branch=proposal.continues.branch if proposal.continues else new_branch_name(proposal.file),
                origin=origin,
                capacity=proposal.capacity,
                tag=proposal.state.tag,
                reads_headings=proposal.state.reads_headings,
            )
            self._engine.handle(plan.id, PlanInput(Trigger.EXECUTION_STARTED))
        self.proposals.forget_latest()
        return plan

    def pause(self, plan: Plan, origin: str | None, why: str = "") -> bool:
        """Tasks that are running finish, and no more start."""
        self.records.note_pause(plan)
        return self._engine.handle(plan.id, PlanInput(Trigger.TASK_PAUSED, text=why), origin)

    def runs_of_busy_agents(self, plan: Plan) -> list[Run]:
        """Those whose agent is at work, or about to be."""
        tasks, runs = self.records.board(plan.id).tasks, self.records.open_runs(plan.id)
        return [run for run in runs if run.phase in (Phase.PREPARING, Phase.WORKING) and not tasks[run.key].role]

    def interrupt(self, plan: Plan, origin: str | None, why: str) -> list[str]:
        """Pauses it, and its agents' tasks too. Returns who is interrupted, and kept for a resume."""
        names = []
        with self._store.transaction():
            self.pause(plan, origin, why)
            for run in self.runs_of_busy_agents(plan):
                agent = self._agents.roster.get(run.agent_id) if run.agent_id else None
                # One whose prompt is still on its way would start work after an interrupt, so it is dismissed.
                is_kept = bool(agent and agent.is_live and not self._agents.orders.waiting(agent))
                self._engine.handle(plan.id, PlanInput(Trigger.TASK_PAUSED, run.key, keeps_agent=is_kept), origin)
                if agent and is_kept and agent.is_mid_task:
                    self._agents.interrupt(agent, origin)
                    names.append(agent.name)
        return names

    def resume(self, plan: Plan, origin: str | None) -> bool:
        """False if it was not paused."""
        with self._store.transaction():
            if self.records.plan(plan.id).status is not PlanStatus.PAUSED:
                return False
            self._coordinator.start(origin, quietly=True)
            self.records.note_pause(plan)
            for run in self.records.open_runs(plan.id):
                if run.phase is Phase.WAITING_TO_LAND:
                    self.records.note_run(run, phase=Phase.FINISHING)
                elif run.teammate_id:
                    self._teammates.resume(self._teammates.get(run.teammate_id))
            return self._engine.handle(plan.id, PlanInput(Trigger.TASK_RESUMED), origin)

    def respond(self, plan: Plan, key: str | None, choice: Choice, text: str, origin: str | None) -> bool:
        """False if the task, or the plan, is no longer in a state for that."""
        return self._engine.handle(plan.id, PlanInput(Trigger.USER_RESPONDED, key, text, choice), origin)

    def evaluate(self, plan: Plan, origin: str) -> None:
        self.records.note(plan, evaluation=origin)
        self._store.after_commit(self._start_due_work)

    def is_answer_due(self, origin: str) -> bool:
        return any(plan.evaluation == origin for plan in self.records.open_plans()) or self.drafts.is_due(origin)

    def _on_event(self, event: events.Event) -> None:
        if isinstance(event, events.CoordinatorStopping):
            for plan in self.records.open_plans():
                self.pause(plan, event.origin, STOPPED)
            for run in self.records.open_runs():
                if run.phase is Phase.PREPARING:
                    self._engine.handle(run.plan_id, PlanInput(Trigger.TASK_PAUSED, run.key, STOPPED))
        self._reports.on_event(event)
        self.drafts.on_event(event)
        if isinstance(event, events.PlanChanged | events.TaskDispatched | events.AgentEnded):
            self._store.after_commit(self._start_due_work)
        elif isinstance(event, events.HostLost | events.HostReached):
            self._background.kick("plans", self._tick)

    async def _tick(self) -> None:
        self.proposals.forget_latest(older_than=PROPOSAL_KEPT_SECONDS)
        self._reports.remind_silent_agents({one.name for one in self._machines if one.is_ready} & self._hosts_in_reach)
        for plan in self.records.open_plans():
            if (plan.resumes_at and plan.resumes_at <= time.time()) or self._reports.is_quota_back(plan):
                self.resume(plan, None)
        self._start_due_work()
        self._notice_hosts()
        for machine in self._machines:
            self._background.kick(("moved plans", machine.name), partial(self._follow_moved_projects, machine.name))

    async def _follow_moved_projects(self, host: str) -> None:
        with contextlib.suppress(CrewError, OutOfReach):
            await self._branches.follow_moved_projects(self._machines.named(host).host)

    def _notice_hosts(self) -> None:
        """One that is lost frees its places in the pool, and one that is back has tasks to start."""
        before, self._hosts_in_reach = self._hosts_in_reach, {one.name for one in self._machines if one.is_ready}
        if self._hosts_in_reach != before and (plans := self.records.open_plans()):
            self._engine.handle(plans[0].id, PlanInput(Trigger.AGENT_AVAILABLE))

    def _start_due_work(self) -> None:
        for run in self.records.open_runs():
            if run.phase in (Phase.PREPARING, Phase.FINISHING, Phase.LANDING):
                self._background.kick(("run", run.id), partial(self._runner.advance, run.id))
        for plan in self.records.open_plans():
            if plan.evaluation:
                self._background.kick(("evaluation", plan.id), partial(self._evaluator.evaluate, plan.id))
        for plan_id in {plan_id for plan_id, _ in self.records.tasks_with_worktrees()}:
            self._background.kick(("worktrees", plan_id), partial(self._runner.remove_finished_worktrees, plan_id))
