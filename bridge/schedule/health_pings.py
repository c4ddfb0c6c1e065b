"""Health pings: troubles that come together make one message, with the button that cures each."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from bridge.conversation.confirming import command_button, way_to_answer
from bridge.conversation.context import Context
from bridge.messages.reply import Button, Reply
from bridge.schedule.timetable import Timetable
from bridge.times import read_schedule
from bridge.wording.agents import WINDOWS, doing, doing_in_full, on_task
from bridge.wording.phrases import aloud, count, duration, first_that_fits, some_of, spoken_time, time_of_day
from bridge.wording.voice_notes import as_many_as_fit
from core.agents import State
from core.health import Trouble, TroubleKind, TroubleNews
from intents import Command, Intent

MOST_BUTTONS = 12
_CURES = {
    TroubleKind.DIED: {"Resume": Intent.RESUME},
    TroubleKind.STALLED: {"Screen": Intent.SCREEN, "Interrupt": Intent.INTERRUPT},
    TroubleKind.CONTEXT: {"Compact": Intent.COMPACT},
}


def send_health_ping(ctx: Context, now: float, *, is_quiet: bool) -> None:
    store, troubles = ctx.crew.store, ctx.crew.health.troubles
    news, was_held = troubles.news(now), store.fact("pings_held", False)
    with store.transaction():
        if news and not is_quiet:
            ctx.announce(_ping(ctx, news, now, was_held=was_held))
            troubles.mark_told(news, now)
        if (is_held := is_quiet and bool(news or was_held)) != was_held:
            store.set_fact("pings_held", is_held)


def _ping(ctx: Context, news: TroubleNews, now: float, *, was_held: bool) -> Reply:
    rebooted = _reboots(ctx, news)
    begun = (rebooted.get(one.data.get("rebooted", "")) or _began(ctx, one, now) for one in news.current)
    # That a host has rebooted says that it is back.
    over = (one for one in news.cleared if one.kind is TroubleKind.DISK or one.data.get("host") not in rebooted)
    sentences = [*begun, *(_ended(ctx, one) for one in over)]
    sentences = list(dict.fromkeys(sentences))
    opening = "While I was quiet: " if was_held else ""
    whole = opening + " ".join(sentences)
    dead = [_name(ctx, trouble) for trouble in news.current if trouble.kind is TroubleKind.DIED]
    first, rest = (
        (f"{some_of(dead, 'agent')} died.", len(dead)) if len(dead) > 1 and not rebooted else (sentences[0], 1)
    )
    more = f" And {count(len(sentences) - rest, 'more thing')}." if len(sentences) > rest else ""
    headline = first_that_fits(whole, opening + first + more)
    concerned = {trouble.agent_id for trouble in news.current} - {None}
    work = {one.agent_id: said for one in news.current if (said := _its_work(ctx, one))}
    lost = (one.data for one in news.current if one.kind is TroubleKind.OUT_OF_REACH)
    causes = [f"{data['cause']} {data['cure']}".strip() for data in lost]
    resuming = [Command(Intent.RESUME, name) for name in dead]
    resume_all = [command_button(ctx, "Resume all", *resuming)] if len(dead) > 2 else []
    return Reply(
        headline,
        "\n".join([*(sentences if headline != whole else ()), *work.values(), *causes]),
        spoken=as_many_as_fit(opening.strip(), [*sentences, *work.values()], rest="There is more in the chat."),
        buttons=(*resume_all, *_cures(ctx, news.current, name_agents=len(concerned) > 1))[:MOST_BUTTONS],
        silent=not news.current and all(trouble.kind is TroubleKind.STALLED for trouble in news.cleared),
    )


def _reboots(ctx: Context, news: TroubleNews) -> dict[str, str]:
    """A sentence for each host."""
    names = defaultdict(list)
    for trouble in news.current:
        if host := trouble.data.get("rebooted"):
            names[host].append(_name(ctx, trouble))
    return {host: f"{host} has rebooted, which ended {some_of(its, 'agent')}." for host, its in names.items()}


def _began(ctx: Context, trouble: Trouble, now: float) -> str:
    data, lasted = trouble.data, duration(now - trouble.since)
    agent = ctx.roster.get(trouble.agent_id) if trouble.agent_id else None
    resets = f" It resets {spoken_time(data['resets_at'], now, ctx.settings.zone)}." if data.get("resets_at") else ""
    match trouble.kind:
        case TroubleKind.DIED if agent:
            return f"{agent.name} died in {aloud(agent.project)}."
        case TroubleKind.WAITING if agent:
            return f"{agent.name} has waited {lasted}, and {doing(ctx.crew, agent)}."
        case TroubleKind.STALLED if agent:
            return f"{agent.name} has shown no sign of progress for {lasted}."
        case TroubleKind.CONTEXT if agent:
            return f"{agent.name}'s context is {data['percent']} percent full."
        case TroubleKind.LIMIT_NEAR:
            return f"You have used {data['percent']} percent of the {_window(trouble)} limit.{resets}"
        case TroubleKind.LIMIT_HIT:
            return f"You have hit the {_window(trouble)} limit.{resets}"
        case TroubleKind.OUT_OF_REACH:
            names = some_of([one.name for one in ctx.roster.live_on(data["host"])], "agent")
            return f"{data['host']} is out of reach{names and f', with {names} on it'}. I'll keep trying."
        case TroubleKind.DISK:
            return f"{_disk(trouble)} is nearly full: {data['megabytes']:,} megabytes left."
    return "GLM is unreachable." if data["fault"] == "unreachable" else f"GLM can't be used: {data['fault']}."


def _its_work(ctx: Context, trouble: Trouble) -> str:
    """After some hours, a name alone no longer says which work is in trouble."""
    if not trouble.agent_id or not (agent := ctx.roster.get(trouble.agent_id)).task:
        return ""
    if trouble.kind is TroubleKind.WAITING:
        return f"{agent.name} {doing_in_full(ctx.crew, agent, ctx.settings.zone)}."
    return f"{agent.name} {'is' if agent.is_live else 'was'}{on_task(agent)}."


def _cures(ctx: Context, troubles: list[Trouble], *, name_agents: bool) -> Iterator[Button]:
    for trouble in troubles:
        if trouble.kind is TroubleKind.WAITING:
            yield from way_to_answer(ctx, ctx.roster.get(trouble.agent_id or 0))
        for label, intent in _CURES.get(trouble.kind, {}).items():
            name = _name(ctx, trouble)
            yield command_button(ctx, f"{label} {name}" if name_agents else label, Command(intent, name))


def _ended(ctx: Context, trouble: Trouble) -> str:
    match trouble.kind:
        case TroubleKind.STALLED:
            return f"{_name(ctx, trouble)} is making progress again."
        case TroubleKind.DISK:
            return f"{_disk(trouble)} has room again."
        case TroubleKind.OUT_OF_REACH:
            return f"{trouble.data['host']} is back."
        case TroubleKind.GLM:
            return "GLM is reachable again."
    return f"The {_window(trouble)} limit has reset."


def _disk(trouble: Trouble) -> str:
    return f"The disk on {trouble.data['host']}" if "host" in trouble.data else "The disk"


def _name(ctx: Context, trouble: Trouble) -> str:
    return ctx.roster.get(trouble.agent_id or 0).name


def _window(trouble: Trouble) -> str:
    return f"{trouble.data.get('program', '')} {WINDOWS.get(trouble.data['window'], 'usage')}".lstrip()


def all_well_timetable(ctx: Context, now: float) -> Timetable:
    timetable, words = Timetable(ctx.crew.store, "all_well", ctx.settings.zone), ctx.settings.all_well
    if (timetable.entry.source if timetable.entry else None) != words:
        schedule = read_schedule(words, now, ctx.settings.zone) if words else None
        if schedule:
            timetable.set(schedule, now, words)
        elif timetable.entry:
            timetable.clear()
    return timetable


def all_well_reply(ctx: Context, now: float) -> Reply:
    local = datetime.fromtimestamp(now, ctx.settings.zone)
    at = f"{time_of_day(local)} on {local:%A}"
    # A death has been told, and is over.
    troubles = [trouble for trouble in ctx.crew.health.troubles.current() if trouble.kind is not TroubleKind.DIED]
    if troubles:
        detail = "\n".join(_began(ctx, trouble, now) for trouble in troubles)
        return Reply(f"I'm running at {at}, with {count(len(troubles), 'trouble')} still open.", detail, silent=True)
    agents = ctx.roster.live()
    working = sum(agent.state is State.WORKING and not agent.out_of_reach for agent in agents)
    return Reply(
        first_that_fits(f"All is well at {at}: {count(len(agents), 'agent')}, {working} working."), silent=True
    )
