"""Stands before every route: Host, Origin, credentials and size, in that order."""

import re
from collections.abc import Iterable
from http import HTTPStatus

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bridge.channels.web.bodies import failure
from bridge.channels.web.routes.pages import OPEN_PATHS, sign_in_page
from bridge.channels.web.sign_in import Credentials

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
LARGEST_UPLOAD = 20 * 1024 * 1024
LARGEST_BODY = 2 * 1024 * 1024
LARGEST_OPEN_BODY = 1024
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = (
    ("content-security-policy", _POLICY),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cache-control", "no-store"),
)


class Guard:
    def __init__(self, app: ASGIApp, credentials: Credentials, other_hosts: Iterable[str]) -> None:
        self._app = app
        self._credentials = credentials
        self._hosts = {*LOOPBACK_NAMES, *other_hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(dict(_HEADERS))
            await send(message)

        request = Request(scope, receive)
        try:
            verdict = self._refusal(request) or await _body_within_limit(request)
        except ClientDisconnect:
            return
        if isinstance(verdict, Response):
            await verdict(scope, receive, send_with_headers)
        else:
            await self._app(scope, _replaying(verdict, receive), send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        headers, path, credentials = request.headers, request.scope["path"], self._credentials
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        name, _, port = host.rpartition(":")
        if (name if port.isdecimal() else host) not in self._hosts:
            return failure(HTTPStatus.FORBIDDEN, "wrong_host", "That host name is not in CREWCALL_ALLOWED_HOSTS.")
        foreign = failure(HTTPStatus.FORBIDDEN, "wrong_origin", "Only the dashboard's own page may call this.")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return foreign
        request.state.has_token = credentials.is_bearer(headers.get("authorization", ""))
        if request.state.has_token or path in OPEN_PATHS:
            return None
        if not credentials.is_session(request.cookies.get(credentials.cookie_name, "")):
            return _unauthorised(request)
        # A page on another port of this machine counts as the same site, so the browser sends it the cookie.
        is_foreign = path != "/" and headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        return foreign if is_foreign or (request.method != "GET" and origin is None) else None


def _unauthorised(request: Request) -> Response:
    advice = "Send the API token as a bearer token, or open the link that `crewcall dashboard` prints."
    response = (
        sign_in_page(request)
        if request.scope["path"] == "/"
        else failure(HTTPStatus.UNAUTHORIZED, "unauthorized", advice)
    )
    response.status_code = HTTPStatus.UNAUTHORIZED
    response.headers["www-authenticate"] = "Bearer"
    return response


async def _body_within_limit(request: Request) -> bytes | Response:
    path = request.scope["path"]
    takes_files = re.fullmatch(r"/api/(say|agents/\d+/files)", path)
    limit = LARGEST_OPEN_BODY if path in OPEN_PATHS else LARGEST_UPLOAD if takes_files else LARGEST_BODY
    too_large = failure(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "too_large", f"The limit here is {limit:,} bytes.")
    if int(request.headers.get("content-length", 0)) > limit:
        return too_large
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > limit:
            return too_large
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
