"""The person's desk: a private tmux server, seen and typed into as they would."""

import re
import subprocess

from tests.rig import processes
from tests.rig.waiting import wait_for


class Desk:
    def __init__(self, socket, environment):
        self.socket = socket
        self._environment = environment
        self._processes = set()

    def tmux(self, *arguments, check=True, stdin=None):
        # A test may kill the server or an agent, which orphans whatever runs below them.
        if arguments[0].startswith("kill-"):
            self.remember_processes()
        command = ["tmux", "-u", "-f", "/dev/null", "-S", str(self.socket), *map(str, arguments)]
        done = subprocess.run(
            command, env=self._environment, input=stdin or "", capture_output=True, encoding="utf-8", timeout=20
        )
        assert done.returncode == 0 or not check, f"tmux {arguments}: {done.stderr}"
        return done.stdout.rstrip("\n")

    def panes(self):
        """Call-signs by pane id; empty for a pane that is no agent's."""
        lines = self.tmux("list-panes", "-a", "-F", "#{pane_id} #{@crewcall_name}", check=False).splitlines()
        return dict(line.split(" ", 1) for line in lines)

    def pane(self, name):
        return next((pane for pane, call_sign in self.panes().items() if name in (pane, call_sign)), None)

    def screen(self, name):
        return self.tmux("capture-pane", "-p", "-t", self._existing_pane(name))

    def box(self, name):
        """What is in the input box, with its mark."""
        return " ".join(re.split("─{20,}", self.screen(name))[-2].split())

    def press(self, name, *keys):
        self.tmux("send-keys", "-t", self._pane_that_takes_keys(name), *keys)

    def type_at_desk(self, name, text, enter=True):
        pane = self._pane_that_takes_keys(name)
        # The space keeps a final backslash or a completion menu from swallowing Enter.
        self.tmux("load-buffer", "-b", "desk", "-", stdin=f"{text} " if enter else text)
        self.tmux("if", "-F", "-t", pane, "#{pane_dead}", "", f"paste-buffer -p -r -d -b desk -t {pane}")
        if enter:
            self.press(name, "Enter")

    def claude_pid(self, name):
        pane_pid = int(self.tmux("display-message", "-p", "-t", self._existing_pane(name), "#{pane_pid}"))
        self.remember_processes()
        return wait_for(lambda: _claude_among(processes.family(pane_pid)), f"Claude Code in {name}'s pane")

    def remember_processes(self):
        if server_pid := self.tmux("display-message", "-p", "#{pid}", check=False):
            self._processes.update(processes.family(int(server_pid)))

    def close(self):
        self.remember_processes()
        processes.end(self._processes)

    def _pane_that_takes_keys(self, name):
        """crewcall shuts out other keys until it has finished typing, which can be after the agent has answered."""
        pane = self._existing_pane(name)
        wait_for(lambda: self.tmux("display-message", "-p", "-t", pane, "#{pane_input_off}") != "1", "the keyboard")
        return pane

    def _existing_pane(self, name):
        pane = self.pane(name)
        assert pane, f"No pane for {name} among {self.panes()}"
        return pane


def _claude_among(family):
    return next((process.pid for process in family if processes.executable_name(process) == "claude"), None)
