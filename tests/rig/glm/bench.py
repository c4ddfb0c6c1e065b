"""Teammates in this process, on real git and SQLite, with no coordinator and no channel."""

import asyncio
import os
import subprocess
from dataclasses import replace
from unittest import mock

from huggingface_hub import constants

from core.background import Background
from core.encoder import Encoder
from core.glm.settings import GlmSettings
from core.hosts.local import LocalHost
from core.projects import Projects
from core.store import EventLog, Store
from core.teammates.teammate import TeammateOptions
from core.teammates.teammates import Teammates
from tests.rig import own_git
from tests.rig.machines import only_machine
from tests.rig.waiting import PATIENCE


class Bench:
    """Entering it again, after leaving, is a restart of the service."""

    def __init__(self, folder, glm, *, encoder=False):
        self.home, self.path = folder / "home", folder / "zephyr"
        self.options = TeammateOptions(first_retry_wait=0.001)
        self.access = GlmSettings(glm.key, glm.url, glm.url, "glm-5.3")
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}
        self.host = LocalHost(self.environment)
        # Unless asked, memory recalls by words alone, whether or not this machine has the encoder.
        cache = constants.HF_HUB_CACHE if encoder else str(folder / "no-models")
        self._models = mock.patch.multiple(constants, HF_HUB_CACHE=cache, HF_HUB_OFFLINE=True)
        self.path.mkdir()
        self.git("init")
        self.commit({"auth.py": "def log_in():\n    return True\n", ".gitignore": "build/\n"})

    def having(self, **options):
        self.options = replace(self.options, **options)
        return self

    async def __aenter__(self):
        self._models.start()
        self.store, self._background = Store(self.home / "crewcall.db"), Background()
        self.events, self.projects = EventLog(self.store), Projects(self.store)
        self.project = self.projects.add(self.path)
        self.teammates = Teammates(
            *(self.store, self.events, self._background, only_machine(self.store, self.host, self.home), self.projects),
            *(Encoder(), self.home, self.access, self.options, lambda origin: None),
        )
        self.teammates.open()
        return self

    async def __aexit__(self, *_):
        await self._background.close()
        self.store.close()
        self._models.stop()

    def git(self, *arguments):
        command = own_git.git("-c", "user.name=Pat", "-c", "user.email=pat@example.com", *arguments)
        return subprocess.run(command, cwd=self.path, env=self.environment, check=True, capture_output=True).stdout

    def write(self, files):
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(content, encoding="utf-8")

    def commit(self, files):
        self.write(files)
        self.git("add", ".")
        self.git("commit", "-m", "Work")

    def start(self, role, task, **how):
        return self.teammates.start(self.project, role, task, "test", **how)

    async def run(self, role, task, **how):
        return await self.ended(self.start(role, task, **how))

    async def ended(self, teammate, seconds=PATIENCE):
        assert await self.teammates.records.changed.until(lambda: self.teammates.get(teammate.id).settled, seconds)
        return self.teammates.get(teammate.id)

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.01)

    async def apply(self, teammate):
        self.teammates.decide_patch(teammate, "tap", apply=True)
        await self.until(lambda: not self.teammates.is_answer_due("tap"))
        return self.teammates.get(teammate.id).patch_state

    def kinds(self):
        return [event.kind for event in self.events.after(0)]
