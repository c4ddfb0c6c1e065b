"""The service's side: starts the worker when it is needed, watches it, and ends it once it is idle."""

import contextlib
import itertools
import logging
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, Pipe
from typing import TypeVar, cast

import psutil

from core.errors import CrewError

log = logging.getLogger(__name__)
STALL_SECONDS = 10
_LOOK_SECONDS = 0.5
# The hub's token is the only one that a model needs.
_WITHHELD = re.compile(r"CREWCALL_|TELEGRAM_|(?!HF_|HUGGING).*(TOKEN|KEY|SECRET|PASSWORD)", re.IGNORECASE)
T = TypeVar("T")


class WorkerLost(CrewError):
    pass


@dataclass(frozen=True)
class _Call:
    seconds: float
    stall_seconds: float
    began: float = field(default_factory=time.monotonic)
    outcome: Future[bytes] = field(default_factory=Future)


class ModelWorker:
    """Calls block, so make them off the event loop. Those from several threads run side by side."""

    def __init__(self, name: str, idle_seconds: float) -> None:
        self._name = name
        self._idle_seconds = idle_seconds
        self._changed = threading.Condition()
        self._process: _Process | None = None
        self._users = 0
        self._used_at = 0.0
        self._is_closed = False
        self._trying_again = threading.Lock()

    def call(self, work: Callable[[], T], seconds: float, stall_seconds: float | None = None) -> T:
        """What `work` returns or raises in the worker. It is pickled, and must be safe to do twice.

        The worker hangs if the call takes `seconds`, or if it uses no processor time for `stall_seconds`. After that or
        a crash the call is made once more, in a new worker, and then `WorkerLost` is raised.
        """
        call, limits = pickle.dumps(work), (seconds, stall_seconds or STALL_SECONDS)
        with self.in_use():
            try:
                outcome = self._running().call(call, _Call(*limits))
            except WorkerLost:
                # One at a time, or the call that brought it down would take the others with it again.
                with self._trying_again:
                    outcome = self._running().call(call, _Call(*limits))
        if isinstance(result := pickle.loads(outcome), Exception):
            raise result
        return cast(T, result)

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        """It does not count as idle between the calls that are made meanwhile. Never blocks."""
        with self._changed:
            self._users += 1
            self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self._users -= 1
                self._used_at = time.monotonic()
                self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            if self._process:
                self._process.end()
            self._changed.notify_all()

    def _running(self) -> "_Process":
        with self._changed:
            if self._is_closed:
                raise WorkerLost(f"The {self._name} was shut down.")
            if self._process is None or self._process.has_ended:
                self._process = _Process(self._name)
                threading.Thread(target=self._watch, args=(self._process,), daemon=True).start()
            return self._process

    def _watch(self, process: "_Process") -> None:
        with self._changed:
            while not process.has_ended:
                if self._users:
                    process.end_if_hung()
                    self._changed.wait(_LOOK_SECONDS)
                elif (left := self._used_at + self._idle_seconds - time.monotonic()) > 0:
                    self._changed.wait(left)
                else:
                    process.end()


class _Process:
    """One life of the worker."""

    def __init__(self, name: str) -> None:
        self.has_ended = False
        self._name = name
        self._connection, theirs = Pipe()
        self._calls: dict[int, _Call] = {}
        self._numbers = itertools.count()
        self._state, self._sending = threading.Lock(), threading.Lock()
        self._pid: int | None = None
        self._processor_time, self._moved_at = 0.0, time.monotonic()
        threading.Thread(target=self._live, args=(theirs,), daemon=True).start()

    def call(self, work: bytes, call: _Call) -> bytes:
        with self._state:
            if self.has_ended:
                raise self._lost()
            self._calls[number := next(self._numbers)] = call
        with self._sending, contextlib.suppress(OSError):
            self._connection.send((number, work))
        return call.outcome.result()

    def end_if_hung(self) -> None:
        now = time.monotonic()
        with self._state:
            calls, pid = list(self._calls.values()), self._pid
        with contextlib.suppress(psutil.Error):
            if pid and (used := sum(psutil.Process(pid).cpu_times()[:2])) != self._processor_time:
                self._processor_time, self._moved_at = used, now
        if any(now > min(one.began + one.seconds, max(one.began, self._moved_at) + one.stall_seconds) for one in calls):
            log.warning("The %s hangs, so it is ended.", self._name)
            self.end()

    def end(self) -> None:
        with self._state:
            self.has_ended = True
            if self._pid:
                with contextlib.suppress(OSError):
                    os.killpg(self._pid, signal.SIGKILL)

    def _live(self, theirs: Connection) -> None:
        """Starts it too, since it is killed when the thread that started it ends."""
        try:
            with theirs:
                child = _start(theirs.fileno())
            with child:
                self._follow(child)
        except OSError as error:
            log.warning("The %s did not start: %s", self._name, error)
        finally:
            self.end()
            with self._sending:
                self._connection.close()
            for call in self._calls.values():
                call.outcome.set_exception(self._lost())

    def _follow(self, child: subprocess.Popen[bytes]) -> None:
        with self._state:
            self._pid = child.pid
        try:
            with contextlib.suppress(EOFError, OSError):
                while not self.has_ended:
                    self._take(*self._connection.recv())
        finally:
            was_ended = self.has_ended
            self.end()
            with self._state:
                self._pid = None
        if not was_ended:
            log.warning("The %s crashed, with status %s.", self._name, child.wait())

    def _take(self, number: int | None, content: bytes) -> None:
        if number is None:
            record: logging.LogRecord = pickle.loads(content)
            logging.getLogger(record.name).handle(record)
        else:
            with self._state:
                self._calls.pop(number).outcome.set_result(content)

    def _lost(self) -> WorkerLost:
        return WorkerLost(f"The {self._name} crashed or hung.", "The machine may be short of memory.")


def _start(descriptor: int) -> subprocess.Popen[bytes]:
    environment = {name: value for name, value in os.environ.items() if not _WITHHELD.match(name)}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "core.model_worker", str(descriptor)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[descriptor],
        # NumPy's BLAS threads would only spin.
        env={"OPENBLAS_NUM_THREADS": "1", **environment},
        process_group=0,
    )
