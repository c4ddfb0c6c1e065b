"""How a caller agrees to exactly what it was shown: it sends back the fingerprint that came with the words."""

import hashlib
import json

from bridge.channels.web.bodies import Body
from bridge.conversation.confirming import CHANGED
from core.errors import CrewError


class Preview(Body):
    headline: str
    detail: str
    fingerprint: str | None
    """Null if there is nothing to agree to. The words then say why."""


class PreviewChanged(CrewError):
    def __init__(self) -> None:
        super().__init__(CHANGED, "Look at it again.")


def fingerprint_of(*shown: object) -> str:
    return hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:24]


def require_agreed(given: str, now: str) -> None:
    if given != now:
        raise PreviewChanged
