"""Questions that a tap, a yes or a no answers."""

from dataclasses import asdict, replace

from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers, Relation, Step
from bridge.messages.reply import Button, Call, Reply
from intents import yes_or_no

DECLINE = Call("decline")


def yes_no_question(
    reply: Reply,
    yes: tuple[str, Call],
    no: tuple[str, Call],
    *,
    expires_at: float | None = None,
    standing: bool = False,
) -> Reply:
    """A bare yes answers only while it is the next thing said, unless the question is `standing`."""
    return replace(
        reply,
        buttons=(Button(*yes, closes=True), Button(*no, closes=True)),
        question=Call("yes_no", {"yes": asdict(yes[1]), "no": asdict(no[1]), "standing": standing, "closes": True}),
        expires_at=expires_at,
    )


def _answer(ctx: Context, arguments: Arguments, relation: Relation) -> Step | None:
    if (relation is Relation.LATER and not arguments["standing"]) or (said := yes_or_no(ctx.message.text)) is None:
        return None
    call = Call(**arguments["yes" if said else "no"])
    return lambda: ctx.handlers.taps[call.name](ctx, call.arguments)


HANDLERS = Handlers(
    taps={DECLINE.name: lambda ctx, arguments: Reply("All right, nothing done.")},
    answers={"yes_no": _answer},
)
