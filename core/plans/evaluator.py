"""Asks a model, with no tools, what to do when the rules have no move. Only an allowed action is ever taken."""

import contextlib
import json
import re
from dataclasses import dataclass, replace

from core import events
from core.errors import CrewError
from core.plans.board import Board, PlanStatus, TaskStatus
from core.plans.parts import PlanParts
from core.plans.records import Plan
from core.plans.transitions import Choice, Happening, Trigger

SURE_ENOUGH = 0.7
MOST_TASKS_SHOWN = 200
WAIT, ASK, RESUME = "wait", "ask_user", "resume"


@dataclass(frozen=True)
class Advice:
    action: str
    reasoning: str
    confidence: float


async def evaluate(parts: PlanParts, plan_id: int) -> None:
    plan = parts.records.plan(plan_id)
    if plan.evaluation is None:
        return
    board = parts.records.board(plan_id)
    allowed = _allowed(board, asked=plan.evaluation != "stuck")
    advice = None if board.is_over else await _consult(parts, plan, board, allowed)
    with parts.store.transaction():
        if parts.records.plan(plan_id).evaluation != plan.evaluation:
            # It was asked for again meanwhile, and that request is the one to answer.
            return
        # The person may have decided meanwhile.
        still_allowed = _allowed(parts.records.board(plan_id), asked=plan.evaluation != "stuck")
        is_sound = advice and advice.confidence >= SURE_ENOUGH and advice.action in still_allowed
        action = advice.action if advice and is_sound else ASK
        parts.engine.mark_evaluated(plan_id)
        reasoning = f"The evaluator ({advice.confidence:.0%} sure): {advice.reasoning}" if advice else "No evaluation."
        parts.engine.handle(plan_id, Happening(Trigger.MANUAL_EVALUATION, text=action), reasoning=reasoning)
        if action == RESUME:
            parts.resume(plan, None)
        elif advice and (retry := still_allowed[action]):
            parts.engine.handle(plan_id, replace(retry, text=advice.reasoning))
        parts.records.note(plan, evaluation=None)
        origin = plan.origin if plan.evaluation == "stuck" else plan.evaluation
        why, confidence = (advice.reasoning, advice.confidence) if advice else (None, None)
        parts.events.record(
            events.PlanEvaluated(
                origin=origin,
                plan_id=plan_id,
                asked=plan.evaluation != "stuck",
                action=action,
                reasoning=why,
                confidence=confidence,
            )
        )


def read_advice(answer: str, allowed: set[str]) -> Advice | None:
    for opening in list(re.finditer(r"\{", answer))[:50]:
        with contextlib.suppress(ValueError, LookupError, TypeError, RecursionError):
            said = json.JSONDecoder().raw_decode(answer, opening.start())[0]
            advice = Advice(said["action"], str(said["reasoning"])[:2000], float(said["confidence"]))
            return advice if advice.action in allowed and 0 <= advice.confidence <= 1 else None
    return None


def _allowed(board: Board, *, asked: bool) -> dict[str, Happening | None]:
    """Skipping and cancelling are the person's alone. Unasked, a task is retried once at most."""
    allowed: dict[str, Happening | None] = {ASK: None}
    for task in board.having(TaskStatus.FAILED):
        if task.fixes is None and (asked or not task.evaluated):
            allowed[f"retry {task.key}"] = Happening(Trigger.USER_RESPONDED, task.key, choice=Choice.RETRY)
    if asked:
        allowed[WAIT] = None
    if asked and board.status is PlanStatus.PAUSED:
        allowed[RESUME] = None
    return allowed


async def _consult(parts: PlanParts, plan: Plan, board: Board, allowed: dict[str, Happening | None]) -> Advice | None:
    options = parts.options
    unfinished = [task for task in board.tasks.values() if task.status is not TaskStatus.COMPLETED]
    unfinished.sort(key=lambda task: task.status is not TaskStatus.FAILED)
    shown = ("key", "title", "status", "type", "depends_on", "attempts", "priority", "error", "question")
    state = {
        "status": board.status,
        "completed": len(board.tasks) - len(unfinished),
        "tasks": [{name: getattr(task, name) for name in shown} for task in unfinished[:MOST_TASKS_SHOWN]],
        "history": parts.engine.history.of(plan.id),
    }
    with contextlib.suppress(CrewError):
        state["plan"] = parts.records.content(plan).decode(errors="replace")[: options.evaluator_plan_characters]
    prompt = (
        "You advise the coordinator of a software plan, whose state follows as JSON. Choose its next action from this "
        f"list, word for word: {json.dumps(list(allowed))}. Retry only if you can say what to do differently: your "
        'reasoning is passed to the worker. Answer with JSON alone: {"action": ..., "reasoning": ..., "confidence": '
        f"a number from 0 to 1}}.\n\n{json.dumps(state, ensure_ascii=False)}"
    )
    role, model = "You are a careful project manager. You answer in JSON.", options.evaluator_model
    try:
        answer = await parts.agents.kind.ask_once(prompt, role, model, parts.home, options.evaluator_seconds)
    except CrewError:
        return None
    return read_advice(answer, set(allowed))
