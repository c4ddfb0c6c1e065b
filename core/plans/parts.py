"""What the workers in this package share."""

from dataclasses import dataclass
from pathlib import Path

from core.agents import Agent, Agents, Profile
from core.health.limit_stops import LimitStops
from core.hosts import Host
from core.lifecycle.coordinator import Coordinator
from core.plans.board import PlanStatus
from core.plans.engine import Engine
from core.plans.records import Phase, Plan, Records, Run
from core.plans.transitions import Happening, Trigger
from core.projects import Project, Projects
from core.projects.locating import project_now
from core.projects.worktrees import Worktrees
from core.store import EventLog, Store
from core.teammates.teammates import Teammates

# Edits are accepted, since a worktree holds them. Anything else is asked.
_WORKER = Profile(permission_mode="acceptEdits", managed=True)


@dataclass(frozen=True)
class PlanOptions:
    capacity: int
    """For a plan that names none."""
    pool: int
    role: str | None
    """The GLM role that does every task, if one does."""
    evaluator_model: str
    evaluator_seconds: float
    evaluator_plan_characters: int


@dataclass
class PlanParts:
    store: Store
    events: EventLog
    host: Host
    home: Path
    projects: Projects
    worktrees: Worktrees
    coordinator: Coordinator
    agents: Agents
    teammates: Teammates
    limited: LimitStops
    options: PlanOptions

    def __post_init__(self) -> None:
        self.records = Records(self.store)
        self.engine = Engine(
            self.store, self.events, self.records, self.options.pool, lambda: self.agents.room, self.dismiss
        )

    def hire(
        self, project: Project, prompt: str, origin: str, folder: Path | None, profile: Profile = _WORKER
    ) -> Agent:
        self.coordinator.start(origin, quietly=True)
        agent = self.agents.create(project, origin, profile, folder)
        self.agents.tell(agent, prompt, origin)
        return agent

    async def follow_project(self, plan: Plan) -> Project:
        """A plan whose folder has gone moves to the project that has its branch, if there is one."""
        project = await project_now(self.host, self.projects, plan.project_id, f"refs/heads/{plan.branch}")
        if project.id != plan.project_id:
            self.records.note(plan, project_id=project.id)
        return project

    def resume(self, plan: Plan, origin: str | None) -> bool:
        """False if it was not paused."""
        with self.store.transaction():
            if self.records.plan(plan.id).status is not PlanStatus.PAUSED:
                return False
            self.coordinator.start(origin, quietly=True)
            self.records.note_pause(plan)
            for run in self.records.open_runs(plan.id):
                if run.phase is Phase.STRANDED:
                    self.records.note_run(run, phase=Phase.FINISHING)
                elif run.teammate_id:
                    self.teammates.resume(self.teammates.get(run.teammate_id))
            return self.engine.handle(plan.id, Happening(Trigger.TASK_RESUMED), origin)

    def dismiss(self, run: Run) -> None:
        if run.agent_id:
            self.dismiss_agent(run.agent_id, run.origin)
        if run.teammate_id and (teammate := self.teammates.get(run.teammate_id)).is_live:
            self.teammates.cancel(teammate, run.origin)

    def dismiss_agent(self, agent_id: int, origin: str) -> None:
        agent = self.agents.roster.get(agent_id)
        # One that the person has resumed since is theirs.
        if agent.is_live and not agent.ending and agent.profile.managed:
            self.agents.kill(agent, origin)
