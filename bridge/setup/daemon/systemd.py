"""A systemd user unit."""

import os
from pathlib import Path

from bridge.setup.daemon.definition import Definition, Manager
from bridge.setup.daemon.supervised import MANAGER_VARIABLE

UNIT = "crewcall.service"
_TEMPLATE = """\
[Unit]
Description=crewcall: Claude Code agents by Telegram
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
