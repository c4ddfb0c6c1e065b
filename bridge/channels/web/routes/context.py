"""How full an agent's context is."""

from typing import Literal

from fastapi import APIRouter

from bridge.channels.web.caller import Id, TheSite
from bridge.channels.web.shape import Shape
from core.agents.agent import READING_SECONDS
from core.errors import ToolUnusable

router = APIRouter(tags=["agents"])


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
    await roster.changed.until(lambda: not roster.get(agent_id).is_reading_due, READING_SECONDS)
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
    if shown := screen.context_line:
        return ContextReading(percent_used=shown[0], remaining_tokens=shown[1])
    return NoReading(reason="statusline_not_found")
