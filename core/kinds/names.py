"""What the kinds are called in settings, plans and the store, for code that should not load their drivers."""

from typing import Literal, get_args

KindName = Literal["claude", "codex", "gemini"]
KIND_NAMES: tuple[str, ...] = get_args(KindName)
