"""Answers one of Gemini CLI's dialogs by key. No hook can allow a tool, so each key follows a look at that dialog."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from core.hosts.tmux import Keyboard
from core.kinds.gemini.requests import NO, ONCE, always_label, is_shown, question_shown
from core.kinds.gemini.screen import Dialog, Screen
from core.kinds.gemini.terminal import AFTER_PASTE_SECONDS, DRAW_SECONDS, Terminal
from core.kinds.prompts import skeleton
from core.kinds.request import Outcome, Request, RequestKind
from core.kinds.terminal import until

_PLAN_OPTIONS = {Outcome.ALLOWED: "Yes, manually accept edits", Outcome.ALWAYS: "Yes, automatically accept edits"}
# A lone Escape counts after 50 ms, and a frame is drawn up to 33 ms late.
_TIMERS_SECONDS = 0.09
_FIELD = re.compile(r"^(?:● +(\d+)\. |> )", re.MULTILINE)


@dataclass
class Answering:
    terminal: Terminal
    keyboard: Keyboard
    request: Request
    is_this_request: Callable[[Dialog], Awaitable[bool]]
    is_at_rest: Callable[[], Awaitable[bool]]
    """Whether its process sleeps, and so has no key left to read."""

    async def give(self) -> Outcome:
        request, outcome = self.request, self.request.outcome
        assert outcome
        await self.terminal.look_alone(self.keyboard)
        if outcome not in (Outcome.INTERRUPTED, Outcome.ENDED) and not await self._has_taken_every_key():
            return Outcome.UNSURE
        screen = await self.terminal.look_until(lambda now: not now.is_unclear, DRAW_SECONDS)
        if not (dialog := await self._dialog(screen)):
            if outcome in (Outcome.INTERRUPTED, Outcome.ENDED):
                return outcome
            return Outcome.UNSURE if screen.is_unclear else Outcome.ELSEWHERE
        if outcome is Outcome.ANSWERED:
            return await self._answer_questions(dialog)
        if request.kind is RequestKind.PLAN and outcome is Outcome.DENIED:
            words = request.reason or "The user denied this."
            return await self._once_closed(outcome) if await self._type_answer(words, options=2) else Outcome.UNSURE
        if request.kind is RequestKind.PERMISSION:
            labels = {Outcome.ALLOWED: ONCE, Outcome.ALWAYS: always_label(request.payload)}
            return await self._choose(dialog, labels.get(outcome, NO), outcome)
        if request.kind is RequestKind.PLAN and outcome in _PLAN_OPTIONS:
            return await self._choose(dialog, _PLAN_OPTIONS[outcome], outcome)
        await self.keyboard.press("Escape")
        return await self._once_closed(outcome)

    async def _has_taken_every_key(self) -> bool:
        """Keys that it reads together count as one choice: the desk's "No" and our arrow would allow the tool."""
        if not await until(self.is_at_rest, DRAW_SECONDS):
            return False
        await asyncio.sleep(_TIMERS_SECONDS)
        return await until(self.is_at_rest, DRAW_SECONDS)

    async def _choose(self, dialog: Dialog, label: str, outcome: Outcome) -> Outcome:
        if (key := dialog.key_for(label)) is None:
            return Outcome.UNSURE
        # Keys are taken in order. So once the mark has moved, no key of the desk's can still close this dialog, and
        # leave ours to the next.
        await self.keyboard.press("Down" if dialog.marked == 1 else "Up")
        if not (moved := await self._until(lambda now: now.marked != dialog.marked)):
            return Outcome.ELSEWHERE if await self._has_closed(0) else Outcome.UNSURE
        if moved.key_for(label) != key:
            return Outcome.UNSURE
        await self.keyboard.press(key)
        return await self._once_closed(outcome)

    async def _answer_questions(self, first: Dialog) -> Outcome:
        """Each as its words, which is also all that Gemini passes on of a chosen option. It goes on after a crash."""
        request, dialog = self.request, first

        def shown(now: Dialog) -> int | None:
            return question_shown(request.payload, now)

        def is_past(number: int, now: Dialog) -> bool:
            return (shown(now) or 0) > number

        while (number := shown(dialog)) is not None and number < len(request.questions):
            if not await self._type_answer(request.answers[number], len(request.questions[number].options)):
                return Outcome.UNSURE
            if len(request.questions) == 1:
                return await self._once_closed(Outcome.ANSWERED)
            if not (following := await self._until(partial(is_past, number))):
                return Outcome.UNSURE
            dialog = following
        # Someone at the desk may have answered the first of them.
        if not await self._until(lambda now: all(skeleton(one)[:40] in skeleton(now.text) for one in request.answers)):
            return Outcome.UNSURE
        await self.keyboard.press("Enter")
        return await self._once_closed(Outcome.ANSWERED)

    async def _type_answer(self, words: str, options: int) -> bool:
        """A paste goes to the field below the options. A permission's dialog would drop it."""
        line = " ".join(words.split())

        def shows_it(dialog: Dialog) -> bool:
            if not (fields := list(_FIELD.finditer(dialog.text))) or int(fields[-1][1] or options + 1) <= options:
                return False
            field = dialog.text[fields[-1].end() :]
            return skeleton(line)[-30:] in skeleton(field) or "[Pasted Text" in field

        await self.keyboard.press("C-u")
        await self.keyboard.paste(f"{line} ")
        if not await self._until(shows_it):
            return False
        await asyncio.sleep(AFTER_PASTE_SECONDS)
        await self.keyboard.press("Enter")
        return True

    async def _until(self, condition: Callable[[Dialog], bool]) -> Dialog | None:
        """This request's dialog, once it meets the condition. It is also redrawn for no reason of ours."""

        def is_settled(now: Screen) -> bool:
            is_ours = now.dialog is not None and is_shown(self.request.payload, now.dialog)
            return condition(now.dialog) if now.dialog and is_ours else not now.is_unclear

        dialog = await self._dialog(await self.terminal.look_until(is_settled, DRAW_SECONDS))
        return dialog if dialog and condition(dialog) else None

    async def _once_closed(self, outcome: Outcome) -> Outcome:
        return outcome if await self._has_closed(DRAW_SECONDS) else Outcome.UNSURE

    async def _has_closed(self, seconds: float) -> bool:
        async def is_gone() -> bool:
            return not (screen := await self.terminal.look()).is_unclear and await self._dialog(screen) is None

        return await until(is_gone, seconds)

    async def _dialog(self, screen: Screen) -> Dialog | None:
        return screen.dialog if screen.dialog and await self.is_this_request(screen.dialog) else None
