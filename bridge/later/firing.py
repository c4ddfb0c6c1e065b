"""Carries out what has fallen due, once, as a message from the person who gave it. In doubt, it asks them."""

import logging
import time
from dataclasses import replace

from bridge.conversation.confirming import bound_call, command_button, still_meant
from bridge.conversation.context import Context
from bridge.conversation.late import STALE_SECONDS
from bridge.conversation.running import Press, always_asks, as_task, grouped, propose, run
from bridge.later.conditions import CHECKS, Doubt, Due, awaited, is_busy, watching
from bridge.later.deferrals import Deferral, Deferrals, Stage
from bridge.later.deferring import holder_of, with_new_agent
from bridge.messages.message import Kind, Message
from bridge.messages.reply import Button, Call, Reply
from bridge.times import Schedule
from bridge.wording.agents import left_asking
from bridge.wording.phrases import duration, first_that_fits, listed
from core import events
from core.errors import CrewError
from core.hosts import LOCAL
from core.store.failures import is_store_failure
from intents import Command, Intent, Trigger
from intents.queue import Action

log = logging.getLogger(__name__)
LONGEST_PAUSE = 20
REASONS_TO_LOOK = (
    *(events.DeferralChanged, events.AgentWorking, events.AgentIdle, events.AgentEnded),
    *(events.OrderConcluded, events.PlanStatusChanged),
)


def run_due(ctx: Context, now: float) -> float | None:
    """Returns when to look again, if anything still waits. An extra look does nothing."""
    deferrals, times = Deferrals(ctx.crew), []
    for earlier in deferrals.open():
        if (deferral := deferrals.get(earlier.id)) is None or not deferral.is_open:
            continue
        own = replace(ctx, cause=ctx.inbox.of_origin(deferral.origin))
        times.append(now + LONGEST_PAUSE)
        try:
            with ctx.crew.store.transaction():
                times.append(_look_at(own, deferral, now) or times[-1])
        except Exception as error:
            if is_store_failure(error):
                raise
            log.exception("A deferred command failed")
            with ctx.crew.store.transaction():
                _ask(own, deferral, Doubt("Something failed on my side"), now)
    return min(times, default=None)


def _look_at(ctx: Context, deferral: Deferral, now: float) -> float | None:
    """The context's message is the one that gave it."""
    if not is_allowed(ctx, deferral):
        deeds = listed([one.deed for one in drop(ctx, deferral)])
        headline = "I dropped what was waiting for someone who no longer has access."
        replace(ctx, cause=None).announce(Reply(headline, f"I won't {deeds}.", silent=True))
        return None
    if deferral.stage is Stage.HELD or deferral.follows:
        return None
    verdict = CHECKS[deferral.kind](ctx, deferral, now)
    if not isinstance(verdict, Due | Doubt):
        if deferral.doubt and deferral.kind == Trigger.AGENT:
            ctx.outbox.close_cards(card_of(deferral, "*"), "Back at work, so I'm still waiting.")
            Deferrals(ctx.crew).note(deferral, doubt="")
        return verdict
    late = now - verdict.at if isinstance(verdict, Due) and verdict.at else 0
    if deferral.only_tells:
        _tell(ctx, deferral, verdict.why, late)
    elif isinstance(verdict, Doubt):
        _ask(ctx, deferral, verdict, now)
    elif late > STALE_SECONDS:
        is_remote = deferral.kind == Trigger.AGENT and any(one.host != LOCAL for one in awaited(ctx, deferral.state))
        why = "and I have only just heard" if is_remote else "while I was asleep or not running"
        _ask(ctx, deferral, Doubt(f"It was due {duration(late)} ago, {why}"), now)
    elif deferral.last_run and _is_running(ctx, deferral.last_run):
        _ask(ctx, deferral, Doubt("Its last run is still going"), now)
    else:
        try:
            with ctx.crew.store.transaction():
                fire(ctx, deferral, verdict.why)
        except CrewError as error:
            _ask(ctx, deferral, Doubt(error.cause.rstrip(".")), now)
    if deferral.recurs:
        at = Schedule.from_json(deferral.state["schedule"]).next_after(now, ctx.settings.zone)
        Deferrals(ctx.crew).note(deferral, state={**deferral.state, "at": at})
        return at
    return None


def is_allowed(ctx: Context, deferral: Deferral) -> bool:
    given = ctx.inbox.of_origin(deferral.origin)
    return given is not None and ctx.notifier.audience.allows(given.sender)


def obstacle(ctx: Context, deferral: Deferral) -> str:
    """How things differ from what the person agreed to. Empty if they do not."""
    for name, agent_id in deferral.terms["agents"].items():
        if holder_of(ctx, name) != agent_id:
            return f"{name} is another agent by now"
    try:
        has_changed = deferral.terms["risky"] and still_meant(ctx, deferral.terms["risky"])[1]
    except CrewError:
        has_changed = True
    return "Things have changed since you agreed to it" if has_changed else ""


def fire(ctx: Context, deferral: Deferral, why: str = "", *, is_agreed: bool = False) -> None:
    """With `is_agreed`, the person has heard of its obstacle. It raises a CrewError if a command is refused."""
    own = _as_its_person(ctx, deferral)
    if not is_agreed and (changed := obstacle(own, deferral)):
        raise CrewError(changed)
    commands = deferral.commands
    _settle(own, deferral)
    if always_asks(own, commands) and (shown := deferral.terms.get("shown")):
        run(own, Press(Button("", Call("proposal.accept", {**bound_call(own, commands).arguments, "shown": shown}))))
    elif always_asks(own, commands):
        propose(own, commands, f"{why or 'It is time'}.")
    else:
        lead = f"{why}, so I'll now" if why else "As you asked, I'll now"
        own.answer(Reply(first_that_fits(f"{lead} {deferral.deed}."), silent=True))
        _end_last_runs_agents(own, deferral)
        for alike in grouped(commands):
            run(own, as_task(alike))
    for link in Deferrals(ctx.crew).following(deferral):
        state = watching(own, with_new_agent(own, link.state), ctx.crew.events.last_id())
        if any(command.intent in (Intent.TELL, Intent.HANDOVER) for command in commands):
            state = {**state, "prompted_by": own.origin}
        Deferrals(ctx.crew).note(link, follows=None, state=state)


def _as_its_person(ctx: Context, deferral: Deferral) -> Context:
    """Each run has an origin of its own, so that it can be told from the one before."""
    if (given := ctx.inbox.of_origin(deferral.origin)) is None:
        raise CrewError("The message that gave that command was lost.")
    text = given.text if given.kind is Kind.WORDS else ""
    cause = ctx.inbox.add(Message(given.chat, time.time(), Kind.DEFERRED, text, sender=given.sender, audio=given.audio))
    own = replace(ctx, cause=cause)
    ctx.inbox.finish(own.message)
    return own


def _settle(ctx: Context, deferral: Deferral) -> None:
    stage = Stage.WAITING if deferral.recurs else Stage.DONE
    Deferrals(ctx.crew).move(deferral, stage, doubt="", last_run=ctx.origin)
    ctx.outbox.close_cards(card_of(deferral, "*"), "It has gone ahead.")


def _tell(ctx: Context, deferral: Deferral, why: str, late: float) -> None:
    """A reminder is better late than never, and is told however the turn ended."""
    own = _as_its_person(ctx, deferral)
    words = "\n".join(command.text for command in deferral.commands if command.text)
    opening = (f"{why}. " if why else "") + (f"This is {duration(late)} late. " if late > STALE_SECONDS else "")
    reply = (
        Reply(f"{opening}Reminder:", words)
        if words
        else Reply((opening + "This is your reminder." * (not why)).strip())
    )
    if isinstance(agent_id := deferral.state.get("agent"), int):
        agent = ctx.roster.get(agent_id)
        read = command_button(own, "Read the answer", Command(Intent.READ, agent.name)) if agent.is_live else None
        reply = replace(reply, buttons=(read,) if read else (), agent_id=agent.id)
    _settle(own, deferral)
    own.announce(reply)


def _is_running(ctx: Context, origin: str) -> bool:
    orders = ctx.agents.orders
    for agent in (agent for agent in ctx.roster.live() if is_busy(ctx, agent)):
        in_turn = orders.origins_since(agent, agent.turn_started_at) if agent.turn_started_at else []
        if origin in (agent.origin, *in_turn, *(order.origin for order in orders.waiting(agent))):
            return True
    origins = [one.origin for one in ctx.crew.teammates.live()] + [one.origin for one in ctx.plans.records.open_plans()]
    return origin in origins or ctx.crew.is_answer_due(origin)


def _end_last_runs_agents(ctx: Context, deferral: Deferral) -> None:
    """Or a nightly job would fill every place. One that anybody has spoken to, or that asks something, is left."""
    if deferral.last_run and deferral.only_creates:
        for agent in ctx.roster.with_origin(deferral.last_run):
            if agent.is_live and not (is_busy(ctx, agent) or agent.at_desk or left_asking(ctx.crew, agent)):
                ctx.agents.kill(agent, ctx.origin)


def _ask(ctx: Context, deferral: Deferral, doubt: Doubt, now: float) -> None:
    """Once for each doubt. One that recurs is never held: it only misses this run."""
    if doubt.why == deferral.doubt:
        return
    Deferrals(ctx.crew).move(
        deferral, Stage.HELD if doubt.holds and not deferral.recurs else Stage.WAITING, doubt=doubt.why
    )
    ctx.outbox.close_cards(card_of(deferral, "*"), "Asked again below.")
    labels: dict[Action, str] = {"now": "Do it anyway", "cancel": "Cancel it"}
    if deferral.kind == Trigger.AGENT:
        # A bare yes could be meant for the agent's own question.
        labels["wait"], yes_no = "Keep waiting", None
        question = "Say “do it anyway”, “keep waiting” or “cancel it”."
    elif deferral.recurs:
        labels |= {"cancel": "Cancel for good", "wait": "Skip this one"}
        question, yes_no = "Do it now?", ("now", "wait")
    else:
        question, yes_no = "Do it now?", ("now", "cancel")
    whole = f"{doubt.why}, so I did not {deferral.deed}. {question}"
    headline = first_that_fits(whole, f"{doubt.why}, so I held back a command. {question}")
    detail = "" if headline == whole else f"It would {deferral.deed}."
    reply = Reply(headline, detail, spoken=whole, card=card_of(deferral, str(now)), agent_id=doubt.agent_id)
    ctx.announce(offering(reply, {key_of(deferral): deferral.deed}, labels, yes_no))


def keep_waiting(ctx: Context, deferral: Deferral) -> None:
    """For an agent, that means its next finished turn."""
    ctx.outbox.close_cards(card_of(deferral, "*"), "→ Keep waiting")
    if deferral.kind == Trigger.AGENT and deferral.doubt:
        state = {**deferral.state, "since": ctx.crew.events.last_id(), "expects": None, "prompted_by": None}
        Deferrals(ctx.crew).move(deferral, Stage.WAITING, doubt="", state=state)
    elif deferral.recurs:
        # Only this run is skipped, so the next may ask the same.
        Deferrals(ctx.crew).note(deferral, doubt="")


def drop(ctx: Context, deferral: Deferral) -> list[Deferral]:
    """With the links that follow it. Returns them all."""
    deferrals = Deferrals(ctx.crew)
    deferrals.move(deferral, Stage.DROPPED)
    ctx.outbox.close_cards(card_of(deferral, "*"), "Cancelled.")
    return [deferral, *(one for link in deferrals.following(deferral) for one in drop(ctx, link))]


def key_of(deferral: Deferral) -> str:
    return f"later:{deferral.id}"


def card_of(deferral: Deferral, suffix: str) -> str:
    return f"{key_of(deferral)}:{suffix}"


def action_call(action: Action, *keys: str) -> Call:
    """`commands/queue.py` acts on it."""
    return Call("queue.act", {"action": action, "keys": list(keys)})


def offering(
    reply: Reply, items: dict[str, str], labels: dict[Action, str], yes_no: tuple[str, str] | None = None
) -> Reply:
    """With a button for each action on all the items, which words can choose too. `items` has a label by its key."""
    return replace(
        reply,
        buttons=tuple(Button(label, action_call(action, *items), closes=True) for action, label in labels.items()),
        question=Call("queue.pick", {"items": list(items.items()), "yes_no": yes_no}),
    )
