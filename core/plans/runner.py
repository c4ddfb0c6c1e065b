"""The slow steps of a run: before its worker starts, and after it has said that it is done."""

import asyncio
import contextlib
import logging
import time
from collections import defaultdict
from dataclasses import dataclass

from core.agents import Agents
from core.errors import AgentEnded, CrewError
from core.machines import Machines
from core.plans.board import TaskStatus
from core.plans.branch import MergedWorkGone, PlanBranch, PlanBranches
from core.plans.engine import Engine
from core.plans.merging import BuildError
from core.plans.misplaced_work import WorkMisplaced
from core.plans.prompts import first_prompt, prompt_to_carry_on
from core.plans.records import Phase, PlanRecords, Run
from core.plans.task_worktree import SetupFailed, TaskWorktree
from core.plans.transitions import PlanInput, Trigger
from core.plans.workers import Workers
from core.projects.worktrees import WorktreeGone
from core.store import Store

log = logging.getLogger(__name__)
FIRST_REMOVAL_PAUSE_SECONDS = 5
LONGEST_REMOVAL_PAUSE_SECONDS = 600


@dataclass
class Runner:
    store: Store
    records: PlanRecords
    engine: Engine
    branches: PlanBranches
    machines: Machines
    agents: Agents
    workers: Workers

    def __post_init__(self) -> None:
        self._merge_locks: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._worktree_locks: defaultdict[tuple[int, str], asyncio.Lock] = defaultdict(asyncio.Lock)
        self._kept: dict[tuple[int, str], tuple[float, float]] = {}
        """Worktrees that could not be removed: when to try again, and the pause after the next failure."""

    async def advance(self, run_id: int) -> None:
        run = self.records.run(run_id)
        self.machines.of_project(self.records.plan(run.plan_id).project_id).require_ready()
        owner = self._worktree_owner(run)
        async with self._worktree_locks[run.plan_id, owner]:
            try:
                if (run := self.records.run(run_id)).phase is Phase.PREPARING:
                    await self._prepare(run, owner)
                elif run.phase in (Phase.FINISHING, Phase.LANDING):
                    await self._finish(run, owner)
            except BuildError as error:
                self._conclude(run, Trigger.BUILD_ERROR, str(error))
            except (SetupFailed, WorkMisplaced) as error:
                self._conclude(run, Trigger.WORKFLOW_FAILED, str(error))
            except WorktreeGone as error:
                self._conclude(run, Trigger.WORKFLOW_FAILED, str(error), lost=(owner,))
            except MergedWorkGone as error:
                self._conclude(run, Trigger.TASK_PAUSED, str(error), lost=error.keys)
            except CrewError as error:
                # Not the task's fault, so it spends no attempt.
                self._conclude(run, Trigger.TASK_PAUSED, str(error))

    async def remove_finished_worktrees(self, plan_id: int) -> None:
        for owner in [key for its_plan, key in self.records.tasks_with_worktrees() if its_plan == plan_id]:
            due, pause = self._kept.get((plan_id, owner), (0, FIRST_REMOVAL_PAUSE_SECONDS))
            if time.monotonic() < due or not self._is_finished(plan_id, owner):
                continue
            async with self._worktree_locks[plan_id, owner]:
                try:
                    branch = await self.branches.of(plan_id)
                    if self._is_finished(plan_id, owner):
                        await self._worktree(branch, owner).remove()
                    self._kept.pop((plan_id, owner), None)
                except CrewError as error:
                    log.warning("A worktree of plan %s is kept for now: %s", plan_id, error)
                    self._kept[plan_id, owner] = time.monotonic() + pause, min(2 * pause, LONGEST_REMOVAL_PAUSE_SECONDS)
            if self._is_finished(plan_id, owner):
                self._worktree_locks.pop((plan_id, owner), None)

    async def _prepare(self, run: Run, owner: str) -> None:
        board = self.records.board(run.plan_id)
        task = board.tasks[run.key]
        if run.agent_id:
            with contextlib.suppress(AgentEnded), self.store.transaction():
                self.agents.tell(self.agents.roster.get(run.agent_id), prompt_to_carry_on(task), run.origin)
                self.records.note_run(run, phase=Phase.WORKING, reminded=False)
                return
        branch = await self.branches.checked(run.plan_id)
        await self._until_vacant(run.plan_id, owner)
        folder = await self._worktree(branch, owner, run).prepare(for_fix=task.fixes is not None)
        prompt = first_prompt(branch.plan, board, task, branch.project.check)
        if task.role:
            await self.workers.teammates.check_role(branch.project, task.role)
        with self.store.transaction():
            # With no room for an agent, the run stays as it is and is tried again.
            if self.records.run(run.id).phase is Phase.PREPARING and (
                task.role or self.agents.room(branch.project.host) > 0
            ):
                worker = self.workers.start(
                    branch.project, task.role, task.title, prompt, run.origin, folder, task.kind
                )
                self.engine.move_run(run, Phase.WORKING, **worker)

    async def _finish(self, run: Run, owner: str) -> None:
        await self._until_vacant(run.plan_id, owner)
        async with self._merge_locks[run.plan_id]:
            branch = await self.branches.checked(run.plan_id)
            worktree = self._worktree(branch, owner, run)
            if run.phase is not Phase.LANDING or not await worktree.has_landed():
                transcript = self.agents.roster.get(run.agent_id).transcript if run.agent_id else None
                landing = await worktree.make_ready(transcript)
                with self.store.transaction():
                    if self.records.run(run.id).phase is Phase.OVER:
                        return
                    self.records.note_run(run, phase=Phase.LANDING)
                    self.engine.note_outcome(run.plan_id, owner, changed_nothing=landing.changes_nothing)
                await self.branches.land(branch, landing.old_tip, landing.new_tip)
            self._conclude(run, Trigger.WORKFLOW_COMPLETED, run.report)

    def _conclude(self, run: Run, trigger: Trigger, text: str, lost: tuple[str, ...] = ()) -> None:
        with self.store.transaction():
            if (phase := self.records.run(run.id).phase) is Phase.OVER:
                return
            key: str | None = run.key
            if trigger is Trigger.TASK_PAUSED and phase in (Phase.FINISHING, Phase.LANDING):
                # Only the plan is paused. The task's work is done, and is merged when the plan goes on.
                self.records.note_run(run, phase=Phase.WAITING_TO_LAND)
                key = None
            elif trigger is Trigger.BUILD_ERROR:
                self.engine.note_outcome(run.plan_id, run.key, result=run.report)
            self.engine.handle(run.plan_id, PlanInput(trigger, key, text, lost=lost))

    def _worktree_owner(self, run: Run) -> str:
        """The key of the task whose worktree it uses: a fix works where the task that it fixes did."""
        return self.records.board(run.plan_id).tasks[run.key].fixes or run.key

    def _worktree(self, branch: PlanBranch, owner: str, run: Run | None = None) -> TaskWorktree:
        def is_wanted() -> bool:
            return run is None or self.records.run(run.id).phase is not Phase.OVER

        task = self.records.board(branch.plan.id).tasks[owner]
        return TaskWorktree(self.records, self.machines.of(branch.project).worktrees, branch, task, is_wanted)

    def _is_finished(self, plan_id: int, owner: str) -> bool:
        board = self.records.board(plan_id)
        return (board.is_over or board.tasks[owner].status is TaskStatus.COMPLETED) and self._is_vacant(plan_id, owner)

    async def _until_vacant(self, plan_id: int, owner: str) -> None:
        """The last agent in this worktree has been told to exit, and could still be writing."""
        await self.agents.roster.changed.until(lambda: self._is_vacant(plan_id, owner), 30)

    def _is_vacant(self, plan_id: int, owner: str) -> bool:
        runs = self.records.runs_of_agents([agent.id for agent in self.agents.roster.live()])
        return not any(run.plan_id == plan_id and self._worktree_owner(run) == owner for run in runs)
