"""The web as a channel. Kept light: FastAPI is imported in the background, while the rest of the service starts."""

import asyncio
import contextlib
import importlib
import logging
import os
import socket
from dataclasses import dataclass

from bridge.channels.channel import Channel
from bridge.channels.voice_notes import VoiceNotes
from bridge.channels.web.chat import WEB, WebChat, WebFeatures
from bridge.channels.web.sign_in import CODE_MINUTES, address_file, new_link
from bridge.conversation.conversation import Conversation
from core.files import write_atomically

log = logging.getLogger(__name__)
LOOPBACK = "127.0.0.1"


@dataclass
class WebChannel(Channel):
    conversation: Conversation
    voice_notes: VoiceNotes
    shows_link: bool
    name = WEB.channel

    def __post_init__(self) -> None:
        self.features = WebFeatures(self.conversation.ctx.outbox)

    def open(self) -> None:
        ctx = self.conversation.ctx
        home, chat = ctx.settings.home, WebChat(ctx.outbox, ctx.announce)
        chat.open(ctx.crew.events)
        address_file(home).unlink(missing_ok=True)
        if not ctx.settings.http or (listener := _listen(ctx.settings.port)) is None:
            return
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        write_atomically(address_file(home), address)
        self.conversation.background.spawn(self._serve(listener, chat))
        if self.shows_link:
            with contextlib.suppress(OSError):
                print(f"Dashboard: {new_link(home, address)}")
                validity = f"The link works once, within {CODE_MINUTES} minutes. `crewcall dashboard` gives another."
                print(validity, flush=True)

    async def _serve(self, listener: socket.socket, chat: WebChat) -> None:
        with listener:
            await asyncio.to_thread(importlib.import_module, "bridge.channels.web.server")
            from bridge.channels.web.server import serve_http
            from bridge.channels.web.site import Site

            await serve_http(listener, Site(self.conversation, chat, self.voice_notes))


def _listen(port: int) -> socket.socket | None:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        log.warning(
            "The dashboard and the HTTP API are off, since port %d cannot be used: %s. Set CREWCALL_PORT to another.",
            *(port, os.strerror(error.errno or 0).lower()),
        )
        return None
    # asyncio sets this only on sockets of its own making. Without it, each body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
