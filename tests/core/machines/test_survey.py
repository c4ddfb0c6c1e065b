import asyncio

import pytest

from core.crew import make_machine
from core.errors import OutOfReach
from core.hosts.local import LocalHost
from core.kinds.registry import KindOptions
from core.machines import survey


class Hung(LocalHost):
    async def status(self, path, *, follow_links=True):
        await asyncio.Future()


@pytest.mark.anyio
async def test_a_host_that_is_hung_down_or_lost_meanwhile_is_named_and_the_others_answer(tmp_path, monkeypatch):
    def machine(name, sort=LocalHost):
        (host := sort({})).name = name
        made = make_machine(host, tmp_path, "", 9, KindOptions({}))
        made.is_ready = name != "down"
        return made

    async def look(machine):
        if machine.name == "lost":
            raise OutOfReach("lost", "The link to lost was lost.")
        return [machine.name] * (machine.name != "empty")

    monkeypatch.setattr(survey, "SIGN_OF_LIFE_SECONDS", 0.5)
    asked = [machine("hung", Hung), *map(machine, ("local", "down", "empty", "lost", "build"))]
    assert await survey.survey(asked, look) == survey.Survey(["local", "build"], ["hung", "down", "lost"])
