import asyncio

import pytest

from core.background import Background
from core.errors import OutOfReach

pytestmark = pytest.mark.anyio


async def settle():
    for _ in range(20):
        await asyncio.sleep(0)


async def test_work_that_meets_a_lost_host_waits_for_that_host_or_a_kick_and_logs_nothing(caplog):
    background, runs, is_up = Background(), [], False

    async def work():
        runs.append(is_up)
        if not is_up:
            raise OutOfReach("build", "build is out of reach.")

    background.host_is_away("build")
    background.kick("lane", work)
    await settle()
    background.host_is_back("gpu")
    await settle()
    assert runs == [False]

    background.kick("lane", work)
    await settle()
    assert runs == [False, False]

    is_up = True
    background.host_is_back("build")
    await settle()
    assert runs == [False, False, True]
    assert not background.is_busy("lane")
    assert not caplog.records
