"""The rule that Always allow saves in Claude Code's own settings."""

import contextlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from core.errors import CrewError
from core.hosts import Host
from core.hosts.git import Git
from core.kinds.request import Request

_ONE_PLAIN_COMMAND = re.compile(r"([a-z][a-z0-9]*(?:-[a-z0-9]+)*) [\w ./:=@,+\'\"\[\]-]+")
# A rule for one of these would allow any command at all, and the terminal offers none.
_RUN_OTHERS = re.compile(
    r"(ba|da|z|k|c|tc|fi)?sh|cmd|pwsh|powershell|env|xargs|nice|stdbuf|nohup|timeout|time|sudo|doas|pkexec|eval|exec"
)


def with_prefix_rule(payload: Mapping[str, Any]) -> Mapping[str, Any]:
    """For `pytest a.py` the hook is offered a rule for exactly that, where the terminal offers `pytest *`."""
    match payload:
        case {
            "tool_name": "Bash",
            "tool_input": {"command": str(command)},
            "permission_suggestions": [{"type": "addRules", "rules": [{"ruleContent": rule}]} as suggestion],
        } if rule == command.strip() and (found := _ONE_PLAIN_COMMAND.fullmatch(command.strip())):
            if not _RUN_OTHERS.fullmatch(found[1]):
                wider = {"toolName": "Bash", "ruleContent": f"{found[1]} *"}
                return {**payload, "permission_suggestions": [suggestion | {"rules": [wider]}]}
    return payload


async def is_saved(host: Host, request: Request) -> bool:
    """Whether the project's settings now have its prefix rules. No other rule is looked for."""
    wanted = [prefix for rule in request.rules if rule.scope == "own project" for prefix in rule.prefixes]
    if not wanted:
        return True
    folder = Path(str(request.payload.get("cwd")))
    folders = [folder, *folder.parents]
    with contextlib.suppress(CrewError):
        # A worktree shares its repository's settings.
        folders.append((folder / (await Git(host, folder).run("rev-parse", "--git-common-dir")).strip()).parent)
    for place in folders:
        with contextlib.suppress(ValueError, LookupError, TypeError):
            allowed = json.loads(await host.read_text(place / ".claude/settings.local.json") or "")["permissions"]["allow"]
            if all(any(str(rule).startswith(f"Bash({prefix}") for rule in allowed) for prefix in wanted):
                return True
    return False
