"""A folder as a person gives it: `PATH` here, or `HOST:PATH`."""

import re

from core.hosts import LOCAL
from core.machines.records import HostRecords

_ON_HOST = re.compile(r"([^/:~.][^/:]*):(.*)", re.DOTALL)


def split_place(place: str, hosts: HostRecords, *, is_here: bool = False) -> tuple[str, str]:
    """The host's name, and the path there. As for scp, a colon that comes after a slash is part of a path.

    `is_here` says that the whole names a file on this machine, which is then meant unless there is such a host.
    """
    if not (parts := _ON_HOST.fullmatch(place)):
        return LOCAL, place
    if parts[1].casefold() == LOCAL:
        return LOCAL, parts[2]
    known = hosts.find(parts[1])
    if is_here and (known is None or known.is_removed):
        return LOCAL, place
    return hosts.named(parts[1]).name, parts[2]
