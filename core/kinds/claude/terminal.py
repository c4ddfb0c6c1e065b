"""Types into one Claude Code pane. Nothing is submitted unseen: in a dialog Enter approves, and after `!` it runs."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator, Awaitable, Callable

from core.errors import Refused
from core.hosts import Pane, Tmux
from core.hosts.tmux import Capture, Keyboard
from core.kinds.claude.input_box import others_text, pastes, shows_end_of, shows_exactly, text_above
from core.kinds.claude.keys import Keys, read_keys
from core.kinds.claude.screen import Screen, read_screen
from core.kinds.kind import Held, Hold, Progress, Step
from core.kinds.terminal import KEYS_IN_FLIGHT_SECONDS, REDRAW_SECONDS, PaneTerminal

# A draft that has stood still this long is not being typed.
PAUSE_SECONDS = 1.5
_NO_BOX_SECONDS = 0.5
_PASTES_AT_A_TIME = 20
_MOST_OPTIONS = 12
_PLACEHOLDER = "."


class Terminal(PaneTerminal[Screen]):
    def __init__(self, tmux: Tmux, pane: Pane) -> None:
        super().__init__(tmux, pane)
        self._draft_set_aside: str | None = None

    async def keys(self) -> Keys:
        return await read_keys(self._tmux.host)

    def read(self, capture: Capture) -> Screen:
        return read_screen(capture.coloured)

    async def press_and_look(self, key: str, before: Screen, seconds: float = REDRAW_SECONDS) -> Screen:
        await self.press(key)
        return await self.look_until(lambda screen: screen.fingerprint != before.fingerprint, seconds)

    async def select(self, label: str) -> bool:
        """Moves a dialog's mark to the option that matches this pattern, without choosing it."""
        screen = await self.look()
        for key in ("Down", "Up"):
            for _ in range(_MOST_OPTIONS):
                if not screen.has_dialog or re.search(label, screen.selected):
                    return screen.has_dialog
                before, screen = screen, await self._move_mark(key, screen.selected)
                if screen.selected == before.selected:
                    break
        return False

    async def fill(self, text: str) -> None:
        """A dialog's text field."""
        async with self._tmux.keyboard(self._pane) as keyboard:
            await keyboard.paste(text)

    @contextlib.asynccontextmanager
    async def draft_stashed(self) -> AsyncIterator[None]:
        """For a key that works only in an empty box. A draft that cannot be stashed stays."""
        screen, stash = await self.look(), (await self.keys()).stash
        if is_stashed := bool(screen.draft and stash and not screen.has_stash and not screen.has_dialog):
            await self.press(*stash)
            await self.look_until(_is_free)
        try:
            yield
        finally:
            if is_stashed and _is_free(await self.look()):
                await self.press(*stash)

    @contextlib.asynccontextmanager
    async def holding_focus(self) -> AsyncIterator[Keyboard]:
        """For a key that would approve, should a dialog open just then. One waits while the box holds any text."""
        screen = await self._wait_for_pause(*await asyncio.gather(self.keys(), self._tmux.capture(self._pane)))
        async with self._tmux.keyboard(self._pane) as keyboard:
            if is_ours := _is_free(screen):
                screen = await self._paste_alone(keyboard, _PLACEHOLDER, lambda step: True)
            elif not (screen := await self.look_alone(keyboard)).draft or screen.has_dialog:
                raise Held(Hold.TYPING)
            try:
                yield keyboard
            finally:
                if is_ours:
                    await self._erase(keyboard, screen)

    async def submit(self, text: str, progress: Progress, *checks: Awaitable[None]) -> bool:
        """Types it into the agent's own box, alone, and returns whether it was seen to leave.

        A draft is stashed, and comes back afterwards. The checks run beside the first look, and raise to stop it.
        """
        _, keys, capture = await asyncio.gather(asyncio.gather(*checks), self.keys(), self._tmux.capture(self._pane))
        if not keys.submit:
            raise Refused(
                "No key that I can press submits a prompt.",
                "Bind one to chat:submit in Claude Code's keybindings.json.",
            )
        before = await self._wait_for_pause(keys, capture)
        async with self._tmux.keyboard(self._pane) as keyboard:
            if before.draft == text.strip() and not before.is_shell:
                # Given back, it would pass for a prompt that had not left.
                await self._erase(keyboard, before)
                self._draft_set_aside = None
            elif before.draft or before.is_shell:
                await keyboard.press(*(keys.stash if before.draft else ["C-u"]))
                if not _is_free(await self.look_until(_is_free)):
                    raise Held(Hold.DRAFT)
            try:
                return await self._type_and_submit(keyboard, text, progress, keys)
            finally:
                await self._unstash(keyboard)

    async def submit_again(self, text: str) -> None:
        """If the box still holds it. Claude Code wants a second Enter after it has removed an invisible character."""
        if shows_exactly(await self.look(), text):
            async with self._tmux.keyboard(self._pane) as keyboard:
                if shows_exactly(screen := await self.look_alone(keyboard), text) and not screen.has_dialog:
                    await self._press_submit(keyboard, screen, await self.keys())

    async def take_back(self, text: str) -> bool:
        """Removes the text from the box, and leaves what the person has typed around it. False if it is not there."""
        if (screen := await self.look()).draft is None:
            raise Held(Hold.DIALOG)
        if others_text(screen, text) is None:
            return False
        async with self._tmux.keyboard(self._pane) as keyboard:
            screen = await self.look_alone(keyboard)
            if (theirs := others_text(screen, text)) is not None:
                await self._replace(keyboard, screen, theirs)
                await self._unstash(keyboard)
        return theirs is not None

    async def remove_returned(self, text: str, seconds: float = 0) -> bool:
        """Claude Code gives a prompt back on lines of its own, below any draft. False if it has not."""

        def draft_above(screen: Screen) -> str | None:
            return None if screen.draft == self._draft_set_aside else text_above(screen, text)

        if draft_above(await self.look_until(lambda screen: draft_above(screen) is not None, seconds)) is None:
            return False
        async with self._tmux.keyboard(self._pane) as keyboard:
            if theirs := draft_above(screen := await self.look_alone(keyboard)):
                await self._erase_below(keyboard, screen, theirs)
            elif theirs == "" and not (screen.is_scrolled and self._draft_set_aside):
                await self._erase(keyboard, screen)
                await self._unstash(keyboard)
        return True

    async def _wait_for_pause(self, keys: Keys, capture: Capture) -> Screen:
        screen = self.read(capture)
        if capture.is_attended:
            raise Held(Hold.TYPING)
        if screen.offers_limit_options:
            screen = await self.press_and_look("Escape", screen)
        if screen.has_dialog:
            # One that has just been answered stays on the screen for a moment.
            screen = await self.look_until(lambda screen: not screen.has_dialog, 0.5)
        if (screen.draft and screen.draft != self._draft_set_aside) or screen.is_shell:
            seen = screen.draft
            screen = await self.look_until(lambda screen: screen.draft != seen, PAUSE_SECONDS)
            if screen.draft != seen and not screen.has_dialog:
                raise Held(Hold.TYPING)
        if screen.has_dialog:
            raise Held(Hold.DIALOG)
        if screen.draft and (screen.has_stash or not keys.stash):
            raise Held(Hold.DRAFT)
        self._draft_set_aside = screen.draft
        return screen

    async def _type_and_submit(self, keyboard: Keyboard, text: str, progress: Progress, keys: Keys) -> bool:
        if not progress(Step.TYPING):
            return False
        first, *rest = pastes(text)
        screen = await self._paste_alone(keyboard, first, progress)
        for start in range(0, len(rest), _PASTES_AT_A_TIME):
            screen = await self._paste_more(keyboard, rest[start : start + _PASTES_AT_A_TIME])
            await self._give_way_to_dialog(keyboard, screen, progress)
        if screen.is_shell or not screen.draft:
            raise Held(Hold.UNRESPONSIVE)
        if not progress(Step.SUBMITTING):
            await self._erase(keyboard, screen)
            return False
        await self._press_submit(keyboard, screen, keys)
        # A key that reached Claude Code together with the Enter would make a new line of it.
        await asyncio.sleep(KEYS_IN_FLIGHT_SECONDS / 2)
        after = await self.look_until(lambda now: now.draft != screen.draft, 1)
        return after.draft != screen.draft and not after.has_dialog and not shows_end_of(after, text)

    async def _paste_alone(self, keyboard: Keyboard, text: str, progress: Progress) -> Screen:
        """Returns once the box holds this and nothing else. From then on, the keyboard being ours, all in it is."""

        async def paste(as_before: str | None = None) -> Screen:
            screen = await self._paste(
                keyboard, [text], lambda now: now.draft == as_before or others_text(now, text) is not None
            )
            await self._give_way_to_dialog(keyboard, screen, progress)
            if not screen.draft:
                raise Held(Hold.UNRESPONSIVE)
            return screen

        if shows_exactly(screen := await paste(), text):
            return screen
        # Either keys that were on their way have landed before the paste, or the box draws this text in its own way.
        # A second paste, into a box that was seen empty, tells which.
        shown, theirs = screen.draft, (others_text(screen, text) or "").strip()
        if not screen.is_shell:
            await self._erase(keyboard, screen)
            screen = await paste(shown)
        if screen.is_shell or (theirs and screen.draft != shown):
            await self._replace(keyboard, screen, theirs)
            progress(Step.WITHDRAWN)
            raise Held(Hold.TYPING)
        return screen

    async def _press_submit(self, keyboard: Keyboard, screen: Screen, keys: Keys) -> None:
        if screen.is_selecting:
            await keyboard.press("Escape")
            if (await self.look_until(lambda now: not now.is_selecting)).has_dialog:
                return
        await keyboard.press(*keys.submit)

    async def _give_way_to_dialog(self, keyboard: Keyboard, screen: Screen, progress: Progress) -> None:
        """One that opens above a text waits for the box to be emptied. Left there, the text could be added to."""
        if screen.has_dialog:
            if screen.draft:
                await self._erase(keyboard, screen)
                progress(Step.WITHDRAWN)
            raise Held(Hold.DIALOG)

    async def _unstash(self, keyboard: Keyboard) -> None:
        """Claude Code gives most stashes back by itself when the next prompt is submitted, and may do so just now."""
        for seconds in (0.4, REDRAW_SECONDS) if self._draft_set_aside else ():
            now = await self.look_until(lambda screen: not (_is_free(screen) and screen.has_stash), seconds)
            if _is_free(now) and now.has_stash:
                await keyboard.press(*(await self.keys()).stash)

    async def _paste_more(self, keyboard: Keyboard, pieces: list[str]) -> Screen:
        return await self._paste(keyboard, pieces, lambda screen: shows_end_of(screen, "".join(pieces)))

    async def _paste(self, keyboard: Keyboard, pieces: list[str], has_landed: Callable[[Screen], bool]) -> Screen:
        def is_settled(screen: Screen) -> bool:
            return screen.has_dialog or has_landed(screen)

        if (screen := await self.look_until(is_settled, first=await keyboard.paste_and_capture(*pieces))).draft is None:
            # A screen that is caught half drawn has no box either.
            await self.look_until(lambda screen: screen.draft is not None, _NO_BOX_SECONDS)
            screen = await self.look_until(is_settled)
        return screen

    async def _move_mark(self, key: str, selected: str) -> Screen:
        await self.press(key)
        return await self.look_until(lambda screen: screen.selected != selected, 1)

    async def _replace(self, keyboard: Keyboard, screen: Screen, text: str) -> None:
        restored = ("!" if screen.is_shell else "") + text
        if not (await self._erase(keyboard, screen)).has_dialog and restored:
            await keyboard.paste(restored)

    async def _erase(self, keyboard: Keyboard, screen: Screen) -> Screen:
        """Ctrl-C would empty the box in one press, but it interrupts an agent that is working."""
        for erasers in (["C-k", "C-u"] * 10, ["-N 200 BSpace"]):
            while screen.draft or screen.is_shell:
                await keyboard.press(*erasers)
                before, screen = screen, await self._look_for_change(screen)
                if screen.box == before.box:
                    break
        if screen.draft or screen.is_shell:
            raise Held(Hold.UNRESPONSIVE)
        return screen

    async def _erase_below(self, keyboard: Keyboard, screen: Screen, draft: str) -> None:
        """Line by line, because a draft that was typed again would have lost its images and pasted texts."""
        while (screen.draft or "").startswith(f"{draft}\n"):
            await keyboard.press("C-u")
            before, screen = screen, await self._look_for_change(screen)
            if screen.box == before.box:
                return
        if screen.draft == draft:
            # The line break.
            await keyboard.press("C-u")
        elif (screen.draft or "").startswith(draft):
            # In vim's normal mode, the character under the cursor.
            await keyboard.press("C-k")

    async def _look_for_change(self, before: Screen) -> Screen:
        """In the box alone. A timer's tick would pass for a key's effect, and one key too many erases a draft."""
        return await self.look_until(lambda screen: _is_free(screen) or screen.box != before.box)


def _is_free(screen: Screen) -> bool:
    return screen.draft == "" and not screen.has_dialog and not screen.is_shell
