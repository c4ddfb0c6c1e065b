"""Makes a driver for each kind of agent. Nothing else imports one."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from core.glm.settings import GlmSettings
from core.hosts import Tmux
from core.kinds.claude.driver import ClaudeCode, ClaudeOptions
from core.kinds.codex.driver import Codex
from core.kinds.gemini.driver import GeminiCli
from core.kinds.kind import AgentKind
from core.kinds.kinds import Kinds


@dataclass(frozen=True)
class KindOptions:
    commands: Mapping[str, tuple[str, ...]]
    """What starts each kind's program, where that is not just the kind's name."""
    preferred: str | None = None
    glm: GlmSettings | None = None
    with_teams: bool = False


def make_kinds(tmux: Tmux, folder: Path, options: KindOptions) -> Kinds:
    """Each has a mailbox of its own. Claude Code's is the folder itself, where older agents' hooks report."""

    def command(name: str) -> tuple[str, ...]:
        return options.commands.get(name, (name,))

    kinds: list[AgentKind] = [
        ClaudeCode(tmux, folder, ClaudeOptions(command("claude"), options.glm, options.with_teams)),
        Codex(tmux, folder / "codex", command("codex")),
        GeminiCli(tmux, folder / "gemini", command("gemini")),
    ]
    return Kinds({kind.name: kind for kind in kinds}, options.preferred)
