"""crewcall's own folder on another host, and where its tmux server listens."""

import secrets
from pathlib import Path

from core.errors import ToolUnusable
from core.hosts import Host
from core.machines.records import HostRecord
from core.sockets import fits_socket_address

_MAKE_PRIVATE = """umask 077
for folder; do
    mkdir -p "$folder" && [ -O "$folder" ] && [ ! -L "$folder" ] && chmod 700 "$folder" || { echo "$folder"; exit 1; }
done"""


def new_home(host: Host) -> tuple[Path, str]:
    """With its socket. The name is random, since two crewcalls may share an account, and two hosts a home folder."""
    name = secrets.token_hex(4)
    home = host.user_folder / ".crewcall" / name
    fits = fits_socket_address(home / "tmux.sock")
    return home, str((home if fits else Path(f"/tmp/crewcall-{host.user_id}-{name}")) / "tmux.sock")


def user_folder_of(record: HostRecord) -> Path:
    return record.home.parents[1]


async def prepare_home(host: Host, home: Path, socket: str) -> None:
    """Needed again after a reboot, which empties /tmp."""
    made = await host.run(["sh", "-c", _MAKE_PRIVATE, "sh", str(home), str(Path(socket).parent)], Path("/"))
    if made.status:
        raise ToolUnusable(
            f"{made.output.strip()[:200] or home} on {host.name} cannot be made private to you.",
            f"{made.errors.strip()[-300:]}\nThere, check its owner, and that the disk has room.".strip(),
        )
