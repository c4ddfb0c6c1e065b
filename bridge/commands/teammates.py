"""Giving a GLM teammate a task, and cancelling it."""

from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers, OpenQuestion
from bridge.conversation.readings import follow
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import aloud, capitalised, count, first_that_fits
from bridge.wording.teammates import line, title, whereabouts
from core.errors import RequestClosed
from core.glm.failures import NoGlmKey
from core.projects import Project
from core.teammates.teammate import Teammate
from intents import Command, Gap, Intent, Outcome, Reading
from intents.replies import bare_number

handlers = Handlers()
MOST_BUTTONS = 8


@handlers.command(Intent.TEAMMATE, help="Give a GLM teammate a task", describe="give that to a GLM {role}")
def start(ctx: Context, command: Command) -> Reply | None:
    if not ctx.crew.options.glm.key:
        raise NoGlmKey
    if (project := _project_meant(ctx, command)) is None:
        follow(ctx, Reading(Outcome.CLARIFY, (command,), Gap(0, "project", ctx.world().projects)))
        return None
    teammate = ctx.crew.teammates.start(project, command.role or "", command.text or "", ctx.origin)
    return Reply(
        first_that_fits(f"A GLM {title(teammate)} is on it, in {aloud(project.name)}."),
        buttons=(cancel_button(teammate),),
    )


def _concern(ctx: Context, command: Command) -> str | None:
    """Speech can lose a "don't", and a cancelled teammate cannot be brought back."""
    return "Its work would be lost." if ctx.message.spoken and len(_cancellable(ctx, command)) == 1 else None


@handlers.command(
    Intent.TEAMMATE_CANCEL,
    help="Cancel a GLM teammate",
    describe=lambda ctx, command: f"cancel the {command.role or 'teammate'}",
    concern=_concern,
    targets=lambda ctx, command: [one.task_id for one in _cancellable(ctx, command)],
)
def cancel(ctx: Context, command: Command) -> Reply:
    meant = _cancellable(ctx, command)
    if not meant:
        return Reply(f"No {command.role or 'teammate'} is running.")
    if len(meant) == 1:
        return _cancel(ctx, {"teammate": meant[0].id})
    return Reply(
        f"{count(len(meant), 'teammate')} are running. Which number shall I cancel?",
        "\n".join(line(ctx, teammate) for teammate in meant),
        buttons=tuple(cancel_button(one, f"Cancel {title(one)} {one.id}") for one in meant[:MOST_BUTTONS]),
        question=Call("teammate.which", {"among": [teammate.id for teammate in meant], "closes": True}),
    )


def cancel_button(teammate: Teammate, label: str = "Cancel") -> Button:
    return Button(label, Call("teammate.cancel", {"teammate": teammate.id}))


def _project_meant(ctx: Context, command: Command) -> Project | None:
    projects, memory = ctx.crew.projects, ctx.memory
    if command.project:
        return projects.named(command.project)
    if agent_id := memory.focus or (memory.named_by_person and memory.last_agent):
        return projects.get(ctx.crew.agents.roster.get(agent_id).project_id)
    known = projects.all()
    return known[0] if len(known) == 1 else None


def _cancellable(ctx: Context, command: Command) -> list[Teammate]:
    project = ctx.crew.projects.named(command.project).id if command.project else None
    return [
        one
        for one in ctx.crew.teammates.live()
        if command.role in (None, one.role) and project in (None, one.project_id)
    ]


@handlers.button("teammate.cancel", repeatable=True)
def _cancel(ctx: Context, arguments: Arguments) -> Reply:
    teammate = ctx.crew.teammates.get(arguments["teammate"])
    if not ctx.crew.teammates.cancel(teammate, ctx.origin):
        raise RequestClosed(f"That {title(teammate)} has ended already.")
    return Reply(first_that_fits(f"{capitalised(whereabouts(ctx, teammate))} is cancelled."))


@handlers.answer("teammate.which")
def _which(ctx: Context, question: OpenQuestion) -> Call | None:
    number = bare_number(ctx.message.text)
    is_among = question.is_fresh and number in question.arguments["among"]
    return Call("teammate.cancel", {"teammate": number}) if is_among else None


@handlers.button("teammate.resume")
def _resume(ctx: Context, arguments: Arguments) -> Reply:
    if not ctx.crew.teammates.resume(ctx.crew.teammates.get(arguments["teammate"])):
        raise RequestClosed("That teammate is no longer paused.")
    return Reply("Trying again now.", brief=True)
