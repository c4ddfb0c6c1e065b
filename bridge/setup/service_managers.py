"""Running crewcall in the background: as a systemd user unit, or as a launchd agent."""

import os
import plistlib
import re
import shlex
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bridge.env_file import OUR_NAME, read_env_file
from bridge.home import own_program
from bridge.network import NETWORK_VARIABLE
from core.errors import ToolUnusable
from core.hosts.environment import holds_secret

MANAGER_VARIABLE = "CREWCALL_STARTED_BY"
# A list, since no rule tells a secret by its name. Claude Code's provider is left out with its login: one without
# the other would send some other login there.
_CARRIED = re.compile(
    r"PATH|SHELL|TZ|LANG|LANGUAGE|LC_(?!TERMINAL)\w+|EDITOR|VISUAL|TMUX_TMPDIR|CLAUDE_CONFIG_DIR|(CODEX|GEMINI_CLI)_HOME"
    r"|XDG_(CACHE|CONFIG|DATA|STATE)_HOME|HF_(HOME|ENDPOINT|HUB_(CACHE|OFFLINE|DISABLE_\w+))"
    r"|AWS_(PROFILE|REGION|DEFAULT_REGION|CONFIG_FILE|CA_BUNDLE)|GIT_SSL_CA(INFO|PATH)|GIT_CONFIG_GLOBAL|GNUPGHOME"
)
# These describe one terminal or one log-in, or the service manager sets them itself.
_OF_THIS_SESSION = re.compile(
    r"_|HOME|USER|USERNAME|LOGNAME|HOSTNAME|MAIL|PWD|OLDPWD|SHLVL|TMPDIR|COLUMNS|LINES|PS\d|PAGER|LESS\w*|HIST\w+"
    r"|TERM\w*|LC_TERMINAL\w*|COLOR\w+|CLICOLOR|LS_?COLORS|TMUX|TMUX_PANE|STY|WINDOW\w*|\w*DISPLAY|XAUTHORITY|GPG_TTY"
    r"|SSH_(CLIENT|CONNECTION|TTY|AGENT_PID)|VIRTUAL_ENV\w*|COMMAND_MODE|\w*SESSION_(ID|MANAGER)|DESKTOP_\w+"
    r"|(__CF|XPC_|XDG_|DBUS_|GNOME_|KDE_|GTK_|QT_|VTE_|ITERM_|KITTY_|VSCODE_|SYSTEMD_|MOTD_|BASH_FUNC_).*"
)
UNIT = "crewcall.service"
_TEMPLATE = """\
[Unit]
Description=crewcall: coding agents by Telegram
StartLimitIntervalSec=0

[Service]
ExecStart={command}
WorkingDirectory={folder}
{environment}
Restart=on-failure
RestartSec=5
# Wrong settings stay wrong.
RestartPreventExitStatus=2
# tmux gets a scope of its own. Where it cannot, this still leaves agents running through a restart.
KillMode=process

[Install]
WantedBy=default.target
"""
LABEL = "crewcall"
_GUARDED = ("Desktop", "Documents", "Downloads", "Library/Mobile Documents", "Library/CloudStorage", "/Volumes")


def failure_file(home: Path) -> Path:
    return home / "last-failure"


@dataclass(frozen=True)
class Definition:
    command: Sequence[str]
    folder: Path
    variables: Mapping[str, str]
    """Never a secret: a service's definition can be read by other programs."""


@dataclass(frozen=True)
class Manager:
    """How one service manager is driven."""

    file: Path
    content: bytes
    start: Sequence[Sequence[str]]
    stop: Sequence[Sequence[str]]
    logs: str
    is_loaded: Sequence[str] = ()
    """Where `stop` returns early, this succeeds until the service has gone."""


def define(home: Path, secrets: Sequence[str] = ()) -> Definition:
    program = own_program()
    has_settings_here = any(map(OUR_NAME.fullmatch, read_env_file(Path(".env"))))
    variables = {
        name: value
        for name, value in os.environ.items()
        if _is_carried(name, value) and not holds_secret(value, secrets)
    } | {"CREWCALL_HOME": str(home)}
    definition = Definition([str(program), "run"], Path.cwd() if has_settings_here else home, variables)
    if any("\n" in text for text in (str(program), str(definition.folder), *variables.values())):
        raise ToolUnusable("A path or a variable has a line break in it.", "A service file cannot hold one.")
    return definition


def left_behind(definition: Definition) -> list[str]:
    """All that this shell has and the service will not."""
    in_home = read_env_file(Path(definition.variables["CREWCALL_HOME"]) / ".env")
    saved = in_home | read_env_file(definition.folder / ".env")

    def is_saved(name: str, value: str) -> bool:
        read_from = in_home if NETWORK_VARIABLE.fullmatch(name) else saved if OUR_NAME.fullmatch(name) else {}
        return read_from.get(name.upper()) == value

    return sorted(
        name
        for name, value in os.environ.items()
        if value and not (name in definition.variables or _OF_THIS_SESSION.fullmatch(name) or is_saved(name, value))
    )


def _is_carried(name: str, value: str) -> bool:
    if name == "SSH_AUTH_SOCK":
        # Elsewhere its path is new at each log-in, and an old one would hide the one that the manager provides.
        return any(Path(value).is_relative_to(folder) for folder in (Path.home(), "/run/user"))
    has_password = "@" in value and name.upper().endswith(("_PROXY", "_ENDPOINT"))
    return bool(_CARRIED.fullmatch(name) or NETWORK_VARIABLE.fullmatch(name)) and not has_password


def unit_file() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user" / UNIT


def systemd(definition: Definition) -> Manager:
    variables = {**definition.variables, MANAGER_VARIABLE: "systemd"}
    unit = _TEMPLATE.format(
        command=" ".join(map(_quoted, definition.command)),
        folder=str(definition.folder).replace("%", "%%"),
        environment="\n".join(f"Environment={_quoted(f'{name}={value}')}" for name, value in variables.items()),
    )
    systemctl = ("systemctl", "--user")
    return Manager(
        unit_file(),
        os.fsencode(unit),
        start=(
            (*systemctl, "daemon-reload"),
            (*systemctl, "enable", UNIT),
            (*systemctl, "restart", UNIT),
            # Without it, logging out ends the service and every agent.
            ("loginctl", "enable-linger"),
        ),
        stop=((*systemctl, "disable", "--now", UNIT),),
        logs=f"journalctl --user -u {UNIT}",
    )


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'


def agent_file() -> Path:
    return Path.home() / "Library/LaunchAgents" / f"{LABEL}.plist"


def privacy_warning(paths: Iterable[Path]) -> tuple[str, str] | None:
    """A cause and a cure. A terminal's leave to read these folders does not pass to a launchd agent."""
    guarded = [(Path.home() / name).resolve() for name in _GUARDED]
    if not (used := {str(folder) for path in paths for folder in guarded if path.resolve().is_relative_to(folder)}):
        return None
    return (
        f"macOS may deny the service {', '.join(sorted(used))}, with “Operation not permitted”.",
        f"Move crewcall and the projects elsewhere, or give Full Disk Access to {Path(sys.executable).resolve()} in "
        "System Settings, Privacy & Security.",
    )


def launchd(definition: Definition) -> Manager:
    home = Path(definition.variables["CREWCALL_HOME"])
    # No StandardErrorPath: launchd never rotates it, and crewcall.log has the same lines.
    agent = {
        "Label": LABEL,
        "ProgramArguments": list(definition.command),
        "WorkingDirectory": str(definition.folder),
        "EnvironmentVariables": {**definition.variables, MANAGER_VARIABLE: "launchd"},
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 30,
        "AbandonProcessGroup": True,
        "ProcessType": "Interactive",
    }
    file, domain = agent_file(), f"gui/{os.getuid()}"
    return Manager(
        file,
        plistlib.dumps(agent),
        start=(("launchctl", "bootstrap", domain, str(file)),),
        stop=(("launchctl", "bootout", f"{domain}/{LABEL}"),),
        logs=shlex.join(["tail", str(home / "crewcall.log")]),
        is_loaded=("launchctl", "print", f"{domain}/{LABEL}"),
    )
