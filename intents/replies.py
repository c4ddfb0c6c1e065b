"""Replies to the bot's own questions and offers: a yes or no, a pick from a list, a missing slot, a decision."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from intents.commands import ALL, RISKY, Gap, Intent, Reading, World
from intents.names.annotation import only_name, read_message, split_words
from intents.names.deferrals import CARRY_ON_AT_RESET
from intents.names.matching import name_index
from intents.parse.confirmation import is_risky_and_spoken
from intents.parse.readings import conclude
from intents.parse.slash import read_slash
from intents.parse.slots import put_off, with_slot
from intents.words.grammar import in_class
from intents.words.message import Message, find_phrases
from intents.words.similar_words import Tolerance
from intents.words.tokens import Token, words_of

_SIGNS = {"👍": True, "✅": True, "👌": True, "👎": False, "❌": False, "🚫": False, "🛑": False, "✋": False}
_HESITATION = re.compile(r"[?🤔]|(\b(so|well)|\b(yeah|oh|hmm)\W+right)\W*\Z|\bok(ay)?(\.\.\.|…)\s*\Z", re.IGNORECASE)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# A bare yes is not among them: the offer arrives unasked, maybe just as something else is being agreed to.
_PATCH_DECISION = re.compile(
    r"(?:yes\W+|no\W+|please )?(apply|discard)(?: (?:it|that|this|the))?(?: patch)?"
    r"(?: #?(\d{1,9}))?(?:,? please)?[.!]*",
    re.IGNORECASE,
)
_BEFORE_A_RECIPIENT = re.compile(
    r"\A\W*(?:(?:yes|yeah|no|nope)\W+)?(?:(?:send (?:it |that |this )?|(?:it|that)(?:'s| is| was) )?(?:to|for) )?",
    re.IGNORECASE,
)

_Given = tuple[tuple[str, ...], bool]
"""What an answer may mean, and whether it was said exactly."""


def yes_or_no(text: str) -> bool | None:
    """None unless the whole message is the one or the other."""
    message = _with_phrases(text)
    meanings = {meaning for sign, meaning in _SIGNS.items() if sign in text}
    if _is_wholly(message, "no", "around_no"):
        meanings.add(False)
    elif _HESITATION.search(text):
        return None
    elif _is_wholly(message, "yes", "around_yes"):
        meanings.add(True)
    elif message.tokens:
        return None
    return meanings.pop() if len(meanings) == 1 and not message.cut_short else None


def backs_out(text: str) -> bool:
    """True of "never mind" and "cancel that", but not of a bare "no"."""
    return yes_or_no(text) is False and bool(_with_phrases(text).of_class("backing_out"))


def choose(text: str, options: Sequence[str], *, several: bool = False) -> tuple[int, ...]:
    """The indexes that the message picks; empty unless it is wholly a pick."""
    if verbatim := [i for i, option in enumerate(options) if option.strip().casefold() == text.strip().casefold()]:
        return (verbatim[0],)
    message = _with_phrases(text)
    if message.cut_short or not message.tokens or not options or message.tokens[0].before == "-":
        return ()
    if yes_or_no(text) is not None:
        # A bare "no" may pick "No", but neither "Now" nor "Run with no cache".
        pick = _pick(message.words, options)
        return () if pick is None or set(message.words).isdisjoint(words_of(options[pick])[:1]) else (pick,)
    if several and _is_wholly(message, "every_option", "around_a_pick"):
        return () if len(options) > 2 and "both" in message.words else tuple(range(len(options)))
    if (single := _pick(message.words, options)) is not None:
        return (single,)
    if not several:
        return ()
    picks = [_pick(words, options) for words in _listed(message.tokens)]
    return () if None in picks else tuple(sorted({pick for pick in picks if pick is not None}))


def is_plain_pick(text: str, labels: Sequence[str], picked: Sequence[int]) -> bool:
    """By position, or with every word of each label: "Postgres 15" is no plain pick of "Postgres 16"."""
    # Among labels that nobody could say, only a position picks.
    if choose(text, [f"zq{'x' * number}j" for number in range(len(labels))], several=len(picked) > 1) == tuple(picked):
        return True
    return all(_word_set(re.sub(r"\(.*?\)", "", labels[index])) <= _word_set(text) for index in picked)


def _word_set(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _with_phrases(text: str) -> Message:
    message = split_words(text, World(), Tolerance.TYPED)
    return replace(message, spans=find_phrases(message))


def _is_wholly(message: Message, core: str, padding: str) -> bool:
    reached = {(0, False)}
    steps = [(span, name == core) for name in (core, padding) for span in message.exact(name)]
    for span, counts in sorted(steps, key=lambda step: step[0].start):
        reached |= {(span.end, seen or counts) for position, seen in reached if position == span.start}
    return (message.size, True) in reached


def _listed(tokens: Sequence[Token]) -> list[list[str]]:
    items: list[list[str]] = [[]]
    for token in tokens:
        is_a_joint = token.word in ("and", "plus")
        if is_a_joint or token.after_pause or (token.word.isdigit() and "".join(items[-1]).isdigit()):
            items.append([])
        if not is_a_joint:
            items[-1].append(token.word)
    return [words for words in items if not all(_is_padding(word) and word != "one" for word in words)]


def _is_padding(word: str) -> bool:
    return in_class("around_a_pick", word)


def _pick(words: Sequence[str], options: Sequence[str]) -> int | None:
    index = name_index(tuple(options))
    runs = [list(run) for _, run in groupby(words, _is_padding)]
    core = [word for run in runs[_is_padding(words[0]) : len(runs) - _is_padding(words[-1])] for word in run]
    found = index.exactly(words) or (index.exactly(core) if core else None)
    if found is None:
        position = _position(core or [word for word in words if word == "one" and "the" not in words], len(options))
        if position is not None:
            return position if 0 <= position < len(options) else None
        if not core or any(in_class("negation", word) for word in core):
            return None
        found = index.partly(core, slips=False) or index.nearest(core) or index.partly(core, slips=True)
    return options.index(found.names[0]) if found and len(found.names) == 1 else None


def _position(words: Sequence[str], count: int) -> int | None:
    said = " ".join(words)
    ends = {"top": 0, "former": 0, "last": count - 1, "final": count - 1, "bottom": count - 1, "latter": count - 1}
    ends |= {"second last": count - 2, "second to last": count - 2, "middle": 1 if count == 3 else -1}
    digits = said[:-2] if said.endswith(("st", "nd", "rd", "th")) else said
    if digits.isdecimal():
        return int(digits) - 1
    return next((names.index(said) for names in (_ORDINALS, _NUMBERS) if said in names), ends.get(said))


def fill(reading: Reading, answer: str, world: World, *, spoken: bool = False) -> Reading | None:
    """The reading with its gap filled from `answer`, or None if that is no answer to it."""
    gap = reading.gap
    if gap is None or not answer.strip():
        return None
    command = reading.commands[gap.index]
    if gap.slot == "when":
        return _with_when(reading, gap, answer, world, spoken)
    found = _given_text(answer) if gap.slot == "text" else _given_name(answer, gap, command.intent, world, spoken)
    if found is None:
        return None
    names, exact = found
    if len(names) > 1:
        return replace(reading, gap=replace(gap, candidates=names, heard=answer.strip()))
    commands = list(reading.commands)
    commands[gap.index] = with_slot(command, gap.slot, names[0])
    is_a_risky_guess = command.intent in RISKY and not exact
    doubtful = reading.doubtful or is_a_risky_guess or is_risky_and_spoken(commands, spoken=spoken)
    return conclude(commands, reading.later_gaps, world, doubtful=doubtful, certain=exact and not doubtful)


def _with_when(reading: Reading, gap: Gap, answer: str, world: World, spoken: bool) -> Reading | None:
    """For "in ten minutes", and for "ten minutes" or "five thirty"."""
    for lead in ("", "at ", "in ", "on "):
        message = read_message(lead + answer, world, spoken=spoken)
        said = set(range(message.size)) - message.covered("filler", "courtesy")
        for when in (span for span in message.within("when") if said <= set(range(span.start, span.end))):
            commands = list(reading.commands)
            commands[gap.index] = put_off(commands[gap.index], message, when)
            return conclude(commands, reading.later_gaps, world, doubtful=reading.doubtful, certain=False)
    return None


def agent_meant(answer: str, candidates: Sequence[str], world: World, *, spoken: bool = False) -> str | None:
    """For "Betty", "no, to Betty" or "the second one", when asked whom something is for."""
    if yes_or_no(answer) is not None:
        return None
    pick = _BEFORE_A_RECIPIENT.sub("", answer, count=1)
    found = _given_name(pick, Gap(0, "agent", tuple(candidates)), Intent.TELL, world, spoken)
    return found[0][0] if found and len(found[0]) == 1 and found[0][0] in candidates else None


def _given_text(answer: str) -> _Given | None:
    """Any words will do, a bare "no" included, but for a slash command and backing out."""
    words = answer.strip()
    return None if backs_out(words) or read_slash(words, World(), spoken=False).commands else ((words,), True)


def _given_name(answer: str, gap: Gap, intent: Intent, world: World, spoken: bool) -> _Given | None:
    message = read_message(answer, world, spoken=spoken)
    if message.cut_short or answer.lstrip().startswith("/"):
        return None
    everyone = only_name(message, "all", 0, message.size)
    if intent is Intent.KILL and everyone and everyone.names == (ALL,):
        # Among a few candidates, "all" may mean only those.
        return (ALL,), len(gap.candidates) == len(world.agents)
    if span := only_name(message, gap.slot, 0, message.size):
        fitting = span.names_for(intent)
        if names := tuple(name for name in fitting if name in gap.candidates) or fitting:
            return names, not span.cost
    if picked := choose(answer, gap.candidates):
        by_position = not name_index(gap.candidates).nearest(message.words) and bool(message.of_class("position"))
        return (gap.candidates[picked[0]],), by_position or answer.strip(" .").isdigit()
    if len(gap.candidates) == 1 and yes_or_no(answer):
        return gap.candidates, True
    return None


@dataclass(frozen=True)
class PatchDecision:
    apply: bool
    number: int | None


def asks_to_carry_on_at_reset(text: str) -> bool:
    return bool(CARRY_ON_AT_RESET.fullmatch(text[:200]))


def patch_decision(text: str) -> PatchDecision | None:
    """As in "apply it" and "discard patch 3"."""
    said = _PATCH_DECISION.fullmatch(text.strip())
    return PatchDecision(said[1].lower() == "apply", int(said[2]) if said[2] else None) if said else None


def opens_with_retry(text: str) -> bool:
    """As in "try again with a longer timeout"."""
    return bool(re.match(r"(retry|try again)\b", text, re.IGNORECASE))


def bare_number(text: str) -> int | None:
    said = re.fullmatch(r"\W*(?:number )?(\d{1,9})\W*", text, re.IGNORECASE)
    return int(said[1]) if said else None
