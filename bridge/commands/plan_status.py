"""How plans stand: when asked, in the status and in digests."""

from dataclasses import replace

from bridge.commands.plan_decisions import ask_again
from bridge.commands.plan_steering import plans_meant
from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import count, first_that_fits, listed
from bridge.wording.plans import plan_name, progress, tally
from core.plans.board import TaskStatus
from core.plans.records import Plan, UnknownPlan
from intents import Command, Intent

handlers = Handlers()
MOST_BUTTONS = 6


@handlers.command(Intent.PLAN_STATUS, help="How a plan is going", describe="show the plan's progress", reads_only=True)
def plan_status(ctx: Context, command: Command) -> Reply:
    records = ctx.crew.plans.records
    try:
        plans = plans_meant(ctx, command)
    except UnknownPlan:
        project = command.project and ctx.crew.projects.named(command.project)
        if not (plans := [plan for plan in records.latest() if not project or plan.project_id == project.id][:1]):
            raise
    overview = _overview(ctx, plans)
    # A question that was asked while nobody was reading has never been seen there.
    if not ctx.features.keeps_history and (question := ask_again(ctx, plans)):
        ctx.answer(overview)
        return replace(question, footer="", priority=overview.priority)
    return overview


def _overview(ctx: Context, plans: list[Plan]) -> Reply:
    records = ctx.crew.plans.records
    if len(plans) > 1:
        each = [f"{plan_name(ctx, plan)} has {tally(records.board(plan.id))}" for plan in plans]
        detail = "\n\n".join("\n".join(progress(ctx, plan)) for plan in plans)
        return Reply(first_that_fits(f"The {listed(each)}.", f"{count(len(plans), 'plan')} are open."), detail)
    plan, board = plans[0], records.board(plans[0].id)
    running = board.having(TaskStatus.IN_PROGRESS)[:MOST_BUTTONS]
    cancel = (
        Button(f"Cancel {task.label}", Call("task.ask_cancel", {"plan": plan.id, "task": task.key})) for task in running
    )
    return Reply(*progress(ctx, plan), buttons=(*cancel, Button("History", Call("plan.history", {"plan": plan.id}))))


@handlers.button("plan.history", repeatable=True)
def _history(ctx: Context, arguments: Arguments) -> Reply:
    plan = ctx.crew.plans.records.plan(arguments["plan"])
    lines = [
        f"{entry['timestamp'][11:19]} {entry['event']['type']} {entry['event']['summary'][:80]}\n"
        f"   {entry['decision']['reasoning']} {entry.get('outcome', {}).get('notes', '')}".rstrip()
        for entry in ctx.crew.plans.history.of(plan.id)
    ]
    return Reply(f"The last decisions on the {plan_name(ctx, plan)}. Times are UTC.", "\n".join(lines))
