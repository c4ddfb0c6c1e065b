"""The agents and GLM teammates that work for plans: starting and ending them, and hearing how they did."""

import textwrap
import time
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

from core import events
from core.agents import Agent, Agents, Profile, Reason, State
from core.glm.failures import would_stop_any_task
from core.health.limit_stops import LimitStops
from core.lifecycle.coordinator import Coordinator
from core.lifecycle.state import Status
from core.plans.board import PlanStatus
from core.plans.engine import Engine
from core.plans.prompts import LONGEST_TITLE, REMINDER, Verdict, read_verdict
from core.plans.records import Phase, Plan, PlanRecords, Run
from core.plans.transitions import STOPPED, Choice, PlanInput, Trigger
from core.projects import Project
from core.store import Store
from core.teammates.teammate import Teammate
from core.teammates.teammates import Teammates

# An agent that is idle this long with no report was interrupted, or has left something running in the background.
SILENT_SECONDS = 600
LONGEST_REPORT = 4000
_NO_FAULT_OF_THE_TASK = {
    "rate_limit": "A usage limit was hit.",
    "authentication_failed": "The agent's log-in was refused.",
    "billing_error": "The account has a billing problem.",
}

_TITLE_CHARACTERS = 60


@dataclass
class Workers:
    coordinator: Coordinator
    agents: Agents
    teammates: Teammates

    def start(
        self,
        project: Project,
        role: str | None,
        title: str,
        prompt: str,
        origin: str,
        worktree: Path | None = None,
        kind: str | None = None,
    ) -> dict[str, int]:
        """A teammate if there is a role, and otherwise an agent. Returns its id, as `teammate_id` or `agent_id`."""
        if role:
            return {"teammate_id": self.teammates.start(project, role, prompt, origin, folder=worktree, team=False).id}
        # Edits are accepted where a worktree holds them. Anything else is asked.
        profile = Profile(permission_mode="acceptEdits" if worktree else "default", managed=True, kind=kind)
        self.coordinator.start(origin, quietly=True)
        agent = self.agents.create(project, origin, profile, worktree)
        self.agents.tasks.set(agent, textwrap.shorten(title[:LONGEST_TITLE], _TITLE_CHARACTERS, placeholder="…"))
        self.agents.tell(agent, prompt, origin)
        return {"agent_id": agent.id}

    def dismiss(self, run: Run) -> None:
        if run.agent_id:
            self.dismiss_agent(run.agent_id, run.origin)
        if run.teammate_id and (teammate := self.teammates.get(run.teammate_id)).is_live:
            self.teammates.cancel(teammate, run.origin)

    def dismiss_agent(self, agent_id: int, origin: str) -> None:
        agent = self.agents.roster.get(agent_id)
        # One that the person has resumed since is theirs.
        if agent.is_live and not agent.ending and agent.profile.managed:
            self.agents.kill(agent, origin)


@dataclass
class WorkerReports:
    """Turns what a task's worker does into input for its plan."""

    store: Store
    records: PlanRecords
    engine: Engine
    workers: Workers
    agents: Agents
    teammates: Teammates
    limit_stops: LimitStops
    coordinator: Coordinator

    def on_event(self, event: events.Event) -> None:
        match event:
            case events.TurnFinished(background=0) if run := self._run_of_agent(event.agent_id):
                turn = self.agents.turns.get(event.turn_id or 0)
                self._turn_finished(run, turn.text if turn else "")
            case events.TurnFailed() if (run := self._run_of_agent(event.agent_id)) and run.phase is Phase.WORKING:
                self._turn_failed(run, event)
            case events.AgentEnded():
                if run := self._run_of_agent(event.agent_id):
                    self._agent_ended(run, event)
                if plans := self.records.open_plans():
                    self.engine.handle(run.plan_id if run else plans[0].id, PlanInput(Trigger.AGENT_AVAILABLE))
            case events.TeammateMoved(status="completed" | "failed" | "cancelled" | "paused") | events.TeammatePaused():
                status = event.status if isinstance(event, events.TeammateMoved) else "paused"
                for run in self.records.open_runs():
                    if run.teammate_id == event.teammate_id and run.phase is Phase.WORKING:
                        self._teammate_stopped(run, self.teammates.get(event.teammate_id), status)

    def remind_silent_agents(self, hosts: Container[str]) -> None:
        """On these hosts. On another, its report may be waiting."""
        for run in self.records.open_runs():
            if run.phase is Phase.WORKING and run.agent_id:
                agent = self.agents.roster.get(run.agent_id)
                if agent.host in hosts and agent.state is State.IDLE and time.time() - agent.since > SILENT_SECONDS:
                    with self.store.transaction():
                        self._no_report(run, agent, "")

    def reminder_for(self, teammate: Teammate, answer: str) -> str | None:
        for run in self.records.open_runs():
            if run.teammate_id == teammate.id and not run.reminded and not read_verdict(answer):
                self.records.note_run(run, reminded=True, report=answer[-LONGEST_REPORT:])
                return REMINDER
        return None

    def is_quota_back(self, plan: Plan) -> bool:
        """A paused teammate tries again by itself, and its first answer shows that the quota is back."""
        teammates = (self.teammates.get(run.teammate_id) for run in self.records.open_runs(plan.id) if run.teammate_id)
        return plan.waits_for_quota and not any(teammate.pause_told for teammate in teammates)

    def _run_of_agent(self, agent_id: int) -> Run | None:
        return next((run for run in self.records.open_runs() if run.agent_id == agent_id), None)

    def _turn_finished(self, run: Run, reply: str) -> None:
        verdict = read_verdict(reply)
        if run.phase is Phase.WAITING and verdict and verdict.word != "blocked":
            # The person answered it directly. It is asked to report again, when the task has its place back.
            self._handle(run, Trigger.USER_RESPONDED, "You have been given it already.", Choice.ANSWER)
        elif run.phase is Phase.WORKING and verdict:
            self._reported(run, verdict)
        elif run.phase is Phase.WORKING:
            self._no_report(run, self.agents.roster.get(run.agent_id or 0), reply)

    def _turn_failed(self, run: Run, event: events.TurnFailed) -> None:
        if why := _NO_FAULT_OF_THE_TASK.get(event.error):
            stop = self.limit_stops.of(self.agents.roster.get(event.agent_id))
            pause = PlanInput(Trigger.TASK_PAUSED, run.key, why, keeps_agent=True)
            self._pause_for_a_while(run, pause, until=stop.resets_at if stop else None)
        else:
            self._handle(run, Trigger.WORKFLOW_FAILED, event.said)

    def _agent_ended(self, run: Run, event: events.AgentEnded) -> None:
        match run.phase, self.agents.roster.get(event.agent_id).reason:
            case Phase.WAITING, _:
                self._handle(run, Trigger.AGENT_AVAILABLE)
            case Phase.WORKING, Reason.KILLED:
                self._handle(run, Trigger.USER_RESPONDED, choice=Choice.CANCEL_TASK)
            case Phase.WORKING, Reason.DIED | Reason.EXITED:
                self._handle(run, Trigger.WORKFLOW_FAILED, "Its agent ended before it had reported.")
            case Phase.WORKING, Reason.STOPPED:
                self._handle(run, Trigger.TASK_PAUSED, STOPPED)
            case Phase.WORKING, Reason.UNTRUSTED:
                self._handle(run, Trigger.TASK_PAUSED, "Its folder is not trusted. Resume to be asked again.")
            case Phase.WORKING, _:
                why = f"{event.cause} {event.cure}" if event.cause else "Its agent was not started."
                self._handle(run, Trigger.TASK_PAUSED, why)

    def _no_report(self, run: Run, agent: Agent, reply: str) -> None:
        if self.agents.orders.unfinished(agent) or agent.ending:
            return
        if run.reminded:
            why = "The agent stopped without a CREWCALL line, even after a reminder."
            self._handle(run, Trigger.WORKFLOW_FAILED, why)
        else:
            self.records.note_run(run, reminded=True, report=reply[-LONGEST_REPORT:])
            self.agents.tell(agent, REMINDER, run.origin)

    def _teammate_stopped(self, run: Run, teammate: Teammate, status: str) -> None:
        match status:
            case "completed" if verdict := read_verdict(teammate.answer or ""):
                self._reported(run, verdict)
            case "paused":
                # The task stays with its teammate, which has the conversation.
                why = f"{teammate.error}\nIt goes on by itself when the quota is back."
                self._pause_for_a_while(run, PlanInput(Trigger.TASK_PAUSED, text=why), for_quota=True)
            case "cancelled" if self.coordinator.session.status is Status.STOPPING:
                self._handle(run, Trigger.TASK_PAUSED, STOPPED)
            case "cancelled":
                self._handle(run, Trigger.USER_RESPONDED, choice=Choice.CANCEL_TASK)
            case "failed" if would_stop_any_task(teammate.cause):
                self._handle(run, Trigger.TASK_PAUSED, teammate.error)
            case _:
                why = teammate.error or "The teammate stopped without a CREWCALL line, even after a reminder."
                self._handle(run, Trigger.WORKFLOW_FAILED, why)

    def _reported(self, run: Run, verdict: Verdict) -> None:
        if verdict.word == "done":
            # After a reminder, what it did is in the reply before.
            report = "\n".join(filter(None, [run.report, verdict.account, verdict.why]))
            self.engine.move_run(run, Phase.FINISHING, report=report[-LONGEST_REPORT:])
            self.workers.dismiss(run)
        else:
            trigger = Trigger.WORKFLOW_FAILED if verdict.word == "failed" else Trigger.WORKFLOW_BLOCKED
            why = verdict.why or verdict.account[-1000:] or "No reason was given."
            account = "\n".join(filter(None, [run.report, verdict.why and verdict.account]))[-LONGEST_REPORT:]
            given = PlanInput(trigger, run.key, why, keeps_agent=run.teammate_id is None, account=account)
            self.engine.handle(run.plan_id, given)

    def _pause_for_a_while(
        self, run: Run, pause: PlanInput, *, until: float | None = None, for_quota: bool = False
    ) -> None:
        # A plan that the person has paused must not go on by itself.
        if (plan := self.records.plan(run.plan_id)).status is PlanStatus.RUNNING:
            self.records.note_pause(plan, until=until, for_quota=for_quota)
        self.engine.handle(plan.id, pause)

    def _handle(self, run: Run, trigger: Trigger, text: str = "", choice: Choice | None = None) -> None:
        self.engine.handle(run.plan_id, PlanInput(trigger, run.key, text, choice))
