"""Where a message names an agent by its work: "the one on the login bug", "the rate limiter branch"."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from rapidfuzz.distance import OSA

from intents.commands import KnownAgent
from intents.names.matching import parts_of
from intents.words.grammar import in_class
from intents.words.message import Message, Span
from intents.words.similar_words import is_real, stem

_LONGEST = 7
_BY_TASK = 0.02
_OTHER_WORD = 0.15
_OF_ITS_WORK = 0.1
_NOBODY = 0.5
_SHORTEST_PREFIX = 4


def by_task(message: Message) -> Iterator[Span]:
    agents = [agent for agent in (*message.world.agents, *message.world.ended) if agent.task]
    if not agents:
        return
    indefinite = {span.end for span in message.exact("indefinite")}
    links = {span.start: span.end for span in sorted(message.of_class("works_on"), key=lambda span: span.end)}
    for noun in message.of_class("agent_before_task"):
        if noun.start not in indefinite and (noun.end in links or _is_a_gerund(message, noun.end)):
            first = links.get(noun.end, noun.end)
            for end in range(first + 1, min(first + _LONGEST, message.size) + 1):
                if end > first + 1 and message.tokens[end - 1].after_pause:
                    break
                yield from _described(message, agents, range(first, end), Span(noun.start, end))
    for name, doubt in (("agent_after_task", 0.0), ("work_noun", _OF_ITS_WORK)):
        for noun in message.of_class(name):
            for start in range(max(0, noun.start - _LONGEST), noun.start):
                if start not in indefinite and _is_telling(message.words[start]):
                    span = Span(start, noun.start if doubt else noun.end, doubt)
                    yield from _described(message, agents, range(start, noun.start), span, wholly=True)


def _described(
    message: Message, agents: Sequence[KnownAgent], place: range, span: Span, *, wholly: bool = False
) -> Iterator[Span]:
    """The agents whose tasks have most of these words. A task must have more of them than it lacks."""
    words, last = (
        [word for word in message.words[place.start : place.stop] if _is_telling(word)],
        message.words[place[-1]],
    )
    if not words or in_class("function_word", last):
        return
    shared = {agent: [word for word in words if _is_in(word, agent.task or "")] for agent in agents}
    most = max(map(len, shared.values()))
    best = [agent for agent in agents if len(shared[agent]) == most]
    lacking = [word for word in words if word not in shared[best[0]] and not in_class("any_task", word)]
    is_distinct = any(not in_class("any_task", word) for word in shared[best[0]]) or most == len(words)
    if most and is_distinct and (not lacking or (not wholly and most >= len(lacking) and last not in lacking)):
        live = tuple(agent.name for agent in best if agent in message.world.agents)
        ended = tuple(dict.fromkeys(agent.name for agent in best if agent in message.world.ended))
        exact = all(stem(word) in _stems(best[0].task or "") for word in shared[best[0]])
        yield Span(span.start, span.end, span.cost + _OTHER_WORD * len(lacking) + _BY_TASK * (not exact), live, ended)
    elif not most and not wholly and len(words) <= 3 and not message.clearly_named("project", place.start, place.stop):
        yield Span(span.start, span.end, _NOBODY)


def _is_telling(word: str) -> bool:
    return not in_class("function_word", word)


def _is_a_gerund(message: Message, index: int) -> bool:
    return index < message.size and message.words[index].endswith("ing") and not message.tokens[index].after_pause


def _is_in(word: str, task: str) -> bool:
    """As "auth" is in "fix authentication", and "limiter" in "rate limiting"."""
    said = stem(word)
    return any(
        said == known
        or (min(len(said), len(known)) >= _SHORTEST_PREFIX and (known.startswith(said) or said.startswith(known)))
        or (len(said) >= _SHORTEST_PREFIX and not is_real(word) and OSA.distance(said, known) == 1)
        for known in _stems(task)
    )


@lru_cache(maxsize=1024)
def _stems(task: str) -> frozenset[str]:
    return frozenset(map(stem, parts_of(task)))
