"""How to reach Z.ai."""

from dataclasses import dataclass

from core.hosts.environment import holds_secret


@dataclass(frozen=True)
class GlmSettings:
    key: str | None
    chat_url: str
    """For teammates."""
    anthropic_url: str
    """For Claude Code."""
    model: str

    def without_key(self, text: str) -> str:
        key = (self.key or "").strip()
        return text.replace(key, "[secret]") if holds_secret(text, [key]) else text
