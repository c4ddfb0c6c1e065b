"""Starting and stopping the coordinator, and checking for a newer release."""

from bridge.commands.ending import has_work, work_at_stake
from bridge.commands.status import availability
from bridge.commands.teammate_wording import line, whereabouts
from bridge.conversation.scene import Scene
from bridge.conversation.subject import Action, Subject, on
from bridge.messages.reply import Reply
from bridge.wording.phrases import count, duration, listed, some_of
from bridge.wording.plans import plan_name
from core import events
from core.agents import Agent
from core.lifecycle.state import Status
from core.origins import PLAN
from core.plans.board import PlanStatus
from core.plans.records import Plan
from core.teammates.teammate import Teammate
from intents import Command, Intent

UPGRADE = "Upgrade the way you installed it: `git pull`, `pipx upgrade crewcall` or `uv tool upgrade crewcall`."


def start(scene: Scene, command: Command) -> Reply | None:
    if scene.crew.coordinator.start_once_stopped(scene.origin):
        return Reply("The coordinator is still stopping. I'll start it again once it has stopped.")
    return None if scene.crew.coordinator.start(scene.origin) else _already(scene)


def stop(scene: Scene, command: Command) -> Reply | None:
    coordinator = scene.crew.coordinator
    if not coordinator.stop(scene.origin):
        return _already(scene)
    if awaited := _named(scene, coordinator.working_agents(), scene.crew.teammates.live()):
        return Reply(f"Stopping. I'll wait up to {duration(coordinator.stop_wait)} for {awaited}.")
    return None


async def updates(scene: Scene, command: Command) -> Reply:
    release = await scene.crew.updates.check(asked=True)
    return (
        _update_available(scene, release.latest)
        if release.is_newer
        else Reply(f"crewcall {release.current} is up to date.")
    )


def _update_available(scene: Scene, latest: str) -> Reply:
    return Reply(f"An update is available: {latest}. You have {scene.crew.updates.version}.", UPGRADE)


def _already(scene: Scene) -> Reply:
    return Reply(f"The coordinator is already {scene.crew.coordinator.session.status.lower()}.")


def _concern(scene: Scene, command: Command) -> str | None:
    if scene.crew.coordinator.session.status is Status.STOPPING:
        return None
    ended = _named(scene, scene.crew.agents.roster.owned(), scene.crew.teammates.live())
    paused = [f"the {plan_name(scene, plan)}" for plan in _running_plans(scene)]
    effects = [f"ends {ended}"] * bool(ended) + [f"pauses {some_of(paused, 'plan', 1)}"] * bool(paused)
    return f"That {', and '.join(effects)}." if effects else None


def _particulars(scene: Scene, command: Command) -> str:
    busy = [agent.name for agent in scene.crew.agents.roster.owned() if has_work(scene, agent)]
    lines = [f"In mid-task: {listed(busy)}."] if busy else []
    if teammates := scene.crew.teammates.live():
        lines += [line(scene, teammate) for teammate in teammates]
    if any(not teammate.in_place for teammate in teammates):
        lines.append("Whatever a teammate has changed by then is offered as a patch.")
    return "\n".join(lines)


def _named(scene: Scene, agents: list[Agent], teammates: list[Teammate]) -> str:
    names = [some_of([agent.name for agent in agents], "agent")] if agents else []
    if teammates:
        names.append(some_of([whereabouts(scene, teammate) for teammate in teammates], "teammate", 1))
    return " and ".join(names)


def _running_plans(scene: Scene) -> list[Plan]:
    return [plan for plan in scene.crew.plans.records.open_plans() if plan.status is PlanStatus.RUNNING]


def _own_agents(scene: Scene) -> list[Agent]:
    return [agent for agent in scene.crew.agents.roster.owned() if not agent.profile.managed]


def _stakes(scene: Scene, command: Command) -> list[str]:
    """A plan's workers come and go while the person thinks, so the plan stands for them."""
    workers = [agent for agent in scene.crew.agents.roster.owned() if agent.profile.managed]
    teammates = scene.crew.teammates.live()
    own = [teammate.task_id for teammate in teammates if not (teammate.origin or "").startswith(PLAN)]
    plans = [f"plan:{plan.id}" for plan in _running_plans(scene)]
    has_workers = bool(plans or workers) or len(own) < len(teammates)
    return [*work_at_stake(scene, _own_agents(scene)), *own, *plans, *["workers"] * has_workers]


def _active(scene: Scene, event: events.CoordinatorActive) -> None:
    if scene.cause:
        found = scene.crew.coordinator.session.environment
        others = {"GLM": found.glm_available, "Codex": found.codex_available, "Gemini": found.gemini_available}
        ready = listed(["Claude Code", *(name for name, available in others.items() if available)])
        scene.answer(Reply(f"The coordinator is active, with {ready} available.", "\n".join(availability(scene))))


def _not_started(scene: Scene, event: events.CoordinatorFailed) -> None:
    # With no cause it was started for an agent, whose own failure says the same.
    if scene.cause:
        scene.answer(Reply(f"I can't start. {event.cause}", event.cure))


def _stopped(scene: Scene, event: events.CoordinatorStopped) -> None:
    headline = (
        f"The coordinator has stopped after {duration(event.seconds)}: "
        f"{count(event.tasks_completed, 'task')} completed, {event.tasks_failed} failed, "
        f"{count(event.total_agents_spawned, 'agent')} spawned."
    )
    groups = {"Ended": event.ended, "Cut short in mid-task": event.cut_short}
    scene.answer(Reply(headline, "\n".join(f"{what}: {listed(names)}." for what, names in groups.items() if names)))


def _checked(scene: Scene, event: events.UpdatesChecked) -> None:
    if event.newer and not event.asked:
        scene.announce(_update_available(scene, event.latest))


SUBJECT = Subject(
    actions={
        Intent.START: Action(start, "Start the coordinator", "start the coordinator"),
        Intent.STOP: Action(
            stop,
            "Stop the coordinator and its agents",
            "stop the coordinator",
            concern=_concern,
            particulars=_particulars,
            targets=lambda scene, command: [agent.tag for agent in _own_agents(scene)],
            stakes=_stakes,
        ),
        Intent.UPDATES: Action(updates, "Check for a newer release", "check for updates", reads_only=True),
    },
    notices=(
        on(events.CoordinatorActive, _active),
        on(events.CoordinatorFailed, _not_started),
        on(events.CoordinatorStopped, _stopped),
        on(events.UpdatesChecked, _checked),
    ),
)
