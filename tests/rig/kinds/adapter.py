"""What the tests need to know of one kind of agent."""

import os
import shutil
from pathlib import Path

import pytest


class Adapter:
    """Runs a kind's real program in the rig's scratch home. Its model API is a translation of `rig.model`'s."""

    command: tuple[str, ...]
    environment: dict[str, str]
    """Added to the rig's own."""
    permission_dialog: str
    """Words that the screen shows while it asks to run a command."""
    usage_limit = "MOCK_ERROR 429"

    def trust(self, project):
        """Spares a project the question of trust."""
        raise NotImplementedError

    def close(self):
        pass


def pinned_program(rig, name):
    """As scripts/test has installed it from npm. Node is put on the rig's PATH."""
    pins = dict(line.split() for line in Path(__file__).with_name("pins.txt").read_text().splitlines())
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    program = cache / "crewcall-tests" / f"{name}-{pins[name].rpartition('@')[2]}" / "node_modules/.bin" / name
    if not (program.exists() and (node := shutil.which("node"))):
        pytest.skip(f"{pins[name]} is not installed. scripts/test installs it, given Node 20 or newer.")
    if not (link := rig.folder / "bin/node").exists():
        link.symlink_to(node)
    return str(program)
