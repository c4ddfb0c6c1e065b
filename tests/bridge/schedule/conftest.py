import asyncio
import time
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bridge.assembly import make_context
from bridge.channels.terminal.channel import TERMINAL, TerminalFeatures
from bridge.schedule.scheduler import next_due, send_what_is_due
from bridge.settings import Settings
from core.background import Background
from core.store import Store

BERLIN = ZoneInfo("Europe/Berlin")


class BackgroundOfRounds(Background):
    """Between rounds no loop runs, and work that is started then is dropped."""

    def spawn(self, work):
        try:
            return super().spawn(work)
        except RuntimeError:
            work.close()


class SimulatedService:
    """The real store, health checks and rounds, on a clock that the test moves. No agent has a pane."""

    def __init__(self, home, monkeypatch):
        self.home, self.now, self.said, self._settings = home, 0.0, [], {}
        monkeypatch.setattr(time, "time", lambda: self.now)

    def start(self, at=None, **settings):
        self.now = self.instant(at) if at else self.now
        self._settings |= settings
        store = Store(self.home / "store.db")
        store.execute("PRAGMA synchronous = OFF")
        fixed = {"CREWCALL_HOME": self.home, "CREWCALL_TIMEZONE": BERLIN.key, "CREWCALL_DISK_FLOOR_MB": 0}
        self.background = BackgroundOfRounds()
        self.ctx = make_context(Settings.model_validate(fixed | self._settings), store, self.background)
        self.ctx.notifier.features_by_channel[TERMINAL.channel] = TerminalFeatures()
        self.ctx.outbox.subscribe(self._hear)

    def instant(self, local):
        return datetime.fromisoformat(local).replace(tzinfo=BERLIN).timestamp()

    def run_until(self, local, step=300):
        """Rounds at each health check, and whenever the service would set one."""

        async def rounds(end):
            while self.now < end:
                self.now = min(self.now + step, next_due(self.ctx, self.now) or end, end)
                await send_what_is_due(self.ctx, self.now)

        asyncio.run(rounds(self.instant(local)))

    def sleep_until(self, local):
        self.now = self.instant(local)

    def _hear(self, entry):
        if entry.chat == TERMINAL and entry.revision == 0:
            self.said.append((f"{datetime.fromtimestamp(self.now, BERLIN):%m-%d %H:%M %Z}", entry.reply))


@pytest.fixture
def service(tmp_path, monkeypatch):
    return SimulatedService(tmp_path, monkeypatch)
