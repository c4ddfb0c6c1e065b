"""Types into one Gemini CLI pane. Nothing is submitted unseen: a dialog drops a paste, and its Enter approves."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable

from core.errors import Refused
from core.hosts import Pane, Tmux
from core.hosts.tmux import Capture, Keyboard
from core.kinds.gemini.input_box import is_folded, pasted, shows_copies, shows_exactly, text_before
from core.kinds.gemini.screen import Screen, read_screen
from core.kinds.kind import Held, Hold, Mode, Progress, Step
from core.kinds.terminal import PaneTerminal

# It draws slowly on a busy machine.
DRAW_SECONDS = 8
# For 40 ms after a paste, Enter only adds a line.
AFTER_PASTE_SECONDS = 0.08
# Two Escapes within half a second open Rewind.
_BETWEEN_ESCAPES_SECONDS = 0.7
_MOST_ESCAPES = 8
_CYCLE = (Mode.DEFAULT, Mode.ACCEPT_EDITS, Mode.PLAN)


class Terminal(PaneTerminal[Screen]):
    def __init__(self, tmux: Tmux, pane: Pane) -> None:
        super().__init__(tmux, pane)
        self._in_use = asyncio.Lock()

    def read(self, capture: Capture) -> Screen:
        return read_screen(capture.coloured, capture.title)

    async def look_settled(self, first: Capture | None = None) -> Screen:
        return await self.look_until(lambda screen: not screen.is_unclear, 1, first)

    @contextlib.asynccontextmanager
    async def keyboard(self) -> AsyncIterator[Keyboard]:
        """An answer and an interrupt are carried out side by side, and must not mix their keys."""
        async with self._in_use, self._tmux.keyboard(self._pane) as keyboard:
            yield keyboard

    async def submit(self, text: str, progress: Progress, *beforehand: Awaitable[None]) -> bool:
        """Only between turns, since Gemini joins waiting prompts into one. Returns whether it was seen to leave."""
        capture, _ = await asyncio.gather(self._tmux.capture(self._pane), asyncio.gather(*beforehand))
        if capture.is_attended:
            raise Held(Hold.TYPING)
        _require_free(await self.look_settled(capture), text)
        async with self.keyboard() as keyboard:
            _require_free(screen := await self.look_alone(keyboard), text)
            await self.erase(keyboard, screen)
            if screen.is_shell:
                await keyboard.press("Escape")
                await self.look_until(lambda now: not now.is_shell)
            if not progress(Step.TYPING):
                return False
            screen = await self._paste_alone(keyboard, text, progress)
            if not progress(Step.SUBMITTING):
                await self.erase(keyboard, screen)
                return False
            return await self._press_enter(keyboard, screen, text)

    async def submit_again(self, text: str) -> None:
        if shows_exactly(await self.look(), text):
            async with self.keyboard() as keyboard:
                if shows_exactly(screen := await self.look_alone(keyboard), text) and screen.is_idle:
                    await self._press_enter(keyboard, screen, text)

    async def take_back(self, text: str, seconds: float = 0) -> bool:
        """False unless the box holds just this."""
        if not shows_copies(await self.look_until(lambda now: shows_copies(now, text), seconds), text):
            return False
        async with self.keyboard() as keyboard:
            if is_there := shows_copies(screen := await self.look_alone(keyboard), text):
                await self.erase(keyboard, screen)
        return is_there

    async def erase(self, keyboard: Keyboard, screen: Screen) -> None:
        """Ctrl-C would empty the box in one press, but it also cancels a turn, and two of them quit."""
        while screen.draft:
            await keyboard.press(*["C-k", "C-u", "BSpace"] * (screen.draft.count("\n") + 2))
            before, screen = screen, await self._look_for_change(screen)
            if screen.draft == before.draft:
                raise Held(Hold.UNRESPONSIVE)

    async def cancel(self) -> bool:
        """Escape, which refuses in every dialog, until nothing is running. Returns whether that was seen."""
        async with self.keyboard() as keyboard:
            for attempt in range(_MOST_ESCAPES):
                if attempt:
                    await self.look_until(lambda now: now.is_idle, _BETWEEN_ESCAPES_SECONDS)
                if (screen := await self.look_settled()).is_idle:
                    return True
                await keyboard.press("Escape")
                await self._look_for_change(screen)
            return (await self.look()).is_idle

    async def switch_mode(self, mode: Mode) -> Mode | None:
        """Returns the mode that it is then in."""
        async with self.keyboard() as keyboard:
            screen = await self.look_until(lambda now: now.mode or now.dialog)
            # The way to plan mode leads through accepting edits.
            if (
                screen.is_busy
                and mode is Mode.PLAN
                and screen.mode is not Mode.ACCEPT_EDITS
                and screen.mode is not mode
            ):
                raise Held(Hold.BUSY)
            for _ in _CYCLE:
                if screen.mode is None:
                    raise Held(Hold.DIALOG if screen.dialog else Hold.DRAFT)
                if screen.mode is mode:
                    break
                await keyboard.press("BTab")
                screen = await self._look_for_other_mode(screen.mode)
        return screen.mode

    async def _paste_alone(self, keyboard: Keyboard, text: str, progress: Progress) -> Screen:
        """Returns once the box holds this and nothing else. Keys that were on their way can land ahead of it."""
        first = await keyboard.paste_and_capture(pasted(text))
        screen = await self.look_until(
            lambda now: now.dialog or _holds(now, text) or text_before(now, text) is not None, DRAW_SECONDS, first
        )
        if screen.dialog or not screen.draft:
            raise Held(Hold.DIALOG if screen.dialog else Hold.UNRESPONSIVE)
        if _holds(screen, text) and not screen.is_busy:
            return screen
        theirs = "" if shows_copies(screen, text) else text_before(screen, text)
        await self.erase(keyboard, screen)
        if theirs is None and not screen.is_busy:
            raise Refused("Gemini CLI's input box did not show those words as I typed them, so I took them back.")
        if theirs:
            await keyboard.paste(theirs)
        progress(Step.WITHDRAWN)
        raise Held(Hold.TYPING)

    async def _press_enter(self, keyboard: Keyboard, screen: Screen, text: str) -> bool:
        """Again only if it was seen to add a line."""
        for attempt in range(1, 4):
            await asyncio.sleep(AFTER_PASTE_SECONDS * attempt**2)
            if (await self.look()).draft != screen.draft:
                return False
            await keyboard.press("Enter")
            before, screen = screen, await self._look_for_change(screen)
            if not _holds(screen, text) or screen.draft == before.draft or screen.is_busy:
                break
        return not _holds(screen, text) and screen.dialog is None

    async def _look_for_change(self, before: Screen) -> Screen:
        def shown(screen: Screen) -> object:
            return screen.draft, screen.dialog, screen.is_busy

        return await self.look_until(lambda now: shown(now) != shown(before))

    async def _look_for_other_mode(self, mode: Mode) -> Screen:
        return await self.look_until(lambda now: now.dialog or now.mode not in (mode, None), DRAW_SECONDS)


def _holds(screen: Screen, text: str) -> bool:
    """For a box that was seen empty before the paste."""
    return shows_exactly(screen, text) or is_folded(screen)


def _require_free(screen: Screen, text: str) -> None:
    """Gemini has nowhere to set a draft aside, so a prompt waits for it."""
    if screen.dialog:
        raise Held(Hold.BUSY if screen.limit else Hold.DIALOG)
    if not screen.is_idle:
        raise Held(Hold.BUSY)
    if (screen.draft or "").strip() and not shows_copies(screen, text):
        raise Held(Hold.DRAFT)
