"""The command that a message came closest to."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache

from intents.commands import Intent
from intents.words.grammar import grammar, in_class
from intents.words.message import Message
from intents.words.similar_words import Tolerance, possible_words
from intents.words.tokens import words_of

_EXAMPLE_AGENT = re.compile(r"\b(?:Alex|Betty|Cleo|Oscar|Dexter)\b")
_EXAMPLE_PROJECT = re.compile(r"\b(?:zephyr|billing api)\b")
_FLOOR = 0.3


def nearest_example(message: Message) -> str | None:
    """An example that shares a telling word with the message, in the world's own names."""
    if message.cut_short or message.of_class("negation"):
        return None
    possible = (possible_words(message.words, index, Tolerance.SPOKEN) for index in range(message.size))
    heard = {word: 1 - cost for costs in possible for word, cost in costs.items()}
    scored = (
        (sum(weight * heard.get(word, 0.0) for word, weight in weights.items()), intent, example)
        for (intent, example), weights in _telling_words().items()
        if not heard.keys().isdisjoint(weights)
    )
    score, intent, example = max(scored, key=lambda entry: entry[0], default=(0.0, Intent.HELP, ""))
    return _with_names(example, intent, message) if score >= _FLOOR else None


def _with_names(example: str, intent: Intent, message: Message) -> str | None:
    world = message.world
    named = [name for span in message.within("agent") for name in span.names_for(intent)]
    agents = [*named, *(agent.name for agent in (world.ended if intent is Intent.RESUME else world.agents))]
    projects = [*(name for span in message.within("project") for name in span.names), *world.projects]
    if (_EXAMPLE_AGENT.search(example) and not agents) or (_EXAMPLE_PROJECT.search(example) and not projects):
        return None
    return _EXAMPLE_AGENT.sub(lambda _: agents[0], _EXAMPLE_PROJECT.sub(lambda _: projects[0], example))


@cache
def _telling_words() -> Mapping[tuple[Intent, str], Mapping[str, float]]:
    """A word weighs less the more intents use it, and the longer its example is."""
    words = {
        (intent, example): {
            word
            for word in words_of(_EXAMPLE_PROJECT.sub("", _EXAMPLE_AGENT.sub("", example)))
            if not in_class("function_word", word)
        }
        for intent, definition in grammar().definitions.items()
        for example in definition.examples
    }
    spread = Counter(word for _, word in {(intent, word) for (intent, _), found in words.items() for word in found})
    return {key: {word: (spread[word] * len(found)) ** -0.5 for word in found} for key, found in words.items()}
