"""Writes the private settings and the script with which one agent's pane starts."""

import contextlib
import json
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from core.errors import CrewError, Refused, ToolUnusable
from core.hosts import Host
from core.hosts.mailbox import EXITED, Mailbox
from core.kinds.claude.on_glm import GlmLogin, chooses_model_or_login
from core.kinds.claude.screen import read_screen
from core.kinds.claude.session_file import configuration_folder
from core.kinds.kind import Launch, Session

TEAM_HOOKS = ("SubagentStop", "TeammateIdle", "TaskCompleted")
REPORTED_HOOKS = (
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
    "StopFailure",
    "PreCompact",
    "PostCompact",
    *TEAM_HOOKS,
)
# Claude Code's timers overflow past 24 days.
REQUEST_WAIT_SECONDS = 14 * 24 * 3600

_LAUNCHER = """\
# The tmux server has the environment of whatever started it, so none of that is kept.
[ "$1" = clean ] || exec env -i TERM="$TERM" TMUX="$TMUX" TMUX_PANE="$TMUX_PANE" /bin/sh "$0" clean
. {environment}
rm -f {environment}
trap : INT QUIT
cd -- {folder} && {command}
status=$?
{{ echo "$status"; {tmux} -u capture-pane -p -J -t "$TMUX_PANE"; }} | {report} {exited}
"""


def write_launcher(
    host: Host, spool: Mailbox, session: Session, launch: Launch, command: Sequence[str], glm: GlmLogin | None
) -> Path:
    tag, folder = session.tag, session.folder
    spool.prepare(tag)
    private = spool.folder(tag)

    def script(name: str, *arguments: str) -> str:
        return shlex.join(["/bin/sh", str(spool.script(name)), str(private), *arguments])

    def report(event: str) -> str:
        """Read by the shell that Claude Code has started already, since the turn waits for it."""
        return f"set -- {shlex.quote(str(private))} {event}; . {shlex.quote(str(spool.script('report.sh')))}"

    def hook(command_line: str, **options: object) -> list[dict[str, Any]]:
        return [{"hooks": [{"type": "command", "command": command_line, **options}]}]

    def request(event: str, **options: object) -> list[dict[str, Any]]:
        return hook("exec " + script("ask.sh", event), timeout=REQUEST_WAIT_SECONDS, **options)

    own_line = _persons_status_line(host, folder)
    settings: dict[str, Any] = {
        "permissions": {"additionalDirectories": [str(launch.uploads)]},
        "hooks": {event: hook(report(event)) for event in REPORTED_HOOKS}
        | {"PermissionRequest": request("PermissionRequest")}
        | {"Elicitation": request("Elicitation", statusMessage="Asked on your phone")},
        # There ← hands the conversation to a background process, out of our reach.
        "disableAgentView": True,
        "statusLine": own_line
        | {"type": "command", "command": "exec " + script("status-line.sh", own_line.get("command", ""))},
    }
    # Auto mode's check needs a Claude model, and without one it opens a dialog that no hook reports.
    needs_mode = glm and _persons_permission_mode(host, folder) in (None, "auto")
    if mode := launch.permission_mode or (needs_mode and "default"):
        command = [*command, "--permission-mode", mode]
    # A shell refuses to set the first few.
    left_out = {"SHELLOPTS", "BASHOPTS", "UID", "EUID", "PPID"}
    if glm:
        settings |= glm.settings(host, folder)
        left_out |= set(filter(chooses_model_or_login, host.environment))
        command = [*command, "--model", glm.model]
    exports = (
        f"export {name}={shlex.quote(value)}\n"
        for name, value in {**host.environment, **launch.variables}.items()
        if re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) and name not in left_out
    )
    host.write(private / "settings.json", json.dumps(settings, indent=2))
    host.write(private / "environment", "".join(exports))
    launcher = _LAUNCHER.format(
        environment=shlex.quote(str(private / "environment")),
        folder=shlex.quote(str(folder)),
        command=shlex.join([*command, "--settings", str(private / "settings.json"), *launch.arguments]),
        tmux=shlex.quote(host.which("tmux") or "tmux"),
        report=script("report.sh"),
        exited=EXITED,
    )
    host.write(private / "launch.sh", launcher)
    return private / "launch.sh"


def explain_exit(last_screen: str) -> CrewError:
    screen = read_screen(last_screen)
    if question := screen.first_run_question:
        return stuck_on_first_run(question)
    if screen.asks_for_trust:
        return ToolUnusable("Its folder was not trusted at the terminal.", "Start an agent there to be asked again.")
    last_words = [line.rstrip() for line in last_screen.splitlines() if line.strip()][-8:]
    return ToolUnusable("Claude Code quit as it started.", "\n".join([*last_words, "`crewcall doctor` may say why."]))


def stuck_on_first_run(question: str) -> CrewError:
    return Refused(
        "Claude Code is stuck on a first-run screen.",
        f"It shows “{question}”. At the desk, run `claude` once and answer its questions.",
    )


def _persons_status_line(host: Host, folder: Path) -> dict[str, Any]:
    """A status line in `--settings` replaces the person's, so ours has to run theirs."""
    for settings in _persons_settings(host, folder):
        match settings:
            case {"statusLine": {"command": str()} as line}:
                return dict(line)
    return {}


def _persons_permission_mode(host: Host, folder: Path) -> str | None:
    for settings in _persons_settings(host, folder):
        match settings:
            case {"permissions": {"defaultMode": str(mode)}}:
                return mode
    return None


def _persons_settings(host: Host, folder: Path) -> Iterator[Any]:
    """The file that takes precedence comes first."""
    for path in (
        folder / ".claude/settings.local.json",
        folder / ".claude/settings.json",
        configuration_folder(host) / "settings.json",
    ):
        with contextlib.suppress(ValueError):
            yield json.loads((host.read_text(path) or "{}").lstrip("\ufeff"))
