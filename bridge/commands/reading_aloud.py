"""Reading out a whole answer, or another long reply such as a plan or a digest, a part at a time."""

import asyncio
import re
import time
from dataclasses import dataclass, replace
from functools import partial

from bridge.commands.turns import answer_text
from bridge.conversation.context import Context
from bridge.conversation.handlers import Act, Arguments, Handlers
from bridge.messages.outbox import OutboxEntry
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.prose import for_the_ear
from bridge.wording.reading_aloud import parts
from core.agents import Agent
from core.agents.turns import Turn
from intents import Command, Intent

handlers = Handlers()
# Over an hour of speech.
LONGEST_READ = 100_000
STILL_LISTENING_SECONDS = 600
_GOES_ON = re.compile(r"\b(?:on|next|more|further|continue|keep|resume|finish)\b", re.IGNORECASE)


@dataclass(frozen=True)
class LongText:
    key: str
    """Its place is kept under this."""
    whose: str
    """An agent's name, for an answer."""
    parts: list[str]
    about: Reply
    """Ties each part to what it is a part of."""
    call: Call


@handlers.command(
    Intent.READ_ON, help="Hear a whole answer, in parts", describe="read out the whole answer", reads_only=True
)
async def read_on(ctx: Context, command: Command) -> Reply | Act:
    named = ctx.live_or_ended(command) if command.agent else None
    shown = _meant(ctx, named)
    if shown and not shown.reply.turn_id:
        return partial(_read_part, ctx, await _of_reply(shown))
    agent = named or (ctx.roster.get(shown.reply.agent_id or 0) if shown else _last_to_answer(ctx))
    if agent is None:
        return Reply("No agent has answered yet, so there is nothing to read.")
    await ctx.agents.catch_up(agent)
    # While it works, its last words are only commentary, so the answer that was shown comes first.
    is_shown = not named or ctx.roster.get(agent.id).is_mid_task
    turn = ctx.agents.turns.get(shown.reply.turn_id or 0) if shown and is_shown else None
    if (turn := turn or ctx.agents.turns.last_reply(agent)) is None:
        return Reply(f"{agent.name} hasn't said anything yet.", agent_id=agent.id)
    return partial(_read_part, ctx, await _of_turn(ctx, agent, turn))


@handlers.button("turn.read_on", repeatable=True)
async def _turn_tapped(ctx: Context, arguments: Arguments) -> Reply | Act:
    if (turn := ctx.agents.turns.get(arguments["turn"])) is None:
        return Reply("That turn is no longer kept.", brief=True)
    return partial(_read_part, ctx, await _of_turn(ctx, ctx.roster.get(arguments["agent"]), turn), arguments["part"])


@handlers.button("reply.read_on", repeatable=True)
async def _reply_tapped(ctx: Context, arguments: Arguments) -> Reply | Act:
    if (entry := ctx.outbox.find(arguments["entry"])) is None:
        return Reply("That message is no longer kept.", brief=True)
    return partial(_read_part, ctx, await _of_reply(entry), arguments["part"])


def _meant(ctx: Context, named: Agent | None) -> OutboxEntry | None:
    """The latest that can be read. But news that comes between two parts does not change what "read on" means."""
    shown = ctx.outbox.shown_in(ctx.message.chat)
    since = max(ctx.memory.moved_on_at, time.time() - STILL_LISTENING_SECONDS)
    last_part = next((entry for entry in shown if entry.reply.part_of is not None), None)
    if last_part and last_part.reply.buttons and last_part.created_at > since and _GOES_ON.search(ctx.message.text):
        shown = [last_part, *shown]
    for entry in shown:
        whole = ctx.outbox.find(source) if (source := entry.reply.part_of or entry.reply.repeats) else entry
        if whole is None or (named and whole.reply.agent_id != named.id):
            continue
        reply = whole.reply
        if reply.turn_id and reply.agent_id:
            return whole
        if (reply.reads_on or reply.form == "markdown") and not reply.silent and (whole.is_open or not named):
            return whole
    return None


def _last_to_answer(ctx: Context) -> Agent | None:
    """The terminal is not told of answers."""
    answers = [(turn.timestamp, one.id) for one in ctx.roster.live() if (turn := ctx.agents.turns.last_reply(one))]
    return ctx.roster.get(max(answers)[1]) if answers else None


async def _of_turn(ctx: Context, agent: Agent, turn: Turn) -> LongText:
    # Before it is reworded, since a secret that has been cut up would not be recognised.
    text = ctx.notifier.redactor.clean(answer_text(ctx, turn))
    about = Reply("", agent_id=agent.id, turn_id=turn.id, part_of=0)
    call = Call("turn.read_on", {"agent": agent.id, "turn": turn.id})
    return LongText(str(turn.id), agent.name, await _parts(text), about, call)


async def _of_reply(entry: OutboxEntry) -> LongText:
    reply = entry.reply
    text = reply.detail or (reply.attachment.content.decode(errors="replace") if reply.attachment else reply.headline)
    about = Reply("", agent_id=reply.agent_id, part_of=entry.id)
    if reply.form == "plain":
        text = re.sub(r"(?m)^• ", "- ", re.sub(r"(?m)^\w[\w ]*(?=\n• )", r"\g<0>:", text))
    return LongText(f"entry:{entry.id}", "", await _parts(text), about, Call("reply.read_on", {"entry": entry.id}))


async def _parts(text: str) -> list[str]:
    found = await asyncio.to_thread(parts, text[:LONGEST_READ])
    return found if len(text) <= LONGEST_READ else [*found, "It is longer than I can read out. The chat has the rest."]


def _read_part(ctx: Context, text: LongText, at: int | None = None) -> Reply:
    found, whose = text.parts, text.whose
    what = f"{whose}'s answer" if whose else "that message"
    if not found:
        return Reply(f"There are no words to read out in {what}.", agent_id=text.about.agent_id)
    if at is None:
        at = ctx.memory.parts_read.get(text.key, 0)
    # Only the last few places are kept.
    places = [place for place in ctx.memory.parts_read.items() if place[0] != text.key][-4:]
    ctx.remember(parts_read=dict([*places, (text.key, at + 1 if at < len(found) else 0)]))
    aloud = ctx.notifier.voicing.when(ctx.message.chat) != "never"
    if at >= len(found):
        headline = f"That was the end of {what}. Ask again to hear it from the start."
        return Reply(headline, agent_id=text.about.agent_id, aloud=aloud)
    has_more = at + 1 < len(found)
    place = f"part {at + 1} of {len(found)}." if len(found) > 1 else "in full."
    headline = f"{whose}, {place}" if whose else place.capitalize()
    closing = "There's more: say “read on”." if has_more else "That's the end."
    more = Button("Read on", Call(text.call.name, {**text.call.arguments, "part": at + 1}))
    return replace(
        text.about,
        headline=headline,
        detail=f"{found[at]}\n\n{closing}",
        spoken=f"{headline} {for_the_ear(found[at])} {closing}",
        buttons=(more,) if has_more else (),
        aloud=aloud,
    )
