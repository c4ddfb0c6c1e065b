"""Saves the photos and documents that a person sends, outside every project."""

import asyncio
import re
import tempfile
import unicodedata
from dataclasses import replace
from pathlib import Path

from bridge.messages.features import Download
from bridge.messages.message import Kind, Message
from bridge.speech.errors import SpeechError
from core.hosts import Host
from core.machines.uploads import new_upload_folder

LONGEST_STEM = 60


def safe_name(name: str) -> str:
    plain = unicodedata.normalize("NFKD", re.split(r"[/\\]", name)[-1]).encode("ascii", "ignore").decode()
    stem, dot, extension = re.sub(r"[^A-Za-z0-9._-]+", "_", plain).rpartition(".")
    stem, extension = (stem, f".{extension[:12]}") if dot else (extension, "")
    return (stem.strip("._-")[:LONGEST_STEM] or "file") + extension.rstrip(".")


async def save_files(whole: Message, pieces: list[Message], download: Download, host: Host, folder: Path) -> Message:
    """The whole message, with its pieces' files. If any of them cannot be had, it says why, and none is used."""
    if whole.kind is Kind.UNUSABLE:
        return whole
    saved = []
    for piece in pieces:
        for number, file in enumerate(filter(None, [piece.file, *piece.more_files]), 1):
            name = f"{number}-{piece.file_name}" if piece.more_files else piece.file_name
            try:
                content = await _content(file, download)
            except SpeechError as error:
                return replace(whole, kind=Kind.UNUSABLE, text=str(error))
            saved.append(await save_file(host, folder, name, content))
    return replace(whole, saved=tuple(saved))


async def save_file(host: Host, uploads: Path, name: str, content: bytes) -> str:
    await host.make_folder(folder := new_upload_folder(uploads), 0o700)
    await host.write(path := folder / safe_name(name), content)
    return str(path)


async def _content(file: str, download: Download) -> bytes:
    with tempfile.TemporaryDirectory(prefix="crewcall-") as scratch:
        return await asyncio.to_thread((await download(file, Path(scratch) / "file")).read_bytes)
