"""The one door to the machine that agents run on: its programs, processes and files."""

import asyncio
import contextlib
import os
import shutil
import signal
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

import libtmux
import psutil
from libtmux.common import tmux_cmd

from core.errors import ToolUnusable
from core.files import is_folder, write_atomically
from core.hosts.programs import ALL, Ending, Keep, run_program
from core.hosts.programs import Finished as Finished

TMUX_SECONDS = 10
LONGEST_LINE = 8_000_000
INSTALL_TMUX = "Install it with `sudo apt install tmux` or `brew install tmux`."


@dataclass(frozen=True)
class DiskSpace:
    mount: Path
    free: int


class Host:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self.environment = environment
        self._hung_calls: dict[str, Future[tmux_cmd]] = {}

    @property
    def user_folder(self) -> Path:
        return Path(self.environment.get("HOME") or Path.home())

    def which(self, program: str) -> str | None:
        return shutil.which(program, path=self.environment.get("PATH")) or shutil.which(program)

    async def run(
        self,
        words: Sequence[str],
        folder: Path | None = None,
        *,
        seconds: float = 30,
        stdin: bytes = b"",
        variables: Mapping[str, str] | None = None,
        keep: Keep = ALL,
        ending: Ending = Ending.KILLED,
    ) -> Finished:
        """Runs a program with the person's environment. When time is up, it is ended with its children."""
        environment = {**self.environment, **(variables or {})}
        return await run_program(words, folder, environment, seconds=seconds, stdin=stdin, keep=keep, ending=ending)

    async def tmux(self, socket: str, *arguments: str) -> Finished:
        """libtmux has no time limit, so a call that hangs keeps its thread. No more are made until it has returned."""
        if shutil.which("tmux") is None:
            raise ToolUnusable("tmux is not installed.", INSTALL_TMUX)
        silent = ToolUnusable("tmux is not answering.", f"Check the server at {socket}.")
        if (hung := self._hung_calls.get(socket)) and not hung.done():
            raise silent
        server, call = libtmux.Server(socket_path=socket, config_file=os.devnull), Future[tmux_cmd]()

        def run() -> None:
            try:
                # Without -u, tmux replaces what is not ASCII when the locale is not UTF-8.
                call.set_result(server.cmd("-u", *arguments))
            except Exception as error:
                call.set_exception(error)

        call.set_running_or_notify_cancel()
        threading.Thread(target=run, daemon=True).start()
        try:
            done = await asyncio.wait_for(asyncio.wrap_future(call), TMUX_SECONDS)
        except TimeoutError:
            self._hung_calls[socket] = call
            raise silent from None
        return Finished(done.returncode, "\n".join(done.stdout), "\n".join(done.stderr))

    def working_folder(self, pid: int) -> Path | None:
        try:
            return Path(folder) if (folder := psutil.Process(pid).cwd()) and Path(folder).is_dir() else None
        except psutil.Error:
            return None

    def is_running(self, pid: int, started_before: float) -> bool:
        """A process that started later has only inherited the number."""
        try:
            process = psutil.Process(pid)
            return process.create_time() <= started_before + 2 and process.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False

    def is_suspended(self, pid: int) -> bool:
        try:
            return psutil.Process(pid).status() == psutil.STATUS_STOPPED
        except psutil.Error:
            return False

    def ancestry(self, pid: int) -> list[int]:
        """The process itself, then its parent, and so on."""
        try:
            return [pid, *(parent.pid for parent in psutil.Process(pid).parents())]
        except psutil.Error:
            return []

    def has_lasting_child(self, pid: int, started_after: float) -> bool:
        """Hooks and the status line come and go in a moment, and are not counted."""
        try:
            started = [child.create_time() for child in psutil.Process(pid).children()]
        except psutil.Error:
            return False
        return any(started_after - 1 <= at < time.time() - 2 for at in started)

    def disk_space(self, folder: Path) -> DiskSpace | None:
        try:
            folder = folder.resolve()
            mount = next(place for place in (folder, *folder.parents) if place.is_mount() or place == place.parent)
            return DiskSpace(mount, shutil.disk_usage(folder).free)
        except OSError:
            return None

    def send_signal(self, pid: int, number: signal.Signals) -> None:
        with contextlib.suppress(psutil.Error):
            psutil.Process(pid).send_signal(number)

    def signal_children(self, pid: int, number: signal.Signals) -> None:
        with contextlib.suppress(psutil.Error):
            for child in psutil.Process(pid).children(recursive=True):
                self.send_signal(child.pid, number)

    def size(self, path: Path) -> int:
        try:
            return path.stat().st_size
        except OSError:
            return 0

    def is_folder(self, path: Path) -> bool:
        return is_folder(path)

    def exists(self, path: Path) -> bool:
        return os.path.lexists(path)

    def files_in(self, folder: Path, pattern: str) -> list[Path]:
        return sorted(folder.glob(pattern))

    def read_bytes(self, path: Path, limit: int) -> bytes | None:
        """None if it is not a readable regular file of at most `limit` bytes."""
        try:
            return path.read_bytes() if path.is_file() and self.size(path) <= limit else None
        except (OSError, ValueError):
            return None

    def read_text(self, path: Path, limit: int = 2_000_000) -> str | None:
        return None if (content := self.read_bytes(path, limit)) is None else content.decode(errors="replace")

    def read_lines(self, path: Path, offset: int, budget: int) -> list[bytes]:
        """Whole lines from `offset` on, until about `budget` bytes. A half-written last line is left for later.

        A line over `LONGEST_LINE` comes in pieces.
        """
        lines: list[bytes] = []
        with contextlib.suppress(OSError), path.open("rb") as file:
            file.seek(offset)
            while budget > 0 and ((line := file.readline(LONGEST_LINE)).endswith(b"\n") or len(line) == LONGEST_LINE):
                lines.append(line)
                budget -= len(line)
        return lines

    def write(self, path: Path, content: str | bytes, mode: int = 0o600) -> None:
        write_atomically(path, content, mode)

    def copy(self, source: Path, target: Path) -> None:
        """Does nothing if there is no source."""
        with contextlib.suppress(FileNotFoundError):
            shutil.copy2(source, target)
