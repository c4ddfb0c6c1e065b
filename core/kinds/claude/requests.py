"""Reads what Claude Code asks, and words the answer for the hook that waits for it. No key is ever pressed."""

import asyncio
import difflib
import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any

from core.hosts import Host
from core.kinds.kind import Mode
from core.kinds.request import Action, Ask, Hazard, Option, Outcome, Question, Request, RequestKind, Rule

_ACCEPT_EDITS = {"type": "setMode", "mode": "acceptEdits", "destination": "session"}
_NO_REASON = "The user denied this."
_SKIP = "Skip"
_PLAIN_OF_BASH = ("command", "description", "timeout")
_ACTIONS: dict[str, Action] = {
    "Bash": "run",
    "Monitor": "run",
    "PowerShell": "run",
    "NotebookEdit": "edit",
    "Write": "write",
    "Edit": "edit",
    "Read": "read",
    "WebFetch": "fetch",
    "WebSearch": "search",
}
_SCOPES = {"localSettings": "own project", "projectSettings": "shared project", "userSettings": "user"}
# difflib is quadratic at worst.
_MOST_LINES_COMPARED = 2000


def read_ask(payload: Mapping[str, Any]) -> Ask:
    if "mcp_server_name" in payload:
        return Ask(kind=RequestKind.QUESTION, tool="Elicitation", questions=_form(payload), hides_dialog=True)
    tool, given = str(payload.get("tool_name", "")), _input(payload)
    ask = Ask(
        kind=RequestKind.PERMISSION,
        tool=tool,
        call=call_of(payload),
        is_background=bool(payload.get("agent_id")),
        mode=payload.get("permission_mode"),
    )
    may_go_auto = ask.mode != Mode.AUTO and not ask.is_background
    ask = replace(ask, offers_auto=may_go_auto and tool in ("Bash", "ExitPlanMode"))
    if tool == "AskUserQuestion" and given.get("questions"):
        return replace(ask, kind=RequestKind.QUESTION, questions=tuple(map(_question, given["questions"])))
    if tool == "ExitPlanMode":
        return replace(ask, kind=RequestKind.PLAN, particulars=str(given.get("plan") or ""))
    action, diff = _ACTIONS.get(tool, "use"), payload.get("diff")
    if action == "run" and "command" not in given:
        action = "use"
    named = given.get("file_path") or given.get("notebook_path") or given.get("url") or ""
    target = " ".join(tool.removeprefix("mcp__").replace("_", " ").split()) if action == "use" else str(named)
    if diff is not None:
        shown = f"{target}\n{diff or '(no line changes)'}"
    elif action == "run":
        # The description is the model's own claim about the command, so it is left out.
        others = (f"# {key}: {value}" for key, value in given.items() if value and key not in _PLAIN_OF_BASH)
        shown = "\n".join([target := str(given.get("command", "")), *others])
    else:
        shown = f"{tool} {json.dumps(given, indent=1, ensure_ascii=False)}"
    rules = tuple(map(_rule, payload.get("permission_suggestions") or ()))
    signs = {
        Hazard.UNSANDBOXED: given.get("dangerouslyDisableSandbox"),
        Hazard.UNREADABLE: tool == "PowerShell",
    }
    ask = replace(ask, hazards=tuple(hazard for hazard, is_there in signs.items() if is_there))
    return replace(ask, action=action, target=target, particulars=shown, is_diff=diff is not None, rules=rules)


def call_of(payload: Mapping[str, Any]) -> str:
    """A request has no id of its tool call. A question's or a plan's input changes with the answer."""
    tool = payload.get("tool_name")
    given = None if tool in ("AskUserQuestion", "ExitPlanMode") else payload.get("tool_input")
    return hashlib.sha256(json.dumps([tool, given, payload.get("agent_id")], sort_keys=True).encode()).hexdigest()


def hook_output(request: Request, mode: Mode | None = None) -> str | None:
    """None lets the hook go without a decision."""
    if (found := None if request.hides_dialog else _decision(request)) and mode and found["behavior"] == "allow":
        found["updatedPermissions"] = [*found.get("updatedPermissions", ()), _ACCEPT_EDITS | {"mode": mode}]
    answer = _form_answer(request) if request.hides_dialog else found and {"decision": found}
    event = request.key.partition(".")[0]
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, **answer}}) if answer else None


async def with_diff(host: Host, payload: Mapping[str, Any]) -> Mapping[str, Any]:
    """Adds what a file tool would change, as the file stands now."""
    given = _input(payload)
    if payload.get("tool_name") not in ("Write", "Edit") or not isinstance(path := given.get("file_path"), str):
        return payload
    before = await host.read_text(Path(path))
    old, new = str(given.get("old_string", "")), str(given.get("new_string", ""))
    if payload["tool_name"] == "Write":
        is_unread = before is None and await host.size(Path(path))
        old = "(all that the file holds now: it is too large, or cannot be read)" if is_unread else before or ""
        new = str(given.get("content", ""))
    elif old and before is not None and old in before:
        old, new = before, before.replace(old, new, -1 if given.get("replace_all") else 1)
    return {**payload, "diff": await asyncio.to_thread(_unified, old, new)}


def _input(payload: Mapping[str, Any]) -> Mapping[str, Any]:
    return given if isinstance(given := payload.get("tool_input"), dict) else {}


def _question(asked: Mapping[str, Any]) -> Question:
    options = tuple(Option(option["label"], option.get("description", "")) for option in asked.get("options", ()))
    return Question(asked["question"], options, bool(asked.get("multiSelect")))


def _rule(suggestion: Mapping[str, Any]) -> Rule:
    place = str(suggestion.get("destination", "session"))
    scope = _SCOPES.get(place, place)
    match suggestion:
        case {"type": "addRules", "rules": rules}:
            calls = (one["toolName"] + (f"({one['ruleContent']})" if one.get("ruleContent") else "") for one in rules)
            shell = [str(one["ruleContent"]) for one in rules if one["toolName"] == "Bash" and one.get("ruleContent")]
            prefixes = tuple(one[:-2] for one in shell if one.endswith((" *", ":*")))
            return Rule("calls", tuple(calls), scope, prefixes, tuple(one for one in shell if one[:-2] not in prefixes))
        case {"type": "addDirectories", "directories": folders}:
            return Rule("folders", tuple(folders), scope)
        case {"type": "setMode", "mode": mode}:
            return Rule("mode", (mode,), scope)
    return Rule("calls", (json.dumps(suggestion, ensure_ascii=False),), scope)


def _decision(request: Request) -> dict[str, Any] | None:
    allow: dict[str, Any] = {"behavior": "allow"}
    if is_plan := request.kind is RequestKind.PLAN:
        # A bare allow is ignored for a plan.
        allow["updatedInput"] = _input(request.payload)
    match request.outcome:
        case Outcome.ALLOWED:
            return allow
        case Outcome.ALWAYS:
            rules = [_ACCEPT_EDITS] if is_plan else request.payload.get("permission_suggestions") or []
            return allow | {"updatedPermissions": rules}
        case Outcome.ANSWERED:
            given = {question.text: answer for question, answer in zip(request.questions, request.answers, strict=True)}
            return allow | {"updatedInput": {**_input(request.payload), "answers": given}}
        case Outcome.DENIED:
            return {"behavior": "deny", "message": request.reason or _NO_REASON}
        case Outcome.INTERRUPTED | Outcome.ENDED:
            return {"behavior": "deny", "message": _NO_REASON, "interrupt": True}
    return None


def _form(payload: Mapping[str, Any]) -> tuple[Question, ...]:
    """An MCP server's form, a question for each field. None for one that only the terminal can show."""
    if payload.get("mode", "form") != "form" or not isinstance(schema := payload.get("requested_schema"), dict):
        return ()
    asks, fields = f"{payload['message']} (from {payload['mcp_server_name']})", schema.get("properties") or {}

    def question(name: str, field: Mapping[str, Any]) -> Question:
        labels = [*_choices(field), *([] if name in schema.get("required", ()) else [_SKIP])]
        about = ": ".join(filter(None, [field.get("title") or name.capitalize(), field.get("description")]))
        return Question(
            asks if len(fields) == 1 and not field.get("description") else f"{asks} {about}:",
            tuple(map(Option, labels)),
            several=field.get("type") == "array",
            accepts="options" if _choices(field) else field["type"] if _is_number(field) else "words",
        )

    confirmation = Question(asks, (Option("Accept"), Option("Decline")), accepts="options")
    return tuple(starmap(question, fields.items())) or (confirmation,)


def _form_answer(request: Request) -> dict[str, Any] | None:
    schema = request.payload["requested_schema"]
    fields, required = schema.get("properties") or {}, schema.get("required", ())
    if request.outcome is Outcome.DENIED or (not fields and request.answers == ["Decline"]):
        return {"action": "decline"}
    if request.outcome is Outcome.ANSWERED:
        given = zip(fields, request.answers, strict=False)
        content = {name: _value(fields[name], answer) for name, answer in given if answer != _SKIP or name in required}
        return {"action": "accept", "content": content}
    return {"action": "cancel"} if request.outcome in (Outcome.INTERRUPTED, Outcome.ENDED) else None


def _choices(field: Mapping[str, Any]) -> dict[str, Any]:
    """Values by their labels."""
    if field.get("type") == "boolean":
        return {"Yes": True, "No": False}
    listed = field.get("items", field)
    titled = {
        str(one.get("title", one["const"])): one["const"] for one in listed.get("oneOf") or listed.get("anyOf", ())
    }
    values = listed.get("enum", ())
    return titled or dict(zip(map(str, listed.get("enumNames", values)), values, strict=True))


def _is_number(field: Mapping[str, Any]) -> bool:
    return field.get("type") in ("number", "integer")


def _value(field: Mapping[str, Any], answer: str) -> Any:
    choices = _choices(field)
    if field.get("type") == "array":
        return [value for label, value in choices.items() if f", {label}, " in f", {answer}, "]
    if choices:
        return choices[answer]
    return {"integer": int, "number": float}[field["type"]](answer) if _is_number(field) else answer


def _unified(before: str, after: str) -> str:
    old, new = before.splitlines(), after.splitlines()
    shorter = min(len(old), len(new))
    if shorter > _MOST_LINES_COMPARED:
        head = max(next((n for n in range(shorter) if old[n] != new[n]), shorter) - 3, 0)
        tail = max(next((n for n in range(shorter - head) if old[-1 - n] != new[-1 - n]), shorter - head) - 3, 0)
        old, new = old[head : len(old) - tail], new[head : len(new) - tail]
        if min(len(old), len(new)) > _MOST_LINES_COMPARED:
            return "\n".join([*(f"-{line}" for line in old), *(f"+{line}" for line in new)])
    return "\n".join(list(difflib.unified_diff(old, new, lineterm=""))[2:])
