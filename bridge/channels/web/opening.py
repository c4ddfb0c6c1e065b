"""Takes the port and prints the link. Kept light: FastAPI is imported afterwards, while the rest starts."""

import asyncio
import contextlib
import importlib
import logging
import os
import socket

from bridge.channels.web.chat import WEB, WebChat
from bridge.channels.web.recordings import fetch_recording
from bridge.channels.web.sign_in import CODE_MINUTES, address_file, new_link
from bridge.conversation.context import Context
from bridge.conversation.conversation import Conversation
from bridge.conversation.speech_input import SpeechInput
from bridge.messages.dispatch import Dispatch
from core.files import write_atomically

log = logging.getLogger(__name__)
LOOPBACK = "127.0.0.1"


def open_web(
    ctx: Context, conversation: Conversation, dispatch: Dispatch, speech_input: SpeechInput, *, show_link: bool
) -> None:
    settings, chat = ctx.settings, WebChat(ctx, dispatch)
    chat.open()
    speech_input.download_with(WEB, fetch_recording)
    address_file(settings.home).unlink(missing_ok=True)
    if not settings.http or (listener := _listen(settings.port)) is None:
        return
    address = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
    write_atomically(address_file(settings.home), address)
    ctx.background.spawn(_serve(listener, ctx, conversation, chat))
    if not show_link:
        return
    with contextlib.suppress(OSError):
        print(f"Dashboard: {new_link(settings.home, address)}")
        print(f"The link works once, within {CODE_MINUTES} minutes. `crewcall dashboard` gives another.", flush=True)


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


async def _serve(listener: socket.socket, ctx: Context, conversation: Conversation, chat: WebChat) -> None:
    with listener:
        await asyncio.to_thread(importlib.import_module, "bridge.channels.web.server")
        from bridge.channels.web.server import serve_http

        await serve_http(listener, ctx, conversation, chat)
