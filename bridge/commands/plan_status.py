"""How plans stand: when asked, in the status and in digests."""

from dataclasses import replace

from bridge.commands.plan_decisions import ask_again
from bridge.commands.plan_steering import plans_meant
from bridge.conversation.context import Context
from bridge.conversation.handlers import Action, Arguments, Handlers, Section, always_repeatable
from bridge.messages.message import TERMINAL
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import count, first_that_fits, listed
from bridge.wording.plans import plan_name, progress, tally
from core import events
from core.digest import Digest
from core.plans.board import TaskStatus
from core.plans.records import Plan, UnknownPlan
from intents import Command, Intent

MOST_BUTTONS = 6


def plan_status(ctx: Context, command: Command) -> Reply:
    records = ctx.crew.plans.records
    try:
        plans = plans_meant(ctx, command)
    except UnknownPlan:
        project = command.project and ctx.crew.projects.named(command.project)
        if not (plans := [plan for plan in records.latest() if not project or plan.project_id == project.id][:1]):
            raise
    overview = _overview(ctx, plans)
    # `crewcall say` shows only replies, so a question that was asked between two calls has never been seen there.
    if ctx.message.chat == TERMINAL and (question := ask_again(ctx, plans)):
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


def _history(ctx: Context, arguments: Arguments) -> Reply:
    plan = ctx.crew.plans.records.plan(arguments["plan"])
    lines = [
        f"{entry['timestamp'][11:19]} {entry['event']['type']} {entry['event']['summary'][:80]}\n"
        f"   {entry['decision']['reasoning']} {entry.get('outcome', {}).get('notes', '')}".rstrip()
        for entry in ctx.crew.plans.history.of(plan.id)
    ]
    return Reply(f"The last decisions on the {plan_name(ctx, plan)}. Times are UTC.", "\n".join(lines))


def _in_status(ctx: Context) -> Section | None:
    if not (plans := ctx.crew.plans.records.open_plans()):
        return None
    one = f"the {plan_name(ctx, plans[0])} is {plans[0].status}, {tally(ctx.crew.plans.records.board(plans[0].id))}"
    summary = one if len(plans) == 1 else f"{len(plans)} plans are open"
    return Section(summary, "Plans:", [progress(ctx, plan)[0] for plan in plans])


def _in_digest(ctx: Context, digest: Digest) -> Section | None:
    records = ctx.crew.plans.records
    ended = digest.count(events.PlanStatusChanged)
    plans = {plan.id: plan for plan in (*records.open_plans(), *records.latest(ended))}
    merged = digest.count(events.TaskMerged)
    summary = f"{count(merged, 'plan task')} merged" if merged else "no plan task merged"
    return Section(summary, "Plans", [progress(ctx, plan)[0] for plan in plans.values()]) if plans else None


HANDLERS = Handlers(
    actions={
        Intent.PLAN_STATUS: Action(plan_status, "How a plan is going", "show the plan's progress", reads_only=True),
    },
    taps={"plan.history": _history},
    repeatable=always_repeatable("plan.history"),
    status_parts=(_in_status,),
    digest_parts=(_in_digest,),
)
