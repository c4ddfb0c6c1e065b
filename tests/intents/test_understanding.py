"""What holds for any message at all."""

from hypothesis import given, settings
from hypothesis import strategies as st

from intents import ALL, RISKY, Command, Intent, Outcome, World, choose, examples, fill, understand, yes_or_no
from intents.names.annotation import read_message
from intents.words.message import WORD_LIMIT
from tests.intents.crew import CREW

quick = settings(max_examples=80, derandomize=True, deadline=None, database=None)

_EXAMPLES = [example for found in examples().values() for example in found]
_WORDS = sorted({*" ".join(_EXAMPLES).split(), ",", ".", "?", "no", "wait", "not", "it", "um", "/", "'s", "but"})
word_salad = st.lists(st.sampled_from(_WORDS), max_size=12).map(" ".join)
messages = st.text(max_size=80) | word_salad | word_salad.map("/".__add__)
orders = st.sampled_from(["kill Betty", "stop everything", "approve that", "cancel the zephyr plan", "kill all agents"])


@quick
@given(messages, st.sampled_from([CREW, World()]), st.booleans())
def test_a_reading_is_well_formed(text: str, world: World, spoken: bool) -> None:
    reading = understand(text, world, spoken=spoken)
    assert (reading.outcome is Outcome.NONE) == (not reading.commands)
    assert (reading.outcome is Outcome.CLARIFY) == (reading.gap is not None)
    for command in reading.commands:
        assert command.agent in (None, ALL, *(agent.name for agent in (*world.agents, *world.ended)))
        assert command.project in (None, *world.projects)
        assert (command.text or "") in text
        assert not (spoken and command.intent in RISKY and reading.outcome is Outcome.RUN)


@quick
@given(messages, st.lists(st.text(max_size=8), max_size=4), st.booleans())
def test_any_answer_is_read_without_failing(text: str, options: list[str], several: bool) -> None:
    assert set(choose(text, options, several=several)) <= set(range(len(options)))
    assert yes_or_no(text) in (True, False, None)
    fill(understand("kill", CREW), text, CREW)


@quick
@given(st.sampled_from([each for each in _EXAMPLES if "when" not in each]), st.text(max_size=40))
def test_text_is_never_searched_for_commands(example: str, tail: str) -> None:
    words = f"{example} {tail}".rstrip()
    assert understand(f"tell Oscar to {words}", CREW).commands == (Command(Intent.TELL, agent="Oscar", text=words),)


@quick
@given(
    st.sampled_from(["", "ok, ", "please ", "um, "]),
    st.sampled_from(["don't", "never", "do not, uh,", "did you", "I won't", "why did you", "what if I", "dnot"]),
    orders,
)
def test_a_negated_or_questioned_order_never_runs(filler: str, veto: str, order: str) -> None:
    assert understand(f"{filler}{veto} {order}", CREW).outcome is not Outcome.RUN


@settings(quick, max_examples=10)
@given(word_salad.filter(str.strip))
def test_the_work_does_not_grow_with_the_message(part: str) -> None:
    text = f"{part} " * (100_000 // (len(part) + 1))
    assert len(read_message(text, CREW).tokens) <= WORD_LIMIT
    understand(text, CREW)


def test_an_order_is_not_run_when_the_rest_was_not_read() -> None:
    assert understand("kill Betty " + "please " * 5000 + "but not really", CREW).outcome is Outcome.NONE
