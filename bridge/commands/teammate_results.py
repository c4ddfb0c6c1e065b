"""What a teammate answered, why it failed or paused, and its reasoning."""

from bridge.commands.teammate_patches import offer, patch_card
from bridge.commands.teammates import cancel_button
from bridge.conversation.confirming import command_button
from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.messages.reply import Button, Call, Reply, with_long_detail_as_file
from bridge.wording.gist import gist
from bridge.wording.phrases import HEADLINE_WORDS, capitalised, duration, first_that_fits, tokens
from bridge.wording.teammates import is_told, line, title, whereabouts
from core import events
from core.errors import CrewError
from core.teammates.records import UnknownTeammate
from core.teammates.teammate import Status, Teammate
from intents import Command, Intent

handlers = Handlers()


def _result(ctx: Context, teammate: Teammate) -> Reply:
    who, buttons = capitalised(whereabouts(ctx, teammate)), []
    if _has_reasoning(ctx, teammate):
        buttons.append(Button("Reasoning", Call("teammate.reasoning", {"teammate": teammate.id})))
    if teammate.status is Status.COMPLETED:
        opening = gist(teammate.answer, max(HEADLINE_WORDS - len(who.split()), 1))
        headline = first_that_fits(f"{who}: {opening}" if opening else f"{who} has finished.")
        detail = "" if opening == teammate.answer else teammate.answer
    else:
        headline = first_that_fits(f"{who} failed. {teammate.cause}", f"{who} failed.")
        why = teammate.cure if teammate.cause in headline else teammate.error
        detail = "\n\n".join(filter(None, [why, teammate.answer and f"What it had so far:\n\n{teammate.answer}"]))
        project = ctx.crew.projects.get(teammate.project_id).name
        again = Command(Intent.TEAMMATE, project=project, role=teammate.role, text=teammate.task)
        buttons.append(command_button(ctx, "Try again", again))
    footer = " · ".join(filter(None, [f"#{teammate.id}", teammate.model, tokens(teammate.tokens)]))
    reply = Reply(headline, detail, "markdown", footer, tuple(buttons))
    return with_long_detail_as_file(reply, f"{teammate.task_id}.md")


def _has_reasoning(ctx: Context, teammate: Teammate) -> bool:
    try:
        return bool(ctx.crew.teammates.reasoning(teammate))
    except (CrewError, OSError):
        return False


def _reasoning(ctx: Context, teammate: Teammate) -> Reply:
    if not (reasoning := ctx.crew.teammates.reasoning(teammate)):
        return Reply(f"I have no reasoning from that {title(teammate)}.")
    reply = Reply(first_that_fits(f"The reasoning of {whereabouts(ctx, teammate)}."), reasoning)
    return with_long_detail_as_file(reply, f"{teammate.task_id}-reasoning.txt")


def _numbered(ctx: Context, words: str) -> Teammate:
    number = words.strip().removeprefix("#")
    if number.isdecimal() and len(number) < 10:
        return ctx.crew.teammates.get(int(number))
    if number or (latest := ctx.crew.teammates.latest()) is None:
        raise UnknownTeammate("There is no such teammate.", "Give its number, or nothing for the latest.")
    return latest


@handlers.slash("result", help="A GLM teammate's result again", reads_only=True)
def _show_result(ctx: Context, words: str) -> Reply | None:
    teammate = _numbered(ctx, words)
    nothing = Reply(f"That {title(teammate)} is {teammate.status}, with no result.", line(ctx, teammate))
    ctx.answer(_result(ctx, teammate) if teammate.status in (Status.COMPLETED, Status.FAILED) else nothing)
    if offered := offer(ctx, teammate):
        ctx.outbox.give_up_card(ctx.message.chat, patch_card(teammate), "Offered again below.")
    return offered


@handlers.event(events.TeammateMoved)
def _ended(ctx: Context, event: events.TeammateMoved) -> None:
    if event.status in ("completed", "failed") and is_told(teammate := ctx.crew.teammates.get(event.teammate_id)):
        ctx.announce(_result(ctx, teammate))
        if offered := offer(ctx, teammate):
            ctx.announce(offered)


@handlers.event(events.TeammatePaused)
def _paused(ctx: Context, event: events.TeammatePaused) -> None:
    teammate, wait = ctx.crew.teammates.get(event.teammate_id), ctx.crew.options.teammates.quota_wait
    if is_told(teammate):
        headline = f"The Z.ai quota is spent, so {whereabouts(ctx, teammate)} is paused."
        buttons = (Button("Try now", Call("teammate.resume", {"teammate": teammate.id})), cancel_button(teammate))
        detail = f"{event.cure}\nI try again every {duration(wait)}, from where it stopped."
        ctx.announce(Reply(first_that_fits(headline), detail, buttons=buttons))


@handlers.slash("reasoning", help="A teammate's reasoning", reads_only=True)
def _reasoning_typed(ctx: Context, words: str) -> Reply:
    return _reasoning(ctx, _numbered(ctx, words))


@handlers.button("teammate.reasoning", repeatable=True)
def _reasoning_tapped(ctx: Context, arguments: Arguments) -> Reply:
    return _reasoning(ctx, ctx.crew.teammates.get(arguments["teammate"]))
