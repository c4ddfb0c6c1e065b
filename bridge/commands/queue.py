"""Everything that waits: showing it, taking it back, sending it now, and offering what an interrupt has paused."""

import time
from dataclasses import dataclass, replace

from bridge.commands import landing
from bridge.conversation.confirming import command_button
from bridge.conversation.context import Context
from bridge.conversation.follow_ups import find_speaker
from bridge.conversation.handlers import Arguments, Handlers, OpenQuestion
from bridge.conversation.questions import QUESTION_SECONDS, confirmed_if_spoken, yes_no_question
from bridge.later.budgets import in_force
from bridge.later.deferrals import Deferral, Deferrals
from bridge.later.deferrals import Stage as DeferralStage
from bridge.later.deferring import quoted, when_of
from bridge.later.firing import action_call, drop, fire, is_allowed, keep_waiting, key_of, obstacle, offering
from bridge.messages.message import Message
from bridge.messages.reply import Button, Call, Reply, with_long_detail_as_file
from bridge.wording.phrases import capitalised, count, first_that_fits, listed, numbered, some_of
from bridge.wording.voice_notes import as_many_as_fit
from core import events
from core.agents.orders import UNDER_WAY, Kind, Order, Stage
from core.health.limit_stops import PROMPT as CARRY_ON_PROMPT
from intents import ALL, RISKY, Command, Intent, Trigger, yes_or_no
from intents.queue import REMINDER, Action, described, queue_choice

handlers = Handlers()
MOST_WITH_BUTTONS = 20
_LOOKED_BACK = 100
_OPEN_STAGES = (Stage.QUEUED, *UNDER_WAY, Stage.RECEIVED, Stage.PAUSED)


@dataclass(frozen=True)
class Item:
    key: str
    """`later:` and a deferral's id, `order:` and an order's, or `limit:` and an agent's."""
    line: str
    names: tuple[str | None, ...]
    """The agents that it concerns."""
    origin: str | None = None
    is_waiting: bool = True
    is_a_reminder: bool = False
    text: str = ""
    """In full, where `line` quotes its beginning."""


def _of_order(ctx: Context, order: Order) -> Item:
    name = ctx.roster.get(order.agent_id).name
    what = quoted(ctx, order.text) if order.kind in (Kind.PROMPT, Kind.SLASH) else f"the {order.kind} {order.text}"
    line = f"For {name}{', held since an interrupt' * (order.state is Stage.PAUSED)}: {what}"
    return Item(f"order:{order.id}", line, (name,), order.origin, order.state in _OPEN_STAGES, text=order.text)


def _of_deferral(ctx: Context, one: Deferral) -> Item:
    when = f"Held for your answer ({one.doubt})" if one.stage is DeferralStage.HELD else when_of(ctx, one)
    awaited = ctx.roster.get(agent_id).name if isinstance(agent_id := one.state.get("agent"), int) else None
    line, names = f"{capitalised(when)}, {one.deed}", (*one.terms["agents"], awaited)
    text = "\n".join(command.text for command in one.commands if command.text and quoted(ctx, command.text) in line)
    return Item(key_of(one), line, names, one.origin, one.is_open, one.only_tells, text)


def all_waiting(ctx: Context, name: str | None) -> list[Item]:
    orders, stops = ctx.agents.orders, ctx.crew.health.limit_stops.all()
    agents = ctx.own_agents()
    items = [_of_order(ctx, one) for agent in agents for one in orders.waiting(agent) + orders.at(agent, Stage.PAUSED)]
    items += [_of_deferral(ctx, deferral) for deferral in Deferrals(ctx.crew).open()]
    for agent in (ctx.roster.get(stop.agent_id) for stop in stops if stop.carries_on):
        items.append(Item(f"limit:{agent.id}", f"When the limit resets, {agent.name} carries on", (agent.name,)))
    return [item for item in items if name in (None, ALL) or name in item.names]


@handlers.command(Intent.QUEUE, help="Everything that waits", describe="show the queue", reads_only=True, also=("all",))
def queue(ctx: Context, command: Command) -> Reply:
    whose = f" for {command.agent}" if command.agent not in (None, ALL) else ""
    if not (items := all_waiting(ctx, command.agent)):
        return Reply(f"Nothing is waiting{whose}.")
    return _listing(ctx, f"{count(len(items), 'thing')} {'is' if len(items) == 1 else 'are'} waiting{whose}.", items)


def _listing(ctx: Context, headline: str, items: list[Item]) -> Reply:
    hint = "Say “cancel number one”, or “send number one now”."
    has_prompts = any(item.key.startswith("order:") for item in items)
    verbs: tuple[tuple[Action, str], ...] = (("cancel", "Cancel {}"), ("now", "Send {} now"))
    # A number now means a place in this list, and in no earlier one.
    ctx.note_moved_on()
    reply = Reply(
        headline,
        numbered(item.line for item in items),
        footer="Sending a prompt now interrupts the turn that it waits for." * has_prompts,
        spoken=as_many_as_fit(headline, [f"{at}: {item.line}" for at, item in enumerate(items, 1)], hint),
        buttons=tuple(
            Button(label.format(at), action_call(action, item.key))
            for at, item in enumerate(items[:MOST_WITH_BUTTONS], 1)
            for action, label in verbs
        ),
        question=Call("queue.pick", {"items": [(item.key, item.line) for item in items], "yes_no": None}),
        expires_at=time.time() + QUESTION_SECONDS,
    )
    return with_long_detail_as_file(reply, "queue.txt")


@handlers.answer("queue.pick")
def pick(ctx: Context, question: OpenQuestion) -> Call | None:
    (keys, labels), words = zip(*question.arguments["items"], strict=True), ctx.message.text
    if not question.is_fresh:
        return None
    if choice := queue_choice(words, labels):
        if not (choice.is_plain or question.is_replied_to) and (ctx.memory.focus or find_speaker(ctx)):
            return None
        action, keys = choice.action, tuple(keys[at] for at in choice.picked)
        if len(keys) == len(labels) > 1:
            keys = tuple(key for key in keys if key not in _budgets(ctx)) or keys
    elif question.arguments["yes_no"] and (said := yes_or_no(words)) is not None:
        action = question.arguments["yes_no"][not said]
    else:
        return None
    call, deferrals = action_call(action, *keys), Deferrals(ctx.crew).open()
    risky = [one.deed for one in deferrals if key_of(one) in keys and RISKY & {each.intent for each in one.commands}]
    return confirmed_if_spoken(ctx, f"Now {listed(risky)}?", call) if risky and action == "now" else call


@handlers.button("queue.act")
def act_on(ctx: Context, arguments: Arguments) -> Reply | None:
    action, said = arguments["action"], []
    was_open = {key_of(one) for one in Deferrals(ctx.crew).open()}
    for key in arguments["keys"]:
        kind, number = key.split(":")
        if kind == "order":
            said.append(_on_order(ctx, ctx.agents.orders.find(int(number)), action, len(arguments["keys"]) == 1))
        elif kind == "limit":
            said.append(_on_limit(ctx, int(number), action))
        elif (one := Deferrals(ctx.crew).get(int(number))) and one.is_open:
            said.append(_on_deferral(ctx, one, action, arguments.get("despite")))
        elif key not in was_open:
            is_done = one and one.stage is DeferralStage.DONE
            said.append(f"Too late: I already went on to {one.deed}." if one and is_done else "That was cancelled.")
    if not (lines := list(filter(None, said))):
        return None
    headline = first_that_fits(whole := " ".join(lines), lines[0])
    return Reply(headline, "" if headline == whole else "\n".join(lines), spoken=as_many_as_fit("", lines))


def _on_deferral(ctx: Context, deferral: Deferral, action: Action, despite: str | None) -> str:
    """Each of these returns what to say, unless an event will."""
    if action == "cancel" or not is_allowed(ctx, deferral):
        return f"Cancelled: I won't {listed([one.deed for one in drop(ctx, deferral)], 'or')}."
    if action == "wait":
        keep_waiting(ctx, deferral)
        if deferral.stage is DeferralStage.HELD and deferral.kind != Trigger.AGENT:
            return "All right. It stays in the queue until you send it or cancel it."
        return f"All right. {capitalised(when_of(ctx, deferral))}, I'll {deferral.deed}."
    if (changed := obstacle(ctx, deferral)) and changed not in (deferral.doubt, despite):
        anyway = Call("queue.act", {"action": action, "keys": [key_of(deferral)], "despite": changed})
        asking = Reply(first_that_fits(f"{changed}. Shall I still {deferral.deed}?", f"{changed}. Do it anyway?"))
        ctx.answer(yes_no_question(asking, ("Yes", anyway)))
        return ""
    fire(ctx, deferral, is_agreed=True)
    given = ctx.inbox.of_origin(deferral.origin)
    # It is told as a message of its own, in the chat that gave it.
    return "" if given and given.chat == ctx.message.chat and ctx.features.keeps_history else "Going ahead."


def _on_order(ctx: Context, order: Order | None, action: Action, is_alone: bool) -> str:
    if order is None or order.state not in _OPEN_STAGES:
        return _fate(ctx, order) if order else "That is no longer waiting."
    agent = ctx.roster.get(order.agent_id)
    if action == "wait":
        return "All right. It stays in the queue."
    if action == "cancel":
        said = _taken_back(ctx, order) if ctx.agents.take_back(order, ctx.origin) else ""
    elif order.state is Stage.PAUSED:
        ctx.agents.send_paused(order, ctx.origin)
        said = ""
    elif order.kind is Kind.PROMPT and agent.is_mid_task and is_alone:
        ctx.agents.interrupt(agent, ctx.origin, for_prompt=order)
        said = ""
    else:
        said = f"{capitalised(quoted(ctx, order.text))} goes as soon as {agent.name} can take it."
    if not ctx.agents.orders.at(agent, Stage.PAUSED):
        ctx.outbox.close_cards(f"paused:{agent.id}:*", "No longer held.")
    if not any(ctx.agents.orders.at(one, Stage.PAUSED) for one in ctx.roster.live()):
        ctx.outbox.close_cards(f"paused:{ALL}:*", "No longer held.")
    return said


def _on_limit(ctx: Context, agent_id: int, action: Action) -> str:
    agent, stops = ctx.roster.get(agent_id), ctx.crew.health.limit_stops
    if action == "cancel":
        stops.stay_stopped(agent, ctx.origin)
    elif action == "now" and stops.of(agent):
        ctx.agents.tell(agent, CARRY_ON_PROMPT, ctx.origin)
    else:
        return "All right, nothing changed."
    return ""


def _taken_back(ctx: Context, order: Order) -> str:
    return f"Taken back: {ctx.roster.get(order.agent_id).name} won't get {quoted(ctx, order.text)}."


def _fate(ctx: Context, order: Order) -> str:
    name, words = ctx.roster.get(order.agent_id).name, quoted(ctx, order.text)
    if order.state is Stage.DONE:
        return f"Too late: {name} already has {words}."
    if order.state is Stage.FAILED:
        return f"{words} is no longer waiting."
    return f"I couldn't take that back, so {name} may still get {words}."


@handlers.event(events.RecallTried)
def _recall_tried(ctx: Context, event: events.RecallTried) -> None:
    prompt = ctx.agents.orders.get(event.prompt_id)
    is_back = prompt.state is Stage.FAILED and ctx.agents.orders.get(event.order_id).kind is Kind.RECALL
    ctx.answer(Reply(_taken_back(ctx, prompt), agent_id=prompt.agent_id) if is_back else _too_late(ctx, prompt))


def _too_late(ctx: Context, order: Order) -> Reply:
    agent = ctx.roster.get(order.agent_id)
    stop = [command_button(ctx, "Interrupt", Command(Intent.INTERRUPT, agent.name))] if agent.is_mid_task else []
    return Reply(_fate(ctx, order), buttons=tuple(stop), agent_id=agent.id)


def _budgets(ctx: Context) -> list[str]:
    """They are listed with the rest, but "cancel everything" is not meant to lift a limit."""
    return [key_of(one) for one, _ in in_force(ctx)]


def _picked(ctx: Context, command: Command) -> list[Item]:
    """What the words of an `unqueue` describe."""
    if (wanted := described(command.text or "")) is None:
        return []
    budgets = [] if "budget" in wanted.words else _budgets(ctx)
    items = [item for item in all_waiting(ctx, command.agent) if item.key not in budgets]
    return [item for item in items if wanted.fits(" ".join([item.line, *filter(None, item.names)]))]


@handlers.command(
    Intent.UNQUEUE,
    help="Take back the latest of those",
    describe="take back the latest thing you queued",
    details=lambda ctx, command: "",
    targets=lambda ctx, command: [item.key for item in _picked(ctx, command)],
)
def unqueue(ctx: Context, command: Command) -> Reply | None:
    """With a name, or for a reminder, it is the latest that still waits. Otherwise it is the person's very latest."""
    wanted = described(command.text or "")
    if command.text and not wanted:
        # "Cancel the merge" is one that is under way, or else one that was put off.
        put_off = _picked(ctx, replace(command, text=f"cancel {command.text}"))
        if put_off and not ctx.crew.landing.jobs.unfinished():
            return _offer_to_cancel(ctx, put_off, is_all=False)
        return landing.cancel_named(ctx, command)
    if wanted and (wanted.is_all or wanted.words - {REMINDER, (command.agent or "").casefold()}):
        return _offer_to_cancel(ctx, _picked(ctx, command), is_all=wanted.is_all)
    is_a_reminder = bool(wanted and REMINDER in wanted.words)
    waiting = [item for item in all_waiting(ctx, command.agent) if item.is_a_reminder or not is_a_reminder]
    over = [
        _of_order(ctx, order) for order in ctx.agents.orders.latest(_LOOKED_BACK) if order.state not in _OPEN_STAGES
    ]
    # One that gave a prompt has that order to stand for it.
    done = [one for one in Deferrals(ctx.crew).lately_done(_LOOKED_BACK) if one.commands[-1].intent is not Intent.TELL]
    over += [_of_deferral(ctx, deferral) for deferral in done]
    over = [item for item in over if command.agent in (None, *item.names) and (item.is_a_reminder or not is_a_reminder)]
    is_named = bool(command.agent or is_a_reminder)
    given = [
        (message, item)
        for item in (waiting if is_named and waiting else waiting + over)
        if (message := _own(ctx, item.origin))
    ]
    for job in () if is_named else ctx.crew.landing.jobs.unfinished()[-1:]:
        if (asked := _own(ctx, job.origin)) and all(message.id < asked.id for message, _ in given):
            landing.cancel(ctx, job)
            return None
    if not given:
        return Reply(
            "There is nothing of yours to take back.", "Say “what's queued” to hear what waits." * bool(waiting)
        )
    latest = max((message for message, _ in given), key=lambda message: message.id)
    items = [item for message, item in given if message.id == latest.id]
    if not (keys := [item.key for item in items if item.is_waiting]) and items[-1].key.startswith("order:"):
        return _too_late(ctx, ctx.agents.orders.get(int(items[-1].key.removeprefix("order:"))))
    if keys and not is_named and ctx.memory.moved_on_at > latest.received_at:
        # "That" may be whatever was said since.
        return _offer_to_cancel(ctx, [item for item in items if item.is_waiting], is_all=True)
    return act_on(ctx, {"action": "cancel", "keys": [item.key for item in items]})


def _offer_to_cancel(ctx: Context, items: list[Item], *, is_all: bool) -> Reply:
    if not items:
        return Reply("Nothing like that is waiting.", "Say “what's queued” to hear what is.")
    if items[1:] and not is_all:
        return _listing(ctx, f"That could be any of {len(items)}.", items)
    lines, question = [item.line for item in items], "Take these back?" if items[1:] else "Take this back?"
    asking = Reply(question, "\n".join(lines), spoken=as_many_as_fit("", lines, question))
    call = action_call("cancel", *(item.key for item in items))
    return yes_no_question(with_long_detail_as_file(asking, "queue.txt"), ("Yes", call))


def _own(ctx: Context, origin: str | None) -> Message | None:
    given, mine = ctx.inbox.of_origin(origin), ctx.message
    is_here = given and (given.chat == mine.chat or (given.chat.main == mine.chat.main and not mine.chat.agent_id))
    return given if given and is_here and given.sender == mine.sender else None


@handlers.event(events.OrderConcluded, events.OrderHeld, events.PromptsPaused)
def _offer_paused(ctx: Context, event: events.AgentEvent) -> None:
    """After an interrupt, however it ended. Those that were given together make one question."""
    orders, agents = ctx.agents.orders, [ctx.agent_of(event)]
    if isinstance(event, events.OrderEvent):
        if orders.get(event.order_id).kind is not Kind.INTERRUPT:
            return
        together = orders.of_origin(event.origin, Kind.INTERRUPT) or [orders.get(event.order_id)]
        if any(one.state in _OPEN_STAGES and one.held_for is None for one in together):
            return
        agents = [ctx.roster.get(one) for one in dict.fromkeys(order.agent_id for order in together)]
    if not (paused := [(agent, order) for agent in agents for order in orders.at(agent, Stage.PAUSED)]):
        return
    agents = list({agent.id: agent for agent, _ in paused}.values())
    only = None if agents[1:] else agents[0].id
    items = {f"order:{one.id}": f"For {to.name}: " * (not only) + quoted(ctx, one.text) for to, one in paused}
    them, lines = "it" if len(paused) == 1 else "them", list(items.values())
    whom = some_of([agent.name for agent in agents], "agent")
    holding = f"I'm holding {count(len(paused), 'message')} that waited for {whom}."
    asking = Reply(
        f"{holding} Still send {them}?",
        numbered(lines),
        spoken=as_many_as_fit(holding, lines, f"Still send {them}?"),
        card=f"paused:{only or ALL}:{event.id}",
        agent_id=only,
    )
    for whose in (*(agent.id for agent in agents), *[ALL] * (not only)):
        ctx.outbox.close_cards(f"paused:{whose}:*", "Asked again below.")
    asking = offering(asking, items, {"now": f"Send {them}", "cancel": f"Drop {them}"}, ("now", "cancel"))
    (ctx.answer if isinstance(event, events.OrderEvent) else ctx.announce)(asking)
