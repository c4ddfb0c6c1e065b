"""Every rule in the data is reached, and no intent takes another's."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import zip_longest

import pytest

from intents import Intent, Outcome, examples, understand
from intents.names.annotation import read_message
from intents.parse.sentences import parse_message
from intents.words.grammar import Phrase, Rule, Strength, TemplateError, Term, elements_of, grammar
from intents.words.message import Message, find_phrases
from intents.words.similar_words import Tolerance, possible_words
from intents.words.tokens import tokenise, words_of
from tests.intents.crew import CREW

_SLOTS = {
    "agent": "Oscar",
    "all": "all agents",
    "project": "dotfiles",
    "role": "reviewer",
    "model": "Opus",
    "file": "setup.py",
    "time": "two hours",
    "to": "Betty",
    "mode": "plan mode",
    "name": "notes",
    "url": "https://forge.test/notes.git",
    "when": "at five",
    "amount": "ten dollars",
    "host": "tower",
    "kind": "codex",
    "text": "widgets wobble",
    "task": "fix widgets",
    "after_pause": ", widgets wobble",
    "after_colon": ": widgets wobble",
}
_CHOICES = 6
_MOST_OF_A_TERM = 6


def _written(words: Phrase) -> str:
    return " ".join(words).replace(" 's", "'s")


@cache
def _in_order(phrases: frozenset[Phrase]) -> list[Phrase]:
    return sorted(phrases)


@cache
def _sample(phrases: frozenset[Phrase]) -> list[Phrase]:
    return _in_order(phrases)[:: -(-len(phrases) // _MOST_OF_A_TERM)]


def _sentences(rule: Rule, fixed: dict[Term, Phrase]) -> Iterator[str]:
    """The rule spelt out with the given phrases, and a few choices for its other elements."""
    for choice in range(_CHOICES):
        words: list[str] = []
        for element in rule.elements:
            if isinstance(element.term, str):
                words += [] if element.optional and choice % 2 else [_SLOTS[element.term]]
            elif element.term in fixed or not element.optional:
                phrases = _in_order(element.term)
                words += fixed.get(element.term, phrases[choice * 7 % len(phrases)])
        words += [_SLOTS[rule.free_text]] if rule.free_text else ["?"] * (rule.strength is Strength.QUERIED)
        sentence = _written(tuple(words))
        yield sentence.replace("Oscar", "Dexter") if rule.definition.intent is Intent.RESUME else sentence


@cache
def _means(sentence: str, intent: Intent) -> bool:
    message = read_message(sentence, CREW)
    return {clause.intent for clause in parse_message(message).clauses} == {intent}


def _rules(intent: Intent) -> list[Rule]:
    return [rule for rule in grammar().rules if rule.definition.intent is intent]


def _reached_together(intent: Intent) -> set[Phrase]:
    """For speed, one sentence tries a new phrase in each of a rule's elements."""
    reached: set[Phrase] = set()
    for rule in _rules(intent):
        terms = [element.term for element in rule.elements if not isinstance(element.term, str)]
        for phrases in zip_longest(*(sorted({*_sample(term)} - reached) for term in terms)):
            fixed: dict[Term, Phrase] = {term: phrase for term, phrase in zip(terms, phrases, strict=True) if phrase}
            if _means(next(_sentences(rule, fixed)), intent):
                reached.update(fixed.values())
    return reached


@pytest.mark.parametrize("intent", Intent)
def test_each_example_runs_as_its_own_intent(intent: Intent) -> None:
    for example in examples()[intent]:
        reading = understand(example, CREW)
        assert (reading.outcome, [command.intent for command in reading.commands]) == (Outcome.RUN, [intent]), example


@pytest.mark.parametrize("intent", Intent)
def test_each_rule_is_reached(intent: Intent) -> None:
    lost = [rule.template for rule in _rules(intent) if not any(_means(each, intent) for each in _sentences(rule, {}))]
    assert not lost


@pytest.mark.parametrize("intent", Intent)
def test_a_sample_of_each_rules_phrases_leads_to_its_intent(intent: Intent) -> None:
    uses: dict[Phrase, list[tuple[Rule, Term]]] = defaultdict(list)
    for rule in _rules(intent):
        for element in rule.elements:
            for phrase in () if isinstance(element.term, str) else element.term:
                uses[phrase].append((rule, element.term))
    reached = _reached_together(intent)
    lost = [
        _written(phrase)
        for phrase, places in sorted(uses.items())
        if phrase not in reached
        and any(phrase in _sample(term) for _, term in places)
        and not any(_means(each, intent) for rule, term in places for each in _sentences(rule, {term: phrase}))
    ]
    assert not lost


def test_each_phrase_outside_the_rules_is_found_when_written() -> None:
    def found(phrase: Phrase, term: Term) -> bool:
        text = _written(("zebra", *phrase))
        message = Message(text, *tokenise(text, limit=20), CREW, Tolerance.TYPED)
        if tuple(message.words[1:]) == phrase:
            return True
        return any((span.start, span.end) == (1, message.size) for span in find_phrases(message).get(term, ()))

    known = grammar()
    in_rules = {phrase for rule in known.rules for each in rule.elements for phrase in each.term}
    others = (phrase for phrase in known.terms if phrase not in in_rules)
    assert not [_written(phrase) for phrase in others if not found(phrase, known.terms[phrase][0])]


def test_each_slip_and_synonym_stands_for_a_word_of_the_grammar() -> None:
    known = grammar()
    for heard, meant in (*known.misheard.items(), *known.synonyms.items()):
        assert set(meant) <= known.vocabulary & possible_words(words_of(heard), 0, Tolerance.TYPED).keys(), heard
    for heard, meant in known.garbled.items():
        assert set(meant) <= known.vocabulary & possible_words(words_of(heard), 0, Tolerance.GARBLED).keys(), heard


@pytest.mark.parametrize("template", ["(kill {agent}", "kill <no_such_class>", "kill {no_such_slot}", "kill) now"])
def test_a_malformed_rule_is_refused(template: str) -> None:
    with pytest.raises(TemplateError):
        elements_of(template, {})
