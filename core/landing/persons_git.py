"""git as the person has set it up, with their hooks and their signing, and still with no prompt that could hang."""

from dataclasses import replace
from pathlib import Path

from core.errors import CrewError, ToolUnusable
from core.hosts.git import Git
from core.hosts.model_credentials import without_model_credentials
from core.projects.worktrees import Worktrees

PROMPT_SECONDS = 30
"""What takes longer than this to sign, or to reach a remote, is taken to be waiting for somebody."""
_COMMIT_HOOKS = ("pre-commit", "prepare-commit-msg", "commit-msg")


class Fixable(CrewError):
    """Something in the work itself, which an agent could put right. `cure` is the output that shows it."""

    def __init__(self, cause: str, output: str, request: str) -> None:
        super().__init__(cause, output)
        self.request = request
        """What to ask of the agent."""


async def persons_git(worktrees: Worktrees, checkout: Path) -> Git:
    """`checkout` is the top of their own. Its hooks go along to any worktree, where ignored ones would be missing."""
    git, environment = await worktrees.committer(checkout), worktrees.host.environment
    # The last value is the one that `Git` adds.
    signs = ["false", *(await git.run("config", "--type=bool", "--get-all", "commit.gpgSign")).split()][-2]
    hooks = await replace(git, settings={}).own_path("hooks")
    # Hooks run code that a model wrote, and what they print can go to a model.
    withheld = dict.fromkeys(environment.keys() - without_model_credentials(environment).keys())
    variables = {**withheld, "GPG_TTY": None, "LC_ALL": environment.get("LC_ALL"), "LANGUAGE": "en"}
    return replace(git, variables=variables).having({"core.hooksPath": str(hooks), "commit.gpgSign": signs})


def signs(git: Git) -> bool:
    return git.settings["commit.gpgSign"] == "true"


async def has_commit_rules(git: Git) -> bool:
    """Whether a commit made with it differs from one of crewcall's own."""
    hooks = [await git.host.status(Path(git.settings["core.hooksPath"], name)) for name in _COMMIT_HOOKS]
    return signs(git) or any(hook and hook.mode & 0o100 for hook in hooks)


async def require_signing(git: Git) -> None:
    """Tried apart, since a commit must be given all the time that its hooks may need."""
    if signs(git):
        try:
            await replace(git, seconds=PROMPT_SECONDS).run("commit-tree", "-S", "-m", "Test", await git.empty_tree())
        except ToolUnusable as error:
            cure = "If your key needs a passphrase or a touch, unlock it at the machine, and ask again."
            raise ToolUnusable("git could not sign a commit.", f"{error.cure or error.cause}\n\n{cure}") from None


def commit_refused(error: ToolUnusable) -> Fixable:
    request = "Your work could not be committed. Put that right, without skipping the hooks. git said:"
    return Fixable("git or one of your hooks refused the commit.", error.cure or error.cause, request)
