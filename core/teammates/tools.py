"""The tools that the model calls, and which files they may touch."""

import inspect
import io
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, PositiveInt, create_model

from core.errors import CrewError, ProjectPathGone
from core.hosts.git import PLAIN_DIFF, Git
from core.hosts.programs import Keep
from core.projects import Project
from core.projects.worktrees import Worktrees

LONGEST_RESULT = 40_000
LARGEST_FILE = 5_000_000
LONGEST_MATCH = 300
_ENOUGH = Keep("start", 1_000_000)
_CUT_SHORT = "\n[Cut short. Narrow it, or read on from a later line.]"
_PRIVATE = (".env", ".env.*", "*.env", ".envrc", ".ralph")
_NOT_PRIVATE = tuple(f":(exclude,glob,icase)**/{name}{below}" for name in _PRIVATE for below in ("", "/**"))

_Folder = Annotated[str, Field(description="A folder, relative to the project.")]
_Commit = Annotated[str, Field(description="A commit or branch. HEAD shows what is uncommitted.")]


@dataclass(frozen=True)
class Tools:
    """For one teammate, in the folder of `git`. The model is shown each tool's signature and docstring."""

    git: Git
    worktrees: Worktrees
    project: Project
    writes: bool
    stages: bool
    """What is written is staged too, for the patch."""

    def names(self) -> list[str]:
        commands = [name for name in ("setup", "check") if getattr(self.project, name)]
        writing = ["write_file", "edit_file", "delete_file", *(f"run_{name}" for name in commands)]
        return ["list_files", "read_file", "search", "diff", *(writing if self.writes else ())]

    def described(self) -> list[dict[str, Any]]:
        return [_description_of(name) for name in self.names()]

    async def call(self, name: str, arguments: str) -> str:
        """A mistake goes back to the model as the result, for it to correct."""
        if name not in self.names():
            return f"Error: you have no tool called {name}."
        if not await self.git.host.is_folder(self.git.folder):
            raise ProjectPathGone("The folder that it worked in is gone.", f"It was {self.git.folder}.")
        try:
            result: str = await getattr(self, name)(**dict(_arguments_of(name).model_validate_json(arguments or "{}")))
        except (CrewError, OSError, ValueError) as error:
            result = f"Error: {error}"
        if len(result) > LONGEST_RESULT:
            result = result[:LONGEST_RESULT] + _CUT_SHORT
        return result or "(nothing)"

    async def list_files(self, path: _Folder = ".") -> str:
        """List the project's files."""
        listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate")
        return await self._lines(path, listing, "\0")

    async def read_file(self, path: str, first_line: PositiveInt = 1) -> str:
        """Read a text file, with line numbers."""
        inside, _ = await self._allowed(path)
        text = (await self._text(inside)).removesuffix("\n")
        lines = islice(io.StringIO(text, newline="\n"), first_line - 1, first_line - 1 + LONGEST_RESULT)
        return "".join(f"{number}\t{line}" for number, line in enumerate(lines, first_line))

    async def search(self, pattern: str, path: str = ".") -> str:
        """Find the lines that match an extended regular expression."""
        grep = ("grep", "--untracked", "--no-color", "--no-recurse-submodules", "-I", "-n", "-E", "-e", pattern)
        return await self._lines(path, grep, "\n")

    async def diff(self, against: _Commit = "HEAD") -> str:
        """Show how the files as they are now differ from a commit."""
        git = self.git
        if against == "HEAD":
            base = await git.head() or await git.empty_tree()
        else:
            base = await git.line("rev-parse", "--verify", "--end-of-options", f"{against}^{{commit}}")
        now = await working_tree(git)
        return (await git.call(*PLAIN_DIFF, "--relative", base, now, "--", ".", *_NOT_PRIVATE, keep=_ENOUGH)).output

    async def write_file(self, path: str, content: str) -> str:
        """Create a file, or replace all of it."""
        return await self._write(await self._changeable(path), content)

    async def edit_file(self, path: str, old: Annotated[str, Field(min_length=1)], new: str) -> str:
        """Replace text that occurs exactly once in a file."""
        text = await self._text(inside := await self._changeable(path))
        if "\r\n" in text and old not in text:
            old, new = old.replace("\n", "\r\n"), new.replace("\n", "\r\n")
        if (times := text.count(old)) != 1:
            raise CrewError(f"That text occurs {times} times in {path}, and must occur once.")
        return await self._write(inside, text.replace(old, new))

    async def delete_file(self, path: str) -> str:
        """Delete a file."""
        git, inside = self.git, await self._changeable(path)
        if (found := await git.host.status(git.folder / path, follow_links=False)) and found.is_link:
            raise CrewError(f"{path} is a link.")
        if self.stages:
            await git.run("update-index", "--force-remove", "--", str(inside))
        if not await git.host.exists(git.folder / inside):
            raise CrewError(f"There is no file {path}.")
        await git.host.remove(git.folder / inside)
        return f"Deleted {inside}."

    async def run_setup(self) -> str:
        """Run the project's own command that prepares a fresh checkout. Do so before the first check."""
        return await self._run(self.project.setup or "")

    async def run_check(self) -> str:
        """Run the project's own tests and checks."""
        return await self._run(self.project.check or "")

    async def _run(self, command: str) -> str:
        done = await self.worktrees.run_command(command, self.git.folder)
        return f"Exit status {done.status}.\n{done.output}"

    async def _allowed(self, path: str) -> tuple[Path, Path]:
        """Where it leads once every link is followed, and the submodule that holds that, or `.`. Both are relative."""
        host, folder = self.git.host, self.git.folder
        if (inside := await host.resolve_inside(folder, path)) is None:
            raise CrewError(f"{path} is outside the project.")
        if any(fnmatchcase(part.casefold(), name) for part in inside.parts for name in (".git", *_PRIVATE)):
            raise CrewError(f"{path} is private.")
        above = [*reversed(inside.parents), inside]
        tops = [Path(), *[place for place in above if place.parts and await host.exists(folder / place / ".git")]]
        for top, below in zip(tops, [*tops[1:], inside], strict=True):
            asked = f"./{below.relative_to(top)}"
            if below != top and await self.git.at(folder / top).run("check-ignore", "--", asked, accept=(0, 1)):
                raise CrewError(f"{path} is ignored by git, and so out of reach.")
        return inside, tops[-1]

    async def _changeable(self, path: str) -> Path:
        inside, submodule = await self._allowed(path)
        if self.stages and submodule.parts:
            raise CrewError(f"{path} is in a submodule, which your patch cannot change. Say what it needs instead.")
        if (found := await self.git.host.status(self.git.folder / inside)) and (
            found.is_folder or found.size > LARGEST_FILE
        ):
            raise CrewError(f"{path} is a folder, or too large to change.")
        return inside

    async def _lines(self, path: str, command: tuple[str, ...], separator: str) -> str:
        inside, submodule = await self._allowed(path)
        git, prefix = self.git.at(self.git.folder / submodule), "".join(f"{part}/" for part in submodule.parts)
        pathspec = f":(literal){inside.relative_to(submodule)}"
        done = await git.call(*command, "--", pathspec, *_NOT_PRIVATE, accept=(0, 1), keep=_ENOUGH)
        lines = [prefix + line[:LONGEST_MATCH] for line in done.output.split(separator) if line]
        return "\n".join(sorted(lines) if separator == "\0" else lines) + (_CUT_SHORT if done.is_cut else "")

    async def _text(self, inside: Path) -> str:
        content = await self.git.host.read_bytes(self.git.folder / inside, LARGEST_FILE)
        if content is None or b"\0" in content:
            raise CrewError(f"{inside} is missing, too large, or not a text file.")
        return content.decode(errors="surrogateescape")

    async def _write(self, inside: Path, content: str) -> str:
        git, target = self.git, self.git.folder / inside
        mode = found.mode if (found := await git.host.status(target)) else 0o644
        # Staged first: after a crash the model looks at the file, and must not see there what its patch lacks.
        if self.stages:
            written = content.encode(errors="surrogateescape")
            blob = await git.line("hash-object", "-w", f"--path={inside}", "--stdin", stdin=written)
            from_top = await git.line("rev-parse", "--show-prefix") + str(inside)
            git_mode = "100755" if mode & 0o100 else "100644"
            await git.run("update-index", "--add", "--cacheinfo", git_mode, blob, from_top)
        await git.host.write(target, content, mode)
        return f"Wrote {inside}."


async def working_tree(git: Git) -> str:
    """A tree object of the files as they are now, less the private ones."""
    async with git.with_scratch_index() as scratch:
        await scratch.add("--all", "--ignore-errors", "--", ".", *_NOT_PRIVATE, accept=(0, 1))
        return await scratch.line("write-tree")


@cache
def _description_of(name: str) -> dict[str, Any]:
    schema = _arguments_of(name).model_json_schema()
    return {"type": "function", "function": {"name": name, "description": schema["description"], "parameters": schema}}


@cache
def _arguments_of(name: str) -> type[BaseModel]:
    tool = getattr(Tools, name)
    _self, *parameters = inspect.signature(tool).parameters.values()
    fields: dict[str, Any] = {
        one.name: (one.annotation, ... if one.default is one.empty else one.default) for one in parameters
    }
    return create_model(name, __doc__=tool.__doc__, **fields)
