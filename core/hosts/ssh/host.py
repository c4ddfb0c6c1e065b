"""A machine that the person can `ssh` to, as a host. It keeps one link, and makes another when that is lost."""

import asyncio
import contextlib
import errno
import logging
import os
import signal
import socket
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from pathlib import Path

from core.errors import OutOfReach, ToolUnusable
from core.hosts.host import TMUX_SECONDS, HungCalls, Process
from core.hosts.mailbox import Mailbox
from core.hosts.programs import ALL, Ending, Finished, Keep
from core.hosts.ssh import transfers
from core.hosts.ssh.connection import Route
from core.hosts.ssh.failures import Refusal
from core.hosts.ssh.files import RemoteFiles
from core.hosts.ssh.link import LATE, Link
from core.hosts.ssh.mailbox import SshMailbox
from core.hosts.ssh.processes import show_processes
from core.hosts.ssh.programs import run_program
from core.hosts.ssh.shell import place, quote
from core.hosts.tmux import INSTALL_TMUX

log = logging.getLogger(__name__)

_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 15
_PAUSE_AFTER_REFUSAL = 180
# The links that the running task holds a lock or a scratch folder through. Each list is emptied when that ends.
_locked_through: ContextVar[tuple[list[tuple["SshHost", Link]], ...]] = ContextVar("locked_through", default=())


class SshHost(RemoteFiles):
    def __init__(
        self, name: str, destination: str, command: Sequence[str], folder: Path, environment: Mapping[str, str]
    ) -> None:
        """`folder` is for sockets, and `environment` for `ssh`. Both are this machine's."""
        self.name, self.destination = name, destination
        self.environment, self.user_id, self.boot, self.is_reachable = {}, -1, "", False
        self.problem: OutOfReach | None = None
        """Why it is out of reach, once that is known."""
        self._route = Route(name, destination, command, folder, environment)
        self._current: Link | None = None
        self._keeper: asyncio.Task[None] | None = None
        self._closing: asyncio.Task[None] | None = None
        self._is_wanted, self._tried = asyncio.Event(), asyncio.Event()
        self._watchers: list[Callable[[], None]] = []
        self._listening: set[SshMailbox] = set()
        self._hung_calls = HungCalls(self.where)

    @property
    def clock_offset(self) -> float:  # type: ignore[override]
        return self._current.clock_offset + self._current.persons_lead if self._current else 0.0

    async def reach(self) -> None:
        self._keeper = self._keeper or asyncio.create_task(self._keep_linked())
        if not self.is_reachable and not self._keeper.done():
            self._is_wanted.set()
            await self._tried.wait()
        self._usable()

    def watch_link(self, callback: Callable[[], None]) -> None:
        self._watchers.append(callback)

    async def close(self) -> None:
        """Its watchers are not called."""
        self._watchers.clear()
        self._keeper = self._keeper or asyncio.create_task(asyncio.sleep(0))
        self._keeper.cancel()
        await asyncio.wait([self._keeper])
        if self._closing:
            await self._closing
        self.is_reachable, self.problem = False, OutOfReach(self.name, f"The link to {self.name} has been closed.")
        self._tried.set()

    def mailbox(self, folder: Path) -> Mailbox:
        return SshMailbox(folder, self._link, self._listening)

    async def connect(self, path: Path) -> socket.socket:
        link = await self._link()
        if (await link.ask(f"[ -S {place(path)} ]")).status:
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
        stream = socket.socket(socket.AF_UNIX)
        try:
            stream.setblocking(False)
            await asyncio.get_running_loop().sock_connect(stream, str(await link.forward(place(path))))
            # ssh takes any stream, and ends it once the host has refused. Its answer comes before these do.
            for _ in range(2):
                await link.ask("true")
            with contextlib.suppress(BlockingIOError):
                if not stream.recv(1, socket.MSG_PEEK):
                    raise OSError(errno.ECONNREFUSED, os.strerror(errno.ECONNREFUSED), str(path))
        except BaseException as error:
            stream.close()
            if isinstance(error, OSError):
                # Raises OutOfReach if that is the reason.
                await link.ask("true")
            raise
        return stream

    async def which(self, program: str) -> str | None:
        link = await self._link()
        answer = await link.ask(f'{_finding(link, program)} && printf %s "$found"')
        return None if answer.status else os.fsdecode(answer.body)

    async def run(
        self,
        words: Sequence[str],
        folder: Path | None = None,
        *,
        seconds: float = 30,
        stdin: bytes = b"",
        variables: Mapping[str, str | None] | None = None,
        keep: Keep = ALL,
        ending: Ending = Ending.KILLED,
    ) -> Finished:
        link = await self._link()
        return await run_program(
            link, words, folder, variables or {}, seconds=seconds, stdin=stdin, keep=keep, ending=ending
        )

    async def tmux(self, socket: str, *arguments: str, stdin: bytes = b"") -> Finished:
        link = await self._link()
        async with transfers.source(link, stdin) as source:
            return await self._tmux(link, socket, arguments, f"{source} |" if stdin else "")

    async def _tmux(self, link: Link, socket: str, arguments: Sequence[str], feed: str) -> Finished:
        self._hung_calls.check(socket)
        script = f"""{_finding(link, "tmux")} || exit
            set -- "$found" -u -f /dev/null -S {quote(socket, *arguments)}
            exec 3>&1; errors=$({feed} {{ as_the_person; exec "$@" 2>&1 >&3 3>&-; }})
            set -- $?; printf %s "$divider$errors"; exit $1"""
        call = link.begin(script, "aside", acts=True, seconds=None, unwanted=(unwanted := asyncio.Event()))
        try:
            await asyncio.wait([call], timeout=TMUX_SECONDS)
        finally:
            unwanted.set()
        if not call.done():
            # Raises OutOfReach if it is the link that is silent.
            link.check(may_have_acted=True)
            await link.ask("true")
        if not call.done() or (answer := call.result()) == LATE:
            raise self._hung_calls.note(socket, call.done)
        output, divider, errors = answer.body.decode(errors="backslashreplace").partition(link.divider)
        if not divider:
            raise ToolUnusable(f"tmux is not installed on {self.name}.", INSTALL_TMUX)
        return Finished(answer.status, output.rstrip("\n"), errors)

    async def process(self, pid: int) -> Process | None:
        return next(iter(await show_processes(await self._link(), f"{pid:d}")), None)

    async def children(self, pid: int, *, recursive: bool = False) -> list[Process]:
        return await show_processes(await self._link(), f"$(family {pid:d} {recursive:d})")

    async def send_signal(self, pid: int, number: signal.Signals) -> None:
        link = await self._link()
        # To `kill`, the others mean whole groups. Signals have other numbers on other systems.
        if pid > 0:
            await link.ask(f"kill -s {number.name.removeprefix('SIG')} {pid:d}", acts=True)

    async def _link(self) -> Link:
        if self._current is None and self.problem is None:
            await self.reach()
        for host, link in (held for lock in _locked_through.get() for held in lock):
            if host is self:
                link.check()
        return self._usable()

    def _usable(self) -> Link:
        if self.problem:
            raise OutOfReach(self.name, self.problem.cause, self.problem.cure)
        assert self._current
        self._current.check()
        return self._current

    @contextlib.contextmanager
    def _only_over(self, link: Link) -> Iterator[None]:
        token = _locked_through.set((*_locked_through.get(), held := [(self, link)]))
        try:
            yield
        finally:
            held.clear()
            _locked_through.reset(token)

    async def _keep_linked(self) -> None:
        pause = _FIRST_PAUSE
        while True:
            link = Link(self._route, self._note)
            try:
                await link.open(self._current)
                self._take_up(link)
                pause = _FIRST_PAUSE
                await self._resume(link)
                await asyncio.shield(link.lost)
            except OutOfReach as problem:
                link.drop(problem)
            except OSError as error:
                cure = "Check this machine's limits on processes and open files."
                link.drop(OutOfReach(self.name, f"I can't connect to {self.name}: {error.strerror}.", cure))
            finally:
                self._closing = asyncio.create_task(link.close())
                await asyncio.shield(self._closing)
            with contextlib.suppress(TimeoutError):
                is_refused = isinstance(self.problem, Refusal)
                await asyncio.wait_for(self._is_wanted.wait(), _PAUSE_AFTER_REFUSAL if is_refused else pause)
            pause = min(pause * 2, _LONGEST_PAUSE)

    def _take_up(self, link: Link) -> None:
        link.check()
        self._current = link
        self.environment, self.user_id, self.boot = link.environment, link.user_id, link.boot
        self._note(None)

    async def _resume(self, link: Link) -> None:
        steps = [mailbox.listen_over(link) for mailbox in self._listening]
        for failure in await asyncio.gather(*steps, return_exceptions=True):
            if isinstance(failure, OSError):
                log.warning("On %s, %s: %s", self.name, failure.filename, failure.strerror)

    def _note(self, problem: OutOfReach | None) -> None:
        was_reachable = self.is_reachable
        self.problem, self.is_reachable = problem, problem is None
        self._is_wanted.clear()
        self._tried.set()
        self._tried = asyncio.Event()
        if self.is_reachable != was_reachable:
            for watcher in self._watchers:
                try:
                    watcher()
                except Exception:
                    log.exception("A watcher of the link to %s failed", self.name)


def _finding(link: Link, program: str) -> str:
    return f'find_program {quote(program)} {quote(link.environment["PATH"])}:"$PATH"'
