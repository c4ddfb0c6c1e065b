"""Asks a model, with no tools, what to do when the rules have no move. Only an allowed action is ever taken."""

import contextlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from core import events
from core.errors import CrewError
from core.machines import Machines
from core.plans.board import Board, PlanStatus, TaskStatus
from core.plans.engine import Engine
from core.plans.options import PlanOptions
from core.plans.records import Plan, PlanRecords
from core.plans.transitions import Choice, PlanInput, Trigger
from core.store import EventLog, Store

SURE_ENOUGH = 0.7
MOST_TASKS_SHOWN = 200
WAIT, ASK, RESUME = "wait", "ask_user", "resume"


@dataclass(frozen=True)
class Advice:
    action: str
    reasoning: str
    confidence: float


@dataclass
class Evaluator:
    store: Store
    log: EventLog
    records: PlanRecords
    engine: Engine
    machines: Machines
    options: PlanOptions
    resume: Callable[[Plan, None], bool]

    async def evaluate(self, plan_id: int) -> None:
        plan, board = self.records.plan(plan_id), self.records.board(plan_id)
        if plan.evaluation is None:
            return
        asked = plan.evaluation != "stuck"
        advice = None if board.is_over else await self._consult(plan, board, list(_allowed(board, asked=asked)))
        with self.store.transaction():
            # If it was asked for again meanwhile, that request is the one to answer.
            if self.records.plan(plan_id).evaluation == plan.evaluation:
                self._follow(plan, advice, asked=asked)

    def _follow(self, plan: Plan, advice: Advice | None, *, asked: bool) -> None:
        # The person may have decided meanwhile.
        allowed = _allowed(self.records.board(plan.id), asked=asked)
        action = advice.action if advice and advice.confidence >= SURE_ENOUGH and advice.action in allowed else ASK
        self.engine.mark_evaluated(plan.id)
        reasoning = f"The evaluator ({advice.confidence:.0%} sure): {advice.reasoning}" if advice else "No evaluation."
        self.engine.handle(plan.id, PlanInput(Trigger.MANUAL_EVALUATION, text=action), reasoning=reasoning)
        if action == RESUME:
            self.resume(plan, None)
        elif advice and (retry := allowed[action]):
            self.engine.handle(plan.id, replace(retry, text=advice.reasoning))
        self.records.note(plan, evaluation=None)
        why, confidence = (advice.reasoning, advice.confidence) if advice else (None, None)
        evaluated = events.PlanEvaluated(asked=asked, action=action, reasoning=why, confidence=confidence)
        self.log.record(replace(evaluated, plan_id=plan.id, origin=plan.evaluation if asked else plan.origin))

    async def _consult(self, plan: Plan, board: Board, allowed: list[str]) -> Advice | None:
        options = self.options
        unfinished = [task for task in board.tasks.values() if task.status is not TaskStatus.COMPLETED]
        unfinished.sort(key=lambda task: task.status is not TaskStatus.FAILED)
        shown = ("key", "title", "status", "type", "depends_on", "attempts", "priority", "error", "question")
        state = {
            "status": board.status,
            "completed": len(board.tasks) - len(unfinished),
            "tasks": [{name: getattr(task, name) for name in shown} for task in unfinished[:MOST_TASKS_SHOWN]],
            "history": self.records.history.of(plan.id),
        }
        with contextlib.suppress(CrewError):
            state["plan"] = self.records.content(plan).decode(errors="replace")[: options.evaluator_plan_characters]
        prompt = (
            "You advise the coordinator of a software plan, whose state follows as JSON. Choose its next action from "
            f"this list, word for word: {json.dumps(allowed)}. Retry only if you can say what to do differently: your "
            'reasoning is passed to the worker. Answer with JSON alone: {"action": ..., "reasoning": ..., '
            f'"confidence": a number from 0 to 1}}.\n\n{json.dumps(state, ensure_ascii=False)}'
        )
        role, model = "You are a careful project manager. You answer in JSON.", options.evaluator_model
        # The plan's own host is the one that is known to have an agent's program, and a log-in.
        machine = self.machines.of_project(plan.project_id)
        machine.require_ready()
        try:
            answer = await machine.kinds.default.ask_once(prompt, role, model, machine.home, options.evaluator_seconds)
        except CrewError:
            return None
        return read_advice(answer, set(allowed))


def read_advice(answer: str, allowed: set[str]) -> Advice | None:
    for opening in list(re.finditer(r"\{", answer))[:50]:
        with contextlib.suppress(ValueError, LookupError, TypeError, RecursionError):
            said = json.JSONDecoder().raw_decode(answer, opening.start())[0]
            advice = Advice(said["action"], str(said["reasoning"])[:2000], float(said["confidence"]))
            return advice if advice.action in allowed and 0 <= advice.confidence <= 1 else None
    return None


def _allowed(board: Board, *, asked: bool) -> dict[str, PlanInput | None]:
    """Skipping and cancelling are the person's alone. Unasked, a task is retried once at most."""
    allowed: dict[str, PlanInput | None] = {ASK: None}
    for task in board.having(TaskStatus.FAILED):
        if task.fixes is None and (asked or not task.evaluated):
            allowed[f"retry {task.key}"] = PlanInput(Trigger.USER_RESPONDED, task.key, choice=Choice.RETRY)
    if asked:
        allowed[WAIT] = None
    if asked and board.status is PlanStatus.PAUSED:
        allowed[RESUME] = None
    return allowed
