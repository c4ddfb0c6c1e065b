"""A machine that the person can `ssh` to, as a host. So far it is never reached."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

from core.errors import OutOfReach
from core.hosts.host import Host


class SshHost(Host):
    def __init__(
        self, name: str, destination: str, command: Sequence[str], folder: Path, environment: Mapping[str, str]
    ) -> None:
        self.name, self.destination = name, destination
        self.environment, self.user_id, self.boot, self.is_reachable = {}, -1, "", False

    def watch_link(self, callback: Callable[[], None]) -> None:
        pass

    async def close(self) -> None:
        pass

    def _fail(self, *arguments: Any, **options: Any) -> NoReturn:
        raise OutOfReach(self.name, f"{self.name} cannot be reached.")

    reach = mailbox = connect = which = run = tmux = process = children = send_signal = status = real_path = _fail
    files_in = links_under = read = write = create = append = copy = link = make_folder = remove = _fail
    scratch_folder = lock = disk_space = _fail
