"""Owns the service's background work, so that none fails unseen or outlives the service."""

import asyncio
import contextlib
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from typing import Any

from core.errors import OutOfReach

log = logging.getLogger(__name__)
RETRY_SECONDS = 2


class Background:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()
        self._lanes: dict[Hashable, bool] = {}
        self._away: set[str] = set()
        self._returns: Counter[str] = Counter()
        self._changed = Pulse()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._forget)
        return task

    def kick(self, lane: Hashable, work: Callable[[], Awaitable[None]]) -> None:
        """Run `work` now, or once more after the run in progress in this lane. A run that fails is tried again.

        `work` finds what to do in the store, so running it once too often is harmless. One that meets `OutOfReach`
        is run again when that host is back, or at the next kick.
        """
        running = lane in self._lanes
        self._lanes[lane] = True
        if not running:
            self.spawn(self._drive(lane, work))
        elif self._away:
            self._changed.fire()

    def host_is_away(self, host: str) -> None:
        self._away.add(host)

    def host_is_back(self, host: str) -> None:
        self._away.discard(host)
        self._returns[host] += 1
        self._changed.fire()

    async def until_back(self, host: str, unless: Callable[[], object] = bool) -> None:
        """For after `OutOfReach`. If the link is not known to be down, it is only a pause."""
        returns = self._returns[host]
        while not await self._changed.until(lambda: self._returns[host] > returns or unless(), RETRY_SECONDS):
            if host not in self._away:
                return

    def is_busy(self, lane: Hashable) -> bool:
        return lane in self._lanes

    def every(self, seconds: float, work: Callable[[], Awaitable[None]]) -> None:
        async def repeat() -> None:
            while True:
                try:
                    await work()
                except OutOfReach:
                    pass
                except Exception:
                    log.exception("Periodic work failed")
                await asyncio.sleep(seconds)

        self.spawn(repeat())

    async def close(self) -> None:
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)

    async def _drive(self, lane: Hashable, work: Callable[[], Awaitable[None]]) -> None:
        try:
            while self._lanes[lane]:
                self._lanes[lane] = False
                try:
                    await work()
                except OutOfReach as error:
                    await asyncio.sleep(0)
                    await self.until_back(error.host, unless=lambda: self._lanes[lane])
                    self._lanes[lane] = True
                except Exception:
                    log.exception("%s failed, and will be tried again", lane)
                    self._lanes[lane] = True
                    await asyncio.sleep(RETRY_SECONDS)
        finally:
            del self._lanes[lane]

    def _forget(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if task.cancelled() or (error := task.exception()) is None:
            return
        if isinstance(error, OutOfReach):
            log.info("Background work was given up: %s", error.cause)
        else:
            log.error("Background work failed", exc_info=error)


class Pulse:
    """Wakes everyone who is waiting for something to change."""

    def __init__(self) -> None:
        self._changed = asyncio.Event()

    def fire(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def wait(self, seconds: float | None) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._changed.wait()

    async def until(self, condition: Callable[[], object], seconds: float | None) -> bool:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._changed.wait()
        return bool(condition())
