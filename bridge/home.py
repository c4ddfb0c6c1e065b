"""Where the service keeps its data. Kept light: every `crewcall say` imports it."""

import os
import socket
import stat
import sys
import zlib
from pathlib import Path

from core.sockets import fits_socket_address


def expand_path(path: str | Path) -> Path:
    """As a shell would read `~` and `$HOME`."""
    return Path(os.path.expanduser(os.path.expandvars(path))).absolute()  # noqa: PTH111 - Path raises on ~nobody


def find_home() -> Path:
    if chosen := os.environ.get("CREWCALL_HOME", "").strip():
        return expand_path(chosen)
    from platformdirs import user_data_path

    return user_data_path("crewcall")


def database_path(home: Path) -> Path:
    return home / "crewcall.db"


def socket_path(home: Path, name: str) -> Path:
    """In the home folder, unless that is too deep for a Unix socket's address."""
    if fits_socket_address(home / name):
        return home / name
    folder = Path(f"/tmp/crewcall-{os.getuid()}-{zlib.crc32(os.fsencode(home.resolve())):08x}")
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if found.st_uid != os.getuid() or not stat.S_ISDIR(found.st_mode) or found.st_mode & 0o077:
        raise PermissionError(f"{folder} is not private to you. Remove it, or choose a shorter CREWCALL_HOME.")
    return folder / name


def control_socket(home: Path) -> Path:
    return socket_path(home, "control.sock")


def service_is_running(home: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return home.is_dir() and probe.connect_ex(os.fspath(control_socket(home))) == 0


def own_program() -> Path:
    beside_python = Path(sys.executable).with_name("crewcall")
    return beside_python if beside_python.is_file() else Path(sys.argv[0]).absolute()
