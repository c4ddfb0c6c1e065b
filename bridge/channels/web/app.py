"""Puts the routes together, behind the guard."""

from fastapi import APIRouter, FastAPI, Security
from fastapi.security import HTTPBearer
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from bridge.channels.web.failures import EXPECTED, Failure, explain
from bridge.channels.web.guard import Guard
from bridge.channels.web.redacting import Redacting
from bridge.channels.web.routes import (
    agents,
    context,
    events,
    lifecycle,
    looks,
    overview,
    pages,
    plans,
    projects,
    replies,
    requests,
    say,
    teammates,
)
from bridge.channels.web.site import Site

_SUBJECTS = (projects, agents, context, looks, requests, lifecycle, teammates, plans, say, replies, overview, events)


def make_app(site: Site) -> ASGIApp:
    app = FastAPI(
        title="crewcall",
        version=site.crew.updates.version,
        # Both pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=dict.fromkeys((*EXPECTED, Exception), explain),
    )
    app.state.site = site
    api = APIRouter(
        prefix="/api",
        # Only so that OpenAPI names the scheme. The guard does the checking.
        dependencies=[Security(HTTPBearer(auto_error=False))],
        responses={"4XX": {"model": Failure}},
    )
    for subject in _SUBJECTS:
        api.include_router(subject.router)
    app.include_router(api)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    return Guard(Redacting(app, site.redactor), site.credentials, site.ctx.settings.allowed_hosts)
