"""The order in which messages are taken while the speech model, here a stand-in, is slow."""

from dataclasses import replace

import pytest

from bridge.conversation import speech_input
from bridge.conversation.conversation import MOST_TRANSCRIPTIONS
from bridge.messages.chat import Chat
from bridge.speech.errors import ModelUnavailable
from core import events
from core.errors import CrewError
from intents import Intent

PAT, SAM = Chat("telegram", "1"), Chat("telegram", "2")


def test_a_long_dictation_holds_up_only_what_its_own_chat_sent_after_it(bot):
    async def story():
        sent = [bot.send(PAT, audio="a long dictation"), bot.send(PAT, text="/start"), bot.send(PAT, text="help")]
        bot.send(SAM, audio="help")
        assert (await bot.replies(SAM, 1))[0].heard == "help"
        bot.gate.set()
        assert [reply.origin for reply in await bot.replies(PAT, 3)] == [sent[at].origin for at in (2, 0, 1)]

    bot.play(story)


def test_notes_wait_in_order_for_a_slow_download_while_typing_goes_on(bot, monkeypatch):
    monkeypatch.setattr(speech_input, "MODEL_WAIT_SECONDS", 0.05)
    bot.worker.load_whisper = bot.gate.wait

    async def story():
        bot.send(PAT, audio="help")
        bot.send(PAT, audio="projects")
        bot.send(PAT, text="/start")
        first, second, greeting = await bot.replies(PAT, 3)
        assert "still loading" in first.headline
        assert "still loading" in second.headline
        assert greeting.headline.startswith("Hello")
        bot.gate.set()
        assert [reply.heard for reply in (await bot.replies(PAT, 5))[3:]] == ["help", "projects"]

    bot.play(story)


def test_a_download_that_fails_slowly_is_reported_and_tried_again_for_the_next_note(bot, monkeypatch):
    def fail_slowly():
        bot.gate.wait()
        bot.gate.clear()
        raise ModelUnavailable("No network.")

    monkeypatch.setattr(speech_input, "MODEL_WAIT_SECONDS", 0.05)
    bot.worker.load_whisper = fail_slowly

    async def story():
        bot.send(PAT, audio="help")
        await bot.replies(PAT, 1)
        bot.gate.set()
        assert (await bot.replies(PAT, 2))[1].headline == "No network."
        monkeypatch.setattr(speech_input, "MODEL_WAIT_SECONDS", 30)
        bot.worker.load_whisper = object
        bot.send(PAT, audio="help")
        assert (await bot.replies(PAT, 3))[2].heard == "help"

    bot.play(story)


def test_a_recording_that_was_in_hand_at_every_crash_is_given_up(bot):
    async def story():
        bot.send(PAT, audio="help", listenings=MOST_TRANSCRIPTIONS)
        assert "Send it again" in (await bot.replies(PAT, 1))[0].headline

    bot.play(story)


@pytest.mark.parametrize(("error", "said"), [(CrewError("No room."), "No room."), (KeyError(), "failed on my side")])
def test_a_slow_commands_last_step_that_fails_is_answered_and_holds_up_nothing(bot, error, said):
    def step():
        raise error

    async def act(ctx, command):
        return step

    actions = bot.ctx.handlers.commands
    actions[Intent.ADOPT] = replace(actions[Intent.ADOPT], run=act)

    async def story():
        bot.send(PAT, text="/adopt")
        bot.send(PAT, text="/mute")
        failed, later = await bot.replies(PAT, 2)
        assert said in failed.headline
        assert "quiet" in later.headline

    bot.play(story)


def test_news_that_cannot_be_worded_is_owned_up_to_once(bot):
    async def story():
        asked = bot.send(PAT, text="help")
        await bot.replies(PAT, 1)
        for _ in range(3):
            bot.ctx.crew.events.record(events.OrderFailed(origin=asked.origin, cause="No such order."))
        _, untold = await bot.replies(PAT, 2)
        assert "failed to put it into words" in untold.headline

    bot.play(story)


def test_what_waited_in_the_inbox_is_not_run_once_its_sender_has_lost_access(bot):
    async def story():
        bot.send(PAT, text="/mute", sender="1")
        later = bot.send(PAT, text="/unmute")
        assert [(reply.origin, reply.headline) for reply in await bot.replies(PAT, 1)] == [
            (later.origin, "Pings were on already.")
        ]

    bot.play(story)
