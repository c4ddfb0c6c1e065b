from bridge.commands import all_handlers
from intents import Intent

RELEASED_BUTTONS = """
adopt carry_on decline key late.each late.send late.slash move_to_glm perform plan.choose plan.history plan.save
plan.start plan.steer propose question.answer question.done question.pick reopen request.decide request.show slot
task.ask_cancel task.respond teammate.cancel teammate.patch teammate.reasoning teammate.resume trust
"""
RELEASED_QUESTIONS = """
adopt plan.choose plan.which question.words request.reply slot task.words teammate.patch teammate.which time.mute
time.schedule yes_no
"""


def test_every_released_intent_has_a_handler():
    intents = list(Intent)
    assert set(intents[: intents.index(Intent.HELP) + 1]) <= set(all_handlers().commands)


def test_what_the_release_stored_still_has_a_handler():
    handlers = all_handlers()
    assert set(RELEASED_BUTTONS.split()) <= set(handlers.buttons)
    assert set(RELEASED_QUESTIONS.split()) <= set(handlers.answers)
