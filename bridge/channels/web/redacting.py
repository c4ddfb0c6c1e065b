"""Takes secrets out of every JSON body, so that no route has to remember to."""

import asyncio
import json
from http import HTTPStatus

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bridge.redaction import Redactor

LARGE_BODY = 100_000


def clean_json(redactor: Redactor, value: object) -> str:
    """String by string: once encoded, a secret may be spelt with escapes."""

    def clean(part: object) -> object:
        if isinstance(part, dict):
            return {name: clean(inner) for name, inner in part.items()}
        if isinstance(part, list):
            # A large plan's lists hold a million ids between them.
            is_clean = set(map(type, part)) == {str} and redactor.clean(joined := "\n".join(part)) == joined
            return part if is_clean else list(map(clean, part))
        return redactor.clean(part) if isinstance(part, str) else part

    return json.dumps(clean(value))


class Redacting:
    def __init__(self, app: ASGIApp, redactor: Redactor) -> None:
        self._app = app
        self._redactor = redactor

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        held: list[Message] = []

        async def send_clean(message: Message) -> None:
            has_body = message["type"] == "http.response.start" and message["status"] != HTTPStatus.NO_CONTENT
            headers = MutableHeaders(scope=message) if has_body else MutableHeaders()
            # A stream has no length, and cleans each of its pieces itself.
            if headers.get("content-type") == "application/json" and "content-length" in headers:
                held.append(message)
            elif held:
                start, body = held.pop(), message["body"]
                body = await asyncio.to_thread(self._clean, body) if len(body) > LARGE_BODY else self._clean(body)
                MutableHeaders(scope=start)["content-length"] = str(len(body))
                await send(start)
                await send({**message, "body": body})
            else:
                await send(message)

        await self._app(scope, receive, send_clean)

    def _clean(self, body: bytes) -> bytes:
        return clean_json(self._redactor, json.loads(body)).encode()
