"""Permission requests and plans: showing them, and allowing or denying them by tap, command or reply."""

from dataclasses import replace

from bridge.commands.agent_questions import question_reply
from bridge.conversation.commands import command_button, propose
from bridge.conversation.scene import Scene
from bridge.conversation.subject import Action, Arguments, Relation, Step, Subject, always_repeatable, on
from bridge.messages.message import main_chat
from bridge.messages.reply import Button, Call, Priority, Reply
from bridge.wording import requests as wording
from bridge.wording.gist import gist
from bridge.wording.long_text import with_long_detail_as_file
from bridge.wording.phrases import clipped, listed
from core import events
from core.agents.requests import CLOSED
from core.errors import RequestClosed
from core.kinds.request import Outcome, Request, RequestKind
from intents import Command, Intent, understand, yes_or_no

_OUTCOMES = {
    Outcome.ALLOWED: "Allowed.",
    Outcome.ALWAYS: "Allowed, and from now on too.",
    Outcome.DENIED: "Denied.",
    Outcome.ANSWERED: "Answered.",
    Outcome.INTERRUPTED: "No longer open: the turn was interrupted.",
    Outcome.ELSEWHERE: "Answered at the terminal.",
    Outcome.BY_HOOK: "Decided by one of your own hooks.",
    Outcome.UNSURE: "Answered, but I saw no sign that the answer was taken.",
    Outcome.ENDED: "No longer open: the agent has ended.",
}


def request_reply(scene: Scene, request: Request) -> Reply:
    if request.kind is RequestKind.QUESTION:
        return question_reply(scene, request)
    name = _name(scene, request)

    def button(label: str, choice: str) -> Button:
        return Button(label, Call("request.decide", {"request": request.id, "choice": choice}))

    reply = Reply(
        f"{name} wants to {wording.wish(request)}.",
        wording.particulars(request),
        "code",
        buttons=(button("Allow", "allow"), button("Deny", "deny")),
        question=Call("request.reply", {"request": request.id}),
        card=f"request:{request.id}:0",
        agent_id=request.agent_id,
        priority=Priority.BLOCKING,
    )
    if request.kind is RequestKind.PLAN:
        reply = replace(
            reply,
            headline=f"{name} has a plan for you to approve. {gist(reply.detail, 16)}".strip(),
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
            footer=f"Always allow means: {listed([wording.rule_and_place(one) for one in request.rules])}.",
            buttons=(reply.buttons[0], button(label, "always"), reply.buttons[1]),
        )
    return with_long_detail_as_file(
        reply, f"{name}-plan.md" if request.kind is RequestKind.PLAN else f"{name}-request.txt"
    )


def approve(scene: Scene, command: Command) -> None:
    _decide(scene, _pending(scene, command), "allow")


def deny(scene: Scene, command: Command) -> None:
    _decide(scene, _pending(scene, command), "deny", command.text)


def _pending(scene: Scene, command: Command) -> Request:
    waiting = scene.crew.agents.requests.open(scene.agent(command)) if command.agent else []
    if not waiting:
        raise RequestClosed(
            f"{command.agent} isn't waiting for approval." if command.agent else "Nothing is waiting for approval."
        )
    return waiting[0]


def _decide(scene: Scene, request: Request, choice: str, reason: str | None = None) -> None:
    if choice == "deny":
        scene.crew.agents.requests.deny(request.id, reason, scene.origin)
    else:
        scene.crew.agents.requests.allow(request.id, scene.origin, always=choice == "always")


def _tapped(scene: Scene, arguments: Arguments) -> None:
    _decide(scene, scene.crew.agents.requests.get(arguments["request"]), arguments["choice"])


def _replied(scene: Scene, arguments: Arguments, relation: Relation) -> Step | None:
    """Words deny it, with that reason, unless all that they say is yes. A yes that is no reply approves nothing."""
    if relation is not Relation.REPLY:
        return None
    request, words = scene.crew.agents.requests.get(arguments["request"]), scene.message.text
    name = _name(scene, request)
    reading = understand(words, replace(scene.world(), pending=(name,)), spoken=scene.message.spoken)
    approval = Command(Intent.APPROVE, name)
    says_approve = reading.certain and reading.commands == (approval,)
    if not says_approve and not yes_or_no(words):
        return lambda: _decide(scene, request, "deny", words)
    if _pending(scene, approval).id != request.id:
        return lambda: Reply(f"{name} has several requests open. Tap Allow on the one you mean.")
    return lambda: propose(scene, [approval], doubtful=scene.message.spoken or not says_approve)


def _unseen(scene: Scene, command: Command) -> str | None:
    """A typed "approve" was meant for what the person had in front of them."""
    request, message = _pending(scene, command), scene.message
    if len(scene.crew.agents.requests.open(scene.agent(command))) > 1:
        return f"{command.agent} has several requests open."
    cards = [
        entry
        for entry in scene.outbox.cards(f"request:{request.id}:0")
        if main_chat(entry.chat) == main_chat(message.chat)
    ]
    return (
        None if any(scene.outbox.was_seen(card, message) for card in cards) else "You may not have seen this request."
    )


def _name(scene: Scene, request: Request) -> str:
    return scene.crew.agents.roster.get(request.agent_id).name


def _opened(scene: Scene, event: events.RequestOpened) -> None:
    request = scene.crew.agents.requests.get(event.request_id)
    # A background subagent's request shows no dialog, so nobody at the desk could answer it.
    scene.announce(request_reply(scene, request), 0 if request.is_background else scene.settings.request_delay)


def _closed(scene: Scene, event: events.RequestClosed) -> None:
    request, outcome = scene.crew.agents.requests.get(event.request_id), Outcome(event.outcome)
    if outcome == Outcome.BY_HOOK:
        # It can have been closed a moment ago, as answered at the terminal.
        for entry in scene.outbox.cards(f"request:{request.id}:0"):
            if entry.reply.footer == _OUTCOMES[Outcome.ELSEWHERE]:
                scene.outbox.close(entry, _OUTCOMES[outcome])
    scene.outbox.close_cards(f"request:{request.id}:*", _OUTCOMES[outcome])
    if scene.cause:
        scene.answer(_receipt(scene, request, outcome))


def _receipt(scene: Scene, request: Request, outcome: Outcome) -> Reply:
    name = _name(scene, request)
    match outcome:
        case Outcome.ALLOWED | Outcome.ALWAYS:
            return Reply(f"Allowed. {name} can {wording.spoken_wish(request)}.", brief=True)
        case Outcome.DENIED:
            effect = "has your reason" if request.reason else "will carry on without it"
            return Reply(f"Denied. {name} {effect}.", brief=True)
        case Outcome.ANSWERED:
            answer = clipped(request.answers[-1], 15)
            return Reply(f"{name} has your answer: {answer}", brief=True, agent_id=request.agent_id)
        case Outcome.UNSURE:
            screen = command_button(scene, "Screen", Command(Intent.SCREEN, name))
            return Reply(f"I sent your answer, but {name} shows no sign of taking it.", buttons=(screen,))
    return Reply(CLOSED[outcome], brief=True)


def show_again(scene: Scene, request_id: int) -> Reply:
    request = scene.crew.agents.requests.require_open(request_id)
    reply = request_reply(scene, request)
    scene.outbox.give_up_card(scene.message.chat, reply.card or "", "Shown again below.")
    return reply


def _request_targets(scene: Scene, command: Command) -> list[str]:
    request = _pending(scene, command)
    return [f"{request.id}:{len(request.answers)}"]


SUBJECT = Subject(
    actions={
        Intent.APPROVE: Action(
            approve,
            "Allow what an agent has asked",
            lambda scene, command: f"let {command.agent} {wording.spoken_wish(_pending(scene, command))}",
            concern=_unseen,
            particulars=lambda scene, command: wording.particulars(_pending(scene, command)),
            targets=_request_targets,
        ),
        Intent.DENY: Action(deny, "Refuse it", "deny {agent}'s request", targets=_request_targets),
    },
    taps={"request.decide": _tapped, "request.show": lambda scene, arguments: show_again(scene, arguments["request"])},
    repeatable=always_repeatable("request.decide", "request.show"),
    answers={"request.reply": _replied},
    notices=(on(events.RequestOpened, _opened), on(events.RequestClosed, _closed)),
)
