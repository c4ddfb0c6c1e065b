"""Sends prompts to one agent's server, each exactly once. The server would run one twice if it were sent twice."""

import asyncio
import json
import re
import uuid
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from core.hosts import Host
from core.kinds.codex.server import AppServer, Thread
from core.kinds.codex.transcript import OUR_ANSWER, OUR_PROMPT
from core.kinds.kind import Held, Hold, Progress, Session, Step

COMMAND = re.compile(r"/[^\s/]*(\s|$)")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# The transcript can show a turn's end just before the server is idle.
_IDLE_SECONDS = 0.5
# For what a service that was killed had already written to the socket.
_IN_FLIGHT_SECONDS = 1
_SEARCHED_BYTES = 32_000_000


def as_prompt(words: str) -> str:
    """The server takes all text as text. The mark is for crewcall, which types a slash command into the terminal."""
    text = re.sub(r"\A\s*\n", "", _CONTROLS.sub("", re.sub(r"\r\n?", "\n", words)).rstrip())
    return f"> {text}" if COMMAND.match(text) else text


@dataclass(frozen=True)
class Sending:
    """Written down before the prompt is sent. The transcript has its id once it has arrived."""

    id: str
    text: str
    transcript: str
    offset: int
    turn: str | None = None
    """Set once the server has answered."""


@dataclass
class Prompts:
    host: Host
    server: AppServer
    note: Path
    _starting: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def idle_thread(self, session: Session) -> Thread:
        """A prompt in mid-turn would cut off the reply that is being written, so it waits in crewcall's queue."""
        thread = await self.server.reach(session.id)
        if thread.is_busy and not thread.is_waiting and not session.cursor.get("turn"):
            await self.server.until(lambda: not thread.is_busy, _IDLE_SECONDS)
        known = session.cursor.get("offsets", ())
        has_moved = any(
            not one.is_subagent and str(one.transcript) not in known for one in self.server.threads.values()
        )
        if thread.is_busy or has_moved:
            raise Held(Hold.DIALOG if thread.is_waiting else Hold.BUSY)
        return thread

    async def send(self, session: Session, text: str, progress: Progress) -> bool:
        thread = await self.idle_thread(session)
        sending = await self._write_down(thread, f"{OUR_PROMPT}{uuid.uuid4()}", text)
        if is_wanted := progress(Step.SUBMITTING):
            await self._start_turn(thread, sending)
        return is_wanted

    async def send_again(self, session: Session, text: str) -> None:
        if (sending := await self._last()) and sending.text == text and not sending.turn:
            await self.idle_thread(session)
            if await self._is_lost(sending):
                thread = await self.idle_thread(session)
                await self._start_turn(thread, await self._write_down(thread, sending.id, text))

    async def send_answer(self, thread: Thread, key: str, text: str) -> None:
        """It joins a turn that is running. Safe to repeat."""
        if not (sending := await self.answer_to(key)) or (not sending.turn and await self._is_lost(sending)):
            await self._start_turn(thread, await self._write_down(thread, OUR_ANSWER + key, text))

    async def answer_to(self, key: str) -> Sending | None:
        return sending if (sending := await self._last()) and sending.id == OUR_ANSWER + key else None

    async def that_began(self, turn: str) -> str | None:
        async with self._starting:
            return sending.text if (sending := await self._last()) and sending.turn == turn else None

    async def _write_down(self, thread: Thread, name: str, text: str) -> Sending:
        sending = Sending(name, text, str(thread.transcript), await self.host.size(thread.transcript))
        await self.host.write(self.note, json.dumps(asdict(sending)))
        return sending

    async def _is_lost(self, sending: Sending) -> bool:
        await asyncio.sleep(_IN_FLIGHT_SECONDS)
        written = await self.host.read(Path(sending.transcript), _SEARCHED_BYTES, sending.offset) or b""
        return sending.id.encode() not in written and len(written) < _SEARCHED_BYTES

    async def _start_turn(self, thread: Thread, sending: Sending) -> None:
        words = [{"type": "text", "text": sending.text}]
        async with self._starting:
            started = await self.server.call(
                "turn/start", threadId=thread.id, input=words, clientUserMessageId=sending.id
            )
            await self.host.write(self.note, json.dumps(asdict(replace(sending, turn=started["turn"]["id"]))))

    async def _last(self) -> Sending | None:
        return Sending(**json.loads(noted)) if (noted := await self.host.read_text(self.note)) else None
