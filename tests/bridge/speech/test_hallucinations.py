import pytest

from bridge.speech.hallucinations import is_hallucination, without_loops

PROMPT = "Names and words: Alex, Betty, billing api, status."


@pytest.mark.parametrize(
    "text",
    ["", "...", "Thanks for watching!", "Subtitles by the Amara.org community", "you", "Alex, Betty, billing api"],
)
def test_credits_and_echoes_are_hallucinations(text):
    assert is_hallucination(text, PROMPT)


@pytest.mark.parametrize("text", ["Status.", "billing api", "Tell Alex to add subtitles by Friday.", "Привет"])
def test_real_words_are_not(text):
    assert not is_hallucination(text, PROMPT)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Kill Alex, kill Alex, kill Alex, kill Alex.", "Kill Alex."),
        ("No, no, no, leave it.", "No, no, no, leave it."),
        ("Bind to 0.0.0.0 and set 1 1 1 1.", "Bind to 0.0.0.0 and set 1 1 1 1."),
    ],
)
def test_only_a_loop_is_cut(text, kept):
    assert without_loops(text) == kept
