"""Reads Codex's terminal UI, and types the few things that only it can do, such as `/clear`."""

import asyncio
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from core.errors import Refused
from core.hosts.tmux import Capture, Keyboard, without_colour
from core.kinds import kind
from core.kinds.kind import Held, Hold, Progress, Step, essence
from core.kinds.terminal import PaneTerminal

DRAW_SECONDS = 5
_BUSY_PAUSES = (0, 0.25, 0.5, 1, 2, 4)
# The same mark before an earlier prompt, or a dialog's option, shares its style with what follows.
_BOX_MARK = re.compile(r"(?:\x1b\[[\d;]*m)*[›!]\x1b\[(?![\d;]*m(?:\x1b\[[\d;]*m| )*\d+\. )")
_PLACEHOLDER = re.compile(r"›(?:\x1b\[[\d;]*m| )*\x1b\[(?:0;)?2m")
_OPTION = re.compile(r"^ *[›>] \d+\. .+", re.MULTILINE)
_TIMER = re.compile(r"^.*\(\d[\dhms ]*(?:• esc to interrupt)?\).*$", re.MULTILINE)


@dataclass(frozen=True)
class Screen:
    coloured: str
    text: str
    output: str
    draft: str | None
    """None while a dialog has the input box's place."""

    @property
    def selected(self) -> str:
        return "".join(_OPTION.findall(self.text)[-1:]) if self.draft is None else ""

    def for_any_kind(self, mode: str | None = None) -> kind.Screen:
        # The marked option of a dialog can differ in colour alone.
        steady = _TIMER.sub("", self.coloured if self.draft is None else self.text)
        return kind.Screen(
            *(self.coloured, self.text, self.draft is None, hashlib.sha256(steady.encode()).hexdigest()[:8]),
            progress=_TIMER.sub("", self.output) if "esc to interrupt" in self.text else None,
            has_unsent_text=bool(self.draft),
            has_text_field=False,
            permission_mode=mode,
            context_line=None,
        )


def read_screen(coloured: str) -> Screen:
    """The input box lies between two rules, or is shaded where Codex knows the terminal's colours."""
    drawn, lines = coloured.split("\n"), (text := without_colour(coloured)).rstrip().split("\n")
    top = max((number for number, line in enumerate(lines) if line.startswith(("›", "!"))), default=None)
    if top is None or not _BOX_MARK.match(drawn[top]):
        return Screen(coloured, text, text, None)
    edges = [number for number in range(top, len(lines)) if not lines[number].strip("─ ")]
    bottom = max(edges, default=len(lines))
    draft = "" if _PLACEHOLDER.search(drawn[top]) else "\n".join(lines[top:bottom]).removeprefix("›").strip()
    return Screen(coloured, text, "\n".join(lines[:top]), draft)


class Terminal(PaneTerminal[Screen]):
    draw_seconds = DRAW_SECONDS

    def read(self, capture: Capture) -> Screen:
        return read_screen(capture.coloured)

    async def run_command(self, command: str, progress: Progress) -> bool:
        """Enter is pressed only while the box shows just this command, since in a dialog it would approve."""
        if (capture := await self._tmux.capture(self._pane)).is_attended:
            raise Held(Hold.TYPING)
        _require_empty_box(read_screen(capture.coloured))
        if not progress(Step.TYPING):
            return False
        async with self._tmux.keyboard(self._pane) as keyboard:
            # Without the space, Enter would pick a completion.
            await keyboard.paste(command + " ")
            screen = await self.look_until(lambda now: _shows(now, command) or now.draft is None)
            if not _shows(screen, command):
                raise Held(Hold.DIALOG if screen.draft is None else Hold.DRAFT)
            is_wanted = progress(Step.SUBMITTING)
            is_busy = is_wanted and await self._press_enter(keyboard, screen, command)
        if await self.take_back(command) and is_wanted:
            cure = "Say it again when its turn has ended." if is_busy else "Type / at its terminal to see its commands."
            raise Refused(f"Codex did not take {command.split()[0]}.", cure)
        return is_wanted

    async def _press_enter(self, keyboard: Keyboard, screen: Screen, command: str) -> bool:
        """Returns whether Codex stayed too busy for it. Its terminal learns of a turn's end later than its server."""
        name = command.split()[0]
        unknown, busy = f"Unrecognized command '{name}'", f"'{name}' is disabled while a task is in progress"
        for pause in _BUSY_PAUSES:
            await asyncio.sleep(pause)
            if pause and not _shows(screen := await self.look(), command):
                return False
            await keyboard.press("Enter")
            after = await self.look_until(partial(_has_reacted, screen, command, (unknown, busy)))
            if after.text.count(busy) <= screen.text.count(busy):
                return False
        return True

    async def take_back(self, command: str) -> bool:
        if not _shows(await self.look(), command):
            return False
        await self.press("C-e", "C-u")
        return not _shows(await self.look_until(lambda now: not _shows(now, command)), command)


def _require_empty_box(screen: Screen) -> None:
    if screen.draft != "":
        raise Held(Hold.DIALOG if screen.draft is None else Hold.DRAFT)


def _has_reacted(before: Screen, command: str, refusals: Sequence[str], now: Screen) -> bool:
    return not _shows(now, command) or any(now.text.count(one) > before.text.count(one) for one in refusals)


def _shows(screen: Screen, command: str) -> bool:
    return essence(screen.draft or "") == essence(command)
