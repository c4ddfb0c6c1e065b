"""What a command can wait for. Each check goes by the store and the clock alone, so it can be run at any point.

For a new kind, write a function under `@check`, and pass a `Condition` of that kind to `deferring.defer`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bridge.conversation.context import Context
from bridge.later.deferrals import Condition, Deferral, Json
from bridge.times import Schedule, read_moment
from bridge.wording.agents import failure
from bridge.wording.phrases import aloud, clipped, count, listed
from bridge.wording.plans import plan_name
from bridge.wording.summary import closing_question
from core import events
from core.agents import Agent, State
from core.agents.follower import COMPACTING
from core.agents.orders import Kind, Stage
from core.errors import CrewError
from core.health.limit_stops import SPENT_PERCENT
from core.plans.board import PlanStatus, TaskStatus
from core.store.event_log import StoredEvent
from intents import ALL, Command, Trigger
from intents.queue import awaited_together
from intents.times import UnreadableTime

UNNAMED = "that agent"
_OF_A_TURN = (events.AgentWorking, events.AgentIdle, events.AgentEnded, events.TurnFinished, events.TurnFailed)
_REQUEST = re.compile(
    r"(?i)\b(?:(?:let me know|tell me) (?:how|which|whether|what)|please (?:confirm|advise|provide|choose|clarify)"
    r"|waiting (?:for|on) your?|I(?:['’]ll)? need (?:you to|your))\b"
)
_ENDING_CHARACTERS = 300


@dataclass(frozen=True)
class Due:
    why: str = ""
    """Such as "Alex is done"."""
    at: float | None = None
    """When it fell due. If that is long past, the person is asked first."""


@dataclass(frozen=True)
class Doubt:
    """It did not go as the person expected, so they are asked."""

    why: str
    holds: bool = True
    """Otherwise it can still fall due while the question is open."""
    agent_id: int | None = None


Verdict = Due | Doubt | float | None
"""A number is the time at which to look again."""
Check = Callable[[Context, Deferral, float], Verdict]
CHECKS: dict[str, Check] = {}


def check(kind: str) -> Callable[[Check], Check]:
    """It runs in a transaction, and may change the deferral's state or say something."""
    return lambda function: CHECKS.setdefault(kind, function)


def condition_of(ctx: Context, command: Command, said_at: float) -> Condition:
    match command.trigger:
        case Trigger.TIME:
            return _at_a_time(ctx, command.when or "", said_at)
        case Trigger.AGENT:
            return turn_end(ctx, command.awaited)
        case Trigger.PLAN:
            return plan_end(ctx, command.awaited)
        case Trigger.LIMIT:
            return Condition(Trigger.TIME, "when the limit resets", {"at": _reset_time(ctx, said_at)})
    if names := awaited_together(command.when or "", ctx.world()):
        state = {"agent": ALL, "among": [ctx.roster.named(name).id for name in names]}
        return Condition(Trigger.AGENT, f"when {listed(names)} {'are' if names[1:] else 'is'} done", state)
    raise CrewError(
        f"I can't judge “{clipped(command.when or '', 10, 80)}”, so I did nothing.",
        "I can wait for an agent's next finished turn, a plan, a time, or the usage limit's reset.",
    )


def _at_a_time(ctx: Context, words: str, now: float) -> Condition:
    try:
        moment = read_moment(words, now, ctx.settings.zone)
    except UnreadableTime as error:
        raise CrewError(f"I can't use “{clipped(words, 10, 80)}”, so I did nothing.", str(error)) from None
    if not isinstance(moment, Schedule):
        return Condition(Trigger.TIME, "", {"at": moment})
    state = {"at": moment.next_after(now, ctx.settings.zone), "schedule": moment.to_json()}
    return Condition(Trigger.TIME, moment.description, state)


def _reset_time(ctx: Context, now: float) -> float:
    """Of the limit that is in the way, or else of the next to reset."""
    ahead = {limit.resets_at: limit for limit in ctx.agents.limits() if limit.resets_at and limit.resets_at > now}
    blocking = [at for at, limit in ahead.items() if limit.percent_used >= SPENT_PERCENT]
    blocking += [stop.resets_at for stop in ctx.crew.health.limit_stops.all() if stop.resets_at]
    if resets_at := max((at for at in blocking if at > now), default=None) or min(ahead, default=None):
        return resets_at
    raise CrewError("I don't know when the limit resets, so I did nothing.", "Say it again with a time.")


@check(Trigger.TIME)
def _has_come(ctx: Context, deferral: Deferral, now: float) -> Verdict:
    at: float = deferral.state["at"]
    return Due("" if deferral.recurs or not deferral.words else "The limit has reset", at) if at <= now else at


@check("damaged")
def _may_have_been_done(ctx: Context, deferral: Deferral, now: float) -> Verdict:
    return Doubt("My database was damaged, and this may have been done already")


def plan_end(ctx: Context, project: str | None) -> Condition:
    running = ctx.plans.records.open_plans()
    plans = [plan for plan in running if project in (None, ctx.crew.projects.get(plan.project_id).name)]
    if len(plans) != 1:
        where = f" in {aloud(project)}" if project else ""
        cure = "Say it again with the project's name." if plans and not project else ""
        raise CrewError(f"{'Several plans are' if plans else 'No plan is'} running{where}, so I did nothing.", cure)
    return Condition(Trigger.PLAN, f"when the {plan_name(ctx.crew, plans[0])} is done", {"plan": plans[0].id})


@check(Trigger.PLAN)
def _plan_is_done(ctx: Context, deferral: Deferral, now: float) -> Verdict:
    plan = ctx.plans.records.plan(deferral.state["plan"])
    name = f"The {plan_name(ctx.crew, plan)}"
    if plan.status is not PlanStatus.COMPLETED:
        return Doubt(f"{name} was cancelled") if plan.status is PlanStatus.CANCELLED else None
    tasks = ctx.plans.records.board(plan.id).own_tasks()
    if undone := sum(task.skipped or task.status is not TaskStatus.COMPLETED for task in tasks):
        return Doubt(f"{name} has ended with {count(undone, 'task')} not done")
    return Due(f"{name} is done")


def turn_end(ctx: Context, name: str | None) -> Condition:
    """With no name, it waits for the agent that the link before it starts."""
    agent = ctx.roster.named(name) if name and name != ALL else None
    who = "everyone" if name == ALL else name or UNNAMED
    return Condition(Trigger.AGENT, f"when {who} is done", {"agent": agent.id if agent else name})


def watching(ctx: Context, state: Json, since: int) -> Json:
    """Only the events after `since` count. `expects` is what the agent is at: a turn, something else, or nothing.

    `prompted_by` is the origin of the prompt whose turn is meant, if there is one.
    """
    busy = [agent for agent in awaited(ctx, state) if is_busy(ctx, agent)]
    has_a_turn = any(
        (agent.is_mid_task and agent.activity != COMPACTING)
        or any(order.kind is Kind.PROMPT for order in ctx.agents.orders.waiting(agent))
        for agent in busy
    )
    given = [order.origin for agent in busy for order in ctx.agents.orders.waiting(agent) if order.kind is Kind.PROMPT]
    if ctx.origin in given and state["agent"] != ALL:
        state = {**state, "prompted_by": ctx.origin}
    return {**state, "since": since, "expects": "turn" if has_a_turn else "rest" if busy else None}


def awaited(ctx: Context, state: Json) -> list[Agent]:
    if "among" in state:
        return [ctx.roster.get(agent_id) for agent_id in state["among"]]
    if state["agent"] == ALL:
        return ctx.own_agents()
    return [ctx.roster.get(state["agent"])] if state["agent"] else []


def is_busy(ctx: Context, agent: Agent) -> bool:
    return agent.is_live and (agent.state is not State.IDLE or bool(agent.ending or ctx.agents.orders.waiting(agent)))


@check(Trigger.AGENT)
def _agent_is_done(ctx: Context, deferral: Deferral, now: float) -> Verdict:
    state, agents = deferral.state, awaited(ctx, deferral.state)
    is_all = state["agent"] == ALL and "among" not in state
    has_a_plan = is_all and any(plan.status is PlanStatus.RUNNING for plan in ctx.plans.records.open_plans())
    if has_a_plan or any(is_busy(ctx, agent) for agent in agents):
        return None
    ends = [end for agent in agents if (end := _how_it_ended(ctx, agent, state["since"]))]
    if doubts := [end for end in ends if isinstance(end, Doubt)]:
        return doubts[0]
    for agent in agents if ends else ():
        if ctx.agents.orders.at(agent, Stage.PAUSED):
            return Doubt(f"A message for {agent.name} is still held", holds=False)
        if (origin := state.get("prompted_by")) and not ctx.agents.orders.has_got(agent, origin):
            return Doubt(f"{agent.name} never got the prompt before this")
    who = "Everyone" if is_all else listed([agent.name for agent in agents]) if agents else "That agent"
    who += " are" if agents[1:] and not is_all else " is"
    if ends or state["expects"] == "rest":
        return Due(f"{who} done", max((end.at for end in ends if isinstance(end, Due) and end.at), default=None))
    return Doubt(f"{who} idle, and I saw no turn finish", holds=False) if state["expects"] else None


def _how_it_ended(ctx: Context, agent: Agent, since: int) -> Due | Doubt | None:
    recent = ctx.crew.events.latest_of(agent.id, [one.kind for one in _OF_A_TURN], since, limit=6)
    recent = [one for one in recent if one.kind != events.AgentIdle.kind or one.data.get("interrupted")]
    if recent and recent[0].kind == events.AgentEnded.kind:
        before = _judged(ctx, agent, recent[1]) if recent[1:] else None
        return before if isinstance(before, Due) else Doubt(f"{agent.name} has ended without finishing a turn")
    return _judged(ctx, agent, recent[0]) if recent else None


def _judged(ctx: Context, agent: Agent, last: StoredEvent) -> Due | Doubt | None:
    """After a question or a failure, the next turn is the same work. After an interrupt, it may be anything."""
    if last.kind == events.AgentIdle.kind:
        return Doubt(f"{agent.name} was interrupted", agent_id=agent.id)
    if failed := last.as_a(events.TurnFailed):
        return Doubt(failure(ctx.crew, agent, failed.error).rstrip("."), holds=False, agent_id=agent.id)
    if (finished := last.as_a(events.TurnFinished)) is None:
        return None
    if (turn := ctx.agents.turns.get(finished.turn_id or 0)) and _ends_by_asking(turn.text):
        return Doubt(f"{agent.name} ended with a question", holds=False, agent_id=agent.id)
    if finished.background:
        left = f"{agent.name} left {count(finished.background, 'task')} running in the background"
        return Doubt(left, holds=False, agent_id=agent.id)
    # An event is recorded late when the service has been down.
    return Due(at=min(last.at, agent.active_at or last.at))


def _ends_by_asking(answer: str) -> bool:
    last_paragraph = answer.rstrip()[-_ENDING_CHARACTERS:].rpartition("\n\n")[2]
    return bool(closing_question(answer, 25) or _REQUEST.search(last_paragraph))
