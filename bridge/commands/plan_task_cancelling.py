"""Cancelling one task of a plan."""

from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.conversation.questions import confirmation
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.plans import plan_name, spoken_title
from core.plans.board import TaskStatus
from core.plans.transitions import Choice

handlers = Handlers()
_OVER = (TaskStatus.COMPLETED, TaskStatus.FAILED)


@handlers.slash("canceltask", help="Cancel one task of a plan: /canceltask ID")
def _cancel_task(ctx: Context, words: str) -> Reply:
    """`words` is an id, and then perhaps a part of the project's name or of the plan file's."""
    records, (label, _, where) = ctx.crew.plans.records, words.strip().casefold().partition(" ")
    found = [
        (f"{name}: {task.title}", {"plan": plan.id, "task": task.key})
        for plan in records.open_plans()
        if where.strip() in (name := f"{ctx.crew.projects.get(plan.project_id).name} {plan.file}").casefold()
        for task in records.board(plan.id).tasks.values()
        if task.label.casefold() == label and task.status not in _OVER
    ]
    if not found:
        return Reply(
            "No open plan has a task with that id still to do.", "Send /canceltask and an id from /plan_status."
        )
    if len(found) == 1:
        return _ask_to_cancel_task(ctx, found[0][1])
    return Reply(
        f"{len(found)} tasks have that id. Which one?",
        footer="Or add the project's name after the id.",
        buttons=tuple(Button(name[:60], Call("task.ask_cancel", at)) for name, at in found[:12]),
    )


@handlers.button("task.ask_cancel", repeatable=True)
def _ask_to_cancel_task(ctx: Context, arguments: Arguments) -> Reply:
    plan = ctx.crew.plans.records.plan(arguments["plan"])
    task = ctx.crew.plans.records.board(plan.id).tasks[arguments["task"]]
    cancel = Call("task.respond", {**arguments, "choice": Choice.CANCEL_TASK})
    return confirmation(ctx, Reply(f"Cancel {spoken_title(task)} in the {plan_name(ctx, plan)}?"), cancel)
