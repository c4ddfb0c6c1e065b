"""What an agent or a plan has done in a repository, as something to review and to land."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from core.agents import Agent
from core.plans.records import Plan
from core.projects import Project


class Outcome(StrEnum):
    LANDED = "landed"
    DISCARDED = "discarded"


@dataclass(frozen=True)
class Work:
    key: str
    """For buttons: it outlives a resume, and a call-sign's next holder has another."""
    project: Project
    title: str
    folder: Path | None
    """The project's place in the checkout. None for a plan, or for a worktree that has been removed."""
    branch: str | None
    """It may have been deleted since. In a shared checkout it is the one checked out, which is usually `base`."""
    base: str | None
    """The branch that it began from, and lands on. If there is no such branch, the one that is checked out now."""
    start: str | None
    """The commit that it began at. None in a repository that had none."""
    is_shared: bool
    """The folder is the person's too, so only `Ownership.own` may be committed."""
    agent: Agent | None = None
    plan: Plan | None = None
    outcome: Outcome | None = None
    """As last marked. There may be more work since: `Standing` says."""


@dataclass(frozen=True)
class Ownership:
    """The uncommitted paths of a checkout, from its top. A path that ends in a slash is a whole folder."""

    own: tuple[str, ...] = ()
    """The agent's turns account for all that differs from HEAD."""
    mixed: tuple[str, ...] = ()
    """The agent changed them, and the person or another agent did too, or may have."""
    others: tuple[str, ...] = ()


@dataclass(frozen=True)
class Standing:
    tip: str | None
    """Of its branch. None if that is gone."""
    commits: int
    """On its branch, and not on the base."""
    uncommitted: tuple[str, ...]
    """The agent's own, and the mixed."""

    @property
    def is_landed(self) -> bool:
        """Also if it never changed anything, or was discarded: nothing is waiting."""
        return not (self.commits or self.uncommitted)
