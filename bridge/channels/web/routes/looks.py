"""An agent's conversation, screen and diff."""

import asyncio
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from bridge.channels.web.caller import Id, TheSite
from bridge.channels.web.redacting import clean_json
from bridge.channels.web.shape import Shape, moment
from bridge.channels.web.site import Site
from core.errors import AgentEnded
from core.projects.changes import Changes

router = APIRouter(tags=["agents"])


class TurnView(Shape):
    role: Literal["user", "assistant"]
    text: str
    timestamp: datetime
    timestamp_source: Literal["jsonl", "hook"]
    jsonl_entry_hash: str | None


class ScreenView(Shape):
    text: str
    fingerprint: str


class FileView(Shape):
    path: str
    added: int
    removed: int


class PatchText(Shape):
    patch: str | None


class DiffView(PatchText):
    files: list[FileView]


@router.get("/agents/{agent_id}/turns", response_model=list[TurnView])
async def list_turns(agent_id: Id, site: TheSite, last: Annotated[int, Query(ge=0)] = 0) -> StreamingResponse:
    """Oldest first. `last` keeps only that many of the newest."""
    turns, agent = site.crew.agents.turns, site.crew.agents.roster.get(agent_id)
    await site.crew.agents.catch_up(agent)
    return StreamingResponse(_turns(site, turns.ids_of(agent, last)), media_type="application/json")


async def _turns(site: Site, ids: list[int]) -> AsyncIterator[str]:
    """Weeks of conversation are too much to hold at once."""
    yield "["
    for position, turn in enumerate(filter(None, map(site.crew.agents.turns.get, ids))):
        view = TurnView(
            role=turn.role,
            text=turn.text,
            timestamp=moment(turn.timestamp),
            timestamp_source=turn.timestamp_source,
            jsonl_entry_hash=turn.jsonl_entry_hash,
        )
        yield ("," if position else "") + clean_json(site.redactor, view.model_dump(mode="json"))
        await asyncio.sleep(0)
    yield "]"


@router.get("/agents/{agent_id}/screen")
async def show_screen(agent_id: Id, site: TheSite) -> ScreenView:
    if not (agent := site.crew.agents.roster.get(agent_id)).is_live:
        raise AgentEnded(f"{agent.name} has ended, and has no screen.")
    screen = await site.crew.agents.screen(agent)
    return ScreenView(text=screen.text.rstrip(), fingerprint=screen.fingerprint)


@router.get("/agents/{agent_id}/diff")
async def show_diff(agent_id: Id, site: TheSite) -> DiffView:
    """Uncommitted changes in its folder, untracked files included. `patch` is null when it is over 10 MB."""
    changes = await site.crew.agents.changes(site.crew.agents.roster.get(agent_id))
    return await asyncio.to_thread(_diff_view, changes)


def _diff_view(changes: Changes) -> DiffView:
    return DiffView(
        files=[FileView(path=file.path, added=file.added, removed=file.removed) for file in changes.files],
        patch=None if changes.patch is None else changes.patch.decode(errors="replace"),
    )
