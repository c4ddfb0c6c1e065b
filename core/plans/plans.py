"""What can be asked of plans. As with agents, a call stores the wish, and the work follows the commit."""

import time
from functools import partial

from core import events
from core.background import Background
from core.events import Event
from core.hosts import blocking
from core.plans import reports
from core.plans.drafts import Drafts
from core.plans.evaluator import evaluate
from core.plans.files import current_feature, find_plans
from core.plans.parts import PlanParts
from core.plans.proposal import Proposal, Terms
from core.plans.records import Phase, Plan
from core.plans.runner import Runner
from core.plans.starting import Starting
from core.plans.transitions import STOPPED, Choice, Happening, Trigger
from core.projects import Project

LOOK_SECONDS = 10


class Plans:
    def __init__(self, parts: PlanParts, background: Background, *, has_glm: bool) -> None:
        self._parts = parts
        self._background = background
        self._runner = Runner(parts)
        self._starting = Starting(parts)
        self._searched: dict[int, list[Project]] = {}
        self.records = parts.records
        self.history = parts.engine.history
        self.drafts = Drafts(parts, has_glm=has_glm)

    def open(self) -> None:
        self._parts.events.subscribe(self._on_event)
        self._parts.teammates.follow_up_with(partial(reports.remind_teammate, self._parts))
        self._background.every(LOOK_SECONDS, self._look)

    def files_of(self, project: Project) -> list[str]:
        project.require_folder()
        current = current_feature(project.path, blocking.read_text)
        found = sorted(find_plans(project.path), key=lambda path: path.parent != current)
        return [str(path.relative_to(project.path)) for path in found]

    async def propose(self, project: Project, file: str) -> Proposal:
        await self._follow_projects()
        return await self._starting.propose(project, file)

    def agree(self, terms: Terms, origin: str | None) -> None:
        self._starting.agree(terms, origin)
        self._wake()

    def start(self, proposal: Proposal, origin: str | None) -> Plan:
        return self._starting.start(proposal, origin)

    def pause(self, plan: Plan, origin: str | None) -> bool:
        """Tasks that are running finish, and no more start."""
        self.records.note_pause(plan)
        return self._parts.engine.handle(plan.id, Happening(Trigger.TASK_PAUSED), origin)

    def resume(self, plan: Plan, origin: str | None) -> bool:
        return self._parts.resume(plan, origin)

    def respond(self, plan: Plan, key: str | None, choice: Choice, text: str, origin: str | None) -> bool:
        """False if the task, or the plan, is no longer in a state for that."""
        return self._parts.engine.handle(plan.id, Happening(Trigger.USER_RESPONDED, key, text, choice), origin)

    def evaluate(self, plan: Plan, origin: str) -> None:
        self.records.note(plan, evaluation=origin)
        self._wake()

    def is_answer_due(self, origin: str) -> bool:
        is_evaluating = any(plan.evaluation == origin for plan in self.records.open_plans())
        return is_evaluating or self.drafts.is_due(origin) or self._starting.is_due(origin)

    def _on_event(self, event: Event) -> None:
        parts = self._parts
        if isinstance(event, events.CoordinatorStopping):
            self._starting.call_off()
            for plan in self.records.open_plans():
                self.records.note_pause(plan)
                parts.engine.handle(plan.id, Happening(Trigger.TASK_PAUSED, text=STOPPED), event.origin)
            for run in self.records.open_runs():
                if run.phase is Phase.PREPARING:
                    parts.engine.handle(run.plan_id, Happening(Trigger.TASK_PAUSED, run.key, STOPPED))
        reports.on_event(parts, event)
        self.drafts.on_event(event)
        if isinstance(event, events.PlanChanged | events.TaskDispatched | events.AgentEnded):
            self._wake()

    async def _look(self) -> None:
        reports.prod_silent_agents(self._parts)
        for plan in self.records.open_plans():
            if (plan.resumes_at and plan.resumes_at <= time.time()) or reports.is_quota_back(self._parts, plan):
                self.resume(plan, None)
        self._wake()
        await self._follow_projects()

    async def _follow_projects(self) -> None:
        parts = self._parts
        for plan in self.records.open_plans():
            if await parts.host.is_folder(parts.projects.get(plan.project_id).path):
                continue
            await parts.projects.refresh(parts.host)
            if self._searched.get(plan.id) != (listed := parts.projects.all()):
                await parts.follow_project(plan)
                self._searched[plan.id] = listed

    def _wake(self) -> None:
        def kick_what_is_due() -> None:
            for run in self.records.open_runs():
                if run.phase in (Phase.PREPARING, Phase.FINISHING, Phase.LANDING):
                    self._background.kick(("run", run.id), partial(self._runner.advance, run.id))
            for plan in self.records.open_plans():
                if plan.evaluation:
                    self._background.kick(("evaluation", plan.id), partial(evaluate, self._parts, plan.id))
            self._background.kick("agreed plans", self._starting.start_agreed)
            self._background.kick("benches", self._runner.tidy)

        self._parts.store.after_commit(kick_what_is_due)
