"""Finds the Claude Code sessions that the person has started by hand in their own tmux."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from core.hosts import Host, Tmux
from core.kinds.claude.session_file import configuration_folder


@dataclass(frozen=True)
class RunningSession:
    socket: str
    pane: str
    pid: int
    session_id: str
    folder: str
    transcript: str
    title: str


async def running_sessions(host: Host, tmux: Tmux) -> list[RunningSession]:
    socket = str(Path(host.environment.get("TMUX_TMPDIR") or "/tmp") / f"tmux-{os.getuid()}" / "default")
    panes = await tmux.pane_processes(socket)
    found = []
    for path in host.files_in(configuration_folder(host) / "sessions", "*.json"):
        try:
            note = json.loads(host.read_text(path) or "")
            pid, session_id, folder = int(note["pid"]), str(note["sessionId"]), str(note["cwd"])
            # A session's file is left behind by `kill -9`.
            is_live = note.get("kind", "interactive") == "interactive" and host.is_running(
                pid, note["startedAt"] / 1000
            )
        except (ValueError, LookupError, TypeError):
            continue
        if is_live and (pane := next((panes[one] for one in host.ancestry(pid) if one in panes), None)):
            transcript = str(transcript_of(host, session_id, folder))
            found.append(RunningSession(socket, pane, pid, session_id, folder, transcript, str(note.get("name", ""))))
    return found


def transcript_of(host: Host, session_id: str, folder: str) -> Path:
    """It does not exist before the first prompt."""
    projects = configuration_folder(host) / "projects"
    expected = projects / re.sub(r"[^A-Za-z0-9]", "-", folder) / f"{session_id}.jsonl"
    return expected if host.size(expected) else next(iter(host.files_in(projects, f"*/{session_id}.jsonl")), expected)
