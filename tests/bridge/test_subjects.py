from bridge.commands import all_subjects
from intents import Intent


def test_every_intent_has_an_action():
    assert set(all_subjects().actions) == set(Intent)
