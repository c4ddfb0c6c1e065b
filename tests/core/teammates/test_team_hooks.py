import json
from types import SimpleNamespace

import pytest

from core.events import TeamNewsHeard
from core.kinds.claude.team_news import read_team_news
from core.teammates.team_hooks import TeamHooks

pytestmark = pytest.mark.anyio
PAYLOADS = [
    ("SubagentStop", {"agent_id": "a1", "agent_type": ""}),
    ("SubagentStop", {"agent_id": "a2", "agent_type": "glm5-coder"}),
    ("TeammateIdle", {"agent_id": "a3", "agent_type": "writer", "teammate_name": "writer", "team_name": "session-1"}),
    ("TaskCompleted", {"task_id": "1", "task_subject": "Write docs"}),
]


async def test_claude_codes_own_teams_show_in_the_team_status_and_compaction_does_not(bench):
    async with bench:
        agents = SimpleNamespace(roster={7: SimpleNamespace(project_id=bench.project.id)})
        hooks = TeamHooks(bench.store, bench.teammates.publisher, agents, bench.projects, read_team_news)
        for name, payload in PAYLOADS:
            hooks.on_event(TeamNewsHeard(agent_id=7, name=name, payload=payload))
    ralph = bench.path / ".ralph"
    completed = json.loads((ralph / "team-status.json").read_text())["completed_tasks"]
    assert [(task["task_id"], task["agent"]) for task in completed] == [
        ("a2", "glm5-coder"),
        ("a3", "writer"),
        ("1", "claude"),
    ]
    assert "Teammate idle: writer" in (ralph / "logs/teammates.log").read_text()
    assert "Write docs" in (ralph / "logs/tasks.log").read_text()
