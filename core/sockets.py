"""The limit on a Unix socket's address. Kept light: every `crewcall say` imports it."""

import os
from pathlib import Path

LONGEST_SOCKET_PATH = 100


def fits_socket_address(path: Path) -> bool:
    return len(os.fsencode(path)) <= LONGEST_SOCKET_PATH
