"""Commands take effect in the order given. Most have taken effect once they are stored; these are the ones that
must wait for something slower that came before them."""

from bridge.conversation.context import Context
from core.agents import Agent, State
from core.agents.orders import Kind
from core.lifecycle.state import Status
from intents import Command, Intent

LONGEST_WAIT = 30
_NEED_THE_COORDINATOR = frozenset(
    {Intent.START, Intent.CREATE, Intent.RESUME, Intent.TEAMMATE, Intent.PLAN_WRITE, Intent.PLAN_RESUME}
)


def must_wait(ctx: Context, command: Command) -> bool:
    crew, intent = ctx.crew, command.intent
    if intent in _NEED_THE_COORDINATOR and crew.coordinator.is_about_to_stop():
        return True
    match intent:
        case Intent.STOP:
            return crew.coordinator.session.status is Status.STARTING
        case Intent.CREATE | Intent.RESUME:
            # One that is ending still has its name, and its place under the limit.
            ending = [agent.name for agent in crew.agents.roster.live() if agent.ending]
            return command.agent in ending or (bool(ending) and crew.agents.room <= 0)
        case Intent.INTERRUPT:
            named = [agent for agent in crew.agents.roster.live() if agent.name == command.agent]
            return any(_is_getting_a_prompt(ctx, agent) for agent in named)
        case Intent.TEAMMATE | Intent.PLAN_WRITE:
            return crew.teammates.is_applying_a_patch()
    return False


def _is_getting_a_prompt(ctx: Context, agent: Agent) -> bool:
    """An interruption goes ahead of an agent's queue, so it would miss the turn that it was meant for."""
    orders = ctx.crew.agents.orders.unfinished(agent)
    is_on_its_way = any(order.kind is Kind.PROMPT and order.held_for is None for order in orders)
    return agent.state is State.STARTING or (is_on_its_way and not agent.ending)
