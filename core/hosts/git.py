"""git in one folder, with every exit status checked, and with none of the person's hooks or prompts in the way."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator, Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.errors import ProjectPathGone, ToolUnusable
from core.hosts.host import Host
from core.hosts.programs import ALL, Ending, Finished, Keep

GIT_SECONDS = 120
# Whatever the person has configured, so that the result can be applied.
PLAIN_DIFF = (
    *("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--submodule=short"),
    *("--src-prefix=a/", "--dst-prefix=b/"),
)
NO_HOOKS = {"core.hooksPath": "/dev/null"}
# Each would otherwise ask, refuse, hide a change, alter what is printed, or leave a process running.
_UNATTENDED = {
    "color.ui": "false",
    "commit.cleanup": "whitespace",
    "commit.gpgSign": "false",
    "core.fsmonitor": "",
    "core.ignoreStat": "false",
    "core.quotePath": "false",
    "core.safecrlf": "false",
    "core.splitIndex": "false",
    "diff.context": "3",
    "gc.auto": "0",
    "i18n.commitEncoding": "UTF-8",
    "i18n.logOutputEncoding": "UTF-8",
    "log.showSignature": "false",
    "maintenance.auto": "false",
    "merge.autoStash": "false",
    "merge.verifySignatures": "false",
    "rerere.enabled": "false",
    "submodule.recurse": "false",
}
# These take no lock and end by themselves, so they are spared the second process that a gentle ending costs.
_LOOK_UPS = ("rev-parse", "for-each-ref", "merge-base", "ls-tree")
# git writes and deletes its record of a worktree file by file, and another git that reads it meanwhile gives up before
# it has changed anything. No lock of ours can prevent that, since agents and the person add worktrees too.
_WORKTREE_IN_FLUX = re.compile(r"^fatal: (failed to read|Invalid path|bad object) .*\bworktrees/", re.MULTILINE)
_PAUSES_BEFORE_RETRY = (0.05, 0.2, 0.75, 2)
_NO_PROMPTS = {
    "GCM_INTERACTIVE": "never",
    "GIT_ASKPASS": "",
    "GIT_EDITOR": "true",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
    "SSH_ASKPASS_REQUIRE": "never",
}


@dataclass(frozen=True)
class Git:
    host: Host
    folder: Path
    variables: Mapping[str, str | None] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=NO_HOOKS.copy)
    seconds: float = GIT_SECONDS

    def at(self, folder: Path) -> "Git":
        return replace(self, folder=folder)

    def having(self, settings: Mapping[str, str]) -> "Git":
        return replace(self, settings={**self.settings, **settings})

    async def run(
        self, *arguments: str, stdin: bytes = b"", accept: Collection[int] = (0,), ending: Ending = Ending.TERMINATED
    ) -> str:
        return (await self.call(*arguments, stdin=stdin, accept=accept, ending=ending)).output

    async def call(
        self,
        *arguments: str,
        stdin: bytes = b"",
        accept: Collection[int] = (0,),
        keep: Keep = ALL,
        ending: Ending = Ending.TERMINATED,
    ) -> Finished:
        done = await self._call_once(arguments, stdin, keep, ending)
        for pause in _PAUSES_BEFORE_RETRY:
            if not (done.status and _WORKTREE_IN_FLUX.search(done.errors)):
                break
            await asyncio.sleep(pause)
            done = await self._call_once(arguments, stdin, keep, ending)
        if done.status and "not a git repository (or any" in done.errors.lower():
            raise ToolUnusable("That folder is not a git repository.", f"Run `git init` in {self.folder}.")
        if done.status not in accept and "fatal: not a git repository: " in done.errors:
            cure = f"Run `git worktree repair` in the project, wherever it is now. The worktree is {self.folder}."
            raise ProjectPathGone("The project that this worktree belongs to has moved, or is gone.", cure)
        if done.status not in accept:
            said = (done.errors or done.output).strip()[-1000:].encode(errors="replace").decode()
            raise ToolUnusable(f"git {arguments[0]} failed.", said)
        return done

    async def line(self, *arguments: str, stdin: bytes = b"", accept: Collection[int] = (0,)) -> str:
        return (await self.run(*arguments, stdin=stdin, accept=accept)).removesuffix("\n")

    async def names(self, command: str, *arguments: str) -> list[str]:
        return list(filter(None, (await self.run(command, "-z", *arguments)).split("\0")))

    async def resolve(self, revision: str) -> str | None:
        return await self.line("rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}", accept=(0, 1)) or None

    async def head(self) -> str | None:
        """None before the first commit."""
        return await self.resolve("HEAD")

    async def branch(self) -> str | None:
        """The one that is checked out."""
        return await self.line("branch", "--show-current") or None

    async def top(self) -> "Git":
        return self.at(Path(await self.line("rev-parse", "--show-toplevel")))

    async def is_ancestor(self, commit: str, of: str) -> bool:
        return not (await self.call("merge-base", "--is-ancestor", commit, of, accept=(0, 1))).status

    async def own_path(self, name: str) -> Path:
        """Where a file of git's own is, such as the index."""
        return self.folder / await self.line("rev-parse", "--git-path", name)

    async def free_branch_name(self, wanted: str) -> str:
        """`wanted`, unless another branch is in its way: there can be no `crewcall/x` beside `crewcall`."""
        flat = wanted.replace("/", "-")
        first = wanted.partition("/")[0]
        listing = ("for-each-ref", "--ignore-case", "--format=%(refname:lstrip=2)")
        taken = (await self.run(*listing, f"refs/heads/{first}", f"refs/heads/{flat}")).split()
        if flat in taken:
            return flat
        paths = [f"{name.lower()}/" for name in taken if name != wanted]
        is_blocked = any(path.startswith(f"{wanted}/") or f"{wanted}/".startswith(path) for path in paths)
        return flat if is_blocked and wanted not in taken else wanted

    @contextlib.asynccontextmanager
    async def with_scratch_index(self, *, empty: bool = False) -> AsyncIterator["Git"]:
        """git on a copy of the index, so that the person's own is left as it was. An empty one is never sparse."""
        git = self.having({"core.sparseCheckout": "false"}) if empty else self
        async with self.host.scratch_folder() as scratch:
            if not empty:
                await self.host.copy(await self.own_path("index"), scratch / "index")
            yield replace(git, variables={**self.variables, "GIT_INDEX_FILE": str(scratch / "index")})

    async def add(self, *arguments: str, accept: Collection[int] = (0,)) -> None:
        """Also what has been written outside a sparse checkout's folders, which git would pass over."""
        is_sparse = await self.line("config", "--type=bool", "core.sparseCheckout", accept=(0, 1)) == "true"
        # Before 2.34 git has no such option, and needs none. 129 is its status for that.
        if not is_sparse or (await self.call("add", "--sparse", *arguments, accept=(*accept, 129))).status == 129:
            await self.run("add", *arguments, accept=accept)

    async def empty_tree(self) -> str:
        return await self.line("hash-object", "-t", "tree", "--stdin")

    async def _call_once(self, arguments: tuple[str, ...], stdin: bytes, keep: Keep, ending: Ending) -> Finished:
        settings = (f"{name}={value}" for name, value in {**_UNATTENDED, **self.settings}.items())
        try:
            return await self.host.run(
                ["git", *(word for setting in settings for word in ("-c", setting)), *arguments],
                self.folder,
                seconds=self.seconds,
                stdin=stdin,
                variables={**_NO_PROMPTS, **self.variables},
                keep=keep,
                ending=Ending.KILLED if arguments[0] in _LOOK_UPS else ending,
            )
        except ToolUnusable:
            if await self.host.is_folder(self.folder):
                raise
            raise ProjectPathGone("That folder is gone.", f"It was {self.folder}.") from None
