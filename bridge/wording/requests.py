"""Says what a request would really do, with nothing left out and nothing hidden."""

import json
import unicodedata
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from bridge.wording.phrases import clipped, listed
from core.kinds.request import Request, RequestKind

_PLACES = {
    "session": "for this session",
    "localSettings": "saved for you in this project",
    "projectSettings": "saved in the project's shared settings",
    "userSettings": "saved for all your projects",
}
_MODES = {"acceptEdits": "accept all edits", "bypassPermissions": "never ask again", "auto": "switch to auto mode"}


def wish(request: Request) -> str:
    """Follows "wants to", or "let Alex"."""
    file = clipped(PurePath(str(request.input.get("file_path") or "a file")).name, 4, 60)
    if request.kind is RequestKind.PLAN:
        return "go ahead with a plan"
    wishes = {
        "Bash": "run a command",
        "Write": f"write {file}",
        "Edit": f"edit {file}",
        "Read": f"read {file}",
        "WebFetch": "fetch a web page",
        "WebSearch": "search the web",
    }
    return wishes.get(request.tool, f"use {clipped(request.tool.removeprefix('mcp__').replace('_', ' '), 6, 60)}")


def spoken_wish(request: Request) -> str:
    """Names the command itself, for someone who approves without looking."""
    if request.tool != "Bash":
        return wish(request)
    command = _visible(str(request.input.get("command", "")))
    opening = clipped(command, 10, 80)
    return f"run “{opening}”" if opening == command.strip() else f"run a command that starts “{opening}”"


def particulars(request: Request) -> str:
    given = dict(request.input)
    if request.kind is RequestKind.PLAN:
        return str(given.get("plan") or "The plan is not in the request. Ask for the screen to see it.")
    if request.diff is not None:
        return _visible(f"{given['file_path']}\n{request.diff or '(no line changes)'}")
    if request.tool == "Bash":
        # The description is the model's own claim about the command, so it is left out.
        others = {
            key: value for key, value in given.items() if key not in ("command", "description", "timeout") and value
        }
        return _visible(
            "\n".join([str(given.get("command", "")), *(f"# {key}: {value}" for key, value in others.items())])
        )
    return _visible(f"{request.tool} {json.dumps(given, indent=1, ensure_ascii=False)}")


def rule(suggestion: Mapping[str, Any]) -> str:
    match suggestion:
        case {"type": "addRules", "rules": rules}:
            said = listed(
                [
                    f"{one['toolName']}({one['ruleContent']})" if one.get("ruleContent") else one["toolName"]
                    for one in rules
                ]
            )
        case {"type": "addDirectories", "directories": folders}:
            said = f"access to {listed(folders)}"
        case {"type": "setMode", "mode": mode}:
            said = _MODES.get(mode, f"{mode} mode")
        case _:
            said = json.dumps(suggestion, ensure_ascii=False)
    return _visible(said)


def rule_and_place(suggestion: Mapping[str, Any]) -> str:
    place = str(suggestion.get("destination", "session"))
    return f"{rule(suggestion)} ({_PLACES.get(place, place)})"


def _visible(text: str) -> str:
    """Control and direction characters could hide part of a command from the person who approves it."""
    return "".join(
        character.encode("unicode_escape").decode()
        if character not in "\n\t" and unicodedata.category(character) in ("Cc", "Cf")
        else character
        for character in text
    )
