"""Fills a command's slots from its clause, and from the rest of the message where the clause leaves them open."""

import re
from dataclasses import replace
from typing import Any

from intents.commands import ALL, NEW, PERMISSION_ANSWERS, TIMED, Command, Gap, Intent, Slot, Trigger
from intents.names.deferrals import CARRY_ON_AT_RESET
from intents.names.hosts import closing_host
from intents.names.projects import project_in_task
from intents.parse.clauses import Clause
from intents.parse.sentences import Parse
from intents.parse.time_text import time_text
from intents.words.message import CLEARLY_HEARD, TYPO_AT_WORST, Message, Span

NAMED_SLOTS: tuple[Slot, ...] = ("agent", "to", "project", "role", "kind", "host")
_HAVE_HER = re.compile(r"^(?:have|get|ask|tell|let) (?:him|her|it|them) (?:to )?", re.IGNORECASE)
_DICTATING = (Intent.TELL, Intent.CREATE, Intent.TEAMMATE, Intent.HANDOVER)


def command_of(message: Message, parse: Parse, clause: Clause, index: int) -> tuple[Command, list[Gap]]:
    """With a gap for each name that was said but is unknown or ambiguous."""
    intent, pending = clause.intent, message.world.pending
    command, gaps = Command(intent, text=_text(message, parse, clause)), []
    for slot in NAMED_SLOTS:
        span = _name(message, parse, clause, slot)
        if span is None:
            continue
        fitting = span.names_for(intent) if slot == "agent" else span.names
        if intent in PERMISSION_ANSWERS:
            fitting = tuple(name for name in fitting if name in pending) or fitting
        if len(fitting) == 1:
            command = with_slot(command, slot, fitting[0])
        else:
            was_said = not span.pronoun and clause.slot(slot, "all") is not None
            gaps.append(Gap(index, slot, fitting, message.quote(span.start, span.end) if was_said else None))
    if intent in PERMISSION_ANSWERS and not clause.slot("agent") and len(pending) == 1:
        command = replace(command, agent=pending[0])
    if intent is Intent.BUDGET and not (command.agent or command.project or gaps):
        if clause.rule.fixed_text == "left" and not message.exact("plan", clause.start, clause.end):
            command = replace(command, agent=ALL)
        elif message.exact("plan", clause.start, clause.end):
            gaps.append(Gap(index, "project"))
    if intent is Intent.HANDOVER:
        command = with_newcomer(command, message, clause.slot("to"))
    if intent is Intent.CREATE:
        glm, worktree = (bool(message.of_class(name, clause.start, clause.end)) for name in ("glm", "worktree"))
        command = replace(command, glm=glm, worktree=worktree)
    if when := clause.slot("when"):
        command = put_off(command, message, when)
        if when.trigger is Trigger.AGENT and len(when.names) != 1:
            gaps.append(Gap(index, "agent" if command.intent is Intent.NOTIFY else "awaited", when.names))
    return command, gaps


def with_slot(command: Command, slot: Slot, value: str) -> Command:
    change: dict[str, Any] = {slot: value}
    return replace(command, **change)


def with_newcomer(handover: Command, message: Message, to: Span | None) -> Command:
    if to is None or handover.to != NEW:
        return replace(handover, project=None)
    kind = next((span.names[0] for span in message.within("kind", to.start, to.end)), None)
    return replace(handover, kind=kind, glm=bool(message.exact("glm", to.start, to.end)))


def put_off(command: Command, message: Message, when: Span) -> Command:
    """To be told of a time is a reminder, and to be reminded of nothing when a turn ends is to be notified."""
    awaited = when.names[0] if len(when.names) == 1 else None
    if command.intent in (Intent.NOTIFY, Intent.REMIND) and not command.text:
        if when.trigger is Trigger.AGENT:
            return Command(Intent.NOTIFY, agent=awaited)
        if when.trigger is Trigger.PLAN and awaited:
            return Command(Intent.NOTIFY, project=awaited)
        command = Command(Intent.REMIND)
    return replace(command, when=message.quote(when.start, when.end), trigger=when.trigger, awaited=awaited)


def with_closing_deferral(message: Message, clause: Clause) -> Clause:
    """Takes the end off "remind me to stretch in an hour", and off a prompt that waits for another agent."""
    if not (clause.text and clause.rule.free_text) or clause.slot("when") or message.cut_short:
        return clause
    last = max((index + 1 for index in range(message.size) if index not in message.covered("courtesy")), default=0)
    ending = (span for span in message.within("when", clause.end + 1) if span.end >= last)
    closing = [span for span in ending if message.quote(span.start, span.end) in clause.text]
    if clause.intent in _DICTATING:
        own = agent.names if (agent := clause.slot("to" if clause.slot("to") else "agent")) else ()
        named = [span for span in message.clearly_named("agent") if span.names != own]
        closing = [
            span
            for span in closing
            if (
                span.trigger is Trigger.AGENT
                and span.names
                and any(each.overlaps(span.start, span.end) for each in named)
            )
            or (span.trigger is Trigger.PLAN and span.names)
            or (span.trigger is Trigger.LIMIT and not CARRY_ON_AT_RESET.fullmatch(clause.text))
        ]
    elif clause.intent is not Intent.REMIND:
        return clause
    if not closing:
        return clause
    when = min(closing, key=lambda span: (span.cost, span.start))
    text = clause.text[: clause.text.rindex(message.quote(when.start, when.end))].rstrip(" ,;-–—")
    placement = (*clause.placement, ("when", when))
    return replace(clause, text=text, placement=placement, guessed=clause.guessed or clause.intent in _DICTATING)


def _text(message: Message, parse: Parse, clause: Clause) -> str | None:
    if clause.intent in TIMED or (clause.intent is Intent.TRUST and not clause.rule.free_text):
        time = time_text(message, parse, clause)
        return " ".join(filter(None, (clause.rule.fixed_text, time))) or None
    if clause.intent is Intent.BUDGET and (amount := clause.slot("amount")):
        return _with_more(message, amount)
    if (
        clause.intent is Intent.ADD_PROJECT
        and clause.text
        and (closing := closing_host(message, after_a_project=False))
    ):
        return clause.text.removesuffix(message.quote(closing[1], message.size)).strip() or clause.text
    if clause.intent is Intent.HISTORY and not clause.text:
        return (
            message.quote(*message.pauses_around(clause.spans[0].start, clause.spans[0].end))
            if clause.spans
            else message.text.strip()
        )
    return _HAVE_HER.sub("", clause.text) if clause.intent is Intent.HANDOVER and clause.text else clause.text


def _with_more(message: Message, amount: Span) -> str:
    """ "Another five dollars" and "raise it by five dollars" add to a budget."""
    before, after = message.words[: amount.start], message.words[amount.end : amount.end + 1]
    if before[-1:] == ["by"] and not message.exact("raising", 0, amount.start):
        return message.quote(0, amount.end)  # "Lower it by five dollars" is not to set it to five.
    opens = before[-1:] in (["another"], ["extra"], ["by"])
    return message.quote(amount.start - opens, amount.end + (after in (["more"], ["extra"], ["longer"])))


def _name(message: Message, parse: Parse, clause: Clause, slot: Slot) -> Span | None:
    definition = clause.rule.definition
    if slot == "agent":
        named = clause.slot("agent", "all") if "agent" in definition.takes else None
        is_open = definition.implies_agent and not clause.slot("project")
        return named or ((_everyone(message, clause) or _spoken_of(message, clause)) if is_open else None)
    if slot == "project" and definition.or_project:
        return None if clause.slot("agent") else clause.slot("project")
    if slot not in definition.takes:
        return None
    if slot == "host" and not clause.slot(slot) and clause.text:
        closing = closing_host(message, after_a_project=clause.intent is not Intent.ADD_PROJECT)
        return closing[0] if closing else None
    if slot == "project" and not clause.slot(slot) and clause.rule.free_text:
        return project_in_task(clause.text or "", message)
    if slot == "project" and slot not in definition.needs and not clause.slot(slot):
        # "I left one running in zephyr, pick up that session".
        earlier = [span for span in message.within(slot, 0, clause.start) if not span.cost and not span.pronoun]
        return earlier[0] if len(earlier) == 1 and len(parse.clauses) == 1 else None
    return clause.slot(slot)


def _everyone(message: Message, clause: Clause) -> Span | None:
    """ "Commit everyone's changes" is not about the agent last spoken of, as "commit all changes" is."""
    for span in message.clearly_named("all", clause.start, clause.end):
        words = message.quote(span.start, span.end)
        if (
            span.names == (ALL,)
            and message.of_class("every_agent", span.start, span.end)
            and words not in (clause.text or "")
        ):
            return span
    return None


def _spoken_of(message: Message, clause: Clause) -> Span | None:
    """The nearest agent that the message names ("commit and push Betty's work"), or else the one last spoken of."""
    world, receiver = message.world, clause.slot("to")
    named = [
        span
        for span in message.within("agent")
        if span.cost < CLEARLY_HEARD
        and not (receiver and span.names == receiver.names)
        and not (span.pronoun and span.cost)
    ]
    if clear := [
        span for span in named if span.cost < TYPO_AT_WORST and not (clause.text and span.start >= clause.end)
    ]:
        return min(clear, key=lambda span: (span.start >= clause.end, abs(span.start - clause.start), -span.end))
    name = world.speaker or world.last_agent
    live, ended = (tuple({each.name for each in among} & {name}) for among in (world.agents, world.ended))
    return (
        Span(0, 0, names=live, ended=ended, pronoun=True)
        if name and not (receiver and name in receiver.names)
        else None
    )
