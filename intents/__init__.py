"""English in, typed commands out. Pure: the phrases are data files, and the names come with each call."""

from intents.chains import understand
from intents.commands import ALL, RISKY, Command, Gap, Intent, KnownAgent, Outcome, Reading, Slot, Trigger, World
from intents.fallback.classifier import Encode
from intents.names.glossary import glossary
from intents.replies import choose, fill, yes_or_no
from intents.titles import task_title
from intents.words.grammar import examples

__all__ = [
    "ALL",
    "RISKY",
    "Command",
    "Encode",
    "Gap",
    "Intent",
    "KnownAgent",
    "Outcome",
    "Reading",
    "Slot",
    "Trigger",
    "World",
    "choose",
    "examples",
    "fill",
    "glossary",
    "task_title",
    "understand",
    "yes_or_no",
]
