import asyncio
import json
import shutil
from contextlib import closing

import pytest

from bridge.assembly import crew_options
from bridge.settings import Settings
from core.background import Background
from core.crew import Crew
from core.events import TeamNewsHeard
from core.hosts.local import LocalHost
from core.store import Store
from tests.rig.glm import Answer

pytestmark = pytest.mark.anyio
PAYLOADS = [
    ("SubagentStop", {"agent_id": "a1", "agent_type": ""}),
    ("SubagentStop", {"agent_id": "a2", "agent_type": "glm5-coder"}),
    ("TeammateIdle", {"agent_id": "a3", "agent_type": "writer", "teammate_name": "writer", "team_name": "session-1"}),
    ("TaskCompleted", {"task_id": "1", "task_subject": "Write docs"}),
]


class SlowHost(LocalHost):
    appended = 0

    async def write(self, *arguments):
        await asyncio.sleep(0.01)
        await super().write(*arguments)

    async def append(self, *arguments):
        self.appended += 1
        await asyncio.sleep(0.01)
        await super().append(*arguments)


async def test_on_a_slow_host_reasoning_is_batched_and_all_is_written_in_order_before_it_settles(bench, glm):
    bench.host, thought = SlowHost(bench.environment), " ".join(map(str, range(300)))
    glm.script("Think", Answer("Done.", thought, piece=2))
    async with bench:
        done = await bench.run("reviewer", "Think")
        ralph = bench.path / ".ralph"
        assert json.loads((ralph / "teammates" / done.task_id / "status.json").read_text())["status"] == "completed"
    assert (ralph / "reasoning" / f"{done.task_id}.txt").read_text().strip() == thought
    assert done.has_reasoning and bench.host.appended < len(thought) / 4
    logged = [line.split()[4] for line in (ralph / "logs/teammates.log").read_text().splitlines()]
    assert logged == ["queued", "running", "completed"]


async def test_nothing_is_written_through_a_link_in_a_cloned_ralph_folder(bench, glm, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    bench.write({".ralph/.gitignore": "*\n"})
    glm.otherwise = lambda request: Answer("Done.", "Thinking.")
    async with bench:
        for name in ("logs", "teammates", "agent-memory", "agent-memory-local", "reasoning"):
            shutil.rmtree(link := bench.path / ".ralph" / name, ignore_errors=True)
            link.symlink_to(outside)
            done = await bench.run("reviewer", "Go")
            assert ("link" in done.cause) == (name == "reasoning") != done.has_reasoning, name
    assert not list(outside.iterdir())


async def test_claude_codes_own_teams_show_in_the_team_status_and_compaction_does_not(bench):
    settings, background = Settings.model_validate({"CREWCALL_HOME": bench.home}), Background()
    with closing(Store(bench.home / "crewcall.db")) as store:
        crew = Crew(store, bench.host, None, background, crew_options(settings))
        agent = crew.agents.roster.enlist(project := crew.projects.add(bench.path), bench.path, "", None)
        for name, payload in PAYLOADS:
            crew.events.record(TeamNewsHeard(agent_id=agent.id, name=name, payload=payload))
        await crew.teammates.files.written(project.id)
        await background.close()
    ralph = bench.path / ".ralph"
    completed = json.loads((ralph / "team-status.json").read_text())["completed_tasks"]
    assert [(task["task_id"], task["agent"]) for task in completed] == [
        ("a2", "glm5-coder"),
        ("a3", "writer"),
        ("1", "claude"),
    ]
    assert "Teammate idle: writer" in (ralph / "logs/teammates.log").read_text()
    assert "Write docs" in (ralph / "logs/tasks.log").read_text()
