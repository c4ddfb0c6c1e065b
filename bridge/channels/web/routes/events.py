"""The event log as server-sent events."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Header
from fastapi.responses import StreamingResponse

from bridge.channels.web.caller import LARGEST_ID, TheSite
from bridge.channels.web.redacting import clean_json
from bridge.channels.web.shape import moment
from bridge.channels.web.site import Site
from core.store import StoredEvent
from core.teammates.teammate import Status

router = APIRouter(tags=["events"])
HEARTBEAT_SECONDS = 15
REASONING_SECONDS = 0.5


@router.get("/events", response_class=StreamingResponse, responses={200: {"content": {"text/event-stream": {}}}})
async def follow_events(
    site: TheSite, resume_after: Annotated[int | None, Header(alias="Last-Event-ID", ge=0, le=LARGEST_ID)] = None
) -> StreamingResponse:
    """From now on, or from after `Last-Event-ID`."""
    newest = site.crew.events.last_id()
    position = newest if resume_after is None else min(resume_after, newest)
    return StreamingResponse(_stream(site, position), media_type="text/event-stream")


async def _stream(site: Site, position: int) -> AsyncIterator[str]:
    # An id with no data gives a client its place in the log before the first event.
    yield f"retry: 1000\nid: {position}\n\n"
    while True:
        seen = site.changes.count
        while events := site.crew.events.after(position, limit=200):
            position = events[-1].id
            yield "".join(_frame(site, event) for event in events)
            await asyncio.sleep(0)
        # Reasoning is appended to a file, and makes no event.
        is_reasoning = any(one.status is Status.RUNNING for one in site.crew.teammates.records.live())
        changed = await site.changes.wait_beyond(seen, REASONING_SECONDS if is_reasoning else HEARTBEAT_SECONDS)
        yield f"event: {'changed' if changed or is_reasoning else 'heartbeat'}\ndata: {{}}\n\n"


def _frame(site: Site, event: StoredEvent) -> str:
    # Colour codes can split a secret, which would then go unrecognised. The screen has a route of its own.
    data = {name: value for name, value in event.data.items() if name != "screen"}
    told = {"id": event.id, "at": moment(event.at).isoformat(), "kind": event.kind, "agent_id": event.agent_id}
    return f"id: {event.id}\ndata: {clean_json(site.redactor, told | {'data': data})}\n\n"
