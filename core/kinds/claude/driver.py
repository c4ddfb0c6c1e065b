"""Claude Code in a tmux pane, as a kind of agent."""

import asyncio
import time
import uuid
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

from core.errors import Refused, ToolUnusable
from core.hosts import Host, Pane, Tmux
from core.hosts.mailbox import Mailbox
from core.kinds.claude import controls
from core.kinds.claude.answers import hook_output
from core.kinds.claude.decoder import Cursor, Decoder, Evidence
from core.kinds.claude.file_diff import proposed_diff
from core.kinds.claude.installation import Installation
from core.kinds.claude.launcher import stuck_on_first_run, write_launcher
from core.kinds.claude.on_glm import GlmLogin
from core.kinds.claude.running import RunningSession, running_sessions, transcript_of
from core.kinds.claude.screen import Screen
from core.kinds.claude.session_file import SessionStatus, read_session_status
from core.kinds.claude.terminal import REDRAW_SECONDS, Terminal
from core.kinds.claude.transcript import HOOK_DECISION, INTERRUPTED
from core.kinds.kind import Activity, Batch, Launch, Progress, Session, Startup
from core.kinds.reports import Asked, Report, SessionStarted
from core.kinds.request import Request

BYTES_AT_A_TIME = 2_000_000
ANSWER_SECONDS = 8
_DECODED_ON_THE_LOOP = 100_000
_CHOOSES_CONVERSATION = ("-c", "--continue", "-r", "--resume", "--session-id", "--from-pr")


class ClaudeCode:
    def __init__(
        self, host: Host, tmux: Tmux, spool: Mailbox, installation: Installation, glm: GlmLogin | None
    ) -> None:
        self._host = host
        self._tmux = tmux
        self._spool = spool
        self._installation = installation
        self._glm = glm
        self._terminals: dict[str, Terminal] = {}

    def listen(self, on_news: Callable[[str], None]) -> None:
        """`on_news` is given the tag of an agent that has something to read."""
        self._spool.listen(on_news)

    def close(self) -> None:
        self._spool.close()

    async def check(self) -> str:
        return await self._installation.require_version()

    def require_glm(self) -> GlmLogin:
        if self._glm is None:
            raise ToolUnusable("GLM needs a Z.ai key.", "Set Z_AI_API_KEY in crewcall's .env, and restart it.")
        return self._glm

    async def prepare(self, session: Session, launch: Launch) -> tuple[Path, str | None]:
        """The script that its pane runs, and the id of its conversation if that is a new one."""
        new_id, conversation = None, []
        if not any(argument.partition("=")[0] in _CHOOSES_CONVERSATION for argument in launch.arguments):
            if launch.resumes and session.transcript and self._host.size(session.transcript):
                conversation = ["--resume", session.id]
            else:
                conversation = ["--session-id", new_id := str(uuid.uuid4())]
        command = [*self._installation.command(), *conversation]
        glm = self.require_glm() if launch.on_glm else None
        return write_launcher(self._host, self._spool, session, launch, command, glm), new_id

    async def startup(self, session: Session, *, on_glm: bool, is_slow: bool) -> tuple[Startup, Screen]:
        screen = await self.screen(session)
        if question := screen.first_run_question:
            raise stuck_on_first_run(question)
        if screen.asks_for_trust:
            return Startup.ASKS_FOR_TRUST, screen
        if screen.has_dialog:
            return Startup.SHOWS_DIALOG if screen.selected or is_slow else Startup.LOADING, screen
        if session.pid:
            try:
                if not on_glm:
                    await self._installation.require_login(session.folder)
            except ToolUnusable as error:
                raise Refused(error.cause, error.cure) from None
            return Startup.READY, screen
        # The input box can show before the first hook has run.
        if is_slow:
            raise Refused(
                "Claude Code started, but its hooks do not run.",
                "Remove `disableAllHooks` or `allowManagedHooksOnly` from its settings.",
            )
        return Startup.LOADING, screen

    async def trust(self, session: Session) -> None:
        if not await controls.accept_trust(self._terminal(session)):
            raise ToolUnusable("Claude Code did not take the answer.", f"Say “show {session.name}'s screen”.")

    async def running_sessions(self) -> list[RunningSession]:
        return await running_sessions(self._host, self._tmux)

    async def adopt(self, session: Session) -> Session:
        """Tags the pane, once it is seen again to hold that very process."""
        found = next((one for one in await self.running_sessions() if one.pid == session.pid), None)
        if found is None:
            raise ToolUnusable("That Claude Code is no longer running.")
        await self._tmux.tag(pane := Pane(found.socket, found.pane, session.tag), session.name)
        # Only the end of a long conversation is read: enough for its last reply.
        offset = max(self._host.size(transcript := Path(found.transcript)) - BYTES_AT_A_TIME, 0)
        cursor = asdict(Cursor(offset, settled_at=time.time()))
        return replace(session, pane=pane, id=found.session_id, transcript=transcript, cursor=cursor)

    async def read(self, session: Session) -> Batch:
        cursor, status = Cursor.of(session), self._status(session)
        size = self._host.size(session.transcript) if session.transcript else 0
        if size and cursor.offset > size:
            cursor.offset = 0
        is_longer = session.transcript and size > cursor.offset
        lines = self._host.read_lines(session.transcript or Path(), cursor.offset, BYTES_AT_A_TIME) if is_longer else []
        calls, has_more_calls = self._spool.calls(session.tag, cursor.calls)
        line_bytes = sum(map(len, lines))
        evidence = Evidence(status, lines, line_bytes >= BYTES_AT_A_TIME, calls, has_more_calls)
        decoder = Decoder(session, cursor)
        if line_bytes + sum(len(call.text) for call in calls) > _DECODED_ON_THE_LOOP:
            batch = await asyncio.to_thread(decoder.decode, evidence)
        else:
            batch = decoder.decode(evidence)
        for name in decoder.passed_over:
            self._spool.release(session.tag, name, None)
        if session.is_adopted and status and not batch.has_more:
            batch = self._follow_conversation(session, status, batch)
        return replace(batch, reports=[await self._with_diff(report) for report in batch.reports])

    async def acknowledge(self, session: Session, batch: Batch) -> None:
        for identity in batch.cursor.get("calls", ()):
            self._spool.forget(session.tag, identity)

    async def activity(self, session: Session, *, may_look: bool) -> Activity | None:
        """None where it cannot be told just now."""
        if status := self._status(session):
            if not status.is_settled or not (status.is_at_rest or status.status in ("busy", "waiting")):
                return None
            return Activity(
                "idle" if status.is_at_rest else "working" if status.status == "busy" else "waiting", status.since
            )
        if not may_look:
            return None
        if (screen := await self.screen(session)).has_dialog:
            return Activity("waiting")
        return Activity("working") if screen.is_busy else None if screen.may_be_busy else Activity("idle")

    async def is_busy(self, session: Session) -> bool:
        status = self._status(session)
        return status.status == "busy" if status else (await self.screen(session)).is_busy

    async def screen(self, session: Session) -> Screen:
        return await self._terminal(session).look()

    async def deliver(self, session: Session, text: str, progress: Progress) -> None:
        """A prompt or a slash command. Raises Held if it has to wait. Only a report says that it arrived."""
        if (status := self._status(session)) and status.is_parked:
            raise Refused(
                f"{session.name}'s conversation was moved to Claude Code's background, where I can't follow it.",
                "Open it at the desk with `claude agents`.",
            )
        await self._terminal(session).submit(text, progress)

    async def deliver_again(self, session: Session, text: str) -> None:
        """Only if it is seen not to have left the input box."""
        await self._terminal(session).submit_again(text)

    async def take_back(self, session: Session, text: str, seconds: float = 0) -> bool:
        """Whether it was found undelivered within that time, and is now gone."""
        return await self._terminal(session).take_back(text, seconds)

    async def shows_refusal(self, session: Session, text: str) -> bool:
        """In mid-turn, a hook's refusal is only a passing notice, and the prompt put back."""
        notice = (await self.screen(session)).above_box.partition("Original prompt: ")[2]
        return await self.take_back(session, text) or bool(notice and notice.split()[:1] == text.split()[:1])

    async def is_asking(self, session: Session, request: Request) -> bool | None:
        """None where it cannot be told just now. Escape ends the hook; Yes shows only in the session's status."""
        if not self._spool.is_waiting(session.tag, request.hook):
            return False
        status = self._status(session)
        if status is None or status.status == "waiting" or status.since <= request.asked_at or request.is_form:
            return True
        return False if status.is_settled else None

    async def answer(self, session: Session, request: Request) -> bool:
        """Whether Claude Code showed that it took the answer. Safe to repeat."""
        has_decided, before = self._watch_transcript(session, HOOK_DECISION), self._status(session)
        was_waiting = self._spool.is_waiting(session.tag, request.hook)
        self._spool.release(session.tag, request.hook, output := hook_output(request))

        def is_taken() -> bool:
            if self._spool.is_waiting(session.tag, request.hook):
                return False
            shows_dialog = before is not None and before.status == "waiting" and not request.is_subagents
            return not shows_dialog or self._status(session) not in (before, None) or has_decided()

        return output is None or not was_waiting or await _until(is_taken, ANSWER_SECONDS)

    async def interrupt(self, session: Session, *, is_stopping: bool) -> bool | None:
        """Whether it was seen to stop. None if it was doing nothing. `is_stopping` if a refusal has told it to."""
        terminal, has_marker = self._terminal(session), self._watch_transcript(session, INTERRUPTED)
        before = await terminal.look()

        async def has_stopped() -> bool:
            if self._status(session) is None:
                return not (await terminal.look_until(lambda now: not now.is_busy and not now.has_dialog)).is_busy
            # A queued prompt starts a turn at once, and then only the transcript shows the interruption.
            return await _until(lambda: self._is_at_rest(session) or has_marker(), REDRAW_SECONDS)

        if is_stopping and await has_stopped():
            return True
        is_idle = self._is_at_rest(session) if self._status(session) else not before.may_be_busy
        if is_idle and not before.has_dialog:
            # Two Escapes at an idle prompt would open Rewind.
            await self.stay_stopped(session)
            return None
        stopped = await controls.cancel(terminal, has_stopped)
        # Interrupted before any output, the prompt is put back in the box.
        if stopped and before.draft == "" and (await terminal.look_until(lambda now: now.draft, 0.3)).draft:
            await terminal.clear()
        return stopped

    async def stay_stopped(self, session: Session) -> None:
        """Keeps it from carrying on by itself when the usage limit resets."""
        terminal = self._terminal(session)

        async def is_cancelled() -> bool:
            return not (await terminal.look_until(lambda screen: not screen.will_carry_on)).will_carry_on

        if (await terminal.look()).will_carry_on and not await controls.cancel(terminal, is_cancelled):
            raise ToolUnusable(f"{session.name} is still set to carry on by itself.", "Press Escape at its terminal.")

    async def switch_model(self, session: Session, model: str, progress: Progress) -> str:
        return await controls.switch_model(self._terminal(session), session.name, model, progress)

    async def press(self, session: Session, key: str, before: Screen) -> Screen:
        if key == "Left" and before.draft == "" and not before.has_dialog:
            # It would leave the conversation for the list of sessions.
            return before
        return await self._terminal(session).press_and_look(key, before, 1)

    async def fill_form(self, session: Session, words: str) -> Screen | None:
        return await controls.fill_form(self._terminal(session), words)

    async def ask_to_exit(self, session: Session) -> bool:
        return await controls.ask_to_exit(self._terminal(session))

    def forget(self, tag: str) -> None:
        self._terminals.pop(tag, None)
        self._spool.discard(tag)

    def _terminal(self, session: Session) -> Terminal:
        if session.pane is None:
            raise ToolUnusable(f"{session.name} has no terminal yet.", "Try again in a moment.")
        return self._terminals.setdefault(session.tag, Terminal(self._tmux, session.pane))

    def _status(self, session: Session) -> SessionStatus | None:
        return read_session_status(self._host, session.transcript, session.pid)

    def _is_at_rest(self, session: Session) -> bool:
        return (status := self._status(session)) is not None and status.is_at_rest

    def _watch_transcript(self, session: Session, words: str) -> Callable[[], bool]:
        """Tells whether they have been written since this call."""
        path = session.transcript or Path()
        offset = self._host.size(path)
        return lambda: any(words.encode() in line for line in self._host.read_lines(path, offset, BYTES_AT_A_TIME))

    def _follow_conversation(self, session: Session, status: SessionStatus, batch: Batch) -> Batch:
        """With no hook to say so: `/clear` starts another transcript, and a first prompt shows where it really is."""
        if status.session_id == session.id and self._host.size(session.transcript or Path()):
            return batch
        transcript = transcript_of(self._host, status.session_id, str(session.folder))
        if transcript == session.transcript:
            return batch
        started = SessionStarted(time.time(), status.session_id, transcript, session.pid)
        return Batch([*batch.reports, started], {**batch.cursor, "offset": 0}, has_more=True)

    async def _with_diff(self, report: Report) -> Report:
        if not isinstance(report, Asked) or report.payload.get("tool_name") not in ("Write", "Edit"):
            return report
        tool, given = report.payload["tool_name"], report.payload.get("tool_input")
        diff = await asyncio.to_thread(proposed_diff, self._host, tool, given if isinstance(given, dict) else {})
        return replace(report, payload={**report.payload, "diff": diff})


async def _until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline, pause = time.monotonic() + seconds, 0.005
    while not (is_met := condition()) and time.monotonic() < deadline:
        await asyncio.sleep(pause)
        pause = min(pause * 2, 0.1)
    return is_met
