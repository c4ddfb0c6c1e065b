"""pathlib's patterns, on a host. Its sh lists what may match, and the exact test is made here."""

import fnmatch
import os
import re
from collections.abc import Sequence
from pathlib import Path

from core.hosts.ssh.shell import quote

_WILD = re.compile(r"(\*|\?|\[!?.[^\]]*\])", re.DOTALL)


def listing(pattern: str) -> str:
    """A script that prints paths under its folder, each followed by two slashes."""
    parts = Path(pattern).parts
    steps = [f'step{len(parts)}() {{ ! is_there "$1" || printf %s// "$1"; }}']
    for number, part in enumerate(parts):
        after = f"step{number + 1}"
        if part == "**":
            step = f'{after} "$1"; ' + _each("*", f'[ -L "$one" ] || step{number} "$one"')
        elif _WILD.search(part):
            step = _each(_loosely(part), f'{after} "$one"')
        else:
            step = f'{after} "$1"/{quote(part)}'
        steps.append(f'step{number}() {{ [ -d "$1" ] || return; {step}; }}')
    return "\n".join([*steps, "step0 ."])


def matches(pattern: str, listed: bytes) -> set[Path]:
    """Whatever was listed, none leads further out of the folder than the pattern does."""
    paths = {Path(os.fsdecode(one)) for one in listed.split(b"//")[:-1] if one[:1] == b"." and b"\0" not in one}
    parts = Path(pattern).parts
    return {path for path in paths if _fits(path.parts, parts)}


def _each(name: str, command: str) -> str:
    # sh's `*` leaves out hidden files.
    return f'for one in "$1"/{name} "$1"/.*; do case ${{one##*/}} in . | ..) ;; {name}) {command} ;; esac; done'


def _loosely(part: str) -> str:
    """sh compares bytes, so a character that is not ASCII counts as several."""
    pieces = _WILD.split(part)
    return "".join(
        (piece if re.fullmatch(r"\[[A-Za-z0-9]+\]", piece) else "*") if number % 2 else quote(piece)
        for number, piece in enumerate(pieces)
        if piece
    )


def _fits(names: Sequence[str], parts: Sequence[str]) -> bool:
    while parts and parts[0] != "**":
        if not names or not fnmatch.fnmatchcase(names[0], parts[0]) or (names[0] == ".." != parts[0]):
            return False
        names, parts = names[1:], parts[1:]
    if not parts:
        return not names
    deepest = names.index("..") if ".." in names else len(names)
    return any(_fits(names[depth:], parts[1:]) for depth in range(deepest + 1))
