"""Troubles that come together make one message, with the button that cures each."""

from collections.abc import Iterator

from bridge.commands.status import doing, way_to_answer
from bridge.commands.usage import WINDOWS
from bridge.conversation.confirming import command_button
from bridge.conversation.context import Context
from bridge.messages.reply import Button, Reply
from bridge.wording.phrases import aloud, count, duration, first_that_fits, some_of, spoken_time
from core.health import Trouble, TroubleKind, TroubleNews
from intents import Command, Intent

MOST_BUTTONS = 12
_CURES = {
    TroubleKind.DIED: {"Resume": Intent.RESUME},
    TroubleKind.STALLED: {"Screen": Intent.SCREEN, "Interrupt": Intent.INTERRUPT},
    TroubleKind.CONTEXT: {"Compact": Intent.COMPACT},
}


def ping(ctx: Context, news: TroubleNews, now: float, *, was_held: bool) -> Reply:
    sentences = [*(began(ctx, one, now) for one in news.current), *(_ended(ctx, one) for one in news.cleared)]
    sentences = list(dict.fromkeys(sentences))
    opening = "While I was quiet: " if was_held else ""
    whole = opening + " ".join(sentences)
    dead = [_name(ctx, trouble) for trouble in news.current if trouble.kind is TroubleKind.DIED]
    first, rest = (f"{some_of(dead, 'agent')} died.", len(dead)) if len(dead) > 1 else (sentences[0], 1)
    more = f" And {count(len(sentences) - rest, 'more thing')}." if len(sentences) > rest else ""
    headline = first_that_fits(whole, opening + first + more)
    concerned = {trouble.agent_id for trouble in news.current} - {None}
    resuming = [Command(Intent.RESUME, name) for name in dead]
    resume_all = [command_button(ctx, "Resume all", *resuming)] if len(dead) > 2 else []
    return Reply(
        headline,
        "" if headline == whole else "\n".join(sentences),
        buttons=(*resume_all, *cures(ctx, news.current, name_agents=len(concerned) > 1))[:MOST_BUTTONS],
        silent=not news.current and all(trouble.kind is TroubleKind.STALLED for trouble in news.cleared),
    )


def began(ctx: Context, trouble: Trouble, now: float) -> str:
    data, lasted = trouble.data, duration(now - trouble.since)
    agent = ctx.crew.agents.roster.get(trouble.agent_id) if trouble.agent_id else None
    resets = f" It resets {spoken_time(data['resets_at'], now, ctx.settings.zone)}." if data.get("resets_at") else ""
    match trouble.kind:
        case TroubleKind.DIED if agent:
            return f"{agent.name} died in {aloud(agent.project)}."
        case TroubleKind.WAITING if agent:
            return f"{agent.name} has waited {lasted}, and {doing(ctx, agent)}."
        case TroubleKind.STALLED if agent:
            return f"{agent.name} has shown no sign of progress for {lasted}."
        case TroubleKind.CONTEXT if agent:
            return f"{agent.name}'s context is {data['percent']} percent full."
        case TroubleKind.LIMIT_NEAR:
            return f"You have used {data['percent']} percent of the {_window(trouble)} limit.{resets}"
        case TroubleKind.LIMIT_HIT:
            return f"You have hit the {_window(trouble)} limit.{resets}"
        case TroubleKind.DISK:
            return f"The disk is nearly full: {data['megabytes']:,} megabytes left."
    return "GLM is unreachable." if data["fault"] == "unreachable" else f"GLM can't be used: {data['fault']}."


def cures(ctx: Context, troubles: list[Trouble], *, name_agents: bool) -> Iterator[Button]:
    for trouble in troubles:
        if trouble.kind is TroubleKind.WAITING:
            yield from way_to_answer(ctx, ctx.crew.agents.roster.get(trouble.agent_id or 0))
        for label, intent in _CURES.get(trouble.kind, {}).items():
            name = _name(ctx, trouble)
            yield command_button(ctx, f"{label} {name}" if name_agents else label, Command(intent, name))


def _ended(ctx: Context, trouble: Trouble) -> str:
    match trouble.kind:
        case TroubleKind.STALLED:
            return f"{_name(ctx, trouble)} is making progress again."
        case TroubleKind.DISK:
            return "The disk has room again."
        case TroubleKind.GLM:
            return "GLM is reachable again."
    return f"The {_window(trouble)} limit has reset."


def _name(ctx: Context, trouble: Trouble) -> str:
    return ctx.crew.agents.roster.get(trouble.agent_id or 0).name


def _window(trouble: Trouble) -> str:
    return WINDOWS.get(trouble.data["window"], "usage")
