from bridge.commands import all_handlers
from intents import Intent


def test_every_intent_has_an_action():
    assert set(all_handlers().commands) == set(Intent)
