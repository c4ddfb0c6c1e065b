"""The terminal as a channel: `crewcall say` over a Unix socket, and the prompt inside `crewcall run`."""

import asyncio
import json
import os
import socket
import sqlite3
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from bridge.channels.channel import Channel
from bridge.channels.plain_text import NO_REPLY_YET, as_text, printable, relay_replies
from bridge.channels.terminal.subcommands import Send, TeammateRequest, find_pane, run_teammate
from bridge.conversation.conversation import Conversation
from bridge.home import control_socket
from bridge.messages.chat import Chat
from bridge.messages.features import Features
from bridge.messages.message import Message
from bridge.messages.outbox import OutboxEntry

TERMINAL = Chat("terminal")
LARGEST_REQUEST = 2_000_000


class TerminalFeatures(Features):
    can_edit = False
    keeps_history = False
    is_read_by_programs = True
    news_chat = TERMINAL


class TerminalChannel(Channel):
    name = TERMINAL.channel
    features = TerminalFeatures()

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._home = conversation.ctx.settings.home
        self._outbox = conversation.ctx.outbox
        self._server: asyncio.Server | None = None
        self._outbox.subscribe(self._settle)

    async def run(self) -> None:
        path = control_socket(self._home)
        path.unlink(missing_ok=True)
        listener = socket.socket(socket.AF_UNIX)
        listener.bind(os.fspath(path))
        path.chmod(0o600)
        self._server = await asyncio.start_unix_server(self._serve, sock=listener, limit=LARGEST_REQUEST)
        await super().run()

    def close(self) -> None:
        if self._server:
            self._server.close()
            control_socket(self._home).unlink(missing_ok=True)

    def say(self, text: str, audio: str | None = None) -> Message:
        message = self._conversation.receive(Message(TERMINAL, time.time(), text=text, audio=audio))
        assert message is not None, "only a message with a key can be a repeat"
        return message

    def reading(self, write: Callable[[str], None]) -> AbstractContextManager[None]:
        """Everything that is said in the terminal's chat meanwhile is written."""
        return self._outbox.subscribed(partial(self._show, write))

    def _show(self, write: Callable[[str], None], entry: OutboxEntry) -> None:
        # A terminal cannot edit. Of the changes to a message, only an answer that has grown is printed again.
        if entry.chat == TERMINAL and (entry.revision == 0 or entry.reply.turn_id):
            write(as_text(entry.reply, self._home))

    def _settle(self, entry: OutboxEntry) -> None:
        if entry.chat == TERMINAL:
            self._outbox.settle(entry)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        ctx = self._conversation.ctx

        def send(**line: str) -> None:
            if not writer.is_closing():
                writer.write(json.dumps(line).encode() + b"\n")

        def send_clean(**line: str) -> None:
            send(**{kind: printable(ctx.notifier.redactor.clean(text)) for kind, text in line.items()})

        try:
            if request := await reader.readline():
                fields = json.loads(request)
                if teammate := fields.get("teammate"):
                    await run_teammate(ctx.crew, TeammateRequest.model_validate(teammate), reader, send_clean)
                elif pane := fields.get("desk"):
                    await find_pane(ctx.crew, ctx.settings.ssh_command, pane, send)
                else:
                    await self._converse(str(fields.get("text", "")), fields.get("audio"), send)
        except (ValueError, AttributeError):
            send(error=f"A message is one line of JSON, of at most {LARGEST_REQUEST:,} bytes.")
        except sqlite3.Error as error:
            send(error=f"The message could not be stored: {error}. Check the disk, and send it again.")
        except (ConnectionError, asyncio.CancelledError):
            pass  # One side is leaving. asyncio would log a traceback for a handler that ends this way.
        finally:
            writer.close()

    async def _converse(self, text: str, audio: str | None, send: Send) -> None:
        show = partial(self._show, lambda words: send(reply=words))
        if await relay_replies(self._conversation, self.say(text, audio), show):
            send(done="")
        else:
            send(error=NO_REPLY_YET)
