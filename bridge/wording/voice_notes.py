"""What a voice note adds to a headline, for a listener who cannot glance at the lines and buttons below it."""

import re
from collections.abc import Sequence
from itertools import takewhile

from bridge.wording.gist import gist
from bridge.wording.phrases import MOST_WORDS, clipped
from bridge.wording.prose import ended, length, sentences

READ_THE_REST = "For more, say “read me the rest”."
_MOST_ITEMS = 10
_QUOTED_WORDS = 30
_LONGEST_ADVICE = 300
_PLAIN_SENTENCE = re.compile(r"[^/\\`_<>{}|=\n]+[.?!]”?")


def with_detail(headline: str, detail: str) -> str:
    """Words that it introduces are quoted. Advice is said up to its first path, but never after a question."""
    if headline.endswith(":"):
        return quoting(headline, detail)
    if headline.endswith("?") or "\n" in detail or len(detail) > _LONGEST_ADVICE:
        return headline
    return as_many_as_fit(headline, list(takewhile(_PLAIN_SENTENCE.fullmatch, sentences(detail))), rest="")


def quoting(headline: str, words: str) -> str:
    return ended(f"{headline} {clipped(words, _QUOTED_WORDS)}")


def with_choices(question: str, labels: Sequence[str]) -> str:
    """Each has its number, which is the easiest thing to answer with."""
    return as_many_as_fit(question, _numbered(labels), "Say which.")


def with_steps(opening: str, steps: Sequence[str], question: str) -> str:
    return as_many_as_fit(opening, _numbered(steps), question)


def as_many_as_fit(opening: str, items: Sequence[str], closing: str = "", *, rest: str = "And {} more.") -> str:
    """`rest` stands for the items that are left out, and can hold their number."""

    def said(shown: int) -> str:
        left_out = rest.format(len(items) - shown) * (shown < len(items))
        return " ".join(filter(None, [opening, *map(ended, items[:shown]), left_out, closing]))

    ways = map(said, range(min(len(items), _MOST_ITEMS), 0, -1))
    return next((words for words in ways if length(words) <= MOST_WORDS), said(0))


def _numbered(items: Sequence[str]) -> list[str]:
    """Those that are never reached are only counted."""
    return [
        f"{at}: {gist(item, 10) or clipped(item, 10)}" if at <= _MOST_ITEMS else "" for at, item in enumerate(items, 1)
    ]
