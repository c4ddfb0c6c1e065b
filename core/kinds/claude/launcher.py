"""Writes the private settings and the script with which one agent's pane starts."""

import contextlib
import json
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from core.errors import CrewError, Refused
from core.glm.settings import GlmSettings
from core.hosts import Host
from core.kinds.claude.on_glm import chooses_model_or_login, settings_for_glm
from core.kinds.claude.screen import read_screen
from core.kinds.claude.sessions import configuration_folder
from core.kinds.kind import Launch, Session
from core.kinds.launching import not_trusted, quit_at_start, report_command, write_launch_script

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


async def write_launcher(
    host: Host, mailbox: Path, session: Session, launch: Launch, command: Sequence[str], glm: GlmSettings | None
) -> Path:
    tag, folder = session.tag, session.folder
    private = mailbox / tag
    await host.make_folder(private / "gates")

    def script(name: str, *arguments: str) -> str:
        return shlex.join(["/bin/sh", str(mailbox / name), str(private), *arguments])

    def hook(command_line: str, **options: object) -> list[dict[str, Any]]:
        return [{"hooks": [{"type": "command", "command": command_line, **options}]}]

    def request(event: str, **options: object) -> list[dict[str, Any]]:
        return hook("exec " + script("ask.sh", event), timeout=REQUEST_WAIT_SECONDS, **options)

    # A status line in `--settings` replaces the person's, so ours has to run theirs.
    own_line = await _persons_setting(host, folder, "statusLine", "command")
    settings: dict[str, Any] = {
        "permissions": {"additionalDirectories": [str(launch.uploads)]},
        "hooks": {event: hook(report_command(private, event)) for event in REPORTED_HOOKS}
        | {"PermissionRequest": request("PermissionRequest")}
        | {"Elicitation": request("Elicitation", statusMessage="Asked on your phone")},
        # There ← hands the conversation to a background process, out of our reach.
        "disableAgentView": True,
        "statusLine": own_line
        | {"type": "command", "command": "exec " + script("status-line.sh", own_line.get("command", ""))},
    }
    # Auto mode's check needs a Claude model, and without one it opens a dialog that no hook reports.
    own_mode = (await _persons_setting(host, folder, "permissions", "defaultMode")).get("defaultMode")
    needs_mode = glm and own_mode in (None, "auto")
    if mode := launch.permission_mode or (needs_mode and "default"):
        command = [*command, "--permission-mode", mode]
    left_out: set[str] = set()
    if glm:
        settings |= await settings_for_glm(glm, host, folder)
        left_out |= set(filter(chooses_model_or_login, host.environment))
        command = [*command, "--model", glm.model]
    await host.write(private / "settings.json", json.dumps(settings, indent=2))
    environment = {name: value for name, value in host.environment.items() if name not in left_out}
    command = [*command, "--settings", str(private / "settings.json"), *launch.arguments]
    return await write_launch_script(host, private, folder, command, {**environment, **launch.variables})


def explain_exit(last_screen: str) -> CrewError:
    screen = read_screen(last_screen)
    if question := screen.first_run_question:
        return stuck_on_first_run(question)
    if screen.asks_for_trust:
        return not_trusted()
    return quit_at_start("Claude Code", last_screen)


def stuck_on_first_run(question: str, where: str = "At the desk") -> CrewError:
    return Refused(
        "Claude Code is stuck on a first-run screen.",
        f"It shows “{question}”. {where}, run `claude` once and answer its questions.",
    )


async def _persons_setting(host: Host, folder: Path, name: str, part: str) -> dict[str, Any]:
    """The one that takes precedence, of those that have this part."""
    for path in (
        folder / ".claude/settings.local.json",
        folder / ".claude/settings.json",
        configuration_folder(host) / "settings.json",
    ):
        with contextlib.suppress(ValueError, LookupError, TypeError):
            if isinstance((setting := json.loads(await host.read_text(path) or "{}")[name])[part], str):
                return dict(setting)
    return {}
