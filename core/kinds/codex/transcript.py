"""Turns the lines of Codex's transcript into reports. It is written whether or not the service is up."""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from core.kinds import reports
from core.kinds.codex.requests import ASIDE, PLAN
from core.kinds.codex.rpc import Json
from core.kinds.codex.usage import read_failure, read_gauges
from core.kinds.reports import Report

log = logging.getLogger(__name__)
OUR_PROMPT, OUR_ANSWER = "crewcall-prompt-", "crewcall-answer-"
"""They begin the ids of crewcall's messages. A plan, and a question that does not wait, are answered by a message."""
# By the names that crewcall has words for. The first that a script calls stands for it.
_TOOLS = {
    "apply_patch": "Edit",
    "exec_command": "Bash",
    "shell": "Bash",
    "write_stdin": "BashOutput",
    "wait": "BashOutput",
    "view_image": "Read",
    "update_plan": "TodoWrite",
    "request_user_input": "AskUserQuestion",
}
_WRITE_NOTHING = ("Read", "TodoWrite", "AskUserQuestion")


@dataclass
class Turn:
    id: str
    is_for_model: bool = True
    """False for `/compact`, and for a shell command at the desk. Each runs as a turn too."""
    has_prompt: bool = False
    has_acted: bool = False
    is_compacting: bool = False
    compacted: str | None = None
    """The item of its last compaction."""
    plan: str | None = None
    reply: str | None = None
    count: Json | None = None
    """Its last count of tokens."""
    scripts: list[str] = field(default_factory=list)
    """The calls that have returned while their scripts run on, as after a long wait for approval."""


@dataclass
class Cursor:
    pid: int | None = None
    """Of the server. Another one is another launch."""
    launched_at: float = 0
    """Lines up to this time are from before the conversation was resumed. Only their words count."""
    offsets: dict[str, int] = field(default_factory=dict)
    """By transcript, for each conversation that this launch has had."""
    turn: Turn | None = None
    plan: str | None = None
    """The last turn, if that ended with a plan to approve."""
    questions: list[str] = field(default_factory=list)
    """Those that it has asked without waiting, since anything was last typed at the desk."""
    asked: list[str] = field(default_factory=list)
    """The requests that were last reported."""
    calls: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, stored: Json) -> "Cursor":
        turn, offsets = stored.get("turn"), dict(stored.get("offsets", {}))
        return cls(**{**stored, "turn": turn and Turn(**turn), "offsets": offsets})


@dataclass(frozen=True)
class Unprompted(Report):
    """A turn ended with nothing said in it, as when a hook has blocked its prompt."""

    turn: str


def decode(cursor: Cursor, lines: Sequence[bytes]) -> list[Report]:
    """Keeps the cursor's turn up to date."""
    found: list[Report] = []
    for line in lines:
        if b'"event_msg"' not in line[:200] and b"_call" not in line[:300]:
            continue
        try:
            # JSON can carry half a surrogate pair, which SQLite and Telegram refuse.
            entry = json.loads(json.dumps(json.loads(line), ensure_ascii=False).encode(errors="replace"))
            at = datetime.fromisoformat(entry["timestamp"]).timestamp()
            if at > cursor.launched_at:
                found += _read(cursor, at, entry["payload"])
            else:
                found += (one for one in _read(Cursor(), at, entry["payload"]) if isinstance(one, reports.Said))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            log.warning("A line of Codex's transcript could not be read, and is skipped")
    return found


def begin_compacting(turn: Turn, at: float) -> Iterator[Report]:
    if not turn.is_compacting:
        turn.is_compacting = True
        yield reports.Compacting(at, manual=not turn.is_for_model)


def _read(cursor: Cursor, at: float, payload: Json) -> Iterator[Report]:
    turn = cursor.turn or Turn("")
    match payload:
        case {"type": "task_started", "turn_id": str(turn_id)}:
            cursor.turn, cursor.plan = Turn(turn_id, "turn_attribution" in payload), None
        case {"type": "item_completed", "item": item}:
            yield from _read_item(cursor, turn, at, item)
        case {"type": "custom_tool_call" | "function_call", "name": str(name), "call_id": str(call)}:
            called = re.search(r"\btools\.(\w+)", str(payload.get("input", ""))) if name == "exec" else None
            tool, turn.has_acted = _TOOLS.get(name := called[1] if called else name, name), True
            yield reports.Working(at, tool, call=call, can_write=bool(called) or tool not in _WRITE_NOTHING)
        case {"type": "custom_tool_call_output" | "function_call_output", "call_id": str(call)}:
            yield from _read_output(turn, at, call, payload.get("output"))
        case {"type": "token_count", "info": {"last_token_usage": last, "total_token_usage": total}}:
            call = f"{turn.id} {total['total_tokens']}"
            yield reports.TokensUsed(at, call, int(last["input_tokens"]), int(last["output_tokens"]))
            turn.count = payload
            yield reports.GaugesRead(at, read_gauges(payload, at))
        case {"type": "task_complete"}:
            cursor.turn = None
            yield from _read_end(cursor, turn, at, payload)
            if turn.count:
                # A reading that is older than the turn's end is taken for one that is still to come.
                yield reports.GaugesRead(at, read_gauges(turn.count, at))
        case {"type": "turn_aborted"}:
            cursor.turn = None
            yield reports.TurnInterrupted(at)


def _read_output(turn: Turn, at: float, call: str, output: object) -> Iterator[Report]:
    first = output[0].get("text") if isinstance(output, list) and output else output
    opening = first[:30] if isinstance(first, str) else ""
    if opening.startswith("Script running"):
        turn.scripts = [*turn.scripts, call]
        return
    ended = [call]
    if opening.startswith("Script "):
        ended, turn.scripts = [*turn.scripts, call], []
    yield from (reports.ToolFinished(at, one) for one in ended)


def _read_item(cursor: Cursor, turn: Turn, at: float, item: Json) -> Iterator[Report]:
    text = "".join(part.get("text", "") for part in item.get("content") or () if isinstance(part, dict))
    match item["type"]:
        case "UserMessage":
            is_first, turn.has_prompt = not turn.has_prompt, True
            yield reports.Said(at, "user", text, item["id"], None, is_first)
            if not str(item.get("client_id")).startswith((OUR_PROMPT, OUR_ANSWER)):
                cursor.questions = []
            is_answer = str(item.get("client_id")).startswith(OUR_ANSWER)
            yield reports.Working(at) if is_answer else reports.PromptTaken(at, text, True, starts_turn=is_first)
        case "AgentMessage" if text.strip():
            turn.has_acted = True
            # A message to the person in mid-turn is told with the turn's answer, as one reply. So is an answer that
            # the turn went on from, as it does when something was typed at the desk meanwhile.
            if (item.get("delivery") == "async" or item.get("phase") == "final_answer") and not item.get("questions"):
                turn.reply = turn.reply or item["id"]
            reply = turn.reply if item.get("phase") != "commentary" else None
            yield reports.Said(at, "assistant", text.strip(), item["id"], reply or item["id"])
            if questions := item.get("questions"):
                cursor.questions = [*cursor.questions, item["id"]]
                yield reports.Asked(at, item["id"], {"method": ASIDE, "params": {"questions": questions}})
        case "Plan":
            turn.has_acted, turn.plan = True, item["text"].strip()
            yield reports.Said(at, "assistant", item["text"].strip(), item["id"], item["id"])
        case "ContextCompaction":
            yield from begin_compacting(turn, at)
            turn.is_compacting, turn.compacted = False, item["id"]
            yield reports.Compacted(at, manual=not turn.is_for_model)


def _read_end(cursor: Cursor, turn: Turn, at: float, payload: Json) -> Iterator[Report]:
    if error := payload.get("error"):
        failure = read_failure(at, error)
        yield reports.NotCompacted(at, failure.said) if turn.is_compacting and not turn.is_for_model else failure
    elif turn.plan is not None:
        cursor.plan = turn.id
        yield reports.Asked(at, turn.id, {"method": PLAN, "params": {"plan": turn.plan}})
    elif turn.has_prompt or turn.has_acted:
        yield reports.TurnEnded(at, payload.get("last_agent_message"))
    elif turn.is_for_model:
        yield Unprompted(at, turn.id)
