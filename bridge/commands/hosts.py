"""Which hosts there are, and which are in reach."""

import re
import time

from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import Reply
from bridge.wording.phrases import at_most, count, duration, first_that_fits, listed, some_of, spoken_time
from core.machines import Machine
from core.projects.registry import as_spoken
from intents import Command, Intent

handlers = Handlers()
HOW_TO_ADD = "To add another, run `crewcall host add NAME DESTINATION` at the desk."
MOST_PROJECTS = 12
_IN_REACH, _CONNECTING, _AWAY = "in reach", "being connected to", "out of reach"


@handlers.command(Intent.HOSTS, help="Which machines are in reach", describe="list the hosts", reads_only=True)
def hosts(ctx: Context, command: Command) -> Reply:
    """From what the links already know, so that a hung host delays nothing."""
    machines = list(ctx.crew.machines)
    for machine in machines:
        ctx.crew.links.try_soon(machine.name)
    detail = "\n\n".join(_paragraph(ctx, machine) for machine in machines)
    if not ctx.crew.machines.are_several:
        return Reply("Agents run only on this machine.", f"{detail}\n\n{HOW_TO_ADD}")
    said = as_spoken(ctx.message.text)
    asked_after = [one for one in machines if re.search(rf"\b{re.escape(as_spoken(one.name))}\b", said)]
    headline = _of_one(ctx, asked_after[0]) if len(asked_after) == 1 else _of_all(ctx, machines)
    return Reply(headline, detail, spoken=headline)


def _state(ctx: Context, machine: Machine) -> str:
    return _AWAY if ctx.crew.links.outage(machine.name) else _IN_REACH if machine.is_ready else _CONNECTING


def _of_one(ctx: Context, machine: Machine) -> str:
    if outage := ctx.crew.links.outage(machine.name):
        return f"{machine.name} has been out of reach for {duration(time.time() - outage.since)}."
    agents = len(ctx.roster.live_on(machine.name))
    return f"{machine.name} is {_state(ctx, machine)}, with {count(agents, 'agent') if agents else 'no agents'}."


def _of_all(ctx: Context, machines: list[Machine]) -> str:
    groups = {
        state: names
        for state in (_AWAY, _CONNECTING, _IN_REACH)
        if (names := [machine.name for machine in machines if _state(ctx, machine) == state])
    }

    def summary(most_names: int) -> str:
        return " ".join(
            f"{some_of(names, 'host', most_names)} {'is' if len(names) == 1 else 'are'} {state}."
            for state, names in groups.items()
        )

    return first_that_fits(summary(4), summary(1))


def _paragraph(ctx: Context, machine: Machine) -> str:
    state, why = "this machine" if machine.is_local else _state(ctx, machine), ""
    if outage := ctx.crew.links.outage(machine.name):
        state += f" since {spoken_time(outage.since, time.time(), ctx.settings.zone).removeprefix('at ')}"
        why = f"{outage.cause} {outage.cure}".strip()
    agents = [agent.name for agent in ctx.roster.live_on(machine.name)]
    projects = [project.name for project in ctx.crew.projects.on(machine.name)]
    lines = (
        f"{machine.name}: {state}",
        why,
        f"{len(agents)} of {count(machine.limit, 'agent')}{f': {listed(agents)}' if agents else ''}",
        f"Projects: {', '.join(at_most(MOST_PROJECTS, projects))}" if projects else "No projects",
    )
    return "\n".join(filter(None, lines))
