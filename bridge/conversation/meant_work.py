"""Whose work a command is about."""

from bridge.conversation.context import Context
from bridge.wording.phrases import aloud, capitalised, first_that_fits, listed
from bridge.wording.work import owner, work_line
from core.agents import Agent
from core.errors import CrewError, UnknownAgent
from core.work import Work
from intents import Command, Intent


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
        return await _in_project(ctx, command.project)
    if agent := agent_of(ctx, command):
        if agent.profile.managed and command.intent is not Intent.DIFF:
            raise CrewError(f"{agent.name} works for a plan, which merges that work itself.", "Name the plan instead.")
        return await works.of_agent(agent)
    if len(unlanded := [work for work, _ in await works.unlanded()]) == 1:
        return unlanded[0]
    raise UnclearWork(unlanded) if unlanded else UnknownAgent("Whose work?", "Name an agent or a plan's project.")


def agent_of(ctx: Context, command: Command) -> Agent | None:
    """The latest holder of the call-sign. With no name, the agent last spoken of."""
    if not command.agent:
        return ctx.roster.get(last) if (last := ctx.memory.last_agent) else None
    return next((one for one in ctx.roster.resumable() if one.name == command.agent), None) or ctx.agent(command)


async def _in_project(ctx: Context, name: str) -> Work:
    """Its plan's, unless that has landed and an agent's has not."""
    works, project = ctx.crew.works, ctx.crew.projects.named(name)
    unlanded = [work for work, _ in await works.unlanded() if work.project.id == project.id]
    if plans := [work for work in unlanded if work.plan]:
        return plans[-1]
    if len(unlanded) > 1:
        raise UnclearWork(unlanded)
    if unlanded:
        return unlanded[0]
    if plan := next((plan for plan in ctx.plans.records.latest() if plan.project_id == project.id), None):
        return await works.of_plan(plan)
    agents = (*reversed(ctx.roster.live()), *ctx.roster.resumable())
    if agent := next((one for one in agents if one.project_id == project.id and not one.profile.managed), None):
        return await works.of_agent(agent)
    raise CrewError(f"No agent or plan has worked in {aloud(project.name)}.")
