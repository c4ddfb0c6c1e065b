"""Runs the assembled service with its channels."""

import asyncio
import contextlib
import fcntl
import logging
import os
import signal
import sqlite3
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from bridge.assembly import make_context, remote_channels
from bridge.channels.channel import Channel
from bridge.channels.terminal.channel import TerminalChannel
from bridge.channels.web.sign_in import with_api_token
from bridge.conversation.conversation import Conversation
from bridge.conversation.speech_input import SpeechInput
from bridge.home import database_path
from bridge.keep_awake import StayingAwake
from bridge.later.deferrals import Deferrals
from bridge.logs import start_logging
from bridge.messages.inbox import Inbox
from bridge.messages.outbox import Outbox
from bridge.redaction import Redactor
from bridge.schedule.scheduler import Scheduler
from bridge.schedule.store_watch import StoreWatch
from bridge.settings import Settings
from bridge.setup.doctor import missing_tools
from bridge.speech.errors import SpeechError
from bridge.speech.worker import SpeechWorker
from core.background import Background
from core.crew import Crew
from core.errors import CrewError
from core.hosts.environment import holds_secret
from core.store import Store
from core.store.backup import is_damaged
from core.store.failures import is_damage
from core.store.rebuild import rebuild

log = logging.getLogger(__name__)
LISTENING_THREADS = 3
LANDING_SECONDS = 2
REPAIRS = (*Crew.REPAIRS, *Inbox.REPAIRS, *Outbox.REPAIRS, *Deferrals.REPAIRS)
Prompt = Callable[[TerminalChannel], Awaitable[None]]


class AlreadyRunning(CrewError):
    pass


async def serve(settings: Settings, prompt: Prompt | None = None) -> None:
    """Runs until SIGTERM, SIGINT or SIGHUP, or until the prompt returns. Agents are left running."""
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    database = database_path(settings.home)
    with _sole_instance(settings.home):
        if is_damaged(database):
            rebuild(database, REPAIRS)
        while True:
            try:
                return await _serve_from(database, settings, prompt)
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
            rebuild(database, REPAIRS)


async def _serve_from(database: Path, settings: Settings, prompt: Prompt | None) -> None:
    with contextlib.closing(Store(database)) as store:
        settings = with_api_token(settings)
        start_logging(settings.home, Redactor(settings.secrets), settings.zone, quiet=prompt is not None)
        background = Background()
        ctx = make_context(settings, store, background)
        _forget_secrets(settings)
        speech = SpeechWorker(settings.whisper_model, settings.language, settings.voice, settings.speech_idle_seconds)
        crew, speech_input = ctx.crew, SpeechInput(speech, ThreadPoolExecutor(LISTENING_THREADS))
        conversation = Conversation(ctx, speech_input, background)
        terminal = TerminalChannel(conversation)
        channels = [terminal, *remote_channels(conversation, speech, has_prompt=prompt is not None)]
        ctx.notifier.features_by_channel.update({channel.name: channel.features for channel in channels})
        signalled = _signalled()
        scheduler = Scheduler(
            ctx, background, can_reach_person=lambda: all(channel.is_connected for channel in channels)
        )
        store_watch = StoreWatch(store, background, ctx.announce, partial(_alarm, channels))
        awake = StayingAwake(crew, background)
        try:
            store_watch.open()
            conversation.open()
            scheduler.open()
            for channel in channels:
                channel.open()
            await crew.open()
            if settings.keep_awake:
                awake.open()
            # In a terminal, the first run has said it.
            if prompt is None:
                background.spawn(_warn_of_missing_tools(settings))
            if settings.preload_speech:
                background.spawn(_preload(speech_input, speech, channels, settings))
            log.info("crewcall %s is running, with its data in %s", crew.updates.version, settings.home)
            lasting = [*(channel.run() for channel in channels), store_watch.until_damaged(), signalled]
            await _until_one_ends([*lasting, prompt(terminal)] if prompt else lasting)
            # A reply that is cut off has to be sent again at the next start, perhaps as a repeat.
            await ctx.outbox.wait_while_sending(LANDING_SECONDS)
        finally:
            for channel in channels:
                channel.close()
            scheduler.close()
            crew.close()
            await background.close()
            await crew.machines.close()
            speech.close()
            awake.close()


async def _alarm(channels: list[Channel], text: str) -> bool:
    return any(await asyncio.gather(*(channel.alarm(text) for channel in channels)))


async def _warn_of_missing_tools(settings: Settings) -> None:
    for missing in await missing_tools(settings):
        log.warning("%s", missing)


async def _preload(
    speech_input: SpeechInput, speech: SpeechWorker, channels: list[Channel], settings: Settings
) -> None:
    """After the token has been tried, so that a start with a refused one downloads nothing."""
    for channel in channels:
        await channel.until_tried()
    # What fails here is tried again, and reported, when it is needed.
    with contextlib.suppress(SpeechError):
        await asyncio.shield(speech_input.load())
        if settings.voice_replies != "never":
            await asyncio.to_thread(speech.load_voice)


def _signalled() -> Awaitable[object]:
    received = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN or number is not signal.SIGHUP:
            asyncio.get_running_loop().add_signal_handler(number, received.set)
    return received.wait()


async def _until_one_ends(lasting: list[Awaitable[object]]) -> None:
    done, rest = await asyncio.wait(map(asyncio.ensure_future, lasting), return_when=asyncio.FIRST_COMPLETED)
    for task in rest:
        task.cancel()
    await asyncio.gather(*rest, return_exceptions=True)
    for task in done:
        task.result()


def _forget_secrets(settings: Settings) -> None:
    """libtmux starts tmux with this process's environment, and an agent can read its server's."""
    for name, value in list(os.environ.items()):
        if value in settings.secrets or holds_secret(value, settings.secrets):
            del os.environ[name]


@contextlib.contextmanager
def _sole_instance(home: Path) -> Iterator[None]:
    with (home / "service.lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise AlreadyRunning(
                f"crewcall is already running with its data in {home}.", "Talk to it with `crewcall say`, or stop it."
            ) from None
        yield
