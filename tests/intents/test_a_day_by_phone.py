"""What people say with the phone in a pocket: conditions, remarks, follow-ups, and work to be looked at and landed."""

from dataclasses import replace

import pytest

from intents import RISKY, Command, Intent, KnownAgent, Outcome, Trigger, understand
from tests.intents.crew import CREW, meaning

AT_WORK = replace(
    CREW, ended=(KnownAgent("Dexter", "dotfiles", "add a rate limiter"), KnownAgent("Lucy", "zephyr", "fix the docs"))
)
AFTER_BETTY = replace(CREW, speaker="Betty", last_agent="Betty")


@pytest.mark.parametrize(
    ("text", "command"),
    [
        (
            "when Cleo is done, tell Betty to deploy to staging",
            Command(
                Intent.TELL,
                "Betty",
                text="deploy to staging",
                when="when Cleo is done",
                trigger=Trigger.AGENT,
                awaited="Cleo",
            ),
        ),
        (
            "at 5pm tell Alex to wrap up",
            Command(Intent.TELL, "Alex", text="wrap up", when="at 5pm", trigger=Trigger.TIME),
        ),
        ("start a codex agent for zephyr", Command(Intent.CREATE, project="zephyr", kind="codex")),
        ("tell Betty what Cleo found", Command(Intent.HANDOVER, "Cleo", to="Betty")),
    ],
)
def test_a_condition_a_kind_and_a_receiver_are_carried(text: str, command: Command) -> None:
    reading = understand(text, CREW)
    assert (reading.outcome, reading.commands) == (Outcome.RUN, (command,))


def test_an_unknown_machine_is_asked_for() -> None:
    gap = understand("start an agent on my server for zephyr", CREW).gap
    assert gap and (gap.slot, gap.candidates) == ("host", ("tower",))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "fix the invoice rounding test in billing api",
            "run: create billing-api fix the invoice rounding test in billing api",
        ),
        (
            "in billing api, the rounding test is failing, can you fix it",
            "run: create billing-api the rounding test is failing, can you fix it",
        ),
        ("zephyr: bump the dependencies", "run: create zephyr bump the dependencies"),
        ("yes", "none"),
        ("yes do it", "none"),
        ("Cleo, stop", "run: interrupt Cleo"),
        ("actually stop Cleo and have her use a flag instead", "run: interrupt Cleo + tell Cleo use a flag instead"),
        ("read me the whole thing", "run: read_on"),
        ("put Cleo in accept edits mode", "run: mode Cleo accept edits mode"),
        ("switch Cleo to plan mode", "run: mode Cleo plan mode"),
        ("what did I ask Betty to do", "run: status Betty"),
        ("she's editing the wrong folder stop her", "run: interrupt Cleo"),
        ("no use for oscar now get rid of him", "confirm: kill Oscar"),
        ("okay so I looked and it's, yeah it's fine, approve it", "confirm: approve Oscar"),
        ("hey oscar the footer is broken", "run: tell Oscar the footer is broken"),
        ("bump the version please betty", "run: tell Betty bump the version please"),
        ("spin up and agent for zephyr", "run: create zephyr"),
        ("allow everything for Cleo", "run: trust Cleo"),
        ("what's not merged yet", "run: history unmerged"),
        ("bring back the one that did the rate limiter", "run: resume Dexter"),
        ("clone https://forge.test/acme/widgets.git", "run: add_project https://forge.test/acme/widgets.git"),
        ("show me Betty's changes to auth.py", "run: diff Betty auth.py"),
        ("show me the diff of auth.py", "clarify: diff auth.py"),
        ("merge it", "confirm: merge Cleo"),
        ("what did Dexter change", "run: diff Dexter"),
        ("is CI green for Dexter", "run: ci Dexter"),
        ("commit and push Dexter's work", "run: commit Dexter + push Dexter"),
        ("throw away everything Lucy did", "run: discard Lucy"),
    ],
)
def test_it_is_understood_with_no_word_left_over(text: str, expected: str) -> None:
    assert (meaning(text, AT_WORK), understand(text, AT_WORK).uncarried) == (expected, ())


@pytest.mark.parametrize(
    "text",
    [
        "the second option",
        "why?",
        "go on",
        "use Postgres",
        "continue",
        "yes, do it",
        "merge it",
        "kill the dev server",
        "deny rules win over allow rules",
    ],
)
def test_a_follow_up_goes_to_the_speaker_word_for_word(text: str) -> None:
    assert meaning(text, AFTER_BETTY) == f"run: tell Betty {text}"


def test_a_bare_stop_interrupts_the_speaker() -> None:
    assert meaning("stop", AFTER_BETTY) == "run: interrupt Betty"


@pytest.mark.parametrize(
    ("text", "expected"), [("kill it", "confirm: kill Betty"), ("approve", "confirm: tell Betty approve")]
)
def test_a_bare_risky_word_is_not_passed_on_in_silence(text: str, expected: str) -> None:
    assert meaning(text, replace(AFTER_BETTY, pending=())) == expected


@pytest.mark.parametrize(
    "text", ["good morning", "that's all for the lot of them", "everything is fine", "nice one Oscar", "the end"]
)
def test_harmless_words_get_no_risky_guess(text: str) -> None:
    reading = understand(text, CREW)
    assert RISKY.isdisjoint(command.intent for command in (*reading.commands, *reading.suggestion))
    assert text != "good morning" or not (reading.commands or reading.suggestion)
