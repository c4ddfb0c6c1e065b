"""Everything that can happen, one class each. Notices, digests, plans and the HTTP event stream all read these.

`kind` and the fields are public: they are stored and streamed under these names, less a field's `_id`. A `{field}` in
a kind is filled in from that field.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self, dataclass_transform


def optional() -> Any:
    """A field that is left out of the stored event while it is None."""
    return field(default=None, metadata={"optional": True})


@dataclass_transform(frozen_default=True, kw_only_default=True)
class _Record:
    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)


class Event(_Record):
    kind: ClassVar[str]
    id: int = 0
    at: float = 0
    origin: str | None = None
    """What asked for it, so that it can be told there."""

    def stored(self) -> tuple[str, dict[str, Any]]:
        """Its kind and its data."""
        data = {
            own.name.removesuffix("_id"): getattr(self, own.name)
            for own in fields(self)
            if own.name not in ("id", "at", "origin", "agent_id")
            and f"{{{own.name}}}" not in self.kind
            and not (own.metadata and getattr(self, own.name) is None)
        }
        return self.kind.format_map(vars(self)), data

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        names = [own.name for own in fields(cls)]
        return cls(**{name: stored.get(name, stored.get(name.removesuffix("_id"))) for name in names})


class AgentEvent(Event):
    agent_id: int = 0


# An agent's life


class AgentCreated(AgentEvent):
    kind = "agent.created"
    resumed: bool


class AgentReady(AgentEvent):
    kind = "agent.ready"
    resumed: bool


class AgentRetitled(AgentEvent):
    kind = "agent.retitled"


class AgentAdopted(AgentEvent):
    kind = "agent.adopted"


class AgentNotReopened(AgentEvent):
    kind = "agent.not_reopened"


class StateChanged(AgentEvent):
    was: str
    reason: str | None
    screen: str | None = optional()
    """With colour codes, if it waits on a dialog."""
    interrupted: bool | None = optional()
    cause: str | None = optional()
    """If it could not start."""
    cure: str | None = optional()


class AgentStarting(StateChanged):
    kind = "agent.starting"


class AgentIdle(StateChanged):
    kind = "agent.idle"


class AgentWorking(StateChanged):
    kind = "agent.working"


class AgentWaiting(StateChanged):
    kind = "agent.waiting"


class AgentEnded(StateChanged):
    kind = "agent.ended"


class AgentCompacted(AgentEvent):
    kind = "agent.compacted"
    manual: bool
    at_desk: bool


class AgentNotCompacted(AgentEvent):
    kind = "agent.not_compacted"
    reason: str


class TeamNewsHeard(AgentEvent):
    """From the agent's own subagents and teams."""

    kind = "hook.{name}"
    name: str
    payload: Mapping[str, Any]


# Turns


class TurnFinished(AgentEvent):
    kind = "turn.finished"
    turn_id: int | None
    """Its last reply, if it said anything."""
    background: int
    """How many tasks it has left running."""
    at_desk: bool
    began: float


class TurnFailed(AgentEvent):
    kind = "turn.failed"
    error: str
    said: str
    at_desk: bool
    began: float


class TurnInterrupted(AgentEvent):
    """At the terminal."""

    kind = "turn.interrupted"


class TurnExtended(AgentEvent):
    """More of a reply that was already told has reached the transcript."""

    kind = "turn.extended"
    turn_id: int


class FilesRestored(AgentEvent):
    """An undo has ended."""

    kind = "turn.undone"
    checkpoint_id: int
    left: Sequence[str]
    """Files that it was to put back, and did not."""
    cause: str | None = optional()


class LimitStopped(AgentEvent):
    kind = "limit.stopped"
    error: str
    said: str
    at_desk: bool
    began: float


class LimitAwaited(AgentEvent):
    kind = "limit.awaited"


# Orders


class OrderEvent(AgentEvent):
    order_id: int = 0


class CrewAddressed(Event):
    kind = "crew.addressed"
    deed: str
    names: Sequence[str]


class OrderHeld(OrderEvent):
    kind = "order.held"
    why: str


class OrderConcluded(OrderEvent):
    held_for: str | None = None
    late: bool = False
    """It was said to be in doubt before."""


class OrderReceived(OrderConcluded):
    kind = "order.received"


class OrderUnsure(OrderConcluded):
    kind = "order.unsure"
    cause: str | None = optional()


class OrderFailed(OrderConcluded):
    kind = "order.failed"
    cause: str
    cure: str | None = optional()


class OrderWithdrawn(OrderFailed):
    pass


class PromptsPaused(AgentEvent):
    """By an interrupt at the terminal."""

    kind = "order.paused"


class OrderDone(OrderConcluded):
    kind = "order.done"


class RecallTried(OrderDone):
    """Also ends an interrupt that was to make way for a prompt, and came too late."""

    prompt_id: int


class InterruptTried(OrderDone):
    interrupted: bool
    """False if there was nothing to interrupt."""
    goes_on: bool | None = optional()
    has_more: bool | None = optional()
    """It goes on to prompts that were queued."""


class KeyPressed(OrderDone):
    screen: str
    pressed: bool


class ModelSwitched(OrderDone):
    model: str


class ModeSwitched(OrderDone):
    mode: str


class CommandTyped(OrderDone):
    screen: str
    reacted: bool
    cleared: bool


class FormFilled(OrderDone):
    filled: bool
    screen: str | None
    """If the form is still open."""


class StaysStopped(OrderDone):
    pass


# Requests


class RequestEvent(AgentEvent):
    request_id: int


class RequestOpened(RequestEvent):
    kind = "request.opened"


class OptionTicked(RequestEvent):
    kind = "request.ticked"


class QuestionAnswered(RequestEvent):
    kind = "request.answered"
    number: int


class RequestDecided(RequestEvent):
    kind = "request.decided"
    outcome: str


class RequestClosed(RequestEvent):
    kind = "request.closed"
    outcome: str


class TrustGranted(Event):
    kind = "trust.granted"
    agent_id: int | None
    trust_id: int


class TrustEnded(Event):
    kind = "trust.ended"
    agent_id: int | None
    trust_id: int
    asked: bool
    """Otherwise its time ran out, or its agent finished or ended."""


class DeskNewsDue(AgentEvent):
    """An earlier event was held back for the person at the desk, and is now to be told."""

    kind = "desk.due"
    event_id: int


# Teammates


class TeammateEvent(Event):
    teammate_id: int


class TeammateSpawned(TeammateEvent):
    kind = "teammate.spawned"


class TeammateMoved(TeammateEvent):
    kind = "teammate.{status}"
    status: str
    by: str | None


class TeammatePaused(TeammateEvent):
    kind = "teammate.paused"
    cause: str
    cure: str


class MemberMoved(TeammateEvent):
    """One member of a team."""

    kind = "teammate.member.{status}"
    status: str


class PatchMoved(TeammateEvent):
    kind = "teammate.patch.{state}"
    state: str
    reason: str


# Plans


class PlanEvent(Event):
    plan_id: int = 0


class PlanStarted(PlanEvent):
    kind = "coordinator.started"


class PlanChanged(PlanEvent):
    kind = "plan.changed"


class PlanStatusChanged(PlanEvent):
    kind = "coordinator.statusChanged"
    status: str
    why: str


class PlanCompleted(PlanEvent):
    kind = "coordinator.sessionComplete"


class PlanEvaluated(PlanEvent):
    kind = "plan.evaluated"
    asked: bool
    action: str
    reasoning: str | None
    confidence: float | None


class TaskEvent(PlanEvent):
    task: str


class TaskDispatched(TaskEvent):
    kind = "coordinator.taskDispatched"


class TaskChanged(TaskEvent):
    kind = "task.changed"
    status: str
    was: str


class TaskMerged(TaskEvent):
    kind = "task.merged"


class TaskGivenUp(TaskEvent):
    kind = "task.failedFinal"


class PlanDrafted(Event):
    kind = "plan.drafted"
    project_id: int
    goal: str
    text: str
    tasks: int


class PlanDraftDelayed(Event):
    kind = "plan.draft_delayed"
    teammate_id: int
    cause: str
    cure: str


class PlanDraftFailed(Event):
    kind = "plan.undrafted"
    cause: str
    cure: str


# Landing


class TurnLeftChanges(AgentEvent):
    kind = "landing.offered"
    turn_id: int | None
    files: int
    has_remote: bool


class JobEnded(Event):
    kind = "landing.ended"
    job_id: int
    deed: str
    failed: bool


class ChecksEnded(Event):
    kind = "landing.checks_ended"
    work: str
    project_id: int
    url: str
    outcome: str
    """passed, failed, or unknown if they were watched for too long."""
    check: str
    """The first that failed."""
    log: str


# Hosts


class HostEvent(Event):
    host: str


class HostLost(HostEvent):
    kind = "host.out_of_reach"
    cause: str
    cure: str


class HostReached(HostEvent):
    """After `HostLost`."""

    kind = "host.reached"
    seconds: float


class HostRebooted(HostEvent):
    kind = "host.rebooted"


# The coordinator, health and the schedule


class CoordinatorMoved(Event):
    pass


class CoordinatorStarting(CoordinatorMoved):
    kind = "coordinator.starting"


class CoordinatorActive(CoordinatorMoved):
    kind = "coordinator.active"


class CoordinatorStopping(CoordinatorMoved):
    kind = "coordinator.stopping"


class CoordinatorFailed(CoordinatorMoved):
    kind = "coordinator.stopped"
    cause: str
    cure: str


class CoordinatorStopped(CoordinatorMoved):
    kind = "coordinator.stopped"
    ended: Sequence[str]
    cut_short: Sequence[str]
    out_of_reach: Sequence[str] | None = optional()
    """These are ended when their hosts are back."""
    seconds: float
    tasks_completed: int
    tasks_failed: int
    total_agents_spawned: int


class UpdatesChecked(Event):
    kind = "updates.checked"
    latest: str
    newer: bool
    asked: bool


class TroubleBegan(Event):
    kind = "trouble.began"
    agent_id: int | None
    trouble: str


class TroubleCleared(Event):
    kind = "trouble.cleared"
    agent_id: int | None
    trouble: str


class ScheduleChanged(Event):
    kind = "schedule.changed"


class DeferralChanged(Event):
    kind = "deferral.{stage}"
    deferral_id: int
    stage: str


class QuietChanged(Event):
    kind = "quiet.changed"
