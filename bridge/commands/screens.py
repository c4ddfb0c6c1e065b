"""Pictures of an agent's terminal, with keys for a screen that crewcall does not know."""

from bridge.commands.telling import order_of
from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers, OpenQuestion
from bridge.messages.reply import Attachment, Button, Call, Priority, Reply
from core import events
from core.agents import Agent, Reason, State
from intents import Command, Intent

handlers = Handlers()
_KEYS = {"Escape": "Escape", "↑": "Up", "↓": "Down", "←": "Left", "→": "Right", "Enter": "Enter"}


@handlers.command(
    Intent.SCREEN, help="A picture of an agent's terminal", describe="show {agent}'s screen", reads_only=True
)
async def screen(ctx: Context, command: Command) -> Reply:
    agent = ctx.agent(command)
    shown = await ctx.agents.screen(agent)
    return screen_reply(ctx, agent, f"{agent.name}'s screen.", shown.coloured, f"screen:{ctx.origin}:{agent.id}")


def screen_reply(
    ctx: Context, agent: Agent, headline: str, coloured: str, card: str, priority: Priority = Priority.ANSWER
) -> Reply:
    shown = ctx.agents.kind_of(agent).read_screen(coloured)
    seen, is_form = {"agent": agent.tag, "seen": shown.fingerprint, "card": card}, shown.has_text_field
    return Reply(
        headline,
        buttons=tuple(Button(label, Call("key", {**seen, "key": key})) for label, key in _KEYS.items()),
        attachment=Attachment(f"{agent.name}.png", coloured.encode(errors="replace"), is_screen=True),
        footer="Reply to this with the words for that field." if is_form else "",
        question=Call("form.words", {"agent": agent.tag}) if is_form else None,
        card=card,
        agent_id=agent.id,
        priority=priority,
    )


@handlers.button("key", repeatable=lambda ctx, arguments: arguments["key"] not in ("Escape", "Enter"))
def _press(ctx: Context, arguments: Arguments) -> None:
    ctx.agents.press(ctx.agent_of_button(arguments), arguments["key"], arguments["seen"], ctx.origin)


@handlers.event(events.KeyPressed)
def _pressed(ctx: Context, event: events.KeyPressed) -> None:
    agent = ctx.agent_of(event)
    if not (tapped := ctx.outbox.button(ctx.message.chat, ctx.message.text)):
        return
    headline = f"{agent.name}'s screen." if event.pressed else "The screen had changed, so I didn't press Enter."
    ctx.answer(screen_reply(ctx, agent, headline, event.screen, tapped[1].call.arguments["card"]))


@handlers.answer("form.words")
def _words_for_form(ctx: Context, question: OpenQuestion) -> Call | None:
    return Call("form.fill", question.arguments) if question.is_replied_to else None


@handlers.button("form.fill")
def _fill(ctx: Context, arguments: Arguments) -> None:
    ctx.agents.fill_form(ctx.agent_of_button(arguments), ctx.message.text, ctx.origin)


@handlers.event(events.FormFilled)
def _filled(ctx: Context, event: events.FormFilled) -> None:
    agent, order = order_of(ctx, event)
    if event.screen:
        ctx.answer(screen_reply(ctx, agent, f"{agent.name}'s form is still open.", event.screen, f"screen:{event.id}"))
    elif event.filled:
        ctx.answer(Reply(f"{agent.name} has your answer.", agent_id=agent.id))
    else:
        ctx.answer(Reply(f"That form is no longer open, so {agent.name} did not get this:", order.text))


@handlers.event(events.AgentWaiting)
def tell_of_dialog(ctx: Context, event: events.AgentWaiting) -> None:
    agent = ctx.agent_of(event)
    # A dialog that opens in an idle agent was opened by a person.
    blocks_work = event.was == State.WORKING or agent.ready_at is None
    if event.reason == Reason.DIALOG and event.screen and blocks_work and not ctx.agents.desk.holds_back(event):
        headline = f"{agent.name} needs you: {ctx.agents.kind_of(agent).title} is showing a dialog."
        ctx.announce(screen_reply(ctx, agent, headline, event.screen, f"screen:{event.id}", Priority.BLOCKING))
