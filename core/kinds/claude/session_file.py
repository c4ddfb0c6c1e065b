"""Claude Code's own note of what a session is doing. Unlike the hooks, it follows Escape and dialogs."""

import json
import time
from dataclasses import dataclass
from pathlib import Path

from core.hosts import Host

SETTLE_SECONDS = 0.7


@dataclass(frozen=True)
class SessionStatus:
    status: str
    """`idle`, `busy`, `waiting`, or `shell` when only a background command runs."""
    since: float
    session_id: str
    is_parked: bool
    """← has moved the conversation to a process of Claude Code's own, which this one only shows."""

    @property
    def is_at_rest(self) -> bool:
        return self.status in ("idle", "shell")

    @property
    def is_settled(self) -> bool:
        """It passes through other values between two dialogs, and between a turn and the one queued behind it."""
        return time.time() - self.since > SETTLE_SECONDS


def configuration_folder(host: Host) -> Path:
    return Path(host.environment.get("CLAUDE_CONFIG_DIR") or host.user_folder / ".claude")


def read_session_status(host: Host, transcript: Path | None, pid: int | None) -> SessionStatus | None:
    if transcript is None or pid is None:
        return None
    try:
        note = json.loads(host.read_text(transcript.parents[2] / "sessions" / f"{pid}.json") or "")
        status, since = str(note["status"]), note["statusUpdatedAt"] / 1000
        return SessionStatus(status, since, str(note["sessionId"]), bool(note.get("parkedJobId")))
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        return None
