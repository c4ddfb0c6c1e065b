import pytest

from bridge.speech.pronunciation import Pronouncer, british


@pytest.fixture(scope="module")
def pronouncer():
    return Pronouncer()


@pytest.mark.parametrize(
    ("word", "sounds"),
    [
        ("nginx", "ˈɛndʒɪn ˈɛks"),
        ("kubeflow", "kjˈuːb flˈoʊ"),
        ("unmute", "ʌnmjˈuːt"),
        ("GLM", "dʒˈiː ˈɛl ˈɛm"),
        ("npm", "ˈɛn pˈiː ˈɛm"),
        ("frobnicator's", "fɹˈɑːbnɪkˌeɪɾɚz"),
    ],
)
def test_unlisted_words_are_pronounced(pronouncer, word, sounds):
    assert pronouncer.pronounce(word) == sounds


def test_american_ipa_becomes_british():
    assert british("Oscar", "ˈɑːskɚ") == "ˈɒskə"
    assert british("carry", "kˈæɹi") == "kˈaɹi"
