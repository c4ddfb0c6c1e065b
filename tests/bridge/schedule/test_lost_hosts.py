"""What is said unasked of a host whose link comes and goes, on a clock that the test moves."""

import asyncio
import os
import time

import pytest

from bridge import assembly
from bridge.schedule.scheduler import next_due, send_what_is_due
from core.agents import State
from core.errors import OutOfReach
from core.hosts.host import DiskSpace
from core.hosts.local import LocalHost
from core.machines.records import HostRecord

pytestmark = pytest.mark.anyio


class FarHost(LocalHost):
    def __init__(self, name, folder):
        super().__init__({"PATH": os.environ["PATH"], "HOME": str(folder)})
        self.name, self.watchers, self.free, self.answering = name, [], 10**12, asyncio.Event()
        self.answering.set()

    def watch_link(self, callback):
        self.watchers.append(callback)

    async def reach(self):
        if not self.is_reachable:
            raise OutOfReach(self.name, f"{self.name} refused the connection.", "Check that sshd runs there.")

    async def status(self, path, *, follow_links=True):
        await self.reach()
        return await super().status(path, follow_links=follow_links)

    async def disk_space(self, folder):
        await self.answering.wait()
        return DiskSpace(self.user_folder, self.free)


class Scene:
    def __init__(self, service, folder):
        self.service, self.hosts = service, {name: FarHost(name, folder / name) for name in ("build", "gpu")}

    async def start(self):
        self.service.start("2026-03-02 09:00" if not self.service.now else None, CREWCALL_DISK_FLOOR_MB=1)
        self.crew = crew = self.service.ctx.crew
        for name, host in self.hosts.items():
            crew.machines.records.save(HostRecord(name, name, host.user_folder, str(host.user_folder / "sock"), 3))
        crew.machines.refresh()
        crew.links.on_reboot.append(crew.agents.end_after_reboot)
        crew.links.open()
        await self.settle()

    async def stop(self):
        await self.service.background.close()
        self.crew.store.close()

    def add_agent(self, host):
        roster, folder = self.crew.agents.roster, self.hosts[host].user_folder
        agent = roster.enlist(self.crew.projects.add(folder, host=host), folder, "", None)
        roster.note(agent, ready_at=time.time(), pane="%1")
        roster.move(agent, State.WORKING)

    async def link(self, name, *, is_up, lasting):
        """Returns what was said meanwhile."""
        self.hosts[name].is_reachable = is_up
        for watcher in self.hosts[name].watchers:
            watcher()
        await self.settle()
        return await self.wait(lasting)

    async def wait(self, seconds):
        service, end = self.service, self.service.now + seconds
        while service.now < end:
            service.now = min(service.now + 60, next_due(service.ctx, service.now) or end, end)
            await send_what_is_due(service.ctx, service.now)
        said, service.said = service.said, []
        return [f"{reply.headline} {reply.detail}".strip() for _, reply in said]

    async def settle(self):
        async with asyncio.timeout(60):
            for link in self.crew.links.by_host.values():
                while not (link.machine.is_ready if link.machine.host.is_reachable else link.is_lost):
                    await asyncio.sleep(0.01)


@pytest.fixture
async def scene(service, tmp_path, monkeypatch):
    scene = Scene(service, tmp_path)
    monkeypatch.setattr(assembly, "other_host", lambda settings, record: scene.hosts[record.name])
    await scene.start()
    yield scene
    await scene.stop()


async def test_a_loss_is_said_once_through_flaps_and_a_restart_and_is_never_a_stall(scene):
    scene.add_agent("build")
    assert await scene.link("gpu", is_up=False, lasting=60) == []
    assert await scene.link("build", is_up=False, lasting=5) == []
    assert await scene.link("build", is_up=True, lasting=60) == []

    (lost,) = await scene.link("build", is_up=False, lasting=7200)
    assert lost.startswith("build is out of reach, with Alex on it.")
    assert lost.endswith("build refused the connection. Check that sshd runs there.")
    await scene.stop()
    await scene.start()
    assert await scene.wait(600) == []
    for up_for in (2, 10, 30, 60, 60):
        assert await scene.link("build", is_up=True, lasting=up_for) == []
        assert await scene.link("build", is_up=False, lasting=30) == []

    assert await scene.link("build", is_up=True, lasting=360) == ["build is back."]
    assert await scene.link("gpu", is_up=True, lasting=60) == []


async def test_a_reboot_is_one_message_that_names_the_agents_it_ended(scene):
    for host in ("build", "build", "gpu"):
        scene.add_agent(host)
    assert len(await scene.link("build", is_up=False, lasting=60)) == 1
    scene.hosts["build"].boot = "another"
    assert await scene.link("build", is_up=True, lasting=120) == ["build has rebooted, which ended Alex and Betty."]
    assert [agent.name for agent in scene.crew.agents.roster.live()] == ["Cleo"]


async def test_a_full_disk_is_named_by_its_host_while_another_host_hangs(scene):
    scene.add_agent("build")
    scene.add_agent("gpu")
    scene.hosts["gpu"].answering.clear()
    scene.hosts["build"].free = 0
    assert await scene.wait(180) == ["The disk on build is nearly full: 0 megabytes left."]
    assert await scene.link("build", is_up=False, lasting=5) == []
    scene.hosts["build"].free = 10**12
    assert await scene.link("build", is_up=True, lasting=180) == ["The disk on build has room again."]
