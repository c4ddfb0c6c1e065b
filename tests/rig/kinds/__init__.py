"""An adapter for each kind of agent. One that is listed here must pass tests/core/kinds/test_contract.py."""

from tests.rig.kinds.adapter import PINS, installed_from_npm
from tests.rig.kinds.claude import Claude
from tests.rig.kinds.codex import Codex
from tests.rig.kinds.gemini import Gemini

ADAPTERS = {
    "claude": Claude,
    "codex": Codex,
    "gemini": Gemini,
}


def installed_kinds():
    return [name for name in ADAPTERS if name not in PINS or installed_from_npm(name)]
