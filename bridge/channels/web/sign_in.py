"""One-time codes that sign a browser in. Each is an empty file, so the command line can make one too."""

import hashlib
import secrets
import time
from pathlib import Path

from core.files import write_atomically

CODE_MINUTES = 10


def address_file(home: Path) -> Path:
    """Holds the address that the service listens on."""
    return home / "http-address"


def new_link(home: Path, address: str) -> str:
    """The code is in the fragment, which no proxy logs and no link preview uses up."""
    code = secrets.token_urlsafe(18)
    write_atomically(_file(home, code), "")
    _drop_expired(home)
    return f"{address}/sign-in#{code}"


def redeem(home: Path, code: str) -> bool:
    _drop_expired(home)
    try:
        _file(home, code).unlink()
    except FileNotFoundError:
        return False
    return True


def _file(home: Path, code: str) -> Path:
    return home / "sign-in" / hashlib.sha256(code.encode(errors="replace")).hexdigest()


def _drop_expired(home: Path) -> None:
    for file in (home / "sign-in").glob("[!.]*"):
        if file.stat().st_mtime < time.time() - CODE_MINUTES * 60:
            file.unlink(missing_ok=True)
