"""Clones a repository, or makes an empty one, directly inside a project root. It appears whole or not at all."""

import contextlib
import re
from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import CrewError, ProjectNameRefused, ToolUnusable
from core.hosts import Host
from core.hosts.git import Git
from core.landing.persons_git import PROMPT_SECONDS, persons_git, require_signing
from core.landing.remotes import unreached
from core.projects.registry import LONGEST_NAME
from core.projects.worktrees import COMMAND_SECONDS, Worktrees

_USER, _HOST, _PATH = r"\w[\w.%+~-]*@", r"\w[\w.-]*", r"[\w~/][\w.%+~/@-]*"
_URL = re.compile(rf"(https?|ssh|git)://({_USER})?{_HOST}(:\d+)?/{_PATH}|{_USER}{_HOST}:{_PATH}|(file://)?/{_PATH}")
_WITHOUT_SCHEME = re.compile(rf"\w[\w-]*(\.[\w-]+)+/{_PATH}")
# Over HTTP a token can stand in the user's place, and is longer than a user's name.
_SECRET = r"://[^/\s]*:[^/\s]*@|https?://(?=[^/\s@]*[\d_-])[^/\s@]{20,}@"
_LONGEST_URL = 1000


@dataclass(frozen=True)
class NewProject:
    name: str
    url: str | None = None


def read_new_project(words: str) -> NewProject:
    """A URL, or else a name. Neither can then be taken for an option, or lead out of the root."""
    words = words.strip().rstrip(".!?,").strip("\"'“”‘’<>`")
    if re.search(_SECRET, words[:_LONGEST_URL]):
        cure = (
            "It would be stored where agents can read it. Use ssh or a git credential helper, and send the plain URL."
        )
        raise ProjectNameRefused("That URL has a password or a token in it, so I did not clone it.", cure)
    if not re.search("[/:]", words):
        return NewProject(_folder_name("-".join(words.lower().split()) if " " in words else words))
    url = f"https://{words}" if _WITHOUT_SCHEME.fullmatch(words[:_LONGEST_URL]) else words
    if len(url) > _LONGEST_URL or not _URL.fullmatch(url):
        cure = "Give a name, or a whole URL such as https://example.com/acme/widgets.git."
        raise ProjectNameRefused("That is neither a project's name nor a URL that I can clone.", cure)
    return NewProject(_folder_name(re.split("[/:]", url.rstrip("/").removesuffix(".git").rstrip("/"))[-1]), url)


async def require_free(host: Host, folder: Path) -> None:
    if await host.exists(folder):
        raise ProjectNameRefused(f"There is a folder called {folder.name} already.", f"It is {folder}.")


async def prepare(worktrees: Worktrees, draft: Path, url: str | None) -> None:
    """An empty one gets a first commit, since a worktree or a plan needs one to start from."""
    host = worktrees.host
    await host.remove(draft.parent)
    await host.make_folder(draft.parent)
    git = Git(host, draft.parent, seconds=COMMAND_SECONDS)
    if url:
        try:
            await replace(git, seconds=PROMPT_SECONDS).run("ls-remote", "--", url, "HEAD")
            await git.run("clone", "--quiet", "--", url, str(draft))
        except ToolUnusable as error:
            raise unreached("I could not clone that.", error) from None
    else:
        branch = await git.line("config", "init.defaultBranch", accept=(0, 1)) or "main"
        await git.run("init", "--quiet", f"--initial-branch={branch}", "--", str(draft))
    if not await git.at(draft).run("for-each-ref", "--count=1"):
        with contextlib.suppress(CrewError):
            await require_signing(git := await persons_git(worktrees, draft))
            await git.run("commit", "--quiet", "--allow-empty", "--message=Initial commit")


async def put_in_place(host: Host, draft: Path, folder: Path) -> None:
    if await host.exists(draft):
        await require_free(host, folder)
        if (moved := await host.run(["mv", "--", str(draft), str(folder)])).status:
            raise ToolUnusable("The new project could not be put in its place.", moved.errors.strip())


def _folder_name(name: str) -> str:
    if not re.fullmatch(r"[^\W_][\w.+-]*", name) or len(name.encode()) > LONGEST_NAME or name.endswith(".git"):
        cure = (
            f"Use letters, digits, dots and dashes, up to {LONGEST_NAME} of them, and begin with a letter or a digit."
        )
        raise ProjectNameRefused("A project can't have that name.", cure)
    return name
