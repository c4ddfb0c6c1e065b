"""From a message to what it means."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from intents.commands import Command, Intent, Outcome, Reading, World
from intents.fallback.classifier import Encode, intent_odds, passages
from intents.fallback.proposals import Proposal, Source, by_odds, by_rules, is_plain
from intents.fallback.spotting import find_spots
from intents.fallback.weighing import Choice, weigh
from intents.follow_ups import as_follow_up, is_surely_a_command, is_surely_a_follow_up, with_speaker
from intents.names.annotation import read_message
from intents.parse.readings import reading_of
from intents.parse.sentences import Parse, parse_message
from intents.parse.slash import as_slash, read_slash
from intents.parse.time_text import bare_schedule, cron_schedule
from intents.words.message import Message

_LEADING_BLANKS = re.compile(r"[\s\ufeff\u200b]*")
_SURE_WITHOUT_ENCODER = 0.97


def understand(text: str, world: World, *, spoken: bool = False, encode: Encode | None = None) -> Reading:
    """What the message asks for, given the names that exist now. With `spoken`, a risky command always asks first.

    `encode` is called at most once, and only for a message whose reading without it says `needs_encoder`.
    """
    text = _LEADING_BLANKS.sub("", text, count=1)
    if text.startswith("/"):
        return _slash_reading(text, world, spoken)
    message = read_message(text, world, spoken=spoken)
    if schedule := cron_schedule(message):
        return schedule
    parse = parse_message(message)
    reading = reading_of(message, parse)
    if not text or (is_surely_a_command(message, reading) if world.speaker else is_plain(parse, reading)):
        return reading
    if world.speaker and is_surely_a_follow_up(message, reading):
        return as_follow_up(message)
    if reading.outcome is Outcome.NONE and not world.speaker and (schedule := bare_schedule(message)):
        return schedule
    return _second_reading(message, parse, reading, encode)


def _second_reading(message: Message, parse: Parse, first: Reading, encode: Encode | None) -> Reading:
    spots = find_spots(message)
    parts = passages(message, spots)
    stands = Choice(first, 1.0, Proposal(Source.GRAMMAR, message, parse, first)) if is_plain(parse, first) else None
    ruled = [] if stands else by_rules(message, parse, first, spots)

    def read(vectors: Iterable[Iterable[Any] | None]) -> tuple[Reading, float]:
        odds = {part: intent_odds(part, vector) for part, vector in zip(parts, vectors, strict=True)}
        choice = stands or weigh(message, [*ruled, *by_odds(message, parse, spots, odds)], spots, odds)
        reading = with_speaker(message, choice, odds[parts[0]]) if message.world.speaker else choice.reading
        return reading, choice.chance

    reading, chance = read([None] * len(parts))
    is_open = chance < _SURE_WITHOUT_ENCODER and not message.cut_short
    if is_open and encode and (vectors := encode([part.sentence for part in parts])) is not None:
        reading, _ = read(vectors)
    nearest = as_slash(reading.suggestion[0]) if reading.suggestion and not reading.commands else None
    return replace(reading, nearest=nearest, needs_encoder=is_open and encode is None)


def _slash_reading(text: str, world: World, spoken: bool) -> Reading:
    """To the speaker, "/etc/hosts is wrong" is a follow-up, and "/stauts" may be a mistyped command."""
    reading = read_slash(text, world, spoken)
    if reading.commands or not world.speaker:
        return reading
    is_a_path, tell = "/" in text.split()[0][1:], Command(Intent.TELL, agent=world.speaker, text=text.strip())
    return Reading(Outcome.RUN if is_a_path else Outcome.CONFIRM, (tell,), doubtful=not is_a_path, follow_up=True)
