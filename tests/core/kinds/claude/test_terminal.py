from dataclasses import replace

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


class SlowWithATimer(Tmux):
    """Each key shows three looks late, while a timer above the box goes on."""

    def __init__(self, host):
        super().__init__(host)
        self._captures = []

    async def capture(self, pane):
        self._captures.append(await super().capture(pane))
        late = self._captures[-4:][0]
        return replace(late, coloured=f"{len(self._captures)}s\n{late.coloured}")


@pytest.fixture
def pane(rig):
    pane = rig.tmux("new-session", "-dP", "-F", "#{pane_id}", "-c", rig.add_project("zephyr"), "claude")
    wait_for(lambda: "mode on" in rig.screen(pane), "Claude Code to start", 60)
    return pane


@pytest.mark.anyio
async def test_a_draft_outlives_the_removal_of_the_prompt_below_it_though_keys_are_slow_to_show(rig, pane):
    rig.type_at_desk(pane, "my draft\nrun the tests\nand lint", enter=False)
    wait_for(lambda: "and lint" in rig.box(pane), "the draft and the prompt")
    tmux = SlowWithATimer(LocalHost(rig.claude_environment))
    await tmux.tag(ours := Pane(str(rig.socket), pane, "tag"), "Alex")

    assert await Terminal(tmux, ours).remove_returned("run the tests\nand lint")
    rig.type_at_desk(pane, "ed.", enter=False)
    wait_for(lambda: "ed." in rig.box(pane), "the person to type on")
    assert rig.box(pane) == "❯ my drafted."


@pytest.mark.anyio
async def test_a_screen_that_is_half_drawn_after_a_paste_is_no_dialog(rig, pane):
    tmux, steps = CaughtInRedraw(LocalHost(rig.claude_environment)), []
    await tmux.tag(ours := Pane(str(rig.socket), pane, "tag"), "Alex")

    words = "\n".join(f"line {number}" for number in range(9))
    await Terminal(tmux, ours).submit(words, lambda step: not steps.append(step))
    rig.expect_prompt("line 8")
    assert (rig.heard(), steps) == ([words], [Step.TYPING, Step.SUBMITTING])
