"""Killing agents, and telling how one ended. A death is told by the health pings."""

from bridge.conversation.confirming import command_button
from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import Reply
from bridge.wording.phrases import count, some_of
from core import events
from core.agents import Agent, Reason
from core.agents.orders import Kind
from core.errors import UnknownAgent
from intents import ALL, Command, Intent

handlers = Handlers()


def _wording(ctx: Context, command: Command) -> str:
    return f"kill {some_of([agent.name for agent in _doomed(ctx, command)], 'agent')}"


def _concern(ctx: Context, command: Command) -> str | None:
    agents = _doomed(ctx, command)
    if busy := [agent.name for agent in agents if agent.is_mid_task or (agent.ready_at and has_work(ctx, agent))]:
        return f"{some_of(busy, 'agent')} {'is' if len(busy) == 1 else 'are'} in mid-task."
    return f"That ends {count(len(agents), 'agent')}." if command.agent == ALL else None


@handlers.command(
    Intent.KILL,
    help="End an agent, or all of them",
    describe=_wording,
    concern=_concern,
    targets=lambda ctx, command: [agent.tag for agent in _doomed(ctx, command)],
    stakes=lambda ctx, command: work_at_stake(ctx, _doomed(ctx, command)),
)
def kill(ctx: Context, command: Command) -> None:
    doomed = _doomed(ctx, command)
    # With none left to end, the refusal is the answer.
    for agent in [agent for agent in doomed if not agent.ending] or doomed:
        ctx.crew.agents.kill(agent, ctx.origin)


def _doomed(ctx: Context, command: Command) -> list[Agent]:
    agents = ctx.crew.agents.roster.live() if command.agent == ALL else [ctx.agent(command)]
    if not agents:
        raise UnknownAgent("No agents are running.")
    return agents


def has_work(ctx: Context, agent: Agent) -> bool:
    """A prompt that is on its way counts, or "kill" straight after "tell" would cut it short unasked."""
    return agent.is_mid_task or any(order.kind is Kind.PROMPT for order in ctx.crew.agents.orders.unfinished(agent))


def work_at_stake(ctx: Context, agents: list[Agent]) -> list[str]:
    return [f"work:{agent.tag}" for agent in agents if has_work(ctx, agent)]


@handlers.event(events.AgentEnded)
def _ended(ctx: Context, event: events.AgentEnded) -> None:
    roster = ctx.crew.agents.roster
    agent = ctx.agent_of(event)
    match agent.reason:
        case Reason.KILLED:
            together = [other for other in roster.with_origin(event.origin or "") if other.ending] or [agent]
            if not any(other.is_live for other in together):
                names = [other.name for other in together]
                kept = [f"{other.name}'s worktree is kept: {other.folder}" for other in together if other.branch]
                ctx.answer(
                    Reply(f"{some_of(names, 'agent')} {'has' if len(names) == 1 else 'have'} ended.", "\n".join(kept))
                )
        case Reason.UNTRUSTED:
            ctx.answer(Reply(f"All right. {agent.name} was not started, and the folder stays untrusted."))
        case Reason.FAILED:
            ctx.answer(Reply(f"{agent.name} could not start. {event.cause}", event.cure or ""))
        case Reason.EXITED:
            resume = command_button(ctx, "Resume", Command(Intent.RESUME, agent.name))
            headline = f"{agent.name} was ended at the terminal."
            ctx.announce(Reply(headline, buttons=(resume,), agent_id=agent.id, silent=True))
