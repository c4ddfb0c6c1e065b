"""Running a plan file, and having one written."""

from dataclasses import asdict

from bridge.conversation.context import Context
from bridge.conversation.handlers import Act, Arguments, Handlers, OpenQuestion
from bridge.conversation.meant_project import project_of
from bridge.conversation.questions import DECLINE, chosen, yes_no_question
from bridge.conversation.running import perform
from bridge.messages.reply import Button, Call, Reply, with_long_detail_as_file
from bridge.wording.hosts import on_host, with_host
from bridge.wording.phrases import aloud, at_most, count, listed, numbered
from bridge.wording.voice_notes import with_choices, with_steps
from core import events
from core.crew import Crew
from core.plans.board import PlanStatus, Task
from core.plans.drafts import FILE, save_draft
from core.plans.files.reading import read_plan
from core.plans.proposal import Proposal, Terms
from core.projects import Project
from intents import Command, Intent

handlers = Handlers()
MOST_FILES = 12
MOST_FILES_LISTED = 30
MOST_TASKS_LISTED = 10


@handlers.command(
    Intent.PLAN_RUN,
    help="Run a project's plan file",
    describe="run the {project} plan",
    reads_only=True,
    also=("kind",),
)
async def plan_run(ctx: Context, command: Command) -> Reply:
    """`text`, when there is any, is the file that the person chose."""
    project, files = await _with_plan_files(ctx, command)
    if command.text and command.text in files:
        files = [command.text]
    if not files:
        cure = f"Write a PLAN.md with a checklist, or say “plan” and what you want “for {aloud(project.name)}”."
        return Reply(f"I found no plan file in {with_host(ctx.crew, project)}.", cure)
    if len(files) > 1:
        return _which_file(project, files, command.kind)
    return offer(ctx.crew, await ctx.plans.proposals.propose(project, files[0], command.kind))


@handlers.command(Intent.PLAN_WRITE, help="Have a planner write one", describe="have this planned for {project}")
def plan_write(ctx: Context, command: Command) -> Reply:
    project = project_of(ctx, command)
    ctx.plans.drafts.begin(project, command.text or "", ctx.origin)
    return Reply(
        f"A planner is studying {with_host(ctx.crew, project)}. I'll show you the plan before anything is saved."
    )


async def _with_plan_files(ctx: Context, command: Command) -> tuple[Project, list[str]]:
    """An unfinished plan stays where its work is. Any other goes to the least busy host that has a plan file."""
    placement = ctx.crew.placement
    checkouts = {project.id: project for project in placement.checkouts(command.project or "", command.host)}
    unfinished = (plan for plan in ctx.plans.records.latest() if plan.status is not PlanStatus.COMPLETED)
    earlier = [checkouts[plan.project_id] for plan in unfinished if plan.project_id in checkouts][:1]
    usable = placement.usable(earlier or placement.least_busy_first(list(checkouts.values())))
    for project in usable:
        if files := await ctx.plans.files_of(project):
            return project, files
    return usable[0], []


def _which_file(project: Project, files: list[str], kind: str | None) -> Reply:
    question = f"{aloud(project.name)} has {count(len(files), 'plan')}. Which one?"
    meant = {"project": project.name, "host": project.host, "kind": kind}
    return Reply(
        question,
        numbered(files[:MOST_FILES_LISTED]),
        spoken=with_choices(question, [file.removesuffix(".md") for file in files]),
        footer=f"…and {len(files) - MOST_FILES_LISTED} more, by name." if len(files) > MOST_FILES_LISTED else "",
        buttons=tuple(
            Button(file[-60:], Call("plan.choose", {**meant, "file": file}), closes=True) for file in files[:MOST_FILES]
        ),
        question=Call("plan.choose", {**meant, "files": files, "closes": True}),
    )


@handlers.button("plan.choose")
def _chosen(ctx: Context, arguments: Arguments) -> None:
    project, host, kind = (arguments.get(slot) for slot in ("project", "host", "kind"))
    perform(ctx, [Command(Intent.PLAN_RUN, project=project, text=arguments["file"], kind=kind, host=host)])


@handlers.answer("plan.choose")
def _chosen_in_words(ctx: Context, question: OpenQuestion) -> Call | None:
    files = question.arguments["files"]
    number = chosen(ctx, question, files)
    meant = {slot: question.arguments.get(slot) for slot in ("project", "host", "kind")}
    return None if number is None else Call("plan.choose", {**meant, "file": files[number]})


def offer(crew: Crew, proposal: Proposal) -> Reply:
    name, to_do = f"{aloud(proposal.project.name)} plan{on_host(crew, proposal.project.host)}", proposal.to_do
    carried_on = [f"An earlier run's work is on the branch {proposal.continues.branch}."] if proposal.continues else []
    if not to_do:
        return Reply(f"Every task of the {name} is done.", "\n".join([proposal.file, *carried_on]))
    done = len(proposal.tasks) - len(to_do)
    workers = count(proposal.workers, "GLM teammate" if all(task.role for task in to_do) else "agent")
    kinds = sorted({task.kind.title() for task in to_do if task.kind}) if all(task.kind for task in to_do) else []
    size = (
        f"The {name} has {count(len(to_do), 'task')} to do{f' and {done} done' if done else ''}, "
        f"for up to {workers} at once{f', on {listed(kinds)}' if kinds else ''}."
    )
    warnings = proposal.reading.warnings
    warned = f"There {'is' if len(warnings) == 1 else 'are'} {count(len(warnings), 'warning')} about its file. "
    asking = Reply(
        f"{size} Start it?",
        "\n".join(
            [
                proposal.file,
                *at_most(MOST_TASKS_LISTED, [_listed(task) for task in to_do]),
                *carried_on,
                *(f"Warning: {warning}" for warning in warnings[:MOST_TASKS_LISTED]),
            ]
        ),
        spoken=with_steps(size, [task.title for task in to_do], warned * bool(warnings) + "Start it?"),
        reads_on=True,
    )
    return yes_no_question(asking, ("Yes, start", Call("plan.start", asdict(proposal.terms))))


def _listed(task: Task) -> str:
    return f"{task.label} {task.title[:100]}" + (f" ({task.kind.title()})" if task.kind else "")


@handlers.button("plan.start")
async def _start(ctx: Context, arguments: Arguments) -> Act:
    proposal = await ctx.plans.proposals.agreed(Terms(**arguments))

    def start() -> None:
        ctx.plans.start(proposal, ctx.origin)

    return start


@handlers.event(events.PlanDrafted)
def _drafted(ctx: Context, event: events.PlanDrafted) -> None:
    project = ctx.crew.projects.get(event.project_id)
    name = aloud(project.name) + on_host(ctx.crew, project.host)
    size = f"The plan for {name} has {count(event.tasks, 'task')}."
    titles = [task.title for task in read_plan(event.text.encode(), FILE).tasks]
    shown = Reply(f"{size} Save it?", event.text, "markdown", spoken=with_steps(size, titles, "Save it?"))
    save = Call("plan.save", {"project": event.project_id, "goal": event.goal, "text": event.text})
    ctx.announce(
        yes_no_question(
            with_long_detail_as_file(shown, "PLAN.md"),
            ("Yes, save it", save),
            ("No, discard it", DECLINE),
            standing=True,
        )
    )


@handlers.button("plan.save")
async def _save(ctx: Context, arguments: Arguments) -> Act:
    """It writes, which is safe here only because saving a draft again changes nothing."""
    project = ctx.crew.projects.get(arguments["project"])
    file = await save_draft(ctx.crew.machines.of(project).host, project, arguments["goal"], arguments["text"])
    return lambda: _chosen(ctx, {"project": project.name, "host": project.host, "file": file})


@handlers.event(events.PlanDraftDelayed)
def _delayed(ctx: Context, event: events.PlanDraftDelayed) -> None:
    ctx.announce(Reply(f"The planner is paused, and will go on by itself. {event.cause}", event.cure))


@handlers.event(events.PlanDraftFailed)
def _undrafted(ctx: Context, event: events.PlanDraftFailed) -> None:
    ctx.announce(Reply(f"I have no plan for you. {event.cause}", event.cure))
