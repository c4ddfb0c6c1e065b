"""All that a piece of work has changed since it began, committed or not, file by file."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from core.hosts.git import PLAIN_DIFF, Git
from core.hosts.programs import Keep
from core.projects.changes import LARGEST_PATCH
from core.projects.submodules import checkouts
from core.work.checkpoints import Checkpoint
from core.work.snapshots import Snapshot, changes_between, fill_index, take_snapshot, uncommitted_in
from core.work.work import Outcome, Work
from core.work.works import Works

Author = Literal["own", "mixed", "others"]
_ENV_FILE = re.compile(r"(^|/)(\.env(\.(?!example$|sample$|template$)[^/]*|rc)?|[^/]*\.env)$", re.IGNORECASE)


def may_hold_secrets(path: str) -> bool:
    return bool(_ENV_FILE.search(path))


@dataclass(frozen=True)
class Comparison:
    """Two trees of one repository. `prefix` is a submodule's place."""

    git: Git
    old: str
    new: str
    prefix: str = ""

    async def diff(self, *arguments: str, most: int = 32_000_000) -> tuple[str, bool]:
        """With whether it was cut short."""
        prefixes = (f"--src-prefix=a/{self.prefix}", f"--dst-prefix=b/{self.prefix}")
        words = (*PLAIN_DIFF, *prefixes, "--find-renames", "--no-relative", self.old, self.new, *arguments)
        done = await self.git.call(*words, keep=Keep("start", most))
        return done.output, done.is_cut


@dataclass(frozen=True)
class FileChange:
    path: str
    """From the top of the checkout."""
    old_path: str
    status: str
    """git's letter: A, D, M, R or T."""
    added: int
    removed: int
    is_binary: bool
    blob: str
    """The new one, or the one that was deleted."""
    source: Comparison
    author: Author = "own"

    @property
    def may_hold_secrets(self) -> bool:
        return may_hold_secrets(self.path) or may_hold_secrets(self.old_path)

    def pathspecs(self, magic: str = "literal") -> list[str]:
        return [f":({magic}){path.removeprefix(self.source.prefix)}" for path in (self.old_path, self.path)]

    async def size(self) -> int:
        return int(await self.source.git.line("cat-file", "-s", self.blob))


@dataclass(frozen=True)
class Review:
    files: Sequence[FileChange] = ()
    left_out: Sequence[str] = ()
    commits: Sequence[str] = ()
    """The subjects of those that have not landed, newest first."""
    has_landed: bool = False
    """All that it committed is on the base."""
    sources: Sequence[Comparison] = field(default=(), repr=False)

    async def patch(self) -> bytes | None:
        """None when it is over `LARGEST_PATCH`. A file of secrets is sent only when it is asked for by name."""
        whole = b""
        for source in self.sources:
            secret = [file for file in self.files if file.source is source and file.may_hold_secrets]
            without = [spec for file in secret for spec in file.pathspecs("exclude,literal")]
            text, is_cut = await source.diff("--", ".", *without, most=LARGEST_PATCH - len(whole))
            if is_cut:
                return None
            whole += text.encode(errors="surrogateescape")
        return whole


async def review_of(works: Works, work: Work) -> Review:
    git, turns = works.git(work), await works.checkpoints_of(work)
    now = await take_snapshot(git.host, work.folder) if work.folder else None
    git = git.at(Path(now.top)) if now else await git.top()
    tip = now.head if now else await git.resolve(f"refs/heads/{work.branch}")
    authors: dict[str, Author] = {}
    commits, has_landed, sources = [], False, []
    if work.is_shared:
        source, authors = await _from_turns(git, work, turns, now)
        sources.append(source)
    elif tip:
        fork = await git.line("merge-base", tip, *await works.bases(work) or [tip], accept=(0, 1))
        commits = (await git.run("log", "--format=%s", "--max-count=1000", tip, f"^{fork or tip}")).splitlines()
        has_landed = fork == tip != work.start
        sources.append(Comparison(git, fork or await git.empty_tree(), now.tree if now else tip))
    elif work.outcome is Outcome.DISCARDED:
        return Review()
    if not work.is_shared and (not tip or (has_landed and sources[0].new == tip)):
        # The base now holds other work too, so only the turns still show what was this agent's.
        sources = [(await _from_turns(git, work, turns, None))[0]]
    async for prefix, inner in checkouts(git):
        if prefix and now and work.folder and inner.folder.is_relative_to(await git.host.real_path(work.folder)):
            seen = await take_snapshot(git.host, inner.folder)
            pinned = await git.line("rev-parse", "-q", "--verify", f"{sources[0].old}:{prefix[:-1]}", accept=(0, 1))
            old = (pinned and await inner.resolve(pinned)) or seen.head or await inner.empty_tree()
            sources.append(Comparison(inner, old, seen.tree, prefix))
    files = []
    for source in sources:
        files += await asyncio.to_thread(_files, (await source.diff("--raw", "--numstat", "-z"))[0], source, authors)
    return Review(files, now.left_out if now else (), commits, has_landed, sources)


async def _from_turns(
    git: Git, work: Work, turns: Sequence[Checkpoint], now: Snapshot | None
) -> tuple[Comparison, dict[str, Author]]:
    """Each file from before the agent first changed it to after it last did, and what else is uncommitted beside it."""
    entries: dict[str, Sequence[str]] = {}
    authors: dict[str, Author] = {}
    for turn in turns:
        if now and turn.before and turn.tools and turn.changes is None:
            turn = replace(turn, changes=await changes_between(git.host, turn.before, now))
        doubted = set(turn.doubted)
        for path, (old, new) in (turn.changes or {}).items():
            first, last = entries.get(path, (old, old))
            is_mixed = last != old or turn.is_late or path in doubted or authors.get(path) == "mixed"
            entries[path], authors[path] = (first, new), "mixed" if is_mixed else "own"
    entries = {path: pair for path, pair in entries.items() if pair[0] != pair[1]}
    is_discarded = work.outcome is Outcome.DISCARDED
    if now and (mixed := [path for path in entries if is_discarded or authors[path] == "mixed"][:1000]):
        # What was discarded, or may never have been the agent's, is no change of its once it is as it was.
        listed = await git.names("ls-tree", "-r", now.tree, "--", *(f":(literal){path}" for path in mixed))
        current = {path: " ".join(about.split()[::2]) for about, _, path in (line.partition("\t") for line in listed)}
        for path in mixed:
            if current.get(path, "") == entries[path][0]:
                del entries[path]
    if now and work.folder and work.agent and (work.agent.is_live or not turns):
        folder = await git.host.real_path(work.folder)
        for path, pair in (await uncommitted_in(git.host, now)).items():
            if path in entries and entries[path][1] != pair[1]:
                authors[path] = "mixed"
            elif path not in entries and (git.folder / path).is_relative_to(folder):
                entries[path], authors[path] = pair, "others"
    trees = [await _tree(git, {path: pair[side] for path, pair in entries.items()}) for side in (0, 1)]
    return Comparison(git, trees[0], trees[1]), authors


async def _tree(git: Git, entries: Mapping[str, str]) -> str:
    async with git.with_scratch_index(empty=True) as scratch:
        await fill_index(scratch, entries)
        return await scratch.line("write-tree")


def _files(listing: str, source: Comparison, authors: Mapping[str, Author]) -> list[FileChange]:
    """git lists each file with its status, and then each again with its counts."""
    parts, described = iter(listing.split("\0")), []
    files: list[FileChange] = []
    for part in parts:
        if part.startswith(":"):
            *_, old_blob, new_blob, status = part.split()
            old_path = source.prefix + next(parts)
            path = source.prefix + next(parts) if status[0] == "R" else old_path
            described.append((path, old_path, status[0], old_blob if status == "D" else new_blob))
        elif part:
            path, old_path, status, blob = described[len(files)]
            more, fewer, _ = part.split("\t", 2)
            if status == "R":
                next(parts), next(parts)
            counts = (0, 0) if more == "-" else (int(more), int(fewer))
            files.append(
                FileChange(path, old_path, status, *counts, more == "-", blob, source, authors.get(path, "own"))
            )
    return files
