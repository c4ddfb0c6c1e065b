import asyncio
import os
import signal
import tempfile
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from core.errors import OutOfReach, ToolUnusable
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
            yield desk, Tmux(LocalHost(environment)), Pane(str(desk.socket), "%0", "tag")


def shown_after(desk, mark):
    wait_for(lambda: desk.press("%0", mark) or mark in desk.screen("%0"), "the person's keys to get through")
    return desk.screen("%0").strip().rstrip(mark)


@pytest.fixture(params=[0, 420, -420], ids=["same clock", "host ahead", "host behind"])
def clocks(request, echo, monkeypatch):
    """tmux keeps the real time, so it is ours that is set wrong."""
    ours = SimpleNamespace(time=lambda: time.time() - request.param, monotonic=time.monotonic)
    monkeypatch.setattr("core.hosts.tmux.time", ours)
    # As it is known over a link with round trips of 300 ms.
    echo[1].host.clock_offset = request.param and request.param - 0.3


async def test_a_server_without_sessions_has_no_panes(echo):
    """As in the moment before it leaves, and for good where `exit-empty` is off."""
    desk, tmux, pane = echo
    desk.tmux("set-option", "-s", "exit-empty", "off")
    await tmux.close(pane)
    assert await tmux.tagged_panes(pane.socket) == {}


async def test_a_key_over_a_slow_link_is_not_refused(echo, clocks, monkeypatch):
    desk, tmux, pane = echo
    call = tmux.host.tmux

    async def slowly(*arguments, **options):
        await asyncio.sleep(0.15)
        return await call(*arguments, **options)

    monkeypatch.setattr(tmux.host, "tmux", slowly)
    async with tmux.keyboard(pane) as keyboard:
        await keyboard.paste("a")
        await keyboard.press("b")
    assert shown_after(desk, "z") == "ab"


async def test_a_key_that_was_on_its_way_when_the_link_dropped_does_not_act_afterwards(echo, clocks, monkeypatch):
    desk, tmux, pane = echo
    call, on_their_way = tmux.host.tmux, []

    async def cut(*arguments, **options):
        on_their_way.append((arguments, options))
        raise OutOfReach("far", "far cannot be reached.", may_have_acted=True)

    monkeypatch.setattr("core.hosts.tmux.FRESH_SECONDS", 1)
    monkeypatch.setattr(tmux.host, "tmux", cut)
    with pytest.raises(OutOfReach):
        async with tmux.keyboard(pane) as keyboard:
            await keyboard.paste("late")
    for arguments, options in on_their_way:
        assert (await call(*arguments, **options)).status == 0
    assert shown_after(desk, "z") == ""


async def test_a_paste_stays_text_and_is_on_no_command_line(echo, monkeypatch):
    desk, tmux, pane = echo
    pieces = ["-n ~ $HOME #{pane_id} %s \\101 'a' \"b\" {c} é✓;", ";", "\n# second line\\"]
    call, command_lines = tmux.host.tmux, []
    monkeypatch.setattr(tmux.host, "tmux", lambda *words, **rest: command_lines.append(words) or call(*words, **rest))
    desk.tmux("respawn-pane", "-k", "-t", "%0", "cat >/dev/null")
    async with tmux.keyboard(pane) as keyboard:
        assert "".join(pieces).startswith((await keyboard.paste_and_capture(*pieces)).coloured)
    wait_for(lambda: desk.screen("%0").rstrip() == "".join(pieces), lambda: f"the paste, not {desk.screen('%0')!r}")
    assert "second line" not in str(command_lines)
    assert desk.tmux("list-buffers") == ""


async def test_a_call_that_timed_out_never_acts(echo, clocks, monkeypatch):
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
