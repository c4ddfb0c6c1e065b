"""Takes each chat's messages in the order sent. Taps, and commands that only read, go ahead of whatever waits."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bridge.conversation.context import Context
from bridge.conversation.follow_ups import world_with_speaker
from bridge.conversation.offers import offer_to_send
from bridge.conversation.priming import Priming
from bridge.conversation.routing import only_reads, only_tells_elsewhere, read, respond
from bridge.conversation.running import BROKEN, answer_with, is_behind, is_behind_a_read, run_pending
from bridge.conversation.speech_input import SpeechInput
from bridge.conversation.uploads import save_files
from bridge.messages.chat import Chat
from bridge.messages.message import Kind, Message
from bridge.messages.reply import Reply
from bridge.speech.errors import SpeechError
from core import events
from core.background import Background
from core.events import Event
from core.origins import is_watched_elsewhere
from core.store.failures import is_store_failure, is_unwritable
from intents import Reading, understand, yes_or_no

log = logging.getLogger(__name__)
MOST_TRANSCRIPTIONS = 3
SENDING_SECONDS = 3
# Most looks at a host are over sooner than this, so what follows one need not go ahead and miss its effect.
QUICK_READ_SECONDS = 0.25
_STILL_LOADING = Reply(
    "The speech model is still loading. I'll listen to that as soon as it's ready; typing works now."
)
_LATE_PIECE = Reply("That looks like the rest of your long message, which went on without it.")
_NO_ROOM = Reply("The disk has no room for that, so it was not sent on.", "Free some space, and send it again.")
_UNTOLD = Reply("I had news for you, and failed to put it into words. Ask for the status.", BROKEN.detail)
# What blocks an agent is told whoever started it, and any agent may need a topic.
_ALWAYS_TOLD = (events.RequestEvent, events.AgentWaiting, events.AgentStarting, events.AgentReady)


class Conversation:
    def __init__(self, ctx: Context, speech_input: SpeechInput, background: Background) -> None:
        self.ctx = ctx
        self.background = background
        self._speech_input = speech_input
        self._priming = Priming(ctx.crew.machines, background)
        self._awaiting_model: set[int] = set()

    def open(self) -> None:
        self.ctx.crew.events.subscribe(self._on_event)
        self._speech_input.subscribe(self._resume_all_chats)
        self._resume_all_chats()
        self.background.kick("pending", self._watch_for_pending)

    def receive(self, message: Message, key: str | None = None) -> Message | None:
        """The message is on disk when this returns. None for one that has come before."""
        stored = self.ctx.inbox.add(message, key)
        if stored:
            if stored.spoken:
                self._speech_input.expect_note()
            if stored.kind is Kind.TAP or self.ctx.inbox.unhandled(stored.chat, limit=1)[0].spoken:
                self.background.spawn(self._take_out_of_turn(stored))
            self._kick(stored.chat.conversation)
        return stored

    async def until_answered(self, message: Message, seconds: float) -> bool:
        ctx, deadline = self.ctx, time.monotonic() + seconds
        finished = await ctx.inbox.changed.until(lambda: ctx.inbox.is_finished(message), seconds)
        while finished and ctx.crew.is_answer_due(message.origin):
            if time.monotonic() > deadline:
                return False
            await ctx.roster.changed.wait(0.05)
        return finished

    async def _watch_for_pending(self) -> None:
        while True:
            for message in self.ctx.inbox.with_pending():
                work = partial(run_pending, replace(self.ctx, cause=message))
                self.background.kick(("pending", message.id), work)
            await self.ctx.inbox.changed.wait(None)

    def _resume_all_chats(self) -> None:
        for chat in self.ctx.inbox.conversations_with_unhandled():
            self._kick(chat)

    def _kick(self, chat: Chat) -> None:
        self.background.kick(("chat", chat), lambda: self._work_through(chat))

    async def _take_out_of_turn(self, message: Message) -> None:
        await self.ctx.crew.refresh_projects()
        if message.kind is Kind.TAP or self._may_go_ahead(message):
            self._handle([message], respond)

    def _may_go_ahead(self, message: Message) -> bool:
        ctx = replace(self.ctx, cause=message)
        if message.kind is not Kind.WORDS or message.spoken or message.file or ctx.features.may_continue(message):
            return False
        if ctx.features.is_late_piece(message) or not ctx.notifier.audience.allows(message.sender):
            return False
        reading, is_next = read(ctx), [one.id for one in ctx.inbox.unhandled(message.chat, limit=1)] == [message.id]
        return only_reads(ctx, reading) or (is_next and only_tells_elsewhere(ctx, reading))

    async def _work_through(self, chat: Chat) -> None:
        while message := self._next_in_turn(chat):
            pieces = [message]
            try:
                await self._until_earlier_ones_have_acted(message)
                await self._until_replied_to_is_known(message)
                if not self.ctx.inbox.is_finished(message):
                    pieces = await self.ctx.notifier.features(chat).gather(message)
                    await self._take(pieces)
            except Exception as error:
                if is_store_failure(error):
                    raise
                log.exception("A message could not be taken")
                self._refuse(pieces, _NO_ROOM if is_unwritable(error) else BROKEN)
            await asyncio.sleep(0)

    async def _take(self, pieces: list[Message]) -> None:
        ctx, first = self.ctx, pieces[0]
        features = ctx.notifier.features(first.chat)
        await ctx.crew.refresh_projects()
        if not ctx.notifier.audience.allows(first.sender):
            for piece in pieces:
                ctx.inbox.finish(piece)
        elif first.spoken and first.heard is None:
            await self._listen(first)
        else:
            local = ctx.crew.machines.local
            whole = await save_files(features.join(pieces), pieces, features.download, local.host, local.uploads)
            reading = await self._read(whole)
            self._handle(pieces, partial(_respond_unless_cut_off, reading=reading), whole)

    async def _read(self, message: Message) -> Reading | None:
        """The sentence encoder is slow to wake, so it is spared whatever is plain or is an answer."""
        ctx = replace(self.ctx, cause=message)
        if message.kind is not Kind.WORDS or message.saved:
            return None
        reading = read(ctx)
        is_an_answer = message.replied_to or message.chat.agent_id or yes_or_no(message.text) is not None
        if is_an_answer or not reading.needs_encoder:
            return reading
        world = world_with_speaker(ctx)
        return await asyncio.to_thread(understand, message.text, world, spoken=message.spoken, encode=ctx.crew.encoder)

    async def _until_earlier_ones_have_acted(self, message: Message) -> None:
        """Its words are read only then, since they may name an agent that is not there yet."""
        inbox, looked_at = self.ctx.inbox, 0
        await inbox.changed.until(lambda: not is_behind_a_read(self.ctx, message.chat), QUICK_READ_SECONDS)
        while is_behind(self.ctx, message.chat):
            waiting = [other for other in inbox.unhandled(message.chat) if other.id > looked_at]
            for other in waiting:
                looked_at = other.id
                await self.ctx.crew.refresh_projects()
                if self._may_go_ahead(other):
                    self._handle([other], respond)
            if not waiting:
                await inbox.changed.wait(None)

    async def _until_replied_to_is_known(self, message: Message) -> None:
        """A reply can come in before the channel has said what number it gave the entry that is replied to."""
        if message.replied_to:
            is_known = partial(self.ctx.outbox.shown_as, message.chat, message.replied_to)
            await self.ctx.outbox.wait_while_sending(SENDING_SECONDS, unless=is_known)

    def _refuse(self, pieces: list[Message], refusal: Reply) -> None:
        self._handle(pieces, lambda ctx: refusal)

    def _next_in_turn(self, chat: Chat) -> Message | None:
        passed_over = self._awaiting_model if self._speech_input.is_loading else set()
        waiting = self.ctx.inbox.unhandled(chat, limit=len(passed_over) + 1)
        return next((message for message in waiting if message.id not in passed_over), None)

    async def _listen(self, message: Message) -> None:
        # A note that has waited for one load takes its outcome. Another try could keep it waiting for ever.
        if message.id not in self._awaiting_model and not await self._speech_input.ready_soon():
            self._awaiting_model.add(message.id)
            self.ctx.outbox.add(message.reply_to, replace(_STILL_LOADING, origin=message.origin))
            return None
        self._awaiting_model.discard(message.id)
        try:
            heard, reading = await self._hear(message)
        except SpeechError as error:
            return self._refuse([message], Reply(str(error)))
        text = f"{message.text}\n{heard}" if message.text else heard
        transcribed = replace(message, text=text, heard=heard)
        whole: Reading | None = reading if text == heard else None
        # Together, or a restart would act on the transcript without the doubts that came with it.
        with self.ctx.crew.store.transaction():
            self.ctx.inbox.rewrite(transcribed)
            return self._handle([transcribed], partial(respond, reading=whole))

    async def _hear(self, message: Message) -> tuple[str, Reading]:
        """Tries are counted, since a recording that brings the service down would do so at every start."""
        if message.listenings >= MOST_TRANSCRIPTIONS:
            raise SpeechError("I was stopped each time I listened to that recording. Send it again, or type it.")
        self.ctx.inbox.rewrite(replace(message, listenings=message.listenings + 1))
        ctx = replace(self.ctx, cause=message)
        names_for = self._priming.for_note(ctx)
        return await self._speech_input.hear(message, ctx.features.download, world_with_speaker(ctx), names_for)

    def _handle(
        self, pieces: list[Message], decide: Callable[[Context], Reply | None], whole: Message | None = None
    ) -> None:
        """A message's completion, its effect and its reply commit together, or not at all."""
        ctx = replace(self.ctx, cause=whole or pieces[0])
        with ctx.crew.store.transaction():
            if not ctx.inbox.finish(pieces[0]):
                return
            for piece in pieces[1:]:
                ctx.inbox.finish(piece)
            answer_with(ctx, partial(decide, ctx))

    def _on_event(self, event: Event) -> None:
        if is_watched_elsewhere(event.origin) and not isinstance(event, _ALWAYS_TOLD):
            return
        for kind, handler in self.ctx.handlers.events:
            if not isinstance(event, kind):
                continue
            ctx = replace(self.ctx, cause=self.ctx.inbox.of_origin(event.origin))
            try:
                with ctx.crew.store.transaction():
                    handler(ctx, event)
            except Exception as error:
                if is_store_failure(error):
                    raise
                log.exception("%s could not be told", event.kind)
                ctx.answer(replace(_UNTOLD, card=f"untold:{event.kind}:{event.origin}"))


def _respond_unless_cut_off(ctx: Context, reading: Reading | None) -> Reply | None:
    return offer_to_send(ctx, _LATE_PIECE) if ctx.features.is_late_piece(ctx.message) else respond(ctx, reading)
