"""Pull requests and their checks, through the person's own `gh`."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from core.errors import ToolUnusable
from core.hosts import Host
from core.hosts.programs import ALL, Keep
from core.hosts.tmux import without_colour
from core.landing.remotes import Remote, without_credentials

GH_SECONDS = 30
LOG_LINES = 40
INSTALL_GH = "Install GitHub's `gh`, and run `gh auth login`."
_FIELDS = "url,number,state,headRefOid,reviewDecision,mergeable,statusCheckRollup"
_QUIET = {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "NO_COLOR": "1"}
_UNSET = dict.fromkeys(("GH_REPO", "GH_DEBUG", "DEBUG", "GH_FORCE_TTY", "CLICOLOR_FORCE"))
_JOB = re.compile(r"https?://([^/]+)/([\w.-]+/[\w.-]+)/(?:actions/runs/\d+/jobs?|runs)/(\d+)")
_NOISE = re.compile(r"^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?(?:##\[(?:end)?group\])?", re.MULTILINE)


@dataclass(frozen=True)
class Check:
    name: str
    state: Literal["passed", "failed", "running"]
    url: str


@dataclass(frozen=True)
class PullRequest:
    url: str
    number: int
    state: str
    """open, merged or closed."""
    head: str
    review: str
    has_conflicts: bool
    checks: tuple[Check, ...]

    def having(self, state: str) -> list[Check]:
        return [check for check in self.checks if check.state == state]


@dataclass(frozen=True)
class Forge:
    host: Host
    folder: Path

    async def find(self, branch: str) -> PullRequest | None:
        """The branch's open one, or else its latest."""
        fields = f"--json={_FIELDS},isCrossRepository,headRepositoryOwner"
        listed = await self._json("pr", "list", "--state=all", f"--head={branch}", "--limit=20", fields)
        remotes = (await self.host.run(["git", "remote", "-v"], self.folder)).output.casefold()

        def is_ours(one: dict[str, Any]) -> bool:
            """Anybody's fork can have a branch of the same name."""
            owner = re.escape((one["headRepositoryOwner"] or {}).get("login", "").casefold())
            return not one["isCrossRepository"] or bool(owner and re.search(f"[/:]{owner}/", remotes))

        found = [_pull_request(one) for one in listed if is_ours(one)]
        return max(found, key=lambda one: (one.state == "open", one.number), default=None)

    async def view(self, url: str) -> PullRequest:
        return _pull_request(await self._json("pr", "view", f"--json={_FIELDS}", "--", url))

    async def create(self, remote: Remote, branch: str, base: str, title: str, body: str) -> str:
        """Returns its link, or that of the one that is open already."""
        if link := await self._open_link(branch):
            return link
        head = f"{remote.site.split('/')[3]}:{branch}" if remote.is_fork and remote.site else branch
        options = (f"--head={head}", f"--base={base}", f"--title={title}", "--body-file=-")
        try:
            return (await self._run("pr", "create", *options, stdin=body.encode())).strip().rpartition("\n")[2]
        except ToolUnusable:
            # Its answer may have been lost, or a gh that outlived the service may have got there first.
            if link := await self._open_link(branch):
                return link
            raise

    async def end_of_log(self, check: Check) -> str:
        """Empty unless it ran on GitHub Actions. The job is asked, since its run gives no log until every job ends."""
        if not (job := _JOB.match(check.url)):
            return ""
        try:
            asked = ("api", f"--hostname={job[1]}", f"repos/{job[2]}/actions/jobs/{job[3]}/logs")
            log = await self._run(*asked, keep=Keep("end", 200_000))
        except ToolUnusable:
            return ""
        # After the last error comes only the runner's cleaning up.
        before, mark, after = log.rpartition("##[error]")
        log = before + after.partition("\n")[0] if mark else log
        return "\n".join(without_colour(_NOISE.sub("", log)).strip().splitlines()[-LOG_LINES:])[-3000:]

    async def _open_link(self, branch: str) -> str | None:
        return found.url if (found := await self.find(branch)) and found.state == "open" else None

    async def _json(self, *arguments: str) -> Any:
        try:
            return json.loads(await self._run(*arguments))
        except ValueError:
            raise ToolUnusable("gh gave an answer that I can't read.") from None

    async def _run(self, *arguments: str, stdin: bytes = b"", keep: Keep = ALL) -> str:
        if (program := await self.host.which("gh")) is None:
            raise ToolUnusable(f"gh is not installed{self.host.where}.", INSTALL_GH)
        variables = {**_QUIET, **_UNSET}
        done = await self.host.run(
            [program, *arguments], self.folder, seconds=GH_SECONDS, stdin=stdin, variables=variables, keep=keep
        )
        if done.status:
            raise ToolUnusable(f"gh failed{self.host.where}.", without_credentials(done.errors).strip()[-1000:])
        return done.output.encode(errors="replace").decode()


def _pull_request(fields: dict[str, Any]) -> PullRequest:
    # A check that was run again is listed again.
    runs = sorted(fields["statusCheckRollup"] or (), key=lambda run: run.get("startedAt") or "")
    checks = {(run.get("workflowName"), (check := _check(run)).name): check for run in runs}
    state, review = fields["state"].lower(), (fields["reviewDecision"] or "").lower().replace("_", " ")
    has_conflicts = fields["mergeable"] == "CONFLICTING"
    return PullRequest(
        fields["url"], fields["number"], state, fields["headRefOid"], review, has_conflicts, tuple(checks.values())
    )


def _check(run: dict[str, Any]) -> Check:
    """A check run has a conclusion once it is over. A commit status, as other services give, has a state."""
    name, url = run.get("name") or run.get("context") or "A check", run.get("detailsUrl") or run.get("targetUrl") or ""
    result = run.get("conclusion") or run.get("state") or "PENDING"
    if result in ("PENDING", "EXPECTED"):
        return Check(name, "running", url)
    return Check(name, "passed" if result in ("SUCCESS", "NEUTRAL", "SKIPPED") else "failed", url)
