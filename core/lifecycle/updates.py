"""Asks a release URL whether there is a newer crewcall."""

import asyncio
import time
from dataclasses import dataclass
from importlib import metadata

import httpx
from packaging.version import Version

from core import events
from core.errors import CrewError
from core.network import NETWORK_ERRORS
from core.store import EventLog, Store

CHECK_SECONDS = 10


class UpdateCheckFailed(CrewError):
    pass


@dataclass(frozen=True)
class Release:
    current: str
    latest: str

    @property
    def is_newer(self) -> bool:
        return Version(self.latest) > Version(self.current)


class Updates:
    def __init__(self, store: Store, events: EventLog, url: str | None) -> None:
        self._store = store
        self._events = events
        self.url = url
        self.version = metadata.version("crewcall")

    @property
    def last_checked(self) -> float | None:
        checked: float | None = self._store.fact("last_update_check")
        return checked

    async def check(self, *, asked: bool) -> Release:
        """The URL answers as GitHub's `releases/latest` does: JSON with a `tag_name`."""
        if self.url is None:
            raise UpdateCheckFailed(
                f"This is crewcall {self.version}, with no release address to check.", "Set CREWCALL_RELEASE_URL."
            )
        try:
            async with asyncio.timeout(CHECK_SECONDS), httpx.AsyncClient(timeout=None, follow_redirects=True) as client:
                answer = (await client.get(self.url)).raise_for_status()
            release = Release(self.version, str(Version(answer.json()["tag_name"])))
        except NETWORK_ERRORS:
            raise UpdateCheckFailed(
                "I couldn't reach the release address.", "Try later, or check CREWCALL_RELEASE_URL."
            ) from None
        except (ValueError, LookupError, TypeError):
            raise UpdateCheckFailed(
                "The release address named no version.", "CREWCALL_RELEASE_URL should give JSON with a tag_name."
            ) from None
        with self._store.transaction():
            self._store.set_fact("last_update_check", time.time())
            self._events.record(events.UpdatesChecked(latest=release.latest, newer=release.is_newer, asked=asked))
        return release
