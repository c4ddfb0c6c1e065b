"""One role's memory as one project sees it. Any number of tasks and processes may use it at once."""

import asyncio
import hashlib
import os
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from core.encoder import Encode, Encoder, EncoderWorker
from core.hosts import LOCAL, Host
from core.hosts.local import LocalHost
from core.teammates.memory.entries import (
    KINDS,
    Entry,
    EntryFiles,
    Kind,
    MemoryRefused,
    Scope,
    shortened,
    storable,
)
from core.teammates.ralph_folder import prepare_ralph

MOST_RECALLED = 5
# Code takes more tokens than prose, and a Chinese character, at three bytes, about one.
BYTES_PER_TOKEN = 3
SHORTEST_EXCERPT = 120
LARGEST_VECTORS_FILE = 200_000_000


@dataclass(frozen=True)
class Memory:
    """The scope decides where entries are written. All three scopes are read."""

    host: Host
    project_folder: Path
    agent_type: str
    scope: Scope
    home: Path
    encoder: Encoder | EncoderWorker

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,79}", self.agent_type):
            raise MemoryRefused(f"“{self.agent_type}” cannot name a role.", "Use letters, digits and hyphens.")

    async def init(self) -> Path:
        """Makes the three files, keeps what they hold, and returns their folder."""
        files = await self._own_files()
        await files.create()
        return files.folder

    async def write(self, kind: Kind, content: str, task_id: str | None = None) -> None:
        """Stays in the project whatever the scope. A blank or a repeat is not stored."""
        await _add(await self._own_files(), kind, content, task_id)

    async def write_for_every_project(self, content: str) -> None:
        """The only way into the user scope. It is for what a person dictates, never for what a teammate learns."""
        await _add((await self._files_by_scope())["user"], "semantic", content, None)

    async def read(self, *kinds: Kind, scope: Scope | None = None) -> list[Entry]:
        """From one scope or from all, each oldest first."""
        chosen = [files for name, files in (await self._files_by_scope()).items() if scope in (None, name)]
        return [entry for kind in kinds for files in chosen for entry in await files.read(kind)]

    async def transfer(self, to_agent_type: str) -> int:
        """Copies this project's semantic entries to another role, each in its scope. Returns how many were new."""
        theirs, copied = await replace(self, agent_type=to_agent_type)._files_by_scope(), 0
        for scope, files in (await self._files_by_scope()).items():
            if (scope != "user" or self.scope == "user") and (facts := await files.read("semantic")):
                copied += await theirs[scope].add("semantic", facts)
        return copied

    async def clear_working(self, task_id: str) -> None:
        await (await self._own_files()).forget_task("working", task_id)

    async def search(self, task: str) -> list[Entry]:
        """The best few, best first. Another task's working notes are left out."""
        by_scope = await self._files_by_scope()
        stored = [entry for kind in KINDS for files in by_scope.values() for entry in await files.read(kind)]
        visible = [entry for entry in stored if entry.kind != "working" or not entry.task_id]
        if not (entries := list({entry.content: entry for entry in visible}.values())):
            return []
        host, path = self.host, by_scope["local"].folder / "vectors.npy"
        if host.name != LOCAL:
            # They are large, and those of the user scope are not for another host.
            place = hashlib.sha256(os.fsencode(f"{host.name}:{path}")).hexdigest()[:16]
            host, path = by_scope["user"].host, by_scope["user"].folder / "vectors" / f"{place}.npy"
        # Teammates that start together would otherwise each encode the same new entries.
        async with host.lock(path.parent):
            saved = await host.read_bytes(path, LARGEST_VECTORS_FILE) or b""
            rank = partial(_rank, storable(task), [entry.content for entry in entries], saved)
            ranked, to_save = await asyncio.to_thread(self.encoder.lend, rank)
            if to_save:
                await host.write(path, to_save)
        return [entries[number] for number in ranked[:MOST_RECALLED]]

    async def index(self) -> None:
        """Encodes new entries ahead of the next search."""
        await self.search("")

    async def recall(self, task: str, token_budget: int) -> str:
        """A Markdown list for the prompt, or "" when nothing bears on the task."""
        room = token_budget * BYTES_PER_TOKEN
        if room < SHORTEST_EXCERPT:
            return ""
        lines = [f"- ({entry.kind}) {' '.join(entry.content.split())}" for entry in await self.search(task)]
        lines = lines[: room // SHORTEST_EXCERPT]
        # Shortest first, so that what a short line leaves over goes to the long ones.
        for done, number in enumerate(sorted(range(len(lines)), key=lambda number: len(lines[number].encode()))):
            lines[number] = _within_bytes(lines[number], room // (len(lines) - done) - 1)
            room -= len(lines[number].encode()) + 1
        return "\n".join(lines)

    async def _own_files(self) -> EntryFiles:
        return (await self._files_by_scope())["local" if self.scope == "local" else "project"]

    async def _files_by_scope(self) -> dict[Scope, EntryFiles]:
        """Found anew each time, since `.ralph/` may have been deleted or replaced."""
        ralph = await prepare_ralph(self.host, self.project_folder)
        return {
            # In crewcall's own home, whichever host the project is on.
            "user": EntryFiles(LocalHost({}), self.home / "agent-memory" / self.agent_type),
            "project": EntryFiles(self.host, ralph / "agent-memory" / self.agent_type),
            "local": EntryFiles(self.host, ralph / "agent-memory-local" / self.agent_type),
        }


def _rank(task: str, texts: list[str], saved: bytes, encode: Encode) -> tuple[list[int], bytes | None]:
    # Imported late, so that NumPy is loaded only where the encoder is.
    from core.teammates.memory.ranking import best_first, vectors_of

    vectors, to_save = vectors_of(texts, encode, saved)
    return best_first(task, texts, encode, vectors) if task else [], to_save


async def _add(files: EntryFiles, kind: Kind, content: str, task_id: str | None) -> None:
    if content := storable(content):
        now = datetime.now(UTC).isoformat(timespec="seconds")
        await files.add(kind, [Entry(kind, content, now, task_id and storable(task_id))])


def _within_bytes(line: str, most: int) -> str:
    longest = most
    while len((cut := shortened(line, longest)).encode()) > most:
        longest = longest * 9 // 10
    return cut
