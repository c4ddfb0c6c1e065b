"""How to reach Z.ai."""

from dataclasses import dataclass


@dataclass(frozen=True)
class GlmSettings:
    key: str | None
    chat_url: str
    """For teammates."""
    anthropic_url: str
    """For Claude Code."""
    model: str
