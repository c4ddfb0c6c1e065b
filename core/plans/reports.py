"""Turns what a task's agent or teammate does into the coordinator's events."""

import time

from core import events
from core.agents import Agent, Reason, State
from core.events import Event
from core.glm.failures import would_stop_any_task
from core.lifecycle.state import Status
from core.plans.board import PlanStatus
from core.plans.briefs import REMINDER, Verdict, read_verdict
from core.plans.parts import PlanParts
from core.plans.records import Phase, Plan, Run
from core.plans.transitions import STOPPED, Choice, Happening, Trigger
from core.teammates.teammate import Teammate

# An agent that is idle this long with no report was interrupted, or has left something running in the background.
SILENT_SECONDS = 600
LONGEST_REPORT = 4000
_NO_FAULT_OF_THE_TASK = {
    "rate_limit": "A usage limit was hit.",
    "authentication_failed": "Claude Code's log-in was refused.",
    "billing_error": "The account has a billing problem.",
}
AgentStopped = events.TurnFinished | events.TurnFailed | events.AgentEnded
TeammateStopped = events.TeammateMoved | events.TeammatePaused


def status_after(event: TeammateStopped) -> str:
    return event.status if isinstance(event, events.TeammateMoved) else "paused"


def on_event(parts: PlanParts, event: Event) -> None:
    if isinstance(event, AgentStopped):
        runs = [run for run in parts.records.open_runs() if run.agent_id == event.agent_id]
        if runs:
            _of_agent(parts, runs[0], parts.agents.roster.get(event.agent_id), event)
        if isinstance(event, events.AgentEnded) and (plans := parts.records.open_plans()):
            parts.engine.handle(runs[0].plan_id if runs else plans[0].id, Happening(Trigger.AGENT_AVAILABLE))
    elif isinstance(event, TeammateStopped) and status_after(event) in ("completed", "failed", "cancelled", "paused"):
        for run in parts.records.open_runs():
            if run.teammate_id == event.teammate_id and run.phase is Phase.WORKING:
                _of_teammate(parts, run, event)


def prod_silent_agents(parts: PlanParts) -> None:
    for run in parts.records.open_runs():
        if run.phase is Phase.WORKING and run.agent_id:
            agent = parts.agents.roster.get(run.agent_id)
            if agent.state is State.IDLE and not agent.ending and time.time() - agent.since > SILENT_SECONDS:
                with parts.store.transaction():
                    _no_report(parts, run, agent)


def remind_teammate(parts: PlanParts, teammate: Teammate, answer: str) -> str | None:
    for run in parts.records.open_runs():
        if run.teammate_id == teammate.id and not run.reminded and not read_verdict(answer):
            parts.records.note_run(run, reminded=True, report=answer[-LONGEST_REPORT:])
            return REMINDER
    return None


def is_quota_back(parts: PlanParts, plan: Plan) -> bool:
    """A paused teammate tries again by itself, and its first answer shows that the quota is back."""
    runs = parts.records.open_runs(plan.id)
    return parts.records.waits_for_quota(plan.id) and not any(
        parts.teammates.get(run.teammate_id).pause_told for run in runs if run.teammate_id
    )


def _of_agent(parts: PlanParts, run: Run, agent: Agent, event: AgentStopped) -> None:
    if isinstance(event, events.AgentEnded):
        return _agent_ended(parts, run, agent, event)
    finished = event if isinstance(event, events.TurnFinished) and not event.background else None
    turn = parts.agents.turns.get(finished.turn_id or 0) if finished else None
    verdict = read_verdict(turn.text) if turn else None
    if run.phase is Phase.WAITING and verdict and verdict.word != "blocked":
        # The person answered it directly. It is asked to report again, when the task has its place back.
        answered = Happening(Trigger.USER_RESPONDED, run.key, "You have been given it already.", Choice.ANSWER)
        parts.engine.handle(run.plan_id, answered)
    elif run.phase is not Phase.WORKING:
        pass
    elif isinstance(event, events.TurnFailed):
        _turn_failed(parts, run, agent, event)
    elif verdict:
        _reported(parts, run, verdict, keeps_agent=True)
    elif finished:
        _no_report(parts, run, agent, turn.text if turn else "")
    return None


def _turn_failed(parts: PlanParts, run: Run, agent: Agent, event: events.TurnFailed) -> None:
    if (why := _NO_FAULT_OF_THE_TASK.get(event.error)) is None:
        parts.engine.handle(run.plan_id, Happening(Trigger.WORKFLOW_FAILED, run.key, event.said))
        return
    stoppage = parts.limited.of(agent)
    pause = Happening(Trigger.TASK_PAUSED, run.key, why, keeps_agent=True)
    _pause_for_a_while(parts, run, pause, until=stoppage.resets_at if stoppage else None)


def _pause_for_a_while(
    parts: PlanParts, run: Run, pause: Happening, *, until: float | None = None, for_quota: bool = False
) -> None:
    # A plan that the person has paused must not go on by itself.
    if (plan := parts.records.plan(run.plan_id)).status is PlanStatus.RUNNING:
        parts.records.note_pause(plan, until=until, for_quota=for_quota)
    parts.engine.handle(plan.id, pause)


def _agent_ended(parts: PlanParts, run: Run, agent: Agent, event: events.AgentEnded) -> None:
    if run.phase is Phase.WAITING:
        happening = Happening(Trigger.AGENT_AVAILABLE, run.key)
    elif run.phase is not Phase.WORKING:
        return
    elif agent.reason is Reason.KILLED:
        happening = Happening(Trigger.USER_RESPONDED, run.key, choice=Choice.CANCEL_TASK)
    elif agent.reason in (Reason.DIED, Reason.EXITED):
        happening = Happening(Trigger.WORKFLOW_FAILED, run.key, "Its agent ended before it had reported.")
    elif agent.reason is Reason.STOPPED:
        happening = Happening(Trigger.TASK_PAUSED, run.key, STOPPED)
    elif agent.reason is Reason.UNTRUSTED:
        happening = Happening(Trigger.TASK_PAUSED, run.key, "Its folder is not trusted. Resume to be asked again.")
    else:
        why = f"{event.cause} {event.cure}" if event.cause else "Its agent was not started."
        happening = Happening(Trigger.TASK_PAUSED, run.key, why)
    parts.engine.handle(run.plan_id, happening)


def _no_report(parts: PlanParts, run: Run, agent: Agent, said: str = "") -> None:
    if parts.agents.orders.unfinished(agent) or agent.ending:
        return
    if run.reminded:
        silent = "The agent stopped without a CREWCALL line, even after a reminder."
        parts.engine.handle(run.plan_id, Happening(Trigger.WORKFLOW_FAILED, run.key, silent))
    else:
        parts.records.note_run(run, reminded=True, report=said[-LONGEST_REPORT:])
        parts.agents.tell(agent, REMINDER, run.origin)


def _of_teammate(parts: PlanParts, run: Run, event: TeammateStopped) -> None:
    teammate = parts.teammates.get(event.teammate_id)
    if status_after(event) == "completed" and (verdict := read_verdict(teammate.answer or "")):
        return _reported(parts, run, verdict, keeps_agent=False)
    match status_after(event):
        case "paused":
            # The task stays with its teammate, which has the conversation.
            why = f"{teammate.error}\nIt goes on by itself when the quota is back."
            return _pause_for_a_while(parts, run, Happening(Trigger.TASK_PAUSED, text=why), for_quota=True)
        case "cancelled" if parts.coordinator.session.status is Status.STOPPING:
            happening = Happening(Trigger.TASK_PAUSED, run.key, STOPPED)
        case "cancelled":
            happening = Happening(Trigger.USER_RESPONDED, run.key, choice=Choice.CANCEL_TASK)
        case "failed" if would_stop_any_task(teammate.cause):
            happening = Happening(Trigger.TASK_PAUSED, run.key, teammate.error)
        case _:
            why = teammate.error or "The teammate stopped without a CREWCALL line, even after a reminder."
            happening = Happening(Trigger.WORKFLOW_FAILED, run.key, why)
    parts.engine.handle(run.plan_id, happening)
    return None


def _reported(parts: PlanParts, run: Run, verdict: Verdict, *, keeps_agent: bool) -> None:
    why = verdict.why or verdict.account[-1000:] or "No reason was given."
    if verdict.word == "done":
        # After a reminder, what it did is in the reply before.
        report = "\n".join(filter(None, [run.report, verdict.account, verdict.why]))
        parts.records.note_run(run, phase=Phase.FINISHING, report=report[-LONGEST_REPORT:])
        parts.dismiss(run)
        parts.events.record(events.PlanChanged(origin=parts.records.plan(run.plan_id).origin, plan_id=run.plan_id))
    else:
        trigger = Trigger.WORKFLOW_FAILED if verdict.word == "failed" else Trigger.WORKFLOW_BLOCKED
        parts.engine.handle(run.plan_id, Happening(trigger, run.key, why, keeps_agent=keeps_agent))
