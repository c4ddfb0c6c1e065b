"""The slow steps of a run: before its worker starts, and after it has said that it is done."""

import asyncio
import contextlib
import logging
import time
from collections import defaultdict

from core import events
from core.errors import AgentEnded, CrewError
from core.plans.bench import Bench, SetupFailed
from core.plans.board import Board, TaskStatus
from core.plans.branch import PlanBranch
from core.plans.briefs import brief, continuation
from core.plans.merging import BuildError
from core.plans.misplaced_work import WorkMisplaced
from core.plans.parts import PlanParts
from core.plans.records import Phase, Run
from core.plans.transitions import Happening, Trigger
from core.projects import Project
from core.projects.worktrees import WorktreeGone

log = logging.getLogger(__name__)
TIDY_AGAIN_SECONDS = 600


class MergedWorkGone(CrewError):
    def __init__(self, labels: dict[str, str]) -> None:
        named = ", ".join(list(labels.values())[:10]) + (f" and {len(labels) - 10} more" if len(labels) > 10 else "")
        super().__init__(
            "Its branch was deleted or reset.",
            f"The work of {named} is no longer on it. Resume the plan to have that done again, or cancel it.",
        )
        self.keys = tuple(labels)


class Runner:
    def __init__(self, parts: PlanParts) -> None:
        self._parts = parts
        self._branching = asyncio.Lock()
        self._merging: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._benches: defaultdict[tuple[int, str], asyncio.Lock] = defaultdict(asyncio.Lock)
        self._untidy: dict[tuple[int, str], float] = {}
        self._last_landed: dict[int, str] = {}
        """Each plan's file as it was last ticked. While the branch still has that, it need not be read."""

    async def advance(self, run_id: int) -> None:
        records = self._parts.records
        run = records.run(run_id)
        key = _bench_key(records.board(run.plan_id), run.key)
        async with self._benches[run.plan_id, key]:
            try:
                if (run := records.run(run_id)).phase is Phase.PREPARING:
                    await self._prepare(run)
                elif run.phase in (Phase.FINISHING, Phase.LANDING):
                    await self._finish(run)
            except BuildError as error:
                self._conclude(run, Trigger.BUILD_ERROR, str(error))
            except (SetupFailed, WorkMisplaced) as error:
                self._conclude(run, Trigger.WORKFLOW_FAILED, str(error))
            except WorktreeGone as error:
                self._conclude(run, Trigger.WORKFLOW_FAILED, str(error), lost=(key,))
            except MergedWorkGone as error:
                self._conclude(run, Trigger.TASK_PAUSED, str(error), lost=error.keys)
            except CrewError as error:
                # Not the task's fault, so it spends no attempt.
                self._conclude(run, Trigger.TASK_PAUSED, str(error))

    async def tidy(self) -> None:
        """Clears away the worktrees that no task will use again."""
        for plan_id, key in [tuple(row) for row in self._parts.store.all("SELECT plan_id, key FROM plan_benches")]:
            if time.monotonic() < self._untidy.get((plan_id, key), 0) or not self._is_spent(plan_id, key):
                continue
            async with self._benches[plan_id, key]:
                try:
                    project, branch = await self._branch(plan_id)
                    if self._is_spent(plan_id, key):
                        await self._bench(project, branch, key).clear_away()
                except CrewError as error:
                    log.warning("A worktree of plan %s is kept for now: %s", plan_id, error)
                    self._untidy[plan_id, key] = time.monotonic() + TIDY_AGAIN_SECONDS
            if self._is_spent(plan_id, key):
                self._benches.pop((plan_id, key), None)

    def _is_spent(self, plan_id: int, key: str) -> bool:
        board = self._parts.records.board(plan_id)
        return (board.is_over or board.tasks[key].status is TaskStatus.COMPLETED) and not self._is_occupied(board, key)

    async def _prepare(self, run: Run) -> None:
        parts = self._parts
        board = parts.records.board(run.plan_id)
        task = board.tasks[run.key]
        if run.agent_id:
            with contextlib.suppress(AgentEnded), parts.store.transaction():
                parts.agents.tell(parts.agents.roster.get(run.agent_id), continuation(task), run.origin)
                return parts.records.note_run(run, phase=Phase.WORKING, reminded=False)
        project, branch = await self._sound_branch(run.plan_id)
        await self._until_vacant(board, run)
        folder = await self._bench(project, branch, run.key, run).prepare(for_fix=task.fixes is not None)
        prompt = brief(branch.plan, board, task, project.check)
        if task.role:
            await parts.teammates.check_role(project, task.role)
        with parts.store.transaction():
            # With no room for an agent, the run stays as it is and is tried again.
            if parts.records.run(run.id).phase is not Phase.PREPARING or not (task.role or parts.agents.room > 0):
                return None
            if task.role:
                teammate = parts.teammates.start(project, task.role, prompt, run.origin, folder=folder)
                parts.records.note_run(run, phase=Phase.WORKING, teammate_id=teammate.id)
            else:
                agent = parts.hire(project, prompt, run.origin, folder)
                parts.records.note_run(run, phase=Phase.WORKING, agent_id=agent.id)
            parts.events.record(events.PlanChanged(origin=branch.plan.origin, plan_id=run.plan_id))
        return None

    async def _finish(self, run: Run) -> None:
        parts = self._parts
        board = parts.records.board(run.plan_id)
        await self._until_vacant(board, run)
        async with self._merging[run.plan_id]:
            project, branch = await self._sound_branch(run.plan_id)
            bench = self._bench(project, branch, run.key, run)
            if run.phase is not Phase.LANDING or not await bench.has_landed():
                landing = await bench.make_ready(
                    parts.agents.roster.get(run.agent_id).transcript if run.agent_id else None
                )
                with parts.store.transaction():
                    if parts.records.run(run.id).phase is Phase.OVER:
                        return
                    parts.records.note_run(run, phase=Phase.LANDING)
                    parts.engine.note_outcome(
                        board.id, _bench_key(board, run.key), changed_nothing=landing.changes_nothing
                    )
                await branch.move(landing.old_tip, landing.new_tip)
                self._last_landed[run.plan_id] = await branch.plan_file_in(landing.new_tip)
            self._conclude(run, Trigger.WORKFLOW_COMPLETED, run.report)

    async def _branch(self, plan_id: int) -> tuple[Project, PlanBranch]:
        parts = self._parts
        project = await parts.follow_project(parts.records.plan(plan_id))
        return project, await PlanBranch.of(parts.worktrees, project, parts.records.plan(plan_id))

    async def _sound_branch(self, plan_id: int) -> tuple[Project, PlanBranch]:
        """It is there, and still holds all that has been merged into it."""
        parts, records = self._parts, self._parts.records
        async with self._branching:
            merged = {task.key: task.label for task in records.board(plan_id).tasks.values() if task.merged}
            project, branch = await self._branch(plan_id)
            if (name := await branch.git.free_branch_name(branch.plan.branch)) != branch.plan.branch:
                records.note(branch.plan, branch=name)
                project, branch = await self._branch(plan_id)
            await parts.worktrees.clear_stale_locks([await branch.git.own_path(f"{branch.ref}.lock")])
            if not (blob := await branch.plan_file_in(branch.ref)):
                await branch.make(records.content(branch.plan))
                # An earlier crewcall made the branch in a worktree, and may have been cut off.
                await parts.worktrees.remove(project, f"plan{plan_id}")
            if merged and blob != self._last_landed.get(plan_id):
                ticked = await branch.ticked()
                if lost := {key: label for key, label in merged.items() if key not in ticked}:
                    raise MergedWorkGone(lost)
        return project, branch

    def _conclude(self, run: Run, trigger: Trigger, text: str, lost: tuple[str, ...] = ()) -> None:
        parts = self._parts
        with parts.store.transaction():
            now = parts.records.run(run.id)
            if now.phase is Phase.OVER:
                return
            if trigger is Trigger.TASK_PAUSED and now.phase in (Phase.FINISHING, Phase.LANDING):
                # The work is done, and is merged when the plan goes on.
                parts.records.note_run(run, phase=Phase.STRANDED)
                parts.engine.handle(run.plan_id, Happening(trigger, text=text, lost=lost))
                return
            if trigger is Trigger.BUILD_ERROR:
                parts.engine.note_outcome(run.plan_id, run.key, result=run.report)
            parts.engine.handle(run.plan_id, Happening(trigger, run.key, text, lost=lost))

    async def _until_vacant(self, board: Board, run: Run) -> None:
        """The last agent on this bench has been told to exit, and could still be writing."""
        await self._parts.agents.roster.changed.until(lambda: not self._is_occupied(board, run.key), 30)

    def _is_occupied(self, board: Board, key: str) -> bool:
        return any(_bench_key(board, one) == _bench_key(board, key) for one in self._parts.records.manned(board.id))

    def _bench(self, project: Project, branch: PlanBranch, key: str, run: Run | None = None) -> Bench:
        def is_wanted() -> bool:
            return run is None or parts.records.run(run.id).phase is not Phase.OVER

        parts = self._parts
        board = parts.records.board(branch.plan.id)
        return Bench(parts.store, parts.worktrees, project, branch, board.tasks[_bench_key(board, key)], is_wanted)


def _bench_key(board: Board, key: str) -> str:
    """A fix works where the task that it fixes did."""
    return board.tasks[key].fixes or key
