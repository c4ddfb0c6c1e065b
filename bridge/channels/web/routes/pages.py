"""The page, signing in and out, and the liveness check."""

from http import HTTPStatus
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse

from bridge.channels.web.bodies import Body, failure
from bridge.channels.web.sign_in import SESSION_SECONDS, redeem
from bridge.channels.web.site import TheSite

STATIC = Path(__file__).parents[1] / "static"
OPEN_PATHS = ("/healthz", "/sign-in", "/static/sign-in.js", "/static/css/base.css", "/static/icon.svg")
router = APIRouter(include_in_schema=False)


class Code(Body):
    code: str


def sign_in_page() -> Response:
    return HTMLResponse((STATIC / "sign-in.html").read_bytes())


@router.get("/")
async def dashboard() -> Response:
    return HTMLResponse((STATIC / "index.html").read_bytes())


@router.get("/healthz")
async def liveness() -> Response:
    return PlainTextResponse("ok")


@router.get("/sign-in")
async def show_sign_in() -> Response:
    return sign_in_page()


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
async def sign_out(response: Response, site: TheSite) -> None:
    response.delete_cookie(site.credentials.cookie_name)
