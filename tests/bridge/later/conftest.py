import time
from contextlib import closing

import pytest

from tests.rig.simulated_day import SimulatedDay


@pytest.fixture
def day(tmp_path, monkeypatch):
    """Friday noon, two days before Berlin's clocks go back. Alex, Betty and Cleo are idle."""
    day = SimulatedDay(tmp_path)
    monkeypatch.setattr(time, "time", lambda: day.now)
    day.enlist(3)
    with closing(day.store):
        yield day
