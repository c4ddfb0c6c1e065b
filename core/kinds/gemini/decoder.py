"""Turns Gemini CLI's hooks, transcript and screen into one ordered series of reports.

Its hooks have no ids, and none fires for Escape or a refusal. So a turn is over once the screen shows that, and a
request is reported once its dialog is on the screen, since only then can it be answered.
"""

import hashlib
import json
import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from core.hosts.mailbox import HookCall
from core.kinds import reports
from core.kinds.clocks import on_our_clock
from core.kinds.gauges import Context, Gauges
from core.kinds.gemini.installation import explain_exit
from core.kinds.gemini.requests import is_shown, read_ask
from core.kinds.gemini.screen import Dialog, Screen
from core.kinds.gemini.transcript import CANCELLED, Line, read_error, read_line
from core.kinds.kind import Batch, Session, essence
from core.kinds.launching import EXITED
from core.kinds.reports import Report
from core.kinds.timeline import Unread, take_in_order

log = logging.getLogger(__name__)
CONTEXT_WINDOW = 1_048_576
# Idle this long with no word of the turn's end, there will be none. Drawing a huge prompt freezes the screen as it was.
_LAST_SIGN_SECONDS = 60
_DUE_SECONDS = 10
# The calls of one reply are prepared side by side, so a later one's dialog can show until the first one's is ready.
_OUT_OF_TURN_SECONDS = 2
_BY_A_HOOK = ("Agent execution blocked: ", "Agent execution stopped: ")
# Tools are reported under the names that Claude Code has for them.
_TOOLS = {
    "run_shell_command": "Bash",
    "write_file": "Write",
    "replace": "Edit",
    "invoke_agent": "Agent",
    "read_file": "Read",
    "read_many_files": "Read",
    "list_directory": "LS",
    "glob": "Glob",
    "grep_search": "Grep",
    "web_fetch": "WebFetch",
    "google_web_search": "WebSearch",
    "write_todos": "TodoWrite",
    "ask_user": "AskUserQuestion",
    "activate_skill": "Skill",
    "update_topic": "TodoWrite",
    "enter_plan_mode": "EnterPlanMode",
    "exit_plan_mode": "ExitPlanMode",
}


@dataclass
class Turn:
    began: float
    prompt: str | None = None
    """Until the transcript has it."""
    is_compression: bool = False
    has_summary: bool = False
    is_sent_back: bool = False
    """By one of the person's hooks, whose reason then comes as a prompt."""
    stopped_at: float | None = None
    idle_since: float | None = None
    error: str = ""
    limit: str = ""
    tools: list[dict[str, Any]] = field(default_factory=list)
    """Those that have begun, and whose requests would not show all their input."""
    waiting: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Requests whose dialogs have not been seen yet, by key."""
    waiting_since: float = 0
    notified_at: float = 0
    asking: str | None = None
    asked: dict[str, Any] = field(default_factory=dict)

    def is_asking_in(self, dialog: Dialog) -> bool:
        """Two requests of one reply can look alike. Then only their position tells them apart."""
        has_double = any(is_shown(other, dialog) for other in self.waiting.values())
        is_in_place = dialog.position == self.asked.get("position")
        return self.asking is not None and is_shown(self.asked, dialog) and (is_in_place or not has_double)


@dataclass
class Cursor:
    offset: int = 0
    """In the transcript."""
    calls: list[str] = field(default_factory=list)
    """The hook calls of the last batch, which a crash can leave in the spool."""
    tokens: int | None = None
    turn: Turn | None = None

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "Cursor":
        copy = json.loads(json.dumps(stored))
        return cls(**{**copy, "turn": copy.get("turn") and Turn(**copy["turn"])})


@dataclass(frozen=True)
class Evidence:
    """Read in this order, so that whatever one of them shows, the hook calls that led to it are here too."""

    screen: Screen | None
    looked_at: float
    """By the host's clock."""
    unread: Unread
    is_running: bool = True
    """The process that the session names. Gemini restarts itself after some settings have changed."""
    meant: Mapping[str, str] = field(default_factory=dict)
    """The prompt that was typed in another form, by the essence of that form."""
    clock_offset: float = 0


class Decoder:
    def __init__(self, session: Session, cursor: Cursor, evidence: Evidence, chats: Path) -> None:
        """`chats` is where transcripts really are. Hooks name them through the agent's own home, which ends with it."""
        self._session = session
        self._cursor = replace(cursor, calls=[])
        self._evidence = evidence
        self._chats = chats
        self._is_running = evidence.is_running
        self._reports: list[Report] = []

    def decode(self) -> Batch:
        cursor, evidence = self._cursor, self._evidence
        has_more = take_in_order(
            evidence.unread, cursor, read_line, self._take_line, self._take_call, lambda: self._session.transcript
        )
        if cursor.turn and cursor.calls:
            cursor.turn.idle_since = None
        # A screen is of use only if no hook has run since.
        elif cursor.turn and evidence.screen and not has_more:
            self._take_screen(cursor.turn, evidence.screen, evidence.looked_at)
        turn = cursor.turn
        is_dialog_due = turn and turn.waiting and not turn.asking
        is_settling = turn is not None and bool(
            turn.stopped_at
            or (turn.prompt and evidence.looked_at < turn.began + _DUE_SECONDS)
            or (is_dialog_due and evidence.looked_at < turn.waiting_since + _DUE_SECONDS)
        )
        return Batch(on_our_clock(self._reports, evidence.clock_offset), asdict(cursor), has_more, is_settling)

    def _take_screen(self, turn: Turn, screen: Screen, at: float) -> None:
        if screen.is_unclear:
            return
        turn.limit = screen.limit or turn.limit
        if turn.asking and not (screen.dialog and turn.is_asking_in(screen.dialog)):
            if screen.dialog and 0 < _place(screen.dialog.position) < _place(turn.asked["position"]):
                # It was not answered, and will be shown again.
                turn.waiting[f"{turn.asking} again"] = {part: turn.asked[part] for part in ("details", "input")}
            turn.asking, turn.asked, turn.waiting_since = None, {}, at
        may_be_overtaken = at < turn.notified_at + _OUT_OF_TURN_SECONDS
        if screen.dialog and not turn.asking and not (may_be_overtaken and _place(screen.dialog.position) > 1):
            self._ask(turn, screen.dialog, at)
        turn.idle_since = (turn.idle_since or at) if screen.is_idle else None
        if turn.stopped_at and (screen.is_idle or screen.dialog):
            self._end_turn(turn.stopped_at)
        elif turn.idle_since and at - turn.idle_since > _LAST_SIGN_SECONDS:
            self._end_turn(at)

    def _ask(self, turn: Turn, dialog: Dialog, at: float) -> None:
        fitting = {key: payload for key, payload in turn.waiting.items() if is_shown(payload, dialog)}
        # If the dialog fits requests that differ, none is reported, and the person is shown the screen.
        if len({json.dumps(payload) for payload in fitting.values()}) == 1:
            turn.asking = next(iter(fitting))
            turn.asked = turn.waiting.pop(turn.asking) | {"position": dialog.position, "options": list(dialog.options)}
            self._reports.append(reports.Asked(at, turn.asking, turn.asked))

    def _take_line(self, line: Line) -> None:
        """Outside a turn, Gemini writes only notes of its own and copies of earlier messages."""
        if (turn := self._cursor.turn) is None or line.at < turn.began - 1:
            return
        if turn.is_compression:
            self._take_compression_line(turn, line)
        elif line.type == "user" and turn.prompt and _begins(turn.prompt, self._as_meant(line.text)):
            self._reports.append(reports.PromptTaken(line.at, turn.prompt, is_typed=True, starts_turn=True))
            self._reports.append(reports.Said(line.at, "user", turn.prompt, line.id, None, starts_turn=True))
            turn.prompt = None
        elif line.type == "gemini":
            self._take_reply(turn, line)
        elif line.type == "error":
            turn.error = line.text
        elif line.type == "info" and line.text == CANCELLED:
            self._cursor.turn = None
            self._reports.append(reports.TurnInterrupted(line.at))
        elif line.type in ("info", "warning") and line.text.startswith(_BY_A_HOOK):
            self._take_hooks_word(turn, line)

    def _take_reply(self, turn: Turn, line: Line) -> None:
        turn.error = ""
        if line.text.strip():
            self._reports.append(reports.Said(line.at, "assistant", line.text.strip(), line.id, line.id))
        if line.tokens:
            self._cursor.tokens = line.tokens[0]
            self._reports += [reports.TokensUsed(line.at, line.id, *line.tokens), self._gauges(line.at)]

    def _take_compression_line(self, turn: Turn, line: Line) -> None:
        if line.type == "user":
            turn.has_summary = True
        elif line.type == "error" or (line.type == "info" and not line.text):
            turn.error = line.text
            self._end_turn(line.at)

    def _take_hooks_word(self, turn: Turn, line: Line) -> None:
        reason = line.text.partition(": ")[2]
        if turn.prompt:
            self._cursor.turn = None
            self._reports.append(reports.PromptRefused(line.at, turn.prompt, reason))
        elif line.text.startswith(_BY_A_HOOK[0]):
            turn.stopped_at, turn.is_sent_back = None, True
        else:
            self._cursor.turn = None
            self._reports.append(reports.TurnFailed(line.at, "stopped_by_hook", reason))

    def _take_call(self, call: HookCall) -> None:
        if call.event == EXITED:
            status, _, screen = call.text.partition("\n")
            self._leave_turn()
            self._reports.append(reports.Exited(call.at, status == "0", explain_exit(screen)))
        # Another Gemini, started by this one, has the same hooks and is not the agent.
        elif self._session.pid in (None, call.pid) or (call.event == "SessionStart" and not self._is_running):
            try:
                self._read_call(call, call.payload())
            except (LookupError, TypeError, ValueError, AttributeError):
                log.warning("A %s report from %s could not be read, and is skipped", call.event, self._session.name)

    def _read_call(self, call: HookCall, payload: Mapping[str, Any]) -> None:
        at, turn = call.at, self._cursor.turn
        if call.event == "SessionStart":
            self._leave_turn()
            self._start_session(call, payload)
        elif call.event == "UserPromptSubmit":
            if self._transcript_of(payload) != self._session.transcript:
                self._start_session(call, payload)
            if turn and turn.is_sent_back:
                turn.is_sent_back = False
                return
            self._leave_turn()
            prompt = self._as_meant(str(payload["prompt"]).partition("\n--- Content from referenced files")[0])
            self._cursor.turn = Turn(at, prompt)
            self._reports.append(reports.PromptSubmitted(at, prompt))
        elif call.event == "PreCompress" and payload["trigger"] == "manual":
            self._leave_turn()
            self._cursor.turn = Turn(at, is_compression=True)
            self._reports.append(reports.Compacting(at, manual=True))
        elif call.event == "AfterTool":
            self._reports.append(reports.ToolFinished(at, _call_of(payload)))
            if turn:
                turn.tools = [tool for tool in turn.tools if _call_of(tool) != _call_of(payload)]
        elif turn and call.event == "AfterAgent":
            turn.stopped_at = at
        elif call.event in ("PreToolUse", "Notification"):
            # A slash command can run a tool with no prompt.
            turn = self._cursor.turn = turn or Turn(at)
            turn.stopped_at = None
            (self._tool_begun if call.event == "PreToolUse" else self._notified)(turn, call, payload)

    def _tool_begun(self, turn: Turn, call: HookCall, payload: Mapping[str, Any]) -> None:
        name, given = str(payload["tool_name"]), dict(payload["tool_input"])
        tool = _TOOLS.get(name, name)
        file = given.get("file_path") if tool in ("Write", "Edit") else None
        path = str(self._session.folder / file) if isinstance(file, str) and "\0" not in file else None
        can_write = tool in ("Bash", "Write", "Edit", "Agent") or name not in _TOOLS
        self._reports.append(reports.Working(call.at, tool, False, _call_of(payload), can_write, path))
        if name in ("run_shell_command", "ask_user", "exit_plan_mode") or "mcp_context" in payload:
            turn.tools.append({"tool_name": name, "tool_input": given, "mcp": payload.get("mcp_context") or {}})

    def _notified(self, turn: Turn, call: HookCall, payload: Mapping[str, Any]) -> None:
        details = {key: value for key, value in payload["details"].items() if not key.endswith("Content")}
        # Which of several calls it is about, only the dialog can tell.
        inputs = [tool["tool_input"] for tool in turn.tools if _is_about(details, tool)]
        if details["type"] not in ("edit", "info") and not inputs:
            return
        if details["type"] == "exit_plan_mode":
            inputs = inputs[-1:]
        elif details["type"] == "exec":
            inputs = [{"dir_path": given.get("dir_path")} for given in inputs]
        inputs = [given for number, given in enumerate(inputs) if given not in inputs[:number]]
        for number, given in enumerate(inputs or [{}]):
            request = {"details": details, "input": given}
            # Reading it also shows whether it can be read.
            read_ask(request)
            if turn.asking and all(turn.asked[part] == request[part] for part in request) and len(inputs) < 2:
                # It is asked again, so an answer to the first must not reach it.
                turn.asking, turn.asked = None, {}
            turn.waiting[f"{call.identity} {number}"], turn.waiting_since = request, call.at
        turn.notified_at = call.at

    def _start_session(self, call: HookCall, payload: Mapping[str, Any]) -> None:
        session, session_id, transcript = self._session, str(payload["session_id"]), self._transcript_of(payload)
        if payload.get("source") == "resume" and session_id == session.id and session.transcript:
            # This hook then names a file that is never written.
            transcript = session.transcript
        if transcript != session.transcript:
            self._cursor.offset, self._cursor.tokens = 0, None
        self._session, self._is_running = replace(session, id=session_id, transcript=transcript, pid=call.pid), True
        self._reports.append(reports.SessionStarted(call.at, session_id, transcript, call.pid))

    def _transcript_of(self, payload: Mapping[str, Any]) -> Path:
        _, found, inside = str(payload["transcript_path"]).rpartition("/.gemini/tmp/")
        if "\0" in inside:
            raise ValueError("The transcript's path is not a path")
        return self._chats / inside if found else Path(inside)

    def _as_meant(self, typed: str) -> str:
        return self._evidence.meant.get(essence(typed), typed) if self._evidence.meant else typed

    def _leave_turn(self) -> None:
        if (turn := self._cursor.turn) and turn.stopped_at:
            self._end_turn(turn.stopped_at)
        self._cursor.turn = None

    def _end_turn(self, at: float) -> None:
        turn, self._cursor.turn = self._cursor.turn, None
        assert turn
        if turn.is_compression and turn.has_summary:
            self._cursor.tokens = None
            self._reports.append(reports.Compacted(at, manual=True))
        elif turn.is_compression:
            self._reports.append(reports.NotCompacted(at, turn.error or "Gemini CLI could not make it any shorter."))
        elif turn.error:
            sort, said = read_error(turn.error)
            self._reports.append(reports.TurnFailed(at, *(("rate_limit", turn.limit) if turn.limit else (sort, said))))
        elif turn.prompt and not turn.stopped_at:
            reason = "Gemini CLI did not send it to the model. Its screen may say why."
            self._reports.append(reports.TurnFailed(at, "unknown", reason))
        else:
            # AfterAgent's copy of the answer repeats parts of it.
            self._reports.append(reports.TurnEnded(at, None))
        self._reports.append(self._gauges(max(at, self._evidence.looked_at)))

    def _gauges(self, at: float) -> Report:
        used = self._cursor.tokens and min(self._cursor.tokens, CONTEXT_WINDOW)
        context = Context(round(100 * used / CONTEXT_WINDOW), CONTEXT_WINDOW - used) if used else None
        return reports.GaugesRead(at, Gauges(at, context))


def _place(position: str) -> int:
    """The 1 of `1 of 2`, or 0 for a request that came alone."""
    return int(position.partition(" ")[0] or 0)


def _begins(prompt: str, written: str) -> bool:
    return essence(prompt).startswith(essence(written)) or essence(written).startswith(essence(prompt))


def _call_of(payload: Mapping[str, Any]) -> str:
    return hashlib.sha256(
        json.dumps([payload["tool_name"], payload["tool_input"]], sort_keys=True).encode()
    ).hexdigest()


def _is_about(details: Mapping[str, Any], tool: Mapping[str, Any]) -> bool:
    match details["type"]:
        case "exec":
            return bool(tool["tool_input"].get("command") == details["command"])
        case "mcp":
            named = tool["mcp"].get("server_name"), tool["mcp"].get("tool_name")
            return named == (details["serverName"], details["toolName"])
    return bool(tool["tool_name"] == details["type"])
