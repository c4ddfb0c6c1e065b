"""The person's default tmux server, under the scratch TMUX_TMPDIR, with a shell in a project."""

import os
from pathlib import Path

from tests.rig.desk import Desk
from tests.rig.waiting import wait_for


def own_tmux_of(rig):
    environment = {name: value for name, value in rig.environment().items() if not name.startswith("TELEGRAM")}
    socket = Path(environment["TMUX_TMPDIR"]) / f"tmux-{os.getuid()}" / "default"
    socket.parent.mkdir(mode=0o700, exist_ok=True)
    desk = Desk(socket, environment)
    project = rig.add_project("zephyr")

    def run(command, project=project):
        pane = desk.tmux("new-session", "-d", "-x", 100, "-y", 40, "-c", project, "-P", "-F", "#{pane_id}", "/bin/sh")
        desk.tmux("send-keys", "-t", pane, command, "Enter")
        return pane

    desk.run = run
    return desk


def start_by_hand(own_tmux, **where):
    pane = own_tmux.run("claude --permission-mode default", **where)
    wait_for(lambda: "manual mode" in own_tmux.screen(pane), "Claude Code to start", timeout=60)
    return pane
