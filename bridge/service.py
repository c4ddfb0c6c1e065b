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

from bridge.assembly import make_context
from bridge.channels.telegram.access import Access
from bridge.channels.telegram.bot import CHANNEL, make_bot
from bridge.channels.telegram.channel import TelegramChannel
from bridge.channels.telegram.lost_taps import LostTaps
from bridge.channels.telegram.sending import Sender
from bridge.channels.telegram.threads import Threads
from bridge.channels.terminal.channel import TerminalChannel
from bridge.channels.voice_notes import VoiceNotes
from bridge.channels.web.api_token import with_api_token
from bridge.channels.web.opening import open_web
from bridge.conversation.conversation import Conversation
from bridge.conversation.speech_input import SpeechInput
from bridge.home import database_path
from bridge.keep_awake import StayingAwake
from bridge.logs import start_logging
from bridge.messages.dispatch import Dispatch
from bridge.messages.inbox import Inbox
from bridge.messages.outbox import Outbox
from bridge.messages.rerouting import Rerouter
from bridge.redaction import Redactor
from bridge.schedule.scheduler import Scheduler
from bridge.schedule.store_watch import StoreWatch
from bridge.settings import Settings
from bridge.setup.doctor import missing_tools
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
REPAIRS = (*Crew.REPAIRS, *Inbox.REPAIRS, *Outbox.REPAIRS)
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
        crew, outbox, access = ctx.crew, ctx.outbox, Access(store, settings.telegram_allowed_users)
        speech_input = SpeechInput(settings, ThreadPoolExecutor(LISTENING_THREADS))
        conversation, dispatch = Conversation(ctx, speech_input), Dispatch(store, outbox)
        terminal = TerminalChannel(settings.home, conversation, outbox, dispatch)
        lasting: list[Awaitable[object]] = [_signalled()]
        telegram: TelegramChannel | None = None
        if settings.telegram_bot_token:
            token = settings.telegram_bot_token.get_secret_value()
            bot = make_bot(token, settings.telegram_api_url, LostTaps(ctx).note_contact)
            voice_notes = VoiceNotes(settings.voice, ThreadPoolExecutor(1))
            threads = Threads(bot, ctx.notifier.topics, partial(_topic_title, crew))
            rerouter = Rerouter(store, outbox, ctx.notifier.audience, ctx.notifier.topics)
            sender = Sender(bot, dispatch, rerouter, background, voice_notes, threads, settings.messages_per_second)
            telegram = TelegramChannel(bot, ctx, conversation, access, dispatch, rerouter, sender)
            speech_input.download_with(CHANNEL, telegram.download)
            lasting.append(telegram.run())
            if not access.users() and prompt is None:
                log.warning("Nobody may use the bot yet. Run `crewcall pair`, or set TELEGRAM_ALLOWED_USERS.")
        if prompt:
            lasting.append(prompt(terminal))
        scheduler = Scheduler(ctx, can_reach_person=lambda: telegram is None or telegram.is_connected)
        store_watch = StoreWatch(ctx, telegram.alarm if telegram else None)
        awake = StayingAwake(crew, background)
        try:
            store_watch.open()
            conversation.open()
            scheduler.open()
            # Its lines would push a pairing code off a small terminal.
            is_pairing = bool(prompt and telegram and not access.users())
            open_web(ctx, conversation, dispatch, speech_input, show_link=not is_pairing)
            await crew.open()
            await terminal.open()
            if settings.keep_awake:
                awake.open()
            # In a terminal, the first run has said it.
            if prompt is None:
                background.spawn(_warn_of_missing_tools(settings))
            if settings.preload_speech:
                background.spawn(_preload(speech_input, telegram))
            log.info("crewcall %s is running, with its data in %s", crew.updates.version, settings.home)
            await _until_one_ends([*lasting, store_watch.until_damaged()])
            await _let_replies_land(outbox)
        finally:
            terminal.close()
            scheduler.close()
            crew.close()
            await background.close()
            awake.close()


def _topic_title(crew: Crew, agent_id: int) -> str:
    agent = crew.agents.roster.get(agent_id)
    return f"{agent.name} · {agent.project}"


async def _warn_of_missing_tools(settings: Settings) -> None:
    for missing in await missing_tools(settings):
        log.warning("%s", missing)


async def _preload(speech_input: SpeechInput, telegram: TelegramChannel | None) -> None:
    """After the token has been tried: the exit over a refused one would otherwise wait for the model's download."""
    if telegram:
        await telegram.tried.wait()
    speech_input.load()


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


async def _let_replies_land(outbox: Outbox) -> None:
    """One that is cut off has to be sent again at the next start, perhaps as a repeat."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(LANDING_SECONDS):
            while outbox.is_any_in_flight():
                await asyncio.sleep(0.02)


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
