"""Help, the greeting, and the menu of slash commands."""

from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import Reply
from intents import Command, Intent, examples

handlers = Handlers()
# Telegram sends /start by itself, so it must do nothing but greet.
_SLASH_NAMES = {Intent.START: "up", Intent.STOP: "down"}
_FIRST_STEPS = "Say “start an agent for” and a project, “tell Alex to” and a task, “status”, or “kill Alex”."


def menu(handlers: Handlers) -> dict[str, str]:
    spoken = {_SLASH_NAMES.get(intent, intent.value): command.help for intent, command in handlers.commands.items()}
    return spoken | {name: slash.help for name, slash in handlers.slashes.items() if name != "start"}


@handlers.command(Intent.HELP, help="What you can say", describe="show the help", reads_only=True)
def show_help(ctx: Context, command: Command) -> Reply:
    said = {_SLASH_NAMES.get(intent, intent.value): f": “{found[0]}”" for intent, found in examples().items() if found}
    lines = [f"/{name} · {summary}{said.get(name, '')}" for name, summary in menu(ctx.handlers).items()]
    return Reply(_FIRST_STEPS, "\n".join([*lines, "", "Reply to an agent's message to send it your exact words."]))


@handlers.slash("start", help="Say hello", reads_only=True)
def greet(ctx: Context, words: str) -> Reply:
    return Reply("Hello, this is crewcall. Speak or type, in your own words.", f"{_FIRST_STEPS} /help lists the rest.")
