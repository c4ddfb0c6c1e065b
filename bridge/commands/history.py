"""Past work, what has not been merged, and bringing back an agent that ended long ago."""

import contextlib
import time
from dataclasses import replace
from datetime import datetime

from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.conversation.meant_project import project_ids
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.hosts import on_host
from bridge.wording.phrases import (
    aloud,
    at_most,
    capitalised,
    clipped,
    count,
    first_that_fits,
    listed,
    some_of,
    spoken_time,
)
from bridge.wording.plans import tally
from bridge.wording.voice_notes import READ_THE_REST, as_many_as_fit
from bridge.wording.work import not_merged, owner, unlanded_line, waiting
from core.agents import Agent
from core.errors import CrewError
from core.plans.records import Plan
from core.work import Outcome, Standing, Work
from core.work.works import agent_key, plan_key
from intents import Command, Intent
from intents.times.past import past_period

handlers = Handlers()
MOST_LISTED = 25
MOST_BUTTONS = 8


@handlers.command(
    Intent.HISTORY, help="Past work, and what is not merged", describe="show the history", reads_only=True
)
async def history(ctx: Context, command: Command) -> Reply:
    surveyed = await ctx.crew.works.unlanded(only := project_ids(ctx, command))
    reply = _history(ctx, command, only, surveyed.found[::-1])
    if not surveyed.missing:
        return reply
    unknown = f"I can't see what is merged on {some_of(surveyed.missing, 'host')} just now."
    headline = f"{unknown} {reply.headline.replace('Nothing ', 'Nothing else ', 1)}"
    return replace(reply, headline=headline, spoken=reply.spoken and f"{unknown} {reply.spoken}")


def _history(ctx: Context, command: Command, only: set[int] | None, unlanded: list[tuple[Work, Standing]]) -> Reply:
    there = f" in {aloud(command.project)}" if command.project else ""
    if (command.text or "").strip().casefold() in ("unmerged", "unlanded", "not merged"):
        return _unmerged(ctx, unlanded) if unlanded else Reply(f"Nothing{there} is waiting to be merged or committed.")
    period = past_period(command.text or "", datetime.now(ctx.settings.zone))
    start, end, words = (
        (period[0].timestamp(), period[1].timestamp(), period[2]) if period else (0, time.time(), "so far")
    )
    standings = {work.key: standing for work, standing in unlanded}
    agents = [agent for agent in ctx.roster.at_work_between(start, end) if only is None or agent.project_id in only]
    plans = [
        plan
        for plan in ctx.plans.records.latest(200)
        if (only is None or plan.project_id in only)
        and plan.started_at < end
        and (plan.started_at >= start or plan in ctx.plans.records.open_plans())
    ]
    if not (agents or plans):
        return Reply(
            f"I have no record of any work{there} {words}.", f"I keep prompts for {ctx.settings.keep_days:g} days."
        )
    tasks = {agent.id: _tasks(ctx, agent, start, end) if period else agent.task for agent in agents[:MOST_LISTED]}
    lines = [_plan_line(ctx, plan, standings) for plan in plans[:MOST_LISTED]]
    lines += [_agent_line(ctx, agent, tasks.get(agent.id), standings) for agent in agents[:MOST_LISTED]]
    lines += [f"…and {len(agents) - MOST_LISTED} more"] if len(agents) > MOST_LISTED else []
    keys = {*map(agent_key, agents), *map(plan_key, plans)}
    who = listed([count(len(some), noun) for some, noun in ((agents, "agent"), (plans, "plan")) if some])
    worked_in = {agent.project_id for agent in agents} | {plan.project_id for plan in plans}
    where = sorted({aloud(ctx.crew.projects.get(project_id).name) for project_id in worked_in})
    open_ones = f" The work of {waits} is not merged yet." if (waits := len(keys & standings.keys())) else ""
    places = (listed(where), count(len(where), "project"))
    headline = first_that_fits(*(f"{capitalised(words)}, {who} worked in {place}.{open_ones}" for place in places))
    told = [f"{agent.name}: {tasks[agent.id]}." for agent in agents[:MOST_LISTED] if tasks[agent.id]]
    buttons = [
        Button(f"Bring back {agent.name}: {clipped(agent.task, 4, 30)}", Call("history.resume", {"agent": agent.id}))
        for agent in agents
        if agent.task and not agent.is_live
    ]
    spoken = as_many_as_fit(headline, told, rest=READ_THE_REST)
    return Reply(headline, "\n".join(lines), spoken=spoken, reads_on=True, buttons=tuple(buttons[:MOST_BUTTONS]))


@handlers.button("history.resume")
def _resume(ctx: Context, arguments: Arguments) -> None:
    ctx.note_mention(ctx.crew.resume_agent(ctx.roster.get(arguments["agent"]), ctx.origin))


def _unmerged(ctx: Context, unlanded: list[tuple[Work, Standing]]) -> Reply:
    headline = first_that_fits(not_merged([work for work, _ in unlanded]))
    told = [
        f"{capitalised(owner(work))} has {waiting(standing)}" + (f", for {work.title}." if work.title else ".")
        for work, standing in unlanded
    ]
    lines = [f"• {unlanded_line(work, standing, ctx.settings.zone)}" for work, standing in unlanded]
    buttons = tuple(
        Button(
            f"Review {owner(work)}: {clipped(work.title, 4, 30)}".rstrip(": "), Call("review.page", {"work": work.key})
        )
        for work, _ in unlanded[:MOST_BUTTONS]
    )
    spoken = as_many_as_fit(headline, told, rest=READ_THE_REST)
    return Reply(headline, "\n".join(at_most(4 * MOST_LISTED, lines)), spoken=spoken, reads_on=True, buttons=buttons)


def _tasks(ctx: Context, agent: Agent, start: float, end: float) -> str | None:
    """What it was on then, which need not be what it is on now."""
    prompts, titles = ctx.agents.turns.prompts_between(agent, start, end), [""]
    for prompt in prompts:
        titles.append(ctx.crew.options.agents.retitle(titles[-1], prompt))
    return "; ".join(list(dict.fromkeys(filter(None, titles)))[-3:]) or agent.task


def _agent_line(ctx: Context, agent: Agent, task: str | None, standings: dict[str, Standing]) -> str:
    state = "still running" if agent.is_live else f"ended {_when(ctx, agent.since)}"
    on = f", “{task}”" if task else ""
    where = agent.project + on_host(ctx.crew, agent.host)
    return f"• {agent.name} ({where}){on}: {state}{_fate(ctx, agent_key(agent), standings)}"


def _plan_line(ctx: Context, plan: Plan, standings: dict[str, Standing]) -> str:
    done, project = "", ctx.crew.projects.get(plan.project_id)
    where = project.name + on_host(ctx.crew, project.host)
    with contextlib.suppress(CrewError):
        done = f", {tally(ctx.plans.records.board(plan.id))}"
    began = f"began {_when(ctx, plan.started_at)}, {plan.status}{done}"
    return f"• The plan {plan.file} ({where}): {began}{_fate(ctx, plan_key(plan), standings)}"


def _fate(ctx: Context, key: str, standings: dict[str, Standing]) -> str:
    if key in standings:
        return f"; not merged: {waiting(standings[key])}"
    return {Outcome.LANDED: "; merged", Outcome.DISCARDED: "; discarded", None: ""}[ctx.crew.works.outcome(key)]


def _when(ctx: Context, at: float) -> str:
    return spoken_time(at, time.time(), ctx.settings.zone)
