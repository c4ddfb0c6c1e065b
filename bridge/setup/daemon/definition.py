"""What a service manager needs to know to run crewcall."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bridge.env_file import OUR_NAME, read_env_file
from bridge.home import own_program
from bridge.network import NETWORK_VARIABLE
from core.errors import ToolUnusable
from core.hosts.environment import holds_secret

# A list, since no rule tells a secret by its name. Claude Code's provider is left out with its login: one without
# the other would send some other login there.
_CARRIED = re.compile(
    r"PATH|SHELL|TZ|LANG|LANGUAGE|LC_(?!TERMINAL)\w+|EDITOR|VISUAL|TMUX_TMPDIR|CLAUDE_CONFIG_DIR"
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
