"""Words that are for an agent: passing them on, with what they quote."""

from collections.abc import Sequence
from dataclasses import replace

from bridge.conversation.confirming import command_button, run_or_confirm
from bridge.conversation.context import Context
from bridge.messages.reply import Reply
from core.agents import Agent
from intents import Command, Intent, Outcome, Reading, understand
from intents.commands import PERMISSION_ANSWERS


def command_in_dictation(ctx: Context, listener: Agent, reading: Reading) -> Reading | None:
    """While the person talks to one agent, only what is certainly a command is kept from it."""
    if not _names_an_agent(ctx) and ((answer := _plain_answer(ctx, listener)) or answers_a_request(reading)):
        return answer
    # A bare "stop" is of no use to the agent once its turn is over.
    if reading.commands == (Command(Intent.INTERRUPT, listener.name),) and reading.outcome is Outcome.RUN:
        return reading
    if ctx.message.chat.agent_id or reading.follow_up:
        return None
    return reading if reading.certain and reading.outcome in (Outcome.RUN, Outcome.CONFIRM) else None


def pass_on(ctx: Context, agent: Agent) -> Reply | None:
    if agent.is_live:
        run_or_confirm(ctx, [Command(Intent.TELL, agent.name, text=with_quote(ctx, ctx.message.text))])
        return None
    if ctx.memory.focus == agent.id:
        ctx.remember(focus=None)
    resumable = agent in ctx.roster.resumable()
    resume = command_button(ctx, "Resume", Command(Intent.RESUME, agent.name)) if resumable else None
    return Reply(f"{agent.name} has ended, so that was not sent.", buttons=(resume,) if resume else ())


def answers_a_request(reading: Reading) -> bool:
    return any(command.intent in PERMISSION_ANSWERS for command in reading.commands)


def _names_an_agent(ctx: Context) -> bool:
    return any(agent.name.casefold() in ctx.message.text.casefold() for agent in ctx.roster.live())


def _plain_answer(ctx: Context, listener: Agent) -> Reading | None:
    """A plain "go ahead" is for the listener's own request, or for one that came after the listener last spoke."""
    agents, world = ctx.agents, ctx.world()
    spoke = agents.turns.last_reply(listener)
    fresh = [request for request in agents.requests.open() if spoke is None or request.asked_at > spoke.timestamp]
    meant = agents.requests.open(listener) or fresh
    asking = {agents.roster.get(request.agent_id).name for request in meant}
    pending = tuple(name for name in world.pending if name in asking)
    if not pending:
        return None
    narrowed = replace(world, pending=pending, last_agent=pending[0] if len(pending) == 1 else None)
    reading = understand(ctx.message.text, narrowed, spoken=ctx.message.spoken)
    is_plain = reading.certain or (reading.gap and reading.gap.slot == "agent")
    return reading if is_plain and answers_a_request(reading) else None


def with_quote(ctx: Context, words: str) -> str:
    quoted = "".join(f"> {line}\n" for line in _quoted(ctx).strip().splitlines())
    return with_files("\n\n".join(filter(None, [_subject(ctx), quoted.rstrip("\n"), words])), ctx.message.saved)


def with_files(words: str, paths: Sequence[str]) -> str:
    # An agent's program may take a line that ends in an image's path for the image, and drop the path.
    return "\n\n".join(filter(None, [words, "\n".join(f"{path} (attached)" for path in paths)]))


def _subject(ctx: Context) -> str:
    entry = ctx.replied_entry
    return f"About {entry.reply.about}:" if entry and entry.reply.about else ""


def _quoted(ctx: Context) -> str:
    message = ctx.message
    if message.quote or message.replied_to is None:
        return message.quote
    if (entry := ctx.replied_entry) is None:
        return message.replied_text
    if entry.reply.agent_id is None or entry.reply.turn_id is None:
        return ""
    # An agent knows what it said last.
    latest = ctx.agents.turns.last_reply(ctx.roster.get(entry.reply.agent_id))
    return "" if latest and latest.id == entry.reply.turn_id else message.replied_text
