"""What running a teammate has to hand."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from core.encoder import Encoder
from core.glm.client import GlmClient
from core.hosts import Host
from core.hosts.environment import holds_secret
from core.projects import Projects
from core.projects.worktrees import Worktrees
from core.teammates.patches import snapshot
from core.teammates.publishing import Publisher
from core.teammates.records import TeammateRecords
from core.teammates.teammate import Teammate, TeammateOptions

FollowUp = Callable[[Teammate, str], str | None]
"""Sees a teammate's answer, and may give it one more message before the answer counts."""


@dataclass(frozen=True)
class Parts:
    records: TeammateRecords
    projects: Projects
    publisher: Publisher
    client: GlmClient
    host: Host
    worktrees: Worktrees
    home: Path
    options: TeammateOptions
    follow_ups: list[FollowUp] = field(default_factory=list)
    encoder: Encoder = field(default_factory=Encoder)

    async def base_of(self, teammate: Teammate) -> str:
        """A whole team starts from one snapshot, the first that any member took."""
        head = self.records.get(teammate.lead_id or teammate.id)
        if head.base:
            return head.base
        taken = await snapshot(self.host, self.worktrees, head.folder)
        base = self.records.get(head.id).base or taken
        self.records.change(head, base=base)
        return base

    async def open_worktree(self, teammate: Teammate, *, has_work: bool = False) -> Path:
        project, base = self.projects.get(teammate.project_id), await self.base_of(teammate)
        opening = self.worktrees.reopen if has_work else self.worktrees.open
        return (await opening(project, worktree_name(teammate), base=base)).folder

    def without_key(self, text: str) -> str:
        key = (self.client.settings.key or "").strip()
        return text.replace(key, "[secret]") if holds_secret(text, [key]) else text


def worktree_name(teammate: Teammate) -> str:
    return f"teammate-{teammate.id}"
