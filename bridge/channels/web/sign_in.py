"""What lets a caller in: the API token, the cookie that stands for it, and one-time links that give the cookie."""

import hashlib
import hmac
import secrets
import time
from pathlib import Path

from pydantic import SecretStr

from bridge.settings import Settings
from core.files import write_atomically
from core.store import Store

SESSION_SECONDS = 30 * 24 * 3600
CODE_MINUTES = 10
_SIGNED_OUT = "signed_out"


def with_api_token(settings: Settings) -> Settings:
    """The token that is set, or else one made at the first start.

    Among the settings it counts as a secret, which keeps it from logs, replies and agents' environments.
    """
    if settings.api_token:
        return settings
    file = settings.home / "api-token"
    token = file.read_text(encoding="ascii", errors="ignore").strip() if file.is_file() else ""
    if not token and settings.http:
        token = secrets.token_urlsafe(32)
        write_atomically(file, f"{token}\n")
    return settings.model_copy(update={"api_token": SecretStr(token)}) if token else settings


class Credentials:
    """A new token signs every browser out."""

    def __init__(self, token: str, store: Store) -> None:
        self._store = store
        self._signed_out: list[str] = store.fact(_SIGNED_OUT, [])
        self._token = _encoded(token)
        # Browsers share cookies between ports, and two services on one machine must not sign each other out.
        self.cookie_name = f"crewcall-{self._signature('cookie')[:8]}"

    def is_bearer(self, authorization: str) -> bool:
        scheme, _, given = authorization.partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(_encoded(given.strip()), self._token)

    def new_session(self) -> str:
        claim = f"{int(time.time()) + SESSION_SECONDS}.{secrets.token_hex(8)}"
        return f"{claim}.{self._signature(claim)}"

    def is_session(self, cookie: str) -> bool:
        claim, _, signature = cookie.rpartition(".")
        is_ours = hmac.compare_digest(_encoded(signature), _encoded(self._signature(claim)))
        return is_ours and _is_current(claim) and claim not in self._signed_out

    def end_session(self, cookie: str) -> None:
        """A copy of the cookie is then refused too."""
        if self.is_session(cookie):
            self._signed_out = [*filter(_is_current, self._signed_out), cookie.rpartition(".")[0]]
            self._store.set_fact(_SIGNED_OUT, self._signed_out)

    def _signature(self, text: str) -> str:
        return hmac.new(self._token, _encoded(text), "sha256").hexdigest()


def _is_current(claim: str) -> bool:
    expiry = claim.partition(".")[0]
    return expiry.isdecimal() and time.time() < int(expiry)


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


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
    """Each code is an empty file, so the command line can make one too."""
    return home / "sign-in" / hashlib.sha256(_encoded(code)).hexdigest()


def _drop_expired(home: Path) -> None:
    for file in (home / "sign-in").glob("[!.]*"):
        if file.stat().st_mtime < time.time() - CODE_MINUTES * 60:
            file.unlink(missing_ok=True)
