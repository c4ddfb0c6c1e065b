"""The folders through which an agent's hooks reach the service. They work while it is down.

Each agent has `<tag>/spool`, where a hook leaves its input as `EVENT.PID.ANYTHING`, and `<tag>/gates`, where a hook
that waits for an answer holds a FIFO of the same name open. A hook then writes the tag to one more FIFO, `bell`.
"""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

CALL_BYTES_AT_A_TIME = 2_000_000
CALLS_AT_A_TIME = 200


@dataclass(frozen=True)
class HookCall:
    name: str
    at: float
    text: str
    stamp: str = ""
    """When it was written, by the clock of a host that is not this machine."""
    lead: int = 0
    """How far the agent's own clock is ahead of that one."""

    @property
    def event(self) -> str:
        return self.name.partition(".")[0]

    @property
    def pid(self) -> int:
        return int(pid) if (pid := self.name.partition(".")[2].partition(".")[0]).isdecimal() else 0

    @property
    def identity(self) -> str:
        """The name holds a process id, which can come round again."""
        return f"{self.name} {self.stamp or self.at}"

    def payload(self) -> Mapping[str, Any]:
        try:
            parsed = json.loads(self.text)
            # JSON can carry half a surrogate pair, which SQLite and Telegram refuse.
            parsed = json.loads(json.dumps(parsed, ensure_ascii=False).encode(errors="replace"))
        except (ValueError, RecursionError):
            return {}
        return parsed if isinstance(parsed, dict) else {}


class Mailbox(Protocol):
    root: Path

    async def listen(self, on_ring: Callable[[str], None]) -> None: ...

    def close(self) -> None: ...

    async def calls(self, tag: str, done: Collection[str]) -> tuple[list[HookCall], bool]:
        """The oldest whose identities are not `done`, and whether there are more. They stay until forgotten."""

    async def forget(self, tag: str, identities: Collection[str]) -> None: ...

    async def is_waiting(self, tag: str, name: str) -> bool: ...

    async def release(self, tag: str, name: str, output: str | None) -> None:
        """Lets a waiting hook go, to print this."""
