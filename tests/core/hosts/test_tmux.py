import os
import signal
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from core.errors import ToolUnusable
from core.hosts import Pane, Tmux
from core.hosts.local import LocalHost
from tests.rig.desk import Desk
from tests.rig.waiting import wait_for

pytestmark = pytest.mark.anyio


@pytest.fixture
def echo():
    """A pane that shows what it is sent."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        environment = {"PATH": os.environ["PATH"], "HOME": folder}
        with closing(Desk(Path(folder) / "socket", environment)) as desk:
            desk.tmux("new-session", "-d", "cat", ";", "set-option", "-p", "@crewcall", "tag")
            yield desk, Tmux(LocalHost(environment), Path(folder)), Pane(str(desk.socket), "%0", "tag")


def shown_after(desk, mark):
    wait_for(lambda: desk.press("%0", mark) or mark in desk.screen("%0"), "the person's keys to get through")
    return desk.screen("%0").strip().rstrip(mark)


async def test_a_call_that_timed_out_never_acts(echo, monkeypatch):
    desk, tmux, pane = echo
    monkeypatch.setattr("core.hosts.local.TMUX_SECONDS", 1.1)
    monkeypatch.setattr("core.hosts.tmux.FRESH_SECONDS", 1)
    server = int(desk.tmux("display-message", "-p", "#{pid}"))
    os.kill(server, signal.SIGSTOP)
    try:
        for _ in range(3):
            with pytest.raises(ToolUnusable, match="not answering"):
                async with tmux.keyboard(pane) as keyboard:
                    await keyboard.press("x", "Enter")
    finally:
        os.kill(server, signal.SIGCONT)
    assert shown_after(desk, "z") == ""


async def test_the_keyboard_shuts_out_other_keys_and_comes_back_if_its_holder_dies(echo, monkeypatch):
    desk, tmux, pane = echo
    async with tmux.keyboard(pane) as keyboard:
        await keyboard.paste("a")
        desk.tmux("send-keys", "-t", "%0", "!")
        # The next key renews the lease, and this one runs out at once.
        monkeypatch.setattr("core.hosts.tmux.LEASE_SECONDS", 0.001)
        await keyboard.press("b")
        assert shown_after(desk, "z") == "ab"
        # By now others' keys may have joined, so it no longer types.
        with pytest.raises(ToolUnusable):
            await keyboard.press("Enter")
