"""The folders through which hooks reach the service. They work while it is down.

Each agent has `<tag>/spool`, where a hook leaves its report, and `<tag>/gates`, where a waiting hook holds a FIFO
open. One more FIFO, the bell, tells the service whose spool to read.
"""

import asyncio
import contextlib
import json
import os
import shutil
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

from core.files import write_atomically

EXITED = "Exited"
_BYTES_AT_A_TIME = 2_000_000
_CALLS_AT_A_TIME = 200


@dataclass(frozen=True)
class HookCall:
    name: str
    event: str
    pid: int
    at: float
    text: str

    @property
    def identity(self) -> str:
        """The name holds a process id, which can come round again."""
        return f"{self.name} {self.at}"

    def payload(self) -> Mapping[str, Any]:
        try:
            parsed = json.loads(self.text)
            # JSON can carry half a surrogate pair, which SQLite and Telegram refuse.
            parsed = json.loads(json.dumps(parsed, ensure_ascii=False).encode(errors="replace"))
        except (ValueError, RecursionError):
            return {}
        return parsed if isinstance(parsed, dict) else {}


class Mailbox:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._bell: int | None = None

    def folder(self, tag: str) -> Path:
        return self._root / tag

    def script(self, name: str) -> Path:
        return self._root / name

    def listen(self, on_ring: Callable[[str], None]) -> None:
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        for script in (resources.files("core.kinds.claude") / "scripts").iterdir():
            write_atomically(self.script(script.name), script.read_bytes())
        path = self._root / "bell"
        if not path.is_fifo():
            path.unlink(missing_ok=True)
            os.mkfifo(path, 0o600)
        bell = self._bell = os.open(path, os.O_RDWR | os.O_NONBLOCK)

        def answer() -> None:
            with contextlib.suppress(BlockingIOError):
                for tag in dict.fromkeys(filter(bytes.isalnum, os.read(bell, 65536).split())):
                    # Each in a callback of its own, so that one agent's failure costs no other its ring.
                    asyncio.get_running_loop().call_soon(self._ring, on_ring, tag.decode())

        asyncio.get_running_loop().add_reader(bell, answer)

    def _ring(self, on_ring: Callable[[str], None], tag: str) -> None:
        if self._bell is not None:
            on_ring(tag)

    def close(self) -> None:
        if self._bell is not None:
            asyncio.get_running_loop().remove_reader(self._bell)
            os.close(self._bell)
            self._bell = None

    def prepare(self, tag: str) -> None:
        for part in ("spool", "gates"):
            (self.folder(tag) / part).mkdir(parents=True, exist_ok=True)

    def discard(self, tag: str) -> None:
        for gate in (self.folder(tag) / "gates").glob("*"):
            self.release(tag, gate.name, None)
        shutil.rmtree(self.folder(tag), ignore_errors=True)

    def calls(self, tag: str, done: Collection[str]) -> tuple[list[HookCall], bool]:
        """The oldest that are not `done`, and whether there are more. They stay until they are forgotten."""
        for identity in done:
            self.forget(tag, identity)
        try:
            with os.scandir(self.folder(tag) / "spool") as entries:
                files = (entry for entry in entries if entry.name[0] != "." and entry.is_file())
                found = sorted((entry.stat().st_mtime_ns, entry.path) for entry in files)
        except FileNotFoundError:
            return [], False
        calls: list[HookCall] = []
        size = 0
        for written, place in found:
            if size > _BYTES_AT_A_TIME or len(calls) == _CALLS_AT_A_TIME:
                return calls, True
            path = Path(place)
            event, _, rest = path.name.partition(".")
            pid = rest.partition(".")[0]
            with contextlib.suppress(FileNotFoundError, PermissionError):
                text = path.read_text("utf-8", "replace")
                calls.append(HookCall(path.name, event, int(pid) if pid.isdecimal() else 0, written / 1e9, text))
                size += len(text)
        return calls, False

    def forget(self, tag: str, identity: str) -> None:
        name, _, at = identity.rpartition(" ")
        with contextlib.suppress(FileNotFoundError):
            if str((path := self.folder(tag) / "spool" / name).stat().st_mtime_ns / 1e9) == at:
                path.unlink()

    def is_waiting(self, tag: str, hook: str) -> bool:
        return self._write_to_gate(tag, hook, b"")

    def release(self, tag: str, hook: str, answer: Mapping[str, Any] | None) -> None:
        if answer is not None and self.is_waiting(tag, hook):
            output = {"hookSpecificOutput": {"hookEventName": hook.partition(".")[0], **answer}}
            write_atomically(self.folder(tag) / "gates" / f"{hook}.decision", json.dumps(output))
        self._write_to_gate(tag, hook, b"\n")

    def _write_to_gate(self, tag: str, hook: str, data: bytes) -> bool:
        try:
            gate = os.open(self.folder(tag) / "gates" / hook, os.O_WRONLY | os.O_NONBLOCK)
        except OSError:
            return False
        try:
            if data:
                os.write(gate, data)
        except BrokenPipeError:
            return False
        finally:
            os.close(gate)
        return True
