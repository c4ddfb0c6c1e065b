"""A digest: a headline that can be heard in ten seconds, and the rest to read."""

from collections.abc import Iterator
from datetime import datetime

from bridge.commands.answers import failure
from bridge.commands.status import agent_line, way_to_answer
from bridge.conversation.context import Context
from bridge.messages.reply import Reply
from bridge.wording.gist import gist
from bridge.wording.phrases import count, dollars, first_that_fits, listed, some_of, tokens
from bridge.wording.plans import plans_in_digest
from bridge.wording.teammates import teammates_in_digest
from core import events
from core.agents import State
from core.digest import Digest

MOST_COMMITS_LISTED = 5
MOST_BUTTONS = 6


def digest_reply(ctx: Context, digest: Digest) -> Reply:
    roster = ctx.crew.agents.roster
    stopped = {stoppage.agent_id for stoppage in ctx.crew.health.limit_stops.all() if not stoppage.carries_on}
    waiting = [agent for agent in roster.live() if agent.state is State.WAITING or agent.id in stopped]
    working = [agent.name for agent in roster.live() if agent.state is State.WORKING]
    finished, failed = digest.count(events.TurnFinished), len(list(_failures(ctx, digest)))
    commits = sum(len(project.commits) for project in digest.projects)
    told = [part for part in (plans_in_digest(ctx, digest), teammates_in_digest(ctx, digest)) if part]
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
            f"{_since(ctx, digest)}: {listed(happened[:most_things]) or 'nothing new'}.",
            f"{some_of(working, 'agent', most_names)} still working." if working else "",
        ]
        return " ".join(filter(None, sentences))

    sections = {
        "Needs you": [
            agent_line(ctx, agent) + (", stopped by a limit" if agent.id in stopped else "") for agent in waiting
        ],
        "Finished": list(_finished(ctx, digest)),
        "Failed": list(_failures(ctx, digest)),
        **{part.title: part.lines for part in told},
        "Projects": list(_projects(digest)),
        "Agents": [agent_line(ctx, agent) for agent in roster.live() if agent not in waiting],
        "Spent": list(_spent(digest)),
    }
    return Reply(
        first_that_fits(headline(2, 6), headline(1, 3), headline(1, 2)),
        "\n\n".join("\n".join([title, *(f"• {line}" for line in lines)]) for title, lines in sections.items() if lines),
        buttons=tuple(button for agent in waiting[:MOST_BUTTONS] for button in way_to_answer(ctx, agent)[:1]),
        silent=not (waiting or happened),
    )


def _since(ctx: Context, digest: Digest) -> str:
    if digest.start.at is None:
        return "So far"
    then, now = (datetime.fromtimestamp(at or 0, ctx.settings.zone) for at in (digest.start.at, digest.end.at))
    days = (now.date() - then.date()).days
    day = (
        ""
        if days == 0
        else "yesterday at "
        if days == 1
        else f"{then:%A} at "
        if days < 7
        else f"{then.day} {then:%B} at "
    )
    return f"Since {day}{then.hour % 12 or 12}:{then:%M} {'am' if then.hour < 12 else 'pm'}"


def _finished(ctx: Context, digest: Digest) -> Iterator[str]:
    for event in digest.finished:
        agent, turn = ctx.crew.agents.roster.get(event.agent_id), ctx.crew.agents.turns.get(event.turn_id or 0)
        last = f": {said}" if turn and (said := gist(turn.text, 24)) else ""
        yield f"{agent.name} ({agent.project}), {count(digest.count(events.TurnFinished, agent.id), 'turn')}{last}"


def _failures(ctx: Context, digest: Digest) -> Iterator[str]:
    roster = ctx.crew.agents.roster
    for event in digest.failed:
        yield failure(roster.get(event.agent_id), event.error)
    for ended in digest.ended:
        if how := {"died": "died", "failed": "could not start"}.get(ended.reason or ""):
            yield f"{roster.get(ended.agent_id).name} {how}."


def _projects(digest: Digest) -> Iterator[str]:
    for project in digest.projects:
        subjects = "".join(f"\n   {subject}" for subject in project.commits[:MOST_COMMITS_LISTED])
        uncommitted = f", {count(project.uncommitted_files, 'uncommitted file')}" if project.uncommitted_files else ""
        yield f"{project.name}: {count(len(project.commits), 'commit')}{uncommitted}{subjects}"


def _spent(digest: Digest) -> Iterator[str]:
    start, end = digest.start, digest.end
    if end.tokens_in > start.tokens_in or end.dollars > start.dollars:
        used = f"{tokens(end.tokens_in - start.tokens_in)} in, {tokens(end.tokens_out - start.tokens_out)} out"
        yield f"{dollars(end.dollars - start.dollars)} at API prices; {used}"
