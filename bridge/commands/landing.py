"""Asking for a commit, a check, a merge, a push, a pull request or a discard. `landing_news.py` says how each ends."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bridge.conversation.context import Context
from bridge.conversation.handlers import AboutCommand, Act, Arguments, Handlers, Proposal
from bridge.conversation.meant_project import project_of
from bridge.conversation.meant_work import OF_THE_PLAN, about_work, work_of
from bridge.conversation.questions import yes_no_question
from bridge.messages.reply import Button, Call, Reply
from bridge.wording import landing as words
from bridge.wording.hosts import on_host, with_host
from bridge.wording.phrases import aloud, first_that_fits, listed
from core.errors import CrewError
from core.landing.jobs import Job, JobKind, Terms
from core.landing.previews import Preview
from core.projects import Project
from core.work import Work
from intents import Command, Intent

handlers = Handlers()
UNCHECKED = "unchecked"
"""Ends the text of a merge that skips a check which was only proposed."""
BASE = "base"
"""The text of a push that names the base branch, as "push main" does."""
LONGEST_BODY = 20_000
LONGEST_MESSAGE = 10_000
_UNDER_WAY = {
    JobKind.MERGE: "Merging.",
    JobKind.PUSH: "Pushing.",
    JobKind.PULL_REQUEST: "Pushing.",
}
_CALLED = {
    "check": (JobKind.CHECK, JobKind.MERGE),
    "merge": (JobKind.MERGE,),
    "push": (JobKind.PUSH, JobKind.PULL_REQUEST),
    "clone": (JobKind.ADD_PROJECT,),
}


def describing(verb: str) -> AboutCommand[str]:
    def describe(ctx: Context, command: Command) -> str:
        return f"{verb} " + (
            f"{command.agent}'s work" if command.agent else f"the work in {aloud(command.project or '')}"
        )

    return describe


def start(ctx: Context, terms: Terms) -> Reply | None:
    job = ctx.crew.landing.submit(terms, ctx.origin)
    buttons = (_cancel_button("Cancel", job),)
    if ahead := ctx.crew.landing.jobs.ahead_of(job):
        is_waiting = ahead[-1].origin != ctx.origin
        return Reply(f"That comes after {words.job_name(ahead[-1].terms)}.", buttons=buttons) if is_waiting else None
    if terms.check:
        where = " on the merged result" * (terms.deed is JobKind.MERGE)
        if terms.project_id and not terms.work:
            where = on_host(ctx.crew, ctx.crew.projects.get(terms.project_id).host)
        return Reply(f"Running the check{where}.", silent=True, buttons=buttons)
    said = "Cloning." if terms.url else _UNDER_WAY.get(terms.deed)
    return Reply(said, silent=True, brief=True, reaction="👍") if said else None


def cancel_named(ctx: Context, command: Command) -> Reply | None:
    """For "cancel the check", whose text is a key of `_CALLED`."""
    unfinished, deeds = ctx.crew.landing.jobs.unfinished(), _CALLED.get(command.text or "", ())
    jobs = [job for job in unfinished if job.terms.deed in deeds and command.agent in (None, job.terms.owner)]
    if len(jobs) > 1:
        names = [words.job_name(job.terms) for job in jobs]
        buttons = tuple(_cancel_button(f"Cancel {name}", job) for name, job in zip(names, jobs, strict=True))
        return Reply(first_that_fits(f"Which one: {listed(names, 'or')}?", "Which one?"), buttons=buttons)
    if not jobs:
        cause = f"I'm running no {command.text}" + f" for {command.agent}" * bool(command.agent)
        raise CrewError(f"{cause}.", "To stop what an agent is running, say “stop” and its name.")
    cancel(ctx, jobs[0])
    return None


def cancel(ctx: Context, job: Job) -> None:
    """How it ends is told where it was asked for."""
    ctx.answer(Reply(f"Stopping {words.job_name(job.terms)}.", silent=True, brief=True, reaction="👍"))
    ctx.crew.landing.cancel(job)


def _cancel_button(label: str, job: Job) -> Button:
    return Button(label, Call("land.cancel", {"job": job.id, "origin": job.origin}))


@handlers.button("land.cancel")
def _cancel_tapped(ctx: Context, arguments: Arguments) -> None:
    for job in ctx.crew.landing.jobs.unfinished():
        if (job.id, job.origin) == (arguments["job"], arguments["origin"]):
            return cancel(ctx, job)
    raise CrewError("That has ended already.")


@handlers.command(Intent.COMMIT, help="Commit an agent's work", describe=describing("commit"), targets=about_work)
async def commit(ctx: Context, command: Command) -> Act:
    message = _message(ctx, command.text or "")
    preview = await ctx.crew.landing.previews.commit(await work_of(ctx, command), message)
    return lambda: start(ctx, preview.terms)


def _message(ctx: Context, given: str) -> str:
    if len(given := given.replace("\0", "").strip()) > LONGEST_MESSAGE:
        raise CrewError("That is too long for a commit message.", f"The limit is {LONGEST_MESSAGE:,} characters.")
    quoted = re.fullmatch(r"""["“]([^"“”]+)["”]\.?|'([^']+)'""", given)
    return ctx.notifier.redactor.clean(quoted[1] or quoted[2] if quoted else given)


@handlers.command(
    Intent.CHECK,
    help="Run a project's check",
    describe=describing("run the check on"),
    targets=about_work,
    details=lambda ctx, command: "",
)
async def check(ctx: Context, command: Command) -> Reply | Act:
    if command.project and not command.agent and command.text != OF_THE_PLAN:
        return await _check(ctx, project_of(ctx, command), None)
    work = await work_of(ctx, command)
    return await _check(ctx, work.project, work)


@handlers.button("land.check", repeatable=True)
async def _check_tapped(ctx: Context, arguments: Arguments) -> Reply | Act:
    work = await ctx.crew.works.get(arguments["work"])
    return await _check(ctx, work.project, work)


async def _check(ctx: Context, project: Project, work: Work | None) -> Reply | Act:
    terms = await ctx.crew.landing.previews.check(project, work)
    if not terms.check:
        return _no_check(project)
    if not terms.is_proposed:
        return lambda: start(ctx, terms)
    asking = f"{aloud(project.name)} has no check. Shall I run this one, and keep it as the check?"
    spoken = f"{aloud(project.name)} has no check. Shall I run {terms.check.rpartition('/')[2]}, and keep it?"
    agreed = {name: getattr(terms, name) for name in ("project_id", "work", "owner", "check", "setup")}
    return yes_no_question(Reply(asking, words.commands(terms), spoken=spoken), ("Yes", Call("land.use_check", agreed)))


def _no_check(project: Project) -> Reply:
    how = f"Set one with: crewcall project add {project.place} --check COMMAND"
    return Reply(f"{aloud(project.name)} has no check, and I can't tell one from its files.", how)


def check_proposal(ctx: Context, project: Project, terms: Terms) -> Proposal | Reply:
    """For a channel that shows every check before it runs."""
    if not terms.check:
        return _no_check(project)
    keeps = f", and keep it as the check of {aloud(project.name)}" * terms.is_proposed
    deed = f"run this check on {words.whose(terms)} work{keeps}"
    detail = words.commands(terms) if terms.is_proposed else terms.check
    return Proposal(deed, detail, [terms.work, terms.check, terms.setup, keeps], lambda: start(ctx, terms))


@handlers.button("land.use_check")
def _use_check(ctx: Context, arguments: Arguments) -> Reply | None:
    return start(ctx, Terms(JobKind.CHECK, **arguments, is_proposed=True))


@handlers.proposal(Intent.MERGE, help="Check work and merge it", describe=describing("merge"), targets=about_work)
async def merge(ctx: Context, command: Command) -> Proposal:
    checked = not (command.text or "").endswith(UNCHECKED)
    preview = await ctx.crew.landing.previews.merge(await work_of(ctx, command), checked=checked)
    return merge_proposal(ctx, preview)


def merge_proposal(ctx: Context, preview: Preview) -> Proposal:
    return _proposal(ctx, preview, words.merge_question)


@handlers.proposal(Intent.PUSH, help="Push its branch", describe=describing("push"), targets=about_work)
async def push(ctx: Context, command: Command) -> Proposal:
    merges, of_base = [one for one in ctx.earlier if one.intent is Intent.MERGE], command.text == BASE
    if of_base and merges and not command.project:
        command = merges[-1]
    follows_merge = any((one.agent, one.project) == (command.agent, command.project) for one in merges)
    work = await work_of(ctx, command)
    preview = await ctx.crew.landing.previews.push(work, follows_merge=follows_merge, of_base=of_base)
    follows_commit = bool(_earlier_commits(ctx, preview))
    return _proposal(ctx, preview, partial(words.push_question, follows_commit=follows_commit))


@handlers.proposal(
    Intent.PULL_REQUEST, help="Open a pull request", describe=describing("open a pull request with"), targets=about_work
)
async def pull_request(ctx: Context, command: Command) -> Proposal | Reply:
    return pull_request_proposal(ctx, await pull_request_preview(ctx, await work_of(ctx, command)))


async def pull_request_preview(ctx: Context, work: Work) -> Preview:
    body = ctx.notifier.redactor.clean(_body(ctx, work))[:LONGEST_BODY]
    return await ctx.crew.landing.previews.pull_request(work, body)


def pull_request_proposal(ctx: Context, preview: Preview) -> Proposal | Reply:
    if (found := preview.pull_request) and found.head == preview.tip and not preview.files:
        return Reply("That pull request is open already, with all of the work.", found.url)
    return _proposal(ctx, preview, words.pull_request_question)


def _body(ctx: Context, work: Work) -> str:
    if work.plan:
        tasks = ctx.plans.records.board(work.plan.id).own_tasks()
        return "\n".join([f"From {work.plan.file}:\n", *(f"- {task.title}" for task in tasks if task.merged)])
    answer = ctx.agents.turns.last_reply(work.agent) if work.agent else None
    return "\n\n".join(filter(None, [work.title and f"Task: {work.title}", answer.text if answer else ""]))


@handlers.proposal(Intent.DISCARD, help="Throw its work away", describe=describing("discard"), targets=about_work)
async def discard(ctx: Context, command: Command) -> Proposal:
    preview = await ctx.crew.landing.previews.discard(await work_of(ctx, command))
    proposal, work = _proposal(ctx, preview, words.discard_question), preview.pending.work
    ends = work.agent if work.agent and work.agent.is_live and not work.is_shared else None

    def act() -> Reply | None:
        if ends and (now := ctx.roster.current(ends)) and not now.ending:
            ctx.agents.kill(now, ctx.origin)
        return proposal.act()

    return replace(proposal, shown=[*proposal.shown, ends.tag if ends else None], act=act)


def _earlier_commits(ctx: Context, preview: Preview) -> list[Command]:
    """Those of the same message that are not of other work."""
    agents, projects = (None, preview.terms.owner), (None, preview.pending.work.project.name)
    commits = (one for one in ctx.earlier if one.intent is Intent.COMMIT)
    return [one for one in commits if one.agent in agents and one.project in projects]


def _proposal(ctx: Context, preview: Preview, question: Callable[[Preview], words.Question]) -> Proposal:
    if given := next((one.text for one in _earlier_commits(ctx, preview)), None):
        preview = replace(preview, terms=replace(preview.terms, message=_message(ctx, given)))
    terms, (deed, paragraphs) = preview.terms, question(preview)
    where = (terms.work, terms.branch, terms.onto, terms.base, terms.remote.address if terms.remote else None)
    what = (terms.head, terms.tree, terms.check, terms.setup, str(terms.has_gh), *preview.commits)
    deed += words.secrets_warning(preview)
    if ctx.crew.machines.are_several:
        paragraphs = [f"In {with_host(ctx.crew, preview.pending.work.project)}", *paragraphs]
    return Proposal(deed, "\n\n".join(filter(None, paragraphs)), [*where, *what], lambda: start(ctx, terms))
