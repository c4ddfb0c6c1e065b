"""Setting, raising, asking about and removing a budget. `later/budgets.py` keeps to it."""

import time
from dataclasses import asdict

from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.later.budgets import KIND, Budget, in_force, meter, name_of, why_no_cost
from bridge.later.conditions import plan_end
from bridge.later.deferrals import Condition, Deferral
from bridge.later.deferring import defer, terms_of
from bridge.later.firing import card_of, drop
from bridge.messages.reply import Reply
from bridge.wording.phrases import aloud, capitalised, clipped, first_that_fits, spoken_time
from bridge.wording.voice_notes import as_many_as_fit
from core.agents import Agent
from core.errors import CrewError, LimitExceeded, RequestClosed, UnknownAgent
from core.plans.records import Plan
from intents import ALL, Command, Intent
from intents.budgets import Amount, amount_in, asks_about_it, removes_it
from intents.commands import NEW

handlers = Handlers()
LARGEST = {"dollars": 10_000, "seconds": 7 * 86400}
CARRY_ON = "You were interrupted by a budget, which has been raised. Carry on where you left off."
_LAG = "I read the cost after each of the model's replies, so it can go over by a reply or two."


def _describe(ctx: Context, command: Command) -> str:
    plan = f"the {aloud(command.project or '')} plan"
    who = {ALL: "everyone", NEW: "it", None: plan}.get(command.agent, command.agent)
    if asks_about_it(words := command.text or ""):
        return f"show {who}'s budget"
    return f"remove {who}'s budget" if removes_it(words) else f"give {who} a budget of {clipped(words, 6, 40)}"


@handlers.command(
    Intent.BUDGET,
    help="Stop an agent or a plan at a cost or a time",
    describe=_describe,
    details=lambda ctx, command: "",
    targets=lambda ctx, command: [] if command.agent in (None, ALL, NEW) else [ctx.agent(command).tag],
    also=("all",),
)
def budget(ctx: Context, command: Command) -> Reply:
    words = command.text or ""
    if asks_about_it(words) or removes_it(words):
        subject = None if command.agent == ALL else _subjects(ctx, command)[0]
        found = [(one, its) for one, its in in_force(ctx) if subject in (None, its.subject(ctx))]
        if not found:
            return Reply(f"{capitalised(name_of(ctx, subject))} has no budget." if subject else "There are no budgets.")
        return _saying([_standing(ctx, its) if asks_about_it(words) else _remove(ctx, one, its) for one, its in found])
    if (amount := amount_in(words)) is None or amount.size < 0.01:
        raise CrewError(
            f"I can't use “{clipped(words, 6, 40)}” as a budget, so I changed nothing.",
            "Give it in US dollars or as a length of time, such as “five dollars” or “half an hour”.",
        )
    subjects = _subjects(ctx, command)
    lacking = {one.id: why for one in subjects if amount.unit == "dollars" and (why := why_no_cost(ctx, one))}
    lines = [_give(ctx, one, amount) for one in subjects if one.id not in lacking]
    lines += [
        f"{lacking[one.id]}, so I set no budget for {name_of(ctx, one)}. Give it a time instead."
        for one in subjects
        if one.id in lacking
    ]
    notes = [_LAG] * (amount.unit == "dollars" and len(lacking) < len(subjects))
    if isinstance(subjects[0], Plan) and not lacking:
        notes.append("Its agents will be interrupted, but a GLM teammate finishes its task.")
    return _saying(lines, " ".join(notes))


def _saying(lines: list[str], note: str = "") -> Reply:
    headline = first_that_fits(whole := " ".join(lines), lines[0])
    detail = "\n".join(filter(None, [*lines[1:] * (headline != whole), note]))
    return Reply(headline, detail, spoken=as_many_as_fit("", lines, note))


def _subjects(ctx: Context, command: Command) -> list[Agent] | list[Plan]:
    if not command.agent:
        if not ctx.plans.records.open_plans():
            raise CrewError("No plan is running, so I did nothing.", "Start the plan first, and then give it a budget.")
        return [ctx.plans.records.plan(plan_end(ctx, command.project).state["plan"])]
    if command.agent == NEW:
        if not (started := ctx.roster.with_origin(ctx.message.origin)):
            raise CrewError("No agent was started, so I set no budget.")
        return [max(started, key=lambda agent: agent.id)]
    if command.agent != ALL:
        if (agent := ctx.agent(command)).profile.managed:
            raise CrewError(f"{agent.name} works for a plan, which would prompt it again.", "Give the plan a budget.")
        return [agent]
    if agents := ctx.own_agents():
        return agents
    raise UnknownAgent("No agents of your own are running.")


def _give(ctx: Context, subject: Agent | Plan, amount: Amount) -> str:
    """A cost includes what is spent already, unless that would leave nothing. A time counts from now."""
    now = time.time()
    held = (one for one in in_force(ctx) if one[1].unit == amount.unit and one[1].subject(ctx) == subject)
    deferral, old = next(held, (None, None))
    start, size = meter(ctx, subject, amount.unit, now), amount.size
    if old and amount.is_more and not old.spent_at:
        start, size = old.start, old.size + size
    elif amount.unit == "dollars" and not amount.is_more:
        earlier = old.start if old else start - subject.gauges.dollars if isinstance(subject, Agent) else 0
        start = earlier if start - earlier < size else start
    if size > LARGEST[amount.unit]:
        raise LimitExceeded("That budget is too large, so I changed nothing.", "The most is $10,000, or seven days.")
    if deferral:
        ctx.outbox.close_cards(card_of(deferral, "*"), "The budget has been changed.")
        drop(ctx, deferral)
    if isinstance(subject, Agent):
        new, stop = Budget(amount.unit, size, start, agent=subject.id), Command(Intent.INTERRUPT, subject.name)
    else:
        new = Budget(amount.unit, size, start, plan=subject.id)
        stop = Command(Intent.PLAN_PAUSE, project=ctx.crew.projects.get(subject.project_id).name)
    deed = f"{'interrupt' if stop.agent else 'pause'} {name_of(ctx, subject)}"
    defer(ctx, deed, terms_of(ctx, [stop]), Condition(KIND, new.words(ctx, now), asdict(new)))
    if amount.unit == "seconds":
        limit = (
            f"in {new.said(start + size - now)}, {spoken_time(start + size, now, ctx.settings.zone)}, if still at work"
        )
    elif (used := new.used(ctx, now)) >= 0.005:
        limit = f"at {new.said(size)}, of which {new.said(used)} is spent"
    else:
        limit = f"after {new.said(size)} from now"
    return f"I'll {deed} {limit}.{_carry_on(ctx, old) if old else ''}"


def _carry_on(ctx: Context, old: Budget) -> str:
    """Only work that the budget itself cut short. What comes of it is told as for any prompt or resume."""
    subject = old.subject(ctx)
    if old.cut_short and isinstance(subject, Plan):
        ctx.plans.resume(subject, ctx.origin)
    elif old.cut_short and isinstance(subject, Agent) and subject.is_live:
        ctx.agents.tell(subject, CARRY_ON, ctx.origin)
        return f" I'm telling {subject.name} to carry on."
    return ""


def _standing(ctx: Context, its: Budget) -> str:
    if (used := its.used(ctx, time.time())) >= its.size:
        return f"{capitalised(its.title(ctx))} is spent."
    return f"{capitalised(its.title(ctx))} has {its.said(its.size - used)} left."


def _remove(ctx: Context, deferral: Deferral, its: Budget) -> str:
    drop(ctx, deferral)
    return f"{capitalised(its.title(ctx))} is removed.{_carry_on(ctx, its)}"


def _of_button(ctx: Context, arguments: Arguments) -> tuple[Deferral, Budget]:
    if found := [one for one in in_force(ctx) if one[0].id == arguments["budget"]]:
        return found[0]
    raise RequestClosed("That budget has been changed since, or has ended.")


@handlers.button("budget.more")
def _more(ctx: Context, arguments: Arguments) -> Reply:
    _, its = _of_button(ctx, arguments)
    return _saying([_give(ctx, its.subject(ctx), Amount(its.unit, arguments["size"], is_more=True))])


@handlers.button("budget.remove")
def _no_limit(ctx: Context, arguments: Arguments) -> Reply:
    return _saying([_remove(ctx, *_of_button(ctx, arguments))])
