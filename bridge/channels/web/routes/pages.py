"""The page, signing in and out, and the liveness check."""

import html
import os
import shlex
import sys
from http import HTTPStatus
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse

from bridge.channels.web.bodies import Body, failure
from bridge.channels.web.sign_in import SESSION_SECONDS, redeem
from bridge.channels.web.site import TheSite

STATIC = Path(__file__).parents[1] / "static"
# A phone fetches the manifest and the icons without its cookie.
OPEN_PATHS = (
    "/healthz",
    "/sign-in",
    "/static/sign-in.js",
    "/static/css/base.css",
    "/static/icon.svg",
    "/static/icon-192.png",
    "/static/icon-512.png",
    "/static/manifest.json",
)
router = APIRouter(include_in_schema=False)


class Code(Body):
    code: str


def sign_in_page(request: Request) -> Response:
    """Another shell finds a service such as the demo only by its home. Paths are shown to this machine alone."""
    command = "crewcall dashboard"
    if (home := os.environ.get("CREWCALL_HOME")) and request.url.hostname in ("127.0.0.1", "localhost", "::1"):
        program = Path(sys.executable).with_name("crewcall")
        words = [str(program) if program.exists() else "crewcall", "dashboard"]
        command = f"CREWCALL_HOME={shlex.quote(home)} {shlex.join(words)}"
    page = (STATIC / "sign-in.html").read_text(encoding="utf-8")
    return HTMLResponse(page.replace("crewcall dashboard", html.escape(command)))


@router.get("/")
async def dashboard() -> Response:
    return HTMLResponse((STATIC / "index.html").read_bytes())


@router.get("/healthz")
async def liveness() -> Response:
    return PlainTextResponse("ok")


@router.get("/sign-in")
async def show_sign_in(request: Request) -> Response:
    return sign_in_page(request)


@router.post("/sign-in")
async def sign_in(given: Code, request: Request, site: TheSite) -> Response:
    if not redeem(site.ctx.settings.home, given.code):
        return failure(HTTPStatus.UNAUTHORIZED, "link_spent", "That link has been used, or has expired.")
    response = Response(status_code=HTTPStatus.NO_CONTENT)
    response.set_cookie(
        site.credentials.cookie_name,
        site.credentials.new_session(),
        SESSION_SECONDS,
        secure=request.headers.get("origin", "").startswith("https:"),
        httponly=True,
        samesite="strict",
    )
    return response


@router.post("/sign-out", status_code=HTTPStatus.NO_CONTENT)
async def sign_out(request: Request, response: Response, site: TheSite) -> None:
    site.credentials.end_session(request.cookies.get(site.credentials.cookie_name, ""))
    site.changes.note()
    response.delete_cookie(site.credentials.cookie_name)
