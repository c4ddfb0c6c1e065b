"""Keeps secrets out of logs and replies, even when an agent reads one aloud."""

import os
import re
from collections.abc import Iterable, Mapping

HIDDEN = "[secret]"
_LOGINS = (
    *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"),
    *("GEMINI_API_KEY", "GOOGLE_API_KEY", "OPENAI_API_KEY", "CODEX_API_KEY"),
)
# Anything shorter would be found in ordinary words.
_SHORTEST = 8


class Redactor:
    def __init__(self, secrets: Iterable[str]) -> None:
        self._secrets = set(secrets)
        self.add_logins(os.environ)

    def add_logins(self, environment: Mapping[str, str]) -> None:
        self._secrets |= {environment.get(name, "") for name in _LOGINS}
        # In a URL, a bot token's colon may be escaped.
        parts = {part for one in self._secrets for part in (one, one.partition(":")[2]) if len(part) >= _SHORTEST}
        pattern = "|".join(map(re.escape, sorted(parts, key=len, reverse=True))) or "(?!)"
        self._in_text = re.compile(pattern)
        self._in_bytes = re.compile(pattern.encode(errors="surrogateescape"))

    def clean(self, text: str) -> str:
        return self._in_text.sub(HIDDEN, text)

    def clean_bytes(self, content: bytes) -> bytes:
        return self._in_bytes.sub(HIDDEN.encode(), content)
