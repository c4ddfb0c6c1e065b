"""How full an agent's context is."""

import re
import time
from typing import Literal

from fastapi import APIRouter

from bridge.channels.web.caller import Id, TheSite
from bridge.channels.web.shape import Shape
from core.agents import Agent
from core.errors import ToolUnusable
from core.kinds.claude.screen import Screen

router = APIRouter(tags=["agents"])
_STATUS_LINE = re.compile(r"\[ctx: (\d+)% used, ([\d.]+[kM]?) remaining\]")
# The status line runs about half a second after a turn ends.
_LAG_SECONDS = 1.5


class ContextReading(Shape):
    available: Literal[True] = True
    percent_used: int
    remaining_tokens: str


class NoReading(Shape):
    available: Literal[False] = False
    reason: Literal["statusline_not_found", "no_tmux_pane"]


@router.get("/agents/{agent_id}/context")
async def check_context(agent_id: Id, site: TheSite) -> ContextReading | NoReading:
    roster = site.crew.agents.roster
    await roster.changed.until(lambda: not _is_lagging(roster.get(agent_id)), _LAG_SECONDS)
    agent = roster.get(agent_id)
    try:
        screen = await site.crew.agents.screen(agent) if agent.is_live else None
    except ToolUnusable:
        screen = None
    if screen is None:
        return NoReading(reason="no_tmux_pane")
    # What the status line last reported, which a dialog cannot hide.
    if reported := agent.context:
        left = f"{(reported.tokens_left + 500) // 1000}k"
        return ContextReading(percent_used=reported.percent_used, remaining_tokens=left)
    return read_status_line(screen)


def read_status_line(screen: Screen) -> ContextReading | NoReading:
    """Only below the input box, since an agent can print anything above it."""
    if screen.draft is not None and (found := _STATUS_LINE.search(screen.text.rpartition("\n──")[2])):
        return ContextReading(percent_used=int(found[1]), remaining_tokens=found[2])
    return NoReading(reason="statusline_not_found")


def _is_lagging(agent: Agent) -> bool:
    active_at = agent.active_at or 0
    return not agent.is_mid_task and time.time() - active_at < _LAG_SECONDS and agent.status.get("at", 0) < active_at
