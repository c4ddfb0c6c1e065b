"""Whose work a command is about."""

import re
import time

from bridge.conversation.context import Context
from bridge.conversation.questions import yes_no_question
from bridge.messages.reply import Call, Reply
from bridge.wording.phrases import aloud, capitalised, first_that_fits, listed, spoken_time
from bridge.wording.work import owner, work_line
from core.agents import Agent
from core.errors import CrewError, OutOfReach, UnknownAgent
from core.work import Work
from core.work.works import agent_key
from intents import RISKY, Command, Intent, KnownAgent, Reading, World, understand

MOST_SEARCHED = 300
_HOLDERS_SEARCHED = 10
OF_THE_PLAN = "plan"
"""The text of a `check` that is of a project's plan, and not of its checkout."""
# A project can have several plans, so the buttons of each have its key as their command's text.
_PLAN_KEY = re.compile(r"plan:\d+")


class UnclearWork(CrewError):
    def __init__(self, choices: list[Work]) -> None:
        names = listed([owner(work) for work in choices], "or")
        lines = "\n".join(capitalised(work_line(work)) for work in choices)
        super().__init__(first_that_fits(f"Whose work: {names}? Say it again with the name.", "Whose work?"), lines)
        self.choices = choices


async def work_of(ctx: Context, command: Command) -> Work:
    """The agent's that is named, live or ended; or the project's; or the agent's last spoken of.

    Raises a CrewError that asks or refuses in words. It reads the host, so it is for an `async` handler.
    """
    works = ctx.crew.works
    if command.project and not command.agent:
        if command.intent not in (Intent.DIFF, Intent.COMMIT) and (plan := _PLAN_KEY.match(command.text or "")):
            return await works.get(plan[0])
        return await _in_project(ctx, command)
    if agent := agent_of(ctx, command):
        if command.host not in (None, agent.host):
            raise CrewError(f"{agent.name}'s work is on {agent.host}, not on {command.host}, so I did nothing.")
        if command.intent is not Intent.DIFF:
            require_not_a_plans(agent)
        return await works.of_agent(agent)
    if (surveyed := await works.unlanded()).missing:
        raise UnknownAgent("Whose work?", f"Name an agent or a plan's project. I can't ask {listed(surveyed.missing)}.")
    if len(unlanded := [work for work, _ in surveyed.found]) == 1:
        return unlanded[0]
    raise UnclearWork(unlanded) if unlanded else UnknownAgent("Whose work?", "Name an agent or a plan's project.")


def require_not_a_plans(agent: Agent) -> None:
    if agent.profile.managed:
        raise CrewError(f"{agent.name} works for a plan, which merges that work itself.", "Name the plan instead.")


def agent_of(ctx: Context, command: Command) -> Agent | None:
    """The one named, live or ended. With no name, the agent last spoken of."""
    if not command.agent:
        return ctx.roster.get(last) if (last := ctx.memory.last_agent) else None
    return ctx.live_or_ended(command)


def about_work(ctx: Context, command: Command) -> list[str]:
    """A command's `targets`, where its agent may have ended."""
    return [agent_key(agent)] if command.agent and (agent := agent_of(ctx, command)) else []


def offer_earlier_agent(ctx: Context, reading: Reading) -> Reply | None:
    """For "bring back the one that did the rate limiter", when its name has been used again since."""
    if not (reading.gap and [command.intent for command in reading.commands] == [Intent.RESUME]):
        return None
    left = [one for one in ctx.roster.at_work_between(0, time.time())[:MOST_SEARCHED] if one.task and not one.is_live]
    for _ in range(_HOLDERS_SEARCHED):
        holders = {agent.name: agent for agent in reversed(left)}
        left = [agent for agent in left if holders[agent.name] is not agent]
        by_task, by_name = (_one_meant(ctx, holders, with_tasks=tasks) for tasks in (True, False))
        if by_name:
            return None
        if agent := by_task:
            ended = spoken_time(agent.since, time.time(), ctx.settings.zone)
            asking = Reply(
                f"Bring back {agent.name}, who was on “{agent.task}”?", f"In {agent.project}. Ended {ended}."
            )
            return yes_no_question(asking, ("Yes", Call("history.resume", {"agent": agent.id})))
    return None


def _one_meant(ctx: Context, holders: dict[str, Agent], *, with_tasks: bool) -> Agent | None:
    ended = tuple(KnownAgent(one.name, one.project, one.task if with_tasks else None) for one in holders.values())
    found = understand(ctx.message.text, World(ended=ended)) if ended else None
    return holders.get(found.commands[0].agent or "") if found and found.commands and not found.gap else None


async def _in_project(ctx: Context, command: Command) -> Work:
    """Its plan's, unless that has landed and an agent's has not."""
    works, checkouts = ctx.crew.works, ctx.crew.placement.checkouts(command.project or "", command.host)
    plans_only = command.intent is Intent.DISCARD
    project, ids = checkouts[0], {one.id for one in checkouts}
    if missing := (surveyed := await works.unlanded(ids)).missing:
        raise OutOfReach(
            missing[0], f"{missing[0]} is out of reach.", "Name the agent, or another host." * (len(ids) > 1)
        )
    unlanded = [work for work, _ in surveyed.found]
    if plans := [work for work in unlanded if work.plan]:
        if len(hosts := sorted({work.project.host for work in plans})) > 1 and command.intent in RISKY:
            cause = f"{aloud(project.name)} has a plan's work on {listed(hosts)}, so I did nothing."
            raise CrewError(cause, f"Say it again with “on {hosts[0]}”, or another of those.")
        return plans[-1]
    if len(unlanded) > 1 and not plans_only:
        raise UnclearWork(unlanded)
    if unlanded and not plans_only:
        return unlanded[0]
    if plan := next((plan for plan in ctx.plans.records.latest() if plan.project_id in ids), None):
        return await works.of_plan(plan)
    if plans_only:
        raise CrewError(f"No plan has run in {aloud(project.name)}.", "For an agent's work, say its name.")
    agents = (*reversed(ctx.roster.live()), *ctx.roster.resumable())
    if agent := next((one for one in agents if one.project_id in ids and not one.profile.managed), None):
        return await works.of_agent(agent)
    raise CrewError(f"No agent or plan has worked in {aloud(project.name)}.")
