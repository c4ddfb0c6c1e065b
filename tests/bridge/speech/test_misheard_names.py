import pytest

from bridge.speech.misheard_names import misheard_names, with_file_names

NAMES = ("kubeflow", "rapidfuzz", "run_tests", "Landing", "claude", "messages", "tax_rules", "tax_rules.py", "decode")


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Deploy it to cube flow.", ["kubeflow"]),
        ("Rapid fuss is slow.", ["rapidfuzz"]),
        ("Open tax rules dot pie.", ["tax_rules.py"]),
        ("Deploy it to Kubeflow.", []),
        ("Run the tests, and read the tax rules.", []),
        ("Fix the linting of the code in the cloud message.", []),
        ("", []),
        ("日本語", []),
    ],
)
def test_only_what_sounds_like_a_name_and_is_not_right_already_is_in_question(transcriber, text, found):
    assert misheard_names(text, NAMES, transcriber.whisper.is_common) == found


@pytest.mark.parametrize(
    ("heard", "written"),
    [
        ("Read taxrules.py.", "Read tax_rules.py."),
        ("Tax rules dot py is wrong", "tax_rules.py is wrong"),
        ("Read the tax rules.", "Read the tax rules."),
        ("Read old_taxrules.py and taxrules.pyc", "Read old_taxrules.py and taxrules.pyc"),
    ],
)
def test_a_file_is_spelt_as_the_project_spells_it(heard, written):
    assert with_file_names(heard, NAMES) == written
