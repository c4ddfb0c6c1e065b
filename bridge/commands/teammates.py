"""GLM teammates: giving one a task, cancelling it, and showing its result or reasoning."""

from dataclasses import replace

from bridge.commands.teammate_patches import patch_card, patch_offer
from bridge.commands.turns import answer_reply
from bridge.conversation.clarifying import run_or_clarify
from bridge.conversation.confirming import command_button
from bridge.conversation.context import Context
from bridge.conversation.handlers import Act, Arguments, Handlers, OpenQuestion
from bridge.conversation.meant_project import project_ids, project_of
from bridge.conversation.questions import confirmed_if_spoken
from bridge.messages.reply import Button, Call, Reply, with_long_detail_as_file
from bridge.wording.hosts import with_host
from bridge.wording.phrases import capitalised, clipped, count, duration, first_that_fits, tokens
from bridge.wording.teammates import teammate_line, teammate_name, title, was_started_in_chat
from bridge.wording.voice_notes import as_many_as_fit
from core import events
from core.errors import RequestClosed
from core.projects import Project
from core.teammates.records import UnknownTeammate
from core.teammates.teammate import Status, Teammate
from intents import Command, Gap, Intent, Outcome, Reading
from intents.replies import bare_number

handlers = Handlers()
MOST_BUTTONS = 8


@handlers.command(Intent.TEAMMATE, help="Give a GLM teammate a task", describe="give that to a GLM {role}")
async def start(ctx: Context, command: Command) -> Act:
    teammates, role = ctx.crew.teammates, command.role or ""
    teammates.require_key()
    if (project := _project_meant(ctx, command)) is None:
        reading = Reading(Outcome.CLARIFY, (command,), Gap(0, "project", ctx.world().projects))
        return lambda: run_or_clarify(ctx, reading)
    await teammates.check_role(project, role)

    def act() -> Reply:
        teammate = teammates.start(project, role, command.text or "", ctx.origin)
        headline = first_that_fits(f"A GLM {title(teammate)} is on it, in {with_host(ctx.crew, project)}.")
        return Reply(headline, buttons=(_cancel_button(teammate),))

    return act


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
    question = f"{count(len(meant), 'teammate')} are running. Which number shall I cancel?"
    choices = [f"{one.id}: {teammate_name(ctx.crew, one)}, on “{clipped(one.task, 8, 60)}”" for one in meant]
    return Reply(
        question,
        "\n".join(teammate_line(ctx.crew, teammate) for teammate in meant),
        spoken=as_many_as_fit(question, choices),
        buttons=tuple(_cancel_button(one, f"Cancel {title(one)} {one.id}") for one in meant[:MOST_BUTTONS]),
        question=Call("teammate.which", {"among": [teammate.id for teammate in meant], "closes": True}),
    )


def _cancel_button(teammate: Teammate, label: str = "Cancel") -> Button:
    return Button(label, Call("teammate.cancel", {"teammate": teammate.id}))


def _project_meant(ctx: Context, command: Command) -> Project | None:
    projects, memory = ctx.crew.projects, ctx.memory
    if command.project:
        return project_of(ctx, command)
    if agent_id := memory.focus or (memory.named_by_person and memory.last_agent):
        project = projects.get(ctx.roster.get(agent_id).project_id)
        if command.host in (None, project.host):
            ctx.crew.placement.require_reach(project.host)
            return project
    known = projects.names()
    return project_of(ctx, replace(command, project=known[0])) if len(known) == 1 else None


def _cancellable(ctx: Context, command: Command) -> list[Teammate]:
    only = project_ids(ctx, command)
    return [
        one
        for one in ctx.crew.teammates.live()
        if command.role in (None, one.role) and (only is None or one.project_id in only)
    ]


@handlers.button("teammate.cancel", repeatable=True)
def _cancel(ctx: Context, arguments: Arguments) -> Reply:
    teammate = ctx.crew.teammates.get(arguments["teammate"])
    if not ctx.crew.teammates.cancel(teammate, ctx.origin):
        raise RequestClosed(f"That {title(teammate)} has ended already.")
    return Reply(first_that_fits(f"{capitalised(teammate_name(ctx.crew, teammate))} is cancelled."))


@handlers.answer("teammate.which")
def _which(ctx: Context, question: OpenQuestion) -> Call | None:
    number = bare_number(ctx.message.text)
    if number is None or not (question.is_fresh and number in question.arguments["among"]):
        return None
    teammate = ctx.crew.teammates.get(number)
    asking = f"Cancel {title(teammate)} {number}, on “{clipped(teammate.task, 8, 60)}”? Its work would be lost."
    return confirmed_if_spoken(ctx, asking, Call("teammate.cancel", {"teammate": number}))


@handlers.button("teammate.resume")
def _resume(ctx: Context, arguments: Arguments) -> Reply:
    if not ctx.crew.teammates.resume(ctx.crew.teammates.get(arguments["teammate"])):
        raise RequestClosed("That teammate is no longer paused.")
    return Reply("Trying again now.", brief=True)


def _result(ctx: Context, teammate: Teammate) -> Reply:
    who, buttons = capitalised(teammate_name(ctx.crew, teammate)), []
    if teammate.has_reasoning:
        buttons.append(Button("Reasoning", Call("teammate.reasoning", {"teammate": teammate.id})))
    if teammate.status is Status.COMPLETED:
        reply = answer_reply(who, teammate.answer)
    else:
        headline = first_that_fits(f"{who} failed. {teammate.cause}", f"{who} failed.")
        why = teammate.cure if teammate.cause in headline else teammate.error
        detail = "\n\n".join(filter(None, [why, teammate.answer and f"What it had so far:\n\n{teammate.answer}"]))
        reply = Reply(headline, detail, "markdown")
        project = ctx.crew.projects.get(teammate.project_id)
        again = Command(
            Intent.TEAMMATE, project=project.name, role=teammate.role, text=teammate.task, host=project.host
        )
        buttons.append(command_button(ctx, "Try again", again))
    footer = " · ".join(filter(None, [f"#{teammate.id}", teammate.model, tokens(teammate.tokens)]))
    reply = replace(reply, footer=footer, buttons=tuple(buttons))
    return with_long_detail_as_file(reply, f"{teammate.task_id}.md")


async def _reasoning(ctx: Context, teammate: Teammate) -> Reply:
    if not (reasoning := await ctx.crew.teammates.files.reasoning(teammate)):
        return Reply(f"I have no reasoning from that {title(teammate)}.")
    reply = Reply(first_that_fits(f"The reasoning of {teammate_name(ctx.crew, teammate)}."), reasoning)
    return with_long_detail_as_file(reply, f"{teammate.task_id}-reasoning.txt")


def _numbered(ctx: Context, words: str) -> Teammate:
    number = words.strip().removeprefix("#")
    if number.isdecimal() and len(number) < 10:
        return ctx.crew.teammates.get(int(number))
    if number or (latest := ctx.crew.teammates.records.latest()) is None:
        raise UnknownTeammate("There is no such teammate.", "Give its number, or nothing for the latest.")
    return latest


@handlers.slash("result", help="A GLM teammate's result again", reads_only=True)
def _show_result(ctx: Context, words: str) -> Reply | None:
    teammate = _numbered(ctx, words)
    nothing = Reply(f"That {title(teammate)} is {teammate.status}, with no result.", teammate_line(ctx.crew, teammate))
    ctx.answer(_result(ctx, teammate) if teammate.status in (Status.COMPLETED, Status.FAILED) else nothing)
    if offered := patch_offer(ctx, teammate):
        ctx.outbox.give_up_card(ctx.message.chat, patch_card(teammate), "Offered again below.")
    return offered


@handlers.event(events.TeammateMoved)
def _ended(ctx: Context, event: events.TeammateMoved) -> None:
    if event.status in ("completed", "failed") and was_started_in_chat(
        teammate := ctx.crew.teammates.get(event.teammate_id)
    ):
        ctx.announce(_result(ctx, teammate))
        if offered := patch_offer(ctx, teammate):
            ctx.announce(offered)


@handlers.event(events.TeammatePaused)
def _paused(ctx: Context, event: events.TeammatePaused) -> None:
    teammate, wait = ctx.crew.teammates.get(event.teammate_id), ctx.crew.options.teammates.quota_wait
    if was_started_in_chat(teammate):
        headline = f"The Z.ai quota is spent, so {teammate_name(ctx.crew, teammate)} is paused."
        buttons = (Button("Try now", Call("teammate.resume", {"teammate": teammate.id})), _cancel_button(teammate))
        detail = f"{event.cure}\nI try again every {duration(wait)}, from where it stopped."
        ctx.announce(Reply(first_that_fits(headline), detail, buttons=buttons))


@handlers.slash("reasoning", help="A teammate's reasoning", reads_only=True)
async def _reasoning_typed(ctx: Context, words: str) -> Reply:
    return await _reasoning(ctx, _numbered(ctx, words))


@handlers.button("teammate.reasoning", repeatable=True)
async def _reasoning_tapped(ctx: Context, arguments: Arguments) -> Reply:
    return await _reasoning(ctx, ctx.crew.teammates.get(arguments["teammate"]))
