"""Hands decisions to one agent. The terminal shows the same request, and the first answer wins."""

import asyncio
import contextlib
import json
import time
from dataclasses import dataclass

from core.errors import Refused, ToolUnusable
from core.hosts import Host
from core.kinds.codex import settings
from core.kinds.codex.prompts import Prompts
from core.kinds.codex.requests import ASIDE, COMMAND, PATCH, PLAN, QUESTIONS, result_for
from core.kinds.codex.server import AppServer, Thread
from core.kinds.codex.terminal import Screen, Terminal
from core.kinds.kind import Mode, Session
from core.kinds.request import Outcome, Request

ANSWER_SECONDS = 8
# A refusal shows at once, and an approval only when the command has ended.
_REFUSAL_SECONDS = 0.3
_RECENT_BYTES = 200_000
_DECIDED_HERE = (Outcome.ALLOWED, Outcome.ALWAYS, Outcome.DENIED, Outcome.ANSWERED)
_DIALOG_SECONDS = 2
_PLAN_DIALOG = "Implement this plan?"
_IMPLEMENT = "Implement the plan."


@dataclass
class Answers:
    host: Host
    server: AppServer
    prompts: Prompts

    async def is_asking(self, session: Session, request: Request) -> bool | None:
        if (thread := self.server.followed(session.id)) is None:
            return None if session.pid and await self.host.process(session.pid) else False
        if request.payload["method"] == PLAN:
            return session.cursor.get("plan") == request.key and settings.mode_of(thread.settings) is Mode.PLAN
        if request.payload["method"] == ASIDE:
            return request.key in session.cursor["questions"]
        is_known = all(one.is_followed for one in self.server.threads.values() if one.is_subagent)
        return request.key in self.server.requests or (None if request.is_background and not is_known else False)

    async def answer(self, session: Session, request: Request, mode: Mode | None, terminal: Terminal) -> Outcome:
        assert request.outcome
        if request.outcome in (Outcome.ELSEWHERE, Outcome.BY_HOOK):
            return request.outcome
        try:
            thread = await self.server.reach(session.id, 30)
            if request.payload["method"] == PLAN:
                return await self._answer_plan(session, thread, request, mode, terminal)
            if request.payload["method"] != ASIDE:
                return await self._answer(thread, request)
            if words := _as_message(request):
                await self.prompts.send_answer(thread, request.key, words)
            return request.outcome
        except ToolUnusable:
            return Outcome.UNSURE if request.outcome in _DECIDED_HERE else request.outcome

    async def _answer(self, thread: Thread, request: Request) -> Outcome:
        assert request.outcome
        server, params = self.server, request.payload["params"]
        offset = max(await self.host.size(thread.transcript) - _RECENT_BYTES, 0)
        if waiting := server.requests.get(request.key):
            if request.outcome not in _DECIDED_HERE and request.payload["method"] not in (COMMAND, PATCH):
                # These have no answer that ends the turn.
                with contextlib.suppress(Refused):
                    await server.call("turn/interrupt", threadId=params["threadId"], turnId=params["turnId"])
            if request.outcome is Outcome.DENIED and request.reason:
                # A refusal has no room for a reason.
                with contextlib.suppress(Refused):
                    await server.inject(params["threadId"], "user", f"I refused that: {request.reason}")
            await server.reply(waiting, result_for(request))
            if not await server.until(lambda: request.key not in server.requests, ANSWER_SECONDS):
                return Outcome.UNSURE
            await server.reach(thread.id)
        is_written = request.payload["method"] in (COMMAND, PATCH, QUESTIONS) and not request.is_background
        if not is_written or request.outcome not in _DECIDED_HERE:
            return request.outcome
        is_approval = request.outcome in (Outcome.ALLOWED, Outcome.ALWAYS)
        deadline = time.monotonic() + (_REFUSAL_SECONDS if is_approval else ANSWER_SECONDS)
        while (agrees := _agrees(await self._lines(thread, offset), request)) is None and time.monotonic() < deadline:
            await asyncio.sleep(0.03)
        if agrees is None:
            return request.outcome if is_approval else Outcome.UNSURE
        return request.outcome if agrees else Outcome.ELSEWHERE

    async def _answer_plan(
        self, session: Session, thread: Thread, request: Request, mode: Mode | None, terminal: Terminal
    ) -> Outcome:
        """The turn is over, and only the terminal asks. So this does what its dialog would."""
        assert request.outcome
        words = request.reason if request.outcome is Outcome.DENIED else None
        if is_approval := request.outcome in (Outcome.ALLOWED, Outcome.ALWAYS):
            words = _IMPLEMENT
        if thread.is_busy or session.cursor.get("plan") != request.key:
            is_ours = words is None or await self.prompts.answer_to(request.key)
            return request.outcome if is_ours else Outcome.ELSEWHERE
        # The terminal can draw it later than the transcript tells of the plan.
        if _shows_plan_dialog(await terminal.look_until(_shows_plan_dialog, _DIALOG_SECONDS)):
            await terminal.press("Escape")
        if is_approval:
            wanted = Mode.ACCEPT_EDITS if request.outcome is Outcome.ALWAYS else Mode.DEFAULT
            await settings.switch_mode(self.server, thread, mode if mode is Mode.ACCEPT_EDITS else wanted)
        if words:
            await self.prompts.send_answer(thread, request.key, words)
        return request.outcome

    async def _lines(self, thread: Thread, offset: int) -> list[bytes]:
        return (await self.host.read_lines(thread.transcript, offset, 10 * _RECENT_BYTES))[0]


def _shows_plan_dialog(screen: Screen) -> bool:
    return _PLAN_DIALOG in screen.text and bool(screen.selected)


def _as_message(request: Request) -> str | None:
    if request.outcome is not Outcome.ANSWERED:
        return request.reason
    pairs = zip(request.questions, request.answers, strict=True)
    return "\n\n".join(f"> {question.text}\n{answer}" for question, answer in pairs)


def _agrees(lines: list[bytes], request: Request) -> bool | None:
    """Whether the transcript has the call end as the decision would end it. None if it has not ended."""
    for line in (line for line in lines if request.call.encode() in line):
        with contextlib.suppress(ValueError, LookupError):
            match json.loads(line)["payload"]:
                case {"type": "item_completed", "item": {"id": request.call, "status": status}}:
                    return bool((status == "declined") == (request.outcome is Outcome.DENIED))
                case {"type": "function_call_output", "output": str(output)} if request.questions:
                    return output.startswith("{") and json.loads(output) == result_for(request)
    return None
