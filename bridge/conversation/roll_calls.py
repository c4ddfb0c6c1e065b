"""One reply for a command that went to several agents, once each has shown what became of it or time is up."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from enum import StrEnum

from bridge.conversation.context import Context
from bridge.messages.reply import Reply
from bridge.wording.phrases import count, first_that_fits, listed
from bridge.wording.voice_notes import as_many_as_fit
from core import events
from core.agents.orders import Kind
from core.errors import CrewError
from intents import Intent

PATIENCE_SECONDS = 30
_KEPT = 20


class Fate(StrEnum):
    """Each is the sentence that tells it. A fate may also be a sentence of its own, such as an error's cause."""

    SENT = "Sent {what}to {names}."
    QUEUED = "Queued {what}for {names}."
    INTERRUPTED = "{names} {are} interrupted."
    IDLE = "{names} {were}n't working on anything."
    COMPACTED = "{names} {are} compacted."
    COMPACTING = "{names} {are} compacting."
    AFTER_TURN = "{names} will when the turn ends."
    BACK = "{names} {are} back."
    STAYS = "All right, {names} will stay stopped when the limit resets."
    IN_A_PLAN = "I left out {names}, at work for a plan."
    WAITS = "Held for {names}, who {are} waiting for your answer."
    AT_DESK = "Held for {names}, where the terminal is in use."
    UNRESPONSIVE = "Held for {names}, who {are} not responding."
    CUT_OFF = "Held for {names}, who {are} out of reach."
    GOES_ON = "{names} did not stop."
    UNSURE = "I'm not sure it reached {names}, and I won't repeat it."
    SILENT = "No word yet from {names}."


_ORDERS = {Kind.PROMPT: Intent.TELL, Kind.INTERRUPT: Intent.INTERRUPT, Kind.SLASH: Intent.COMPACT}
_GOOD = list(Fate)[: list(Fate).index(Fate.IN_A_PLAN)]
_PROMISED = (Fate.QUEUED, Fate.COMPACTING, Fate.AFTER_TURN)


@dataclass(frozen=True)
class RollCall:
    origin: str
    deed: str
    """An intent, or the kind of an order."""
    fates: dict[str, str]
    """By name."""
    what: str
    note: str
    until: float | None
    """None once it has been told."""


def attempt(ctx: Context, names: Iterable[str], act: Callable[[str], object]) -> dict[str, str]:
    """One that is refused does not stop the others."""
    fates: dict[str, str] = dict.fromkeys(names, Fate.SILENT)
    for name in fates:
        try:
            with ctx.crew.store.transaction():
                act(name)
        except CrewError as error:
            fates[name] = error.cause
    return fates


def begin(ctx: Context, deed: str, fates: Mapping[str, str], *, what: str = "", note: str = "") -> None:
    """Call it in the transaction that gives the orders."""
    call = RollCall(ctx.message.origin, deed, dict(fates), what, note, time.time() + PATIENCE_SECONDS)
    if Fate.SILENT not in fates.values():
        return _tell(ctx, call)
    _save(ctx, call)
    return ctx.crew.events.record(events.CrewAddressed(origin=ctx.origin, deed=deed, names=list(fates)))


def takes_order(ctx: Context, event: events.OrderEvent, fate: str) -> bool:
    kind = ctx.agents.orders.get(event.order_id).kind
    return takes(ctx, event, _ORDERS.get(kind, kind), fate)


def takes(ctx: Context, event: events.AgentEvent, deed: str, fate: str) -> bool:
    """Whether this outcome is part of one reply, and so needs none of its own."""
    name = ctx.agent_of(event).name
    calls = [one for one in _all(ctx) if (one.origin, one.deed) == (event.origin, deed) and name in one.fates]
    if not calls:
        return False
    call, before = calls[-1], calls[-1].fates[name]
    if fate == Fate.COMPACTING and before not in (Fate.SILENT, Fate.AFTER_TURN):
        return True  # A short compaction is over before its command is confirmed.
    _save(ctx, call := replace(call, fates={**call.fates, name: fate}))
    if call.until:
        if Fate.SILENT not in call.fates.values():
            _tell(ctx, call)
        return True
    # After the reply, only what it did not promise is news.
    if fate == Fate.COMPACTED and before in _PROMISED and not set(_PROMISED) & {*call.fates.values()}:
        ctx.announce(_reply(replace(call, fates={one: fate for one in call.fates if call.fates[one] == fate})))
    return before in _PROMISED and fate in _GOOD


def tell_overdue(ctx: Context, now: float) -> None:
    for call in _all(ctx):
        if call.until and call.until <= now:
            with ctx.crew.store.transaction():
                _tell(replace(ctx, cause=ctx.inbox.of_origin(call.origin)), call, is_late=True)


def deadlines(ctx: Context) -> list[float]:
    return [call.until for call in _all(ctx) if call.until]


def _tell(ctx: Context, call: RollCall, *, is_late: bool = False) -> None:
    _save(ctx, replace(call, until=None))
    only = [agent.id for agent in ctx.roster.live() if [agent.name] == list(call.fates)]
    (ctx.ask if is_late else ctx.answer)(replace(_reply(call), agent_id=next(iter(only), None)))


def _reply(call: RollCall) -> Reply:
    def sentence(fate: str) -> str:
        names = [name for name in call.fates if call.fates[name] == fate]
        if fate not in list(Fate):
            return fate if len(names) == 1 and names[0] in fate else f"{listed(names)}: {fate}"
        verbs = {"are": "are", "were": "were"} if names[1:] else {"are": "is", "were": "was"}
        return fate.format(names=listed(names), what=call.what and f"{call.what} ", **verbs)

    fates = dict.fromkeys(call.fates.values())
    good, bad = [sentence(one) for one in _GOOD if one in fates], [sentence(one) for one in fates if one not in _GOOD]
    missed = [name for name, fate in call.fates.items() if fate not in _GOOD]
    reached = f"That reached {len(call.fates) - len(missed)} of {count(len(call.fates), 'agent')}"
    lines = [*good, *bad, *filter(None, [call.note])]
    whole = " ".join(lines)
    headline = first_that_fits(whole, *[f"{reached}, and not {listed(missed, 'or')}."] * bool(missed), f"{reached}.")
    if headline == whole:
        return Reply(whole)
    return Reply(headline, "\n".join(lines), spoken=as_many_as_fit(f"{reached}.", lines[len(good) :] + good))


def _all(ctx: Context) -> list[RollCall]:
    return [RollCall(**fields) for fields in ctx.crew.store.fact("roll_calls", [])]


def _save(ctx: Context, call: RollCall) -> None:
    others = [one for one in _all(ctx) if (one.origin, one.deed, *one.fates) != (call.origin, call.deed, *call.fates)]
    kept = [one for at, one in enumerate(others) if one.until or at >= len(others) - _KEPT]
    ctx.crew.store.set_fact("roll_calls", [asdict(one) for one in (*kept, call)])
