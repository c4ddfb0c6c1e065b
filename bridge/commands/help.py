"""Help, short and then by topic; the greeting; and the menu of slash commands."""

import re
from dataclasses import dataclass

from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import MOST_WORDS, listed
from bridge.wording.prose import length
from intents import Command, Intent, examples

handlers = Handlers()
# Telegram sends /start by itself, so it must do nothing but greet.
_SLASH_NAMES = {Intent.START: "up", Intent.STOP: "down"}
_FIRST_STEPS = "Say “start an agent for” and a project, “tell Alex to” and a task, “status”, or “kill Alex”."
_NEXT_STEPS = (
    "When an agent has spoken, just answer it, or say “read me the rest”. When it asks to act, say “approve” or “deny”."
)
EVERYTHING = "everything"


@dataclass(frozen=True)
class Topic:
    asked_by: str
    """Besides its name and its commands."""
    commands: str
    """By their slash names. One that has no handler is not shown."""


TOPICS = {
    "agents": Topic(
        "agent",
        "create tell handover budget status interrupt kill resume focus unfocus model compact clear"
        " context adopt reopen cc",
    ),
    "permissions": Topic("permission requests approvals modes", "approve deny mode trust untrust trusted"),
    "answers": Topic("answer speech listening reading files", "read read_on repeat voice screen fetch"),
    "work": Topic(
        "review changes git merging landing", "diff undo check commit merge push pull_request ci discard history"
    ),
    "later": Topic("reminders waiting queued", "remind notify queue unqueue"),
    "plans": Topic(
        "plan planning", "plan_run plan_write plan_status plan_pause plan_resume plan_cancel plan_evaluate canceltask"
    ),
    "teammates": Topic("glm", "teammate teammate_cancel result reasoning"),
    "pings": Topic("notifications digests desk", "digest schedule mute unmute away at_desk"),
    # Also whatever no other topic has.
    "setup": Topic(
        "settings limits coordinator machines",
        "projects add_project addproject hosts usage carryon up down report updates help",
    ),
}


def menu(handlers: Handlers) -> dict[str, str]:
    spoken = {_SLASH_NAMES.get(intent, intent.value): command.help for intent, command in handlers.commands.items()}
    return spoken | {name: slash.help for name, slash in handlers.slashes.items() if name != "start"}


@handlers.command(Intent.HELP, help="What you can say", describe="show the help", reads_only=True)
def show_help(ctx: Context, command: Command) -> Reply:
    if topic := _topic_in(ctx.message.text):
        return _about(ctx, {"topic": topic})
    more = f"For more, say “help with” and {listed([*TOPICS, EVERYTHING], 'or')}."
    buttons = tuple(Button(name.capitalize(), Call("help.topic", {"topic": name})) for name in (*TOPICS, EVERYTHING))
    return Reply(
        _FIRST_STEPS, f"{_NEXT_STEPS}\n\n{more}", spoken=f"{_FIRST_STEPS} {_NEXT_STEPS} {more}", buttons=buttons
    )


def _topic_in(words: str) -> str | None:
    """Only what follows "help" can name one: "tell me what to say" is not about /tell."""
    asked = re.search(r"(?is)\bhelp(?:@\w+)?\b(.*)", words)
    said = set(re.findall(r"\w+", asked[1].casefold() if asked else ""))
    if said & {EVERYTHING, "all"} or re.search(r"(?i)\b(?:all|every|full|more) (?:the |your )?(?:command|help)", words):
        return EVERYTHING
    named = (name for name, topic in TOPICS.items() if said & {name, *topic.asked_by.split()})
    holding = (name for name, topic in TOPICS.items() if said & set(topic.commands.split()) - {"help"})
    return next(named, None) or next(holding, None)


@handlers.button("help.topic", repeatable=True)
def _about(ctx: Context, arguments: Arguments) -> Reply:
    summaries = menu(ctx.handlers)
    said = {_SLASH_NAMES.get(intent, intent.value): f"“{found[0]}”" for intent, found in examples().items() if found}
    names = {name: [one for one in topic.commands.split() if one in summaries] for name, topic in TOPICS.items()}
    names["setup"] += [name for name in summaries if not any(name in own for own in names.values())]

    def lines(topic: str) -> str:
        return "\n".join(f"/{one} · {summaries[one]}{f': {said[one]}' if one in said else ''}" for one in names[topic])

    if (topic := arguments["topic"]) not in names:
        return Reply("Here is every command.", "\n\n".join(f"{name.capitalize()}\n{lines(name)}" for name in names))
    sayings = [said[one] for one in names[topic] if one in said]
    while length(spoken := f"For {topic}, you can say: {'; '.join(sayings)}.") > MOST_WORDS:
        sayings.pop()
    return Reply(f"Help with {topic}.", lines(topic), spoken=spoken)


@handlers.slash("start", help="Say hello", reads_only=True)
def greet(ctx: Context, words: str) -> Reply:
    return Reply("Hello, this is crewcall. Speak or type, in your own words.", f"{_FIRST_STEPS} /help has more.")
