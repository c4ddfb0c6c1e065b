"""What the classifier learns from: the labelled sets, the grammar spelt out, and sentences made to be no command."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from bridge.cli.parse import load_world
from intents import Intent, World
from intents.fallback.classifier import NOTHING, features
from intents.names.annotation import read_message
from intents.words.grammar import Rule, Strength, grammar
from tests.intents.scoring import SETS, labelled_lines

Example = tuple[set[str], str]

_SOURCES: dict[str, list[str]] = {
    name: [entry.strip() for entry in entries.split("|")]
    for name, entries in yaml.safe_load(Path(__file__).with_name("training_data.yaml").read_text("utf-8")).items()
}
_FOR_A_RULE = 8
_MOST_FOR_A_RULE = 60


def training_examples(folders: Sequence[Path]) -> Iterator[Example]:
    for folder in folders:
        yield from _labelled(folder)
    world = load_world(SETS / "given" / "world.json")
    for text, label in _made_up(random.Random(0)):
        yield _example(text, label, world)


def _example(text: str, label: str, world: World, spoken: bool = False) -> Example:
    return features(read_message(text, world, spoken=spoken)), label


def _labelled(folder: Path) -> Iterator[Example]:
    world = load_world(folder / "world.json")
    for case in labelled_lines(folder / "utterances.jsonl"):
        expected, spoken = case["expect"], "said" in case
        if expected == NOTHING:
            yield _example(case["text"], NOTHING, world, spoken)
        elif isinstance(expected, list) and len(expected) == 1:
            yield _example(case["text"], expected[0]["intent"], world, spoken)


def _made_up(chance: random.Random) -> Iterator[tuple[str, str]]:
    for remark in _SOURCES["remarks"] * 3:
        yield remark, NOTHING
    for rule in grammar().rules:
        widest = max(1 if isinstance(element.term, str) else len(element.term) for element in rule.elements)
        for _ in range(min(_MOST_FOR_A_RULE, _FOR_A_RULE + 2 * widest)):
            parts = _spelt(rule, chance)
            yield _with_other_words(parts, rule, chance), rule.definition.intent
            if chance.random() < 0.3 and (other := _as_no_command(parts, rule, chance)):
                yield other, NOTHING


def _spelt(rule: Rule, chance: random.Random) -> list[str]:
    parts = []
    for element in rule.elements:
        if isinstance(element.term, str):
            ended = element.term == "agent" and rule.definition.intent is Intent.RESUME
            parts.append("Dexter" if ended else chance.choice(_SOURCES[element.term]))
        elif not element.optional or chance.random() < 0.5:
            parts.append(" ".join(chance.choice(sorted(element.term))))
    return [*parts, chance.choice(_SOURCES["text"])] if rule.free_text else parts


def _with_other_words(parts: list[str], rule: Rule, chance: random.Random) -> str:
    """With the sort of words that come between and around a rule's own."""
    parts = list(parts)
    if not rule.strength.allows_no_other_words and not rule.free_text:
        extras = [" ".join(phrase) for phrase in sorted(rule.definition.also)]
        slots = [slot for slot in rule.definition.takes if slot in ("agent", "project") and slot not in rule.required]
        extras += [chance.choice(_SOURCES[slot]) for slot in slots for _ in range(len(extras) // 2)]
        for words in (extras, _SOURCES["between"], _SOURCES["between"]):
            if words and chance.random() < 0.5:
                parts.insert(chance.randint(1, len(parts)), chance.choice(words))
    if chance.random() < 0.4:
        parts.insert(0, chance.choice(_SOURCES["questions" if rule.definition.only_reads else "requests"]))
    if chance.random() < 0.15 and not rule.free_text:
        parts.insert(chance.choice((0, len(parts))), f", {chance.choice(_SOURCES['reasons'])},")
    return " ".join(parts).replace(" 's", "'s")


def _as_no_command(parts: list[str], rule: Rule, chance: random.Random) -> str | None:
    """The same words about some other thing, or as talk about the command."""
    if rule.strength is not Strength.SAY or rule.free_text:
        return None
    thing = chance.choice(_SOURCES["things"])
    if "agent" in rule.required and chance.random() < 0.5:
        return " ".join(thing if part in (*_SOURCES["agent"], "Dexter") else part for part in parts)
    if len(parts) > 1 and "agent" not in rule.required and chance.random() < 0.6:
        return f"{parts[0]} {thing}"
    return None if rule.definition.only_reads else f"{chance.choice(_SOURCES['talk'])} {' '.join(parts)}"
