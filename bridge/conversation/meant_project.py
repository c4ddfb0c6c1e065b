"""Which project a command is about, where one name is on several hosts."""

from bridge.conversation.context import Context
from core.projects import Project
from intents import Command


def project_of(ctx: Context, command: Command) -> Project:
    """On the host that is named; or where the agent last spoken of works on it; or the latest agent there did."""
    placement, name = ctx.crew.placement, command.project or ""
    hosts = {project.id: project.host for project in placement.checkouts(name, command.host)}
    spoken_of = [ctx.roster.get(one) for one in (ctx.memory.focus, ctx.memory.last_agent) if one]
    agents = (*spoken_of, *reversed(ctx.roster.live()), *ctx.roster.resumable()) if len(hosts) > 1 else ()
    usual = next((agent.host for agent in agents if agent.project_id in hosts), None)
    return placement.for_work(name, command.host, usual)


def project_ids(ctx: Context, command: Command) -> set[int] | None:
    """For picking among things that exist, on any host unless one is named. None if the command names neither."""
    if command.project:
        return {project.id for project in ctx.crew.placement.checkouts(command.project, command.host)}
    return {project.id for project in ctx.crew.projects.on(command.host)} if command.host else None
