"""Where a message names a project, known or not."""

from collections.abc import Iterator, Sequence

from intents.names.matching import FLOOR, Match, name_index
from intents.words.grammar import grammar, in_class
from intents.words.message import Message, Span
from intents.words.similar_words import Tolerance, is_real
from intents.words.tokens import POSSESSIVE, tokenise

_LONGEST_NAME = 6
_LONGEST_SLIP = 4
_LEEWAY = {Tolerance.TYPED: 0.0, Tolerance.AUTOCORRECTED: 0.0, Tolerance.SPOKEN: 0.06, Tolerance.GARBLED: 0.16}
_UNKNOWN = 0.5
_UNKNOWN_BUT_ENGLISH = 0.7
_CLEAR_IN_TEXT = 0.2
_TAIL = 400
_BETWEEN_NAMES = frozenset({"the", "for", "to", "and", "agent", "plan", "on", "me", "is", "of", "that", "with"})


def known_projects(message: Message) -> list[Span]:
    found = [
        Span(start, end, match.cost, match.names)
        for start, end in _windows(message)
        if (match := _match(message, start, end))
    ]
    # "zephyr to" is nearly "zephyr", and "billing" is part of "billing web": the closest stretch wins.
    kept: list[Span] = []
    for span in sorted(found, key=lambda span: span.cost - 0.04 * (span.end - span.start)):
        if not any(span.overlaps(other.start, other.end) for other in kept):
            kept.append(span)
    return kept


def unknown_projects(message: Message, known: Sequence[Span]) -> Iterator[Span]:
    """Words that stand where a project would: "for moonbase", "the moonbase plan"."""
    for start, end in _windows(message):
        words, glued = message.words[start:end], [token.glued for token in message.tokens[start + 1 : end]]
        if any(span.overlaps(start, end) and span.end - span.start >= end - start for span in known):
            continue
        is_work = words[0].endswith("ing") or in_class("task", words[0])
        if glued and is_work and not glued[0] and all(span.start != start for span in known):
            continue  # "A plan for adding SSO" names no project.
        if any(start < span.start < end and not span.cost for span in known):
            continue
        if any(span.start == start and not span.cost and ". " in message.tokens[span.end].before for span in known):
            continue  # The name in "for zephyr. Upgrade cobra" ends at the full stop.
        compound = glued and all(glued)
        ordinary = any(in_class("never_a_name", word) for word in words) or (
            words[0] in grammar().vocabulary and not _follows_a_preposition(message, start)
        )
        if (compound or (len(words) <= 3 and not ordinary)) and _is_where_a_project_stands(message, start, end):
            yield Span(start, end, _UNKNOWN_BUT_ENGLISH if not compound and all(map(is_real, words)) else _UNKNOWN)


def project_in_task(text: str, message: Message) -> Span | None:
    """The project of "check the auth module in zephyr": the last one after a preposition, or else the only one."""
    tolerance = Tolerance.SPOKEN if message.spoken else Tolerance.TYPED
    task = Message(text[-_TAIL:], *tokenise(text[-_TAIL:], _TAIL), message.world, tolerance)
    spans = known_projects(task)
    for span in sorted(spans, key=lambda span: -span.start):
        is_last = all(in_class("around_a_name", word) or in_class("filler", word) for word in task.words[span.end :])
        placed = any(in_class("place", word) for word in task.words[max(0, span.start - 2) : span.start])
        if placed and (span.cost < _CLEAR_IN_TEXT or is_last):
            return span
    clear = [span for span in spans if span.cost < _CLEAR_IN_TEXT]
    return clear[0] if len({span.names for span in clear}) == 1 else None


def _windows(message: Message) -> Iterator[tuple[int, int]]:
    """The stretches that could be one name: no possessive, and no part of a hyphenated word."""
    for start, first in enumerate(message.tokens):
        for end in range(start + 1, min(message.size, start + _LONGEST_NAME) + 1):
            if first.glued or message.words[end - 1] == POSSESSIVE:
                break
            if end == message.size or not message.tokens[end].glued:
                yield start, end


def _follows_a_preposition(message: Message, start: int) -> bool:
    before = [word for word in message.words[max(0, start - 2) : start] if word not in ("the", "my", "our")]
    return in_class("place", *before[-1:])


def _is_where_a_project_stands(message: Message, start: int, end: int) -> bool:
    described = start > 0 and message.words[start - 1] == "the" and in_class("of_a_project", *message.words[end:][:1])
    return described or _follows_a_preposition(message, start)


def _match(message: Message, start: int, end: int) -> Match | None:
    index, words = name_index(message.world.projects), message.words[start:end]
    if exact := index.exactly(words):
        return exact
    if len(words) > _LONGEST_SLIP + 1 or all(in_class("never_a_name", word) for word in words):
        return None
    if any(word in _BETWEEN_NAMES and word not in index.words for word in words[1:-1]):
        return None
    in_place = _is_where_a_project_stands(message, start, end)
    likely = in_place or not all(map(is_real, words))
    if not likely and grammar().vocabulary.issuperset(words):
        return None
    edged = any(in_class("never_a_name", word) and word not in grammar().letters for word in (words[0], words[-1]))
    floor = FLOOR - _LEEWAY[message.tolerance] * in_place if likely else 0.86
    whole = index.nearest(words, floor + 0.08 * edged)
    part = index.partly(words, slips=likely) if len(words) < _LONGEST_SLIP and not edged else None
    return max(filter(None, (part, whole)), key=lambda match: match.score, default=None)
