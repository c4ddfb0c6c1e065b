"""What a merge, a push, a pull request or a discard is about to do, and how a job has ended."""

from bridge.wording.phrases import aloud, at_most, clipped, count, listed
from bridge.wording.work import file_name
from core.landing.checkout import listing
from core.landing.forge import PullRequest
from core.landing.jobs import CANCELLED, Job, JobKind, Terms
from core.landing.previews import Preview
from core.work.review import may_hold_secrets

Question = tuple[str, list[str]]
"""The deed, which is spoken, and the paragraphs under it."""


def whose(terms: Terms) -> str:
    return f"{terms.owner}'s" if terms.owner else "the plan's"


def merge_question(preview: Preview) -> Question:
    terms, work = preview.terms, preview.pending.work
    condition = " if the check passes" if terms.check else ", with no check"
    if terms.is_proposed:
        check = f"{work.project.name} has no check. I would use this one, and keep it if it passes:\n{commands(terms)}"
    else:
        check = f"The check, on the merged result: {terms.check}" if terms.check else ""
    ticks = [f"Your uncommitted {path}, which the plan began from, gets the plan's ticks." for path in preview.replaced]
    goes = "worktree and branch go once the agent has ended" if work.agent else "branch is then removed"
    after = "" if work.is_shared else f"Its {goes}."
    behind = ""
    if preview.behind:
        upstream, commits = preview.behind
        condition = f", which is {count(commits, 'commit')} behind {upstream}, {condition.lstrip(', ')}"
        behind = f"That is as of the last fetch. {terms.base} can't be pushed until it has those."
    return f"merge {_work(preview)} into {terms.base}{condition}", [behind, *_contents(preview), check, *ticks, after]


def push_question(preview: Preview, *, follows_commit: bool) -> Question:
    terms, remote = preview.terms, preview.terms.remote
    assert remote
    if terms.follows_merge:
        earlier = "\n".join(["These go with it:", *_commits(preview)]) if preview.commits else ""
        return f"then push {terms.base} to {remote.name}", [earlier, f"To {remote.address}"]
    if terms.onto != terms.base:
        deed = f"push {_work(preview)} to {remote.name}"
    elif preview.files:
        more = f", with {count(preview.commit_count, 'earlier commit')}" if preview.commit_count else ""
        first = "" if follows_commit else f"commit {whose(terms)} {_files(preview)} and "
        deed = f"{first}push {terms.base} to {remote.name}{more}"
    else:
        deed = f"push {count(preview.commit_count, 'commit')} of {terms.base} to {remote.name}"
    return deed, [*_contents(preview), f"To the branch {terms.onto} of {remote.address}"]


def pull_request_question(preview: Preview) -> Question:
    terms, remote = preview.terms, preview.terms.remote
    assert remote
    where = f"To the branch {terms.onto} of {remote.address}"
    if terms.onto != terms.branch:
        where += "\nYour checkout stays as it is."
    if preview.pull_request:
        return f"push {_work(preview)} to pull request {preview.pull_request.number}", [*_contents(preview), where]
    if not terms.has_gh:
        deed = f"push {_work(preview)} to {remote.name}, for you to open the pull request"
        return deed, [*_contents(preview), where, f"I can't open it myself. {preview.gh_fault}"]
    words = f"Title: {terms.title}\n{terms.body[:600]}{'…' * (len(terms.body) > 600)}"
    return f"push {_work(preview)} and open a pull request into {terms.base}", [*_contents(preview), where, words]


def discard_question(preview: Preview) -> Question:
    terms, pending = preview.terms, preview.pending
    if pending.work.is_shared:
        where = f"In your checkout, these go back to the last commit:\n{listing(preview.files)}"
        return f"throw away {whose(terms)} {_files(preview)}", [where, _left_out(preview)]
    lost = [count(preview.commit_count, "unmerged commit")] * bool(preview.commit_count)
    lost += [_files(preview)] * bool(preview.files)
    ending = f"end {terms.owner} and " if pending.work.agent and pending.work.agent.is_live else ""
    what = "worktree and branch" if pending.has_worktree else "branch"
    place = f"The branch is {terms.onto}." + " Ignored files and inner repositories go for good." * pending.has_worktree
    deed = f"{ending}throw away {whose(terms)} {what}, with {listed(lost) or 'nothing unmerged'}"
    return deed, ["\n".join(_commits(preview)), listing(preview.files), place]


def commands(terms: Terms) -> str:
    return f"{terms.check}" + (f"\nA fresh checkout first gets: {terms.setup}" if terms.setup else "")


def success(job: Job, project: str) -> tuple[str, str]:
    """A headline and its detail."""
    terms, progress, link = job.terms, job.progress, job.progress.link or ""
    work, commit, remote = f"{whose(terms)} work", (progress.commit or "")[:10], terms.remote and terms.remote.name
    match terms.deed:
        case JobKind.COMMIT:
            return f"Committed {work}.", f"{commit} on {terms.onto}: {clipped(terms.message, 30)}"
        case JobKind.CHECK:
            return f"The check passes {f'on {work}' if terms.work else f'in {project}'}.", terms.check or ""
        case JobKind.MERGE:
            if not progress.merged:
                return f"{terms.base} has {work} already, so I merged nothing.", ""
            tidied = f" The branch {terms.onto} is tidied away." * (progress.is_tidied and terms.onto == terms.branch)
            detail = f"{terms.base} is at {progress.merged[:10]}, and the merge is not pushed.{tidied}"
            return f"Merged {work} into {terms.base}.{' The check passed.' * bool(terms.check)}", detail
        case JobKind.PULL_REQUEST if terms.has_gh:
            return f"The pull request with {work} is open. I'll say how its checks end.", link
        case JobKind.PULL_REQUEST:
            how = "Open the pull request with this link." if link else "I know of no web page for that remote."
            return f"Pushed {work} to {remote}. {how}", link or f"The branch is {terms.onto}."
        case JobKind.PUSH:
            pushed = f"Pushed {terms.base if terms.onto == terms.base else work} to {remote}."
            return pushed + " I'll say how its checks end." * bool(
                link
            ), f"{terms.onto} is at {commit}.\n{link}".strip()
        case JobKind.DISCARD:
            return (
                f"Discarded {work}.",
                f"Until git clears it out, `git branch NAME {commit}` brings back what git saw of it.",
            )
    made = f"{'Cloned' if terms.url else 'Made'} {aloud(link)}."
    return f"{made} Say “start an agent for {aloud(link)}”.", terms.folder


def job_name(terms: Terms) -> str:
    if terms.deed is JobKind.ADD_PROJECT:
        return "the clone" if terms.url else "the new project"
    return f"the {terms.deed.replace('_', ' ')}" + f" of {whose(terms)} work" * bool(terms.work)


def failure(job: Job) -> tuple[str, str]:
    """A headline and its detail."""
    terms, progress = job.terms, job.progress
    if progress.cause == CANCELLED:
        return _cancelled(job)
    if terms.deed is JobKind.PULL_REQUEST and progress.is_prepared and terms.remote:
        link = terms.remote.compare_link(terms.base, terms.onto) or ""
        return f"I pushed {whose(terms)} work, but no pull request was opened.", f"{progress.cure}\n{link}"
    return f"{_not_done(terms)} {progress.cause}".strip(), progress.cure


def _cancelled(job: Job) -> tuple[str, str]:
    terms, progress, headline = job.terms, job.progress, f"Cancelled {job_name(job.terms)}."
    is_committed = progress.commit and terms.tree and not terms.is_new_branch
    detail = f"What was uncommitted is now committed on {terms.onto}." if is_committed else ""
    if terms.remote and progress.commit:
        return f"{headline} I can't tell whether {terms.remote.name} had taken it by then.", detail
    return headline + f" I did not move {terms.base}." * (terms.deed is JobKind.MERGE), detail


def _not_done(terms: Terms) -> str:
    return {
        JobKind.COMMIT: "Not committed.",
        JobKind.MERGE: "Not merged.",
        JobKind.PUSH: "Not pushed.",
        JobKind.PULL_REQUEST: "No pull request yet.",
    }.get(terms.deed, "")


def pull_request_state(found: PullRequest, owner: str) -> tuple[str, str]:
    failed, running = found.having("failed"), found.having("running")
    if found.state != "open":
        state = f"was {found.state}"
    elif failed:
        state = f"is open, and {count(len(failed), 'check')} failed"
    elif running:
        state = f"is open, with {count(len(running), 'check')} still running; I'll say how that ends"
    else:
        state = "is open, and its checks have passed" if found.checks else "is open, and has no checks"
    notes = [f"Review: {found.review}."] * bool(found.review) + ["It has conflicts."] * found.has_conflicts
    checks = [f"{check.name}: {check.state}" for check in (*failed, *running, *found.having("passed"))]
    return " ".join([f"The pull request of {owner} {state}.", *notes]), "\n".join([found.url, *at_most(12, checks)])


def _files(preview: Preview) -> str:
    return count(len(preview.files), "uncommitted file")


def secrets_warning(preview: Preview) -> str:
    """For the end of a question, since a listener does not hear the list of files."""
    secret = [file_name(path) for path in preview.files if may_hold_secrets(path)]
    return f", though {secret[0]} may hold secrets" if secret and preview.terms.deed is not JobKind.DISCARD else ""


def _work(preview: Preview) -> str:
    terms, own = preview.terms, preview.commit_count - preview.earlier
    parts = [count(own, "commit")] * bool(own) + [_files(preview)] * bool(preview.files)
    work = f"{whose(terms)} {listed(parts) or 'work'}"
    if not preview.earlier:
        return work
    earlier = f"{count(preview.earlier, 'commit')} of {terms.branch if preview.pending.work.is_shared else terms.base}"
    return f"{work}, with {earlier}," if parts else earlier


def _commits(preview: Preview) -> list[str]:
    more = preview.commit_count - len(preview.commits)
    return [*preview.commits, *[f"…and {more} more"] * (more > 0)]


def _left_out(preview: Preview) -> str:
    others = preview.pending.others
    return f"I leave alone {count(len(others), 'other uncommitted file')} in that folder." if others else ""


def _contents(preview: Preview) -> list[str]:
    terms, files = preview.terms, listing(preview.files)
    committed = f"First I commit these, as “{clipped(terms.message, 20)}”:\n{files}" if files else ""
    squashed = "The plan's commits become one, so that your hooks and signing apply." * preview.squashes
    return ["\n".join(_commits(preview)), squashed, committed, _left_out(preview)]
