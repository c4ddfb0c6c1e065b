"""Pausing, resuming, cancelling and re-evaluating a plan."""

import time
from collections.abc import Callable

from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers, OpenQuestion
from bridge.conversation.questions import chosen, confirmed_if_spoken
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import aloud
from bridge.wording.plans import plan_name
from core.plans.board import PlanStatus
from core.plans.records import Plan, UnknownPlan
from core.plans.transitions import Choice
from intents import Command, Intent

handlers = Handlers()


def plans_meant(ctx: Context, command: Command) -> list[Plan]:
    plans = ctx.crew.plans.records.open_plans()
    if command.project:
        # By name, since a project that was moved and added again has a new id.
        name = ctx.crew.projects.named(command.project).name
        plans = [plan for plan in plans if ctx.crew.projects.get(plan.project_id).name == name]
    if not plans:
        raise UnknownPlan(f"No plan is running{f' in {aloud(command.project)}' if command.project else ''}.")
    wanted = {Intent.PLAN_PAUSE: PlanStatus.RUNNING, Intent.PLAN_RESUME: PlanStatus.PAUSED}.get(command.intent)
    return [plan for plan in plans if plan.status is wanted] or plans


def _pause(ctx: Context, plan: Plan) -> Reply | None:
    return None if ctx.crew.plans.pause(plan, ctx.origin) else _already(ctx, plan)


def _resume(ctx: Context, plan: Plan) -> Reply | None:
    return None if ctx.crew.plans.resume(plan, ctx.origin) else _already(ctx, plan)


def _cancel(ctx: Context, plan: Plan) -> Reply | None:
    return None if ctx.crew.plans.respond(plan, None, Choice.CANCEL_PLAN, "", ctx.origin) else _already(ctx, plan)


def _evaluate(ctx: Context, plan: Plan) -> Reply:
    ctx.crew.plans.evaluate(plan, ctx.message.origin)
    return Reply(f"I'm thinking the {plan_name(ctx, plan)} over.", reaction="🤔")


_STEPS: dict[str, Callable[[Context, Plan], Reply | None]] = {
    Intent.PLAN_PAUSE: _pause,
    Intent.PLAN_RESUME: _resume,
    Intent.PLAN_CANCEL: _cancel,
    Intent.PLAN_EVALUATE: _evaluate,
}


def _describe(ctx: Context, command: Command) -> str:
    verb = "re-evaluate" if command.intent is Intent.PLAN_EVALUATE else command.intent.removeprefix("plan_")
    plans = plans_meant(ctx, command)
    return f"{verb} the {plan_name(ctx, plans[0])}" if len(plans) == 1 else f"{verb} a plan"


def _plan_ids(ctx: Context, command: Command) -> list[str]:
    return [str(plan.id) for plan in plans_meant(ctx, command)]


@handlers.command(Intent.PLAN_EVALUATE, help="Have the coordinator think again", describe=_describe, targets=_plan_ids)
@handlers.command(Intent.PLAN_CANCEL, help="End it, and its agents", describe=_describe, targets=_plan_ids)
@handlers.command(Intent.PLAN_RESUME, help="Let it go on", describe=_describe, targets=_plan_ids)
@handlers.command(Intent.PLAN_PAUSE, help="Start no more of its tasks", describe=_describe, targets=_plan_ids)
def steer(ctx: Context, command: Command) -> Reply | None:
    plans = plans_meant(ctx, command)
    if len(plans) == 1:
        return _STEPS[command.intent](ctx, plans[0])
    labels = [f"{ctx.crew.projects.get(plan.project_id).name}: {plan.file}" for plan in plans]
    calls = [steering_call(plan, command.intent) for plan in plans]
    return Reply(
        f"Which plan should I {command.intent.removeprefix('plan_')}?",
        "\n".join(f"{number}. {label}" for number, label in enumerate(labels, 1)),
        buttons=tuple(Button(label, call, closes=True) for label, call in zip(labels, calls, strict=True)),
        question=Call("plan.which", {"labels": labels, "choices": [call.arguments for call in calls], "closes": True}),
        expires_at=time.time() + ctx.settings.confirm_seconds,
    )


def steering_call(plan: Plan, intent: Intent) -> Call:
    return Call("plan.steer", {"plan": plan.id, "intent": intent})


@handlers.button("plan.steer")
def _steered(ctx: Context, arguments: Arguments) -> Reply | None:
    return _STEPS[arguments["intent"]](ctx, ctx.crew.plans.records.plan(arguments["plan"]))


@handlers.answer("plan.which")
def _which(ctx: Context, question: OpenQuestion) -> Call | None:
    if (number := chosen(ctx, question, question.arguments["labels"])) is None:
        return None
    call = Call("plan.steer", question.arguments["choices"][number])
    if call.arguments["intent"] != Intent.PLAN_CANCEL:
        return call
    plan = ctx.crew.plans.records.plan(call.arguments["plan"])
    return confirmed_if_spoken(ctx, f"Cancel the {plan_name(ctx, plan)}?", call)


def _already(ctx: Context, plan: Plan) -> Reply:
    return Reply(f"The {plan_name(ctx, plan)} is already {plan.status}.")
