"""The bearer token: the one that is set, or else one made at the first start."""

import secrets

from pydantic import SecretStr

from bridge.settings import Settings
from core.files import write_atomically


def with_api_token(settings: Settings) -> Settings:
    """Among the settings it counts as a secret, which keeps it from logs, replies and agents' environments."""
    if settings.api_token:
        return settings
    file = settings.home / "api-token"
    token = file.read_text(encoding="ascii", errors="ignore").strip() if file.is_file() else ""
    if not token and settings.http:
        token = secrets.token_urlsafe(32)
        write_atomically(file, f"{token}\n")
    return settings.model_copy(update={"api_token": SecretStr(token)}) if token else settings
