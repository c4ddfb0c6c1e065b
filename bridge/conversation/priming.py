"""Keeps the names in each agent's code at hand for dictation. A voice note never waits for them."""

import contextlib
import time
from functools import partial
from pathlib import Path

from bridge.conversation.context import Context
from bridge.speech.understanding import NamesFor
from core.agents import Agent
from core.background import Background
from core.errors import OutOfReach
from core.machines import Machines
from core.projects.code_names import code_names

FRESH_SECONDS = 120
MOST_FOLDERS = 10
Place = tuple[str, Path]
"""A host's name, and a folder there."""


class Priming:
    def __init__(self, machines: Machines, background: Background) -> None:
        self._machines = machines
        self._background = background
        self._names: dict[Place, tuple[str, ...]] = {}
        self._read_at: dict[Place, float] = {}

    def for_note(self, ctx: Context) -> NamesFor:
        """Stale names are gathered again while the note is downloaded and heard. Any thread may call the result."""
        addressed, last = ctx.replied_agent, ctx.memory.last_agent
        agents = sorted(ctx.roster.live(), key=lambda one: (one == addressed, one.id == last, one.since), reverse=True)
        folders = list(dict.fromkeys(_place(agent) for agent in agents))[:MOST_FOLDERS]
        self._names = {folder: self._names.get(folder, ()) for folder in folders}
        self._read_at = {folder: self._read_at.get(folder, 0) for folder in folders}
        for host in {host for host, _ in folders}:
            self._background.kick(("priming", host), partial(self._gather, host))
        return partial(self._names_for, {agent.name: _place(agent) for agent in agents}, addressed)

    def _names_for(self, folders: dict[str, Place], addressed: Agent | None, name: str | None) -> tuple[str, ...]:
        folder = _place(addressed) if addressed else folders.get(name or "")
        return self._names.get(folder, ()) if folder else ()

    async def _gather(self, host: str) -> None:
        """One folder at a time, since Whisper needs the cores."""
        for folder, read_at in list(self._read_at.items()):
            if folder[0] == host and time.time() - read_at > FRESH_SECONDS:
                self._read_at[folder] = time.time()
                with contextlib.suppress(OutOfReach):
                    self._names[folder] = await code_names(self._machines.named(folder[0]).host, folder[1])


def _place(agent: Agent) -> Place:
    return agent.host, agent.works_in
