"""The files that a person sends. They are kept here, and copied to another host when a prompt there names them.

Text from a host can end up in a prompt. So each file's folder has a name that cannot be guessed, and a host can ask
for no file but one that it has been told of.
"""

import contextlib
import re
import secrets
from pathlib import Path

from core.errors import Refused
from core.hosts import Host
from core.machines.machines import Machine, Machines

_FOLDER = "[0-9a-f]{16}"


def new_upload_folder(uploads: Path) -> Path:
    return uploads / secrets.token_hex(8)


def with_uploads_on(machines: Machines, machine: Machine, prompt: str) -> str:
    """With each file's path as it will be there, whichever host's path it was given by."""
    elsewhere = sorted({str(one.uploads) for one in machines} - {str(machine.uploads)}, key=len, reverse=True)
    if not elsewhere:
        return prompt
    places = "|".join(map(re.escape, [*elsewhere, str(machine.uploads)]))
    return re.sub(f"(?:{places})(?=/{_FOLDER}/)", lambda _: str(machine.uploads), prompt)


async def send_uploads(local: Machine, machine: Machine, prompt: str) -> None:
    """One that is there already is not sent again."""
    named = [] if machine is local else re.findall(f"{re.escape(str(machine.uploads))}/({_FOLDER})/", prompt)
    for folder in dict.fromkeys(named):
        for file in await local.host.files_in(local.uploads / folder):
            if await machine.host.exists(copy := machine.uploads / folder / file.name):
                continue
            if (content := await local.host.read(file, await local.host.size(file))) is not None:
                try:
                    await machine.host.write(copy, content)
                except OSError as error:
                    cause = f"I could not copy {file.name} to {machine.name}, so I did not send your message."
                    raise Refused(cause, f"{error.strerror}: {machine.uploads}") from None


async def prune_uploads(host: Host, folder: Path, before: float) -> None:
    for path, status in (await host.statuses(folder, [one.name for one in await host.files_in(folder)])).items():
        if status.modified_at < before:
            with contextlib.suppress(OSError):
                await host.remove(folder / path)
