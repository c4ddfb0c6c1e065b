"""Chains: "when Alex is done tell Betty to review, and when she's done tell Cleo to deploy".

A prompt runs to the end of its message, unless a command that waits for something follows it.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from intents import understanding
from intents.commands import Intent, KnownAgent, Outcome, Reading, Trigger, World
from intents.fallback.classifier import Encode

_LONGEST = 2000
# Each try reads both sides of a joint. One that finds no link counts double.
_MOST_TRIES = 7
_JOINT = re.compile(r"(?i)(?:[,.;] |\n| (?=and |then ))(?>(?:(?:and|then|finally|also|after that),? )*)")
_OPENER = re.compile(r"(?i)\b(?:when|once|after|as soon as)\b")
_TIME_OPENER = re.compile(r"(?i)(?:at|in|every|tomorrow|tonight|on)\b")
_ABOUT_A_THING = re.compile(r"(?i)(?:when|once|after|as soon as) (?:it|that|this|they|everything|all|you)\b")
_THAT_IS = re.compile(r"(?i)\A(when|once|after|as soon as) (?:that|this)(?=['’]s | is | has )")
# Stands for the agent that the link before will start.
_UNNAMED = "Zqxjw"


def understand(text: str, world: World, *, spoken: bool = False, encode: Encode | None = None) -> Reading:
    """What the message asks for, given the names that exist now. With `spoken`, a risky command always asks first.

    `encode` is called at most once, and only for a message whose reading without it says `needs_encoder`.
    """
    whole = understanding.understand(text, world, spoken=spoken, encode=encode)
    if whole.follow_up or not whole.commands or len(text) > _LONGEST or text.lstrip().startswith("/"):
        return whole
    world = replace(world, speaker=None, last_agent=world.speaker or world.last_agent)
    return _chain(text, whole, world, spoken, iter(range(_MOST_TRIES)))


def _chain(text: str, whole: Reading, world: World, spoken: bool, tries: Iterator[int]) -> Reading:
    is_put_off = any(command.when for command in whole.commands)
    joints = [
        joint
        for joint in _JOINT.finditer(text)
        if _OPENER.match(text, joint.end())
        or (is_put_off and _TIME_OPENER.match(text, joint.end()))
        or ((is_put_off or _OPENER.search(text, 1, joint.start())) and _OPENER.search(text, joint.end()))
    ]
    for joint, _ in zip(joints, tries, strict=False):
        head, rest = understanding.understand(text[: joint.start()], world, spoken=spoken), text[joint.end() :]
        if not head.commands or not (_OPENER.match(rest) or head.commands[-1].when):
            continue
        after, rest = _after(head, world), _THAT_IS.sub(r"\1 it", rest)
        tail = understanding.understand(rest, after, spoken=spoken)
        if tail.commands and tail.commands[0].trigger is not Trigger.OTHER:
            tail = _chain(rest, tail, after, spoken, tries)
        if _is_a_link(head, tail, rest):
            return _joined(head, tail)
        next(tries, None)
    return whole


def _after(head: Reading, world: World) -> World:
    """A pronoun now means the agent that was just given work."""
    last = head.commands[-1]
    if last.intent is Intent.CREATE:
        return replace(world, agents=(*world.agents, KnownAgent(_UNNAMED, "")), last_agent=_UNNAMED)
    return replace(world, last_agent=last.to or last.agent or world.last_agent)


def _is_a_link(head: Reading, tail: Reading, words: str) -> bool:
    """In "tell Alex to build, and when it's done, commit", all of it is for Alex."""
    if not tail.commands or any(_UNNAMED in (one.agent, one.to) for one in tail.commands):
        return False
    first = tail.commands[0]
    if first.intent is Intent.NOTIFY:
        return bool(head.commands[-1].when or _OPENER.match(words))
    if first.trigger in (None, Trigger.OTHER):
        return False
    is_named = (first.agent or "\0").casefold() in words.casefold() or first.intent is Intent.REMIND
    waits_for_an_agent = first.trigger is Trigger.AGENT and not _ABOUT_A_THING.match(words)
    return not head.commands[-1].text or is_named or waits_for_an_agent


def _joined(head: Reading, tail: Reading) -> Reading:
    last, first = head.commands[-1], tail.commands[0]
    later = [replace(one, awaited=None) if one.awaited == _UNNAMED else one for one in tail.commands]
    gaps = [gap for gap in (head.gap, *head.later_gaps) if gap]
    for gap in filter(None, (tail.gap, *tail.later_gaps)):
        names = tuple(name for name in gap.candidates if name != _UNNAMED)
        gaps.append(replace(gap, index=gap.index + len(head.commands), candidates=names))
    # An agent cannot prompt another, but it could be meant to do anything else itself.
    may_be_text = bool(last.text) and not last.when and first.intent not in (Intent.TELL, Intent.REMIND, Intent.NOTIFY)
    doubtful = may_be_text or any(one.doubtful or one.outcome is Outcome.CONFIRM for one in (head, tail))
    return Reading(
        Outcome.CLARIFY if gaps else Outcome.CONFIRM if doubtful else Outcome.RUN,
        (*head.commands, *later),
        gaps[0] if gaps else None,
        certain=head.certain and tail.certain and not may_be_text,
        later_gaps=tuple(gaps[1:]),
        doubtful=doubtful,
        uncarried=(*head.uncarried, *tail.uncarried),
    )
