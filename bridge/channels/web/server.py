"""Puts the routes together behind the guard, and runs uvicorn as one task of the service's loop."""

import asyncio
import contextlib
import socket
from collections.abc import Iterator

import uvicorn
from fastapi import APIRouter, FastAPI, Security
from fastapi.security import HTTPBearer
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from bridge.channels.web.bodies import EXPECTED, Failure, Redacting, explain
from bridge.channels.web.guard import Guard
from bridge.channels.web.routes import (
    agents,
    conversation,
    files,
    landing,
    overview,
    pages,
    plans,
    queue,
    requests,
    starting,
    teammates,
    work,
)
from bridge.channels.web.site import Site

_ROUTES = (overview, agents, files, starting, requests, work, landing, queue, teammates, plans, conversation)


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
    for module in _ROUTES:
        api.include_router(module.router)
    app.include_router(api)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    return Guard(Redacting(app, site.redactor), site.credentials, site.ctx.settings.allowed_hosts)


class _EmbeddedServer(uvicorn.Server):
    """It leaves signals to the service, and ends at once, open streams included."""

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


async def serve_http(listener: socket.socket, site: Site) -> None:
    app = make_app(site)

    async def handle(scope: Scope, receive: Receive, send: Send) -> None:
        # uvicorn would log a traceback for each request that the service's end cuts off.
        with contextlib.suppress(asyncio.CancelledError):
            await app(scope, receive, send)

    config = uvicorn.Config(
        handle, http="h11", ws="none", lifespan="off", log_config=None, access_log=False, proxy_headers=False
    )
    server = _EmbeddedServer(config)
    conversation.sweep_recordings(site)
    site.conversation.background.spawn(site.changes.follow(site.crew, site.ctx.outbox))
    try:
        await server.serve([listener])
    finally:
        await server.hang_up()
