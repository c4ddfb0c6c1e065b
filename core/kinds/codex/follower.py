"""Puts one agent's transcript, its server's open requests and its launcher's last word into one series of reports."""

import asyncio
import time
from dataclasses import asdict, dataclass

from core.hosts import Host
from core.hosts.mailbox import Mailbox
from core.kinds import reports
from core.kinds.clocks import on_our_clock
from core.kinds.codex.launcher import explain_exit
from core.kinds.codex.prompts import Prompts
from core.kinds.codex.requests import PLAN, can_be_answered
from core.kinds.codex.rpc import Json
from core.kinds.codex.server import AppServer, Thread
from core.kinds.codex.transcript import Cursor, Unprompted, begin_compacting, decode
from core.kinds.kind import Batch, Session
from core.kinds.launching import EXITED
from core.kinds.reports import Report
from core.kinds.timeline import BYTES_AT_A_TIME

_DECODED_ON_THE_LOOP = 100_000
# How long after a notification its line may still be on the way to the transcript.
_LAG_SECONDS = 0.1
_LONGEST_LAG_SECONDS = 3
_REQUESTS_REMEMBERED = 30


@dataclass
class Follower:
    host: Host
    mailbox: Mailbox
    server: AppServer
    prompts: Prompts

    async def read(self, session: Session) -> Batch:
        """The transcript is read last, so that it holds whatever led to a request or an exit."""
        cursor, server = Cursor.of(dict(session.cursor)), self.server
        calls, _ = await self.mailbox.calls(session.tag, cursor.calls)
        thread, waiting = server.followed(session.id), dict(server.requests)
        if (
            server.pid
            and not server.pid == cursor.pid == session.pid
            and (started := await self._begin_launch(session, cursor))
        ):
            return started
        found, has_more = await self._read_transcript(session, cursor) if cursor.pid == session.pid else ([], False)
        if has_more:
            return Batch(found, asdict(cursor), has_more=True)
        if not cursor.turn and (following := await self._next_thread(session, cursor)):
            cursor.offsets.setdefault(str(following.transcript), 0)
            cursor.plan, cursor.questions = None, []
            return Batch([*found, self._started(following)], asdict(cursor), has_more=True)
        if thread:
            if cursor.turn and thread.compacting not in (None, cursor.turn.compacted):
                found += begin_compacting(cursor.turn, time.time())
            found += [await self._asked(session, key, waiting[key]) for key in _newly_asked(waiting, cursor)]
        cursor.calls = [call.identity for call in calls]
        for call in calls:
            if call.event == EXITED:
                status, _, screen = call.text.partition("\n")
                found.append(reports.Exited(call.at, status == "0", explain_exit(screen)))
        is_behind = thread is not None and thread.is_busy != (cursor.turn is not None and cursor.turn.has_prompt)
        is_settling = time.monotonic() - server.heard_at < (_LONGEST_LAG_SECONDS if is_behind else _LAG_SECONDS)
        return Batch(found, asdict(cursor), is_settling=is_settling)

    async def _begin_launch(self, session: Session, old: Cursor) -> Batch | None:
        own = sorted((one for one in self.server.threads.values() if not one.is_subagent), key=lambda one: one.id)
        if not own or not (script := await self.host.status(self.mailbox.root / session.tag / "run.sh")):
            return None
        offsets = {(path := str(own[0].transcript)): old.offsets.get(path, 0)}
        cursor = Cursor(self.server.pid, script.modified_at + self.host.clock_offset, offsets)
        return Batch([self._started(own[0])], asdict(cursor), has_more=True)

    async def _read_transcript(self, session: Session, cursor: Cursor) -> tuple[list[Report], bool]:
        path = session.transcript
        if path is None or await self.host.size(path) <= (offset := cursor.offsets.get(str(path), 0)):
            return [], False
        lines, has_more = await self.host.read_lines(path, offset, BYTES_AT_A_TIME)
        cursor.offsets[str(path)] = offset + (size := sum(map(len, lines)))
        decoded = (
            await asyncio.to_thread(decode, cursor, lines) if size > _DECODED_ON_THE_LOOP else decode(cursor, lines)
        )
        found: list[Report] = []
        for report in on_our_clock(decoded, self.host.clock_offset):
            if isinstance(report, reports.Asked) and report.key not in (cursor.plan, *cursor.questions):
                # The conversation has gone on since.
                found += [reports.TurnEnded(report.at, None)] if report.payload["method"] == PLAN else []
            elif not isinstance(report, Unprompted):
                found.append(report)
            elif (text := await self.prompts.that_began(report.turn)) is not None:
                found.append(reports.PromptRefused(report.at, text, await self._reason_for_refusing(report.turn)))
        return found, has_more

    async def _reason_for_refusing(self, turn: str) -> str:
        """It comes by notification, which the transcript can get ahead of."""
        await self.server.until(lambda: turn in self.server.refusals, _LONGEST_LAG_SECONDS)
        return self.server.refusals.get(turn, "")

    async def _next_thread(self, session: Session, cursor: Cursor) -> Thread | None:
        """The terminal does not say which conversation it shows: a new one, or an earlier one that has a new turn."""
        for thread in sorted(self.server.threads.values(), key=lambda one: one.id):
            if thread.is_subagent or thread.id == session.id:
                continue
            if (offset := cursor.offsets.get(str(thread.transcript))) is None:
                return thread
            if b'"task_started"' in (await self.host.read(thread.transcript, BYTES_AT_A_TIME, offset) or b""):
                return thread
        return None

    def _started(self, thread: Thread) -> Report:
        return reports.SessionStarted(time.time(), thread.id, thread.transcript, self.server.pid)

    async def _asked(self, session: Session, key: str, request: Json) -> Report:
        params = request["params"]
        payload = {
            "method": request["method"],
            "params": params,
            "folder": str(await self.host.real_path(session.folder)),
            "changes": self.server.changes_of(params.get("itemId", "")),
            "is_background": params.get("threadId") != session.id,
        }
        at = params["startedAtMs"] / 1000 - self.host.clock_offset if "startedAtMs" in params else request["at"]
        return reports.Asked(at, key, payload)


def _newly_asked(waiting: dict[str, Json], cursor: Cursor) -> list[str]:
    """Notes them in the cursor, since the server sends each again to a new connection."""
    new = [key for key, request in waiting.items() if key not in cursor.asked and can_be_answered(request)]
    cursor.asked = [*cursor.asked, *new][-max(_REQUESTS_REMEMBERED, len(waiting)) :]
    return new
