"""Another machine: real sshd on loopback, with its own processes, and no folder shared with the service.

    with closing(Sshd("build")) as build:      # or the `sshd` fixture
        build.add_claude(rig.model.url)
        project = build.add_project("zephyr")  # /home/build/projects/zephyr, which is not on this machine
        rig.start(CREWCALL_SSH_COMMAND=shlex.join(build.command))
        rig.cli("host", "add", "build", build.destination)
        build.link.cut(), build.link.freeze(), build.link.strand(), build.link.mend(), build.reboot()

For several under one ssh command, give each later one `beside=build`.
"""

import functools
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from bridge.demo import sandbox
from core.hosts.ssh import SshHost
from tests.rig.desk import Desk
from tests.rig.kinds import ADAPTERS
from tests.rig.relay import Relay
from tests.rig.waiting import wait_for

_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "crewcall-tests"
_SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
_IS_ROOT = os.getuid() == 0
_UNSHARE = ["unshare", *([] if _IS_ROOT else ["-Ur"]), "--mount", "--pid", "--fork", "--mount-proc", "--kill-child"]
# Folders are mounted as the namespace's root, but sshd can serve an ordinary user only as that user.
_AS_USER = [] if _IS_ROOT else ["unshare", f"--map-user={os.getuid()}", f"--map-group={os.getgid()}"]
# This machine's terminals belong to a group that an ordinary user's namespace does not have.
_DEVPTS = [
    ("mount", "-t", "devpts", "-o", "newinstance,ptmxmode=666", "none", "/dev/pts"),
    ("mount", "--bind", "/dev/pts/ptmx", "/dev/ptmx"),
]
_OWN_TERMINALS = [] if _IS_ROOT else _DEVPTS
_SERVER = """\
ListenAddress 127.0.0.1:{port}
HostKey /run/rig/host_key
AuthorizedKeysFile /run/rig/key.pub
PidFile /run/sshd.pid
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitRootLogin yes
AcceptEnv *
LogLevel ERROR
"""
_CLIENT = """\
Host {name}
    HostName 127.0.0.1
    Port {port}
    User pat
    IdentityFile {folder}/etc/key
    IdentitiesOnly yes
    IdentityAgent none
    UserKnownHostsFile {folder}/known_hosts
    GlobalKnownHostsFile /dev/null
    KexAlgorithms curve25519-sha256
"""


@functools.cache
def _server():
    """The program, or the reason why there can be no host here."""
    program = shutil.which("sshd", path=f"{_SYSTEM_PATH}:{_CACHE}/sshd/usr/sbin")
    if sys.platform != "linux" or not all(map(shutil.which, ("unshare", "nsenter", "mount"))):
        return None, "A host is tested in Linux's namespaces, with unshare and nsenter."
    if not (program and shutil.which("ssh") and shutil.which("ssh-keygen")):
        return None, "OpenSSH's client and server are not installed."
    steps = [("mount", "-t", "tmpfs", "none", "/run"), *_OWN_TERMINALS, (*_AS_USER, "true")]
    trial = ["sh", "-c", " && ".join(map(shlex.join, steps))]
    if (done := subprocess.run([*_UNSHARE, *trial], capture_output=True, text=True)).returncode:
        return None, f"This machine cannot make a mount namespace: {done.stderr.strip()}"
    return program, ""


class Sshd:
    def __init__(self, name="build", *, beside=None, environment=None, shell="/bin/sh", mounts=None, settings=""):
        """`environment` is set by its ~/.profile. `mounts` lays files of ours over its own, by their paths there.

        `settings` are lines for its sshd_config.
        """
        self._program, reason = _server()
        if reason:
            pytest.skip(reason)
        self.name = self.destination = name
        self.home = Path("/home") / name
        self.projects = self.home / "projects"
        self.environment = {"HOME": str(self.home), "PATH": "/run/bin:/usr/bin:/bin", "LANG": "C.UTF-8"}
        self._mounts, self._settings, self._init = mounts or {}, settings, None
        assert all(map(os.path.exists, self._mounts)), "A place to mount on would be made on this machine too"
        with ExitStack() as self._cleanup:
            self.folder = Path(tempfile.mkdtemp(prefix="cs-", dir="/tmp")).resolve()
            """Where its disk is kept on this machine. No path that the host gives leads into it."""
            self._cleanup.callback(shutil.rmtree, self.folder, ignore_errors=True)
            self.link = Relay()
            self._cleanup.callback(self.link.close)
            self.config = beside.config if beside else self.folder / "ssh_config"
            self.command = ("ssh", "-F", str(self.config))
            self.known_hosts, self.log = self.folder / "known_hosts", self.folder / "sshd.log"
            self._install(shell)
            self.export(**environment or {})
            self._cleanup.callback(self.power_off)
            self.power_on()
            self._cleanup = self._cleanup.pop_all()

    def host(self, *options):
        """To be closed by the caller. Options go to ssh."""
        local = {"PATH": os.environ["PATH"], "HOME": str(self.folder)}
        return SshHost(self.name, self.destination, (*self.command, *options), self.folder / "sockets", local)

    # Over there. None of these uses the link, so they work while it is down.

    def run(self, *words, folder=None, stdin="", check=True):
        """Its output. One word is a line for sh."""
        words = ["sh", "-c", *words] if len(words) == 1 else list(map(str, words))
        done = subprocess.run(
            self.inside(*words, folder=folder),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            env=self.environment,
            timeout=60,
        )
        assert done.returncode == 0 or not check, f"{words} on {self.name}: {done.stderr}"
        return done.stdout

    def inside(self, *words, folder=None):
        """The command line that runs these words there."""
        as_owner = [] if _IS_ROOT else ["--user", "--preserve-credentials"]
        entering = [shutil.which("nsenter"), f"--target={self._pid}", *as_owner, "--mount", "--pid", *_AS_USER]
        return [*entering, "sh", "-c", 'cd "$0" && exec "$@"', str(folder or self.home), *words]

    def path(self, there):
        """A path of ours to a file there, for a test's own reading and writing. It must not hold an absolute link."""
        return Path(f"/proc/{self._pid}/root") / (self.home / there).relative_to("/")

    def read(self, there):
        return self.path(there).read_text("utf-8")

    def write(self, there, text):
        self.path(there).parent.mkdir(parents=True, exist_ok=True)
        self.path(there).write_text(text, "utf-8")

    def exists(self, there):
        return os.path.lexists(self.path(there))

    def git(self, project, *arguments):
        return self.run("git", *arguments, folder=project)

    def add_project(self, name, trusted=True):
        project = self.projects / name
        self.write(project / "README.md", f"# {name}\n")
        begin = """git init -q --initial-branch=main && git config user.name Pat &&
            git config user.email pat@example.com && git add . && git commit -qm Begin"""
        self.run(begin, folder=project)
        if trusted and "CLAUDE_CONFIG_DIR" in self.environment:
            sandbox.trust(self.folder, project)
        return project

    def add_claude(self, model_url):
        """Puts Claude Code on its PATH, logged in to this model. Call it before projects are added."""
        self.export(**self.translate(sandbox.claude_environment(self.folder, model_url, [])))

    def add_kind(self, name, model):
        """Puts Codex or Gemini CLI on its PATH, logged in to this scripted model. Returns the kind's adapter."""
        kind = ADAPTERS[name](SimpleNamespace(folder=self.folder, model=model))
        self._cleanup.callback(kind.close)
        (self.folder / "bin" / name).symlink_to(kind.command[0])
        self.export(**kind.environment)
        return kind

    def translate(self, environment):
        """For what was set up here in `folder`'s home, tmp and bin: the same as the host sees it."""
        for ours, theirs in (("home", self.home), ("tmp", "/tmp"), ("bin", "/run/bin")):
            environment = {k: v.replace(str(self.folder / ours), str(theirs)) for k, v in environment.items()}
        return environment

    def export(self, **variables):
        """For each log-in from now on."""
        self.environment.update(variables)
        lines = (f"export {name}={shlex.quote(value)}\n" for name, value in self.environment.items())
        (self.folder / "home/.profile").write_text("".join(lines))

    def desk(self, socket):
        """For the screens of its tmux server, and keys."""
        return _Desk(self, socket)

    def processes(self):
        """All that run there, by this machine's ids."""
        return psutil.Process(self._pid).children(recursive=True)

    def runs(self, program, *arguments):
        """With these arguments, if any are given."""
        for process in self.processes():
            with suppress(psutil.Error):
                if process.name() == program and (not arguments or process.cmdline()[1:] == list(arguments)):
                    return True
        return False

    # The machine

    @property
    def is_up(self):
        return self._init is not None and self.link.is_whole

    def reboot(self):
        """Its processes die and its /tmp is lost. Its home stays."""
        self.power_off()
        self.power_on()

    def power_off(self):
        if self._init:
            # Its first process ends with its input, and the others with that one. So they do if pytest is killed.
            self._init.stdin.close()
            self._init.wait(timeout=60)
            self._init = None

    def power_on(self):
        # Another test may take the port first.
        for _ in range(5):
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
            settings = _SERVER.format(port=port) + _helpers(self._program) + self._settings
            (self.folder / "etc/sshd_config").write_text(settings)
            (self.folder / "etc/boot_id").write_text(Path("/proc/sys/kernel/random/uuid").read_text())
            with self.log.open("ab") as log:
                words = [*_UNSHARE, "sh", "-ec", self._boot_script()]
                self._init = subprocess.Popen(
                    words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env={"PATH": _SYSTEM_PATH}
                )
            with self._init.stdout as said:
                if said.readline() == b"up\n":
                    self._pid = wait_for(psutil.Process(self._init.pid).children, "the first process")[0].pid
                    self.link.target = port
                    return
            self.power_off()
        raise AssertionError(f"sshd did not start:\n{self.log.read_text()}")

    def close(self):
        self._cleanup.close()

    def _install(self, shell):
        for name in ("etc", "home/projects", "bin", "var-tmp"):
            (self.folder / name).mkdir(parents=True)
        etc = self.folder / "etc"
        for key in ("key", "host_key"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", etc / key], check=True)
        self.known_hosts.write_text(f"[127.0.0.1]:{self.link.port} {(etc / 'host_key.pub').read_text()}")
        with self.config.open("a") as config:
            config.write(_CLIENT.format(name=self.name, port=self.link.port, folder=self.folder))
        users = [f"pat:*:{os.getuid()}:{os.getgid()}::{self.home}:{shell}", "sshd:*:65533:65534::/run/sshd:/bin/false"]
        (etc / "passwd").write_text("\n".join(users) + "\n")
        # With no group `tty`, sshd leaves a terminal in the user's own, the only one that their namespace has.
        (etc / "group").write_text(f"pat:*:{os.getgid()}:\n")
        for name in ("tmux", "git", "node"):
            if program := shutil.which(name):
                (self.folder / "bin" / name).symlink_to(Path(program).resolve())

    def _boot_script(self):
        programs = [link.resolve() for link in (self.folder / "bin").iterdir() if link.is_symlink()]
        hidden = {Path("/tmp"), Path("/home"), Path.home(), Path(tempfile.gettempdir()), Path(__file__).parents[2]}
        hidden = sorted(folder.resolve() for folder in hidden if folder.is_dir() and folder != Path("/"))
        kept = [sandbox.bundled_claude(), _CACHE, *programs]
        shown = {path: path.resolve() for path in kept if path.exists() and not path.is_relative_to("/usr")}
        own = {self.home: "home", "/var/tmp": "var-tmp", "/run/bin": "bin", "/run/rig": "etc"}
        shown |= {Path(there): self.folder / here for there, here in own.items()}
        shown |= {Path("/etc", name): self.folder / "etc" / name for name in ("passwd", "group")}
        shown |= {Path("/proc/sys/kernel/random/boot_id"): self.folder / "etc/boot_id"}
        shown |= {Path(there): Path(here) for there, here in self._mounts.items()}
        steps = [("cd", "/"), ("mount", "-t", "tmpfs", "-o", "mode=755", "none", "/run"), ("mkdir", "/run/sshd")]
        steps += _OWN_TERMINALS
        # What the host is to see is put aside before the folders that hold it are covered.
        for number, source in enumerate(shown.values()):
            steps += [("show", source, f"/run/kept/{number}")]
        for folder in hidden:
            if not any(folder.is_relative_to(other) for other in hidden if other != folder):
                steps += [
                    ("mount", "-t", "tmpfs", "-o", f"mode={1777 if folder.name == 'tmp' else 755}", "none", folder)
                ]
        steps += [("show", f"/run/kept/{number}", target) for number, target in enumerate(shown)]
        server = shlex.join([*_AS_USER, self._program, "-D", "-e", "-f", "/run/rig/sshd_config"])
        return "\n".join(
            [
                'show() { [ -e "$2" ] || if [ -d "$1" ]; then mkdir -p "$2"; else mkdir -p "${2%/*}"; : >"$2"; fi',
                '    mount --bind "$1" "$2"; }',
                *(shlex.join(map(str, step)) for step in steps),
                # sh would make sshd, and so every log-in, ignore SIGINT if it were started with `&`.
                f"setsid -f sh -c {shlex.quote(f'{server}; : >/run/failed')} </dev/null >&2",
                "until [ -s /run/sshd.pid ]; do [ ! -e /run/failed ]; sleep 0.01; done",
                "echo up; exec >/dev/null; cat; true",
            ]
        )


def _helpers(program):
    """An sshd that was only unpacked must be told where the rest of it is."""
    rest = Path(program).parents[1] / "lib/openssh"
    names = {"SshdSessionPath": rest / "sshd-session", "SshdAuthPath": rest / "sshd-auth"}
    return "".join(f"{option} {path}\n" for option, path in names.items() if path.exists())


class _Desk(Desk):
    def __init__(self, sshd, socket):
        super().__init__(socket, sshd.environment)
        self._sshd = sshd

    def tmux(self, *arguments, check=True, stdin=None):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self.socket, *arguments]
        return self._sshd.run(*command, stdin=stdin or "", check=check).rstrip("\n")

    def remember_processes(self):
        """They end with the host, and its ids mean other processes here."""

    def claude_pid(self, name):
        raise NotImplementedError("Use `Sshd.processes`.")
