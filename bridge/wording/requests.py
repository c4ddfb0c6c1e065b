"""Says what a request would really do, with nothing left out and nothing hidden."""

import re
import shlex
import unicodedata
from collections.abc import Sequence
from pathlib import PurePath

from bridge.wording.phrases import clipped, listed
from core.kinds.kind import Mode
from core.kinds.request import Ask, Hazard, RequestKind, Rule
from core.permissions.rules import Allowance, Covers

MODE_NAMES = {
    Mode.DEFAULT: "default",
    Mode.ACCEPT_EDITS: "accept edits",
    Mode.PLAN: "plan",
    Mode.AUTO: "auto",
    Mode.BYPASS: "bypass",
    Mode.DONT_ASK: "don't ask",
}
MODE_EFFECTS = {
    Mode.DEFAULT: "ask before edits and commands",
    Mode.ACCEPT_EDITS: "edit, move and delete project files without asking",
    Mode.PLAN: "change nothing until you approve a plan",
    Mode.AUTO: "decide for itself what is safe to run",
    Mode.BYPASS: "never ask",
    Mode.DONT_ASK: "refuse whatever it would have asked about",
}
"""Each follows "will"."""
_LIFETIMES = {
    "session": "until this session ends",
    "own project": "in this project, until you remove the rule",
    "shared project": "for everyone in this project, until the rule is removed",
    "user": "in all your projects, until you remove the rule",
}
_KINDS = {Covers.EDITS: "edits", Covers.READS: "reading files", Covers.WEB: "web access"}
_SCOPES = {
    "session": "for this session",
    "own project": "saved for you in this project",
    "shared project": "saved in the project's shared settings",
    "user": "saved for all your projects",
}
_MODES = {"acceptEdits": "accept all edits", "bypassPermissions": "never ask again", "auto": "switch to auto mode"}
_ACTIONS = {"run": "run a command", "fetch": "fetch a web page", "search": "search the web"}
_HAZARDS = {
    Hazard.DELETES: "deletes files",
    Hazard.FORCE_PUSHES: "force-pushes",
    Hazard.DROPS_DATA: "drops data",
    Hazard.DISCARDS: "discards work",
    Hazard.DELETES_REMOTELY: "deletes something on a server",
    Hazard.RUNS_DOWNLOAD: "runs a downloaded script",
    Hazard.AS_ADMINISTRATOR: "uses sudo",
    Hazard.SECRETS: "touches secrets",
    Hazard.PUBLISHES: "publishes or deploys",
    Hazard.UPLOADS: "transfers files with another machine",
    Hazard.ENDS_PROCESSES: "ends processes",
    Hazard.CHANGES_ACCESS: "changes file permissions",
    Hazard.CHANGES_SETTINGS: "changes what runs unasked",
    Hazard.WRITES_OUTSIDE: "writes outside the project",
    Hazard.UNSANDBOXED: "leaves the sandbox",
    Hazard.UNREADABLE: "runs code that I can't check",
}


def dangers(hazards: Sequence[Hazard], most: int = len(Hazard)) -> str:
    """Follows "it", or "a command that"."""
    return listed([*(_HAZARDS[one] for one in hazards[:most]), *(["more"] if len(hazards) > most else [])])


def warning(hazards: Sequence[Hazard], most: int = len(Hazard)) -> str:
    return f"Careful: it {dangers(hazards, most)}." if hazards else ""


def requested_action(ask: Ask) -> str:
    """Follows "wants to", or "let Alex"."""
    if ask.kind is RequestKind.PLAN:
        return "go ahead with a plan"
    if ask.action == "fetch" and (address := re.match(r"\w+://(?:[^/@]*@)?([\w.-]{1,60})", ask.target)):
        return f"fetch a web page from {address[1]}"
    target = (
        clipped(ask.target, 6, 60) if ask.action == "use" else clipped(PurePath(ask.target or "a file").name, 4, 60)
    )
    return _ACTIONS.get(ask.action) or f"{ask.action} {target}{other_files(ask)}"


def other_files(ask: Ask) -> str:
    return f" and {len(ask.other_files)} more" if ask.other_files else ""


def spoken_action(ask: Ask) -> str:
    """Names the command itself, for someone who approves without looking."""
    if ask.action != "run":
        return requested_action(ask)
    opening = clipped(command := _visible(ask.target), 10, 80)
    return f"run “{opening}”" if opening == command.strip() else f"run a command that starts “{opening}”"


def particulars(ask: Ask) -> str:
    if ask.kind is RequestKind.PLAN:
        return ask.particulars or "The plan is not in the request. Ask for the screen to see it."
    return _visible(ask.particulars)


def rule(rule: Rule) -> str:
    values = listed(rule.values)
    return _visible(
        {"calls": values, "folders": f"access to {values}", "mode": _MODES.get(values, f"{values} mode")}[rule.allows]
    )


def always_allows(rules: Sequence[Rule]) -> str:
    """What "Always allow" would save, and where."""
    return listed([f"{rule(one)} ({_SCOPES.get(one.scope, one.scope)})" for one in rules])


def rules_of(ask: Ask) -> Sequence[Rule]:
    return (Rule("mode", (Mode.ACCEPT_EDITS,), "session"),) if ask.kind is RequestKind.PLAN else ask.rules


def always_covers(rules: Sequence[Rule]) -> str:
    """What those rules let through, in plain words."""
    covered = []
    for one in rules:
        if one.prefixes or one.commands:
            covered += [f"any “{clipped(_visible(prefix), 6, 60)}” command" for prefix in one.prefixes]
            covered += [f"exactly “{clipped(_visible(command), 8, 80)}”" for command in one.commands]
        elif one.values == (Mode.ACCEPT_EDITS,):
            covered.append("editing, moving and deleting project files")
        elif one.allows == "folders":
            covered.append(f"access to {listed([_visible(PurePath(path).name or path) for path in one.values])}")
        else:
            covered.append(rule(one))
    return listed(covered)


def always_saves(rules: Sequence[Rule]) -> str:
    """With how long each lasts."""
    by_scope = {one.scope: [other for other in rules if other.scope == one.scope] for one in rules}
    return "; ".join(f"{always_covers(own)}, {_LIFETIMES.get(scope, scope)}" for scope, own in by_scope.items())


def command_line(words: Sequence[str]) -> str:
    return _visible(shlex.join(words))


def kind_name(allowance: Allowance) -> str:
    return _KINDS.get(allowance.covers) or clipped(_visible(" ".join(allowance.words)), 8, 80)


def allowed_kind(allowance: Allowance) -> str:
    name = kind_name(allowance)
    return {Covers.COMMAND: f"any “{name}” command", Covers.TOOL: f"the tool “{name}”"}.get(allowance.covers, name)


def one_line(ask: Ask) -> str:
    """For a list of requests."""
    what = " ".join(_visible(ask.target).split())
    return what if ask.action == "run" else f"{ask.action} {what}".strip()


def _visible(text: str) -> str:
    """Control and direction characters could hide part of a command from the person who approves it."""
    return "".join(
        character.encode("unicode_escape").decode()
        if character not in "\n\t" and unicodedata.category(character) in ("Cc", "Cf")
        else character
        for character in text
    )
