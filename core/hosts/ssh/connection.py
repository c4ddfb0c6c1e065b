"""One OpenSSH connection, and the sessions and forwarded sockets that share it.

Only the `ssh` that holds the connection reads the person's configuration, and it opens no session. So nothing that
the configuration asks of a session, such as a terminal, a command or our variables, reaches the host.
"""

import asyncio
import contextlib
import os
import re
import shlex
import shutil
import signal
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE

from core.errors import OutOfReach
from core.hosts.programs import guarding
from core.hosts.ssh.failures import Refusal, explain

_HOLDING = (
    *("BatchMode=yes", "NoHostAuthenticationForLocalhost=no", "LogLevel=ERROR"),
    *("ConnectTimeout=10", "ConnectionAttempts=1", "ServerAliveInterval=3", "ServerAliveCountMax=3"),
    *("ControlPersist=no", "ClearAllForwardings=yes", "StreamLocalBindMask=0177"),
    *("RemoteCommand=none", "RequestTTY=no", "PermitLocalCommand=no", "ForwardX11=no", "Tunnel=no"),
)
# Without a connection to share, ssh would make its own.
_SHARING = ("-F", os.devnull, "-o", "ProxyCommand=false", "-o", "BatchMode=yes")
# A socket's address holds 104 bytes, of which our names and ssh's draft take 35. ssh expands `%`, `$` and `:`.
_FIT_FOR_SOCKETS = re.compile(r"/[\w/.+-]{1,64}", re.ASCII)
_KEPT_ERRORS = 8000


@dataclass(frozen=True)
class Route:
    name: str
    destination: str
    command: Sequence[str]
    folder: Path
    environment: Mapping[str, str]


def with_options(ssh: Sequence[str], options: Sequence[str]) -> list[str]:
    """The first value of an option is the one that counts. Only the command itself can relax the check of host keys."""
    ours = [word for option in options for word in ("-o", option)]
    words = [ssh[0], *ours, *ssh[1:]] if _is_plain(ssh) else [*ssh, *ours]
    return [*words, "-o", "StrictHostKeyChecking=yes"]


def _is_plain(ssh: Sequence[str]) -> bool:
    return Path(ssh[0]).name == "ssh"


class Connection:
    def __init__(self, route: Route) -> None:
        self._route = route
        self._stack = contextlib.AsyncExitStack()
        self._printed = bytearray()
        self._listeners: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        route = self._route
        if not route.command or not re.fullmatch(r"[^\s\0-][^\s\0]*", route.destination):
            cure = "Give a name from your ssh configuration, or USER@HOST."
            raise Refusal(route.name, f"{route.destination!r} is not an ssh destination.", cure)
        try:
            route.folder.mkdir(0o700, parents=True, exist_ok=True)
            base = route.folder if _FIT_FOR_SOCKETS.fullmatch(str(route.folder)) else "/tmp"
            self._folder = Path(tempfile.mkdtemp(prefix="", dir=base))
        except OSError as error:
            raise OutOfReach(route.name, f"{route.folder} cannot be used: {error.strerror}.", "Check it.") from None
        self._stack.callback(shutil.rmtree, self._folder, ignore_errors=True)
        self._control = self._folder / "control"
        words = with_options(route.command, _HOLDING)
        guard = await self._stack.enter_async_context(guarding(self._folder))
        holder = await self._stack.enter_async_context(
            self._started(words, ["-M", "-N"], stdin=DEVNULL, stdout=DEVNULL)
        )
        guard(holder.pid)
        while not self._control.exists():
            if holder.returncode is not None:
                raise await self.failure()
            await asyncio.sleep(0.01)

    async def close(self) -> None:
        await self._stack.aclose()

    async def failure(self, *, was_open: bool = False) -> OutOfReach:
        """Why it has just ended."""
        if self._listeners:
            await asyncio.wait(self._listeners, timeout=0.5)
        route = self._route
        ssh = shlex.join([*route.command, route.destination])
        return explain(route.name, ssh, self._printed.decode(errors="replace"), was_open=was_open)

    def session(self, command: str) -> contextlib.AbstractAsyncContextManager[asyncio.subprocess.Process]:
        """The person's login shell reads the command, and it may be fish or csh."""
        # The holder passes on the person's agent only if their configuration says so.
        return self._started(self._sharing(), ["-T", "-A"], command, stdin=PIPE, stdout=PIPE)

    async def forward(self, remote: str) -> Path | None:
        """A socket here that leads to the one there, whose path must need no quoting."""
        local = self._folder / Path(remote).name
        options = ["-O", "forward", "-L", f"{local}:{remote}"]
        async with self._started(self._sharing(), options, stdin=DEVNULL, stdout=DEVNULL) as asking:
            return None if await asking.wait() else local

    def _sharing(self) -> list[str]:
        return [*self._route.command[: 1 if _is_plain(self._route.command) else None], *_SHARING]

    @contextlib.asynccontextmanager
    async def _started(
        self, ssh: Sequence[str], options: Sequence[str], *command: str, stdin: int, stdout: int
    ) -> AsyncIterator[asyncio.subprocess.Process]:
        route = self._route
        try:
            process = await asyncio.create_subprocess_exec(
                *(*ssh, "-S", str(self._control), *options, "--", route.destination, *command),
                stdin=stdin,
                stdout=stdout,
                stderr=PIPE,
                env={**route.environment, "SSH_ASKPASS_REQUIRE": "never"},
                start_new_session=True,
            )
        except OSError as error:
            cure = "Install OpenSSH's client, or correct CREWCALL_SSH_COMMAND."
            raise OutOfReach(route.name, f"{ssh[0]} cannot be run: {error.strerror}.", cure) from None
        listener = asyncio.create_task(self._keep_errors(process))
        self._listeners.add(listener)
        try:
            yield process
        finally:
            self._listeners.discard(listener)
            listener.cancel()
            if process.returncode is None:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            # The holder has this process's pipes too, and `wait` would wait for it to close them.
            transport = process._transport  # type: ignore[attr-defined]
            for number in range(3):
                if pipe := transport.get_pipe_transport(number):
                    pipe.abort() if number == 0 and not pipe.is_closing() else pipe.close()
            await process.wait()

    async def _keep_errors(self, process: asyncio.subprocess.Process) -> None:
        assert process.stderr
        while printed := await process.stderr.read(_KEPT_ERRORS):
            self._printed += printed
            del self._printed[:-_KEPT_ERRORS]
