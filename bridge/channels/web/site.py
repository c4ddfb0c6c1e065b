"""What the routes are given: the running service, and who is calling."""

import contextlib
import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import Depends, Header, Path, Request

from bridge.channels.terminal.channel import TERMINAL
from bridge.channels.voice_notes import VoiceNotes
from bridge.channels.web.bodies import AlreadyDone, Body
from bridge.channels.web.chat import WEB, WebChat
from bridge.channels.web.modes import Modes
from bridge.channels.web.sign_in import Credentials
from bridge.conversation.context import Context
from bridge.conversation.conversation import Conversation
from bridge.messages.chat import Chat
from bridge.messages.message import Kind, Message
from bridge.messages.outbox import Outbox
from core.background import Pulse
from core.crew import Crew
from core.errors import UnknownProject
from core.projects import Project

LARGEST_ID = 2**63 - 1


class Site:
    def __init__(self, conversation: Conversation, chat: WebChat, voice_notes: VoiceNotes) -> None:
        self.ctx = ctx = conversation.ctx
        assert ctx.settings.api_token, "the service makes a token before it serves"
        self.crew = ctx.crew
        self.redactor = ctx.notifier.redactor
        self.conversation = conversation
        self.chat = chat
        self.voice_notes = voice_notes
        self.credentials = Credentials(ctx.settings.api_token.get_secret_value(), ctx.crew.store)
        self.changes = Changes()
        self.modes = Modes(self.crew.agents, conversation.background, self.changes.note)
        self.crew.events.subscribe(self.modes.on_event)


class Changes:
    """Tells event streams that there is something new to see."""

    def __init__(self) -> None:
        self._pulse = Pulse()
        self.count = 0

    async def follow(self, crew: Crew, outbox: Outbox) -> None:
        crew.events.subscribe(lambda event: crew.store.after_commit(self.note))
        outbox.subscribe(lambda entry: self.note() if entry.chat == WEB else None)
        # An agent's running tool and its context change with no event.
        while True:
            await crew.agents.roster.changed.wait(None)
            self.note()

    async def wait_beyond(self, count: int, seconds: float) -> bool:
        return await self._pulse.until(lambda: self.count > count, seconds)

    def note(self) -> None:
        self.count += 1
        self._pulse.fire()


@dataclass(frozen=True)
class Caller:
    """The dashboard has its own chat. A script with the token counts as the terminal."""

    site: Site
    chat: Chat
    key: str
    """A call that comes again with the same key is not acted on again."""

    def message(self, text: str = "", kind: Kind = Kind.WORDS, audio: str | None = None) -> Message:
        return Message(self.chat, time.time(), kind, text, ref=self.key, audio=audio)

    @contextlib.contextmanager
    def acting(self) -> Iterator[str]:
        """One transaction, and an origin that brings the outcome's notices back to this caller's chat."""
        inbox = self.site.ctx.inbox
        with self.site.crew.store.transaction():
            if (message := inbox.add(self.message(), self.key)) is None:
                raise AlreadyDone
            inbox.finish(message)
            yield message.origin

    @contextlib.contextmanager
    def speaking(self) -> Iterator[Context]:
        """As `acting`, for the code of a chat's command."""
        with self.acting() as origin:
            yield replace(self.site.ctx, cause=self.site.ctx.inbox.of_origin(origin))

    def require_new(self) -> None:
        """Before a look at a host, which a call that has been carried out would find changed."""
        if self.site.ctx.inbox.keyed(self.key):
            raise AlreadyDone


# FastAPI would run a plain function in a thread, and the store belongs to the loop.
async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _crew(request: Request) -> Crew:
    return (await _site(request)).crew


async def _caller(request: Request, idempotency_key: Annotated[str | None, Header(max_length=200)] = None) -> Caller:
    chat = TERMINAL if request.state.has_token else WEB
    return Caller(await _site(request), chat, f"http:{idempotency_key or secrets.token_hex(12)}")


TheSite = Annotated[Site, Depends(_site)]
TheCrew = Annotated[Crew, Depends(_crew)]
TheCaller = Annotated[Caller, Depends(_caller)]
Id = Annotated[int, Path(ge=0, le=LARGEST_ID)]


class InProject(Body):
    project_id: int | str


async def usable_project(crew: Crew, project_id: int | str) -> Project:
    await crew.refresh_projects()
    number = str(project_id)
    if number.isdecimal() and len(number) < len(str(LARGEST_ID)):
        project = crew.projects.get(int(number))
        # First, because a root's project drops off the list as soon as its folder goes.
        project.require_folder()
        if project in crew.projects.all():
            return project
    raise UnknownProject("There is no such project.")
