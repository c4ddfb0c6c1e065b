"""A budget is a deferred interrupt, or a plan's pause, that waits for a cost or a time. It warns first."""

from dataclasses import asdict, dataclass, replace

from bridge.conversation import roll_calls
from bridge.conversation.context import Context
from bridge.conversation.questions import DECLINE, yes_no_question
from bridge.later.conditions import Verdict, check, is_busy
from bridge.later.deferrals import Deferral, Deferrals, Stage
from bridge.later.firing import card_of
from bridge.messages.message import Kind
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import capitalised, dollars, duration
from bridge.wording.plans import plan_name
from core.agents import Agent, Reason
from core.agents.follower import COMPACTING
from core.plans.board import PlanStatus
from core.plans.records import Plan
from intents import Intent
from intents.budgets import Unit

KIND = "budget"
WARNS_AT = 0.8
LOOK_SECONDS = 2
# The last reading of a turn follows its end.
_SETTLING_SECONDS = 10
_AWAITS_A_RESUME_SECONDS = 86400


@dataclass(frozen=True)
class Budget:
    unit: Unit
    size: float
    start: float
    """The meter's reading from which it counts."""
    agent: int | None = None
    plan: int | None = None
    is_warned: bool = False
    spent_at: float | None = None
    """When it last acted on being spent."""
    cut_short: bool = False

    def subject(self, ctx: Context) -> Agent | Plan:
        return ctx.roster.get(self.agent) if self.agent else ctx.plans.records.plan(self.plan or 0)

    def used(self, ctx: Context, now: float) -> float:
        return meter(ctx, self.subject(ctx), self.unit, now) - self.start

    def said(self, size: float) -> str:
        return dollars(size) if self.unit == "dollars" else duration(round(size, -1) if size > 60 else size)

    def title(self, ctx: Context) -> str:
        return f"{name_of(ctx, self.subject(ctx))}'s budget of {self.said(self.size)}"

    def words(self, ctx: Context, now: float) -> str:
        """For the queue."""
        if self.spent_at:
            return f"since {self.title(ctx)} is spent, if work starts again"
        return f"when {self.title(ctx)} is spent ({self.said(max(self.size - self.used(ctx, now), 0))} left)"


def name_of(ctx: Context, subject: Agent | Plan) -> str:
    return subject.name if isinstance(subject, Agent) else f"the {plan_name(ctx.crew, subject)}"


def meter(ctx: Context, subject: Agent | Plan, unit: Unit, now: float) -> float:
    if unit == "seconds":
        return now
    return sum(agent.gauges.dollars_ever for agent in _agents_of(ctx, subject))


def _agents_of(ctx: Context, subject: Agent | Plan) -> list[Agent]:
    return [subject] if isinstance(subject, Agent) else list(map(ctx.roster.get, ctx.plans.records.agent_ids(subject)))


def why_no_cost(ctx: Context, subject: Agent | Plan) -> str:
    """Empty if its cost can be read."""
    kind = ctx.agents.kind_of(subject) if isinstance(subject, Agent) else ctx.agents.kinds.default
    if not kind.reports_cost:
        return f"{kind.title} reports no cost"
    if isinstance(subject, Agent) and subject.profile.glm:
        return "GLM reports no cost"
    return "An adopted session reports no cost" if isinstance(subject, Agent) and subject.profile.adopted else ""


def in_force(ctx: Context) -> list[tuple[Deferral, Budget]]:
    return [(one, Budget(**one.state)) for one in Deferrals(ctx.crew).open() if one.kind == KIND]


@check(KIND)
def _watch(ctx: Context, deferral: Deferral, now: float) -> Verdict:
    """It acts for itself, and never falls due: one that is found late must stop the work, and not ask whether to."""
    budget = Budget(**deferral.state)
    subject, used = budget.subject(ctx), budget.used(ctx, now)
    is_at_work = is_busy(ctx, subject) if isinstance(subject, Agent) else _would_go_on(ctx, subject)
    is_past_its_time = budget.unit == "seconds" and used >= budget.size
    if _is_over(subject, now) or (is_past_its_time and _has_lapsed(budget, subject, is_at_work)):
        return _end(ctx, deferral)
    if budget.unit == "dollars" and (why := why_no_cost(ctx, subject)):
        return _end(ctx, deferral, f"{why}, so I can no longer keep to {budget.title(ctx)}.")
    if budget.spent_at and _has_begun_again(subject, budget.spent_at):
        if _by_a_person(ctx, subject, budget.spent_at):
            headline = f"{capitalised(budget.title(ctx))} was spent, and you have gone on, so there is no limit now."
            return _end(ctx, deferral, headline)
        budget = replace(budget, spent_at=None)
    if used >= budget.size and not budget.spent_at:
        budget = replace(budget, spent_at=now, cut_short=is_at_work, is_warned=True)
        _stop(ctx, deferral, budget, used)
    elif used >= budget.size * WARNS_AT and not budget.is_warned and (is_at_work or budget.unit == "dollars"):
        budget = replace(budget, is_warned=True)
        _warn(ctx, deferral, budget, used)
    if (asdict(budget), words := budget.words(ctx, now)) != (deferral.state, deferral.words):
        Deferrals(ctx.crew).note(deferral, state=asdict(budget), words=words)
    if budget.unit == "seconds":
        return next((at for part in (WARNS_AT, 1) if (at := budget.start + budget.size * part) > now), None)
    is_settling = isinstance(subject, Agent) and now - subject.since < _SETTLING_SECONDS
    return now + LOOK_SECONDS if is_at_work or is_settling else None


def _would_go_on(ctx: Context, plan: Plan) -> bool:
    is_unfinished = plan.resumes_at or plan.waits_for_quota or ctx.plans.runs_of_busy_agents(plan)
    return plan.status is PlanStatus.RUNNING or bool(is_unfinished)


def _is_over(subject: Agent | Plan, now: float) -> bool:
    if isinstance(subject, Plan):
        return subject.status in (PlanStatus.COMPLETED, PlanStatus.CANCELLED)
    may_come_back = subject.reason in (Reason.DIED, Reason.STOPPED) and now - subject.since < _AWAITS_A_RESUME_SECONDS
    return not (subject.is_live or may_come_back)


def _has_lapsed(budget: Budget, subject: Agent | Plan, is_at_work: bool) -> bool:
    """The time ran out with nothing to stop. A turn that began afterwards is other work."""
    began = subject.turn_started_at if isinstance(subject, Agent) else None
    return not budget.spent_at and (not is_at_work or (began or 0) > budget.start + budget.size)


def _has_begun_again(subject: Agent | Plan, since: float) -> bool:
    if isinstance(subject, Plan):
        return subject.status is PlanStatus.RUNNING
    return (subject.turn_started_at or 0) > since and subject.activity != COMPACTING


def _by_a_person(ctx: Context, subject: Agent | Plan, since: float) -> bool:
    """And not by something that was lined up before, or that recurs."""
    if isinstance(subject, Plan) or subject.at_desk:
        return True
    message = ctx.inbox.of_origin(subject.origin)
    return message is not None and message.kind is not Kind.DEFERRED and message.received_at > since


def _end(ctx: Context, deferral: Deferral, news: str = "") -> Verdict:
    Deferrals(ctx.crew).move(deferral, Stage.DROPPED)
    ctx.outbox.close_cards(card_of(deferral, "*"), "That budget has ended.")
    if news:
        ctx.announce(Reply(news))
    return None


def _warn(ctx: Context, deferral: Deferral, budget: Budget, used: float) -> None:
    share = f"{int(used / budget.size * 100 + 0.01)} percent used, with {budget.said(budget.size - used)} left"
    more = Button(f"{budget.said(budget.size)} more", _more(deferral, budget))
    ctx.announce(Reply(f"{capitalised(budget.title(ctx))} is {share}.", buttons=(more,), agent_id=budget.agent))


def _stop(ctx: Context, deferral: Deferral, budget: Budget, used: float) -> None:
    """Whether it did stop is told as for any interrupt or pause."""
    subject, more = budget.subject(ctx), budget.said(budget.size)
    at = f", at {budget.said(used)}" if budget.unit == "dollars" else ""
    doing = f", so I'm {'interrupting' if budget.agent else 'pausing it'}" if budget.cut_short else ""
    asking = Reply(
        f"{capitalised(budget.title(ctx))} is spent{at}{doing}. Carry on with {more} more?",
        card=card_of(deferral, str(budget.spent_at)),
        agent_id=budget.agent,
    )
    asking = yes_no_question(asking, (f"{more} more", _more(deferral, budget)), ("No", DECLINE))
    unlimited = Button("No limit", Call("budget.remove", {"budget": deferral.id}), closes=True)
    ctx.outbox.close_cards(card_of(deferral, "*"), "Asked again below.")
    ctx.announce(replace(asking, buttons=(*asking.buttons, unlimited)))
    origin = ctx.origin if ctx.cause and ctx.features.keeps_history else None
    if isinstance(subject, Plan):
        if (names := ctx.plans.interrupt(subject, origin, "Its budget is spent.")) and origin:
            roll_calls.begin(ctx, Intent.INTERRUPT, dict.fromkeys(names, roll_calls.Fate.SILENT))
    elif budget.cut_short and not subject.ending:
        ctx.agents.interrupt(subject, origin)


def _more(deferral: Deferral, budget: Budget) -> Call:
    return Call("budget.more", {"budget": deferral.id, "size": budget.size})
