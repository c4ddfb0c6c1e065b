"""Claude Code's own notes of its running sessions. Unlike the hooks, they follow Escape and dialogs."""

import json
import re
import time
from dataclasses import dataclass, field
from pathlib import Path

from core.hosts import Host, Tmux
from core.kinds.kind import RunningSession

SETTLE_SECONDS = 0.7


@dataclass(frozen=True)
class SessionStatus:
    status: str
    """`idle`, `busy`, `waiting`, or `shell` when only a background command runs."""
    since: float
    """By the host's clock."""
    session_id: str
    is_parked: bool
    """← has moved the conversation to a process of Claude Code's own, which this one only shows."""
    clock_offset: float = field(default=0, compare=False)
    asked_at: float = field(default_factory=time.time, compare=False)
    """Over a slow link it can have changed since."""

    @property
    def since_on_our_clock(self) -> float:
        return self.since - self.clock_offset

    @property
    def is_at_rest(self) -> bool:
        return self.status in ("idle", "shell")

    @property
    def is_settled(self) -> bool:
        """It passes through other values between two dialogs, and between a turn and the one queued behind it."""
        return self.asked_at - self.since_on_our_clock > SETTLE_SECONDS


def configuration_folder(host: Host) -> Path:
    return Path(host.environment.get("CLAUDE_CONFIG_DIR") or host.user_folder / ".claude")


async def read_session_status(host: Host, transcript: Path | None, pid: int | None) -> SessionStatus | None:
    if transcript is None or pid is None:
        return None
    asked_at = time.time()
    try:
        note = json.loads(await host.read_text(transcript.parents[2] / "sessions" / f"{pid}.json") or "")
        status, since = str(note["status"]), note["statusUpdatedAt"] / 1000
        return SessionStatus(
            status, since, str(note["sessionId"]), bool(note.get("parkedJobId")), host.clock_offset, asked_at
        )
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        return None


async def running_sessions(host: Host, tmux: Tmux) -> list[RunningSession]:
    socket = str(Path(host.environment.get("TMUX_TMPDIR") or "/tmp") / f"tmux-{host.user_id}" / "default")
    panes = await tmux.pane_processes(socket)
    found = []
    for path in await host.files_in(configuration_folder(host) / "sessions", "*.json"):
        try:
            note = json.loads(await host.read_text(path) or "")
            pid, session_id, folder = int(note["pid"]), str(note["sessionId"]), str(note["cwd"])
            # A session's file is left behind by `kill -9`.
            is_interactive = note.get("kind", "interactive") == "interactive"
            process = await host.running(pid, note["startedAt"] / 1000 - host.clock_offset) if is_interactive else None
        except (ValueError, LookupError, TypeError):
            continue
        while process and process.pid not in panes:
            process = await host.process(process.parent) if process.parent else None
        if process:
            transcript = str(await transcript_of(host, session_id, folder))
            found.append(
                RunningSession(
                    socket, panes[process.pid], pid, session_id, folder, transcript, str(note.get("name", ""))
                )
            )
    return found


async def transcript_of(host: Host, session_id: str, folder: str) -> Path:
    """It does not exist before the first prompt."""
    projects = configuration_folder(host) / "projects"
    expected = projects / re.sub(r"[^A-Za-z0-9]", "-", folder) / f"{session_id}.jsonl"
    found = [expected] if await host.size(expected) else await host.files_in(projects, f"*/{session_id}.jsonl")
    return next(iter(found), expected)
