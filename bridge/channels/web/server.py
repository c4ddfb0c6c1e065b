"""Runs uvicorn as one task of the service's loop. Cancelling the task ends it at once, open streams included."""

import asyncio
import contextlib
import socket
from collections.abc import Iterator

import uvicorn
from starlette.types import Receive, Scope, Send

from bridge.channels.voice_notes import VoiceNotes
from bridge.channels.web.app import make_app
from bridge.channels.web.chat import WebChat
from bridge.channels.web.site import Site
from bridge.conversation.conversation import Conversation


class _Guest(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    async def main_loop(self) -> None:
        """uvicorn's own wakes ten times a second."""
        await asyncio.Event().wait()

    async def hang_up(self) -> None:
        for server in self.servers if self.started else ():
            server.close()
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await asyncio.sleep(0)
        for task in self.server_state.tasks:
            task.cancel()
        await asyncio.gather(*self.server_state.tasks, return_exceptions=True)


async def serve_http(
    listener: socket.socket, conversation: Conversation, chat: WebChat, voice_notes: VoiceNotes
) -> None:
    site = Site(conversation, chat, voice_notes)
    app = make_app(site)

    async def handle(scope: Scope, receive: Receive, send: Send) -> None:
        # uvicorn would log a traceback for each request that the service's end cuts off.
        with contextlib.suppress(asyncio.CancelledError):
            await app(scope, receive, send)

    config = uvicorn.Config(
        handle, http="h11", ws="none", lifespan="off", log_config=None, access_log=False, proxy_headers=False
    )
    server = _Guest(config)
    site.recordings.sweep()
    with site.changes.following():
        try:
            await server.serve([listener])
        finally:
            await server.hang_up()
