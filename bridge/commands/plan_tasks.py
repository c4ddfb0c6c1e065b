"""Deciding about one task of a plan: its question, its failure, or cancelling it."""

from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers, OpenQuestion
from bridge.conversation.questions import confirmation, confirmed_if_spoken
from bridge.messages.reply import Button, Call, Priority, Reply
from bridge.wording.gist import gist
from bridge.wording.phrases import first_that_fits
from bridge.wording.plans import plan_name, spoken_title
from bridge.wording.prose import ended
from bridge.wording.summary import spoken_answer
from core import events
from core.errors import RequestClosed
from core.plans.board import PlanStatus, Task, TaskStatus
from core.plans.evaluator import ASK, WAIT
from core.plans.records import Plan
from core.plans.transitions import Choice
from intents import Outcome, choose, understand
from intents.replies import opens_with_retry

handlers = Handlers()
_CHOICES = {"Retry": Choice.RETRY, "Skip": Choice.SKIP, "Cancel plan": Choice.CANCEL_PLAN}
_DONE = {Choice.RETRY: "Trying it again.", Choice.SKIP: "Skipped.", Choice.ANSWER: "The task has your answer."}
SPOKEN_WORDS = 40
_OVER = (TaskStatus.COMPLETED, TaskStatus.FAILED)


def repeat_task_question(ctx: Context, plans: list[Plan]) -> Reply | None:
    """The first that waits. The others are closed in this chat, so that an answer can only be for this one."""
    for entry in ctx.outbox.open_questions(ctx.message.chat):
        if (entry.reply.card or "").startswith("task:"):
            ctx.outbox.close(entry, "Asked again.")
    for plan in plans:
        board = ctx.plans.records.board(plan.id)
        failed = [task for task in board.own_tasks() if task.status is TaskStatus.FAILED]
        if not board.is_over and (waiting := board.having(TaskStatus.BLOCKED) or failed):
            return _question(ctx, plan, waiting[0], ctx.message.origin)
    return None


def _question(ctx: Context, plan: Plan, task: Task, occasion: int | str) -> Reply:
    name, at = plan_name(ctx.crew, plan), {"plan": plan.id, "task": task.key}
    if task.status is TaskStatus.BLOCKED:
        opening = f"The {name} has a question"
        headline = first_that_fits(
            *(f"{opening}{about}: {gist(task.question, 16)}" for about in (f" on {spoken_title(task)}", ""))
        )
        said, footer, labels = task.question, "Reply to this message to answer.", ["Skip", "Cancel plan"]
        spoken = f"{opening} on {spoken_title(task)}. {spoken_answer(task.question, SPOKEN_WORDS)}"
    else:
        failed, choices = f"{spoken_title(task)} has failed in the {name}.", "Retry, skip it, or cancel the plan?"
        headline, why = f"{failed} {choices}", ended(gist(task.error.strip().partition("\n")[0], 20))
        spoken = " ".join(filter(None, [failed, why, choices]))
        said, footer, labels = task.error[-3000:], "Or reply with advice, to retry with it.", list(_CHOICES)
    return Reply(
        headline,
        "\n\n".join(filter(None, [f"{task.label} {task.title}", task.account[-1000:], said])),
        footer=footer,
        spoken=spoken,
        reads_on=True,
        buttons=tuple(
            Button(label, Call("task.respond", {**at, "choice": _CHOICES[label]}), closes=True) for label in labels
        ),
        question=Call("task.words", at),
        card=f"task:{plan.id}:{_card_key(task.key)}:{occasion}",
        priority=Priority.BLOCKING,
    )


def _card_key(key: str) -> str:
    """Cards are found by a pattern, in which a key's own characters could mean something."""
    return key.encode().hex()


@handlers.button("task.respond")
def _respond(ctx: Context, arguments: Arguments) -> Reply | None:
    text = arguments.get("text", "")
    plans, choice = ctx.plans, Choice(arguments["choice"])
    if not plans.respond(plan := plans.records.plan(arguments["plan"]), arguments["task"], choice, text, ctx.origin):
        raise RequestClosed("That task has moved on since.")
    if choice not in _DONE:
        return None
    if plans.records.plan(plan.id).status is PlanStatus.PAUSED:
        return Reply(f"Noted, but the {plan_name(ctx.crew, plan)} is paused. Say “resume the plan”.")
    return Reply(_DONE[choice], brief=True)


@handlers.answer("task.words")
def _words(ctx: Context, question: OpenQuestion) -> Call | None:
    at, words = question.arguments, ctx.message.text
    task = ctx.plans.records.board(at["plan"]).tasks[at["task"]]
    if not question.is_replied_to and ctx.memory.focus:
        return None
    # Cancelling is left to the command, which asks first when it should.
    labels = ["Retry", "Skip"] if task.status is TaskStatus.FAILED else ["Skip"]
    if (picked := choose(words, labels)) and (label := labels[picked[0]]).casefold() in words.casefold():
        call = Call("task.respond", {**at, "choice": _CHOICES[label]})
        return confirmed_if_spoken(ctx, f"Skip {spoken_title(task)}?", call) if label == "Skip" else call
    reading = understand(words, ctx.world(), spoken=ctx.message.spoken)
    if question.is_replied_to:
        is_answer = not (reading.certain and reading.commands[0].intent.startswith("plan_"))
    elif task.status is TaskStatus.FAILED:
        is_answer = question.is_fresh and opens_with_retry(words)
    else:
        is_answer = question.is_fresh and reading.outcome is Outcome.NONE
    choice = Choice.ANSWER if task.status is TaskStatus.BLOCKED else Choice.RETRY
    return Call("task.respond", {**at, "choice": choice, "text": words}) if is_answer else None


@handlers.event(events.TaskChanged)
def _task_changed(ctx: Context, event: events.TaskChanged) -> None:
    if event.was in (TaskStatus.BLOCKED, TaskStatus.FAILED):
        ctx.outbox.close_cards(f"task:{event.plan_id}:{_card_key(event.task)}:*", "Settled.")
    if event.status == TaskStatus.BLOCKED:
        _ask(ctx, event)


@handlers.event(events.TaskGivenUp)
def _given_up(ctx: Context, event: events.TaskGivenUp) -> None:
    _ask(ctx, event)


def _ask(ctx: Context, event: events.TaskEvent) -> None:
    plan = ctx.plans.records.plan(event.plan_id)
    ctx.announce(_question(ctx, plan, ctx.plans.records.board(plan.id).tasks[event.task], event.id))


@handlers.event(events.PlanStatusChanged)
def _plan_changed(ctx: Context, event: events.PlanStatusChanged) -> None:
    if event.status == PlanStatus.CANCELLED:
        ctx.outbox.close_cards(f"task:{event.plan_id}:*", "The plan was cancelled.")


@handlers.event(events.PlanEvaluated)
def _evaluated(ctx: Context, event: events.PlanEvaluated) -> None:
    plan, action = ctx.plans.records.plan(event.plan_id), event.action
    board, name = ctx.plans.records.board(plan.id), plan_name(ctx.crew, plan)
    reasoning = f"{event.reasoning} (confidence {event.confidence:.0%})" if event.reasoning else ""
    if action.startswith("retry "):
        task = board.tasks[action.removeprefix("retry ")]
        ctx.answer(Reply(f"On a second look at the {name}, I'm retrying {spoken_title(task)}.", reasoning))
    elif action != ASK:
        ctx.answer(Reply(f"The {name} {'should go on as it is' if action == WAIT else 'can go on'}.", reasoning))
    elif event.asked:
        # Unasked, there is nothing to add: each failed task's own question is still open.
        doubt = "I'm not sure what to do about" if reasoning else "The evaluator gave no usable answer on"
        ctx.answer(Reply(f"{doubt} the {name}, so it is your call.", reasoning, priority=Priority.BLOCKING))
        for task in board.own_tasks():
            if task.status in (TaskStatus.FAILED, TaskStatus.BLOCKED):
                ctx.outbox.close_cards(f"task:{plan.id}:{_card_key(task.key)}:*", "Asked again below.")
                ctx.answer(_question(ctx, plan, task, event.id))


@handlers.slash("canceltask", help="Cancel one task of a plan: /canceltask ID")
def _cancel_task(ctx: Context, words: str) -> Reply:
    """`words` is an id, and then perhaps a part of the project's name or of the plan file's."""
    records, (label, _, where) = ctx.plans.records, words.strip().casefold().partition(" ")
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
    plan = ctx.plans.records.plan(arguments["plan"])
    task = ctx.plans.records.board(plan.id).tasks[arguments["task"]]
    cancel = Call("task.respond", {**arguments, "choice": Choice.CANCEL_TASK})
    return confirmation(ctx, Reply(f"Cancel {spoken_title(task)} in the {plan_name(ctx.crew, plan)}?"), cancel)
