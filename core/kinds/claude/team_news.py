"""What Claude Code's own subagents, teammates and tasks have finished, for a project's team status."""

from collections.abc import Mapping
from typing import Any


def read_team_news(kind: str, payload: Mapping[str, Any]) -> tuple[dict[str, Any], str, str] | None:
    """The entry for `completed_tasks`, the log's name and its line."""
    if kind == "SubagentStop" and not payload.get("agent_type"):
        # That was a compaction.
        return None
    agent = payload.get("teammate_name") or payload.get("agent_type") or "claude"
    entry = {"task_id": payload.get("task_id") or payload.get("agent_id"), "agent": agent, "status": "completed"}
    if kind == "TaskCompleted":
        subject = payload.get("task_subject", "")
        return entry | {"subject": subject}, "tasks", f"Task completed: {entry['task_id']} by {agent} ({subject})"
    if kind == "TeammateIdle":
        team = payload.get("team_name", "")
        return entry | {"status": "idle", "team_name": team}, "teammates", f"Teammate idle: {agent} (team: {team})"
    return entry, "teammates", f"Subagent stopped: {agent} (task: {entry['task_id']})"
