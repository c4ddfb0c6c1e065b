"""Writes the private settings and the script with which one agent's pane starts."""

import json
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.claude.on_glm import GlmLogin, chooses_model_or_login
from core.claude.session_file import configuration_folder
from core.claude.spool import EXITED, Spool
from core.host import Host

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


@dataclass(frozen=True)
class Launch:
    folder: Path
    command: Sequence[str]
    arguments: Sequence[str]
    """They come last, since they may end with a prompt."""
    variables: Mapping[str, str]
    uploads: Path
    """Where the files that the person sends are, for the agent to read without asking."""
    glm: GlmLogin | None


def write_launcher(host: Host, spool: Spool, tag: str, launch: Launch) -> Path:
    folder, command, glm = launch.folder, launch.command, launch.glm
    spool.prepare(tag)
    private = spool.folder(tag)

    def script(name: str, *arguments: str) -> str:
        return shlex.join(["/bin/sh", str(spool.script(name)), str(private), *arguments])

    def report(event: str) -> str:
        """Read by the shell that Claude Code has started already, since the turn waits for it."""
        return f"set -- {shlex.quote(str(private))} {event}; . {shlex.quote(str(spool.script('report.sh')))}"

    def hook(command_line: str, **options: int) -> list[dict[str, Any]]:
        return [{"hooks": [{"type": "command", "command": command_line, **options}]}]

    own_line = _persons_status_line(host, folder)
    settings: dict[str, Any] = {
        "permissions": {"additionalDirectories": [str(launch.uploads)]},
        "hooks": {event: hook(report(event)) for event in REPORTED_HOOKS}
        | {"PermissionRequest": hook("exec " + script("ask.sh"), timeout=REQUEST_WAIT_SECONDS)},
        "statusLine": own_line
        | {"type": "command", "command": "exec " + script("status-line.sh", own_line.get("command", ""))},
    }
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


def _persons_status_line(host: Host, folder: Path) -> dict[str, Any]:
    """A status line in `--settings` replaces the person's, so ours has to run theirs."""
    for path in (
        folder / ".claude/settings.local.json",
        folder / ".claude/settings.json",
        configuration_folder(host) / "settings.json",
    ):
        try:
            line = json.loads((host.read_text(path) or "{}").lstrip("\ufeff"))["statusLine"]
            if isinstance(line["command"], str):
                return dict(line)
        except (ValueError, LookupError, TypeError):
            continue
    return {}
