"""Reads a denial that goes on to say why, or what to do instead: "deny it, use the other folder"."""

import re
from dataclasses import replace

from intents.commands import Intent, Outcome, Reading, World
from intents.names.annotation import read_message
from intents.understanding import understand
from intents.words.grammar import in_class
from intents.words.similar_words import is_verb

_PARTS = re.compile(r"(.{4,60}?)(?:[,.;:!—]\s+(?:and\s+)?|\s+-\s+|\s+and\s+|\s+(?=because\b))(.*\S\s+\S.*)", re.DOTALL)
_OPENS_A_REASON = ("because", "it", "that", "this", "those", "we", "there", "too", "wrong")
# These may take the denial back, or make it depend on something.
_QUALIFIERS = ("correction", "retraction")


def denial_with_reason(text: str, world: World, *, spoken: bool) -> Reading | None:
    """None unless the opening is certainly a denial, and the rest can only be meant for that agent."""
    if not world.pending or not (parts := _PARTS.fullmatch(text.strip())) or parts[2].endswith("?"):
        return None
    opening = understand(parts[1], world, spoken=spoken)
    if not opening.certain or opening.outcome is not Outcome.RUN or len(opening.commands) != 1:
        return None
    denial = opening.commands[0]
    if denial.intent is not Intent.DENY or denial.when or denial.agent not in world.pending:
        return None
    is_named = denial.agent.casefold() in parts[1].casefold()
    if not (is_named or world.speaker in (None, denial.agent)) or not _is_for_the_agent(parts[2], world, spoken):
        return None
    return replace(opening, commands=(replace(denial, text=parts[2]),))


def _is_for_the_agent(words: str, world: World, spoken: bool) -> bool:
    message = read_message(words, world, spoken=spoken)
    if (first := message.first_outside("idle_opening", 0, message.size)) is None:
        return False
    word = message.words[first]
    is_a_ban = message.words[:2] == ["do", "not"] and message.size > 4
    if not (is_a_ban or word in _OPENS_A_REASON or in_class("task", word) or is_verb(word)):
        return False
    if not is_a_ban and any(span.start <= first for name in _QUALIFIERS for span in message.of_class(name)):
        return False
    if message.exact("supposing_that") or message.exact("proviso"):
        return False
    if any(not span.pronoun for span in message.clearly_named("agent")):
        return False
    alone = understand(words, replace(world, speaker=None), spoken=spoken)
    return not alone.certain and all(command.intent is not Intent.APPROVE for command in alone.commands)
