"""Changing one's mind about what waits."""

import pytest

from bridge.later.deferrals import Deferrals
from bridge.messages.outbox import SentPart
from core.agents import Reason, State
from core.agents.orders import Stage


def waiting(day):
    return [one.deed for one in Deferrals(day.ctx.crew).open()]


@pytest.mark.parametrize("words", ["never mind", "cancel that", "scratch that"])
def test_backing_out_takes_back_all_of_the_last_message(day, words):
    day.say("when Cleo is done tell Alex to push")
    day.say(words)
    day.begin("Betty")
    day.say("tell Betty to review, and when she's done tell Cleo to deploy")
    day.say(words)
    assert waiting(day) == day.prompts() == []


def test_a_time_is_corrected_only_straight_after_its_receipt(day):
    day.say("tomorrow at 9am tell Betty to deploy")
    assert day.say("actually make that 10") == "Tomorrow at 10 am, I'll tell Betty: “deploy”."
    assert "has passed" in day.say("make it today at 9am")
    day.say("compact Cleo")
    day.say("make that 11")
    assert day.wake_at("2026-10-24 09:59") == ""
    day.wake_at("2026-10-24 10:00")
    assert (day.prompts(), waiting(day)) == (["Betty: deploy"], [])


def test_what_is_chained_to_a_command_moves_with_it(day):
    day.say("at 5 tell Alex to build")
    (receipt,) = (entry for entry in day.said if entry.reply.question)
    day.say("when Alex is done, tell Betty to review")
    day.ctx.outbox.note_part_sent(receipt, 0, SentPart("receipt", ""))
    assert day.say("make that six", replied_to="receipt").startswith("At 6 pm")
    day.begin("Alex")
    day.end("Alex")
    assert day.prompts() == []
    day.wake_at("2026-10-23 18:00")
    day.begin("Alex")
    day.end("Alex")
    assert sorted(day.prompts()) == ["Alex: build", "Betty: review"]


def test_a_repeating_command_that_was_skipped_once_asks_again_the_next_time(day):
    day.say("every day at 9am tell Alex to check the logs")
    day.roster.move(day.roster.named("Alex"), State.ENDED, Reason.KILLED)
    assert "Do it now?" in day.wake_at("2026-10-24 09:00")
    day.tap("Skip this one")
    assert "Do it now?" in day.wake_at("2026-10-25 09:00")


def test_what_waits_is_cancelled_by_its_description(day):
    for words in ("remind me at 5 to call Sam", "every night at 2 tell Betty to deploy", "remind me at 6 to eat"):
        day.say(words)
    day.say("at 7 tell Cleo to deploy")
    day.say("give Alex five dollars")
    assert day.say("cancel the deploy").startswith("That could be any of 2.")
    for words, gone in {"cancel the reminder to call Sam": "call Sam", "stop the nightly job": "tell Betty"}.items():
        assert day.say(words).endswith("Take this back?")
        assert gone in day.say("yes")
    assert day.say("cancel the reminder") == "Cancelled: I won't remind you: “eat”."
    day.say("clear the queue")
    day.say("yes")
    assert waiting(day) == ["interrupt Alex"]
    for words in ("at 7 tell Cleo to deploy", "what's queued", "cancel them all"):
        day.say(words)
    assert waiting(day) == ["interrupt Alex"]


def test_a_link_asks_if_the_prompt_before_it_was_taken_back(day):
    day.begin("Betty")
    day.say("tell Betty to review, and when she's done tell Cleo to deploy")
    day.say("what's queued")
    day.say("cancel number one")
    assert day.end("Betty").startswith("Betty never got the prompt before this, so I did not tell Cleo")
    assert day.prompts() == []


def test_a_link_waits_for_a_prompt_that_a_correction_has_passed(day):
    day.begin("Betty")
    day.say("tell Betty to review, and when she's done tell Cleo to deploy")
    [review] = day.orders.waiting(day.roster.named("Betty"))
    day.orders.mark(review, Stage.PAUSED)
    assert day.end("Betty").startswith("A message for Betty is still held, so I did not tell Cleo")
    day.say("what's queued")
    day.say("send number one now")
    day.begin("Betty")
    day.end("Betty")
    assert day.prompts() == ["Betty: review", "Cleo: deploy"]


def test_a_request_with_no_question_mark_is_not_done_and_its_answer_is_not_ambiguous(day):
    day.begin("Alex")
    day.say("when Alex is done tell Betty to deploy")
    assert "Alex ended with a question" in day.end("Alex", "The tests fail. Let me know how you want to proceed.")
    assert day.say("cancel it") == "Cancelled: I won't tell Betty: “deploy”."


def test_a_spoken_change_to_a_risky_commands_time_is_confirmed(day):
    day.say("at 5 kill Betty")
    day.say("yes")
    assert day.say("make that six", spoken=True) == "Change that to “at 6”?"
    assert day.say("yes") == "At 6 pm, I'll kill Betty."
