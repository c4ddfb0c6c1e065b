"""Memories, and the JSON Lines files that hold them."""

import fcntl
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from core.files import write_atomically

Kind = Literal["semantic", "episodic", "working"]
Scope = Literal["user", "project", "local"]
KINDS: tuple[Kind, ...] = get_args(Kind)
SCOPES: tuple[Scope, ...] = get_args(Scope)

LONGEST_CONTENT = 4000
LARGEST_FILE = 1_000_000

_GAP = " […] "
_OBJECT_START = re.compile(r"^[ \t\ufeff]*(?=\{)", re.MULTILINE)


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

    folder: Path

    def create(self) -> None:
        with locked(self.folder):
            for kind in KINDS:
                self._file(kind).touch(0o600)

    def read(self, kind: Kind) -> list[Entry]:
        return _parse_entries(self._text(kind), kind)

    def add(self, kind: Kind, entries: Sequence[Entry]) -> int:
        """How many were new. Damaged lines stay for their author to mend, until they are the oldest in a full file."""
        with locked(self.folder):
            text = self._text(kind)
            known = {_identity(entry) for entry in _parse_entries(text, kind)}
            new = {_identity(entry): entry for entry in entries if _identity(entry) not in known}
            if new:
                text += "\n" if text and not text.endswith("\n") else ""
                self._replace(kind, text + "".join(entry.line() for entry in new.values()))
        return len(new)

    def forget_task(self, kind: Kind, task_id: str) -> None:
        if not self._file(kind).exists():
            return
        with locked(self.folder):
            entries = self.read(kind)
            if len(kept := [entry for entry in entries if entry.task_id != task_id]) < len(entries):
                self._replace(kind, "".join(entry.line() for entry in kept))

    def _file(self, kind: Kind) -> Path:
        return self.folder / f"{kind}.jsonl"

    def _text(self, kind: Kind) -> str:
        try:
            with self._file(kind).open("rb") as file:
                file.seek(max(os.fstat(file.fileno()).st_size - 2 * LARGEST_FILE, 0))
                return file.read().decode(errors="surrogateescape")
        except FileNotFoundError:
            return ""

    def _replace(self, kind: Kind, text: str) -> None:
        content = text.encode(errors="surrogateescape")
        if len(content) > LARGEST_FILE:
            content = content[-LARGEST_FILE:].partition(b"\n")[2]
        write_atomically(self._file(kind), content)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Against other threads and other processes."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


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
