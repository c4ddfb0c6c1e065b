"""A message as words, and the stretches of it that are phrases of the grammar or names."""

import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from intents.commands import Intent, Trigger, World
from intents.words.grammar import Phrase, Rule, Term, grammar, in_class, word_class
from intents.words.similar_words import Tolerance, likeliest_word, possible_words, rough_sound_alikes
from intents.words.tokens import Token

WORD_LIMIT = 64
"""Commands are looked for in this many words. Only `text` runs on past them, which bounds the time."""

# An exact match costs 0, an unknown word 1, and a slip (a typo or a mishearing) something between.
TYPO_AT_WORST = 0.3
CLEARLY_HEARD = 0.4
_MOST_SLIPS = 1.0
_END = sys.maxsize


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    cost: float = 0.0
    names: tuple[str, ...] = ()
    """The live agents, projects or roles that it may mean: none if unknown, several if ambiguous."""
    ended: tuple[str, ...] = ()
    pronoun: bool = False
    trigger: Trigger | None = None

    @property
    def is_known(self) -> bool:
        return bool(self.names or self.ended)

    def names_for(self, intent: Intent) -> tuple[str, ...]:
        finds = grammar().definitions[intent].finds
        return {"live": self.names, "ended": self.ended, "any": self.names or self.ended}[finds]

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


def indexes(spans: Iterable[Span]) -> set[int]:
    """The positions of the words that the spans cover."""
    return {index for span in spans for index in range(span.start, span.end)}


@dataclass(frozen=True)
class Message:
    """Each method that takes `start` and `end` looks at that stretch of words, and by default at them all."""

    text: str
    tokens: Sequence[Token]
    cut_short: bool
    world: World
    tolerance: Tolerance
    spans: dict[Term, list[Span]] = field(default_factory=dict)

    @cached_property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    @cached_property
    def rules(self) -> list[Rule]:
        """The rules whose words and slots all occur in it."""
        present = {term for term, found in self.spans.items() if found}
        likely = (entry for term in present for entry in grammar().rules_by_rarest_term.get(term, ()))
        return [rule for _, rule in sorted(entry for entry in likely if present >= entry[1].required)]

    @cached_property
    def corrected(self) -> list[str]:
        """Its words, with each clear typo and synonym put right."""
        return [likeliest_word(word) for word in self.words]

    @property
    def size(self) -> int:
        return len(self.tokens)

    @property
    def spoken(self) -> bool:
        return self.tolerance in (Tolerance.SPOKEN, Tolerance.GARBLED)

    @property
    def garbled(self) -> bool:
        return self.tolerance is Tolerance.GARBLED

    def within(self, term: Term, start: int = 0, end: int = _END) -> list[Span]:
        spans = self.spans.get(term)
        return [span for span in spans if start <= span.start and span.end <= end] if spans else []

    def clearly_named(self, slot: str, start: int = 0, end: int = _END) -> list[Span]:
        """Neither pronouns nor far guesses."""
        return [span for span in self.within(slot, start, end) if span.cost < CLEARLY_HEARD and not span.pronoun]

    def agents_and_projects(self, start: int = 0, end: int = _END) -> list[Span]:
        return [*self.within("agent", start, end), *self.within("project", start, end)]

    def of_class(self, name: str, start: int = 0, end: int = _END) -> list[Span]:
        """The phrases of a word class, with nothing worse than a typo."""
        spans = self.spans.get(word_class(name), ())
        return [span for span in spans if start <= span.start and span.end <= end and span.cost < TYPO_AT_WORST]

    def exact(self, name: str, start: int = 0, end: int = _END) -> list[Span]:
        """Like `of_class`, with no typo forgiven."""
        return [span for span in self.of_class(name, start, end) if not span.cost]

    def covered(self, *names: str) -> set[int]:
        """The positions of the words in these classes."""
        return indexes(span for name in names for span in self.of_class(name))

    def opens_with(self, name: str, start: int, end: int = _END) -> bool:
        return any(span.start == start for span in self.of_class(name, start, end))

    def first_outside(self, name: str, start: int, end: int) -> int | None:
        """The position of the first word that is not in the class."""
        inside = indexes(self.of_class(name, start, end))
        return next((index for index in range(start, end) if index not in inside), None)

    def pauses_around(self, start: int, end: int) -> tuple[int, int]:
        """The stretch, widened to the nearest punctuation on each side."""
        pauses = self._pauses
        before, after = bisect_right(pauses, start), bisect_left(pauses, end)
        return pauses[before - 1] if before else 0, pauses[after] if after < len(pauses) else self.size

    @cached_property
    def _pauses(self) -> list[int]:
        return [index for index, token in enumerate(self.tokens) if token.after_pause and not token.hesitant]

    def is_queried(self, end: int) -> bool:
        """A question mark follows the stretch that ends here."""
        stop = self.tokens[end].start if end < self.size else None
        return "?" in self.text[self.tokens[end - 1].end : stop]

    def quote(self, start: int, end: int) -> str:
        first = self.tokens[start]
        path = first.before[len(first.before.rstrip("./~_$£€")) :] if not first.hesitant else ""
        return self.text[first.start - len(path) : self.tokens[end - 1].end]


def find_phrases(message: Message) -> dict[Term, list[Span]]:
    """Every stretch that is one of the grammar's phrases, at its lowest cost."""
    known, size = grammar(), message.size
    steps = [_steps(message, index) for index in range(size)]
    cheapest: dict[Term, dict[tuple[int, int], Span]] = defaultdict(dict)
    for start in range(size):
        paths: list[tuple[Phrase, int, float]] = [((), start, 0.0)]
        while paths:
            phrase, end, cost = paths.pop()
            span, place = Span(start, end, cost), (start, end)
            for term in known.terms.get(phrase, ()):
                if cheapest[term].setdefault(place, span).cost > cost:
                    cheapest[term][place] = span
            for word, length, slip in steps[end] if end < size else ():
                if (longer := (*phrase, word)) in known.prefixes and cost + slip <= _MOST_SLIPS:
                    paths.append((longer, end + length, cost + slip))
    return {term: list(found.values()) for term, found in cheapest.items()}


def _steps(message: Message, index: int) -> list[tuple[str, int, float]]:
    """The ways to read on from a word: as itself, as a slip or joined to the next ("un mute", "G L M")."""
    words = message.words
    steps = [(word, 1, cost) for word, cost in possible_words(words, index, message.tolerance).items()]
    for length, token in enumerate(message.tokens[index + 1 : index + 3], start=2):
        parts = words[index : index + length]
        if token.after_pause or all(in_class("function_word", part) for part in parts):
            continue  # "Give me an update" holds no "mean".
        if (joined := "".join(parts)) in grammar().vocabulary:
            steps.append((joined, length, 0.0 if token.glued or len(parts[0]) == 1 else 0.1))
        elif length == 2 and message.spoken:
            alike = rough_sound_alikes(joined, 0.74 if message.garbled else 0.9)
            steps += [(near, length, cost) for near, cost in alike.items() if len(near) >= 5]
    return steps
