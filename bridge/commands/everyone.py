"""Telling, interrupting, compacting or resuming several agents at once."""

from dataclasses import replace

from bridge.commands.agent_lifecycle import ended_together
from bridge.commands.telling import awaits_an_answer, send_prompt
from bridge.commands.usage import carry_on, means_carry_on_at_reset
from bridge.conversation import roll_calls
from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.conversation.roll_calls import Fate
from bridge.conversation.running import TOGETHER, commands_in
from bridge.messages.reply import Reply
from core.errors import CrewError, UnknownAgent
from intents import ALL, Command, Intent, yes_or_no

handlers = Handlers()
_PLAN_GOES_ON = "A plan prompts its own agents again, so pause or cancel it too."


@handlers.button(TOGETHER)
def _together(ctx: Context, arguments: Arguments) -> Reply | None:
    commands = commands_in(arguments)
    command, words = commands[0], commands[0].text or ""
    names = _everyone(ctx, command) if command.agent == ALL else [one.agent or "" for one in commands]
    live = [agent for agent in ctx.roster.live() if agent.name in names]
    in_plans = [agent.name for agent in live if agent.profile.managed]
    if stopped := [one for one in live if one.name not in in_plans and means_carry_on_at_reset(ctx, one, words)]:
        return carry_on(ctx, *stopped)

    def act(name: str) -> None:
        if yes_or_no(words) is not None and not awaits_an_answer(ctx, ctx.roster.named(name)):
            raise CrewError("a bare yes or no could answer something else there, so I didn't send it.")
        # Words for several agents answer no one's question.
        run = send_prompt if command.intent is Intent.TELL else ctx.handlers.commands[command.intent].run
        run(ctx, replace(command, agent=name))

    # Words meant for several would take a plan's agent off its task, but a "stop" is meant for it too.
    left_out = in_plans if command.intent is not Intent.INTERRUPT else []
    fates = roll_calls.attempt(ctx, [name for name in names if name not in left_out], act)
    note = _PLAN_GOES_ON if in_plans and command.intent is Intent.INTERRUPT else ""
    roll_calls.begin(ctx, command.intent, fates | dict.fromkeys(left_out, Fate.IN_A_PLAN), note=note)
    return None


def _everyone(ctx: Context, command: Command) -> list[str]:
    if command.intent is Intent.RESUME:
        return [agent.name for agent in ended_together(ctx)]
    if names := [agent.name for agent in ctx.roster.live()]:
        return names
    raise UnknownAgent("No agents are running.")
