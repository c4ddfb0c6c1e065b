"""One role's memory as one project sees it. Every method blocks, and is safe in any thread or process."""

import re
from datetime import UTC, datetime
from pathlib import Path

from core.encoder import Encoder
from core.errors import CrewError
from core.teammates.memory.entries import KINDS, SCOPES, Entry, EntryFiles, Kind, Scope, shortened, storable
from core.teammates.ralph_folder import ralph_folder

MOST_RECALLED = 5
# Code takes more tokens than prose, and a Chinese character, at three bytes, about one.
BYTES_PER_TOKEN = 3
SHORTEST_EXCERPT = 120


class MemoryRefused(CrewError):
    pass


class Memory:
    """The scope decides where entries are written. All three scopes are read."""

    def __init__(self, project_folder: Path, agent_type: str, scope: Scope, home: Path, encoder: Encoder) -> None:
        if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,79}", agent_type):
            raise MemoryRefused(f"“{agent_type}” cannot name a role.", "Use letters, digits and hyphens.")
        if scope not in SCOPES:
            raise MemoryRefused(f"There is no scope called {scope}.", "Choose user, project or local.")
        self._project_folder = project_folder
        self._agent_type = agent_type
        self._scope = scope
        self._home = home
        self._encoder = encoder

    def init(self) -> Path:
        """Makes the three files, keeps what they hold, and returns their folder."""
        files = self._own_files()
        files.create()
        return files.folder

    def write(self, kind: Kind, content: str, task_id: str | None = None) -> None:
        """Stays in the project whatever the scope. A blank or a repeat is not stored."""
        self._add(self._own_files(), kind, content, task_id)

    def write_for_every_project(self, content: str) -> None:
        """The only way into the user scope. It is for what a person dictates, never for what a teammate learns."""
        self._add(self._files_by_scope()["user"], "semantic", content, None)

    def read(self, kind: Kind, scope: Scope | None = None) -> list[Entry]:
        """From one scope or from all, each oldest first."""
        _require_kind(kind)
        by_scope = self._files_by_scope()
        return [entry for name in ([scope] if scope else SCOPES) for entry in by_scope[name].read(kind)]

    def transfer(self, to_agent_type: str) -> int:
        """Copies this project's semantic entries to another role, each in its scope. Returns how many were new."""
        ours = self._files_by_scope()
        theirs = Memory(self._project_folder, to_agent_type, self._scope, self._home, self._encoder)._files_by_scope()
        scopes = [scope for scope in SCOPES if scope != "user" or self._scope == "user"]
        return sum(theirs[scope].add("semantic", facts) for scope in scopes if (facts := ours[scope].read("semantic")))

    def clear_working(self, task_id: str) -> None:
        self._own_files().forget_task("working", task_id)

    def search(self, task: str) -> list[Entry]:
        """The best few, best first. Another task's working notes are left out."""
        # Imported late: NumPy would slow every command that only reads a role.
        from core.teammates.memory.ranking import best_first

        entries, task = self._recallable(), storable(task)
        if not (entries and task):
            return []
        ranked = best_first(task, [entry.content for entry in entries], self._encoder, self._vectors_file())
        return [entries[number] for number in ranked[:MOST_RECALLED]]

    def index(self) -> None:
        """Does ahead of time what the next search would have to."""
        from core.teammates.memory.ranking import cached_vectors

        if entries := self._recallable():
            cached_vectors([entry.content for entry in entries], self._encoder, self._vectors_file())

    def recall(self, task: str, token_budget: int) -> str:
        """A Markdown list for the prompt, or "" when nothing bears on the task."""
        room = token_budget * BYTES_PER_TOKEN
        if room < SHORTEST_EXCERPT:
            return ""
        lines = [f"- ({entry.kind}) {' '.join(entry.content.split())}" for entry in self.search(task)]
        lines = lines[: room // SHORTEST_EXCERPT]
        # Shortest first, so that what a short line leaves over goes to the long ones.
        for done, number in enumerate(sorted(range(len(lines)), key=lambda number: len(lines[number].encode()))):
            lines[number] = _within_bytes(lines[number], room // (len(lines) - done) - 1)
            room -= len(lines[number].encode()) + 1
        return "\n".join(lines)

    def _recallable(self) -> list[Entry]:
        visible = (entry for kind in KINDS for entry in self.read(kind) if kind != "working" or not entry.task_id)
        return list({entry.content: entry for entry in visible}.values())

    def _vectors_file(self) -> Path:
        return self._files_by_scope()["local"].folder / "vectors.npy"

    def _add(self, files: EntryFiles, kind: Kind, content: str, task_id: str | None) -> None:
        _require_kind(kind)
        if content := storable(content):
            now = datetime.now(UTC).isoformat(timespec="seconds")
            files.add(kind, [Entry(kind, content, now, task_id and storable(task_id))])

    def _own_files(self) -> EntryFiles:
        return self._files_by_scope()["local" if self._scope == "local" else "project"]

    def _files_by_scope(self) -> dict[Scope, EntryFiles]:
        """Found anew each time, since `.ralph/` may have been deleted or replaced."""
        ralph = ralph_folder(self._project_folder)
        return {
            "user": EntryFiles(self._home / "agent-memory" / self._agent_type),
            "project": EntryFiles(ralph / "agent-memory" / self._agent_type),
            "local": EntryFiles(ralph / "agent-memory-local" / self._agent_type),
        }


def _require_kind(kind: str) -> None:
    if kind not in KINDS:
        raise MemoryRefused(f"There is no {kind} memory.", "Choose semantic, episodic or working.")


def _within_bytes(line: str, most: int) -> str:
    longest = most
    while len((cut := shortened(line, longest)).encode()) > most:
        longest = longest * 9 // 10
    return cut
