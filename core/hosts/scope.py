"""systemd ends a whole control group when a service restarts or a log-in ends, so tmux is given one of its own."""

import contextlib
import os
from pathlib import Path

from core.errors import ToolUnusable
from core.hosts.host import Host


async def start_server_in_scope(host: Host, socket: str) -> bool:
    """The server stays up while empty. False if one is running, or if there is no systemd or it refuses."""
    runtime = host.environment.get("XDG_RUNTIME_DIR")
    systemd_run, tmux = host.which("systemd-run"), host.which("tmux")
    if not (runtime and systemd_run and tmux and (Path(runtime) / "systemd").is_dir()):
        return False
    if (await host.tmux(socket, "list-sessions")).status == 0:
        return False
    scope = (systemd_run, "--user", "--scope", "--collect", "--quiet", "--description=crewcall's agents", "--")
    server = (tmux, "-u", "-f", os.devnull, "-S", socket, "start-server", ";", "set-option", "-s", "exit-empty", "off")
    with contextlib.suppress(ToolUnusable):
        return (await host.run([*scope, *server], Path("/"), seconds=10)).status == 0
    return False
