"""Puts any word, path or bytes into a script, so that sh reads back exactly them."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# A shell refuses to set these, or changes them.
_SHELLS_OWN = {"SHELLOPTS", "BASHOPTS", "BASH_VERSINFO", "UID", "EUID", "PPID", "OPTIND", "RANDOM", "SECONDS", "LINENO"}


def quote(*words: str) -> str:
    if any("\0" in word for word in words):
        raise ValueError("embedded null byte")
    return " ".join("'" + word.replace("'", "'\\''") + "'" for word in words)


def place(*paths: Path) -> str:
    """No program takes one for an option."""
    return quote(*(str(path) if path.is_absolute() else f"./{path}" for path in paths))


def printing(content: bytes) -> str:
    """A command that prints this."""
    escaped = content.replace(b"\\", b"\\\\").replace(b"%", b"%%").replace(b"\0", b"\\000")
    return "printf " + quote(os.fsdecode(b"\\055" + escaped[1:] if escaped.startswith(b"-") else escaped))


def is_exportable(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and name not in _SHELLS_OWN


def exporting(variables: Mapping[str, str | None]) -> str:
    """Commands that set or remove those that a shell can. Unlike `env`'s arguments, no other user can see them."""
    return "".join(
        f"unset {name}; " if value is None else f"export {name}={quote(value)}; "
        for name, value in variables.items()
        if is_exportable(name)
    )
