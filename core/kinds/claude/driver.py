"""Claude Code in a tmux pane, as a kind of agent."""

import asyncio
import contextlib
import time
import uuid
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib import resources
from pathlib import Path
from typing import Any

from core.errors import GlmKeyMissing, Refused, ToolUnusable
from core.glm.settings import GlmSettings
from core.hosts import Pane, Tmux
from core.hosts.programs import Ending, Keep
from core.kinds.claude import controls, modes
from core.kinds.claude.decoder import Cursor, Decoder, Evidence
from core.kinds.claude.input_box import as_prompt
from core.kinds.claude.installation import Installation
from core.kinds.claude.launcher import stuck_on_first_run, write_launcher
from core.kinds.claude.requests import hook_output, read_ask, with_diff
from core.kinds.claude.rules import exact_command, is_saved, with_rule_shown
from core.kinds.claude.screen import read_screen
from core.kinds.claude.sessions import SessionStatus, read_session_status, running_sessions, transcript_of
from core.kinds.claude.status_line import reset_named_in
from core.kinds.claude.team_news import read_team_news
from core.kinds.claude.terminal import Terminal
from core.kinds.claude.transcript import CALL_STARTED, DECIDED_BY_KEY, HOOK_DECISION, INTERRUPTED
from core.kinds.cures import at_its_desk
from core.kinds.kind import (
    Activity,
    Batch,
    Held,
    Hold,
    Launch,
    Mode,
    Progress,
    RunningSession,
    Screen,
    Session,
    Startup,
    essence,
)
from core.kinds.launching import install_report_script, pausing_tools
from core.kinds.reports import Asked, Report, SessionStarted
from core.kinds.request import Ask, Outcome, Request
from core.kinds.terminal import REDRAW_SECONDS, until
from core.kinds.timeline import read_on

_RECENT_BYTES = 2_000_000
ANSWER_SECONDS = 8
_TRANSCRIPT_LAG_SECONDS = 0.4
_AN_ANSWER = Keep("start", 200_000)
_DECODED_ON_THE_LOOP = 100_000
# TaskCompleted fires only with the second.
_TEAM_VARIABLES = ("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "CLAUDE_CODE_ENABLE_TODO_TOOLS")
_CHOOSES_CONVERSATION = ("-c", "--continue", "-r", "--resume", "--session-id", "--from-pr")


@dataclass(frozen=True)
class ClaudeOptions:
    command: tuple[str, ...]
    glm: GlmSettings | None = None
    with_teams: bool = False


class ClaudeCode:
    name = "claude"
    title = "Claude Code"
    caveat = ""
    reports_cost = carries_on_at_reset = True
    rules_cure = "remove it with /permissions at the terminal."
    modes = modes.CYCLE

    def __init__(self, tmux: Tmux, mailbox: Path, options: ClaudeOptions) -> None:
        self._host = tmux.host
        self._tmux = tmux
        self._mailbox = tmux.host.mailbox(mailbox)
        self._installation = Installation(tmux.host, options.command)
        self.login_cure = self._installation.log_in
        self._options = options
        self._terminals: dict[str, Terminal] = {}
        self._prompted_at: dict[str, float] = {}
        self.can_use_glm = options.glm is not None

    async def listen(self, on_news: Callable[[str], None]) -> None:
        await self._mailbox.listen(on_news)
        await install_report_script(self._host, self._mailbox.root)
        for script in (resources.files(__package__) / "scripts").iterdir():
            await self._host.write(self._mailbox.root / script.name, script.read_bytes())

    def close(self) -> None:
        self._mailbox.close()

    async def is_installed(self) -> bool:
        with contextlib.suppress(ToolUnusable):
            return bool(await self._installation.command())
        return False

    async def examine(self) -> str:
        version = await self._installation.require_version()
        # Not the working directory, whose own settings the person may not trust.
        await self._installation.require_login(Path("/"))
        return f"{version}, logged in, at {(await self._installation.command())[0]}"

    async def check(self) -> str:
        return await self._installation.require_version()

    async def ask_once(self, prompt: str, role: str, model: str, folder: Path, seconds: float) -> str:
        alone = ("-p", "--tools", "", "--strict-mcp-config", "--no-session-persistence")
        command = [*await self._installation.command(), *alone, "--model", model, "--system-prompt", role]
        done = await self._host.run(
            command,
            folder,
            seconds=seconds,
            stdin=prompt.encode(errors="replace"),
            keep=_AN_ANSWER,
            ending=Ending.TERMINATED,
        )
        return "" if done.status else done.output.encode(errors="replace").decode()

    async def prepare(self, session: Session, launch: Launch) -> tuple[Path, str | None]:
        new_id, conversation = None, []
        if not any(argument.partition("=")[0] in _CHOOSES_CONVERSATION for argument in launch.arguments):
            if launch.resumes and await self._has_transcript(session):
                conversation = ["--resume", session.id]
            else:
                conversation = ["--session-id", new_id := str(uuid.uuid4())]
        if launch.on_glm and not self.can_use_glm:
            raise GlmKeyMissing
        if self._options.with_teams:
            launch = replace(launch, variables={**launch.variables, **dict.fromkeys(_TEAM_VARIABLES, "1")})
        command, glm = (
            [*await self._installation.command(), *conversation],
            self._options.glm if launch.on_glm else None,
        )
        return await write_launcher(self._host, self._mailbox.root, session, launch, command, glm), new_id

    async def startup(self, session: Session, *, on_glm: bool, is_slow: bool) -> tuple[Startup, Screen]:
        screen = await self._terminal(session).look()
        if question := screen.first_run_question:
            raise stuck_on_first_run(question, at_its_desk(self._host))
        if screen.asks_for_trust:
            return Startup.ASKS_FOR_TRUST, screen.for_any_kind()
        if screen.has_dialog:
            return Startup.SHOWS_DIALOG if screen.selected or is_slow else Startup.LOADING, screen.for_any_kind()
        if session.pid:
            try:
                if not on_glm:
                    await self._installation.require_login(session.folder)
            except ToolUnusable as error:
                raise Refused(error.cause, error.cure) from None
            return Startup.READY, screen.for_any_kind()
        # The input box can show before the first hook has run.
        if is_slow:
            raise Refused(
                "Claude Code started, but its hooks do not run.",
                "Remove `disableAllHooks` or `allowManagedHooksOnly` from its settings.",
            )
        return Startup.LOADING, screen.for_any_kind()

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
        offset = max(await self._host.size(transcript := Path(found.transcript)) - _RECENT_BYTES, 0)
        cursor = asdict(Cursor(offset, history_until=time.time() + self._host.clock_offset))
        return replace(session, pane=pane, id=found.session_id, transcript=transcript, cursor=cursor)

    async def read(self, session: Session) -> Batch:
        cursor, status = Cursor.of(session), await self._status(session)
        unread = await read_on(self._host, self._mailbox, session, cursor)
        evidence = Evidence(status, unread, self._prompted_at.get(session.tag, 0), self._host.clock_offset)
        decoder = Decoder(session, cursor)
        if unread.size > _DECODED_ON_THE_LOOP:
            batch = await asyncio.to_thread(decoder.decode, evidence)
        else:
            batch = decoder.decode(evidence)
        for name in decoder.passed_over:
            await self._mailbox.release(session.tag, name, None)
        if session.is_adopted and status and not batch.has_more:
            batch = await self._follow_conversation(session, status, batch)
        return replace(batch, reports=[await self._completed(session, report) for report in batch.reports])

    async def acknowledge(self, session: Session, batch: Batch) -> None:
        await self._mailbox.forget(session.tag, batch.cursor.get("calls", ()))

    async def activity(self, session: Session, *, may_look: bool) -> Activity | None:
        if status := await self._status(session):
            if not status.is_settled or not (status.is_at_rest or status.status in ("busy", "waiting")):
                return None
            return Activity(
                "idle" if status.is_at_rest else "working" if status.status == "busy" else "waiting",
                status.since_on_our_clock,
            )
        if not may_look:
            return None
        if (screen := await self._terminal(session).look()).has_dialog:
            return Activity("waiting")
        return Activity("working") if screen.is_busy else None if screen.may_be_busy else Activity("idle")

    async def is_busy(self, session: Session) -> bool:
        status = await self._status(session)
        return status.status == "busy" if status else (await self._terminal(session).look()).is_busy

    async def screen(self, session: Session) -> Screen:
        return (await self._terminal(session).look()).for_any_kind()

    def read_screen(self, coloured: str) -> Screen:
        return read_screen(coloured).for_any_kind()

    def reset_time(self, said: str, after: float) -> float | None:
        return reset_named_in(said, after)

    def read_team_news(self, name: str, payload: Mapping[str, Any]) -> tuple[dict[str, Any], str, str] | None:
        return read_team_news(name, payload)

    def as_prompt(self, words: str) -> str:
        return as_prompt(words)

    def read_ask(self, payload: Mapping[str, Any]) -> Ask:
        return read_ask(payload)

    async def deliver(self, session: Session, text: str, progress: Progress) -> bool:
        return await self._terminal(session).submit(text, progress, self._begin_prompt(session))

    async def _begin_prompt(self, session: Session) -> None:
        status, has_transcript = await asyncio.gather(self._status(session), self._has_transcript(session))
        if status and status.is_parked:
            raise Refused(
                f"{session.name}'s conversation was moved to Claude Code's background, where I can't follow it.",
                "Open it at the desk with `claude agents`.",
            )
        if status and status.status == "busy" and not has_transcript:
            # With transcripts turned off, nothing would show what became of it in Claude Code's queue.
            raise Held(Hold.BUSY)
        self._prompted_at[session.tag] = time.time()

    async def deliver_again(self, session: Session, text: str) -> None:
        await self._terminal(session).submit_again(text)

    async def take_back(self, session: Session, text: str) -> bool:
        return await self._terminal(session).take_back(text)

    async def remove_returned(self, session: Session, text: str, seconds: float = 0) -> bool:
        return await self._terminal(session).remove_returned(text, seconds)

    async def pull_back(self, session: Session, text: str) -> bool:
        terminal = self._terminal(session)
        async with terminal.draft_stashed():
            if (screen := await terminal.look()).draft != "" or screen.has_dialog:
                return False
            await terminal.press("Up")
            return await terminal.remove_returned(text, REDRAW_SECONDS)

    async def shows_refusal(self, session: Session, text: str) -> bool:
        """In mid-turn, a hook's refusal is only a passing notice, which quotes as much of the prompt as fits."""
        notice = (await self._terminal(session).look()).above_box.partition("Original prompt: ")[2]
        quoted, ours = essence(notice.partition(" · ")[0]), essence(text)
        return ours.startswith(quoted[:-1]) if quoted.endswith("…") else quoted == ours

    async def is_asking(self, session: Session, request: Request) -> bool | None:
        """Escape ends the hook; Yes shows only in the session's status."""
        if not await self._mailbox.is_waiting(session.tag, request.key):
            return False
        status = await self._status(session)
        if (
            status is None
            or status.status == "waiting"
            or status.since_on_our_clock <= request.asked_at
            or request.hides_dialog
        ):
            return True
        return False if status.is_settled else None

    async def answer(self, session: Session, request: Request, mode: Mode | None = None) -> Outcome:
        # A hook's answer would turn auto mode on even where the settings forbid it.
        if mode is Mode.AUTO and not await self._offers_auto_mode(session):
            mode = None
        outcome = await self._hand_over(session, request, mode)
        if outcome is Outcome.ALWAYS and not await until(partial(is_saved, self._host, request), REDRAW_SECONDS):
            return Outcome.UNSAVED
        return outcome

    async def _offers_auto_mode(self, session: Session) -> bool:
        with contextlib.suppress(ToolUnusable):
            return (await self._terminal(session).look_until(lambda screen: screen.has_dialog, 1)).offers_auto_mode
        return False

    async def _hand_over(self, session: Session, request: Request, mode: Mode | None) -> Outcome:
        assert request.outcome
        has_written, before = await self._watch_transcript(session), await self._status(session)
        was_waiting = await self._mailbox.is_waiting(session.tag, request.key)
        await self._mailbox.release(session.tag, request.key, output := hook_output(request, mode))

        async def has_left_dialog() -> bool:
            if await self._mailbox.is_waiting(session.tag, request.key):
                return False
            shows_dialog = before is not None and before.status == "waiting" and not request.is_background
            return (
                not shows_dialog
                or await self._status(session) not in (before, None)
                or await has_written(HOOK_DECISION)
            )

        if output is None or not was_waiting:
            return request.outcome
        if not await until(has_left_dialog, ANSWER_SECONDS):
            return Outcome.UNSURE
        is_recorded = not (request.is_background or request.hides_dialog) and await self._has_transcript(session)
        if not is_recorded or request.outcome in (Outcome.INTERRUPTED, Outcome.ENDED):
            return request.outcome
        # A key at the terminal can have been first by an instant. Who allowed a call is written only once it has run.
        is_denial = request.outcome is Outcome.DENIED
        signs = (HOOK_DECISION, *DECIDED_BY_KEY, *([CALL_STARTED] if is_denial else []))
        if await until(partial(has_written, *signs), ANSWER_SECONDS if is_denial else _TRANSCRIPT_LAG_SECONDS):
            return request.outcome if await has_written(HOOK_DECISION) else Outcome.ELSEWHERE
        return Outcome.UNSURE if is_denial else request.outcome

    async def interrupt(self, session: Session, *, is_stopping: bool) -> bool | None:
        terminal, has_written = self._terminal(session), await self._watch_transcript(session)
        before = await terminal.look()

        async def shows_stop() -> bool:
            # A queued prompt starts a turn at once, and then only the transcript shows the interruption.
            return await self._is_at_rest(session) or await has_written(INTERRUPTED)

        async def has_stopped() -> bool:
            if await self._status(session) is None:
                return not (await terminal.look_until(lambda now: not now.is_busy and not now.has_dialog)).is_busy
            return await until(shows_stop, REDRAW_SECONDS)

        if is_stopping and await has_stopped():
            return True
        is_idle = await self._is_at_rest(session) if await self._status(session) else not before.may_be_busy
        if is_idle and not before.has_dialog:
            # Two Escapes at an idle prompt would open Rewind.
            await self.stay_stopped(session)
            return None
        return await controls.cancel(terminal, has_stopped)

    async def stay_stopped(self, session: Session) -> None:
        terminal = self._terminal(session)

        async def is_cancelled() -> bool:
            return not (await terminal.look_until(lambda screen: not screen.will_carry_on)).will_carry_on

        if not (await terminal.look()).will_carry_on:
            return
        async with terminal.draft_stashed():
            has_worked = await controls.cancel(terminal, is_cancelled)
        if not has_worked:
            raise ToolUnusable(f"{session.name} is still set to carry on by itself.", "Press Escape at its terminal.")

    async def switch_model(self, session: Session, model: str, progress: Progress) -> str:
        return await controls.switch_model(self._terminal(session), session.name, model, progress)

    async def switch_mode(self, session: Session, mode: Mode) -> None:
        await modes.switch_mode(self._terminal(session), session.name, mode)

    async def press(self, session: Session, key: str) -> Screen:
        screen = await (terminal := self._terminal(session)).look()
        # In an empty box, Left would leave the conversation for the list of sessions.
        if key != "Left" or screen.draft != "" or screen.has_dialog:
            screen = await terminal.press_and_look(key, screen, 1)
        return screen.for_any_kind()

    async def fill_form(self, session: Session, words: str) -> Screen | None:
        screen = await controls.fill_form(self._terminal(session), words)
        return screen.for_any_kind() if screen else None

    async def ask_to_exit(self, session: Session) -> bool:
        return await controls.ask_to_exit(self._terminal(session))

    def pausing_tools(self, session: Session) -> contextlib.AbstractAsyncContextManager[None]:
        return pausing_tools(self._host, self._mailbox.root / session.tag)

    async def leave_note(self, session: Session, note: str) -> None:
        with contextlib.suppress(OSError):
            await self._host.write(self._mailbox.root / session.tag / "note", note)

    async def forget(self, tag: str) -> None:
        self._terminals.pop(tag, None)
        self._prompted_at.pop(tag, None)
        for gate in await self._host.files_in(self._mailbox.root / tag / "gates"):
            await self._mailbox.release(tag, gate.name, None)
        await self._host.remove(self._mailbox.root / tag)

    def _terminal(self, session: Session) -> Terminal:
        if session.pane is None:
            raise ToolUnusable(f"{session.name} has no terminal yet.", "Try again in a moment.")
        return self._terminals.setdefault(session.tag, Terminal(self._tmux, session.pane))

    async def _status(self, session: Session) -> SessionStatus | None:
        return await read_session_status(self._host, session.transcript, session.pid)

    async def _is_at_rest(self, session: Session) -> bool:
        return (status := await self._status(session)) is not None and status.is_at_rest

    async def _has_transcript(self, session: Session) -> bool:
        return session.transcript is not None and await self._host.size(session.transcript) > 0

    async def _watch_transcript(self, session: Session) -> Callable[..., Awaitable[bool]]:
        """Gives a test of whether any of some phrases has been written since this call."""
        path = session.transcript or Path()
        offset = await self._host.size(path)

        async def has_written(*phrases: str) -> bool:
            written = await self._host.read(path, _RECENT_BYTES, offset) or b""
            return any(phrase.encode() in written for phrase in phrases)

        return has_written

    async def _follow_conversation(self, session: Session, status: SessionStatus, batch: Batch) -> Batch:
        """With no hook to say so: `/clear` starts another transcript, and a first prompt shows where it really is."""
        if status.session_id == session.id and await self._has_transcript(session):
            return batch
        transcript = await transcript_of(self._host, status.session_id, str(session.folder))
        if transcript == session.transcript:
            return batch
        started = SessionStarted(time.time(), status.session_id, transcript, session.pid)
        cursor = Cursor(history_until=max(batch.cursor["history_until"], batch.cursor["settled_at"]))
        return Batch([*batch.reports, started], asdict(cursor), has_more=True)

    async def _completed(self, session: Session, report: Report) -> Report:
        """Adds to a request what its hook is not told."""
        if not isinstance(report, Asked):
            return report
        payload = report.payload
        if exact_command(payload) and await self._mailbox.is_waiting(session.tag, report.key):
            with contextlib.suppress(ToolUnusable):
                # No dialog opens while the box holds a draft.
                screen = await self._terminal(session).look_until(lambda now: now.has_dialog or now.draft)
                payload = with_rule_shown(payload, screen)
        return replace(report, payload=await with_diff(self._host, payload))
