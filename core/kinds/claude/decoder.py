"""Turns Claude Code's hooks, transcript and session file into one ordered series of reports.

A hook says only that something is about to happen: the person's own hooks run beside ours, and can refuse a prompt or
send a finished turn back to work. So a Stop is kept until the transcript or the session file shows the turn over.
"""

import logging
import time
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from core.hosts.mailbox import HookCall
from core.kinds import reports
from core.kinds.claude.launcher import TEAM_HOOKS, explain_exit
from core.kinds.claude.requests import call_of, read_ask
from core.kinds.claude.sessions import SessionStatus
from core.kinds.claude.status_line import read_gauges
from core.kinds.claude.transcript import ReplyComplete, SentBack, StoppedByHook, TurnOver, read_line
from core.kinds.clocks import on_our_clock
from core.kinds.kind import Batch, Session
from core.kinds.launching import EXITED
from core.kinds.reports import Report
from core.kinds.timeline import Unread, take_in_order

log = logging.getLogger(__name__)
_FILE_WRITTEN = {"Edit": "file_path", "MultiEdit": "file_path", "Write": "file_path", "NotebookEdit": "notebook_path"}
# A subagent's own tools are reported too.
_WRITE_NOTHING = (
    *("Read", "Grep", "Glob", "LSP", "WebFetch", "WebSearch", "ToolSearch", "Agent", "Task", "AskUserQuestion"),
    *("TodoWrite", "TaskCreate", "TaskUpdate", "TaskGet", "TaskList", "EnterPlanMode", "ExitPlanMode"),
)
_CLOCK_GRAIN_SECONDS = 0.01
# What neither the transcript nor the session file has shown by then, they never will.
_LAST_SIGN_SECONDS = 3


@dataclass(frozen=True)
class Stop:
    """An answer that ends the turn, unless one of the person's hooks objects."""

    at: float
    text: str | None = None
    background_tasks: int = 0
    prompt_id: str | None = None


@dataclass
class Cursor:
    offset: int = 0
    """In the transcript."""
    calls: list[str] = field(default_factory=list)
    """The hook calls of the last batch, which a crash can leave in the spool."""
    settled_at: float = 0
    """When the last turn ended. Its lines can come later, and then start and end no turn."""
    history_until: float = 0
    """Lines up to this time are from before the conversation was resumed or adopted. Only their words count."""
    turn_began: float | None = None
    """Set from a prompt's line until its turn has ended."""
    stop: Stop | None = None

    @classmethod
    def of(cls, session: Session) -> "Cursor":
        stop = session.cursor.get("stop")
        return cls(**{**session.cursor, "stop": stop and Stop(**stop)})


@dataclass(frozen=True)
class Evidence:
    """Read in this order, so that whatever one of them shows, the hook calls that led to it are here too."""

    status: SessionStatus | None
    unread: Unread
    prompted_at: float = 0
    """When crewcall last submitted something."""
    clock_offset: float = 0


class Decoder:
    def __init__(self, session: Session, cursor: Cursor) -> None:
        self._session = session
        self._cursor = replace(cursor, calls=[])
        self._reports: list[Report] = []
        self.passed_over: list[str] = []
        """Hook calls that will get no answer, and must not be kept waiting."""

    def decode(self, evidence: Evidence) -> Batch:
        cursor, offset = self._cursor, evidence.clock_offset
        has_more = take_in_order(
            evidence.unread, cursor, read_line, self._take_line, self._take_call, self._conversation
        )
        if not has_more:
            now = evidence.status.asked_at if evidence.status else time.time()
            self._take_status(evidence.status, evidence.prompted_at and evidence.prompted_at + offset, now + offset)
        return Batch(on_our_clock(self._reports, offset), asdict(cursor), has_more, is_settling=cursor.stop is not None)

    def _conversation(self) -> tuple[str, Path | None]:
        return self._session.id, self._session.transcript

    def _take_status(self, status: SessionStatus | None, prompted_at: float, now: float) -> None:
        cursor, stop = self._cursor, self._cursor.stop
        if status is None:
            if stop and not cursor.offset and now - stop.at > _LAST_SIGN_SECONDS:
                self._end_turn(stop.at)
        elif status.is_at_rest and stop:
            # A quick turn is over before its prompt's line is written, and only that line says who began it.
            is_source_known = cursor.turn_began or prompted_at > cursor.settled_at or status.is_settled
            if is_source_known and status.since >= stop.at - _CLOCK_GRAIN_SECONDS:
                self._end_turn(status.since)
        elif status.is_at_rest and cursor.turn_began and cursor.turn_began < status.since < now - _LAST_SIGN_SECONDS:
            # Escape before the first word of an answer leaves no other sign.
            cursor.turn_began = None
            self._reports.append(reports.TurnInterrupted(status.since))

    def _take_line(self, report: Report) -> None:
        cursor, is_new = self._cursor, report.at > self._cursor.settled_at
        if report.at <= cursor.history_until and not isinstance(report, reports.Said):
            return
        follows_stop = cursor.stop is not None and report.at >= cursor.stop.at
        match report:
            case ReplyComplete() if is_new and self._session.is_adopted:
                cursor.stop = Stop(report.at)
            case TurnOver() if follows_stop:
                self._end_turn(report.at)
            case TurnOver() if is_new:
                cursor.turn_began = None
            case SentBack() if follows_stop:
                cursor.stop = None
            case reports.TurnFailed() if is_new and self._session.is_adopted:
                self._close_turn(report)
            case reports.TurnInterrupted() if is_new and (follows_stop or cursor.stop is None):
                self._close_turn(report)
            case reports.PromptTaken(starts_turn=True) if is_new:
                if follows_stop:
                    self._end_turn(report.at - _CLOCK_GRAIN_SECONDS)
                is_joining = report.is_typed and cursor.turn_began is not None
                cursor.turn_began = report.at
                self._reports.append(replace(report, starts_turn=not is_joining))
            case reports.PromptTaken():
                self._reports.append(replace(report, starts_turn=False))
            case StoppedByHook():
                self._stopped_by_hook(report)
            case ReplyComplete() | TurnOver() | SentBack() | reports.TurnFailed() | reports.TurnInterrupted():
                pass
            case _:
                self._reports.append(report)

    def _stopped_by_hook(self, stopped: StoppedByHook) -> None:
        taken = [one for one in self._reports if isinstance(one, reports.PromptTaken)]
        if stopped.at_prompt and taken:
            self._reports.remove(taken[-1])
            self._close_turn(reports.PromptRefused(stopped.at, taken[-1].text, stopped.reason))
        else:
            self._close_turn(reports.TurnFailed(stopped.at, "stopped_by_hook", stopped.reason))

    def _take_call(self, call: HookCall) -> None:
        if call.event == EXITED:
            status, _, screen = call.text.partition("\n")
            self._end_turn(call.at)
            self._reports.append(reports.Exited(call.at, status == "0", explain_exit(screen)))
            return
        payload, session = call.payload(), self._session
        try:
            # Another Claude Code, started by this one with the same settings, is not the agent.
            if str(payload["session_id"]) != session.id and session.pid not in (None, call.pid):
                self.passed_over.append(call.name)
            else:
                self._reports += list(self._read_call(call, payload))
        except (LookupError, TypeError, ValueError, AttributeError):
            log.warning("A %s report from %s could not be read, and is skipped", call.event, session.name)
            self.passed_over.append(call.name)

    def _read_call(self, call: HookCall, payload: Mapping[str, Any]) -> Iterator[Report]:
        at, stop, is_main = call.at, self._cursor.stop, not payload.get("agent_id")
        if call.event == "StatusLine":
            if payload["session_id"] == self._session.id:
                yield reports.GaugesRead(at, read_gauges(payload, at))
            return
        if stop and is_main and payload.get("prompt_id", stop.prompt_id) != stop.prompt_id:
            self._end_turn(stop.at)
        has_moved = payload["session_id"] == self._session.id and is_main and call.event not in TEAM_HOOKS
        if call.event == "SessionStart" or (has_moved and self._has_another_transcript(payload)):
            yield self._start_session(call, payload)
        match call.event:
            case "UserPromptSubmit":
                prompt = str(payload["prompt"])
                is_notice = prompt.lstrip().startswith("<task-notification>")
                yield reports.Working(at) if is_notice else reports.PromptSubmitted(at, prompt)
            case "PreToolUse":
                yield _tool_begun(at, payload, is_subagent=not is_main)
            case "PostToolUse" | "PostToolUseFailure":
                yield reports.ToolFinished(at, call_of(payload))
            case "PermissionRequest" | "Elicitation":
                # Reading it also shows whether it can be read.
                if read_ask(payload).questions or call.event == "PermissionRequest":
                    yield reports.Asked(at, call.name, payload)
                else:
                    self.passed_over.append(call.name)
            case "Stop":
                if not payload.get("stop_hook_active"):
                    self._end_turn(stop.at if stop else at)
                said, background = payload.get("last_assistant_message"), payload.get("background_tasks")
                self._cursor.stop = Stop(at, str(said or ""), len(background or ()), payload.get("prompt_id"))
            case "StopFailure":
                said = str(payload.get("last_assistant_message") or "")
                self._close_turn(reports.TurnFailed(at, str(payload.get("error")), said))
            case "PreCompact":
                yield reports.Compacting(at, manual=payload.get("trigger") == "manual")
            case "PostCompact":
                yield reports.Compacted(at, manual=payload.get("trigger") == "manual")
            case event if event in TEAM_HOOKS:
                yield reports.TeamNews(at, event, payload)

    def _has_another_transcript(self, payload: Mapping[str, Any]) -> bool:
        """It follows the agent into a worktree."""
        return self._session.transcript is not None and payload.get("transcript_path") not in (
            None,
            str(self._session.transcript),
        )

    def _start_session(self, call: HookCall, payload: Mapping[str, Any]) -> Report:
        if "\0" in payload["transcript_path"]:
            raise ValueError("The transcript's path is not a path")
        session_id, transcript = str(payload["session_id"]), Path(payload["transcript_path"])
        if session_id != self._session.id:
            self._end_turn(call.at)
            self._cursor.offset, self._cursor.history_until, self._cursor.turn_began = 0, call.at, None
        self._session = replace(self._session, id=session_id, transcript=transcript, pid=call.pid)
        return reports.SessionStarted(call.at, session_id, transcript, call.pid)

    def _end_turn(self, at: float) -> None:
        if stop := self._cursor.stop:
            self._close_turn(reports.TurnEnded(stop.at, stop.text, stop.background_tasks))
            self._cursor.settled_at = max(self._cursor.settled_at, at)

    def _close_turn(self, report: Report) -> None:
        self._cursor.stop = self._cursor.turn_began = None
        self._cursor.settled_at = max(self._cursor.settled_at, report.at)
        self._reports.append(report)


def _tool_begun(at: float, payload: Mapping[str, Any], *, is_subagent: bool) -> reports.Working:
    tool, given = str(payload["tool_name"]), payload.get("tool_input")
    file = given.get(_FILE_WRITTEN.get(tool)) if isinstance(given, dict) else None
    named = file if isinstance(file, str) and file.startswith("/") and "\0" not in file else None
    return reports.Working(at, tool, is_subagent, call_of(payload), tool not in _WRITE_NOTHING, named)
