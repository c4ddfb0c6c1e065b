"""A launchd agent."""

import os
import plistlib
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

from bridge.setup.daemon.definition import Definition, Manager
from bridge.setup.daemon.supervised import MANAGER_VARIABLE

LABEL = "crewcall"
_GUARDED = ("Desktop", "Documents", "Downloads", "Library/Mobile Documents", "Library/CloudStorage", "/Volumes")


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
