"""The machine that crewcall itself runs on, as a host."""

import asyncio
import contextlib
import fcntl
import functools
import os
import shutil
import signal
import socket
import stat
import subprocess
import tempfile
import threading
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path

import psutil

from core.errors import ToolUnusable
from core.files import as_bytes, write_atomically
from core.hosts.host import TMUX_SECONDS, DiskSpace, FileStatus, Host, HungCalls, Process
from core.hosts.mailbox import CALL_BYTES_AT_A_TIME, CALLS_AT_A_TIME, HookCall, Mailbox
from core.hosts.programs import ALL, Ending, Finished, Keep, run_program
from core.hosts.tmux import INSTALL_TMUX

# A thread costs more than reading or writing this much.
_BYTES_ON_THE_LOOP = 250_000
_LOCK_RETRY_SECONDS = 0.01


class LocalHost(Host):
    def __init__(self, environment: Mapping[str, str]) -> None:
        self.environment = environment
        self.user_id = os.getuid()
        self.boot = _this_boot()
        self._hung_calls = HungCalls(self.where)

    async def reach(self) -> None:
        pass

    def watch_link(self, callback: Callable[[], None]) -> None:
        pass

    async def close(self) -> None:
        pass

    def mailbox(self, folder: Path) -> Mailbox:
        return LocalMailbox(folder)

    async def connect(self, path: Path) -> socket.socket:
        stream = socket.socket(socket.AF_UNIX)
        try:
            stream.setblocking(False)
            # An address holds about 100 bytes, and a link's own path can be longer.
            await asyncio.get_running_loop().sock_connect(stream, str(await self.real_path(path)))
        except BaseException:
            stream.close()
            raise
        return stream

    async def which(self, program: str) -> str | None:
        return shutil.which(program, path=self.environment.get("PATH")) or shutil.which(program)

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
        wanted = {**self.environment, **(variables or {})}
        environment = {name: value for name, value in wanted.items() if value is not None}
        return await run_program(words, folder, environment, seconds=seconds, stdin=stdin, keep=keep, ending=ending)

    async def tmux(self, socket: str, *arguments: str, stdin: bytes = b"") -> Finished:
        """libtmux has no time limit, so a call that hangs keeps its thread."""
        if (program := await self.which("tmux")) is None:
            raise ToolUnusable("tmux is not installed.", INSTALL_TMUX)
        self._hung_calls.check(socket)
        if stdin:
            # libtmux cannot give it any.
            words = [program, "-u", "-f", os.devnull, "-S", socket, *arguments]
            return await self.run(words, Path("/"), seconds=TMUX_SECONDS, stdin=stdin)
        call = Future[Finished]()

        def run() -> None:
            try:
                # Imported here, so that commands which never need tmux start quickly.
                import libtmux

                server = libtmux.Server(socket_path=socket, config_file=os.devnull, tmux_bin=program)
                # Without -u, tmux replaces what is not ASCII when the locale is not UTF-8.
                done = server.cmd("-u", *arguments)
                call.set_result(Finished(done.returncode, "\n".join(done.stdout), "\n".join(done.stderr)))
            except Exception as error:
                call.set_exception(error)

        call.set_running_or_notify_cancel()
        threading.Thread(target=run, daemon=True).start()
        try:
            return await asyncio.wait_for(asyncio.wrap_future(call), TMUX_SECONDS)
        except TimeoutError:
            raise self._hung_calls.note(socket, call.done) from None

    async def process(self, pid: int) -> Process | None:
        try:
            seen = psutil.Process(pid).as_dict(["ppid", "create_time", "status", "cwd"])
        except psutil.Error:
            return None
        if seen["status"] in (None, psutil.STATUS_ZOMBIE):
            return None
        folder = Path(seen["cwd"]) if seen["cwd"] else None
        # On a Mac, psutil says of a sleeping process too that it is running.
        is_busy = not psutil.MACOS and seen["status"] in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        return Process(pid, seen["ppid"], seen["create_time"], seen["status"] == psutil.STATUS_STOPPED, is_busy, folder)

    async def children(self, pid: int, *, recursive: bool = False) -> list[Process]:
        try:
            family = psutil.Process(pid).children(recursive=recursive)
        except psutil.Error:
            return []
        return [process for child in family if (process := await self.process(child.pid))]

    async def send_signal(self, pid: int, number: signal.Signals) -> None:
        with contextlib.suppress(psutil.Error):
            psutil.Process(pid).send_signal(number)

    async def status(self, path: Path, *, follow_links: bool = True) -> FileStatus | None:
        try:
            found = path.stat(follow_symlinks=follow_links)
        except (OSError, ValueError):
            return None
        sorts = (is_a(found.st_mode) for is_a in (stat.S_ISREG, stat.S_ISDIR, stat.S_ISLNK))
        return FileStatus(found.st_size, next(sorts), next(sorts), next(sorts), found.st_mode & 0o777, found.st_mtime)

    async def real_path(self, path: Path) -> Path:
        return Path(os.path.realpath(path))

    async def files_in(self, folder: Path, pattern: str = "*") -> list[Path]:
        with contextlib.suppress(OSError):
            return await asyncio.to_thread(lambda: sorted(folder.glob(pattern)))
        return []

    async def links_under(self, folder: Path) -> list[Path]:
        return await asyncio.to_thread(lambda: sorted(_links_under(folder)))

    async def read(self, path: Path, size: int, offset: int = 0) -> bytes | None:
        if (found := await self.status(path)) is None or not found.is_file:
            return None
        wanted = min(size, max(found.size - offset, 0) + _BYTES_ON_THE_LOOP // 10)

        def read() -> bytes | None:
            with contextlib.suppress(OSError), path.open("rb") as file:
                file.seek(offset)
                return file.read(wanted)
            return None

        return await asyncio.to_thread(read) if wanted > _BYTES_ON_THE_LOOP else read()

    async def write(self, path: Path, content: str | bytes, mode: int = 0o600) -> None:
        if len(content) > _BYTES_ON_THE_LOOP:
            await asyncio.to_thread(write_atomically, path, content, mode)
        else:
            write_atomically(path, content, mode)

    async def create(self, path: Path, content: str, mode: int = 0o666) -> bool:
        try:
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
                file.write(as_bytes(content))
        except FileExistsError:
            return False
        return True

    async def append(self, path: Path, content: str | bytes) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write(as_bytes(content, "replace"))

    async def copy(self, source: Path, target: Path) -> None:
        with contextlib.suppress(FileNotFoundError):
            await asyncio.to_thread(shutil.copy2, source, target)

    async def link(self, path: Path, target: Path) -> None:
        path.symlink_to(target)

    async def make_folder(self, path: Path, mode: int = 0o777) -> None:
        path.mkdir(mode, parents=True, exist_ok=True)

    async def remove(self, *paths: Path) -> None:
        for path in paths:
            if path.is_dir() and not path.is_symlink():
                await asyncio.to_thread(shutil.rmtree, path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)

    @contextlib.asynccontextmanager
    async def scratch_folder(self) -> AsyncIterator[Path]:
        with tempfile.TemporaryDirectory(prefix="crewcall-") as folder:
            yield Path(folder)

    @contextlib.asynccontextmanager
    async def lock(self, folder: Path) -> AsyncIterator[None]:
        await self.make_folder(folder)
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            # A thread that waited in `flock` could not be cancelled.
            while True:
                with contextlib.suppress(BlockingIOError):
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                await asyncio.sleep(_LOCK_RETRY_SECONDS)
            yield
        finally:
            os.close(descriptor)

    async def disk_space(self, folder: Path) -> DiskSpace | None:
        try:
            folder = folder.resolve()
            mount = next(place for place in (folder, *folder.parents) if place.is_mount() or place == place.parent)
            return DiskSpace(mount, shutil.disk_usage(folder).free)
        except OSError:
            return None


@functools.cache
def _this_boot() -> str:
    with contextlib.suppress(OSError):
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        return subprocess.check_output(["/usr/sbin/sysctl", "-n", "kern.bootsessionuuid"], text=True, timeout=5).strip()
    return str(int(psutil.boot_time()))


def _links_under(folder: Path | str) -> Iterator[Path]:
    # Someone may remove a folder while we look.
    with contextlib.suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_symlink():
                yield Path(entry.path)
            elif entry.is_dir():
                yield from _links_under(entry.path)


class LocalMailbox:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._bell: int | None = None

    async def listen(self, on_ring: Callable[[str], None]) -> None:
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (path := self.root / "bell").is_fifo():
            path.unlink(missing_ok=True)
            os.mkfifo(path, 0o600)
        bell = self._bell = os.open(path, os.O_RDWR | os.O_NONBLOCK)

        def answer() -> None:
            with contextlib.suppress(BlockingIOError):
                for tag in dict.fromkeys(filter(bytes.isalnum, os.read(bell, 65536).split())):
                    on_ring(tag.decode())

        asyncio.get_running_loop().add_reader(bell, answer)

    def close(self) -> None:
        if self._bell is not None:
            asyncio.get_running_loop().remove_reader(self._bell)
            os.close(self._bell)
            self._bell = None

    async def calls(self, tag: str, done: Collection[str]) -> tuple[list[HookCall], bool]:
        await self.forget(tag, done)
        try:
            with os.scandir(self.root / tag / "spool") as entries:
                files = (entry for entry in entries if entry.name[0] != "." and entry.is_file())
                found = sorted((entry.stat().st_mtime_ns, Path(entry.path)) for entry in files)
        except FileNotFoundError:
            return [], False
        calls: list[HookCall] = []
        size = 0
        for written, path in found:
            if size > CALL_BYTES_AT_A_TIME or len(calls) == CALLS_AT_A_TIME:
                return calls, True
            with contextlib.suppress(FileNotFoundError, PermissionError):
                calls.append(HookCall(path.name, written / 1e9, path.read_text("utf-8", "replace")))
                size += len(calls[-1].text)
        return calls, False

    async def forget(self, tag: str, identities: Collection[str]) -> None:
        for name, _, at in (identity.rpartition(" ") for identity in identities):
            with contextlib.suppress(FileNotFoundError):
                if str((path := self.root / tag / "spool" / name).stat().st_mtime_ns / 1e9) == at:
                    path.unlink()

    async def is_waiting(self, tag: str, name: str) -> bool:
        return self._write_to_gate(tag, name, b"")

    async def release(self, tag: str, name: str, output: str | None) -> None:
        if output is not None and await self.is_waiting(tag, name):
            write_atomically(self.root / tag / "gates" / f"{name}.decision", output)
        self._write_to_gate(tag, name, b"\n")

    def _write_to_gate(self, tag: str, name: str, data: bytes) -> bool:
        """Opening a FIFO fails unless a hook holds its other end."""
        try:
            with os.fdopen(os.open(self.root / tag / "gates" / name, os.O_WRONLY | os.O_NONBLOCK), "wb") as gate:
                gate.write(data)
        except OSError:
            return False
        return True
