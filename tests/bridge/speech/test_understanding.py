import json
from dataclasses import asdict, replace

import pytest

from bridge.speech.transcript import Hypothesis
from bridge.speech.understanding import is_unsure, reconsider, understand_audio, with_corrections
from intents import RISKY, Command, Intent, Outcome, Reading, World, understand
from tests.rig.recordings import DICTATED_NAME, SAMPLES

LABELS = [json.loads(line) for line in (SAMPLES / "labels.jsonl").read_text().splitlines()]
FOLLOW_UP = Reading(Outcome.RUN, (Command(Intent.TELL, "Alex", text="So use the second option."),), follow_up=True)


def gist(command, world):
    """Dictated text has to be there, but its words are Whisper's to spell."""
    intent = command["intent"]
    agent = command.get("agent") or (world.pending[0] if intent in ("approve", "deny") else None)
    return intent, agent, command.get("project"), intent != "mute" and bool(command.get("text"))


@pytest.mark.parametrize("case", LABELS, ids=lambda case: case["audio"])
def test_each_sample_is_understood_and_no_risky_one_runs_unasked(transcriber, world, case):
    text, reading = understand_audio(transcriber, SAMPLES / case["audio"], world)
    if isinstance(case["expect"], str):
        assert reading.outcome == case["expect"], text
    else:
        assert reading.outcome in (Outcome.RUN, Outcome.CONFIRM), text
        found = [gist(asdict(command), world) for command in reading.commands]
        assert found == [gist(command, world) for command in case["expect"]], text
    if any(command.intent in RISKY for command in reading.commands):
        assert reading.outcome is not Outcome.RUN


def test_a_note_is_understood_before_any_name_is_known(transcriber):
    _, reading = understand_audio(transcriber, SAMPLES / "projects.ogg", World())
    assert [command.intent for command in reading.commands] == [Intent.PROJECTS]


def test_a_cut_off_note_asks_first(transcriber, world, tmp_path):
    (tmp_path / "note.ogg").write_bytes((SAMPLES / "tell-alex.ogg").read_bytes()[:-20])
    _, reading = understand_audio(transcriber, tmp_path / "note.ogg", world)
    assert (reading.outcome, reading.commands[0].intent) == (Outcome.CONFIRM, Intent.TELL)


def second_pass(world, heard, *texts, step=0.5, first=None):
    alternatives = [Hypothesis(text, "en", -1 - step * rank, 5, 0.0, False) for rank, text in enumerate(texts)]
    return reconsider(heard, first or understand(heard, world, spoken=True), alternatives, world)


def test_a_recovered_command_is_only_proposed(world):
    reading = second_pass(world, "A packter.", "A packer.", "Compact her.", first=Reading(Outcome.NONE))
    assert reading.outcome is Outcome.CONFIRM
    assert reading.commands == (Command(Intent.COMPACT, agent="Betty"),)
    assert not reading.certain


@pytest.mark.parametrize(
    ("heard", "texts"),
    [
        ("Don't interrupt Alex.", ["Go interrupt Alex.", "Interrupt Alex."]),
        ("Did you kill Betty?", ["Could you kill Betty?"]),
        ("No need to compact Betty.", ["Now, compact Betty.", "I need to compact Betty."]),
        ("No need to compact Betty.", ["No, I need to compact Betty."]),
        ("Dome to rub Alex.", ["Don't interrupt Alex.", "Interrupt Alex."]),
        ("Lovely weather today.", ["Kill Betty."]),
    ],
)
def test_negations_questions_and_talk_stay_as_they_are(world, heard, texts):
    assert second_pass(world, heard, *texts, first=Reading(Outcome.NONE)).outcome is Outcome.NONE


def test_an_unknown_name_does_not_become_a_pronoun(world):
    heard = "Show me Hannah's screen."
    assert second_pass(world, heard, heard, "Show me her screen.").outcome is Outcome.CLARIFY


def test_an_unlikely_alternative_is_ignored(world):
    reading = second_pass(world, "A packter.", "A packer.", "Compact her.", step=6, first=Reading(Outcome.NONE))
    assert reading.outcome is Outcome.NONE


def test_dictated_words_stay_as_first_heard(world):
    heard, again = "Bell licks to fill the cache.", "Tell Alex to kill the cache."
    reading = second_pass(world, heard, again, first=Reading(Outcome.NONE))
    assert reading.commands == (Command(Intent.TELL, agent="Alex", text="fill the cache."),)


@pytest.mark.parametrize(
    ("again", "outcome"),
    [("Interrupt Alex.", Outcome.RUN), ("Compact Alex.", Outcome.CONFIRM), ("Don't interrupt Alex.", Outcome.NONE)],
)
def test_a_shaky_command_runs_only_if_both_passes_find_it(world, again, outcome):
    first = Reading(Outcome.RUN, (Command(Intent.INTERRUPT, agent="Alex"),))
    assert second_pass(world, "Dome interrupt Alex.", again, first=first).outcome is outcome


def test_a_clear_first_pass_needs_no_second(world):
    assert not is_unsure("Interrupt Alex.", understand("Interrupt Alex.", world, spoken=True), -2.0, world)
    assert not is_unsure("A packter.", Reading(Outcome.NONE), -0.1, world)


@pytest.mark.parametrize("talk", [Reading(Outcome.NONE), FOLLOW_UP], ids=["alone", "follow-up"])
def test_talk_gets_a_second_pass_only_if_it_is_garbled_or_has_a_word_of_a_command(world, talk):
    assert not is_unsure("Make me a medium roast drip coffee with whole milk.", talk, -3.0, world)
    assert is_unsure("A packter.", talk, -2.0, world)
    assert is_unsure("He knew I asked Betty to write up a description.", talk, -3.0, world)
    assert is_unsure("He'll all the agents please.", talk, -1.5, world)
    assert is_unsure("Spin one upon billing API if you would be so kind.", talk, -3.0, world)


def test_a_follow_up_is_never_cut_and_a_second_hearing_of_dont_stops_a_command(world):
    world = replace(world, speaker="Alex")
    heard = FOLLOW_UP.commands[0].text
    reading = second_pass(world, heard, "Kill Betty.", "Use the second option.", first=FOLLOW_UP)
    assert (reading.outcome, reading.commands) == (Outcome.CONFIRM, FOLLOW_UP.commands)
    shaky = Reading(Outcome.RUN, (Command(Intent.INTERRUPT, agent="Alex"),))
    assert second_pass(world, "Dome interrupt him.", "Don't interrupt him.", first=shaky).outcome is Outcome.NONE


@pytest.mark.parametrize(
    ("corrected", "is_taken"),
    [
        ("Tell Alex not to use uvicorn if it is not there.", True),
        ("Tell Alex to use uvicorn if it is not there.", False),
        ("Tell Alex not to use uvicorn, it is not there.", False),
        ("Tell Betty not to use uvicorn if it is not there.", False),
    ],
)
def test_proofreading_changes_words_but_not_what_is_done(world, corrected, is_taken):
    heard = "Tell Alex not to use popcorn if it is not there."
    text, reading = with_corrections(heard, understand(heard, world, spoken=True), corrected, world)
    assert text == (corrected if is_taken else heard)
    assert text.endswith(reading.commands[0].text)


def test_a_dictation_is_primed_with_the_names_of_the_agent_that_gets_it(transcriber, world):
    def dictated(names):
        _, reading = understand_audio(transcriber, DICTATED_NAME, world, lambda agent: names.get(agent, ()))
        return reading.commands[0].text

    assert "platformdirs" in dictated({"Alex": ("pydantic", "platformdirs", "ask_for", "cache_folder")})
    assert "platformdirs" not in dictated({"Betty": ("platformdirs",)})
