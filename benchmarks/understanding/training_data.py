"""What the classifier learns from: the labelled sets, written sentences, and the grammar spelt out, often amid talk."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from bridge.cli.parse import load_world
from intents import Intent, World
from intents.fallback.classifier import NOTHING, PROMPT, features, plain_sentence
from intents.fallback.spotting import find_spots
from intents.names.annotation import read_message
from intents.words.grammar import Rule, Strength, grammar
from tests.intents.scoring import labelled_lines

_FOLDER = Path(__file__).with_name("training")
_FOR_A_RULE = 2
_MOST_FOR_A_RULE = 14
_LONG_PROMPTS = 400
_JOINTS = (", ", ", ", ". ", " ", " ", " so ", " - ")
_DICTATING = (Intent.TELL, Intent.CREATE, Intent.TEAMMATE, Intent.PLAN_WRITE, Intent.REMIND, Intent.ADD_PROJECT)


@dataclass(frozen=True)
class Example:
    features: frozenset[str]
    sentence: str
    label: str
    source: str


def written(name: str) -> dict[str, list[str]]:
    lists = yaml.safe_load((_FOLDER / f"{name}.yaml").read_text("utf-8"))
    return {label: [entry.strip() for entry in entries.split("|")] for label, entries in lists.items()}


_PIECES = written("others")


def training_examples(folders: Sequence[Path]) -> Iterator[Example]:
    """Each text and rule seeds its own variants, so that adding one leaves the others as they were."""
    for folder in folders:
        yield from _labelled(folder)
    world = load_world(_FOLDER / "world.json")
    for label, texts in {**written("commands"), PROMPT: _PIECES["prompts"], NOTHING: _PIECES["remarks"]}.items():
        for text in texts:
            chance = random.Random(text)
            for variant in (text, text, _amid_talk(text, label, chance), _amid_talk(text, label, chance)):
                yield _example(variant, label, world, "written")
    for text, label in _made_up():
        yield _example(text, label, world, "made up")


def _example(text: str, label: str, world: World, source: str, spoken: bool = False) -> Example:
    message = read_message(text, world, spoken=spoken)
    spots = find_spots(message)
    return Example(frozenset(features(message, spots)), plain_sentence(message, spots), label, source)


def _labelled(folder: Path) -> Iterator[Example]:
    world = load_world(folder / "world.json")
    for case in labelled_lines(folder / "utterances.jsonl"):
        text, expected, chance = case["text"], case["expect"], random.Random(case["text"])
        if expected == NOTHING or (isinstance(expected, list) and len(expected) == 1):
            label = NOTHING if expected == NOTHING else expected[0]["intent"]
            if label == Intent.TELL and world.speaker and expected[0].get("text") == text:
                label = PROMPT
            for variant in (text, _amid_talk(text, label, chance) if len(text.split()) < 10 else text):
                yield _example(variant, label, world, folder.name, "said" in case)


def _amid_talk(text: str, label: str, chance: random.Random) -> str:
    """With a reason or an aside before it, after it or both. A prompt may have another prompt beside it."""
    asides = _PIECES["prompts"] if label == PROMPT else [*_PIECES["asides"], *_PIECES["findings"][::2]]
    place = "before" if label in _DICTATING else chance.choice(("before", "before", "after", "after", "both"))
    before = chance.choice(asides) + chance.choice(_JOINTS) if place != "after" else ""
    after = chance.choice(_JOINTS[:5]) + chance.choice(asides) if place != "before" else ""
    return before + text + after


def _made_up() -> Iterator[tuple[str, str]]:
    chance = random.Random(0)
    for aside in _PIECES["asides"]:
        yield from ((aside, NOTHING), (_amid_talk(aside, NOTHING, chance), NOTHING))
    for task in _PIECES["tasks"]:
        project, name = chance.choice(_PIECES["project"]), chance.choice(_PIECES["agent"][:4])
        yield task, PROMPT
        yield _amid_talk(task, PROMPT, chance), PROMPT
        request, place = chance.choice(("", "", "can you ", "please ")), chance.choice(("in", "in", "for", "on"))
        yield f"{request}{task} {place} {project}", Intent.CREATE
        yield f"{task}{chance.choice((', ', ' ', ' please '))}{name}{chance.choice(('', '', ' thanks'))}", Intent.TELL
        yield (
            f"{chance.choice(('', '', 'ok ', 'and '))}{name} {chance.choice(('', 'can you ', 'just '))}{task}",
            Intent.TELL,
        )
    for finding in _PIECES["findings"]:
        project, name = chance.choice(_PIECES["project"]), chance.choice(_PIECES["agent"][:4])
        yield finding, PROMPT
        yield f"{finding} in {project}{chance.choice(_JOINTS[:5])}{chance.choice(_PIECES['pleas'])}", Intent.CREATE
        yield from ((f"{name} {finding}", Intent.TELL), (f"{finding}{chance.choice((' ', ', '))}{name}", Intent.TELL))
    for _ in range(_LONG_PROMPTS):
        yield chance.choice(_JOINTS).join(chance.sample(_PIECES["prompts"], chance.randint(2, 4))), PROMPT
    for rule in grammar().rules:
        chance = random.Random(rule.template)
        widest = max(1 if isinstance(element.term, str) else len(element.term) for element in rule.elements)
        for _ in range(min(_MOST_FOR_A_RULE, _FOR_A_RULE + widest)):
            parts, label = _spelt(rule, chance), rule.definition.intent
            text = _with_other_words(parts, rule, chance)
            is_firm = rule.strength is Strength.SAY and not rule.free_text
            yield _amid_talk(text, label, chance) if is_firm and chance.random() < 0.4 else text, label
            if chance.random() < (0.6 if rule.definition.only_reads else 0.25) and (
                other := _as_no_command(parts, rule, chance)
            ):
                yield _amid_talk(other, NOTHING, chance) if chance.random() < 0.3 else other, NOTHING


def _spelt(rule: Rule, chance: random.Random) -> list[str]:
    parts = []
    for element in rule.elements:
        if isinstance(element.term, str):
            ended = element.term == "agent" and rule.definition.intent is Intent.RESUME
            parts.append("Dexter" if ended else chance.choice(_PIECES[element.term]))
        elif not element.optional or chance.random() < 0.5:
            parts.append(" ".join(chance.choice(sorted(element.term))))
    joint = [","] if rule.free_text in ("after_pause", "after_colon") else []
    return [*parts, *joint, chance.choice(_PIECES["text"])] if rule.free_text else parts


def _with_other_words(parts: list[str], rule: Rule, chance: random.Random) -> str:
    """With the sort of words that come between and around a rule's own."""
    parts, definition = list(parts), rule.definition
    if not rule.strength.allows_no_other_words and not rule.free_text:
        extras = [" ".join(phrase) for phrase in sorted(definition.also)]
        slots = [slot for slot in definition.takes if slot in ("agent", "project") and slot not in rule.required]
        extras += [chance.choice(_PIECES[slot]) for slot in slots for _ in range(len(extras) // 2)]
        for words in (extras, _PIECES["between"]):
            if words and chance.random() < 0.5:
                parts.insert(chance.randint(1, len(parts)), chance.choice(words))
    if chance.random() < 0.3:
        parts.insert(0, chance.choice(_PIECES["questions" if definition.only_reads else "requests"]))
    if chance.random() < 0.08 and not definition.only_reads and "time" not in definition.takes:
        parts.insert(0 if rule.free_text else chance.choice((0, len(parts))), chance.choice(_PIECES["when"]))
    return " ".join(parts).replace(" 's", "'s")


def _as_no_command(parts: list[str], rule: Rule, chance: random.Random) -> str | None:
    """The same words about some other thing, or as talk about the command."""
    if rule.strength is not Strength.SAY:
        return None
    thing = chance.choice(_PIECES["things"])
    if "agent" in rule.required and chance.random() < 0.4:
        return " ".join(thing if part in (*_PIECES["agent"], "Dexter") else part for part in parts)
    if rule.definition.only_reads and "agent" not in rule.required:
        question, link = chance.choice(_PIECES["questions"]), chance.choice(("of", "for", "on", "with"))
        return f"{question} {' '.join(parts)} {link} {thing}"
    if len(parts) > 1 and "agent" not in rule.required and chance.random() < 0.5:
        return f"{parts[0]} {thing}"
    is_an_order = not rule.definition.only_reads and not isinstance(rule.elements[0].term, str)
    return f"{chance.choice(_PIECES['talk'])} {' '.join(parts)}" if is_an_order else None
