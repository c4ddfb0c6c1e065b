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
from core.kinds.claude.screen import Screen
from core.kinds.request import Request

_OFFER = re.compile(r"Yes, and don.t ask again for: (.+) \*")


def exact_command(payload: Mapping[str, Any]) -> str | None:
    """If the hook is offered a rule for exactly this command. For `pytest a.py`, the terminal offers `pytest *`."""
    match payload:
        case {
            "tool_name": "Bash",
            "tool_input": {"command": str(command)},
            "permission_suggestions": [{"type": "addRules", "rules": [{"ruleContent": rule}]}],
        } if rule == command.strip() and not payload.get("agent_id"):
            return command.strip()
    return None


def with_rule_shown(payload: Mapping[str, Any], screen: Screen) -> Mapping[str, Any]:
    """With the dialog's prefix rule in place of the exact one. The dialog may be another request's."""
    for found in filter(None, map(_OFFER.fullmatch, screen.options)):
        if f"{exact_command(payload)} ".startswith(f"{found[1]} "):
            rules = [{"toolName": "Bash", "ruleContent": f"{found[1]} *"}]
            return {**payload, "permission_suggestions": [payload["permission_suggestions"][0] | {"rules": rules}]}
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
            allowed = json.loads(await host.read_text(place / ".claude/settings.local.json") or "")["permissions"][
                "allow"
            ]
            if all(any(str(rule).startswith(f"Bash({prefix}") for rule in allowed) for prefix in wanted):
                return True
    return False
