"""Which files a teammate may touch."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

from core.errors import CrewError
from core.hosts.git import Git

_PRIVATE = (".env", ".env.*", "*.env", ".envrc", ".ralph")
NOT_PRIVATE = tuple(f":(exclude,glob,icase)**/{name}{below}" for name in _PRIVATE for below in ("", "/**"))
"""The same rule, as git pathspecs."""


class OutOfReach(CrewError):
    pass


def is_private(path: PurePath) -> bool:
    return any(fnmatchcase(part.casefold(), name) for part in path.parts for name in (".git", *_PRIVATE))


@dataclass(frozen=True)
class Place:
    path: Path
    """Relative to the teammate's folder."""
    submodule: Path
    """The one that it is in, likewise. With no parts if it is in none."""

    @property
    def pathspec(self) -> str:
        return f":(literal){self.path.relative_to(self.submodule)}"


async def within_reach(git: Git, folder: Path, wanted: str) -> Place:
    """Where `wanted` really leads, once every link is followed."""
    if (inside := await git.host.resolve_inside(folder, wanted)) is None:
        raise OutOfReach(f"{wanted} is outside the project.")
    if is_private(inside):
        raise OutOfReach(f"{wanted} is private.")
    above = [*reversed(inside.parents), inside]
    tops = [Path(), *[place for place in above if place.parts and await git.host.exists(folder / place / ".git")]]
    for top, below in zip(tops, [*tops[1:], inside], strict=True):
        asked = f"./{below.relative_to(top)}"
        if below != top and await git.at(folder / top).run("check-ignore", "--", asked, accept=(0, 1)):
            raise OutOfReach(f"{wanted} is ignored by git, and so out of reach.")
    return Place(inside, tops[-1])
