"""What every response has in common: the base of its body, how a failure is told, and that it holds no secret."""

import asyncio
import contextlib
import json
import re
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from http import HTTPStatus

from fastapi import Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, field_validator
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bridge.redaction import Redactor
from bridge.speech.errors import SpeechError
from core import errors
from core.plans.records import UnknownPlan
from core.teammates.records import UnknownTeammate

LARGE_BODY = 100_000


class Body(BaseModel):
    @field_validator("*", mode="before")
    @classmethod
    def _without_half_pairs(cls, value: object) -> object:
        """JSON can carry half of a surrogate pair, and one agent's stray half must not take the page down."""
        return value.encode(errors="replace").decode() if type(value) is str else value


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


class Failure(Body):
    code: str
    message: str


class NoTmuxPane(errors.CrewError):
    pass


class NotNow(errors.CrewError):
    pass


@contextlib.contextmanager
def refusing_for_now() -> Iterator[None]:
    """Gives a code to the refusals that have no class of their own."""
    try:
        yield
    except errors.CrewError as error:
        raise NotNow(error.cause, error.cure) if type(error) is errors.CrewError else error from None


class AlreadyDone(errors.CrewError):
    def __init__(self) -> None:
        super().__init__("A call with that Idempotency-Key was already taken, so I did nothing.")


_STATUSES = (
    (
        (errors.UnknownProject, errors.UnknownHost, errors.UnknownAgent, UnknownPlan, UnknownTeammate),
        HTTPStatus.NOT_FOUND,
    ),
    ((errors.ProjectPathGone, errors.EmptyText), HTTPStatus.UNPROCESSABLE_ENTITY),
    ((errors.GlmStaysHere,), HTTPStatus.CONFLICT),
    ((errors.ToolUnusable, errors.StoreUnusable, errors.OutOfReach, SpeechError), HTTPStatus.SERVICE_UNAVAILABLE),
    ((errors.CrewError,), HTTPStatus.CONFLICT),
)
EXPECTED = (errors.CrewError, errors.OutOfReach, SpeechError, RequestValidationError, HTTPException)


def failure(status: int, code: str, message: str) -> JSONResponse:
    return JSONResponse(Failure(code=code, message=message).model_dump(), status)


async def explain(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        return _invalid(error)
    if isinstance(error, HTTPException):
        response = failure(error.status_code, HTTPStatus(error.status_code).name.lower(), f"{error.detail}.")
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, sqlite3.Error):
        return failure(
            HTTPStatus.SERVICE_UNAVAILABLE, "store_unusable", f"That was not stored: {error}. Check the disk."
        )
    for classes, status in _STATUSES:
        if isinstance(error, classes):
            return failure(status, re.sub(r"\B(?=[A-Z])", "_", type(error).__name__).lower(), str(error))
    return failure(HTTPStatus.INTERNAL_SERVER_ERROR, "broken", "That failed on my side. The cause is in crewcall.log.")


def _invalid(error: RequestValidationError) -> JSONResponse:
    fault = error.errors()[0]
    if fault["loc"][:1] == ("path",):
        return failure(HTTPStatus.NOT_FOUND, "not_found", "Nothing has that id.")
    where = ".".join(map(str, fault["loc"])) or "body"
    return failure(HTTPStatus.UNPROCESSABLE_ENTITY, "invalid_request", f"{where}: {fault['msg']}.")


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
    """Takes secrets out of every JSON body, so that no route has to remember to."""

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


def name_missing_hosts(response: Response, hosts: list[str]) -> None:
    """A body that is a list has no place for them."""
    if hosts:
        response.headers["Crewcall-Missing-Hosts"] = ", ".join(hosts)
