"""An adapter for each kind of agent. One that is listed here must pass tests/core/kinds/test_contract.py."""

from tests.rig.kinds.claude import Claude
from tests.rig.kinds.codex import Codex
from tests.rig.kinds.gemini import Gemini

ADAPTERS = {
    "claude": Claude,
    "codex": Codex,
    "gemini": Gemini,
}
