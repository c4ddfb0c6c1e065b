"""The installed service between a fake Telegram and the real Claude Code CLI on a scripted model."""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

from bridge.demo import sandbox
from bridge.demo.scripted_model import ScriptedModel
from tests.rig import own_git, processes
from tests.rig.desk import Desk
from tests.rig.kinds import ADAPTERS
from tests.rig.phone import Phone
from tests.rig.sshd import Sshd
from tests.rig.telegram.server import FakeTelegram
from tests.rig.waiting import wait_for

CREWCALL = Path(sys.executable).with_name("crewcall")
USER_ID = 4242
READY = re.compile(r"(\w+) is ready in")
START_UP_SECONDS = 60


class Rig(Desk):
    def __init__(self, fork_server=None):
        """Without a fork server, every command starts from nothing, as a person's does."""
        self.fork_server = fork_server
        self._cleanup = ExitStack()
        # A Unix socket's path holds about 100 bytes, too few for pytest's own folders.
        self.folder = Path(tempfile.mkdtemp(prefix="cc-", dir="/tmp")).resolve()
        self._cleanup.callback(shutil.rmtree, self.folder, ignore_errors=True)
        self.home, self.projects, self.cwd = (self.folder / name for name in ("data", "projects", "cwd"))
        self.projects.mkdir()
        self.cwd.mkdir()
        self.telegram = self._cleanup.enter_context(FakeTelegram())
        self.model = self._cleanup.enter_context(ScriptedModel())
        self.phone = Phone(self.telegram, USER_ID)
        self.program = CREWCALL
        self.service = None
        self._polls_at_start = 0
        self._log_file = self.folder / "service.log"
        self._log_file.touch()
        self._overrides = {}
        super().__init__(self.folder / "tmux.sock", sandbox.claude_environment(self.folder, self.model.url, []))
        self.kinds, self.hosts = {}, {}
        self.ssh_config = self.folder / "ssh_config"
        self.ssh_config.touch()
        self.add_kind("claude")

    @property
    def log(self):
        return self._log_file.read_text(encoding="utf-8", errors="replace")

    @property
    def claude_environment(self):
        return self._environment

    @property
    def has_polled(self):
        return self.telegram.updates.polls > self._polls_at_start

    def environment(self, **overrides):
        """The service's whole environment. A value of None removes a variable."""
        merged = {
            **self._environment,
            **_speech_model_caches(),
            "TELEGRAM_BOT_TOKEN": self.telegram.token,
            "TELEGRAM_ALLOWED_USERS": USER_ID,
            "TELEGRAM_API_URL": self.telegram.url,
            "CREWCALL_HOME": self.home,
            "CREWCALL_PROJECT_ROOTS": self.projects,
            "CREWCALL_TMUX_SOCKET": self.socket,
            **{f"CREWCALL_{name.upper()}_COMMAND": str(self.folder / "no" / name) for name in ("codex", "gemini")},
            **{f"CREWCALL_{name.upper()}_COMMAND": shlex.join(kind.command) for name, kind in self.kinds.items()},
            "CREWCALL_SSH_COMMAND": shlex.join(["ssh", "-F", str(self.ssh_config)]),
            "CREWCALL_PERMISSION_MODE": "default",
            "CREWCALL_MESSAGES_PER_SECOND": 100,
            "CREWCALL_VOICE_REPLIES": "never",
            "CREWCALL_PRELOAD_SPEECH": "false",
            "CREWCALL_HTTP": "false",
            "CREWCALL_KEEP_AWAKE": "false",
            "TMUX_TMPDIR": self._environment["TMPDIR"],
            **self._overrides,
            **overrides,
        }
        return {name: str(value) for name, value in merged.items() if value is not None}

    def add_project(self, name, trusted=True):
        project = self.projects / name
        project.mkdir(parents=True)
        (project / "README.md").write_text(f"# {name}\n", encoding="utf-8")
        self.git(project, "init", "--initial-branch=main")
        self.git(project, "config", "user.name", "Pat")
        self.git(project, "config", "user.email", "pat@example.com")
        self.git(project, "add", ".")
        self.git(project, "commit", "-m", "Begin")
        if trusted:
            self.trust(project)
        return project

    def make_host(self, name="build", **options):
        """Another machine, whose Claude Code uses this rig's model. crewcall is not told of it."""
        host = self.hosts[name] = Sshd(name, beside=SimpleNamespace(config=self.ssh_config), **options)
        self._cleanup.callback(host.close)
        host.add_claude(self.model.url)
        return host

    def add_host(self, name="build", *projects, **options):
        """With these projects under its root, `host.projects`. The service may be up or down."""
        host = self.make_host(name, **options)
        for project in projects:
            host.add_project(project)
        added = self.cli("host", "add", name, host.destination, "--root", str(host.projects))
        assert added.returncode == 0, added.stdout + added.stderr
        return host

    def trust(self, project):
        for kind in self.kinds.values():
            kind.trust(project)

    def add_kind(self, name):
        """Installs its program on this machine. Call it before the service starts and projects are added."""
        if name not in self.kinds:
            self.kinds[name] = ADAPTERS[name](self)
            self._cleanup.callback(self.kinds[name].close)
            self._environment.update(self.kinds[name].environment)
        return self.kinds[name]

    def heard(self):
        """Every prompt that has reached the model, in order."""
        return [text.rstrip() for prompt in self.model.prompts for text in prompt.texts]

    def configure_claude(self, name, content):
        """One of the person's own files, such as `settings.json`."""
        (Path(self._environment["CLAUDE_CONFIG_DIR"]) / name).write_text(json.dumps(content))

    def git(self, project, *arguments):
        return subprocess.check_output(own_git.git(*arguments), cwd=project, env=self._environment, encoding="utf-8")

    def start(self, wait=True, **overrides):
        """Run the service. The overrides stay in force for `restart` and `cli`."""
        assert not self._is_running(), "The service is running already"
        self._overrides, is_first = overrides, self.service is None
        environment, self._polls_at_start = self.environment(), self.telegram.updates.polls
        with self._log_file.open("ab") as log, Path(os.devnull).open("rb") as nothing:
            self.service = self._launch(["run"], environment, cwd=self.cwd, stdin=nothing, stdout=log, stderr=log)

        def is_ready():
            assert self._is_running(), f"The service exited with {self.service.returncode}:\n{self.log}"
            is_polling = "TELEGRAM_BOT_TOKEN" not in environment or self.has_polled
            return is_polling and _accepts(Path(environment.get("CREWCALL_HOME", self.home)) / "control.sock")

        if wait:
            wait_for(is_ready, "the service to be ready", START_UP_SECONDS)
            if is_first and self.hosts:
                wait_for(self._has_reached_its_hosts, "the hosts to be reached", START_UP_SECONDS)
        return self

    def stop(self):
        """Send SIGTERM and return the exit status."""
        return self._signal(signal.SIGTERM)

    def crash(self):
        self._signal(signal.SIGKILL)

    def restart(self, **overrides):
        if self._is_running():
            self.stop()
        return self.start(**self._overrides | overrides)

    def cli(self, *arguments, cwd=None, stdin="", **overrides):
        with ExitStack() as files:
            given, out, errors = (files.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8")) for _ in range(3))
            given.write(stdin)
            given.seek(0)
            environment = self.environment(**overrides)
            process = self._launch(arguments, environment, cwd=cwd or self.cwd, stdin=given, stdout=out, stderr=errors)
            try:
                status = process.wait(timeout=120)
            finally:
                process.send_signal(signal.SIGKILL)
            out.seek(0)
            errors.seek(0)
            return subprocess.CompletedProcess(process.args, status, out.read(), errors.read())

    def agent(self, project="billing-api", kind=None, host=None):
        """Start an agent from the phone, and the project and the service first if need be. Returns its name."""
        if host is None and not (self.projects / project).exists():
            self.add_project(project)
        if self.service is None:
            self.start()
        wanted = f"a {kind} agent" if kind else "an agent"
        where = f" on {host}" if host else ""
        ready = self.phone.ask(f"start {wanted} for {project.replace('-', ' ')}{where}", READY, START_UP_SECONDS)
        self.remember_processes()
        return READY.search(ready.text)[1]

    def expect_prompt(self, words):
        """Wait for the first request to the model whose new text holds these words."""

        def received():
            return next((prompt for prompt in self.model.prompts if any(words in text for text in prompt.texts)), None)

        return wait_for(received, f"the model to receive {words!r}")

    def heavy_libraries(self):
        """Those that the service has loaded, though they belong in a worker. Only Linux tells."""
        maps = Path(f"/proc/{self.service.pid}/maps")
        return set(re.findall("numpy|onnxruntime|ctranslate2|libavcodec", maps.read_text() if maps.exists() else ""))

    def report(self):
        """What a failed test prints, by title."""
        sections = {
            "service log": self.log,
            "service's processes": processes.listing(self.service.pid) if self._is_running() else "",
            "chat": str(self.phone),
            "refused Bot API calls": "\n".join(f"{call.method}: {call.error}" for call in self.telegram.refused),
            "prompts": "\n".join(f"{prompt.texts} {prompt.tool_results}"[:300] for prompt in self.model.prompts),
        }
        for pane, name in self.panes().items():
            sections[f"screen {pane} {name}"] = self.tmux("capture-pane", "-p", "-t", pane, check=False)
        return {title: content for title, content in sections.items() if content}

    def close(self):
        with self._cleanup:
            if self._is_running():
                processes.end(processes.family(self.service.pid))
                self.service.wait()
            super().close()
            # Claude Code's background sessions leave the pane's family.
            processes.end(processes.with_home(self._environment["HOME"]))
            # A service given no socket makes its own, somewhere in the scratch folder.
            for other in self.folder.rglob("*tmux*"):
                for candidate in other.iterdir() if other.is_dir() else [other]:
                    if candidate != self.socket and candidate.is_socket():
                        Desk(candidate, self._environment).close()

    def _launch(self, arguments, env, **options):
        is_forked = self.fork_server and self.program == CREWCALL and self.fork_server.can_start(env)
        return (self.fork_server.start if is_forked else subprocess.Popen)(
            [self.program, *arguments], env=env, **options
        )

    def _has_reached_its_hosts(self):
        """One that is slow to connect counts as out of reach until it has, and takes no new agent."""
        with closing(sqlite3.connect(self.home / "crewcall.db")) as store:
            facts = {name for (name,) in store.execute("SELECT key FROM facts")}
            added = {name for (name,) in store.execute("SELECT name FROM hosts")}
        up = (name for name, host in self.hosts.items() if name in added and host.is_up)
        return all(f"boot:{name}" in facts and f"outage:{name}" not in facts for name in up)

    def _is_running(self):
        return self.service is not None and self.service.poll() is None

    def _signal(self, number):
        self.service.send_signal(number)
        return self.service.wait(timeout=30)


def _speech_model_caches():
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return {"XDG_CACHE_HOME": cache, "HF_HOME": os.environ.get("HF_HOME") or cache / "huggingface", "HF_HUB_OFFLINE": 1}


def _accepts(path):
    with socket.socket(socket.AF_UNIX) as client:
        return client.connect_ex(str(path)) == 0
