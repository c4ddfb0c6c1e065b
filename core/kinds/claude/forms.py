"""The forms with which an MCP server asks for input, as questions that a phone can answer."""

from collections.abc import Mapping, Sequence
from typing import Any

SKIP = "Skip"
_GO_ON = {"Accept": True, "Decline": False}


def as_questions(payload: Mapping[str, Any]) -> dict[str, Any] | None:
    """In the shape of Claude Code's own questions. None for a form that only the terminal can show."""
    schema = payload.get("requested_schema")
    if payload.get("mode", "form") != "form" or not isinstance(schema, dict):
        return None
    asks = f"{payload['message']} (from {payload['mcp_server_name']})"
    questions, fields = [], schema.get("properties") or {}
    for name, field in fields.items():
        choices = _choices(field)
        labels = [*choices, *([] if name in schema.get("required", ()) else [SKIP])]
        about = ": ".join(filter(None, [field.get("title") or name.capitalize(), field.get("description")]))
        questions.append(
            {
                "question": asks if len(fields) == 1 and not field.get("description") else f"{asks} {about}:",
                "options": [{"label": label} for label in labels],
                "multiSelect": field.get("type") == "array",
                "accepts": "options" if choices else field.get("type") if _is_number(field) else "words",
            }
        )
    confirmation = {"question": asks, "options": [{"label": label} for label in _GO_ON], "accepts": "options"}
    return {**payload, "tool_name": "AskUserQuestion", "tool_input": {"questions": questions or [confirmation]}}


def filled_in(payload: Mapping[str, Any], answers: Sequence[str]) -> dict[str, Any]:
    """The Elicitation hook's decision."""
    schema = payload["requested_schema"]
    if not (fields := schema.get("properties")):
        return {"action": "accept", "content": {}} if _GO_ON[answers[0]] else {"action": "decline"}
    given = zip(fields.items(), answers, strict=True)
    required = schema.get("required", ())
    content = {name: _value(field, answer) for (name, field), answer in given if answer != SKIP or name in required}
    return {"action": "accept", "content": content}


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
