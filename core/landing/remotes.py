"""A repository's remote: pushing to it, never by force, and its address in a form that is safe to show."""

import re
from dataclasses import dataclass, replace
from urllib.parse import quote, urlencode

from core.errors import CrewError, ToolUnusable
from core.hosts.git import Git
from core.landing.persons_git import PROMPT_SECONDS, Fixable

# An ssh address's user is no secret. Over HTTP, a token can stand in the user's place, or in the query.
_CREDENTIALS = re.compile(r"(?<=://)(?!git@)[^/\s]*@")
_QUERY = re.compile(r"(\.git/?)\?[^\s'\"]+")
_ADDRESS = re.compile(
    r"(?:(\w+)://(?:[^/]*@)?([^/:]+)(:\d+)?/|(?:[^@/]+@)?([^/:]{2,}):/?)([^?#]+?)(?:\.git)?/?(?:\?.*)?"
)
_WANTS_A_PROMPT = re.compile("did not finish|prompts disabled|Authentication|Permission denied|Host key|Could not read")


def without_credentials(text: str) -> str:
    return _QUERY.sub(r"\1", _CREDENTIALS.sub("", text))


def unreached(cause: str, error: ToolUnusable) -> ToolUnusable:
    said = error.cure or error.cause
    cure = "I can't answer prompts. If git needs a password, a passphrase or a new host key, run it at the machine."
    return ToolUnusable(cause, f"{said}\n\n{cure}" if _WANTS_A_PROMPT.search(said) else said)


@dataclass(frozen=True)
class Remote:
    name: str
    address: str
    """Where a push goes, without credentials."""
    site: str | None
    """The repository's web page, as far as its address tells."""
    is_fork: bool

    def compare_link(self, base: str, branch: str) -> str | None:
        if self.site is None:
            return None
        host = self.site.split("/")[2]
        if "gitlab" in host:
            query = {"merge_request[source_branch]": branch, "merge_request[target_branch]": base}
            return f"{self.site}/-/merge_requests/new?{urlencode(query)}"
        if "bitbucket" in host:
            return f"{self.site}/pull-requests/new?{urlencode({'source': branch, 'dest': base})}"
        return f"{self.site}/compare/{quote(base)}...{quote(branch)}?expand=1"


async def remote_for(git: Git, branch: str, base: str) -> Remote:
    """The one that `git push` would choose, or else the base branch's, or else origin."""
    names = (await git.run("remote")).split()
    settings = dict(entry.partition("\n")[::2] for entry in await git.names("config", "--list"))
    keys = (f"branch.{branch}.pushremote", "remote.pushdefault", f"branch.{branch}.remote")
    is_forked = {"origin", "upstream"} <= set(names)
    fallbacks = ["origin"] if is_forked else [settings.get(f"branch.{base}.remote"), "origin", *names]
    if (name := next((one for one in (*map(settings.get, keys), *fallbacks) if one and one in names), None)) is None:
        raise CrewError("That project has no remote to push to.", "Add one with `git remote add origin URL`.")
    address = without_credentials(await git.line("remote", "get-url", "--push", "--", name))
    site = _site(address) or _site(settings.get(f"remote.{name}.url", ""))
    return Remote(name, address, site, is_forked and name != "upstream")


async def push(git: Git, remote: Remote, commit: str, branch: str) -> None:
    """Does nothing, and runs no hook, if the remote has it already."""
    options = ("--porcelain", "--no-follow-tags", "--recurse-submodules=check")
    what = ("--", remote.name, f"{commit}:refs/heads/{branch}")
    try:
        # A dry run first, since the real one must be given all the time that a hook may need.
        trial = replace(git, seconds=PROMPT_SECONDS)
        tried = await trial.call("push", "--dry-run", "--no-verify", *options, *what, accept=(0, 1))
    except ToolUnusable as error:
        raise unreached(f"I could not push to {remote.name}.", error) from None
    done = tried if tried.status or "\n=\t" in tried.output else await git.call("push", *options, *what, accept=(0, 1))
    if not done.status:
        return
    said = f"{done.errors}{done.output}".strip()[-3000:]
    if "[rejected]" in done.output:
        raise Fixable(
            f"{remote.name} has commits on that branch that are not here, and I never force-push.",
            f"They have to be merged into {branch} first.",
            f"Fetch {branch} from {remote.name}, and merge it into your work. Do not push.",
        )
    if done is tried or "[remote " in done.output:
        raise ToolUnusable(f"{remote.name} refused the push.", said)
    raise Fixable("Your pre-push hook refused the push.", said, "The pre-push hook fails. Put that right. It said:")


def _site(address: str) -> str | None:
    if not (found := _ADDRESS.fullmatch(address)) or found[1] == "file":
        return None
    scheme, host, port, short_host, path = found.groups()
    return (
        f"{scheme}://{host}{port or ''}/{path}"
        if scheme in ("http", "https")
        else f"https://{host or short_host}/{path}"
    )
