"""crewcall on the test rig, with other hosts."""

import shlex
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from benchmarks.speed.crewcall import Crewcall
from tests.rig.rig import READY, START_UP_SECONDS
from tests.rig.sshd import Sshd

PROJECTS = ("zephyr", "marble", "orchard", "lantern", "quartz", "harbour", "tundra", "violin", "saffron", "glacier")


class WithHosts(Crewcall):
    """Each host has Claude Code and one project."""

    def __init__(self):
        super().__init__()
        self.hosts = []
        self._cleanup = ExitStack()

    def start_with(self, count):
        for number in range(count):
            host = Sshd(f"box{number}", beside=next(iter(self.hosts), None))
            self._cleanup.callback(host.close)
            self.hosts.append(host)
            host.add_claude(self.model.url)
            host.add_project(PROJECTS[number])
        # Telegram's pace would only lengthen the run, and the speech model's size would hide a host's.
        settings = {"CREWCALL_MESSAGES_PER_SECOND": 1000, "CREWCALL_PRELOAD_SPEECH": "false"}
        settings["CREWCALL_SSH_COMMAND"] = shlex.join(self.hosts[0].command)

        def add(host):
            done = self.rig.cli("host", "add", host.name, host.destination, f"--root={host.projects}", **settings)
            assert done.returncode == 0, done.stdout + done.stderr

        add(self.hosts[0])
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(add, self.hosts[1:]))
        self.start(flood_limits=False, **settings)

    def add_agent_on(self, host):
        words = f"start an agent for {PROJECTS[self.hosts.index(host)]}"
        return READY.search(self.phone.ask(words, READY, START_UP_SECONDS).text)[1]

    def close(self):
        with self._cleanup:
            super().close()
