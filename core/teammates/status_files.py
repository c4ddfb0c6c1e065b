"""The files in `.ralph/` and `.agents/` that show people and other tools what teammates do, and their reasoning.

Asking for a write does no I/O. The writes follow in the background, in order within each project. The store has the
facts, so a file that cannot be written stops nothing. While a host is out of reach, its writes wait.
"""

import json
import logging
import string
import time
from collections import Counter, defaultdict, deque
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from core.background import Background, Pulse
from core.errors import CrewError, OutOfReach
from core.files import write_atomically
from core.lifecycle.state import iso_time
from core.machines import Machines
from core.projects import Project, Projects
from core.teammates.ralph_folder import RalphFolder
from core.teammates.records import TeammateRecords
from core.teammates.teammate import Status, Teammate, TeamPart

log = logging.getLogger(__name__)
SUMMARY_CHARACTERS = 500
LONGEST_REASONING = 2_000_000
TEAM_STATUS_VERSION = "1"
_WORD_CHARACTERS = string.ascii_letters + string.digits + "-_.:\ufffd"
Write = Callable[[Project], Awaitable[None]]


class StatusFiles:
    def __init__(
        self, records: TeammateRecords, projects: Projects, machines: Machines, background: Background, home: Path
    ) -> None:
        self._records = records
        self._projects = projects
        self._machines = machines
        self._background = background
        self._agents_folder = home / ".agents"
        self._writes: defaultdict[int, deque[Write]] = defaultdict(deque)
        self._written: Counter[int] = Counter()
        self._changed = Pulse()
        self._unwritten_reasoning: dict[int, list[str]] = {}

    def folder_of(self, teammate: Teammate) -> Path:
        return self._projects.get(teammate.project_id).path / ".ralph/teammates" / teammate.task_id

    def publish(self, teammate: Teammate, *, log_it: bool = False) -> None:
        if log_it:
            patch = f", patch {teammate.patch_state}" if teammate.patch_state else ""
            what = f"{teammate.agent_type} {teammate.status}{patch} (task: {teammate.task_id})"
            self.log(teammate.project_id, "teammates", f"GLM-5 teammate {what} {teammate.error}")
        self._later(teammate.project_id, self._write_team_status)
        self._later(teammate.project_id, partial(self._write_status, teammate))

    def add_hooked_task(self, project_id: int, at: float, entry: Mapping[str, Any], log_name: str, line: str) -> None:
        """What one of an agent's own subagents, teammates or tasks has finished."""
        self._records.add_hooked_task(project_id, {**entry, "timestamp": iso_time(at)})
        self._records.store.after_commit(lambda: self.log(project_id, log_name, line))
        self._records.store.after_commit(lambda: self._later(project_id, self._write_team_status))

    def log(self, project_id: int, name: str, line: str) -> None:
        stamped = f"[{iso_time(time.time())}] {' '.join(line.split())}\n"

        async def write(project: Project) -> None:
            await (await self._open(project)).append(f"logs/{name}.log", stamped)

        self._later(project_id, write)

    def add_reasoning(self, teammate: Teammate, text: str) -> None:
        """What streams in while a write waits joins it, so that a slow host does not hold up the model."""
        if teammate.id in self._unwritten_reasoning:
            self._unwritten_reasoning[teammate.id].append(text)
        elif text:
            self._unwritten_reasoning[teammate.id] = [text]
            self._later(teammate.project_id, partial(self._write_reasoning, teammate))

    async def written(self, project_id: int) -> None:
        """Waits for every write that has been asked for so far."""
        asked = self._written[project_id] + len(self._writes[project_id])
        while self._written[project_id] < asked:
            self._machines.of_project(project_id).require_ready()
            await self._changed.wait(0.5)

    async def require_usable(self, teammate: Teammate) -> None:
        """A teammate does not work on in a project that has gone, or whose `.ralph/` is refused."""
        await self.written(teammate.project_id)
        await (await self._open(self._projects.get(teammate.project_id))).file(_reasoning_file(teammate))

    async def reasoning(self, teammate: Teammate, most: int = LONGEST_REASONING) -> str:
        """About its last `most` bytes, which a team's members share."""
        if teammate.part is TeamPart.LEAD:
            members = self._records.members(teammate)
            thoughts = {member.task_id: await self.reasoning(member, most // len(members)) for member in members}
            return "\n\n".join(f"{task_id}:\n{thought}" for task_id, thought in thoughts.items() if thought)
        await self.written(teammate.project_id)
        host = self._machines.of_project(teammate.project_id).host
        ralph = await RalphFolder.of(host, self._projects.get(teammate.project_id))
        path = await ralph.file(_reasoning_file(teammate))
        start = max(await host.size(path) - most, 0)
        text = (await host.read(path, most, start) or b"").decode(errors="replace")
        # From the start of a word: half of a secret would not be recognised.
        return f"…{text.lstrip(_WORD_CHARACTERS).rstrip()}" if start else text.strip()

    def _later(self, project_id: int, write: Write) -> None:
        self._writes[project_id].append(write)
        self._background.kick(("ralph", project_id), partial(self._write_all, project_id))

    async def _write_all(self, project_id: int) -> None:
        while writes := self._writes[project_id]:
            try:
                await writes[0](self._projects.get(project_id))
            except OutOfReach:
                raise
            except Exception as error:
                is_known = isinstance(error, CrewError | OSError)
                log.warning("A teammate's files could not be written: %s", error, exc_info=not is_known)
            writes.popleft()
            self._written[project_id] += 1
            self._changed.fire()

    async def _open(self, project: Project) -> RalphFolder:
        ralph = await RalphFolder.of(self._machines.of(project).host, project)
        await ralph.prepare_if_new()
        return ralph

    async def _write_reasoning(self, teammate: Teammate, project: Project) -> None:
        text = "".join(self._unwritten_reasoning.pop(teammate.id, ()))
        try:
            ralph = await RalphFolder.of(self._machines.of(project).host, project)
            await ralph.append(_reasoning_file(teammate), text)
        except OutOfReach:
            self._unwritten_reasoning.setdefault(teammate.id, []).insert(0, text)
            raise
        if text.strip():
            self._records.note_reasoning(teammate)

    async def _write_status(self, teammate: Teammate, project: Project) -> None:
        queued = self._agents_folder / "queue" / f"{teammate.task_id}.json"
        if not (is_waiting := teammate.status in (Status.QUEUED, Status.PAUSED)):
            queued.unlink(missing_ok=True)
        ralph, folder = await self._open(project), f"teammates/{teammate.task_id}"
        reasoning = await ralph.file(_reasoning_file(teammate))
        status = {
            "task_id": teammate.task_id,
            "agent_type": teammate.agent_type,
            "status": teammate.status,
            "project": str(project.path),
            "task": teammate.task,
            "model": teammate.model,
            "reasoning_file": str(reasoning) if await self._machines.of(project).host.exists(reasoning) else "",
            "output_file": str(ralph.path / folder / "answer.md") if teammate.answer else "",
            "output_summary": teammate.answer[:SUMMARY_CHARACTERS],
            "error": teammate.error or None,
            "patch": teammate.patch_state,
            "usage": {
                "prompt_tokens": teammate.prompt_tokens,
                "completion_tokens": teammate.completion_tokens,
                "total_tokens": teammate.tokens,
            },
            "timestamp": iso_time(teammate.since),
        }
        if is_waiting:
            write_atomically(queued, _json(status))
        elif not teammate.is_live:
            results = self._agents_folder / ("coordinated" if teammate.part is TeamPart.LEAD else "output")
            write_atomically(results / queued.name, _json(status | {"output": teammate.answer}))
        if teammate.answer:
            await ralph.write(f"{folder}/answer.md", teammate.answer)
        if patch := self._records.patch(teammate):
            await ralph.write(f"{folder}/changes.patch", patch.content)
        # Last, so that whoever reads "completed" finds the rest.
        await ralph.write(f"{folder}/status.json", _json(status))

    async def _write_team_status(self, project: Project) -> None:
        teammates, hooked = self._records.listed_in(project.id), self._records.hooked_tasks(project.id)
        live = [one for one in teammates if one.is_live]
        ended = [
            {"task_id": one.task_id, "agent": one.agent_type, "status": one.status, "timestamp": iso_time(one.since)}
            for one in teammates
            if not one.is_live
        ]
        began = [*(iso_time(one.created_at) for one in teammates), *(entry["timestamp"] for entry in hooked)]
        status = {
            "team_name": project.name,
            "project": str(project.path),
            "created": min(began, key=str, default=None),
            "completed_tasks": sorted([*ended, *hooked], key=lambda entry: str(entry["timestamp"])),
            "pending_tasks": [{"id": one.task_id, "description": one.task, "status": one.status} for one in live],
            "active_teammates": sum(one.status is Status.RUNNING and one.part is not TeamPart.LEAD for one in live),
            "version": TEAM_STATUS_VERSION,
        }
        await (await self._open(project)).write("team-status.json", _json(status))


def _reasoning_file(teammate: Teammate) -> str:
    return f"reasoning/{teammate.task_id}.txt"


def _json(content: Mapping[str, Any]) -> str:
    return json.dumps(content, indent=2) + "\n"
