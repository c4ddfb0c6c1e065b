"""Carries out the model's tool calls in one folder."""

import io
from itertools import islice
from pathlib import Path

from core.errors import CrewError, ProjectPathGone
from core.hosts import Host
from core.hosts.git import PLAIN_DIFF, Git
from core.hosts.programs import Keep
from core.projects import Project
from core.projects.worktrees import Worktrees
from core.teammates.file_access import NOT_PRIVATE, Place, within_reach
from core.teammates.patches import working_tree
from core.teammates.tools import tools_for

LONGEST_RESULT = 40_000
LARGEST_FILE = 5_000_000
LONGEST_MATCH = 300
_ENOUGH = Keep("start", 1_000_000)
_CUT_SHORT = "\n[Cut short. Narrow it, or read on from a later line.]"


class Workspace:
    def __init__(
        self, host: Host, worktrees: Worktrees, project: Project, folder: Path, *, writes: bool, stages: bool
    ) -> None:
        self.tools = tools_for(writes=writes, has_setup=bool(project.setup), has_check=bool(project.check))
        self.git = Git(host, folder)
        self._host = host
        self._worktrees = worktrees
        self._project = project
        self._folder = folder
        self._stages = stages

    async def call(self, name: str, arguments: str) -> str:
        """A mistake goes back to the model as the result, for it to correct."""
        if name not in self.tools:
            return f"Error: you have no tool called {name}."
        if not await self._host.is_folder(self._folder):
            raise ProjectPathGone("The folder that it worked in is gone.", f"It was {self._folder}.")
        try:
            result: str = await getattr(self, name)(**dict(self.tools[name].model_validate_json(arguments or "{}")))
        except (CrewError, OSError, ValueError) as error:
            result = f"Error: {error}"
        if len(result) > LONGEST_RESULT:
            result = result[:LONGEST_RESULT] + _CUT_SHORT
        return result or "(nothing)"

    async def list_files(self, path: str) -> str:
        listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate")
        return await self._lines(await self._reach(path), listing, "\0")

    async def read_file(self, path: str, first_line: int) -> str:
        text = (await self._text((await self._reach(path)).path)).removesuffix("\n")
        lines = islice(io.StringIO(text, newline="\n"), first_line - 1, first_line - 1 + LONGEST_RESULT)
        return "".join(f"{number}\t{line}" for number, line in enumerate(lines, first_line))

    async def search(self, pattern: str, path: str) -> str:
        grep = ("grep", "--untracked", "--no-color", "--no-recurse-submodules", "-I", "-n", "-E", "-e", pattern)
        return await self._lines(await self._reach(path), grep, "\n")

    async def diff(self, against: str) -> str:
        if against == "HEAD":
            base = await self.git.head() or await self.git.empty_tree()
        else:
            base = (await self.git.run("rev-parse", "--verify", "--end-of-options", f"{against}^{{commit}}")).strip()
        now = await working_tree(self._host, self._folder)
        return (await self.git.call(*PLAIN_DIFF, "--relative", base, now, "--", ".", *NOT_PRIVATE, keep=_ENOUGH)).output

    async def write_file(self, path: str, content: str) -> str:
        return await self._write(await self._changeable(path), content)

    async def edit_file(self, path: str, old: str, new: str) -> str:
        text = await self._text(inside := await self._changeable(path))
        if "\r\n" in text and old not in text:
            old, new = old.replace("\n", "\r\n"), new.replace("\n", "\r\n")
        if (times := text.count(old)) != 1:
            raise CrewError(f"That text occurs {times} times in {path}, and must occur once.")
        return await self._write(inside, text.replace(old, new))

    async def delete_file(self, path: str) -> str:
        inside = await self._changeable(path)
        if (self._folder / path).is_symlink():
            raise CrewError(f"{path} is a link.")
        if self._stages:
            await self.git.run("update-index", "--force-remove", "--", str(inside))
        (self._folder / inside).unlink()
        return f"Deleted {inside}."

    async def run_setup(self) -> str:
        return await self._run(self._project.setup or "")

    async def run_check(self) -> str:
        return await self._run(self._project.check or "")

    async def _run(self, command: str) -> str:
        done = await self._worktrees.run_command(command, self._folder)
        return f"Exit status {done.status}.\n{done.output}"

    async def _reach(self, path: str) -> Place:
        return await within_reach(self.git, self._folder, path)

    async def _changeable(self, path: str) -> Path:
        place = await self._reach(path)
        if self._stages and place.submodule.parts:
            raise CrewError(f"{path} is in a submodule, which your patch cannot change. Say what it needs instead.")
        if (
            await self._host.is_folder(self._folder / place.path)
            or await self._host.size(self._folder / place.path) > LARGEST_FILE
        ):
            raise CrewError(f"{path} is a folder, or too large to change.")
        return place.path

    async def _lines(self, place: Place, command: tuple[str, ...], separator: str) -> str:
        git, prefix = self.git.at(self._folder / place.submodule), "".join(f"{part}/" for part in place.submodule.parts)
        done = await git.call(*command, "--", place.pathspec, *NOT_PRIVATE, accept=(0, 1), keep=_ENOUGH)
        lines = [prefix + line[:LONGEST_MATCH] for line in done.output.split(separator) if line]
        return "\n".join(sorted(lines) if separator == "\0" else lines) + (_CUT_SHORT if done.is_cut else "")

    async def _text(self, inside: Path) -> str:
        content = await self._host.read_bytes(self._folder / inside, LARGEST_FILE)
        if content is None or b"\0" in content:
            raise CrewError(f"{inside} is missing, too large, or not a text file.")
        return content.decode(errors="surrogateescape")

    async def _write(self, inside: Path, content: str) -> str:
        target = self._folder / inside
        mode = found.mode if (found := await self._host.status(target)) else 0o644
        # Staged first: after a crash the model looks at the file, and must not see there what its patch lacks.
        if self._stages:
            written = content.encode(errors="surrogateescape")
            blob = await self.git.line("hash-object", "-w", f"--path={inside}", "--stdin", stdin=written)
            from_top = await self.git.line("rev-parse", "--show-prefix") + str(inside)
            await self.git.run(
                "update-index", "--add", "--cacheinfo", "100755" if mode & 0o100 else "100644", blob, from_top
            )
        await self._host.write(target, content, mode)
        return f"Wrote {inside}."
