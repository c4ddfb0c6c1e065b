"""A checkout's files as a git tree, made without touching its index, its branches or its stash."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import ToolUnusable
from core.hosts import Host
from core.hosts.git import Git
from core.hosts.programs import Ending, Keep

LARGEST_FILE = 5_000_000
MOST_BYTES = 25_000_000
MOST_NEW_FILES = 2000
_TRIES = 6
_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
    *("--untracked-files=normal", "--ignored=matching", "--ignore-submodules=dirty"),
)

Changes = Mapping[str, Sequence[str]]
"""For each path, its entry before and after. An entry is "MODE OBJECT", or empty where there is no file."""


@dataclass(frozen=True)
class Snapshot:
    top: str
    tree: str
    """HEAD itself, if nothing was uncommitted."""
    head: str | None
    branch: str | None
    left_out: Sequence[str] = ()
    """Uncommitted, and too large, too many or unreadable. A folder ends in a slash."""
    ignored: Sequence[str] = ()


async def take_snapshot(host: Host, folder: Path) -> Snapshot:
    """Of the whole checkout that the folder is in."""
    here = Git(host, folder)
    # A turn's first tool waits for this, so calls share a round trip. The folder is nearly always the checkout's top.
    places, real_folder, status = await asyncio.gather(
        here.line("rev-parse", "--show-toplevel", "--git-path", "index"),
        host.real_path(folder),
        here.run(*_STATUS, "--", ".", ending=Ending.KILLED),
    )
    top, index = places.rsplit("\n", 1)
    git = here.at(Path(top))
    if git.folder != real_folder:
        if not (await here.call("ls-files", keep=Keep("start", 1), ending=Ending.KILLED)).output:
            # As under a home folder whose dotfiles are in git.
            raise ToolUnusable("git tracks nothing in that folder.", f"Run `git init` in {folder}, or add a file.")
        status = await git.run(*_STATUS, ending=Ending.KILLED)
    found: dict[str, list[str]] = {sort: [] for sort in ("#", "?", "!", "changed", "deleted", "staged")}
    for line in filter(None, status.split("\0")):
        if line[0] in found:
            found[line[0]].append(line[2:])
        else:
            sort = "changed" if line[0] == "u" else {".": "staged", "D": "deleted"}.get(line[3], "changed")
            found[sort].append(line.split(" ", 10 if line[0] == "u" else 8)[-1])
    about = dict(line.split(" ", 1) for line in found["#"])
    head = None if about["branch.oid"] == "(initial)" else about["branch.oid"]
    branch = None if about["branch.head"] == "(detached)" else about["branch.head"]
    if head and not any(found[sort] for sort in ("?", "changed", "deleted", "staged")):
        return Snapshot(top, head, head, branch, (), found["!"])
    async with host.scratch_folder() as scratch:
        (kept, left_out), _ = await asyncio.gather(_to_add(git, found), host.copy(folder / index, scratch / "index"))
        git = replace(git, variables={"GIT_INDEX_FILE": str(scratch / "index")})
        if found["deleted"]:
            await git.run("update-index", "--force-remove", "-z", "--stdin", stdin=path_list(found["deleted"]))
        unreadable = await _add(git, kept)
        tree = (await git.run("write-tree", ending=Ending.KILLED)).strip()
    return Snapshot(top, tree, head, branch, [*left_out, *unreadable], found["!"])


async def tree_changes(git: Git, old: str, new: str) -> dict[str, Sequence[str]]:
    if old == new:
        return {}
    return raw_changes(await git.names("diff-tree", "-r", "--no-renames", "--ignore-submodules=none", old, new))


def raw_changes(parts: list[str]) -> dict[str, Sequence[str]]:
    """From git's raw diff format, with no renames."""
    changes: dict[str, Sequence[str]] = {}
    for about, path in zip(parts[::2], parts[1::2], strict=True):
        old_mode, new_mode, old_object, new_object, _ = about[1:].split()
        pairs = ((old_mode, old_object), (new_mode, new_object))
        changes[path] = [f"{mode} {name}" if int(mode) else "" for mode, name in pairs]
    return changes


async def changes_between(host: Host, before: Snapshot, after: Snapshot) -> dict[str, Sequence[str]]:
    """A file that one of them could not see only seems to have come or gone, so it is not among these."""
    left_out, was_ignored, is_ignored = {*before.left_out, *after.left_out}, set(before.ignored), set(after.ignored)
    return {
        path: (old, new)
        for path, (old, new) in (await tree_changes(Git(host, Path(after.top)), before.tree, after.tree)).items()
        if not (is_among(path, left_out) or (not old and is_among(path, was_ignored)))
        and (new or not is_among(path, is_ignored))
    }


async def uncommitted_in(host: Host, now: Snapshot) -> dict[str, Sequence[str]]:
    git = Git(host, Path(now.top))
    return await tree_changes(git, now.head or await git.empty_tree(), now.tree)


async def fill_index(scratch: Git, entries: Mapping[str, str]) -> None:
    lines = (f"{entry}\t{path}" for path, entry in entries.items() if entry)
    await scratch.run("update-index", "--add", "--replace", "-z", "--index-info", stdin=path_list(lines))


def is_among(path: str, names: set[str]) -> bool:
    return path in names or any(path[: slash.end()] in names for slash in re.finditer("/", path))


def path_list(paths: Iterable[str]) -> bytes:
    return "".join(f"{path}\0" for path in paths).encode(errors="surrogateescape")


async def _to_add(git: Git, found: Mapping[str, list[str]]) -> tuple[list[str], list[str]]:
    """With what is left out."""
    # git does not list a folder that has taken a tracked file's place.
    in_place = await git.host.statuses(git.folder, found["deleted"]) if found["deleted"] else {}
    untracked = [*found["?"], *(f"{path}/" for path, one in in_place.items() if one.is_folder)]
    new, too_many = await _new_files(git, list(dict.fromkeys(untracked)))
    kept, too_large = await _within_budget(git, [*found["changed"], *new])
    return kept, [*too_many, *too_large]


async def _new_files(git: Git, untracked: list[str]) -> tuple[list[str], list[str]]:
    """With what is left out: the folders that hold the most files, until the rest are few enough."""
    folders, left_out = [path for path in untracked if path.endswith("/")], []
    files = [path for path in untracked if not path.endswith("/")]
    for _ in range(_TRIES if 0 < len(folders) <= MOST_NEW_FILES else 0):
        listing = ("ls-files", "-z", "--others", "--exclude-standard", "--", *(f":(literal){one}" for one in folders))
        done = await git.call(*listing, keep=Keep("start", 300 * MOST_NEW_FILES), ending=Ending.KILLED)
        inside = done.output.split("\0")[:-1]
        if len(inside) <= MOST_NEW_FILES and not done.is_cut:
            # A repository inside this one is listed as a folder.
            files, folders = files + [path for path in inside if path[-1] != "/"], [p for p in inside if p[-1] == "/"]
            break
        counts = Counter(path[: slash.end()] for path in inside for slash in re.finditer("/", path))
        left_out.append(folders.pop(folders.index(max(folders, key=counts.__getitem__))))
        if not folders:
            break
    return files[: 2 * MOST_NEW_FILES], [*left_out, *folders, *files[2 * MOST_NEW_FILES :]]


async def _within_budget(git: Git, paths: list[str]) -> tuple[list[str], list[str]]:
    """The smallest first. With those that do not fit."""
    there, total = await git.host.statuses(git.folder, paths), 0
    sizes = sorted((there[path].size if path in there else 0, path) for path in paths)
    fitting = sum(size <= LARGEST_FILE and (total := total + size) <= MOST_BYTES for size, _ in sizes)
    return [path for _, path in sizes[:fitting]], [path for _, path in sizes[fitting:]]


async def _add(scratch: Git, paths: list[str]) -> list[str]:
    """Returns those that git could not read."""
    unreadable: list[str] = []
    while paths := [path for path in paths if path not in unreadable]:
        adding = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
        done = await scratch.call(*adding, stdin=path_list(paths), accept=(0, 128), ending=Ending.KILLED)
        if not done.status:
            break
        named = done.errors.rpartition("Unable to process path ")[2].removesuffix("\n")
        if named not in paths or len(unreadable) > 3 * _TRIES:
            raise ToolUnusable("git could not read the folder's files.", done.errors.strip()[-1000:])
        unreadable.append(named)
    return unreadable
