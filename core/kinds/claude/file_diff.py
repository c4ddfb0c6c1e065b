"""What a file tool would do to its file, as a unified diff."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from core.hosts import Host

# difflib is quadratic at worst.
_MOST_LINES_COMPARED = 2000


def proposed_diff(host: Host, tool: str, tool_input: Mapping[str, Any]) -> str | None:
    path = tool_input.get("file_path")
    if tool not in ("Write", "Edit") or not isinstance(path, str):
        return None
    before = host.read_text(Path(path))
    if tool == "Write":
        if before is None and host.size(Path(path)):
            before = "(all that the file holds now: it is too large, or cannot be read)"
        return _unified(before or "", str(tool_input.get("content", "")))
    old, new = str(tool_input.get("old_string", "")), str(tool_input.get("new_string", ""))
    if not old or before is None or old not in before:
        return _unified(old, new)
    return _unified(before, before.replace(old, new, -1 if tool_input.get("replace_all") else 1))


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
