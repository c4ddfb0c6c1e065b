"""A plan that is under way: how it stands, steering it, and what it says unasked."""

import time
from dataclasses import replace

from bridge.commands.landing_news import next_steps
from bridge.commands.plan_tasks import repeat_task_question
from bridge.conversation.confirming import command_button
from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers, OpenQuestion
from bridge.conversation.meant_project import project_ids
from bridge.conversation.questions import chosen, confirmed_if_spoken
from bridge.messages.reply import Button, Call, Priority, Reply
from bridge.wording.hosts import on_host
from bridge.wording.phrases import aloud, count, duration, first_that_fits, listed, numbered, spoken_time
from bridge.wording.plans import outcome, plan_name, progress, tally
from bridge.wording.voice_notes import with_choices
from core import events
from core.plans.board import PlanStatus, TaskStatus
from core.plans.plans import Plans
from core.plans.records import Plan, UnknownPlan
from core.plans.transitions import STOPPED, Choice
from core.work.works import plan_key
from intents import Command, Intent

handlers = Handlers()
MOST_BUTTONS = 6
MOST_NAMED = 20


@handlers.command(Intent.PLAN_STATUS, help="How a plan is going", describe="show the plan's progress", reads_only=True)
def plan_status(ctx: Context, command: Command) -> Reply:
    records = ctx.plans.records
    try:
        plans = _plans_meant(ctx, command)
    except UnknownPlan:
        only = project_ids(ctx, command)
        if not (plans := [plan for plan in records.latest() if only is None or plan.project_id in only][:1]):
            raise
    overview = _overview(ctx, plans)
    # A question that was asked while nobody was reading has never been seen there.
    if not ctx.features.keeps_history and (question := repeat_task_question(ctx, plans)):
        ctx.answer(overview)
        return replace(question, footer="", priority=overview.priority)
    return overview


def _overview(ctx: Context, plans: list[Plan]) -> Reply:
    records = ctx.plans.records
    if len(plans) > 1:
        each = [f"{plan_name(ctx.crew, plan)} has {tally(records.board(plan.id))}" for plan in plans]
        detail = "\n\n".join("\n".join(progress(ctx.crew, plan)) for plan in plans)
        return Reply(first_that_fits(f"The {listed(each)}.", f"{count(len(plans), 'plan')} are open."), detail)
    plan, board = plans[0], records.board(plans[0].id)
    running = board.having(TaskStatus.IN_PROGRESS)[:MOST_BUTTONS]
    cancel = (
        Button(f"Cancel {task.label}", Call("task.ask_cancel", {"plan": plan.id, "task": task.key})) for task in running
    )
    return Reply(
        *progress(ctx.crew, plan), buttons=(*cancel, Button("History", Call("plan.history", {"plan": plan.id})))
    )


@handlers.button("plan.history", repeatable=True)
def _history(ctx: Context, arguments: Arguments) -> Reply:
    plan = ctx.plans.records.plan(arguments["plan"])
    lines = [
        f"{entry['timestamp'][11:19]} {entry['event']['type']} {entry['event']['summary'][:80]}\n"
        f"   {entry['decision']['reasoning']} {entry.get('outcome', {}).get('notes', '')}".rstrip()
        for entry in ctx.plans.history.of(plan.id)
    ]
    return Reply(f"The last decisions on the {plan_name(ctx.crew, plan)}. Times are UTC.", "\n".join(lines))


def _plans_meant(ctx: Context, command: Command) -> list[Plan]:
    plans = ctx.plans.records.open_plans()
    if command.project:
        # By name, since a project that was moved and added again has a new id.
        names = {project.name for project in ctx.crew.projects.all_named(command.project)}
        plans = [plan for plan in plans if ctx.crew.projects.get(plan.project_id).name in names]
    if command.host:
        plans = [plan for plan in plans if ctx.crew.projects.get(plan.project_id).host == command.host]
    if not plans:
        where = f" in {aloud(command.project)}" if command.project else ""
        where += f" on {command.host}" if command.host else ""
        discard = f"To throw away a finished one, say “discard the {aloud(command.project or '')} plan's branch”."
        is_cancel = command.intent is Intent.PLAN_CANCEL and command.project
        raise UnknownPlan(f"No plan is running{where}.", discard if is_cancel else "")
    wanted = {Intent.PLAN_PAUSE: PlanStatus.RUNNING, Intent.PLAN_RESUME: PlanStatus.PAUSED}.get(command.intent)
    return [plan for plan in plans if plan.status is wanted] or plans


def _describe(ctx: Context, command: Command) -> str:
    verb = "re-evaluate" if command.intent is Intent.PLAN_EVALUATE else command.intent.removeprefix("plan_")
    plans = _plans_meant(ctx, command)
    return f"{verb} the {plan_name(ctx.crew, plans[0])}" if len(plans) == 1 else f"{verb} a plan"


def _plan_ids(ctx: Context, command: Command) -> list[str]:
    return [str(plan.id) for plan in _plans_meant(ctx, command)]


@handlers.command(Intent.PLAN_EVALUATE, help="Have the coordinator think again", describe=_describe, targets=_plan_ids)
@handlers.command(Intent.PLAN_CANCEL, help="End it, and its agents", describe=_describe, targets=_plan_ids)
@handlers.command(Intent.PLAN_RESUME, help="Let it go on", describe=_describe, targets=_plan_ids)
@handlers.command(Intent.PLAN_PAUSE, help="Start no more of its tasks", describe=_describe, targets=_plan_ids)
def steer(ctx: Context, command: Command) -> Reply | None:
    plans = _plans_meant(ctx, command)
    if len(plans) == 1:
        return _steer(ctx, plans[0], command.intent)
    labels = [f"{ctx.crew.projects.get(plan.project_id).name}: {plan.file}" for plan in plans]
    calls = [_steering_call(plan, command.intent) for plan in plans]
    question = f"Which plan should I {command.intent.removeprefix('plan_')}?"
    return Reply(
        question,
        numbered(labels),
        spoken=with_choices(question, [f"the {plan_name(ctx.crew, plan)}" for plan in plans]),
        buttons=tuple(Button(label, call, closes=True) for label, call in zip(labels, calls, strict=True)),
        question=Call("plan.which", {"labels": labels, "choices": [call.arguments for call in calls], "closes": True}),
        expires_at=time.time() + ctx.settings.confirm_seconds,
    )


def steer_plan(plans: Plans, plan: Plan, intent: Intent, origin: str | None) -> bool:
    """Pauses, resumes or cancels it. False if that changed nothing."""
    if intent == Intent.PLAN_CANCEL:
        return plans.respond(plan, None, Choice.CANCEL_PLAN, "", origin)
    return (plans.pause if intent == Intent.PLAN_PAUSE else plans.resume)(plan, origin)


def _steer(ctx: Context, plan: Plan, intent: Intent) -> Reply | None:
    name = plan_name(ctx.crew, plan)
    if intent == Intent.PLAN_EVALUATE:
        ctx.plans.evaluate(plan, ctx.message.origin)
        return Reply(f"I'm thinking the {name} over.", reaction="🤔")
    return None if steer_plan(ctx.plans, plan, intent, ctx.origin) else Reply(f"The {name} is already {plan.status}.")


def _steering_call(plan: Plan, intent: Intent) -> Call:
    return Call("plan.steer", {"plan": plan.id, "intent": intent})


@handlers.button("plan.steer")
def _steered(ctx: Context, arguments: Arguments) -> Reply | None:
    return _steer(ctx, ctx.plans.records.plan(arguments["plan"]), Intent(arguments["intent"]))


@handlers.answer("plan.which")
def _which(ctx: Context, question: OpenQuestion) -> Call | None:
    if (number := chosen(ctx, question, question.arguments["labels"])) is None:
        return None
    call = Call("plan.steer", question.arguments["choices"][number])
    if call.arguments["intent"] != Intent.PLAN_CANCEL:
        return call
    plan = ctx.plans.records.plan(call.arguments["plan"])
    return confirmed_if_spoken(ctx, f"Cancel the {plan_name(ctx.crew, plan)}?", call)


def _progress_card(ctx: Context, plan: Plan) -> Reply:
    return Reply(*progress(ctx.crew, plan), card=f"plan:{plan.id}", silent=True)


@handlers.event(events.PlanStarted)
def _started(ctx: Context, event: events.PlanStarted) -> None:
    ctx.announce(_progress_card(ctx, ctx.plans.records.plan(event.plan_id)))


@handlers.event(events.PlanChanged)
def _changed(ctx: Context, event: events.PlanChanged) -> None:
    card = replace(_progress_card(ctx, ctx.plans.records.plan(event.plan_id)), priority=Priority.UPDATE)
    card = ctx.notifier.without_secrets(card)
    for entry in ctx.outbox.cards(card.card or ""):
        is_same = (entry.reply.headline, entry.reply.detail) == (card.headline, card.detail)
        if ctx.notifier.features(entry.chat).can_edit and not is_same:
            ctx.outbox.revise(entry, replace(card, priority=card.priority if entry.shown_at else entry.priority))


@handlers.event(events.PlanStatusChanged)
def _status_changed(ctx: Context, event: events.PlanStatusChanged) -> None:
    plan, why = ctx.plans.records.plan(event.plan_id), event.why
    board, name = ctx.plans.records.board(plan.id), plan_name(ctx.crew, plan)
    project = ctx.crew.projects.get(plan.project_id).name
    discard = command_button(ctx, "Discard", Command(Intent.DISCARD, project=project, text=plan_key(plan)))
    resume = (Button("Resume", _steering_call(plan, Intent.PLAN_RESUME)),)
    match plan.status:
        case PlanStatus.COMPLETED:
            detail = f"The work is on the branch {plan.branch}. Your checkout is as it was, and nothing was pushed."
            if idle := [task.label for task in board.own_tasks() if task.merged and task.changed_nothing]:
                detail += f"\n{count(len(idle), 'task')} changed no file: {', '.join(idle[:MOST_NAMED])}."
            done = f"The {name} is done: {outcome(board)} in {duration(event.at - plan.started_at)}."
            where = on_host(ctx.crew, ctx.crew.projects.get(plan.project_id).host)
            offer = f"To land it, say “merge the {aloud(project)} plan{where}”, or ask for a pull request."
            steps = (*next_steps(ctx, plan_key(plan), None, project), discard)
            ctx.announce(Reply(done, f"{detail}\n{offer}", spoken=f"{done} {offer}", buttons=steps))
        case PlanStatus.CANCELLED:
            steps = (command_button(ctx, "Merge", Command(Intent.MERGE, project=project, text=plan_key(plan))), discard)
            kept = f"What was finished is on the branch {plan.branch}."
            ctx.answer(Reply(f"The {name} is cancelled: {tally(board)}.", kept, buttons=steps))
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
