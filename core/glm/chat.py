"""One request, with only the parameters that its model takes, and the answer that is streamed back."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from core.glm.failures import GlmFailure, failure_for, unfinished

ChatMessage = dict[str, Any]

# Reasoning and answer share it.
MAX_TOKENS = 65_536
_MAX_TOKENS_WITH_VISION = {(4, 5): 16_384, (4, 6): 32_768}
_FIRST_THAT_THINKS = (4, 5)
_FIRST_THAT_STREAMS_TOOLS = (4, 6)
_FIRST_THAT_KEEPS_REASONING = (4, 7)
_FIRST_THAT_ALWAYS_THINKS = (5, 3)


@dataclass(frozen=True)
class ChatRequest:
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


@dataclass
class ToolCall:
    id: str = ""
    name: str = ""
    arguments: str = ""


@dataclass
class Completion:
    content: str = ""
    reasoning: str = ""
    calls: dict[int, ToolCall] = field(default_factory=dict)
    finish_reason: str | None = None
    model: str | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def add(self, chunk: Mapping[str, Any]) -> str:
        """Returns the reasoning in this chunk. Every field of a chunk is optional."""
        if chunk.get("error"):
            raise failure_for(200, chunk)
        self.model = chunk.get("model") or self.model
        if usage := chunk.get("usage"):
            self.prompt_tokens = int(usage.get("prompt_tokens") or 0)
            self.completion_tokens = int(usage.get("completion_tokens") or 0)
        choice = (chunk.get("choices") or [{}])[0]
        delta = choice.get("delta") or choice.get("message") or {}
        self.finish_reason = choice.get("finish_reason") or self.finish_reason
        self.content += delta.get("content") or ""
        for position, piece in enumerate(delta.get("tool_calls") or ()):
            call, function = (
                self.calls.setdefault(piece.get("index", position), ToolCall()),
                piece.get("function") or {},
            )
            call.id = piece.get("id") or call.id
            call.name = function.get("name") or call.name
            call.arguments += function.get("arguments") or ""
        thought: str = delta.get("reasoning_content") or ""
        self.reasoning += thought
        return thought

    def require_success(self) -> None:
        if self.finish_reason not in ("stop", "tool_calls"):
            raise unfinished(self.finish_reason)
        if not self.calls and not self.content.strip():
            raise GlmFailure("The model finished without an answer.")

    def as_message(self) -> ChatMessage:
        """The reasoning goes back with the tools' results, or the model loses its thread."""
        message: ChatMessage = {"role": "assistant", "content": self.content, "reasoning_content": self.reasoning}
        if self.calls:
            message["tool_calls"] = [
                {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
                for call in self.calls.values()
            ]
        return message
