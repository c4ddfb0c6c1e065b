"""Reads the lines of Claude Code's JSONL transcript."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from core.kinds import reports
from core.kinds.reports import Report

_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError)
_REFUSAL = re.compile(r"(?P<blocked>UserPromptSubmit operation blocked) by hook:?|Operation stopped by hook:?")
_COMMAND = re.compile(r"<command-name>(.*?)</command-name>(?:.*?<command-args>(.*?)</command-args>)?", re.DOTALL)
INTERRUPTED = "[Request interrupted by user"
HOOK_DECISION = "hook_permission_decision"
# A call that was allowed or refused by key. For one that takes long, only its start shows.
DECIDED_BY_KEY = ('"source":"user_', '"toolDenialKind":"user-rejected"')
CALL_STARTED = '"type":"call-started"'


@dataclass(frozen=True)
class ReplyComplete(Report):
    """The model has ended a reply itself, and not to call a tool. A Stop hook may still send it back to work."""


@dataclass(frozen=True)
class SentBack(Report):
    """By a Stop hook."""


@dataclass(frozen=True)
class StoppedByHook(Report):
    """One answered `continue: false`, which ends the turn with no Stop."""

    reason: str
    at_prompt: bool
    """The model had not been asked yet. The prompt stays in the transcript all the same."""


@dataclass(frozen=True)
class TurnOver(Report):
    """Written after the last Stop hook."""


def read_line(line: bytes) -> list[Report]:
    """Nothing for bookkeeping, tools' results, and anything unknown or damaged."""
    try:
        record = json.loads(line)
        if record.get("isSidechain") or record.get("isCompactSummary"):
            return []
        return list(_reports(record, datetime.fromisoformat(record["timestamp"]).timestamp(), line))
    except _MALFORMED:
        return []


def input_tokens(usage: Mapping[str, Any]) -> int:
    return sum(int(usage.get(f"{kind}input_tokens") or 0) for kind in ("", "cache_creation_", "cache_read_"))


def _reports(record: dict[str, Any], at: float, line: bytes) -> Iterator[Report]:
    identity = hashlib.sha256(str(record["uuid"]).encode() if "uuid" in record else line).hexdigest()
    match record:
        case {"type": "assistant", "isApiErrorMessage": True, "message": message}:
            yield reports.TurnFailed(at, str(record.get("error")), _text(message["content"]))
        case {"type": "assistant", "message": message} if message.get("model") != "<synthetic>":
            if (text := _text(message["content"])) and not record.get("isMeta"):
                yield reports.Said(at, "assistant", text, identity, str(message["id"]))
            if usage := message.get("usage"):
                yield reports.TokensUsed(at, str(message["id"]), input_tokens(usage), int(usage["output_tokens"]))
            if message.get("stop_reason") not in (None, "tool_use"):
                yield ReplyComplete(at)
        case {"type": "user", "origin": {"kind": source}, "message": message}:
            yield from _prompt(at, _text(message["content"]), identity, source, starts_turn=True)
        case {"type": "attachment", "attachment": {"type": "queued_command", "origin": {"kind": source}} as queued}:
            yield from _prompt(at, _text(queued["prompt"]), identity, source, starts_turn=False)
        case {"type": "user", "message": message}:
            text = _text(message["content"])
            if text.startswith(INTERRUPTED):
                yield reports.TurnInterrupted(at)
            elif text.startswith("Stop hook feedback"):
                yield SentBack(at)
            elif "turnOrigin" in record or text.startswith(("<command-", "<bash-input>")):
                is_typed = record.get("turnOrigin", "human") == "human"
                yield reports.PromptTaken(at, _as_typed(text), is_typed, starts_turn="turnOrigin" in record)
        case {"type": "attachment", "attachment": {"type": kind}} if kind == HOOK_DECISION:
            yield reports.DecidedByHook(at)
        case {"type": "attachment", "attachment": {"type": "hook_additional_context", "hookEvent": "Stop"}}:
            yield SentBack(at)
        case {"type": "attachment", "attachment": {"type": "hook_stopped_continuation"} as stopped}:
            if stopped.get("hookEvent") != "Stop":
                yield StoppedByHook(at, _text(stopped.get("message", "")), at_prompt=False)
        case {"type": "queue-operation", "operation": "enqueue", "content": content}:
            yield reports.PromptQueued(at, _text(content))
        case {"type": "queue-operation", "operation": "popAll" | "popOne", "content": content}:
            yield reports.PromptPulledBack(at, _text(content))
        case {"type": "system", "subtype": "turn_duration"}:
            yield TurnOver(at)
        case {"type": "system", "commandRun": {"command": "compact"}, "content": said} if "Compacted" not in said:
            yield reports.NotCompacted(at, re.sub(r"</?local-command-\w+>", "", _text(said)))
        case {"type": "system", "content": str(content)} if found := _REFUSAL.match(content):
            reason, _, prompt = _text(content[found.end() :]).partition("Original prompt: ")
            reason = _text(record.get("promptSubmitEnding", {}).get("ending", {}).get("reason") or reason)
            yield reports.PromptRefused(at, prompt, reason) if found["blocked"] else StoppedByHook(at, reason, True)


def _prompt(at: float, text: str, identity: str, source: object, *, starts_turn: bool) -> Iterator[Report]:
    if (text := _as_typed(text)) and source == "human":
        yield reports.Said(at, "user", text, identity, None, starts_turn)
    yield reports.PromptTaken(at, text, source == "human", starts_turn)


def _as_typed(text: str) -> str:
    found = _COMMAND.search(text) if text.startswith("<command-") else None
    return f"{found[1]} {found[2] or ''}".strip() if found else text


def _text(content: Any) -> str:
    if not isinstance(content, str):
        content = "\n\n".join(block["text"] for block in content if block.get("type") == "text")
    # JSON can carry half a surrogate pair, which SQLite and Telegram refuse.
    return str(content.encode(errors="replace").decode().strip())
