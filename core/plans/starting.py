"""From a plan file to a running plan. A large one takes seconds to read, so that is never done in a transaction."""

import time
from dataclasses import asdict, replace
from typing import Any

from core import events
from core.errors import CrewError
from core.hosts.git import Git
from core.plans.board import PlanStatus
from core.plans.branch import new_branch_name
from core.plans.briefs import LONGEST_CONTEXT
from core.plans.parts import PlanParts
from core.plans.proposal import PlanRefused, Proposal, Terms, as_git_has_it, read_proposal, read_source
from core.plans.records import Plan
from core.plans.transitions import Happening, Trigger
from core.projects import Project

REMEMBERED_SECONDS = 600
_CHANGED = ("The plan has changed since I asked, so I did not start it.", "Say it again.")


class Starting:
    def __init__(self, parts: PlanParts) -> None:
        self._parts = parts
        self._offered: Proposal | None = None
        self._offered_at = 0.0

    async def propose(self, project: Project, file: str) -> Proposal:
        parts, file = self._parts, as_git_has_it(project, file)
        self._require_not_open(project, file)
        if await Git(parts.host, project.path).head() is None:
            raise PlanRefused(f"{project.name} has no commits yet.", "A plan's branch needs one to start from.")
        proposal = await read_proposal(parts, project, file)
        for role in {task.role for task in proposal.to_do if task.role}:
            await parts.teammates.check_role(project, role)
        self._offered, self._offered_at = proposal, time.monotonic()
        return proposal

    def agree(self, terms: Terms, origin: str | None) -> None:
        """It starts now if it is the plan last offered. Any other is read again by `start_agreed`."""
        if self._offered and self._offered.terms == terms:
            self.start(self._offered, origin)
        else:
            self._require_as_agreed(terms)
            self._parts.store.set_fact("agreed_plans", [*self._agreed(), [asdict(terms), origin]])

    def start(self, proposal: Proposal, origin: str | None) -> Plan:
        parts, source = self._parts, proposal.source
        self._require_as_agreed(proposal.terms)
        with parts.store.transaction():
            parts.coordinator.start(origin, quietly=True)
            plan = parts.records.add(
                proposal.tasks,
                source.content,
                project_id=proposal.project.id,
                file=proposal.file,
                context=proposal.reading.context[: LONGEST_CONTEXT + 1],
                branch=proposal.continues.branch if proposal.continues else new_branch_name(proposal.file),
                origin=origin,
                capacity=proposal.capacity,
                tag=source.state.tag,
                reads_headings=source.state.reads_headings,
            )
            parts.engine.handle(plan.id, Happening(Trigger.EXECUTION_STARTED))
        self._offered = None
        return plan

    async def start_agreed(self) -> None:
        parts = self._parts
        if time.monotonic() - self._offered_at > REMEMBERED_SECONDS:
            self._offered = None
        while agreed := self._agreed():
            terms, origin = Terms(**agreed[0][0]), agreed[0][1]
            refusal = None
            try:
                proposal = await self.propose(parts.projects.get(terms.project_id), terms.file)
            except CrewError as error:
                refusal = error
            with parts.store.transaction():
                if self._agreed()[:1] != agreed[:1]:
                    continue
                parts.store.set_fact("agreed_plans", self._agreed()[1:])
                try:
                    if refusal or replace(proposal.terms, file=terms.file) != terms:
                        raise refusal or PlanRefused(*_CHANGED)
                    self.start(proposal, origin)
                except CrewError as error:
                    parts.events.record(events.PlanRefused(origin=origin, cause=error.cause, cure=error.cure))

    def call_off(self) -> None:
        """`stop` has been said since."""
        for _, origin in self._agreed():
            cause = "The coordinator was stopped, so I did not start the plan."
            self._parts.events.record(events.PlanRefused(origin=origin, cause=cause, cure=""))
        self._parts.store.set_fact("agreed_plans", [])

    def is_due(self, origin: str) -> bool:
        return any(origin == by for _, by in self._agreed())

    def _agreed(self) -> list[list[Any]]:
        return list(self._parts.store.fact("agreed_plans", []))

    def _require_as_agreed(self, terms: Terms) -> None:
        project = self._parts.projects.get(terms.project_id)
        self._require_not_open(project, terms.file)
        if not read_source(self._parts, project, terms.file).meets(terms):
            raise PlanRefused(*_CHANGED)

    def _require_not_open(self, project: Project, file: str) -> None:
        for plan in self._parts.records.open_plans():
            if (plan.project_id, plan.file) == (project.id, file):
                cure = "Say “resume the plan”." if plan.status is PlanStatus.PAUSED else ""
                raise PlanRefused(f"That plan is already {plan.status}.", cure)
