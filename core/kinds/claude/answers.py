"""Answers Claude Code's requests through the hook that waits for each. No key is ever pressed."""

from typing import Any

from core.kinds.claude.forms import filled_in
from core.kinds.request import Outcome, Request, RequestKind

_ACCEPT_EDITS = {"type": "setMode", "mode": "acceptEdits", "destination": "session"}
_NO_REASON = "The user denied this."


def hook_output(request: Request) -> dict[str, Any] | None:
    """None lets the hook go without a decision."""
    if request.is_form:
        if request.outcome is Outcome.ANSWERED:
            return filled_in(request.payload, request.answers)
        action = {Outcome.DENIED: "decline", Outcome.INTERRUPTED: "cancel", Outcome.ENDED: "cancel"}
        return {"action": action[request.outcome]} if request.outcome in action else None
    decision = _decision(request)
    return decision and {"decision": decision}


def _decision(request: Request) -> dict[str, Any] | None:
    allow: dict[str, Any] = {"behavior": "allow"}
    if request.kind is RequestKind.PLAN:
        # A bare allow is ignored for a plan.
        allow["updatedInput"] = request.input
    match request.outcome:
        case Outcome.ALLOWED:
            return allow
        case Outcome.ALWAYS:
            rules = [_ACCEPT_EDITS] if request.kind is RequestKind.PLAN else request.suggestions
            return allow | {"updatedPermissions": rules}
        case Outcome.ANSWERED:
            given = {question.text: answer for question, answer in zip(request.questions, request.answers, strict=True)}
            return allow | {"updatedInput": {**request.input, "answers": given}}
        case Outcome.DENIED:
            return {"behavior": "deny", "message": request.reason or _NO_REASON}
        case Outcome.INTERRUPTED | Outcome.ENDED:
            return {"behavior": "deny", "message": _NO_REASON, "interrupt": True}
    return None
