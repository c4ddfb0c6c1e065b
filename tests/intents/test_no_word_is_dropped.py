"""A word that changes the meaning is carried in a command, or reported, or else nothing is understood."""

from collections.abc import Iterator
from itertools import product
from random import Random

import pytest

from intents import Outcome, understand
from tests.intents.crew import CREW

_ORDERS = (
    "kill Betty", "stop Alex", "compact Cleo", "merge Betty's work", "push Alex's branch", "commit Oscar's changes",
    "run the plan for zephyr", "pause the zephyr plan", "start an agent for tldraw", "switch Betty to Opus",
    "bring Dexter back", "approve Oscar's request", "open a PR with Betty's work", "run the tests in zephyr",
    "tell Betty to deploy", "clear Alex", "undo Betty's last turn", "shut the system down",
)  # fmt: skip
_STARTS = ("start {} for zephyr", "spin up {} in tldraw", "I need {} on dotfiles", "can you put {} on billing web")
_BESIDE = ("{1}, {0}", "{1} {0}", "{0} {1}", "{0}, {1}")
_TALK = ("{}", "{}", "ok so {}", "I'm on the train, {}", "{}, thanks", "sorry, in a rush. {}")

# Each phrase has a star before the word that must not be lost.
_CONDITIONS = (
    "when *Cleo is done", "once the *limit resets", "after the dotfiles *plan finishes", "if the tests *pass",
    "unless it *fails", "as soon as the *client replies", "only if CI is *green",
)  # fmt: skip
_TIMES = ("at *5pm", "in *twenty minutes", "*tomorrow morning", "every *Monday", "*tonight", "after *lunch")
_TASKS = (
    "and have it fix the *footer", "to bump *lodash", "and *refactor the parser", ", it should *document the api",
    ": *rename the tables", "that fixes the *login", "for *fixing the footer", ". The *sidebar is broken",
)  # fmt: skip
_KINDS = ("a *codex agent", "a *gemini session", "a new *codex", "an agent with *gemini")
_MACHINES = ("on *tower", "on my *server", "on the gpu *box", "over on *tower")
_COUNTS = ("*two agents", "*3 agents", "*several agents", "*seven agents", "a *couple of agents")
_OTHERS = (
    "undo Betty's last *two turns", "undo the last *3 changes from Alex", "*force push Betty's branch",
    "merge Betty's work into *staging", "push Alex's branch to *heroku", "open a *draft PR for Betty",
    "*squash merge Betty's work", "commit Betty's work except the *lockfile", "run the plan for zephyr *twice",
    "merge Betty's work except the *migration", "clone https://forge.test/a.git as *widgets",
    "run the plan for zephyr with *codex", "run the plan for zephyr on *tower",
)  # fmt: skip


def _beside(phrases: tuple[str, ...]) -> Iterator[str]:
    return (form.format(order, phrase) for form, order, phrase in product(_BESIDE, _ORDERS, phrases))


def _after_a_start(phrases: tuple[str, ...]) -> Iterator[str]:
    for start, phrase in product(_STARTS, phrases):
        yield start.format("an agent") + " " * phrase[0].isalpha() + phrase


SENTENCES = {
    "condition": [*_beside(_CONDITIONS)],
    "time": [*_beside(_TIMES)],
    "task": [*_after_a_start(_TASKS)],
    "kind": [start.format(kind) for start, kind in product(_STARTS, _KINDS)],
    "machine": [*_after_a_start(_MACHINES), *(f"{place}, start an agent for zephyr" for place in _MACHINES)],
    "count": [start.format(count) for start, count in product(_STARTS, _COUNTS)],
    "other": [*_OTHERS],
}


def is_kept(marked: str) -> bool:
    word = marked.partition("*")[2].split()[0].strip(",.")
    reading = understand(marked.replace("*", ""), CREW)
    slots = [slot for each in reading.commands for slot in (each.text, each.when, each.kind, each.host)]
    asked = [gap.heard for gap in (reading.gap, *reading.later_gaps) if gap]
    assert not (reading.uncarried and reading.outcome is Outcome.RUN)
    is_counted = len(reading.commands) == {"two": 2, "couple": 2, "3": 3}.get(word)
    is_said = any(word in words for words in (*slots, *asked, *reading.uncarried) if words)
    return reading.outcome is Outcome.NONE or is_counted or is_said


@pytest.mark.parametrize("kind", SENTENCES)
def test_no_word_that_changes_the_meaning_is_dropped(kind: str) -> None:
    chance, sentences = Random(kind), SENTENCES[kind]
    sample = (chance.choice(_TALK).format(each) for each in chance.sample(sentences, min(25, len(sentences))))
    assert not [marked for marked in sample if not is_kept(marked)]


@pytest.mark.parametrize(
    ("text", "agent"),
    [
        ("commit everyone's changes", "all"),
        ("merge everybody's work", "all"),
        ("trust everyone for an hour", "all"),
        ("put everyone in plan mode", "all"),
        ("commit all changes", "Cleo"),
        ("commit with message thanks everyone", "Cleo"),
    ],
)
def test_everyone_is_never_taken_for_the_agent_last_spoken_of(text, agent):
    assert [command.agent for command in understand(text, CREW).commands] == [agent]
