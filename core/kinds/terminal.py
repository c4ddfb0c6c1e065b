"""Looking at a pane and pressing keys in it, for the kinds that are driven through their terminal UI."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from core.hosts import Pane, Tmux
from core.hosts.tmux import Capture, Keyboard

REDRAW_SECONDS = 3
KEYS_IN_FLIGHT_SECONDS = 0.1
S = TypeVar("S")


class PaneTerminal(Generic[S]):
    draw_seconds: float = REDRAW_SECONDS

    def __init__(self, tmux: Tmux, pane: Pane) -> None:
        self._tmux = tmux
        self._pane = pane

    def read(self, capture: Capture) -> S:
        raise NotImplementedError

    async def look(self) -> S:
        return self.read(await self._tmux.capture(self._pane))

    async def look_until(
        self, condition: Callable[[S], object], seconds: float | None = None, first: Capture | None = None
    ) -> S:
        """The first screen that meets the condition, or the last one seen. `first` has just been taken."""
        deadline, pause = time.monotonic() + (self.draw_seconds if seconds is None else seconds), 0.002
        screen = self.read(first) if first else await self.look()
        while not condition(screen) and time.monotonic() < deadline:
            await asyncio.sleep(pause)
            screen, pause = await self.look(), min(pause * 2, 0.1)
        return screen

    async def look_alone(self, keyboard: Keyboard) -> S:
        """Once nobody else can type, and the keys that were on their way have landed."""
        return self.read(await keyboard.take_and_capture(KEYS_IN_FLIGHT_SECONDS))

    async def press(self, *keys: str) -> None:
        async with self._tmux.keyboard(self._pane) as keyboard:
            await keyboard.press(*keys)


async def until(condition: Callable[[], Awaitable[bool]], seconds: float) -> bool:
    deadline, pause = time.monotonic() + seconds, 0.005
    while not (is_met := await condition()) and time.monotonic() < deadline:
        await asyncio.sleep(pause)
        pause = min(pause * 2, 0.1)
    return is_met
