"""Starts and ends the agents and GLM teammates that work for plans."""

from dataclasses import dataclass
from pathlib import Path

from core.agents import Agents, Profile
from core.lifecycle.coordinator import Coordinator
from core.plans.records import Run
from core.projects import Project
from core.teammates.teammates import Teammates


@dataclass
class Workers:
    coordinator: Coordinator
    agents: Agents
    teammates: Teammates

    def start(
        self, project: Project, role: str | None, prompt: str, origin: str, worktree: Path | None = None
    ) -> dict[str, int]:
        """A teammate if there is a role, and otherwise an agent. Returns its id, as `teammate_id` or `agent_id`."""
        if role:
            return {"teammate_id": self.teammates.start(project, role, prompt, origin, folder=worktree, team=False).id}
        # Edits are accepted where a worktree holds them. Anything else is asked.
        profile = Profile(permission_mode="acceptEdits" if worktree else "default", managed=True)
        self.coordinator.start(origin, quietly=True)
        agent = self.agents.create(project, origin, profile, worktree)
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
