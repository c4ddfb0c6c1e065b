"""crewcall on the test rig, with other hosts."""

from concurrent.futures import ThreadPoolExecutor

from benchmarks.speed.crewcall import Crewcall

PROJECTS = ("zephyr", "marble", "orchard", "lantern", "quartz", "harbour", "tundra", "violin", "saffron", "glacier")


class WithHosts(Crewcall):
    """Each host has Claude Code and one project."""

    def start_with(self, count):
        self.hosts = [self.rig.make_host(f"box{number}") for number in range(count)]

        def add(host, project):
            host.add_project(project)
            done = self.rig.cli("host", "add", host.name, host.destination, f"--root={host.projects}")
            assert done.returncode == 0, done.stdout + done.stderr

        # The first makes the store.
        add(self.hosts[0], PROJECTS[0])
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(add, self.hosts[1:], PROJECTS[1:]))
        # Telegram's pace would only lengthen the run, and the speech model's size would hide a host's.
        settings = {"CREWCALL_MESSAGES_PER_SECOND": 1000, "CREWCALL_PRELOAD_SPEECH": "false"}
        self.start(flood_limits=False, CREWCALL_HTTP="false", **settings)

    def add_agent_on(self, host):
        return self.rig.agent(PROJECTS[self.hosts.index(host)], host=host.name)
