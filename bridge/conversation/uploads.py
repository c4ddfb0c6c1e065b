"""Saves the photos and documents that a person sends, outside every project."""

import re
import unicodedata
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path

from bridge.messages.inbox import Inbox
from bridge.messages.message import Kind, Message
from bridge.speech.errors import SpeechError

NEXT_OF_ALBUM_SECONDS = 1.5
LONGEST_STEM = 60


def safe_name(name: str) -> str:
    plain = unicodedata.normalize("NFKD", re.split(r"[/\\]", name)[-1]).encode("ascii", "ignore").decode()
    stem, dot, extension = re.sub(r"[^A-Za-z0-9._-]+", "_", plain).rpartition(".")
    stem, extension = (stem, f".{extension[:12]}") if dot else (extension, "")
    return (stem.strip("._-")[:LONGEST_STEM] or "file") + extension.rstrip(".")


async def gather_album(inbox: Inbox, first: Message) -> list[Message]:
    """Telegram sends each item as a message of its own, and does not say which is the last."""

    def items() -> list[Message]:
        return [other for other in inbox.unhandled(first.conversation) if other.album == first.album]

    def has_grown() -> bool:
        return len(items()) > len(album)

    album = [first]
    while first.album and await inbox.changed.until(has_grown, NEXT_OF_ALBUM_SECONDS):
        album = items()
    return album


async def save_album(album: list[Message], folder: Path, download: Callable[[str, Path], Awaitable[None]]) -> Message:
    """One message with every caption and file. If any of them cannot be had, it says why, and none is used."""
    first, saved = album[0], []
    if refused := [item for item in album if item.kind is Kind.UNUSABLE]:
        return replace(first, kind=Kind.UNUSABLE, text=f"{refused[0].text} Nothing of that album was sent on.")
    for item in album:
        for number, file in enumerate([item.file or "", *item.more_files], 1):
            path = (
                folder / str(item.id) / safe_name(f"{number}-{item.file_name}" if item.more_files else item.file_name)
            )
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                await download(file, path)
            except SpeechError as error:
                return replace(first, kind=Kind.UNUSABLE, text=str(error))
            saved.append(str(path))
    return replace(first, text="\n".join(item.text for item in album if item.text), saved=tuple(saved))
