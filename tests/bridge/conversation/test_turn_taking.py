"""The order in which messages are taken while the speech model, here a stand-in, is slow."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from bridge.assembly import make_context
from bridge.conversation import speech_input
from bridge.conversation.conversation import MOST_LISTENINGS, Conversation
from bridge.messages.message import Message
from bridge.messages.outbox import Form
from bridge.settings import Settings
from bridge.speech import understanding
from bridge.speech.errors import ModelUnavailable
from core import events
from core.background import Background
from core.errors import CrewError
from core.store import Store
from intents import Intent, understand

PAT, SAM = "telegram:1", "telegram:2"


class Bench:
    """A recording holds its own transcript."""

    def __init__(self, store, settings, threads):
        self.gate = threading.Event()
        ctx = make_context(settings.model_copy(update={"voice_replies": "never"}), store, Background())
        self.ctx = ctx
        self.background, self.outbox = ctx.background, ctx.outbox
        self.speech_input = speech_input.SpeechInput(settings, threads)
        self.speech_input._load = object
        self.speech_input.download_with("telegram", lambda words, path: asyncio.to_thread(path.write_text, words))
        self.conversation = Conversation(ctx, self.speech_input)

    def hear(self, transcriber, path, world):
        words = path.read_text()
        if words == "a long dictation":
            self.gate.wait()
        return words, understand(words, world, spoken=True)

    def send(self, chat, **content):
        return self.conversation.receive(Message(chat, time.time(), **content))

    async def replies(self, chat, count):
        async with asyncio.timeout(30):
            while len(entries := self.outbox.where("chat = ? ORDER BY id", chat)) < count:
                await asyncio.sleep(0.01)
        assert all(entry.form is Form.MESSAGE for entry in entries)
        return [entry.reply for entry in entries]

    def play(self, story):
        async def run():
            self.conversation.open()
            try:
                await story()
            finally:
                self.gate.set()
                await self.background.close()

        asyncio.run(run())


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.setenv("CREWCALL_HOME", str(tmp_path))
    with closing(Store(tmp_path / "crewcall.db")) as store, ThreadPoolExecutor(3) as threads:
        bench = Bench(store, Settings(), threads)
        monkeypatch.setattr(understanding, "understand_audio", bench.hear)
        yield bench


def test_a_long_dictation_holds_up_only_what_its_own_chat_sent_after_it(bench):
    async def story():
        sent = [bench.send(PAT, audio="a long dictation"), bench.send(PAT, text="/start"), bench.send(PAT, text="help")]
        bench.send(SAM, audio="help")
        assert (await bench.replies(SAM, 1))[0].heard == "help"
        bench.gate.set()
        assert [reply.origin for reply in await bench.replies(PAT, 3)] == [sent[at].origin for at in (2, 0, 1)]

    bench.play(story)


def test_notes_wait_in_order_for_a_slow_download_while_typing_goes_on(bench, monkeypatch):
    monkeypatch.setattr(speech_input, "MODEL_WAIT_SECONDS", 0.05)
    bench.speech_input._load = bench.gate.wait

    async def story():
        bench.send(PAT, audio="help")
        bench.send(PAT, audio="projects")
        bench.send(PAT, text="/start")
        first, second, greeting = await bench.replies(PAT, 3)
        assert "still loading" in first.headline
        assert "still loading" in second.headline
        assert greeting.headline.startswith("Hello")
        bench.gate.set()
        assert [reply.heard for reply in (await bench.replies(PAT, 5))[3:]] == ["help", "projects"]

    bench.play(story)


def test_a_download_that_fails_slowly_is_reported_and_tried_again_for_the_next_note(bench, monkeypatch):
    def fail_slowly():
        bench.gate.wait()
        bench.gate.clear()
        raise ModelUnavailable("No network.")

    monkeypatch.setattr(speech_input, "MODEL_WAIT_SECONDS", 0.05)
    bench.speech_input._load = fail_slowly

    async def story():
        bench.send(PAT, audio="help")
        await bench.replies(PAT, 1)
        bench.gate.set()
        assert (await bench.replies(PAT, 2))[1].headline == "No network."
        monkeypatch.setattr(speech_input, "MODEL_WAIT_SECONDS", 30)
        bench.speech_input._load = object
        bench.send(PAT, audio="help")
        assert (await bench.replies(PAT, 3))[2].heard == "help"

    bench.play(story)


def test_a_recording_that_was_in_hand_at_every_crash_is_given_up(bench):
    async def story():
        bench.send(PAT, audio="help", listenings=MOST_LISTENINGS)
        assert "Send it again" in (await bench.replies(PAT, 1))[0].headline

    bench.play(story)


@pytest.mark.parametrize(("error", "said"), [(CrewError("No room."), "No room."), (KeyError(), "failed on my side")])
def test_a_slow_commands_last_step_that_fails_is_answered_and_holds_up_nothing(bench, error, said):
    def step():
        raise error

    async def act(ctx, command):
        return step

    actions = bench.ctx.handlers.actions
    actions[Intent.ADOPT] = replace(actions[Intent.ADOPT], act=act)

    async def story():
        bench.send(PAT, text="/adopt")
        bench.send(PAT, text="/mute")
        failed, later = await bench.replies(PAT, 2)
        assert said in failed.headline
        assert "quiet" in later.headline

    bench.play(story)


def test_news_that_cannot_be_worded_is_owned_up_to_once(bench):
    async def story():
        asked = bench.send(PAT, text="help")
        await bench.replies(PAT, 1)
        for _ in range(3):
            bench.ctx.crew.events.record(events.OrderFailed(origin=asked.origin, cause="No such order."))
        _, untold = await bench.replies(PAT, 2)
        assert "failed to put it into words" in untold.headline

    bench.play(story)


def test_what_waited_in_the_inbox_is_not_run_once_its_sender_has_lost_access(bench):
    async def story():
        bench.send(PAT, text="/mute", sender="1")
        later = bench.send(PAT, text="/unmute")
        assert [(reply.origin, reply.headline) for reply in await bench.replies(PAT, 1)] == [
            (later.origin, "Pings were on already.")
        ]

    bench.play(story)
