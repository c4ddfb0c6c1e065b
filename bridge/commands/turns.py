"""What agents say when a turn ends."""

from dataclasses import replace

from bridge.conversation.confirming import command_button
from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.messages.reply import LONGEST_DETAIL, Button, Call, Reply, with_long_detail_as_file
from bridge.wording.agents import failure
from bridge.wording.gist import gist
from bridge.wording.phrases import HEADLINE_WORDS, MOST_WORDS
from bridge.wording.summary import spoken_answer
from core import events
from core.agents import Agent
from core.agents.turns import Turn
from intents import Command, Intent

handlers = Handlers()
LONGEST_COMMENTARY = 200


@handlers.command(Intent.READ, help="An agent's last reply", describe="read {agent}'s last reply", reads_only=True)
async def read(ctx: Context, command: Command) -> Reply:
    await ctx.agents.catch_up_if_in_reach(ctx.live_or_ended(command))
    if (agent := ctx.live_or_ended(command)).out_of_reach:
        ctx.answer(Reply(f"{agent.name} is out of reach, and may have said more since.", agent_id=agent.id))
    if turn := ctx.agents.turns.last_reply(agent):
        return _said(ctx, agent, turn, in_full=True)
    return Reply(f"{agent.name} hasn't said anything yet.", agent_id=agent.id)


def answer_reply(who: str, markdown: str, *, said_aloud: str | None = None) -> Reply:
    """Written once, and summed up for the ear. `said_aloud` is the part that is summed up, if not all."""
    name_words = len(who.split())
    summary = spoken_answer(said_aloud or markdown, MOST_WORDS - name_words)
    spoken = f"{who}: {summary}" if summary else f"{who} has answered."
    opening = gist(markdown, max(HEADLINE_WORDS - name_words, 1))
    if opening and opening == markdown:
        return Reply(f"{who}: {opening}", "", "markdown", spoken=spoken)
    if len(markdown) > LONGEST_DETAIL:
        # It will go as a file, so the message itself must say what it is about.
        return Reply(f"{who}: {opening}" if opening else f"{who} has answered.", markdown, "markdown", spoken=spoken)
    return Reply(f"{who}:" if markdown.strip() else spoken, markdown, "markdown", spoken=spoken)


def _said(ctx: Context, agent: Agent, turn: Turn, card: str | None = None, *, in_full: bool = False) -> Reply:
    earlier = [one.text for one in ctx.agents.turns.leading_up_to(turn)]
    is_whole = in_full or not earlier or _has_substance(earlier)
    text = "\n\n".join([*earlier, turn.text]) if is_whole else turn.text
    # A last word such as "Done." is heard together with what was said at length before it.
    at_length = [one for one in earlier if _has_substance([one]) and not _has_substance([turn.text])]
    reply = replace(
        answer_reply(agent.name, text, said_aloud="\n\n".join([*at_length[-1:], turn.text])),
        buttons=() if is_whole else (Button("Whole turn", Call("turn.read", {"agent": agent.id, "turn": turn.id})),),
        card=card,
        agent_id=agent.id,
        turn_id=turn.id,
    )
    return with_long_detail_as_file(reply, f"{agent.name}-answer.md")


def answer_text(ctx: Context, turn: Turn) -> str:
    """What it said between its tool calls comes too, unless that was only running commentary."""
    earlier = [one.text for one in ctx.agents.turns.leading_up_to(turn)]
    return "\n\n".join([*earlier, turn.text]) if _has_substance(earlier) else turn.text


def _has_substance(texts: list[str]) -> bool:
    return any(len(text) > LONGEST_COMMENTARY for text in texts)


@handlers.button("turn.read", repeatable=True)
def _read_whole(ctx: Context, arguments: Arguments) -> Reply:
    agents = ctx.agents
    turn = agents.turns.get(arguments["turn"])
    if turn is None:
        return Reply("That turn is no longer kept.", brief=True)
    return _said(ctx, agents.roster.get(arguments["agent"]), turn, in_full=True)


@handlers.event(events.TurnFinished)
def tell_finished(ctx: Context, event: events.TurnFinished) -> None:
    agent = ctx.agent_of(event)
    if ctx.agents.desk.holds_back(event):
        return
    turn = ctx.agents.turns.get(event.turn_id or 0)
    nothing = Reply(f"{agent.name} has finished, and said nothing.", card=f"event:{event.id}", agent_id=agent.id)
    # Everyone who had a hand in the turn hears how it ended.
    others = map(ctx.inbox.of_origin, ctx.agents.orders.origins_since(agent, event.began))
    causes = {
        cause.chat.main: cause for cause in others if cause and ctx.cause and cause.chat.main != ctx.cause.chat.main
    }
    for cause in (ctx.cause, *causes.values()):
        reply = _said(ctx, agent, turn, f"turn:{turn.id}") if turn else nothing
        replace(ctx, cause=cause).announce(reply)


@handlers.event(events.TurnExtended)
def _extended(ctx: Context, event: events.TurnExtended) -> None:
    """A turn's report may have only an answer's last block. The rest can reach the transcript a moment later."""
    agent, card = ctx.agent_of(event), f"turn:{event.turn_id}"
    if turn := ctx.agents.turns.get(event.turn_id):
        for entry in ctx.outbox.cards(card):
            ctx.outbox.revise(entry, ctx.notifier.without_secrets(_said(ctx, agent, turn, card)))


@handlers.event(events.TurnInterrupted)
def _interrupted(ctx: Context, event: events.TurnInterrupted) -> None:
    agent = ctx.agent_of(event)
    ctx.announce(Reply(f"{agent.name} was interrupted at the terminal.", agent_id=agent.id, silent=True))


def retry_button(ctx: Context, *agents: Agent) -> Button:
    return command_button(
        ctx, "Try again", *(Command(Intent.TELL, one.name, text="Please continue.") for one in agents)
    )


@handlers.event(events.TurnFailed)
def tell_failed(ctx: Context, event: events.TurnFailed) -> None:
    agent, error, said = ctx.agent_of(event), event.error, event.said
    # A limit has a message of its own, with the offer to carry on.
    if error != "rate_limit" and not ctx.agents.desk.holds_back(event):
        detail = f"{said}\n{ctx.agents.kind_of(agent).login_cure}" if error == "authentication_failed" else said
        buttons = (retry_button(ctx, agent),)
        ctx.announce(Reply(failure(ctx.crew, agent, error), detail, buttons=buttons, agent_id=agent.id))
