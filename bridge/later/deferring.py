"""Putting commands off: what they are bound to, their place in a chain, and the words for them."""

import time
from collections.abc import Sequence
from dataclasses import asdict, replace

from bridge.conversation.confirming import bound_call, describe
from bridge.conversation.context import Context
from bridge.later.conditions import UNNAMED, awaited, is_busy, watching
from bridge.later.deferrals import Condition, Deferral, Deferrals, Json
from bridge.wording.phrases import clipped, duration, listed, spoken_time
from core.agents import Agent
from core.agents.agents import LONGEST_PROMPT
from core.errors import CrewError, LimitExceeded
from intents import ALL, RISKY, Command, Intent, Trigger
from intents.commands import NEW

MOST_WAITING = 50
_SOON_SECONDS = 3600


def terms_of(ctx: Context, commands: Sequence[Command], *, recurs: bool = False) -> Json:
    """A named agent stays that agent, even if it is resumed. A risky command is bound as its confirmation would be."""
    if any(len(command.text or "") > LONGEST_PROMPT for command in commands):
        raise LimitExceeded("That is too long for one prompt.", f"The limit is {LONGEST_PROMPT:,} characters.")
    commands = [replace(command, when=None, trigger=None, awaited=None) for command in commands]
    names = {name for command in commands for name in (command.agent, command.to) if name and name not in (ALL, NEW)}
    # "Every night, stop everything" means whatever is running that night.
    risky = [one for one in commands if one.intent in RISKY and not (recurs and one.agent in (None, ALL))]
    return {
        "commands": [asdict(command) for command in commands],
        "agents": {name: holder_of(ctx, name) for name in names},
        "risky": bound_call(ctx, risky).arguments if risky else None,
    }


def holder_of(ctx: Context, name: str) -> int:
    return ctx.live_or_ended(Command(Intent.READ, name)).id


def defer(ctx: Context, deed: str, terms: Json, condition: Condition, said_at: float | None = None) -> Deferral:
    """`terms` come from `terms_of`. A turn that has ended since `said_at` counts."""
    deferrals, follows = Deferrals(ctx.crew), None
    if len(waiting := deferrals.open()) >= MOST_WAITING:
        raise LimitExceeded(f"{MOST_WAITING} commands are waiting already.", "Say “what's queued”, and cancel some.")
    if condition.kind == Trigger.AGENT:
        follows = next((one for one in reversed(waiting) if _leads_to(ctx, one, condition.state)), None)
        if follows and follows.recurs:
            raise CrewError("I can't chain a command onto one that repeats, so I did nothing.")
        state = condition.state if follows else with_new_agent(ctx, condition.state)
        # What this very message has told the agent is still to come.
        is_ahead = said_at is None or any(is_busy(ctx, agent) for agent in awaited(ctx, state))
        since = ctx.crew.events.last_id_at(time.time() if is_ahead else said_at or 0)
        words = condition.words + " with that" * bool(follows and follows.origin == ctx.origin and state["agent"])
        condition = replace(condition, words=words, state=watching(ctx, state, since))
    return deferrals.add(ctx.message.origin, deed, terms, condition, follows.id if follows else None)


def _leads_to(ctx: Context, earlier: Deferral, state: Json) -> bool:
    """Whether it will start the turn that is meant. A prompt for tomorrow is not meant, while the agent works."""
    is_same_message = earlier.origin == ctx.origin
    if state["agent"] is None:
        return is_same_message and any(command.intent is Intent.CREATE for command in earlier.commands)
    if state["agent"] == ALL:
        return False
    agent: Agent = ctx.roster.get(state["agent"])
    is_prompted = earlier.terms["agents"].get(agent.name) == agent.id and any(
        agent.name == (one.agent if one.intent in (Intent.TELL, Intent.COMPACT) else one.to) for one in earlier.commands
    )
    is_unrelated = earlier.kind == Trigger.TIME and (earlier.recurs or is_busy(ctx, agent))
    return is_prompted and (is_same_message or not is_unrelated)


def with_new_agent(ctx: Context, state: Json) -> Json:
    """For "start an agent, and when it's done", once there is one."""
    if state["agent"] is not None:
        return state
    return {**state, "agent": max((agent.id for agent in ctx.roster.with_origin(ctx.message.origin)), default=None)}


def deed_of(ctx: Context, commands: Sequence[Command]) -> str:
    def one(command: Command) -> str:
        if command.intent is Intent.NOTIFY:
            return "let you know"
        deed = (
            f"tell {'everyone' if command.agent == ALL else command.agent}" if command.intent is Intent.TELL else None
        )
        is_quoted = command.text and not ctx.handlers.commands[command.intent].details
        return (deed or describe(ctx, [command])) + (f": {quoted(ctx, command.text or '')}" if is_quoted else "")

    return listed([one(command) for command in commands])


def quoted(ctx: Context, text: str) -> str:
    # Cleaned first, since a secret that is cut short would not be recognised.
    return f"“{clipped(ctx.notifier.redactor.clean(text), 10, 100).rstrip('.')}”"


def when_of(ctx: Context, condition: Condition) -> str:
    if isinstance(agent_id := condition.state.get("agent"), int):
        return condition.words.replace(UNNAMED, ctx.roster.get(agent_id).name)
    if "at" not in condition.state:
        return condition.words
    now, at = time.time(), condition.state["at"]
    clock = spoken_time(at, now, ctx.settings.zone)
    if condition.words:
        return f"{condition.words} ({'next ' * ('schedule' in condition.state)}{clock})"
    ahead = round(at - now) if at - now < 55 else round((at - now) / 60) * 60
    return f"in {duration(ahead)}, {clock}" if 0 < ahead <= _SOON_SECONDS else clock
