"""The troubles that can be read straight from the store."""

from collections.abc import Iterator, Sequence

from core.agents import Agents, Reason, State
from core.health.limit_stops import SPENT_PERCENT, LimitStop
from core.health.troubles import Trouble, TroubleKind

CONTEXT_MARKS = (80, 95)
NEAR_LIMIT_PERCENT = 80


def deaths(agents: Agents) -> Iterator[Trouble]:
    for agent in agents.roster.resumable():
        if agent.reason is Reason.DIED and not agent.profile.managed:
            yield Trouble(f"died:{agent.tag}", TroubleKind.DIED, agent.since, agent.id)


def long_waits(agents: Agents, now: float, patience: float) -> Iterator[Trouble]:
    for agent in agents.roster.live():
        if agent.state is not State.WAITING:
            continue
        # A menu that the person left open in an idle agent holds nothing up.
        blocks_work = agent.reason is not Reason.DIALOG or agent.is_mid_task or not agent.ready_at
        if now - agent.since >= patience and (blocks_work or agents.orders.unfinished(agent)):
            yield Trouble(f"waiting:{agent.tag}:{agent.since}", TroubleKind.WAITING, agent.since, agent.id)


def full_contexts(agents: Agents, now: float) -> Iterator[Trouble]:
    for agent in agents.roster.live():
        milder = None
        for mark in CONTEXT_MARKS:
            if (context := agent.context) and context.percent_used >= mark:
                key = f"context:{agent.session_id}:{mark}"
                yield Trouble(key, TroubleKind.CONTEXT, now, agent.id, {"percent": context.percent_used}, milder)
                milder = key


def spent_limits(agents: Agents, stops: Sequence[LimitStop], now: float) -> Iterator[Trouble]:
    """An agent that ran into the limit has said so itself, which leaves only the reset to tell."""
    is_hit = False
    for limit in agents.limits():
        if (limit.resets_at and limit.resets_at <= now) or limit.percent_used < NEAR_LIMIT_PERCENT:
            continue
        data = {"window": limit.window, "percent": round(limit.percent_used), "resets_at": limit.resets_at}
        yield (near := Trouble(f"limit:{limit.window}:near", TroubleKind.LIMIT_NEAR, now, None, data))
        if limit.percent_used >= 100 or (stops and limit.percent_used >= SPENT_PERCENT):
            is_hit = True
            yield Trouble(f"limit:{limit.window}:hit", TroubleKind.LIMIT_HIT, now, None, data, near.key, bool(stops))
    resets = [stop.resets_at for stop in stops if stop.resets_at and stop.resets_at > now]
    if resets and not is_hit:
        unnamed = {"window": None, "resets_at": max(resets)}
        yield Trouble("limit:hit", TroubleKind.LIMIT_HIT, now, None, unnamed, is_known=True)
