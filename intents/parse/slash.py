"""Slash commands: `/tell Alex run the tests`. The names come first, and the rest is the text."""

import re
from dataclasses import replace

from intents.commands import (
    ALL,
    FOR_EVERYONE,
    NEW,
    PERMISSION_ANSWERS,
    RISKY,
    Command,
    Gap,
    Intent,
    Outcome,
    Reading,
    Slot,
    World,
)
from intents.names.annotation import only_name, read_message
from intents.parse.confirmation import is_risky_and_spoken
from intents.parse.readings import conclude, reading_of
from intents.parse.sentences import parse_message
from intents.parse.slots import with_newcomer, with_slot
from intents.words.grammar import grammar
from intents.words.message import Message, Span
from intents.words.tokens import rest_of

_SLASH = re.compile(r"/(\w+)(?:@\w+)?(?:\s+|$)")
_ALIASES = {"up": Intent.START, "down": Intent.STOP, "new": Intent.CREATE}
# Telegram sends /start by itself when a chat opens.
_INTENTS = _ALIASES | {each.value: each for each in Intent if each is not Intent.START}
_OPTIONS = re.compile(r"(?:\s*(?:on glm|--glm|in its own worktree|--worktree)\b)+", re.IGNORECASE)
_SLOT_ORDER: tuple[Slot, ...] = ("role", "agent", "to", "project")


def read_slash(text: str, world: World, spoken: bool) -> Reading:
    found = _SLASH.match(text)
    if found is None or (intent := _INTENTS.get(found[1].lower())) is None:
        return Reading(Outcome.NONE)
    rest = text[found.end() :].rstrip()
    if found[1].lower() == "stop" and rest and not _names_the_system(rest, world):
        message = read_message(f"stop {rest}", world, spoken=spoken)
        if (reading := reading_of(message, parse_message(message))).commands:
            return reading
        intent = Intent.INTERRUPT
    if intent is Intent.REMIND and rest:
        message = read_message(f"remind me {rest.removeprefix('me ')}", world, spoken=spoken)
        reading = reading_of(message, parse_message(message))
        if [one.intent for one in reading.commands] == [intent]:
            return reading
    definition = grammar().definitions[intent]
    if intent is Intent.BUDGET:
        return _budget(rest, world)
    if intent in (Intent.KILL, *FOR_EVERYONE) and (for_each := _for_a_group(intent, rest, world)):
        return for_each
    takes_text = "text" in definition.takes or "time" in definition.takes
    gaps: list[Gap] = []
    command, exact = Command(intent), True
    if "host" in definition.takes and ("project" in definition.takes or intent is Intent.STATUS):
        command, gaps, rest = _with_host(command, rest, world)
    slots = [slot for slot in _SLOT_ORDER if slot in definition.takes]
    if "file" in definition.takes and re.search(r"\s\S*[./]\w\S*$", rest):
        takes_text, slots = True, ["agent"]
    for slot in (slot for slot in slots if rest and (slot != "project" or command.to in (None, NEW))):
        message = read_message(rest, world)
        span = _leading_name(message, intent, slot, takes_text)
        if span is None and takes_text:
            continue
        fitting = span.names_for(intent) if span else ()
        if span and len(fitting) == 1:
            command, exact = with_slot(command, slot, fitting[0]), exact and not span.cost
            command = with_newcomer(command, message, span) if slot == "to" else command
        else:
            heard = message.quote(span.start, span.end) if span else rest[:80]
            gaps.append(Gap(0, slot, fitting, heard))
        rest = rest_of(rest, message.tokens[span.end - 1].end) if span and takes_text else ""
    if intent is Intent.CREATE and (options := _OPTIONS.match(rest)):
        chosen = options[0].lower()
        command = replace(command, glm="glm" in chosen, worktree="worktree" in chosen)
        rest = rest_of(rest, options.end())
    if takes_text:
        command = replace(command, text=rest or None)
    elif rest and not _names_the_system(rest, world):
        exact = False
    if intent in PERMISSION_ANSWERS and not command.agent and not gaps and len(world.pending) == 1:
        command = replace(command, agent=world.pending[0])
    doubtful = (intent in RISKY and not exact) or is_risky_and_spoken([command], spoken=spoken)
    return conclude([command], gaps, world, doubtful=doubtful, certain=exact)


def as_slash(command: Command) -> str:
    host = command.host and f"on {command.host}"
    slots = (command.role, command.agent, command.to, command.project, host, command.when, command.text)
    return " ".join(filter(None, (f"/{'up' if command.intent is Intent.START else command.intent}", *slots)))


def _for_a_group(intent: Intent, rest: str, world: World) -> Reading | None:
    """For "/kill all on build" and "/tell everyone but Betty pull main"."""
    message = read_message(rest, world)
    groups = [span for span in message.within("all") if span.start == 0 and not span.cost]
    if (group := max(groups, key=lambda span: span.end, default=None)) is None or group.names == (ALL,):
        return None
    if (text := rest_of(rest, message.tokens[group.end - 1].end) or None) and intent is not Intent.TELL:
        return None
    commands = [Command(intent, name, text=text) for name in group.names_for(intent)]
    gaps = [] if commands else [Gap(0, "agent", heard=message.quote(0, group.end))]
    is_risky = intent in RISKY
    return conclude(commands or [Command(intent, text=text)], gaps, world, doubtful=is_risky, certain=not is_risky)


def _with_host(command: Command, rest: str, world: World) -> tuple[Command, list[Gap], str]:
    """Takes the machine out of "zephyr on the build box fix the tests". One that is not named exactly is asked for."""
    message = read_message(rest, world)
    options = message.covered("glm", "worktree", "on_a_machine", "determiner")
    after = 0
    for slot in (slot for slot in ("role", "project") if slot in grammar().definitions[command.intent].takes):
        after = max((span.end for span in message.within(slot) if span.start == after), default=after)
    for host in (span for span in message.within("host", after) if options.issuperset(range(after, span.start))):
        links, start = message.covered("on_a_machine", "determiner"), host.start
        while start > after and start - 1 in links:
            start -= 1
        if start == host.start and not message.opens_with("locally", start):
            continue  # "/new zephyr build the docs".
        left = f"{rest[: message.tokens[start].start]}{rest_of(rest, message.tokens[host.end - 1].end)}".strip()
        if len(host.names) == 1 and not host.cost:
            return replace(command, host=host.names[0]), [], left
        return command, [Gap(0, "host", host.names, message.quote(host.start, host.end))], left
    return command, [], rest


def _budget(rest: str, world: World) -> Reading:
    """A project means its plan. With no amount, it asks what is left."""
    message = read_message(rest, world)
    slots: tuple[tuple[str, Slot], ...] = (("project", "project"), ("all", "agent"), ("agent", "agent"))
    for term, slot in slots:
        spans = [span for span in message.clearly_named(term) if span.start == 0 and len(span.names) == 1]
        if span := max(spans, key=lambda span: span.end, default=None):
            text = re.sub(r"^plan\b\s*", "", rest_of(rest, message.tokens[span.end - 1].end)) or "left"
            command = with_slot(Command(Intent.BUDGET, text=text), slot, span.names[0])
            return conclude([command], [], world, doubtful=bool(span.cost), certain=not span.cost)
    command = Command(Intent.BUDGET, text=rest) if rest else Command(Intent.BUDGET, ALL, text="left")
    if rest and not any(span.start == 0 for span in message.within("amount")):
        command = Command(Intent.BUDGET, text=rest.partition(" ")[2] or "left")
    return conclude([command], [], world, doubtful=False, certain=True)


def _names_the_system(rest: str, world: World) -> bool:
    message = read_message(rest, world)
    return len(message.covered("system", "filler", "article")) == message.size


def _leading_name(message: Message, intent: Intent, slot: Slot, text_follows: bool) -> Span | None:
    size = message.size
    if not text_follows:
        everyone = only_name(message, "all", 0, size) if intent in (Intent.KILL, *FOR_EVERYONE) else None
        pronoun = next((s for s in message.within(slot) if s.pronoun and s.end - s.start == size), None)
        return everyone if everyone and everyone.names == (ALL,) else only_name(message, slot, 0, size) or pronoun
    spans = [span for span in message.within(slot) if span.start == 0]
    if slot == "agent" and intent is Intent.TELL:
        spans += [span for span in message.within("all") if span.start == 0 and span.names == (ALL,) and not span.cost]
    if slot not in grammar().definitions[intent].needs:
        spans = [span for span in spans if span.names and span.cost < 0.25]
    elif not spans and size and slot != "role":
        return Span(0, next((index for index in range(1, size) if not message.tokens[index].glued), size))
    return min(spans, key=lambda span: (span.cost, -span.end), default=None)
