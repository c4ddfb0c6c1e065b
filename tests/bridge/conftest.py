import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from dataclasses import replace
from types import SimpleNamespace

import pytest

from bridge.assembly import make_context
from bridge.channels.telegram.features import TelegramFeatures
from bridge.channels.telegram.topics import Topics
from bridge.conversation import speech_input
from bridge.conversation.conversation import Conversation
from bridge.messages.inbox import Inbox
from bridge.messages.message import Message
from bridge.messages.outbox import Form
from bridge.settings import Settings
from core.background import Background
from core.store import Store
from intents import understand


class Recordings(TelegramFeatures):
    async def download(self, file, target):
        target.write_text(file)
        return target


class OfflineBot:
    """The real conversation, with no channel and no agents. A recording holds its own transcript."""

    def __init__(self, store, settings, threads):
        self.gate = threading.Event()
        self.background = Background()
        ctx = make_context(settings.model_copy(update={"voice_replies": "never"}), store, self.background)
        self.ctx = ctx
        self.outbox = ctx.outbox
        self.worker = SimpleNamespace(load_whisper=object, in_use=nullcontext)
        self.speech_input = speech_input.SpeechInput(self.worker, threads)
        ctx.notifier.features_by_channel["telegram"] = Recordings(None, ctx.inbox, ctx.outbox, Topics(store))
        self.conversation = Conversation(ctx, self.speech_input, self.background)

    def restart(self):
        """The store and the handlers stay."""
        self.ctx = replace(self.ctx, inbox=Inbox(self.ctx.crew.store))
        self.conversation = Conversation(self.ctx, self.speech_input, self.background)

    def hear(self, transcriber, path, world, names_for):
        words = path.read_text()
        if words == "a long dictation":
            self.gate.wait()
        return words, understand(words, world, spoken=True)

    def send(self, chat, **content):
        return self.conversation.receive(Message(chat, time.time(), **content))

    async def replies(self, chat, count):
        async with asyncio.timeout(30):
            while len(entries := self.outbox.latest(chat, 100)) < count:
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
def bot(tmp_path, monkeypatch):
    monkeypatch.setenv("CREWCALL_HOME", str(tmp_path))
    with closing(Store(tmp_path / "crewcall.db")) as store, ThreadPoolExecutor(3) as threads:
        bot = OfflineBot(store, Settings(), threads)
        monkeypatch.setattr(speech_input, "understand_audio", bot.hear)
        yield bot
