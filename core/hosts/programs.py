"""Runs one program to its end, within a time and a bound on what it may print."""

import asyncio
import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Literal

from core.errors import LimitExceeded, ToolUnusable

KEPT_ERRORS = 64_000
_GRACE_SECONDS = 1
# It is told the program's process group. Its input closes only if the service dies.
_GUARD = f"read -r group && ! read -r _ && kill -15 -$group && sleep {_GRACE_SECONDS} && kill -9 -$group"


@dataclass(frozen=True)
class Finished:
    status: int
    output: str
    errors: str
    is_cut: bool = False
    """It printed more than was kept."""


@dataclass(frozen=True)
class Keep:
    """How much of a program's output is held. Past it, "all" is an error and "start" ends the program."""

    part: Literal["all", "start", "end"] = "all"
    size: int = 32_000_000


ALL = Keep()


class Ending(Enum):
    """What becomes of a program that is no longer waited for."""

    KILLED = auto()
    TERMINATED = auto()
    """It gets a moment to remove its lock files, and ends even if the service is killed."""
    FINISHED = auto()
    """It is let finish, since half of its work would be worse than all of it."""


def too_slow(name: str, seconds: float) -> ToolUnusable:
    return ToolUnusable(f"{name} did not finish in {seconds:g} seconds.")


def too_much(name: str, keep: Keep) -> LimitExceeded:
    return LimitExceeded(f"{name} printed more than {keep.size / 1e6:g} MB, which is more than I can hold.")


class _Collector(asyncio.SubprocessProtocol):
    def __init__(self, keep: Keep) -> None:
        self._keep = keep
        self.output, self.errors = bytearray(), bytearray()
        self.is_cut = False
        self.exited, self.closed, self.is_over = asyncio.Event(), asyncio.Event(), asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self.errors += data
            del self.errors[:-KEPT_ERRORS]
            return
        self.output += data
        if len(self.output) > self._keep.size:
            self.is_cut = True
            if self._keep.part == "end":
                del self.output[: -self._keep.size]
            else:
                del self.output[self._keep.size :]
                self.is_over.set()

    def process_exited(self) -> None:
        self.exited.set()
        self.is_over.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()


async def run_program(
    words: Sequence[str],
    folder: Path | None,
    environment: Mapping[str, str],
    *,
    seconds: float,
    stdin: bytes,
    keep: Keep,
    ending: Ending,
) -> Finished:
    name, seen = Path(words[0]).name, _Collector(keep)
    try:
        async with _started(words, folder, environment, stdin, seen, ending) as program:
            async with asyncio.timeout(seconds):
                await seen.is_over.wait()
            if seen.exited.is_set():
                # Something that it left running in the background may hold the pipes open for ever.
                await _briefly(seen.closed)
    except TimeoutError:
        raise too_slow(name, seconds) from None
    except OSError as error:
        raise ToolUnusable(f"{name} cannot be run.", f"{error.strerror}: {error.filename}") from None
    if seen.is_cut and keep.part == "all":
        raise too_much(name, keep)
    status = 0 if seen.is_cut and keep.part == "start" else program.get_returncode() or 0
    return Finished(
        status, seen.output.decode(errors="surrogateescape"), seen.errors.decode(errors="replace"), seen.is_cut
    )


@contextlib.asynccontextmanager
async def _started(
    words: Sequence[str],
    folder: Path | None,
    environment: Mapping[str, str],
    stdin: bytes,
    seen: _Collector,
    ending: Ending,
) -> AsyncIterator[asyncio.SubprocessTransport]:
    """It leads a process group of its own, so that its children are ended with it."""
    async with contextlib.AsyncExitStack() as stack:
        source = subprocess.DEVNULL
        if stdin:
            # Unlike a pipe, a file is not cut short by the service's death.
            file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 - the stack closes it
            file.write(stdin)
            file.seek(0)
            source = file.fileno()
        guard = await stack.enter_async_context(guarding()) if ending is Ending.TERMINATED else None
        starting = asyncio.create_task(
            asyncio.get_running_loop().subprocess_exec(
                lambda: seen, *words, stdin=source, cwd=folder, env=environment, start_new_session=True
            )
        )
        try:
            # Cancelled while it starts, asyncio would end the program alone, and wait for its children.
            program, _ = await asyncio.shield(starting)
            if guard:
                guard(program.get_pid())
            yield program
        finally:
            with contextlib.suppress(OSError, ValueError):
                await _end((await starting)[0], seen, ending)


async def _end(program: asyncio.SubprocessTransport, seen: _Collector, ending: Ending) -> None:
    with contextlib.closing(program):
        if seen.exited.is_set():
            return
        try:
            if ending is Ending.FINISHED:
                await _briefly(seen.exited, 10 * _GRACE_SECONDS)
            if ending is not Ending.KILLED:
                os.killpg(program.get_pid(), signal.SIGTERM)
                await _briefly(seen.exited)
        finally:
            os.killpg(program.get_pid(), signal.SIGKILL)
        await _briefly(seen.exited)


@contextlib.asynccontextmanager
async def guarding(*leftovers: Path) -> AsyncIterator[Callable[[int], None]]:
    """If the service dies meanwhile, the process group that it was told of is ended, and these folders are removed."""
    shell = await asyncio.create_subprocess_exec(
        *("/bin/sh", "-c", f'{_GUARD}; rm -rf "$@"', "sh", *map(str, leftovers)),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        env={"PATH": os.defpath},
        start_new_session=True,
    )
    lines = shell.stdin
    assert lines
    try:
        yield lambda group: lines.write(f"{group}\n".encode())
    finally:
        with contextlib.suppress(ProcessLookupError):
            if shell.returncode is None:
                os.kill(shell.pid, signal.SIGKILL)
        await shell.wait()
        lines.close()


async def _briefly(event: asyncio.Event, seconds: float = _GRACE_SECONDS) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
