"""Commands with a `when`, reminders, and being told when something ends. `bridge/later/` carries them out."""

import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import groupby

from bridge.commands.queue import pick
from bridge.conversation.confirming import CHANGED, asking, bound_call, details_of, still_meant
from bridge.conversation.context import Context
from bridge.conversation.follow_ups import find_speaker
from bridge.conversation.handlers import Act, Arguments, Handlers, OpenQuestion
from bridge.conversation.proposals import look, shown_by
from bridge.conversation.questions import UNATTENDED_SECONDS, confirmation, confirmed_if_spoken
from bridge.conversation.running import SAY_IT_AGAIN, always_asks, commands_in, perform, put_off
from bridge.later.conditions import CHECKS, condition_of
from bridge.later.deferrals import Condition, Deferral, Deferrals, Json
from bridge.later.deferring import deed_of, defer, terms_of, when_of
from bridge.later.firing import action_call, card_of, drop, key_of, offering
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import aloud, capitalised, count, first_that_fits
from bridge.wording.voice_notes import as_many_as_fit
from core.errors import CrewError
from intents import RISKY, Command, Intent, Trigger
from intents.queue import other_time
from intents.replies import backs_out
from intents.times import UnreadableTime, moment_in

handlers = Handlers()
# A message that took longer than this to arrive counts its "in ten minutes" from when it was sent.
DELAYED_SECONDS = 60
AMEND_SECONDS = 600
_ASKS_AGAIN = "I'll show you what that comes to by then, and ask again."


@handlers.command(Intent.REMIND, help="Say something back to you later", describe="remind you")
def remind(ctx: Context, command: Command) -> Reply:
    return Reply("Reminder:", command.text) if command.text else Reply("This is your reminder.")


@handlers.command(
    Intent.NOTIFY,
    help="Say when an agent or a plan is done, even while muted",
    describe=lambda ctx, command: f"tell you when {command.agent or aloud(command.project or '')} is done",
    targets=lambda ctx, command: [],
    also=("all",),
)
def notify(ctx: Context, command: Command) -> None:
    put_off(ctx, [command])


def _said_at(ctx: Context) -> float:
    message = ctx.message
    return message.sent_at if message.received_at - message.sent_at > DELAYED_SECONDS else message.received_at


@handlers.button("later.give")
async def _give(ctx: Context, arguments: Arguments) -> Act:
    commands = [_as_a_link(command) for command in commands_in(arguments)]
    at_once, later = [one for one in commands if not one.when], [one for one in commands if one.when]
    groups = groupby(later, lambda one: (one.when, one.awaited))
    links = [await _link(ctx, list(together)) for _, together in groups]
    order = {"now": bound_call(ctx, at_once).arguments, "links": links, "said_at": _said_at(ctx)}
    order["later"] = [asdict(command) for command in later]
    concerns = [
        concern
        for one in commands
        # What a risky one would cut short is known only when its time comes.
        if not (one.when and one.intent in RISKY)
        and (find := ctx.handlers.commands[one.intent].concern)
        and (concern := find(ctx, one))
    ]
    preface = " ".join(filter(None, [arguments["why"], *concerns]))
    if not (arguments["doubtful"] or preface or always_asks(ctx, later) or any(one.intent in RISKY for one in later)):
        return lambda: _accept(ctx, order)
    deeds = [deed_of(ctx, at_once)] if at_once else []
    deeds += [f"{when_of(ctx, Condition(**link['condition']))}, {link['deed']}" for link in links]
    details = [*(details_of(ctx, one) for one in at_once), *(link["detail"] for link in links)]
    asked = asking("; and ".join(deeds), details, preface)
    spoken = " ".join(filter(None, [preface, f"{capitalised('; and '.join(deeds))}?"]))
    return lambda: confirmation(ctx, replace(asked, spoken=spoken), Call("later.accept", order))


def _as_a_link(command: Command) -> Command:
    """At the end of a chain, "let me know when she's done" waits its turn like any other."""
    if command.intent is not Intent.NOTIFY:
        return command
    trigger = Trigger.AGENT if command.agent else Trigger.PLAN
    return replace(command, when="when it is done", trigger=trigger, awaited=command.agent or command.project)


async def _link(ctx: Context, commands: Sequence[Command]) -> Json:
    """The commands that wait for the same thing."""
    condition = condition_of(ctx, commands[0], _said_at(ctx))
    recurs = "schedule" in condition.state
    terms, deed = terms_of(ctx, commands, recurs=recurs), deed_of(ctx, commands)
    details = [text for one in commands if (text := details_of(ctx, one)) and text.rstrip(".") not in deed]
    if always_asks(ctx, commands):
        try:
            proposals = await look(ctx, commands) if condition.kind == Trigger.TIME and not recurs else None
        except CrewError:
            proposals = None  # There may be something to do by then.
        if isinstance(proposals, list):
            terms = {**terms, "shown": shown_by(proposals)}
            details += [f"{capitalised(one.deed)}.\n{one.detail}".strip() for one in proposals if one]
        details.append("If that changes by then, I'll ask again." if "shown" in terms else _ASKS_AGAIN)
    return {"condition": asdict(condition), "terms": terms, "deed": deed, "detail": "\n\n".join(details)}


@handlers.button("later.accept")
def _accept(ctx: Context, order: Arguments) -> Reply:
    if order["now"]["commands"]:
        at_once, has_grown = still_meant(ctx, order["now"])
        if has_grown:
            raise CrewError(CHANGED, SAY_IT_AGAIN)
        perform(ctx, at_once)
    deferrals = [
        defer(ctx, link["deed"], link["terms"], Condition(**link["condition"]), order["said_at"])
        for link in order["links"]
    ]
    return _receipt(ctx, deferrals, order.get("later", []))


def _receipt(ctx: Context, deferrals: Sequence[Deferral], commands: Sequence[Json]) -> Reply:
    """Says back what will happen, and when."""
    first = deferrals[0]
    lines = [line for deferral in deferrals for line in _promise(ctx, deferral)]
    whole = " ".join(lines)
    headline = first_that_fits(whole, *[f"{count(len(deferrals), 'step')} are lined up."][: len(deferrals) - 1])
    reply = Reply(headline, "" if headline == whole else "\n".join(lines), spoken=as_many_as_fit("", lines))
    keys, now = [key_of(deferral) for deferral in deferrals], time.time()
    about = {"keys": keys, "commands": [] if keys[1:] else commands, "at": now}
    if len(deferrals) == 1 and _waits_on_an_idle_agent(ctx, first) and not first.only_tells:
        hint = "Or say “do it now”."
        reply = replace(reply, footer=hint, spoken=f"{reply.spoken} {hint}", card=card_of(first, "given"))
        reply = offering(reply, {key_of(first): first.deed}, {"now": "Do it now", "cancel": "Cancel it"})
        return replace(reply, question=Call("later.amend", {**about, "items": [(keys[0], first.deed)], "yes_no": None}))
    cancel = Button("Cancel", action_call("cancel", *keys))
    return replace(reply, buttons=(cancel,), question=Call("later.amend", about), expires_at=now + UNATTENDED_SECONDS)


@handlers.answer("later.amend")
def _amend(ctx: Context, question: OpenQuestion) -> Call | None:
    """Straight after a receipt: "never mind", "make that six", or the "do it now" that it offered."""
    words, keys, commands = ctx.message.text, question.arguments["keys"], question.arguments["commands"]
    if "items" in question.arguments and (picked := pick(ctx, question)):
        return picked
    is_recent = question.is_fresh and time.time() - question.arguments["at"] < AMEND_SECONDS
    # Once it has been asked about, the answer is for that question.
    is_unasked = any(key_of(one) in keys and not one.doubt for one in Deferrals(ctx.crew).open())
    if not (question.is_replied_to or (is_recent and is_unasked and not find_speaker(ctx))):
        return None
    if backs_out(words):
        # As "scratch that", it also takes back a prompt that the same message gave at once.
        latest = bound_call(ctx, [Command(Intent.UNQUEUE)])
        return action_call("cancel", *keys) if question.is_replied_to else latest
    if not commands or commands[0]["trigger"] != Trigger.TIME or not (when := other_time(words, commands[0]["when"])):
        return None
    try:
        moment_in(when)
    except UnreadableTime:
        return None
    moved = [{**fields, "when": when} for fields in commands]
    call, is_risky = (
        Call("later.move", {"key": keys[0], "commands": moved}),
        any(one["intent"] in RISKY for one in moved),
    )
    return confirmed_if_spoken(ctx, f"Change that to “{when}”?", call) if is_risky else call


@handlers.button("later.move")
def _move(ctx: Context, arguments: Arguments) -> Reply:
    """It stays bound to what was agreed."""
    deferrals = Deferrals(ctx.crew)
    if (old := next((one for one in deferrals.open() if key_of(one) == arguments["key"]), None)) is None:
        raise CrewError("That is no longer waiting.")
    condition = condition_of(ctx, commands_in(arguments)[0], _said_at(ctx))
    if ("schedule" in condition.state) != old.recurs:
        raise CrewError("That would change whether it repeats, so I changed nothing.", "Cancel it, and say it again.")
    links = deferrals.following(old)
    for link in links:
        deferrals.note(link, follows=None)
    drop(ctx, old)
    moved = defer(ctx, old.deed, old.terms, condition)
    for link in links:
        deferrals.note(link, follows=moved.id)
    return _receipt(ctx, [moved], arguments["commands"])


def _promise(ctx: Context, deferral: Deferral) -> list[str]:
    when, commands = when_of(ctx, deferral), deferral.commands
    if _waits_on_an_idle_agent(ctx, deferral):
        when = f"{when.removeprefix('when ').removesuffix(' done')} idle now. After the next turn"
    elif deferral.follows and deferral.state["agent"] and not when.endswith(" with that"):
        when += " with what is lined up"
    if always_asks(ctx, commands) and "shown" not in deferral.terms:
        return [f"{capitalised(when)}, I'll show you the details and ask whether to {deferral.deed}."]
    lines = [f"{capitalised(when)}, I'll {deferral.deed}."]
    if deferral.recurs and deferral.only_creates:
        lines.append("Each run ends the agent of the run before, unless you have spoken to it.")
    return lines


def _waits_on_an_idle_agent(ctx: Context, deferral: Deferral) -> bool:
    if deferral.kind != Trigger.AGENT or deferral.follows or deferral.state["expects"]:
        return False
    return CHECKS[Trigger.AGENT](ctx, deferral, deferral.since) is None
