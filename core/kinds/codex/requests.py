"""Reads what Codex asks, and words the answer. No key is ever pressed, and no rule is saved in the person's files."""

import json
import re
import shlex
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from core.kinds.codex.rpc import Json
from core.kinds.request import Ask, Hazard, Option, Outcome, Question, Request, RequestKind, Rule

COMMAND = "item/commandExecution/requestApproval"
PATCH = "item/fileChange/requestApproval"
QUESTIONS = "item/tool/requestUserInput"
ACCESS = "item/permissions/requestApproval"
FORM = "mcpServer/elicitation/request"
# These two are no requests of the server's. The model goes on after asking an aside, and a plan ends its turn.
ASIDE, PLAN = "aside", "plan"
_SHELL = re.compile(r"(?:/usr(?:/local)?|/opt/homebrew)?/bin/(?:ba|z|da)?sh")
_DECISIONS = {Outcome.ALLOWED: "accept", Outcome.ALWAYS: "acceptForSession", Outcome.DENIED: "decline"}


def can_be_answered(message: Json) -> bool:
    """The rest is left to the terminal, where it shows as a dialog."""
    params = message["params"]
    if message["method"] == FORM:
        return params.get("mode") == "form" and not params["requestedSchema"].get("properties")
    if message["method"] == QUESTIONS:
        return bool(params["questions"]) and not any(question.get("isSecret") for question in params["questions"])
    return message["method"] in (COMMAND, PATCH, ACCESS)


def read_ask(payload: Mapping[str, Any]) -> Ask:
    method, params = payload["method"], payload["params"]
    ask = Ask(
        kind=RequestKind.PERMISSION,
        tool=method,
        call=params.get("itemId") or method,
        is_background=bool(payload.get("is_background")),
    )
    if method == PLAN:
        return replace(ask, kind=RequestKind.PLAN, particulars=params["plan"])
    if method == ASIDE:
        asked = (Question(one["title"], tuple(map(Option, one.get("options") or ()))) for one in params["questions"])
        return replace(ask, kind=RequestKind.QUESTION, questions=tuple(asked), is_background=True)
    if method == QUESTIONS:
        return replace(ask, kind=RequestKind.QUESTION, questions=tuple(map(_question, params["questions"])))
    if method == COMMAND:
        ask = _command(ask, params, PurePath(payload["folder"]))
    elif method == PATCH:
        ask = _patch(ask, params, payload.get("changes"))
    elif method == FORM:
        named = re.search(r'tool "([^"]+)"', params["message"])
        target = " ".join(f"{params['serverName']} {named[1] if named else ''}".replace("_", " ").split())
        given = (params.get("_meta") or {}).get("tool_params")
        ask = replace(ask, target=target, particulars=f"{params['message']}\n{_shown(given) if given else ''}".strip())
    else:
        shown = _shown(params["permissions"])
        ask = replace(ask, target="more access", particulars=shown, hazards=(Hazard.UNSANDBOXED,))
    return ask


def result_for(request: Request) -> Json:
    """Anything but an approval or an answer refuses."""
    method, params = request.payload["method"], request.payload["params"]
    decision = _DECISIONS.get(request.outcome or Outcome.ENDED, "cancel")
    if method == QUESTIONS:
        given = zip(params["questions"], request.answers if request.outcome is Outcome.ANSWERED else (), strict=False)
        return {"answers": {question["id"]: {"answers": [answer]} for question, answer in given}}
    if method == ACCESS:
        return {"permissions": params["permissions"] if decision.startswith("accept") else {}, "scope": "turn"}
    if method == FORM:
        return {"action": "accept", "content": {}} if decision.startswith("accept") else {"action": decision}
    return {"decision": decision}


def _command(ask: Ask, params: Json, folder: PurePath) -> Ask:
    more = {key: params[key] for key in ("networkApprovalContext", "additionalPermissions") if params.get(key)}
    if not params.get("command") or params.get("kind", "command") != "command":
        # Such as keys for a running program, or a connection that one wants to make.
        shown = "\n".join(filter(None, [params.get("command"), params.get("reason"), _shown(more) if more else ""]))
        target = "the network" if "networkApprovalContext" in more else "a running command"
        return replace(ask, target=target, particulars=shown, hazards=(Hazard.UNREADABLE,))
    command, place = _without_shell(params["command"]), PurePath(params.get("cwd") or folder)
    rule = Rule("calls", (command,), "session", commands=(command,))
    # The reason is the model's own claim about the command, so it is left out.
    notes = [f"# {key}: {json.dumps(value)}" for key, value in more.items()]
    if ".." in place.parts or not place.is_relative_to(folder):
        # So that warnings and trust judge it by where it runs.
        command = f"cd {shlex.quote(str(place))} && {command}"
    elif place != folder:
        notes.append(f"# in {place.relative_to(folder)}")
    return replace(ask, action="run", target=command, particulars="\n".join([command, *notes]), rules=(rule,))


def _without_shell(line: str) -> str:
    """The model chooses the shell, so only one of the system's own is taken for a mere wrapper."""
    try:
        words = shlex.split(line)
    except ValueError:
        return line
    return words[2] if len(words) == 3 and _SHELL.fullmatch(words[0]) and words[1] in ("-c", "-lc") else line


def _patch(ask: Ask, params: Json, changes: list[Json] | None) -> Ask:
    if not changes:
        shown = "Codex did not say which files. Ask for the screen to see them."
        return replace(ask, action="edit", particulars=shown, hazards=(Hazard.UNREADABLE,))
    first, *others = (path for one in changes for path in (one["path"], one["kind"].get("move_path")) if path)
    kinds = {one["kind"]["type"] for one in changes}
    signs = {Hazard.DELETES: "delete" in kinds, Hazard.UNSANDBOXED: params.get("grantRoot")}
    return replace(
        ask,
        action="write" if kinds == {"add"} else "edit",
        target=first,
        other_files=tuple(others),
        particulars="\n".join(map(_diff, changes)),
        is_diff=True,
        hazards=tuple(hazard for hazard, is_there in signs.items() if is_there),
        rules=(Rule("calls", ("edits to these files" if others else "edits to this file",), "session"),),
    )


def _diff(change: Json) -> str:
    """For a new or a deleted file, Codex gives the content."""
    mark, moved = {"add": "+", "delete": "-"}.get(change["kind"]["type"], ""), change["kind"].get("move_path")
    heading = change["path"] + (f" → {moved}" if moved else " (deleted)" if mark == "-" else "")
    return "\n".join([heading, *(mark + line for line in change["diff"].splitlines())])


def _question(asked: Json) -> Question:
    options = tuple(Option(one["label"], one.get("description", "")) for one in asked.get("options") or ())
    return Question(asked["question"], options, accepts="words" if asked.get("isOther") or not options else "options")


def _shown(value: object) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False)
