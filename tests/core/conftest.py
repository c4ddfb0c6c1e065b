import pytest

from tests.rig.workshop import Workshop


@pytest.fixture
async def shop(tmp_path):
    async with Workshop(tmp_path.resolve()).running() as shop:
        yield shop
