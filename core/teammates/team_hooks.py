"""Notes what Claude Code's own subagents, teammates and tasks finish, in their project's team status."""

import json
from collections.abc import Mapping
from typing import Any

from core import events
from core.agents import Agents
from core.events import Event
from core.lifecycle.state_files import iso_time
from core.projects import Projects
from core.store import Store
from core.teammates.publishing import Publisher


class TeamHooks:
    def __init__(self, store: Store, publisher: Publisher, agents: Agents, projects: Projects) -> None:
        self._store = store
        self._publisher = publisher
        self._agents = agents
        self._projects = projects

    def on_event(self, event: Event) -> None:
        if not isinstance(event, events.TeamNewsHeard):
            return
        payload = event.payload
        is_compaction = event.name == "SubagentStop" and not payload.get("agent_type")
        if is_compaction:
            return
        project = self._projects.get(self._agents.roster.get(event.agent_id).project_id)
        entry, log_name, line = _reading(event.name, payload)
        entry["timestamp"] = iso_time(event.at)
        self._store.insert("hooked_tasks", project_id=project.id, entry=json.dumps(entry))
        self._store.after_commit(lambda: self._publisher.publish_hook(project, log_name, line))


def _reading(kind: str, payload: Mapping[str, Any]) -> tuple[dict[str, Any], str, str]:
    """The entry for `completed_tasks`, the log's name and its line."""
    agent = payload.get("teammate_name") or payload.get("agent_type") or "claude"
    entry = {"task_id": payload.get("task_id") or payload.get("agent_id"), "agent": agent, "status": "completed"}
    if kind == "TaskCompleted":
        subject = payload.get("task_subject", "")
        return entry | {"subject": subject}, "tasks", f"Task completed: {entry['task_id']} by {agent} ({subject})"
    if kind == "TeammateIdle":
        team = payload.get("team_name", "")
        return entry | {"status": "idle", "team_name": team}, "teammates", f"Teammate idle: {agent} (team: {team})"
    return entry, "teammates", f"Subagent stopped: {agent} (task: {entry['task_id']})"
