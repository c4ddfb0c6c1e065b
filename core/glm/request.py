"""One request, with only the parameters that its model takes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core.glm.completion import ChatMessage

# Reasoning and answer share it.
MAX_TOKENS = 65_536
_MAX_TOKENS_WITH_VISION = {(4, 5): 16_384, (4, 6): 32_768}
_FIRST_THAT_THINKS = (4, 5)
_FIRST_THAT_STREAMS_TOOLS = (4, 6)
_FIRST_THAT_KEEPS_REASONING = (4, 7)
_FIRST_THAT_ALWAYS_THINKS = (5, 3)


@dataclass(frozen=True)
class Request:
    model: str
    messages: Sequence[ChatMessage]
    tools: Sequence[Mapping[str, Any]]
    thinking: bool

    def body(self) -> dict[str, Any]:
        # A suffix such as [1m] is Claude Code's, which shares the setting.
        model = re.sub(r"\[\w+\]$", "", self.model)
        version, has_vision = _generation(model)
        body: dict[str, Any] = {"model": model, "messages": self.messages, "stream": True}
        if self.tools:
            body |= {"tools": self.tools, "tool_choice": "auto"}
            if version >= _FIRST_THAT_STREAMS_TOOLS and not has_vision:
                body["tool_stream"] = True
        # Before that, every model had a small ceiling of its own.
        if version >= _FIRST_THAT_THINKS:
            body["max_tokens"] = _MAX_TOKENS_WITH_VISION.get(version, MAX_TOKENS) if has_vision else MAX_TOKENS
            body |= self._thinking(version)
        return body

    def _thinking(self, version: tuple[int, int]) -> dict[str, Any]:
        if not self.thinking and version < _FIRST_THAT_ALWAYS_THINKS:
            return {"thinking": {"type": "disabled"}}
        # By default Z.ai drops the reasoning that is sent back to it.
        kept = {"clear_thinking": False} if version >= _FIRST_THAT_KEEPS_REASONING else {}
        return {"thinking": {"type": "enabled", **kept}} | ({} if self.thinking else {"reasoning_effort": "low"})


def _generation(model: str) -> tuple[tuple[int, int], bool]:
    """Its version, and whether it is a V model. A name with no version is taken for a recent one."""
    found = re.search(r"glm-?(\d+)(?:\.(\d+))?(v)?", model.lower())
    return ((int(found[1]), int(found[2] or 0)), bool(found[3])) if found else (_FIRST_THAT_ALWAYS_THINKS, False)
