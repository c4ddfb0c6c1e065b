"""What the models learn from: the labelled sets, written sentences, and the grammar spelt out, often amid talk."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import yaml
from rapidfuzz import process
from rapidfuzz.distance import OSA

from bridge.cli.parse import load_world
from intents import Command, Intent, Outcome, Reading, World
from intents.fallback.classifier import NOTHING, PROMPT
from intents.words.grammar import Rule, Strength, grammar, in_class
from tests.intents.scoring import Label, is_as_labelled, labelled_lines

_FOLDER = Path(__file__).with_name("training")
_FOR_A_RULE = 1
_MOST_FOR_A_RULE = 8
_LONG_PROMPTS = 300
_SHARE_AUTOCORRECTED = 0.15
_ENGLISH = sorted(grammar().english)
_JOINTS = (", ", ", ", ". ", " ", " ", " so ", " - ")
_DICTATING = (Intent.TELL, Intent.CREATE, Intent.TEAMMATE, Intent.PLAN_WRITE, Intent.REMIND, Intent.ADD_PROJECT)
_MARKS = re.compile(r"[\[\]{}*]")


@dataclass(frozen=True)
class Case:
    text: str
    world: World
    label: str
    """An intent, several joined by "+", `clarify`, `NOTHING` or `PROMPT`."""
    origin: str
    """The sentence that it is a variant of."""
    expected: Sequence[Label] = ()
    """Every slot, if it is from a labelled set."""
    marked: str | None = None
    """A written sentence shows its slots by marks. A case with no slots at all teaches only its intent."""
    spoken: bool = False

    @property
    def has_slots(self) -> bool:
        return self.marked is not None or bool(self.expected) or self.label in (NOTHING, PROMPT, Outcome.CLARIFY)

    def means(self, reading: Reading) -> bool:
        if self.label == Outcome.CLARIFY or reading.gap:
            return self.label == reading.outcome
        if "+".join(command.intent for command in reading.commands) != self.label:
            return False
        if self.marked is None:
            pairs = zip(self.expected, reading.commands, strict=True)
            return all(is_as_labelled(label, command, self.world) for label, command in pairs)
        return _fits(self.marked, reading.commands[-1])


def _fits(marked: str, command: Command) -> bool:
    text, when, agent = (re.search(pattern, marked) for pattern in (r"\[(.*)\]", r"\{(.*)\}", r"\*(\w+)"))
    if agent and (command.agent or "").lower() != agent[1].lower():
        return False
    if when and not command.when:
        return False
    return not text or (command.text or "").startswith(text[1]) or text[1] in (command.text or "")[: len(text[1]) + 8]


def written(name: str) -> dict[str, list[str]]:
    lists = yaml.safe_load((_FOLDER / f"{name}.yaml").read_text("utf-8"))
    return {label: [entry.strip() for entry in entries.split("|")] for label, entries in lists.items()}


_PIECES = written("others")


def training_cases(folders: Sequence[Path]) -> Iterator[Case]:
    """Each text and rule seeds its own variants, so that adding one leaves the others as they were."""
    for folder in folders:
        yield from _labelled(folder)
    world = load_world(_FOLDER / "world.json")
    files = (written("commands"), written("hurried"), {PROMPT: _PIECES["prompts"], NOTHING: _PIECES["remarks"]})
    labels = {marked: label for lists in files for label, sentences in lists.items() for marked in sentences}
    for marked, label in labels.items():
        text = _MARKS.sub("", marked)
        case, chance = Case(text, world, label, text, marked=marked), random.Random(text)
        yield from (case, replace(case, text=_amid_talk(text, label, chance)))
        if label in tuple(Intent) and marked == text and chance.random() < _SHARE_AUTOCORRECTED:
            yield replace(case, text=_autocorrected(text, chance))
    for text, label in _made_up():
        yield Case(_MARKS.sub("", text), world, label, text, marked=text if "[" in text else None)


def _labelled(folder: Path) -> Iterator[Case]:
    world = load_world(folder / "world.json")
    for line in labelled_lines(folder / "utterances.jsonl"):
        text, expected, chance = line["text"], line["expect"], random.Random(line["text"])
        if isinstance(expected, str):
            label, expected = expected, ()
        elif world.speaker and expected == [{"intent": Intent.TELL, "agent": world.speaker, "text": text}]:
            label, expected = PROMPT, ()
        else:
            label = "+".join(each["intent"] for each in expected)
        case = Case(text, world, label, text, expected, spoken="said" in line)
        yield case
        if len(text.split()) < 10 and chance.random() < 0.3:
            yield replace(case, text=_amid_talk(text, label, chance))


def _autocorrected(text: str, chance: random.Random) -> str:
    """With one of the grammar's words changed into another English word, one letter away."""
    known, words = grammar(), text.split()
    telling = [at for at, word in enumerate(words) if word in known.vocabulary and not in_class("never_a_name", word)]
    if len(words) < 3 or not telling:
        return text
    at = chance.choice(telling[:2])
    near = process.extract(words[at], _ENGLISH, scorer=OSA.distance, score_cutoff=1, limit=None)
    words[at] = chance.choice([word for word, _, _ in near if not word.startswith(words[at])] or [words[at]])
    return " ".join(words)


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
        yield f"[{request}{task} {place} {project}]", Intent.CREATE
        yield f"[{task}]{chance.choice((', ', ' ', ' please '))}{name}{chance.choice(('', '', ' thanks'))}", Intent.TELL
        yield (
            f"{chance.choice(('', '', 'ok ', 'and '))}{name} [{chance.choice(('', 'can you ', 'just '))}{task}]",
            Intent.TELL,
        )
    for finding in _PIECES["findings"]:
        project, name = chance.choice(_PIECES["project"]), chance.choice(_PIECES["agent"][:4])
        yield finding, PROMPT
        yield f"[{finding}] in {project}{chance.choice(_JOINTS[:5])}{chance.choice(_PIECES['pleas'])}", Intent.CREATE
        yield from (
            (f"{name} [{finding}]", Intent.TELL),
            (f"[{finding}]{chance.choice((' ', ', '))}{name}", Intent.TELL),
        )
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
            if chance.random() < (0.35 if rule.definition.only_reads else 0.2) and (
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
