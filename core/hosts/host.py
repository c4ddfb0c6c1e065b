"""The one door to the machine that agents run on: its programs, processes and files.

Every call may be a round trip over a network. So each is awaited, none is made inside a transaction, and a path names
a file on the host, never on the machine that crewcall runs on. While the link is down every call raises
`OutOfReach`, even one that only looks. Every time that a call returns is on crewcall's own clock.
"""

import asyncio
import contextlib
import signal
import socket
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.errors import ToolUnusable
from core.hosts.mailbox import Mailbox
from core.hosts.programs import ALL, Ending, Finished, Keep

LONGEST_LINE = 8_000_000
TMUX_SECONDS = 10
LOCAL = "local"
"""The name of the machine that crewcall runs on."""


@dataclass(frozen=True)
class FileStatus:
    size: int
    is_file: bool
    is_folder: bool
    is_link: bool
    mode: int
    modified_at: float


@dataclass(frozen=True)
class Process:
    pid: int
    parent: int
    started_at: float
    is_suspended: bool
    is_busy: bool
    """It is running, or waits for a processor or the disk. Never true on this machine if that is a Mac."""
    folder: Path | None


@dataclass(frozen=True)
class DiskSpace:
    mount: Path
    free: int


class HungCalls:
    """Ending a tmux client that hangs would not stop its command. So its server gets no more until it has returned."""

    def __init__(self, where: str) -> None:
        self._where = where
        self._by_socket: dict[str, Callable[[], bool]] = {}

    def check(self, socket: str) -> None:
        if (has_returned := self._by_socket.get(socket)) and not has_returned():
            raise self.note(socket, has_returned)

    def note(self, socket: str, has_returned: Callable[[], bool]) -> ToolUnusable:
        self._by_socket[socket] = has_returned
        return ToolUnusable("tmux is not answering.", f"Check the server at {socket}{self._where}.")


class Host(ABC):
    name: str = LOCAL
    environment: Mapping[str, str]
    """The person's own there, less what belongs to crewcall."""
    user_id: int
    boot: str
    """Changes exactly when the host has rebooted. Like the two above, it is known once the host has been reached."""
    clock_offset: float = 0.0
    """Its clock minus ours, in seconds. It errs low, so that a deadline to which it is added comes early."""
    is_reachable: bool = True

    @abstractmethod
    async def reach(self) -> None:
        """Connects if need be. Raises `OutOfReach`."""

    @abstractmethod
    def watch_link(self, callback: Callable[[], None]) -> None:
        """It is called whenever `is_reachable` changes. A host that was lost keeps trying by itself."""

    @abstractmethod
    async def close(self) -> None: ...

    @property
    def where(self) -> str:
        """Such as " on build", for a sentence. Empty for the machine that crewcall runs on."""
        return "" if self.name == LOCAL else f" on {self.name}"

    @property
    def user_folder(self) -> Path:
        return Path(self.environment.get("HOME") or Path.home())

    @abstractmethod
    def mailbox(self, folder: Path) -> Mailbox: ...

    @abstractmethod
    async def connect(self, path: Path) -> socket.socket:
        """A stream to the Unix socket there, or to the one that a link there leads to. Raises OSError."""

    # Programs

    @abstractmethod
    async def which(self, program: str) -> str | None: ...

    @abstractmethod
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
        """With the person's environment, less the variables that are None. In time it is ended, with its children."""

    @abstractmethod
    async def tmux(self, socket: str, *arguments: str, stdin: bytes = b"") -> Finished: ...

    # Processes

    @abstractmethod
    async def process(self, pid: int) -> Process | None:
        """None if it has ended."""

    @abstractmethod
    async def children(self, pid: int, *, recursive: bool = False) -> list[Process]: ...

    @abstractmethod
    async def send_signal(self, pid: int, number: signal.Signals) -> None: ...

    async def running(self, pid: int | None, started_before: float) -> Process | None:
        """A process that started later has only inherited the number."""
        process = await self.process(pid) if pid else None
        return process if process and process.started_at <= started_before + 2 else None

    # Files. Looking at one never raises OSError; changing one does.

    @abstractmethod
    async def status(self, path: Path, *, follow_links: bool = True) -> FileStatus | None: ...

    @abstractmethod
    async def real_path(self, path: Path) -> Path: ...

    @abstractmethod
    async def files_in(self, folder: Path, pattern: str = "*") -> list[Path]:
        """Sorted. The pattern is pathlib's."""

    @abstractmethod
    async def links_under(self, folder: Path) -> list[Path]:
        """At any depth, and without following one. Raises OSError for a folder that it may not look into."""

    @abstractmethod
    async def read(self, path: Path, size: int, offset: int = 0) -> bytes | None:
        """At most `size` bytes. None if it is not a readable regular file."""

    @abstractmethod
    async def write(self, path: Path, content: str | bytes, mode: int = 0o600) -> None:
        """No reader ever sees half of it. Its folder is made if need be."""

    @abstractmethod
    async def create(self, path: Path, content: str, mode: int = 0o666) -> bool:
        """False, with nothing written, if something is there already, even a link that leads nowhere."""

    @abstractmethod
    async def append(self, path: Path, content: str | bytes) -> None: ...

    @abstractmethod
    async def copy(self, source: Path, target: Path) -> None:
        """With its times. Does nothing if there is no source."""

    @abstractmethod
    async def link(self, path: Path, target: Path) -> None:
        """A symbolic one."""

    @abstractmethod
    async def make_folder(self, path: Path, mode: int = 0o777) -> None: ...

    @abstractmethod
    async def remove(self, *paths: Path) -> None:
        """Files, links or whole folders, if they are there."""

    @abstractmethod
    def scratch_folder(self) -> contextlib.AbstractAsyncContextManager[Path]: ...

    @abstractmethod
    def lock(self, folder: Path) -> contextlib.AbstractAsyncContextManager[None]:
        """Against other tasks and other processes, until its holder lets go or dies. The folder is made if need be."""

    @abstractmethod
    async def disk_space(self, folder: Path) -> DiskSpace | None: ...

    async def statuses(self, folder: Path, paths: Iterable[str]) -> dict[str, FileStatus]:
        """Of those that are there, following no link at their end. Over a network, many share a round trip."""
        found = {}
        for number, path in enumerate(dict.fromkeys(paths), 1):
            if status := await self.status(folder / path, follow_links=False):
                found[path] = status
            if not number % 200:
                await asyncio.sleep(0)
        return found

    async def exists(self, path: Path) -> bool:
        """A link that leads nowhere counts."""
        return await self.status(path, follow_links=False) is not None

    async def is_folder(self, path: Path) -> bool:
        return (found := await self.status(path)) is not None and found.is_folder

    async def is_file(self, path: Path) -> bool:
        return (found := await self.status(path)) is not None and found.is_file

    async def size(self, path: Path) -> int:
        return found.size if (found := await self.status(path)) else 0

    async def read_bytes(self, path: Path, limit: int) -> bytes | None:
        """None also if it is over the limit."""
        content = await self.read(path, limit + 1)
        return content if content is not None and len(content) <= limit else None

    async def read_text(self, path: Path, limit: int = 2_000_000) -> str | None:
        content = await self.read_bytes(path, limit)
        return None if content is None else content.decode("utf-8-sig", errors="replace")

    async def read_lines(self, path: Path, offset: int, budget: int) -> tuple[list[bytes], bool]:
        """Whole lines from `offset` on, and whether there is more. A line over `LONGEST_LINE` comes in pieces."""
        content = await self.read(path, budget, offset) or b""
        is_cut = len(content) == budget
        if is_cut and b"\n" not in content:
            if budget >= LONGEST_LINE:
                return [content], True
            return await self.read_lines(path, offset, min(budget * 4, LONGEST_LINE))
        # A half-written last line is left for later.
        return [line + b"\n" for line in content.split(b"\n")[:-1]], is_cut

    async def resolve_inside(self, folder: Path, path: str) -> Path | None:
        """Where `path` leads once every link is followed, relative to the folder. None if that is outside it."""
        root = await self.real_path(folder)
        target = await self.real_path(root / path)
        # At a loop of links the rest of the path is left unresolved.
        is_inside = target.is_relative_to(root) and await self.real_path(target) == target
        return target.relative_to(root) if is_inside else None
