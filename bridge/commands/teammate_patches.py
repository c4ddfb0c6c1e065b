"""A teammate's patch, with Apply and Discard."""

from dataclasses import replace

from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers, OpenQuestion
from bridge.conversation.questions import confirmed_if_spoken
from bridge.messages.reply import Attachment, Button, Call, Reply
from bridge.wording.phrases import at_most, count, first_that_fits
from bridge.wording.teammates import teammate_name
from core import events
from core.projects.changes import LARGEST_PATCH
from core.teammates.teammate import PatchState, Status, Teammate
from intents.replies import patch_decision

handlers = Handlers()
MOST_FILES_LISTED = 30


def patch_offer(ctx: Context, teammate: Teammate) -> Reply | None:
    patch = ctx.crew.teammates.records.patch(teammate)
    if patch is None or teammate.patch_state is not PatchState.OFFERED:
        return None
    lines = at_most(MOST_FILES_LISTED, patch.files)
    fits = len(patch.content) <= LARGEST_PATCH
    kind = "A patch" if teammate.status is Status.COMPLETED else "An unfinished patch"
    return Reply(
        first_that_fits(f"{kind} from {teammate_name(ctx.crew, teammate)} changes {count(len(patch.files), 'file')}."),
        "\n".join(
            [*lines, *([] if fits else [_kept(teammate)]), f"Say “apply {teammate.id}” or “discard {teammate.id}”."]
        ),
        buttons=tuple(
            Button(label, _call(teammate.id, label == "Apply"), closes=True) for label in ("Apply", "Discard")
        ),
        attachment=Attachment(f"{teammate.task_id}.patch", patch.content) if fits else None,
        question=Call("teammate.patch", {"teammate": teammate.id}),
        card=patch_card(teammate),
    )


def patch_card(teammate: Teammate) -> str:
    return f"patch:{teammate.id}"


def _call(teammate_id: int, apply: bool) -> Call:
    return Call("teammate.patch", {"teammate": teammate_id, "apply": apply})


def _kept(teammate: Teammate) -> str:
    return f"The patch is in the project, as .ralph/teammates/{teammate.task_id}/changes.patch"


@handlers.button("teammate.patch")
def _decide(ctx: Context, arguments: Arguments) -> None:
    teammates = ctx.crew.teammates
    teammates.decide_patch(teammates.get(arguments["teammate"]), ctx.origin, apply=arguments["apply"])


@handlers.answer("teammate.patch")
def _in_words(ctx: Context, question: OpenQuestion) -> Call | None:
    said, teammate = patch_decision(ctx.message.text), ctx.crew.teammates.get(question.arguments["teammate"])
    if said is None or said.number not in (None, teammate.id):
        return None
    if not question.is_fresh and said.number is None and ctx.memory.focus:
        return None
    asking = f"{'Apply' if said.apply else 'Discard'} the patch from {teammate_name(ctx.crew, teammate)}?"
    return confirmed_if_spoken(ctx, first_that_fits(asking), _call(teammate.id, said.apply))


def _kept_at_a_stop(ctx: Context, event: events.PatchMoved) -> None:
    """To whoever stopped the coordinator, and to whoever gave the task."""
    teammate = ctx.crew.teammates.get(event.teammate_id)
    if offered := patch_offer(ctx, teammate):
        for cause in (ctx.cause, ctx.inbox.of_origin(teammate.origin) or ctx.cause):
            replace(ctx, cause=cause).announce(offered)


def _decided(ctx: Context, event: events.PatchMoved) -> None:
    teammate = ctx.crew.teammates.get(event.teammate_id)
    outcome, detail = {
        PatchState.APPLIED: ("is applied, and not committed", ""),
        PatchState.DISCARDED: ("is discarded", ""),
        PatchState.STALE: ("no longer applies, so nothing was changed", f"{event.reason}\n{_kept(teammate)}"),
    }[teammate.patch_state or PatchState.STALE]
    ctx.outbox.close_cards(patch_card(teammate), f"It {outcome}.")
    if ctx.cause:
        headlines = (f"The patch from {teammate_name(ctx.crew, teammate)} {outcome}.", f"The patch {outcome}.")
        ctx.answer(Reply(first_that_fits(*headlines), detail))


@handlers.event(events.PatchMoved)
def _moved(ctx: Context, event: events.PatchMoved) -> None:
    if event.state == PatchState.OFFERED:
        (_offered_again if event.reason else _kept_at_a_stop)(ctx, event)
    elif event.state in (PatchState.APPLIED, PatchState.DISCARDED, PatchState.STALE):
        _decided(ctx, event)


def _offered_again(ctx: Context, event: events.PatchMoved) -> None:
    teammate = ctx.crew.teammates.get(event.teammate_id)
    for entry in ctx.outbox.cards(patch_card(teammate)):
        ctx.outbox.give_up_card(entry.chat, patch_card(teammate), "Offered again below.")
    if offered := patch_offer(ctx, teammate):
        ctx.announce(replace(offered, headline="The patch was not applied.", detail=event.reason, attachment=None))
