"""Checks the bearer token, and the cookie that stands for it. A new token signs every browser out."""

import hmac
import secrets
import time

SESSION_SECONDS = 30 * 24 * 3600


class Credentials:
    def __init__(self, token: str) -> None:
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
        expiry = claim.partition(".")[0]
        return is_ours and expiry.isdecimal() and time.time() < int(expiry)

    def _signature(self, text: str) -> str:
        return hmac.new(self._token, _encoded(text), "sha256").hexdigest()


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
