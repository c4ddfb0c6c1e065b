import pytest

from core.hosts import Pane, Tmux
from core.hosts.local import LocalHost
from core.kinds.claude.terminal import Terminal
from core.kinds.kind import Step
from tests.rig.waiting import wait_for


class CaughtInRedraw(Tmux):
    """The first look after a paste finds the screen drawn only as far as the top of the box."""

    async def run_on(self, pane, command, *others):
        output = await super().run_on(pane, command, *others)
        return output.partition("─" * 20)[0] if "paste-buffer" in command else output


@pytest.mark.anyio
async def test_a_screen_that_is_half_drawn_after_a_paste_is_no_dialog(rig):
    pane = rig.tmux("new-session", "-dP", "-F", "#{pane_id}", "-c", rig.add_project("zephyr"), "claude")
    wait_for(lambda: "mode on" in rig.screen(pane), "Claude Code to start", 60)
    tmux, steps = CaughtInRedraw(LocalHost(rig.claude_environment)), []
    await tmux.tag(ours := Pane(str(rig.socket), pane, "tag"), "Alex")

    words = "\n".join(f"line {number}" for number in range(9))
    await Terminal(tmux, ours).submit(words, lambda step: not steps.append(step))
    rig.expect_prompt("line 8")
    assert (rig.heard(), steps) == ([words], [Step.TYPING, Step.SUBMITTING])
