"""Prompts that wait for agents, and commands that were put off."""

from fastapi import APIRouter

from bridge.channels.web.bodies import Body, NotNow
from bridge.channels.web.site import TheCaller, TheSite
from bridge.commands.queue import act_on, all_waiting

router = APIRouter(tags=["queue"])
LISTED_CHARACTERS = 4000
RECALL_SECONDS = 20


class QueueItem(Body):
    key: str
    line: str
    text: str
    """The prompt or the reminder whose beginning `line` quotes."""
    agents: list[str]


class Receipt(Body):
    message: str


@router.get("/queue")
async def list_queue(site: TheSite) -> list[QueueItem]:
    return [
        QueueItem(
            key=item.key,
            line=item.line,
            text=site.redactor.clean(item.text)[:LISTED_CHARACTERS],
            agents=list(dict.fromkeys(filter(None, item.names))),
        )
        for item in all_waiting(site.ctx, None)
    ]


@router.delete("/queue/{key}")
async def cancel_item(key: str, site: TheSite, caller: TheCaller) -> Receipt:
    """With any links of a chain that follow it. `message` says whether that came in time."""
    with caller.speaking() as ctx:
        if key not in (item.key for item in all_waiting(ctx, None)):
            raise NotNow("That is no longer waiting.", "It has gone ahead, or was cancelled.")
        reply = act_on(ctx, {"action": "cancel", "keys": [key]})
    if reply:
        return Receipt(message=reply.detail or reply.headline)
    # It is in the agent's own queue already.
    await site.conversation.until_answered(ctx.message, RECALL_SECONDS)
    told = [one.reply.headline for one in ctx.outbox.latest(caller.chat, 30) if one.reply.origin == ctx.origin]
    return Receipt(message=told[-1] if told else "I'm still taking that back, and will say how it ends.")
