"""Reads what Gemini CLI asks, and tells whether a dialog on the screen is that very request.

A payload holds the `details` of the Notification hook, the `input` of the tool where they leave that out, and the
dialog's `position` and `options` as they were first seen.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from core.kinds.gemini.screen import Dialog
from core.kinds.kind import Mode
from core.kinds.prompts import skeleton
from core.kinds.request import Ask, Option, Question, RequestKind, Rule

ONCE, NO = "Allow once", "No, suggest changes"
REVIEW = "Review your answers:"
_HIDDEN = re.compile(r"\.\.\. (first |last )?\d+ (lines? )?hidden \(Ctrl\+O( to show)?\) \.\.\.")
_GUTTER = re.compile(r"\d* *[+-]?")


def read_ask(payload: Mapping[str, Any]) -> Ask:
    details, given = payload["details"], payload.get("input") or {}
    if details["type"] == "ask_user":
        questions = tuple(map(_question, given["questions"]))
        return Ask(kind=RequestKind.QUESTION, tool="ask_user", questions=questions, takes_reason=False)
    if details["type"] == "exit_plan_mode":
        return Ask(kind=RequestKind.PLAN, tool="exit_plan_mode", particulars=payload.get("plan", ""))
    ask = replace(_permission(details, given), takes_reason=False)
    has_always = any(label.startswith(always_label(payload)) for label in payload.get("options", ()))
    return replace(ask, rules=ask.rules if has_always else ())


def always_label(payload: Mapping[str, Any]) -> str:
    return "Allow tool for this session" if payload["details"]["type"] == "mcp" else "Allow for this session"


def is_shown(payload: Mapping[str, Any], dialog: Dialog) -> bool:
    """A sort of dialog that is not known here is never taken for a request."""
    details, words = payload["details"], _words(dialog.text)
    if details["type"] == "ask_user":
        return dialog.heading.startswith("Answer Questions") and question_shown(payload, dialog) is not None
    if details["type"] == "exit_plan_mode":
        return dialog.heading.startswith("Ready to start implementation?")
    if not (dialog.key_for(ONCE) and dialog.key_for(NO)):
        return False
    inset = [line for line in dialog.inset if not _HIDDEN.fullmatch(line)]
    match details["type"]:
        case "exec" if any(line.startswith("Allow execution of [") for line in dialog.lines):
            shown, command = skeleton("".join(inset)), skeleton(details["command"])
            is_cut = any(_HIDDEN.search(line) for line in dialog.lines)
            return bool(shown) and (shown in command if is_cut else shown == command)
        case "edit" if "Apply this change?" in dialog.lines:
            change = skeleton(details["fileDiff"])
            is_named = skeleton(details["fileName"])[-20:] in skeleton(dialog.heading)
            return is_named and all(skeleton(_GUTTER.sub("", line, 1)) in change for line in inset)
        case "mcp":
            return skeleton(f'MCP tool "{details["toolName"]}" from server "{details["serverName"]}"?') in skeleton(
                dialog.text
            )
        case "info" if "Do you want to proceed?" in dialog.lines:
            return all(_words(part)[-60:] in words for part in details.get("urls") or [details["prompt"]])
    return False


def question_shown(payload: Mapping[str, Any], dialog: Dialog) -> int | None:
    """Its number. The review of the answers follows the last."""
    texts = [_words(question["question"])[:60] for question in payload["input"]["questions"]]
    if REVIEW in dialog.lines:
        return len(texts) if len(texts) > 1 else None
    # Below the heading, and the row of tabs if there is one.
    below = _words("".join(list(filter(None, dialog.lines))[2 if len(texts) > 1 else 1 :]))
    fitting = [number for number, text in enumerate(texts) if below.startswith(text[: len(below)])]
    return max(fitting, key=lambda number: len(texts[number]), default=None)


def _permission(details: Mapping[str, Any], given: Mapping[str, Any]) -> Ask:
    ask = Ask(kind=RequestKind.PERMISSION, tool=str(details["type"]))
    match details["type"]:
        case "exec":
            command = str(details["command"])
            named = dict.fromkeys(str(details.get("rootCommand", "")).split(", "))
            programs = tuple(name for name in named if name and " " not in name)
            rule = Rule("calls", programs, "session", prefixes=programs)
            shown = "\n".join([command, *([f"# in {given['dir_path']}"] if given.get("dir_path") else [])])
            return replace(
                ask, tool="run_shell_command", action="run", target=command, particulars=shown, rules=(rule,)
            )
        case "edit":
            path, diff = str(details["filePath"]), str(details["fileDiff"])
            is_write = str(details.get("title")).startswith("Confirm Write")
            return replace(
                ask,
                tool="write_file" if is_write else "replace",
                action="write" if is_write else "edit",
                target=path,
                particulars=f"{path}\n{diff[diff.index('@@') :].rstrip() if '@@' in diff else '(no line changes)'}",
                is_diff=True,
                rules=(Rule("mode", (Mode.ACCEPT_EDITS,), "session"),),
            )
        case "mcp":
            tool = f"{details['serverName']} {details['toolName']}"
            shown = f"{tool} {json.dumps(given, indent=1, ensure_ascii=False)}"
            rules = (Rule("calls", (tool,), "session"),)
            return replace(ask, tool=tool, target=tool.replace("_", " "), particulars=shown, rules=rules)
    urls, title = details.get("urls") or [], str(details.get("title", "a tool")).removeprefix("Confirm ")
    shown = "\n".join([str(details["prompt"]), *urls])
    return replace(
        ask, tool=title, action="fetch" if urls else "use", target=" ".join(urls) or title, particulars=shown
    )


def _question(asked: Mapping[str, Any]) -> Question:
    if asked.get("type") == "yesno":
        return Question(asked["question"], (Option("Yes"), Option("No")))
    listed = () if asked.get("type") == "text" else asked.get("options") or ()
    options = tuple(Option(option["label"], option.get("description", "")) for option in listed)
    return Question(asked["question"], options, bool(options and asked.get("multiSelect")))


def _words(text: str) -> str:
    """What is left when Markdown has been drawn."""
    return "".join(filter(str.isalnum, skeleton(text)))
