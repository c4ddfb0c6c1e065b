"""Memories, and the JSON Lines files that hold them."""

import asyncio
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from core.errors import CrewError
from core.hosts import Host

Kind = Literal["semantic", "episodic", "working"]
Scope = Literal["user", "project", "local"]
KINDS: tuple[Kind, ...] = get_args(Kind)
SCOPES: tuple[Scope, ...] = get_args(Scope)

LONGEST_CONTENT = 4000
LARGEST_FILE = 1_000_000

_GAP = " […] "
_OBJECT_START = re.compile(r"^[ \t\ufeff]*(?=\{)", re.MULTILINE)


class MemoryRefused(CrewError):
    pass


@dataclass(frozen=True)
class Entry:
    kind: Kind
    content: str
    timestamp: str = ""
    task_id: str | None = None

    def line(self) -> str:
        fields = {"timestamp": self.timestamp, "type": self.kind, "content": self.content, "task_id": self.task_id}
        # Some readers split lines at these three as well.
        return re.sub("[\x85\u2028\u2029]", _escaped, json.dumps(fields, ensure_ascii=False)) + "\n"


@dataclass(frozen=True)
class EntryFiles:
    """One folder, with a file for each kind. Only writers lock: a file is replaced whole, so none is seen half made."""

    host: Host
    folder: Path

    async def create(self) -> None:
        async with self.host.lock(self.folder):
            for kind in KINDS:
                await self.host.create(self._file(kind), "", 0o600)

    async def read(self, kind: Kind) -> list[Entry]:
        return (await self._load(kind))[1]

    async def add(self, kind: Kind, entries: Sequence[Entry]) -> int:
        """How many were new. Damaged lines stay for their author to mend, until they are the oldest in a full file."""
        async with self.host.lock(self.folder):
            text, stored = await self._load(kind)
            known = set(map(_identity, stored))
            if new := {_identity(entry): entry for entry in entries if _identity(entry) not in known}:
                text += "\n" if text and not text.endswith("\n") else ""
                await self._replace(kind, text + "".join(entry.line() for entry in new.values()))
        return len(new)

    async def forget_task(self, kind: Kind, task_id: str) -> None:
        if not await self.host.exists(self._file(kind)):
            return
        async with self.host.lock(self.folder):
            entries = await self.read(kind)
            if len(kept := [entry for entry in entries if entry.task_id != task_id]) < len(entries):
                await self._replace(kind, "".join(entry.line() for entry in kept))

    def _file(self, kind: Kind) -> Path:
        return self.folder / f"{kind}.jsonl"

    async def _load(self, kind: Kind) -> tuple[str, list[Entry]]:
        if (found := await self.host.status(path := self._file(kind))) is None:
            return "", []
        if (content := await self.host.read(path, 2 * LARGEST_FILE, max(found.size - 2 * LARGEST_FILE, 0))) is None:
            # Taken for empty, it would be replaced at the next write.
            raise MemoryRefused(f"{path} cannot be read.", "Check its owner and mode.")
        text = content.decode(errors="surrogateescape")
        return text, await asyncio.to_thread(_parse_entries, text, kind)

    async def _replace(self, kind: Kind, text: str) -> None:
        content = text.encode(errors="surrogateescape")
        if len(content) > LARGEST_FILE:
            content = content[-LARGEST_FILE:].partition(b"\n")[2]
        await self.host.write(self._file(kind), content)


def shortened(text: str, longest: int) -> str:
    """Without its middle: reasoning opens with the problem and closes with the conclusion."""
    if len(text) <= longest:
        return text
    half = max(longest - len(_GAP), 0) // 2
    return text[:half] + _GAP + text[len(text) - half :]


def storable(text: str) -> str:
    return shortened(text.strip(), LONGEST_CONTENT).encode(errors="replace").decode()


def _parse_entries(text: str, kind: Kind) -> list[Entry]:
    """Skips what is damaged. An object may span lines, as jq and other tools write them."""
    decoder = json.JSONDecoder()
    entries, position = [], 0
    for start in _OBJECT_START.finditer(text):
        if start.end() < position:
            continue
        try:
            fields, position = decoder.raw_decode(text, start.end())
        except (ValueError, RecursionError):
            continue
        if isinstance(content := fields.get("content"), str) and content.strip():
            timestamp, task_id = (storable(str(fields.get(name) or "")) for name in ("timestamp", "task_id"))
            entries.append(Entry(kind, storable(content), timestamp, task_id or None))
    return entries


def _escaped(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


def _identity(entry: Entry) -> tuple[str, str | None]:
    return entry.content, entry.task_id if entry.kind == "working" else None
