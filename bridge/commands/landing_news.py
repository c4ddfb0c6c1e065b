"""Offers the next step, says how a job or a pull request's checks ended, and hands a failure to an agent."""

from dataclasses import replace

from bridge.commands.landing import UNCHECKED, describing
from bridge.conversation.confirming import command_button
from bridge.conversation.context import Context
from bridge.conversation.handlers import Act, Arguments, Handlers
from bridge.conversation.meant_work import about_work, work_of
from bridge.conversation.questions import yes_no_question
from bridge.messages.reply import Button, Call, Reply
from bridge.wording import landing as words
from bridge.wording.hosts import with_host
from bridge.wording.phrases import capitalised, clipped, count, first_that_fits
from bridge.wording.tasks import HANDED_OVER
from bridge.wording.work import owner
from core import events
from core.agents import Agent, Profile
from core.landing.jobs import Job, JobKind, Terms
from core.landing.remotes import without_credentials
from core.work.works import agent_key
from intents import Command, Intent

handlers = Handlers()
HAND_OVER = "land.hand_over"
_NEXT = {
    JobKind.COMMIT: (("Merge", Intent.MERGE), ("Pull request", Intent.PULL_REQUEST)),
    JobKind.CHECK: (("Merge", Intent.MERGE), ("Pull request", Intent.PULL_REQUEST)),
    JobKind.MERGE: (("Push", Intent.PUSH),),
}


def next_steps(
    ctx: Context, work: str, agent: str | None, project: str | None, *, has_remote: bool = True
) -> tuple[Button, ...]:
    def button(label: str, intent: Intent) -> Button:
        return command_button(ctx, label, Command(intent, agent, project, text=None if agent else work))

    review, check = Button("Review", Call("review.page", {"work": work})), Call("land.check", {"work": work})
    steps = (review, Button("Check", check), button("Merge", Intent.MERGE))
    return (*steps, button("Pull request", Intent.PULL_REQUEST)) if has_remote else steps


@handlers.event(events.TurnLeftChanges)
def _offer(ctx: Context, event: events.TurnLeftChanges) -> None:
    """As buttons under the answer: no second message buzzes, and a yes still goes to the agent's own question."""
    agent = ctx.agent_of(event)
    if not agent.is_live:
        return
    steps = next_steps(ctx, agent_key(agent), agent.name, None, has_remote=event.has_remote)
    name = agent.name
    hint = f"{name} changed {count(event.files, 'file')}. Say “diff {name}”, “check {name}'s work” or “merge {name}”."
    for entry in ctx.outbox.cards(f"turn:{event.turn_id}"):
        if ctx.notifier.features(entry.chat).can_edit:
            ctx.outbox.add_buttons(entry, steps)
        else:
            ctx.outbox.add(entry.recipient, Reply(hint, agent_id=agent.id, silent=True))


@handlers.event(events.JobEnded)
def _ended(ctx: Context, event: events.JobEnded) -> None:
    job = ctx.crew.landing.jobs.get(event.job_id)
    terms, agent = job.terms, _agent(ctx, job.terms.work)
    if event.failed:
        reply = _failure(ctx, job)
    else:
        project = with_host(ctx.crew, ctx.crew.projects.get(terms.project_id)) if terms.project_id else ""
        is_on_base = terms.deed is JobKind.COMMIT and terms.onto == terms.base
        steps = _NEXT.get(JobKind.MERGE if is_on_base else terms.deed, ()) if terms.work else ()
        buttons = [_button(ctx, label, terms, intent) for label, intent in steps]
        headline, detail = words.success(job, project)
        reply = Reply(
            "It was too late to cancel. " * job.progress.is_unwanted + headline, detail, buttons=tuple(buttons)
        )
    ctx.answer(replace(reply, agent_id=agent.id if agent and agent.is_live else None))
    if agent and ctx.cause and ctx.memory.last_agent != agent.id:
        ctx.remember(last_agent=agent.id, named_by_person=False)


def _failure(ctx: Context, job: Job) -> Reply:
    terms, progress = job.terms, job.progress
    headline, detail = words.failure(job)
    if not (progress.request and terms.project_id):
        return Reply(first_that_fits(headline), detail)
    asking = _offer_to_hand_over(ctx, headline, progress.cure, progress.request, terms.work, terms.project_id)
    if terms.deed is JobKind.MERGE and terms.is_proposed:
        return replace(
            asking, buttons=(*asking.buttons, _button(ctx, "Merge unchecked", terms, Intent.MERGE, UNCHECKED))
        )
    return asking


def _button(ctx: Context, label: str, terms: Terms, intent: Intent, text: str = "") -> Button:
    if terms.owner:
        return command_button(ctx, label, Command(intent, terms.owner, text=text or None))
    project = ctx.crew.projects.get(terms.project_id or 0).name
    return command_button(ctx, label, Command(intent, project=project, text=f"{terms.work} {text}"))


def _agent(ctx: Context, work: str | None) -> Agent | None:
    sort, _, number = (work or "").partition(":")
    return ctx.roster.get(int(number)) if sort == "agent" else None


def _offer_to_hand_over(
    ctx: Context, headline: str, output: str, request: str, work: str | None, project: int
) -> Reply:
    """A plan's work, or a checkout in which no agent is, goes to a new agent."""
    agent, branch, live = _agent(ctx, work), None, ctx.roster.live()
    if agent is None and work:
        branch = ctx.plans.records.plan(int(work.partition(":")[2])).branch
        agent = ctx.roster.on_branch(branch)
    elif agent is None:
        place = ctx.crew.projects.get(project)
        agent = next((one for one in reversed(live) if (one.host, one.works_in) == (place.host, place.path)), None)
    name = agent.name if agent else "a new agent"
    prompt = f"{HANDED_OVER} {request}\n\n````\n{ctx.notifier.redactor.clean(output)}\n````"
    call = Call(HAND_OVER, {"agent": agent and agent.id, "project": project, "branch": branch, "prompt": prompt})
    question = f"Hand it to {name}?"
    asking = Reply(
        first_that_fits(f"{headline} {question}", question), output, "code", agent_id=agent.id if agent else None
    )
    return yes_no_question(asking, (f"Hand it to {name}", call))


@handlers.button(HAND_OVER)
def _hand_over(ctx: Context, arguments: Arguments) -> None:
    if arguments["agent"] is None:
        profile = Profile(worktree=bool(arguments["branch"]), branch=arguments["branch"])
        project = ctx.crew.projects.get(arguments["project"])
        return ctx.note_mention(ctx.crew.create_agent(project, arguments["prompt"], ctx.origin, profile))
    if not (agent := ctx.roster.get(arguments["agent"])).is_live:
        agent = ctx.crew.resume_agent(agent, ctx.origin)
    ctx.agents.tell(agent, arguments["prompt"], ctx.origin)
    return ctx.note_mention(agent)


@handlers.command(
    Intent.CI,
    help="How its pull request stands",
    describe=describing("look at the pull request of"),
    targets=about_work,
    reads_only=True,
)
async def ci(ctx: Context, command: Command) -> Reply | Act:
    work, landing = await work_of(ctx, command), ctx.crew.landing
    found, forge = await landing.pull_request_of(work)
    if found is None:
        return Reply(f"{capitalised(owner(work))} has no pull request.", "Say “open a pull request” for one.")
    failed = found.having("failed") if found.state == "open" else []
    log = without_credentials(await forge.end_of_log(failed[0])) if failed else ""

    def tell() -> Reply:
        landing.pull_requests.note(work.key, work.project.id, found, ctx.origin)
        if found.state == "merged":
            landing.tidy_soon(work.key)
        headline, detail = words.pull_request_state(found, owner(work))
        if not failed:
            return Reply(first_that_fits(headline), detail)
        output, request = f"{detail}\n\n{log}".strip(), _request(failed[0].name, found.url)
        return _offer_to_hand_over(ctx, headline, output, request, work.key, work.project.id)

    return tell


@handlers.event(events.ChecksEnded)
def _checks_ended(ctx: Context, event: events.ChecksEnded) -> None:
    agent = _agent(ctx, event.work)
    which = f"{agent.name}'s pull request" if agent else "the plan's pull request"
    if event.outcome == "failed":
        headline, request = f"{clipped(event.check, 6, 60)} failed on {which}.", _request(event.check, event.url)
        reply = _offer_to_hand_over(ctx, f"The check {headline}", event.log, request, event.work, event.project_id)
        reply = replace(reply, footer=event.url)
    elif event.outcome == "passed":
        terms = Terms(JobKind.MERGE, event.project_id, event.work, owner=agent.name if agent else "")
        buttons = (_button(ctx, "Merge", terms, Intent.MERGE),)
        reply = Reply(
            f"The checks have passed on {which}.", event.url, buttons=buttons, agent_id=agent.id if agent else None
        )
    else:
        reply = Reply(
            f"After a day I have stopped watching the checks on {which}.", f"{event.url}\n{event.log}".strip()
        )
    ctx.announce(reply)


def _request(check: str, url: str) -> str:
    return f"The check “{check}” fails on the pull request {url}. Put that right, and don't push. Its log ends:"
