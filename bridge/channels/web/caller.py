"""Who is calling. The dashboard has its own chat; a script with the token counts as the terminal."""

import contextlib
import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Path, Request

from bridge.channels.terminal.channel import TERMINAL
from bridge.channels.web.chat import WEB
from bridge.channels.web.failures import AlreadyDone
from bridge.channels.web.site import Site
from bridge.messages.chat import Chat
from bridge.messages.message import Kind, Message

LARGEST_ID = 2**63 - 1


@dataclass(frozen=True)
class Caller:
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


# FastAPI would run a plain function in a thread, and the store belongs to the loop.
async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _caller(request: Request, idempotency_key: Annotated[str | None, Header(max_length=200)] = None) -> Caller:
    chat = TERMINAL if request.state.has_token else WEB
    return Caller(await _site(request), chat, f"http:{idempotency_key or secrets.token_hex(12)}")


TheSite = Annotated[Site, Depends(_site)]
TheCaller = Annotated[Caller, Depends(_caller)]
Id = Annotated[int, Path(ge=0, le=LARGEST_ID)]
