"""JSON-RPC over a WebSocket, as Codex's app server speaks it."""

import asyncio
import contextlib
import itertools
import json
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.errors import Refused, ToolUnusable
from core.hosts import Host

if TYPE_CHECKING:
    from websockets.asyncio.client import ClientConnection

Json = dict[str, Any]
CALL_SECONDS = 10
_LARGEST_MESSAGE = 64_000_000


class Unreachable(ToolUnusable):
    def __init__(self) -> None:
        super().__init__("Codex's app server is not answering.", "Try again in a moment.")


class Rpc:
    def __init__(self, socket: "ClientConnection") -> None:
        self._socket = socket
        self._numbers = itertools.count()
        self._replies: dict[str, asyncio.Future[Json | None]] = {}

    async def call(self, method: str, **params: object) -> Json:
        """Refused means that it was not done. After Unreachable, it may have been."""
        reply = self._replies[name := f"crewcall-{next(self._numbers)}"] = asyncio.Future()
        try:
            await self.send(id=name, method=method, params=params)
            answer = await asyncio.wait_for(reply, CALL_SECONDS)
        except TimeoutError:
            raise Unreachable from None
        finally:
            del self._replies[name]
        if answer is None:
            raise Unreachable
        if "error" in answer:
            raise Refused("Codex would not do that.", str(answer["error"].get("message"))[:300])
        return dict(answer["result"] or {})

    async def send(self, **message: object) -> None:
        from websockets.exceptions import ConnectionClosed

        try:
            await asyncio.wait_for(self._socket.send(_whole_characters(message), text=True), CALL_SECONDS)
        except (ConnectionClosed, TimeoutError):
            raise Unreachable from None

    async def receive(self, on_message: Callable[[Json], None]) -> None:
        """Passes on the server's requests and notifications, until it hangs up."""
        try:
            async for frame in self._socket:
                if "method" in (message := json.loads(frame)):
                    on_message(message)
                elif (reply := self._replies.get(message.get("id"))) and not reply.done():
                    reply.set_result(message)
        finally:
            for reply in self._replies.values():
                if not reply.done():
                    reply.set_result(None)


@contextlib.asynccontextmanager
async def connected(host: Host, path: Path) -> AsyncIterator[Rpc]:
    # Imported here, so that a service with no Codex agent never loads it.
    from websockets.asyncio.client import unix_connect
    from websockets.exceptions import WebSocketException

    try:
        # No pings: a laptop that wakes from sleep would take the silence for a dead server.
        async with unix_connect(
            sock=await host.connect(path),
            compression=None,
            ping_interval=None,
            close_timeout=0.2,
            max_size=_LARGEST_MESSAGE,
        ) as socket:
            yield Rpc(socket)
    except (OSError, WebSocketException):
        raise Unreachable from None


def _whole_characters(message: object) -> bytes:
    """The server drops a message that holds half a surrogate pair, and never answers it."""
    return json.dumps(message, ensure_ascii=False).encode(errors="replace")
