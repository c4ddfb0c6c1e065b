"""Loads the phrase files and the lexicon, once. `docs/understanding.md` describes their notation."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

import yaml

from intents.commands import Intent, Slot
from intents.words.tokens import POSSESSIVE, words_of

Phrase = tuple[str, ...]
Term = frozenset[Phrase] | str
"""Any one of some phrases, or the name of a slot."""

_FREE_TEXT = ("text", "task", "after_pause", "after_colon")
VALUES = ("model", "file", "time", "mode", "amount", "url", "name")
"""Slots whose words become the command's `text`."""
_SLOTS = ("agent", "to", "project", "role", "all", "kind", "host", "when", *VALUES, *_FREE_TEXT)
_SYMBOL = re.compile(r"[()\[\]|]|[^\s()\[\]|]+")
_CLOSERS = {"(": ")", "[": "]"}
_words_of_symbol = cache(words_of)


class TemplateError(ValueError):
    pass


class Strength(StrEnum):
    """The list of a phrase file in which a rule stands."""

    SAY = "say"
    BARE = "bare"
    IDIOM = "idiom"
    QUERIED = "queried"
    LOOSE = "loose"
    TOPIC = "topic"
    GUESS = "guess"
    HINT = "hint"

    @property
    def allows_no_other_words(self) -> bool:
        return self in (Strength.BARE, Strength.IDIOM)


@dataclass(frozen=True)
class Definition:
    intent: Intent
    only_reads: bool
    """A question is then a way to say it, and not a veto."""
    contiguous: bool
    """Only articles may come between the parts of its rules."""
    needs: tuple[Slot, ...]
    takes: tuple[str, ...]
    also: frozenset[Phrase]
    examples: tuple[str, ...]
    finds: str
    """Among which agents a name is looked up: `live`, `ended` or `any`."""
    or_project: bool
    """A project will do in place of the agent."""
    implies_agent: bool
    """With no name, it is about the agent last spoken of."""


@dataclass(frozen=True)
class Element:
    term: Term
    optional: bool
    follows: bool
    """It comes after the element before it; false for the first one after `&`."""


@dataclass(frozen=True)
class Rule:
    definition: Definition
    template: str
    strength: Strength
    elements: tuple[Element, ...]
    required: frozenset[Term]
    free_text: str | None
    """The kind of free text that ends the rule, if any."""
    fixed_text: str | None = None
    """What follows `=>` in the template."""


class Grammar:
    def __init__(self) -> None:
        shared: dict[str, str] = _yaml("lexicon/classes") | _yaml("lexicon/structure")
        self.classes = {name: _phrases(source, shared) for name, source in shared.items()}
        self.choices = {
            slot: {name: _phrases(source, shared) for name, source in names.items()}
            for slot, names in _yaml("lexicon/choices").items()
        }
        self.rules = [rule for intent in Intent for rule in _rules(intent, shared)]
        self.definitions = {rule.definition.intent: rule.definition for rule in self.rules}
        uses = Counter(term for rule in self.rules for term in rule.required)
        self.rules_by_rarest_term: dict[Term, list[tuple[int, Rule]]] = defaultdict(list)
        for number, rule in enumerate(self.rules):
            self.rules_by_rarest_term[min(rule.required, key=uses.__getitem__)].append((number, rule))

        chosen = (term for names in self.choices.values() for term in names.values())
        in_rules = (term for rule in self.rules for term in (rule.definition.also, *(e.term for e in rule.elements)))
        self.terms: dict[Phrase, tuple[Term, ...]] = {}
        # Thousands of phrases have the same terms, and share one tuple of them.
        tuples: dict[tuple[Term, ...], tuple[Term, ...]] = {}
        for term in {*self.classes.values(), *chosen, *in_rules}:
            for phrase in () if isinstance(term, str) else term:
                terms = (*self.terms.get(phrase, ()), term)
                self.terms[phrase] = tuples.setdefault(terms, terms)
        self.prefixes = frozenset(phrase[:size] for phrase in self.terms for size in range(1, len(phrase) + 1))
        self.vocabulary = frozenset(word for phrase in self.terms for word in phrase)

        hearing = _yaml("lexicon/hearing")
        self.misheard, self.garbled = _inverted(hearing["misheard"]), _inverted(hearing["garbled"])
        self.letters = {name: letter for letter, names in hearing["letters"].items() for name in names.split()}
        self.synonyms = _inverted(_yaml("lexicon/synonyms"))
        self.english = frozenset(read_data("lexicon/english.txt").split())


@cache
def grammar() -> Grammar:
    return Grammar()


def word_class(name: str) -> frozenset[Phrase]:
    return grammar().classes[name]


def in_class(name: str, *words: str) -> bool:
    """Whether the words, as one phrase, belong to the word class."""
    return words in grammar().classes[name]


def examples() -> Mapping[Intent, tuple[str, ...]]:
    """Sentences that show each command, the plainest first."""
    return {intent: definition.examples for intent, definition in grammar().definitions.items()}


def read_data(path: str) -> str:
    return files("intents").joinpath(path).read_text(encoding="utf-8")


def _yaml(name: str) -> Any:
    # The base loader keeps every scalar a string; the others read "no" and "on" as booleans.
    return yaml.load(read_data(f"{name}.yaml"), getattr(yaml, "CBaseLoader", yaml.BaseLoader))


def _inverted(table: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    meant: dict[str, tuple[str, ...]] = {}
    for word, others in table.items():
        for other in others.split():
            meant[other] = (*meant.get(other, ()), word)
    return meant


def _rules(intent: Intent, shared: dict[str, str]) -> Iterator[Rule]:
    source = _yaml(f"phrases/{intent}")
    classes, needs = shared | source.get("classes", {}), tuple(source.get("needs", ()))
    definition = Definition(
        intent=intent,
        only_reads=source.get("mood") == "question",
        contiguous=source.get("gaps") == "none",
        needs=needs,
        takes=(*needs, *source.get("takes", ())),
        also=_phrases(source.get("also", ""), classes),
        examples=tuple(source["examples"]),
        finds=source.get("finds", "live"),
        or_project=source.get("or") == "project",
        implies_agent=source.get("default") == "last agent",
    )
    for strength in Strength:
        for line in source.get(strength, "").splitlines():
            template, _, fixed_text = line.partition(" => ")
            elements = elements_of(template, classes)
            free_text = next((slot for slot in _FREE_TEXT if elements[-1].term == slot), None)
            elements = elements[:-1] if free_text else elements
            required = frozenset(element.term for element in elements if not element.optional)
            yield Rule(definition, template, strength, elements, required, free_text, fixed_text or None)


def elements_of(template: str, classes: Mapping[str, str]) -> tuple[Element, ...]:
    elements, follows = [], False
    for part in _top_level(template):
        if part == "&":
            follows = False
            continue
        slot = re.fullmatch(r"\[?\{(\w+)\}\]?", part)
        if slot and slot[1] not in _SLOTS:
            raise TemplateError(f"no slot named {slot[1]!r} in {template!r}")
        elements.append(Element(slot[1] if slot else _phrases(part, classes), part.startswith("["), follows))
        follows = True
    return tuple(elements)


def _top_level(template: str) -> list[str]:
    parts: list[str] = []
    depth = 0
    for piece in template.split():
        if depth:
            parts[-1] += f" {piece}"
        else:
            parts.append(piece)
        depth += sum(map(piece.count, "([")) - sum(map(piece.count, ")]"))
    return parts


def _phrases(source: str, classes: Mapping[str, str]) -> frozenset[Phrase]:
    """Every phrase that a list of alternatives spells out."""
    symbols = [*_SYMBOL.findall(source), ")"][::-1]
    phrases = _alternatives(symbols, ")", classes)
    if symbols:
        raise TemplateError(f"unbalanced brackets in {source!r}")
    return _interned(frozenset(phrases - {()}))


@cache
def _interned(phrases: frozenset[Phrase]) -> frozenset[Phrase]:
    """Terms are dictionary keys, and two equal sets are slow to compare unless they are one object."""
    return phrases


def _alternatives(symbols: list[str], closer: str, classes: Mapping[str, str]) -> set[Phrase]:
    phrases: set[Phrase] = set()
    sequence: list[set[Phrase]] = []
    while symbols:
        symbol = symbols.pop()
        if symbol in ("|", closer):
            phrases.update(sum(parts, ()) for parts in product(*sequence))
            if symbol == closer:
                return phrases
            sequence = []
        elif symbol in _CLOSERS:
            sequence.append(_alternatives(symbols, _CLOSERS[symbol], classes) | ({()} if symbol == "[" else set()))
        elif symbol.startswith("<"):
            if symbol[1:-1] not in classes:
                raise TemplateError(f"no word class named {symbol}")
            sequence.append(set(_phrases(classes[symbol[1:-1]], classes)))
        else:
            sequence.append({(symbol,) if symbol == POSSESSIVE else _words_of_symbol(symbol)})
    raise TemplateError(f"missing {closer!r}")
