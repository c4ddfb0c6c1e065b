"""What the tests need to know of one kind of agent."""

import os
import shutil
from pathlib import Path

import pytest

PINS = dict(line.split() for line in Path(__file__).with_name("pins.txt").read_text().splitlines())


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


def installed_from_npm(name):
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    program = cache / "crewcall-tests" / f"{name}-{PINS[name].rpartition('@')[2]}" / "node_modules/.bin" / name
    return program if program.exists() and shutil.which("node") else None


def pinned_program(rig, name):
    """As scripts/test has installed it from npm. Node is put on the rig's PATH."""
    if not (program := installed_from_npm(name)):
        pytest.skip(f"{PINS[name]} is not installed. scripts/test installs it, given Node 20 or newer.")
    if not (link := rig.folder / "bin/node").exists():
        link.symlink_to(shutil.which("node"))
    return str(program)
