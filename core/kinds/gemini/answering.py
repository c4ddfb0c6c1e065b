"""Answers one of Gemini CLI's dialogs by key. No hook can allow a tool, so each key follows a look at that dialog."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from core.hosts.tmux import Keyboard
from core.kinds.gemini.requests import NO, ONCE, always_label, question_shown
from core.kinds.gemini.screen import Dialog, Screen
from core.kinds.gemini.terminal import AFTER_PASTE_SECONDS, DRAW_SECONDS, Terminal
from core.kinds.prompts import skeleton
from core.kinds.request import Outcome, Request, RequestKind

_PLAN_OPTIONS = {Outcome.ALLOWED: "Yes, manually accept edits", Outcome.ALWAYS: "Yes, automatically accept edits"}
_FIELD = re.compile(r"^(?:● +(\d+)\. |> )", re.MULTILINE)


@dataclass
class Answering:
    terminal: Terminal
    keyboard: Keyboard
    request: Request
    is_this_request: Callable[[Dialog], Awaitable[bool]]

    async def give(self) -> Outcome:
        request, outcome = self.request, self.request.outcome
        assert outcome
        await self.terminal.look_alone(self.keyboard)
        screen = await self.terminal.look_until(lambda now: not now.is_unclear, DRAW_SECONDS)
        if not (dialog := await self._dialog(screen)):
            if outcome in (Outcome.INTERRUPTED, Outcome.ENDED):
                return outcome
            return Outcome.UNSURE if screen.is_unclear else Outcome.ELSEWHERE
        if outcome is Outcome.ANSWERED:
            return await self._answer_questions(dialog)
        if request.kind is RequestKind.PLAN and outcome is Outcome.DENIED:
            words = request.reason or "The user denied this."
            return outcome if await self._type_answer(dialog, words, options=2) else Outcome.UNSURE
        if request.kind is RequestKind.PERMISSION:
            labels = {Outcome.ALLOWED: ONCE, Outcome.ALWAYS: always_label(request.payload)}
            return await self._choose(dialog, labels.get(outcome, NO), outcome)
        if request.kind is RequestKind.PLAN and outcome in _PLAN_OPTIONS:
            return await self._choose(dialog, _PLAN_OPTIONS[outcome], outcome)
        return outcome if await self._press("Escape", dialog) else Outcome.UNSURE

    async def _choose(self, dialog: Dialog, label: str, outcome: Outcome) -> Outcome:
        if (key := dialog.key_for(label)) is None:
            return Outcome.UNSURE
        # Keys are taken in order. So once the mark has moved, no key of the desk's can still close this dialog, and
        # leave ours to the next.
        away, back = ("Down", "Up") if dialog.marked == 1 else ("Up", "Down")
        await self.keyboard.press(away)
        screen = await self.terminal.look_until(lambda now: _has_changed(now, dialog), DRAW_SECONDS)
        if not (moved := await self._dialog(screen)):
            return Outcome.UNSURE if screen.is_unclear else Outcome.ELSEWHERE
        if moved.marked == dialog.marked:
            await self.keyboard.press(back)
            return Outcome.UNSURE
        await self.keyboard.press(key)

        def has_closed(now: Screen) -> bool:
            return not now.is_unclear and (now.dialog is None or _unmarked(now.dialog) != _unmarked(moved))

        return outcome if has_closed(await self.terminal.look_until(has_closed, DRAW_SECONDS)) else Outcome.UNSURE

    async def _answer_questions(self, first: Dialog) -> Outcome:
        """Each as its words, which is also all that Gemini passes on of a chosen option. It goes on after a crash."""
        request, questions = self.request, self.request.questions
        dialog: Dialog | None = first
        for number, (question, words) in enumerate(zip(questions, request.answers, strict=True)):
            if dialog is None or (shown := question_shown(request.payload, dialog)) is None or shown < number:
                return Outcome.UNSURE
            if shown == number:
                if not await self._type_answer(dialog, words, len(question.options)):
                    return Outcome.UNSURE
                dialog = await self._dialog(await self.terminal.look_settled())
        if len(questions) == 1:
            return Outcome.ANSWERED
        # Someone at the desk may have answered the first of them.
        if dialog and all(skeleton(words)[:40] in skeleton(dialog.text) for words in request.answers):
            return Outcome.ANSWERED if await self._press("Enter", dialog) else Outcome.UNSURE
        return Outcome.UNSURE

    async def _type_answer(self, dialog: Dialog, words: str, options: int) -> bool:
        """A paste goes to the field below the options. A permission's dialog would drop it."""
        line = " ".join(words.split())

        def shows_it(screen: Screen) -> bool:
            text = screen.dialog.text if screen.dialog else ""
            if not (fields := list(_FIELD.finditer(text))) or int(fields[-1][1] or options + 1) <= options:
                return False
            field = text[fields[-1].end() :]
            return skeleton(line)[-30:] in skeleton(field) or "[Pasted Text" in field

        await self.keyboard.press("C-u")
        await self.keyboard.paste(f"{line} ")
        await asyncio.sleep(AFTER_PASTE_SECONDS)
        screen = await self.terminal.look_until(shows_it, DRAW_SECONDS)
        filled = await self._dialog(screen) if shows_it(screen) else None
        return filled is not None and await self._press("Enter", filled)

    async def _press(self, key: str, dialog: Dialog) -> bool:
        await self.keyboard.press(key)
        return _has_changed(await self.terminal.look_until(lambda now: _has_changed(now, dialog), DRAW_SECONDS), dialog)

    async def _dialog(self, screen: Screen) -> Dialog | None:
        return screen.dialog if screen.dialog and await self.is_this_request(screen.dialog) else None


def _has_changed(screen: Screen, dialog: Dialog) -> bool:
    return not screen.is_unclear and screen.dialog != dialog


def _unmarked(dialog: Dialog) -> str:
    return dialog.text.replace("●", " ")
