"""A digest, and sending it on its schedule. The headline can be heard in ten seconds, and the rest is to read."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from bridge.conversation.confirming import way_to_answer
from bridge.conversation.context import Context
from bridge.messages.reply import Reply
from bridge.schedule.timetable import Timetable
from bridge.wording.agents import agent_line, doing_in_full, failure, on_task, runs_on
from bridge.wording.hosts import on_host
from bridge.wording.phrases import at_most, count, dollars, first_that_fits, listed, some_of, time_of_day, tokens
from bridge.wording.plans import plans_in_digest
from bridge.wording.summary import spoken_answer, summary
from bridge.wording.teammates import teammates_in_digest
from bridge.wording.voice_notes import READ_THE_REST, as_many_as_fit
from bridge.wording.work import not_asked, not_merged, unlanded_line
from core import events
from core.agents import Agent, State
from core.digest import Digest
from core.machines.survey import Survey
from core.work import Standing, Work

MOST_COMMITS_LISTED = 5
MOST_BUTTONS = 6
MOST_UNLANDED = 10
SUMMARY_WORDS = 35
SPOKEN_WORDS = 40
FEWEST_SPOKEN_WORDS = 18


def digest_reply(ctx: Context, digest: Digest, work: Survey[tuple[Work, Standing]]) -> Reply:
    roster, unlanded = ctx.roster, work.found
    unasked = not_asked(sorted({*digest.missing, *work.missing}))
    stopped = {stoppage.agent_id for stoppage in ctx.crew.health.limit_stops.all() if not stoppage.carries_on}
    in_reach = [agent for agent in roster.live() if not agent.out_of_reach]
    waiting = [agent for agent in in_reach if agent.state is State.WAITING or agent.id in stopped]
    working = [agent.name for agent in in_reach if agent.state is State.WORKING]
    cut_off = [agent.name for agent in roster.live() if agent.out_of_reach]
    finished, failed = digest.count(events.TurnFinished), len(list(_failures(ctx, digest)))
    commits = sum(len(project.commits) for project in digest.projects)
    told = [part for part in (plans_in_digest(ctx.crew, digest), teammates_in_digest(ctx.crew, digest)) if part]
    happened = [
        *([f"{count(finished, 'turn')} finished"] if finished else []),
        *([f"{failed} failed"] if failed else []),
        *(part.summary for part in told),
        *([count(commits, "commit")] if commits else []),
    ]

    def headline(most_names: int, most_things: int) -> str:
        needing = some_of([agent.name for agent in waiting], "agent", most_names)
        sentences = [
            f"{needing} {'needs' if len(waiting) == 1 else 'need'} you." if waiting else "Nobody needs you.",
            f"{_since(digest, ctx.settings.zone)}: {listed(happened[:most_things]) or 'nothing new'}.",
            f"{some_of(working, 'agent', most_names)} still working." if working else "",
            f"{some_of(cut_off, 'agent', most_names)} out of reach." if cut_off else unasked,
        ]
        return " ".join(filter(None, sentences))

    sections = {
        "Needs you": [agent_line(ctx.crew, agent, ctx.settings.zone) for agent in waiting],
        "Finished": list(_finished(ctx, digest)),
        "Failed": list(_failures(ctx, digest)),
        **{part.title: part.lines for part in told},
        "Not merged": at_most(MOST_UNLANDED, [unlanded_line(*one, ctx.settings.zone) for one in reversed(unlanded)]),
        "Projects": [*_projects(digest), *[unasked] * bool(cut_off and unasked)],
        "Agents": [agent_line(ctx.crew, agent, ctx.settings.zone) for agent in roster.live() if agent not in waiting],
        "Spent": list(_spent(digest)),
    }
    opening = first_that_fits(headline(2, 6), headline(1, 3), headline(1, 2))
    return Reply(
        opening,
        "\n\n".join("\n".join([title, *(f"• {line}" for line in lines)]) for title, lines in sections.items() if lines),
        spoken=_spoken(ctx, digest, waiting, [one for one, _ in unlanded], opening),
        reads_on=True,
        buttons=tuple(button for agent in waiting[:MOST_BUTTONS] for button in way_to_answer(ctx, agent)[:1]),
        silent=not (waiting or happened),
        aloud=ctx.settings.voice_digests,
    )


def _spoken(ctx: Context, digest: Digest, waiting: list[Agent], unlanded: list[Work], headline: str) -> str:
    """The headline only counts, so the voice goes on to who needs what, what failed, and what each agent came to."""
    news = [f"{one.name} {doing_in_full(ctx.crew, one, ctx.settings.zone)}." for one in waiting]
    news += _failures(ctx, digest)
    words = (SPOKEN_WORDS - len(" ".join(news).split())) // max(len(digest.finished), 1)
    for event in digest.finished:
        agent, turn = ctx.roster.get(event.agent_id), ctx.agents.turns.get(event.turn_id or 0)
        said = spoken_answer(turn.text, words) if turn and words >= FEWEST_SPOKEN_WORDS else ""
        news.append(f"{agent.name}: {said}" if said else f"{agent.name} finished a turn{on_task(agent)}.")
    news += [not_merged(unlanded)] if unlanded else []
    return as_many_as_fit(headline, news, rest=READ_THE_REST) if news else ""


def _since(digest: Digest, zone: ZoneInfo) -> str:
    if digest.start.at is None:
        return "So far"
    then, now = (datetime.fromtimestamp(at or 0, zone) for at in (digest.start.at, digest.end.at))
    if (days := (now.date() - then.date()).days) == 0:
        return f"Since {time_of_day(then)}"
    day = "yesterday" if days == 1 else f"{then:%A}" if days < 7 else f"{then.day} {then:%B}"
    return f"Since {day} at {time_of_day(then)}"


def _finished(ctx: Context, digest: Digest) -> Iterator[str]:
    for event in digest.finished:
        agent, turn = ctx.roster.get(event.agent_id), ctx.agents.turns.get(event.turn_id or 0)
        last = f": {said}" if turn and (said := summary(turn.text, SUMMARY_WORDS)) else ""
        turns = count(digest.count(events.TurnFinished, agent.id), "turn")
        where = agent.project + on_host(ctx.crew, agent.host)
        yield f"{agent.name} ({where}{runs_on(ctx.crew, agent)}), {turns}{on_task(agent)}{last}"


def _failures(ctx: Context, digest: Digest) -> Iterator[str]:
    roster = ctx.roster
    for event in digest.failed:
        yield failure(ctx.crew, roster.get(event.agent_id), event.error)
    for ended in digest.ended:
        if how := {"died": "died", "failed": "could not start"}.get(ended.reason or ""):
            agent = roster.get(ended.agent_id)
            how = f"ended when {agent.host} rebooted" if ctx.agents.ended_with_its_host(agent) else how
            yield f"{agent.name} {how}{on_task(agent, ', last on')}."


def _projects(digest: Digest) -> Iterator[str]:
    for project in digest.projects:
        subjects = "".join(f"\n   {subject}" for subject in project.commits[:MOST_COMMITS_LISTED])
        uncommitted = f", {count(project.uncommitted_files, 'uncommitted file')}" if project.uncommitted_files else ""
        yield f"{project.name}: {count(len(project.commits), 'commit')}{uncommitted}{subjects}"


def _spent(digest: Digest) -> Iterator[str]:
    start, end = digest.start, digest.end
    if end.tokens_in > start.tokens_in or end.dollars > start.dollars:
        used = f"{tokens(end.tokens_in - start.tokens_in)} in, {tokens(end.tokens_out - start.tokens_out)} out"
        # Some kinds report tokens and no cost.
        yield f"{dollars(end.dollars - start.dollars)} at API prices; {used}" if end.dollars > start.dollars else used


def digest_timetable(ctx: Context) -> Timetable:
    return Timetable(ctx.crew.store, "digest", ctx.settings.zone)


async def send_digest_if_due(ctx: Context, now: float) -> None:
    timetable = digest_timetable(ctx)
    if not timetable.is_due(now):
        return
    unlanded, digest = await ctx.crew.works.unlanded(), await ctx.crew.digests.gather(now)
    with ctx.crew.store.transaction():
        if (entry := timetable.entry) and timetable.is_due(now):
            reply = digest_reply(ctx, digest, unlanded)
            cause = ctx.inbox.of_origin(entry.source)
            # It goes to the chat that asked for it. How the asking was done says nothing of where the person is now.
            replace(ctx, cause=cause and replace(cause, audio=None)).announce(reply)
            ctx.crew.digests.mark_told(digest)
            timetable.advance(now)
