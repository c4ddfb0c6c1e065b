"""A kind that reports no cost is never said to have cost nothing."""

from unittest.mock import AsyncMock

import pytest

from core.agents import Profile

pytestmark = pytest.mark.anyio


async def test_the_cost_says_which_kinds_it_leaves_out(shop):
    project, agents = shop.crew.projects.named("zephyr"), shop.crew.agents

    async def usage_with(*installed):
        for kind in agents.kinds:
            kind.is_installed = AsyncMock(return_value=kind.name in installed)
        await agents.kinds.refresh()
        return await shop.say("usage")

    agents.roster.enlist(project, project.path, "", None, Profile(kind="codex"))
    reply = await usage_with("codex")
    assert reply.headline.endswith("I have no reading of cost.") and "Claude" not in reply.detail
    assert (await usage_with("claude", "codex")).headline.endswith("Cost so far: $0.00, not counting Codex.")
