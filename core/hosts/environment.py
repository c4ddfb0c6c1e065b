"""The person's environment, less what belongs to crewcall."""

import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

_OUR_PREFIXES = ("TELEGRAM_", "CREWCALL_", "GLM5_", "Z_AI_")
_VIRTUAL_ENVIRONMENT = {"VIRTUAL_ENV", "VIRTUAL_ENV_PROMPT", "UV_PROJECT", "UV_PROJECT_ENVIRONMENT"}
_THIS_TERMINAL = {"TMUX", "TMUX_PANE", "TERM", "COLUMNS", "LINES", "PWD", "OLDPWD", "SHLVL", "_"}
# Set when crewcall is started from inside Claude Code; they would make an agent take itself for a child session.
_ENCLOSING_SESSION = {
    "CLAUDECODE",
    "CLAUDE_PID",
    "CLAUDE_PROJECT_DIR",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_MESSAGING_SOCKET",
    "CLAUDE_CODE_SESSION_ID",
}
# Set when it is started from a git hook or alias; they would point every git at that one repository.
_ENCLOSING_REPOSITORY = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}
_DROPPED = _VIRTUAL_ENVIRONMENT | _THIS_TERMINAL | _ENCLOSING_SESSION | _ENCLOSING_REPOSITORY
_THIS_CONNECTION = {"SSH_CLIENT", "SSH_CONNECTION", "SSH_TTY"}
# A shorter secret would match unrelated values by chance.
_SHORTEST_SEARCHED_SECRET = 12


def holds_secret(value: str, secrets: Iterable[str]) -> bool:
    return any(len(secret) >= _SHORTEST_SEARCHED_SECRET and secret in value for secret in secrets)


def login_environment(login: Mapping[str, str], session_path: str) -> dict[str, str]:
    """On another host, where a virtual environment is the person's own. `session_path` is what sshd gave the shell."""
    dropped = _THIS_TERMINAL | _THIS_CONNECTION
    kept = {name: value for name, value in login.items() if name not in dropped and not name.startswith(_OUR_PREFIXES)}
    # Debian's /etc/profile replaces PATH. Installers use the last, which a profile may not name.
    path = (*login.get("PATH", os.defpath).split(":"), *session_path.split(":"), f"{login['HOME']}/.local/bin")
    return kept | {"PATH": ":".join(filter(None, dict.fromkeys(path)))}


def persons_environment(inherited: Mapping[str, str], secrets: Iterable[str]) -> dict[str, str]:
    secrets = tuple(secrets)
    kept = {
        name: value
        for name, value in inherited.items()
        if name not in _DROPPED
        and not name.upper().startswith(_OUR_PREFIXES)
        # Claude Code's own login is the person's choice, even where it is the same key as one of ours.
        and (name.startswith("ANTHROPIC_") or not holds_secret(value, secrets))
    }
    environments = {inherited.get("VIRTUAL_ENV"), sys.prefix if sys.prefix != sys.base_prefix else None}
    programs = {Path(folder) / "bin" for folder in environments if folder}
    path = inherited.get("PATH", os.defpath).split(os.pathsep)
    kept["PATH"] = os.pathsep.join(folder for folder in path if Path(folder) not in programs)
    return kept
