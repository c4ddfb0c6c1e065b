"""What a plan says unasked: its progress message, and that it has paused, gone on or ended."""

from dataclasses import replace

from bridge.commands.plan_steering import steering_call
from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import Button, Priority, Reply
from bridge.wording.phrases import count, duration, first_that_fits, spoken_time
from bridge.wording.plans import plan_name, progress, tally
from core import events
from core.plans.board import PlanStatus, TaskStatus
from core.plans.records import Plan
from core.plans.transitions import STOPPED
from intents import Intent

handlers = Handlers()
MOST_NAMED = 20


def _progress_card(ctx: Context, plan: Plan) -> Reply:
    return Reply(*progress(ctx, plan), card=f"plan:{plan.id}", silent=True)


@handlers.event(events.PlanStarted)
def _started(ctx: Context, event: events.PlanStarted) -> None:
    ctx.announce(_progress_card(ctx, ctx.crew.plans.records.plan(event.plan_id)))


@handlers.event(events.PlanChanged)
def _changed(ctx: Context, event: events.PlanChanged) -> None:
    card = replace(_progress_card(ctx, ctx.crew.plans.records.plan(event.plan_id)), priority=Priority.UPDATE)
    card = ctx.notifier.without_secrets(card)
    for entry in ctx.outbox.cards(card.card or ""):
        if ctx.notifier.features(entry.chat).can_edit and (entry.reply.headline, entry.reply.detail) != (
            card.headline,
            card.detail,
        ):
            ctx.outbox.revise(entry, replace(card, priority=card.priority if entry.shown_at else entry.priority))


@handlers.event(events.PlanStatusChanged)
def _status_changed(ctx: Context, event: events.PlanStatusChanged) -> None:
    plan, why = ctx.crew.plans.records.plan(event.plan_id), event.why
    board, name = ctx.crew.plans.records.board(plan.id), plan_name(ctx, plan)
    resume = (Button("Resume", steering_call(plan, Intent.PLAN_RESUME)),)
    match plan.status:
        case PlanStatus.COMPLETED:
            detail = f"The work is on the branch {plan.branch}. Your checkout is as it was, and nothing was pushed."
            if idle := [task.label for task in board.own_tasks() if task.merged and task.changed_nothing]:
                detail += f"\n{count(len(idle), 'task')} changed no file: {', '.join(idle[:MOST_NAMED])}."
            ctx.announce(
                Reply(f"The {name} is done, in {duration(event.at - plan.started_at)}: {tally(board)}.", detail)
            )
        case PlanStatus.CANCELLED:
            ctx.answer(
                Reply(f"The {name} is cancelled: {tally(board)}.", f"What was finished is on the branch {plan.branch}.")
            )
        case PlanStatus.RUNNING:
            ctx.answer(Reply(f"The {name} is running again: {tally(board)}."))
        case PlanStatus.PAUSED if why and why != STOPPED:
            cause, _, cure = why.partition(". ")
            until = (
                f" It goes on {spoken_time(plan.resumes_at, event.at, ctx.settings.zone)}." if plan.resumes_at else ""
            )
            ctx.announce(
                Reply(first_that_fits(f"The {name} is paused. {cause.rstrip('.')}.{until}"), cure, buttons=resume)
            )
        case PlanStatus.PAUSED:
            running = len(board.having(TaskStatus.IN_PROGRESS))
            finishing = f" {count(running, 'running task')} will finish." if running and not why else ""
            ctx.answer(Reply(f"The {name} is paused: {tally(board)}.{finishing}", buttons=resume))
