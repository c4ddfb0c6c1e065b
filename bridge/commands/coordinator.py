"""Starting and stopping the coordinator, and checking for a newer release."""

from bridge.commands.agent_lifecycle import has_work, work_at_stake
from bridge.commands.status import availability
from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import Reply
from bridge.wording.phrases import count, duration, listed, some_of
from bridge.wording.plans import plan_name
from bridge.wording.teammates import teammate_line, teammate_name
from core import events
from core.agents import Agent
from core.lifecycle.state import Status
from core.origins import PLAN
from core.plans.board import PlanStatus
from core.plans.records import Plan
from core.teammates.teammate import Teammate
from intents import Command, Intent

handlers = Handlers()
UPGRADE = "Upgrade the way you installed it: `git pull`, `pipx upgrade crewcall` or `uv tool upgrade crewcall`."


@handlers.command(Intent.START, help="Start the coordinator", describe="start the coordinator")
def start(ctx: Context, command: Command) -> Reply | None:
    if ctx.crew.coordinator.start_once_stopped(ctx.origin):
        return Reply("The coordinator is still stopping. I'll start it again once it has stopped.")
    return None if ctx.crew.coordinator.start(ctx.origin) else _already(ctx)


def _concern(ctx: Context, command: Command) -> str | None:
    if ctx.crew.coordinator.session.status is Status.STOPPING:
        return None
    ended = _named(ctx, ctx.roster.owned(), ctx.crew.teammates.live())
    paused = [f"the {plan_name(ctx.crew, plan)}" for plan in _running_plans(ctx)]
    effects = [f"ends {ended}"] * bool(ended) + [f"pauses {some_of(paused, 'plan', 1)}"] * bool(paused)
    return f"{_how_to_interrupt(ctx)}That {', and '.join(effects)}." if effects else None


def _how_to_interrupt(ctx: Context) -> str:
    """A bare "stop" is often meant for the agent that has just been set to work."""
    is_bare = ctx.message.text.strip(" .!").casefold() == "stop"
    meant = [agent.name for agent in ctx.roster.working() if agent.id == ctx.memory.last_agent]
    return f"To interrupt, say “stop {meant[0]}”. A plain “stop” is for everything. " if is_bare and meant else ""


def _details(ctx: Context, command: Command) -> str:
    busy = [agent.name for agent in ctx.roster.owned() if has_work(ctx, agent)]
    lines = [f"In mid-task: {listed(busy)}."] if busy else []
    if teammates := ctx.crew.teammates.live():
        lines += [teammate_line(ctx.crew, teammate) for teammate in teammates]
    if any(not teammate.in_place for teammate in teammates):
        lines.append("Whatever a teammate has changed by then is offered as a patch.")
    return "\n".join(lines)


def _stakes(ctx: Context, command: Command) -> list[str]:
    """A plan's workers come and go while the person thinks, so the plan stands for them."""
    workers = [agent for agent in ctx.roster.owned() if agent.profile.managed]
    teammates = ctx.crew.teammates.live()
    own = [teammate.task_id for teammate in teammates if not (teammate.origin or "").startswith(PLAN)]
    plans = [f"plan:{plan.id}" for plan in _running_plans(ctx)]
    has_workers = bool(plans or workers) or len(own) < len(teammates)
    return [*work_at_stake(ctx, _own_agents(ctx)), *own, *plans, *["workers"] * has_workers]


@handlers.command(
    Intent.STOP,
    help="Stop the coordinator and its agents",
    describe="stop the coordinator",
    concern=_concern,
    details=_details,
    targets=lambda ctx, command: [agent.tag for agent in _own_agents(ctx)],
    stakes=_stakes,
)
def stop(ctx: Context, command: Command) -> Reply | None:
    coordinator = ctx.crew.coordinator
    if not coordinator.stop(ctx.origin):
        return _already(ctx)
    if awaited := _named(ctx, coordinator.working_agents(), ctx.crew.teammates.live()):
        return Reply(f"Stopping. I'll wait up to {duration(coordinator.stop_wait)} for {awaited}.")
    return None


@handlers.command(Intent.UPDATES, help="Check for a newer release", describe="check for updates", reads_only=True)
async def updates(ctx: Context, command: Command) -> Reply:
    release = await ctx.crew.updates.check(asked=True)
    return (
        _update_available(ctx, release.latest)
        if release.is_newer
        else Reply(f"crewcall {release.current} is up to date.")
    )


def _update_available(ctx: Context, latest: str) -> Reply:
    return Reply(f"An update is available: {latest}. You have {ctx.crew.updates.version}.", UPGRADE)


def _already(ctx: Context) -> Reply:
    return Reply(f"The coordinator is already {ctx.crew.coordinator.session.status.lower()}.")


def _named(ctx: Context, agents: list[Agent], teammates: list[Teammate]) -> str:
    names = [some_of([agent.name for agent in agents], "agent")] if agents else []
    if teammates:
        names.append(some_of([teammate_name(ctx.crew, teammate) for teammate in teammates], "teammate", 1))
    return " and ".join(names)


def _running_plans(ctx: Context) -> list[Plan]:
    return [plan for plan in ctx.plans.records.open_plans() if plan.status is PlanStatus.RUNNING]


def _own_agents(ctx: Context) -> list[Agent]:
    return [agent for agent in ctx.roster.owned() if not agent.profile.managed]


@handlers.event(events.CoordinatorActive)
def _active(ctx: Context, event: events.CoordinatorActive) -> None:
    if ctx.cause:
        found = ctx.crew.coordinator.session.environment
        ready = listed([*(kind.title for kind in ctx.crew.machines.installed_kinds()), *["GLM"] * found.glm_available])
        available = f", with {ready} available" if ready else ""
        ctx.answer(Reply(f"The coordinator is active{available}.", "\n".join(availability(ctx))))


@handlers.event(events.CoordinatorFailed)
def _not_started(ctx: Context, event: events.CoordinatorFailed) -> None:
    # With no cause it was started for an agent, whose own failure says the same.
    if ctx.cause:
        ctx.answer(Reply(f"I can't start. {event.cause}", event.cure))


@handlers.event(events.CoordinatorStopped)
def _stopped(ctx: Context, event: events.CoordinatorStopped) -> None:
    headline = (
        f"The coordinator has stopped after {duration(event.seconds)}: "
        f"{count(event.tasks_completed, 'task')} completed, {event.tasks_failed} failed, "
        f"{count(event.total_agents_spawned, 'agent')} spawned."
    )
    if left := event.out_of_reach:
        headline = (
            f"The coordinator has stopped, but I could not end {some_of(left, 'agent')}, out of reach. "
            "I'll do that when the link is back."
        )
    groups = {"Ended": event.ended, "Cut short in mid-task": event.cut_short}
    ctx.answer(Reply(headline, "\n".join(f"{what}: {listed(names)}." for what, names in groups.items() if names)))


@handlers.event(events.UpdatesChecked)
def _checked(ctx: Context, event: events.UpdatesChecked) -> None:
    if event.newer and not event.asked:
        ctx.announce(_update_available(ctx, event.latest))
