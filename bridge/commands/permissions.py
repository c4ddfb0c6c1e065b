"""Permission requests and plans: showing them, and allowing or denying them by tap, command or reply."""

import re
import time
from dataclasses import asdict, replace

from bridge.commands.agent_questions import has_seen, question_reply, question_words
from bridge.conversation.confirming import command_button, run_or_confirm, way_to_answer
from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers, OpenQuestion
from bridge.conversation.running import commands_in
from bridge.messages.reply import Button, Call, Priority, Reply, with_long_detail_as_file
from bridge.wording import requests as wording
from bridge.wording.agents import doing
from bridge.wording.phrases import MOST_WORDS, clipped, first_that_fits, listed
from bridge.wording.spoken_requests import plan_gist, spoken_request
from core import events
from core.agents import Agent
from core.agents.requests import CLOSED
from core.errors import RequestClosed
from core.kinds.kind import Mode
from core.kinds.request import Hazard, Outcome, Request, RequestKind
from core.permissions.hazards import hazards_of
from intents import Command, Intent, Reading, understand, yes_or_no
from intents.permissions import trust_terms

handlers = Handlers()
_OUTCOMES = {
    Outcome.ALLOWED: "Allowed.",
    Outcome.UNSAVED: "Allowed this once. I saw no sign that the rule was saved.",
    Outcome.DENIED: "Denied.",
    Outcome.ANSWERED: "Answered.",
    Outcome.INTERRUPTED: "No longer open: the turn was interrupted.",
    Outcome.ELSEWHERE: "Answered at the terminal.",
    Outcome.BY_HOOK: "Decided by one of your own hooks.",
    Outcome.UNSURE: "Answered, but I saw no sign that the answer was taken.",
    Outcome.ENDED: "No longer open: the agent has ended.",
}


def request_reply(ctx: Context, request: Request) -> Reply:
    if request.kind is RequestKind.QUESTION:
        return question_reply(ctx, request)
    name, hazards = _name(ctx, request), _hazards(ctx, request)
    wish = f"{name} wants to {wording.requested_action(request)}."

    def button(label: str, choice: str) -> Button:
        return Button(label, Call("request.decide", {"request": request.id, "choice": choice}))

    reply = Reply(
        first_that_fits(*(f"{wish} {wording.warning(hazards, most)}".strip() for most in (len(hazards), 3, 2, 1))),
        wording.particulars(request),
        "code",
        spoken=request_words(ctx, request),
        buttons=(button("Allow", "allow"), button("Deny", "deny")),
        question=Call("request.reply", {"request": request.id}),
        card=f"request:{request.id}:0",
        agent_id=request.agent_id,
        priority=Priority.BLOCKING,
    )
    if request.kind is RequestKind.PLAN:
        reply = replace(
            reply,
            headline=first_that_fits(f"{name} has a plan for you to approve. {plan_gist(request.particulars, 17)}"),
            form="markdown",
            footer="Reply to this message to reject it with feedback.",
            buttons=(
                button("Approve", "allow"),
                button("Approve and accept edits", "always"),
                button("Reject", "deny"),
            ),
        )
    elif request.rules:
        label = f"Always allow… {clipped(listed([wording.rule(one) for one in request.rules]), 8, 40)}"
        reply = replace(
            reply,
            footer=f"Always allow means: {wording.always_allows(request.rules)}.",
            buttons=(reply.buttons[0], button(label, "always"), reply.buttons[1]),
        )
    if request.offers_auto and not ctx.roster.get(request.agent_id).profile.glm and not hazards:
        reply = replace(reply, buttons=(*reply.buttons, button("Auto mode", "auto")))
    return with_long_detail_as_file(
        reply, f"{name}-plan.md" if request.kind is RequestKind.PLAN else f"{name}-request.txt"
    )


def request_words(ctx: Context, request: Request, most_words: int = MOST_WORDS) -> str:
    """For the ear: what it asks, and how to answer."""
    if request.kind is RequestKind.QUESTION:
        return question_words(ctx, request, most_words)
    agent = ctx.roster.get(request.agent_id)
    return spoken_request(agent.name, request, agent.works_in, most_words)


def held_by_request(ctx: Context, agent: Agent, held: str) -> Reply | None:
    """For something that has to wait until the agent's request is answered. None if it has none."""
    if not (requests := ctx.agents.requests.open(agent)):
        return None
    return Reply(
        f"{agent.name} {doing(ctx.crew, agent)} first. {held}",
        spoken=f"{held} {request_words(ctx, requests[0], MOST_WORDS - len(held.split()))}",
        buttons=tuple(way_to_answer(ctx, agent)),
        agent_id=agent.id,
    )


def _hazards(ctx: Context, request: Request) -> list[Hazard]:
    return hazards_of(request, ctx.roster.get(request.agent_id).works_in)


def _describe_approval(ctx: Context, command: Command) -> str:
    """Whatever is left out for length, the warning is not."""
    hazards = _hazards(ctx, request := _pending(ctx, command))
    full, short = wording.spoken_action(request), wording.requested_action(request)
    if not hazards:
        return f"let {command.agent} {full}"
    forms = ((full, 3), (short, 3), (short, 1))
    return first_that_fits(*(f"let {command.agent} {how}, which {wording.dangers(hazards, n)}" for how, n in forms))


def unseen_request(ctx: Context, request: Request) -> str | None:
    """A typed "approve" was meant for what the person had in front of them."""
    agent = ctx.roster.get(request.agent_id)
    if len(ctx.agents.requests.open(agent)) > 1:
        return f"{agent.name} has several requests open."
    return None if has_seen(ctx, request) else "You may not have seen this request."


def _request_targets(ctx: Context, command: Command) -> list[str]:
    request = _pending(ctx, command)
    return [f"{request.id}:{len(request.answers)}"]


@handlers.command(
    Intent.APPROVE,
    help="Allow what an agent has asked",
    describe=_describe_approval,
    concern=lambda ctx, command: unseen_request(ctx, _pending(ctx, command)),
    details=lambda ctx, command: wording.particulars(_pending(ctx, command)),
    targets=_request_targets,
)
def approve(ctx: Context, command: Command) -> None:
    _decide(ctx, _pending(ctx, command), "allow")


@handlers.command(Intent.DENY, help="Refuse it", describe="deny {agent}'s request", targets=_request_targets)
def deny(ctx: Context, command: Command) -> None:
    _decide(ctx, _pending(ctx, command), "deny", command.text)


def _pending(ctx: Context, command: Command) -> Request:
    waiting = ctx.agents.requests.open(ctx.agent(command)) if command.agent else []
    if not waiting:
        raise RequestClosed(
            f"{command.agent} isn't waiting for approval." if command.agent else "Nothing is waiting for approval."
        )
    return waiting[0]


def _decide(ctx: Context, request: Request, choice: str, reason: str | None = None) -> None:
    if choice == "deny":
        ctx.agents.requests.deny(request.id, reason, ctx.origin)
    else:
        ctx.agents.requests.allow(request.id, ctx.origin, always=choice == "always")
    if choice == "auto":
        ctx.agents.switch_mode(ctx.roster.get(request.agent_id), Mode.AUTO, ctx.origin)


@handlers.button("request.decide", repeatable=True)
def _tapped(ctx: Context, arguments: Arguments) -> None:
    _decide(ctx, ctx.agents.requests.get(arguments["request"]), arguments["choice"], arguments.get("reason"))


@handlers.answer("request.reply")
def _replied(ctx: Context, question: OpenQuestion) -> Call | None:
    """Words deny it, with that reason, unless they only say yes or ask to hear it again.

    A yes that is no reply approves nothing.
    """
    if not question.is_replied_to:
        return None
    request, words = ctx.agents.requests.get(question.arguments["request"]), ctx.message.text
    name = _name(ctx, request)
    reading = understand(words, replace(ctx.world(), pending=(name,), last_agent=name), spoken=ctx.message.spoken)
    is_about_it = all(one.agent in (None, name) and not one.when for one in reading.commands)
    is_plain = reading.certain or _may_allow_for_good(reading, words)
    intents = {one.intent for one in reading.commands} if is_about_it and is_plain else set()
    if intents == {Intent.REPEAT}:
        return Call("request.show", {"request": request.id})
    says_always = intents - {Intent.APPROVE} == {Intent.TRUST}
    if says_always and request.kind is RequestKind.PERMISSION:
        commands = [asdict(replace(one, agent=name)) for one in reading.commands]
        doubtful = ctx.message.spoken or not reading.certain
        return Call("request.approve", {"request": request.id, "doubtful": doubtful, "commands": commands})
    says_approve = reading.certain and reading.commands == (Command(Intent.APPROVE, name),)
    if says_approve or says_always or yes_or_no(words):
        return Call("request.approve", {"request": request.id, "doubtful": ctx.message.spoken or not says_approve})
    return Call("request.decide", {"request": request.id, "choice": "deny", "reason": words})


def _may_allow_for_good(reading: Reading, words: str) -> bool:
    """As "okay, don't ask again" does, which is worth a question. After a no, it is a reason."""
    trusts = (trust_terms(one.text, ()).sort for one in reading.commands if one.intent is Intent.TRUST)
    return "this" in trusts and yes_or_no(re.split(r"[,.!]| and ", words)[0]) is not False


@handlers.button("request.approve")
def _approved_in_words(ctx: Context, arguments: Arguments) -> None:
    approval = Command(Intent.APPROVE, _name(ctx, ctx.agents.requests.get(arguments["request"])))
    if _pending(ctx, approval).id != arguments["request"]:
        return ctx.answer(Reply(f"{approval.agent} has several requests open. Tap Allow on the one you mean."))
    commands = commands_in(arguments) if "commands" in arguments else [approval]
    return run_or_confirm(ctx, commands, doubtful=arguments["doubtful"])


def _name(ctx: Context, request: Request) -> str:
    return ctx.roster.get(request.agent_id).name


@handlers.event(events.RequestOpened)
def tell_opened(ctx: Context, event: events.RequestOpened) -> None:
    request = ctx.agents.requests.get(event.request_id)
    # A background subagent's request shows no dialog, so nobody at the desk could answer it.
    if request.is_background:
        ctx.announce(request_reply(ctx, request))
    elif not ctx.agents.desk.holds_back(event):
        ctx.announce(request_reply(ctx, request), max(event.at + ctx.settings.request_delay - time.time(), 0))


@handlers.event(events.RequestClosed)
def _closed(ctx: Context, event: events.RequestClosed) -> None:
    request, outcome = ctx.agents.requests.get(event.request_id), Outcome(event.outcome)
    if outcome == Outcome.BY_HOOK:
        # It can have been closed a moment ago, as answered at the terminal.
        for entry in ctx.outbox.cards(f"request:{request.id}:0"):
            if entry.reply.footer == _OUTCOMES[Outcome.ELSEWHERE]:
                ctx.outbox.close(entry, _OUTCOMES[outcome])
    note = _saved(ctx, request) if outcome is Outcome.ALWAYS else _OUTCOMES[outcome]
    ctx.outbox.close_cards(f"request:{request.id}:*", note)
    if ctx.cause:
        ctx.answer(_receipt(ctx, request, outcome))


def _saved(ctx: Context, request: Request) -> str:
    return f"Allowed. From now on, without asking: {wording.always_saves(wording.rules_of(request))}."


def _receipt(ctx: Context, request: Request, outcome: Outcome) -> Reply:
    name = _name(ctx, request)
    match outcome:
        case Outcome.ALWAYS:
            whole = _saved(ctx, request)
            headline = first_that_fits(whole, "Allowed, and a rule is saved.")
            return Reply(
                headline, "" if headline == whole else whole, spoken=clipped(whole, MOST_WORDS, 1000), brief=True
            )
        case Outcome.UNSAVED:
            return Reply(_OUTCOMES[outcome])
        case Outcome.ALLOWED:
            return Reply(f"Allowed. {name} can {wording.spoken_action(request)}.", brief=True)
        case Outcome.DENIED:
            effect = "has your reason" if request.reason else "will carry on without it"
            if not request.takes_reason:
                effect = "will get your reason next" if request.reason else "may stop there, so say how to go on"
            return Reply(f"Denied. {name} {effect}.", brief=True)
        case Outcome.ANSWERED:
            answer = clipped(request.answers[-1], 15)
            return Reply(f"{name} has your answer: {answer}", brief=True, agent_id=request.agent_id)
        case Outcome.UNSURE:
            screen = command_button(ctx, "Screen", Command(Intent.SCREEN, name))
            return Reply(f"I sent your answer, but {name} shows no sign of taking it.", buttons=(screen,))
    return Reply(CLOSED[outcome], brief=True)


def show_again(ctx: Context, request_id: int) -> Reply:
    request = ctx.agents.requests.require_open(request_id)
    reply = request_reply(ctx, request)
    ctx.outbox.give_up_card(ctx.message.chat, reply.card or "", "Shown again below.")
    return reply


@handlers.button("request.show", repeatable=True)
def _show(ctx: Context, arguments: Arguments) -> Reply:
    return show_again(ctx, arguments["request"])
