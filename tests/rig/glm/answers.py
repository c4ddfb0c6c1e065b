"""What the fake can be told to answer with, and how that looks on the wire."""

import json
import threading
import uuid
from dataclasses import dataclass, field

PROMPT_TOKENS, COMPLETION_TOKENS = 100, 20
_CODES = {
    429: (1113, 1302, 1303, 1304, 1305, 1308, 1309, 1310, 1311, 1313, 1314, 1315, *range(1316, 1322)),
    401: (1000, 1001, 1003, 1005),
    403: (1220,),
    400: (*range(1210, 1216), 1261, 1301),
    500: (1200, 1230, 1234),
}


@dataclass
class Refusal:
    code: int
    message: str = "Refused"

    @property
    def status(self):
        return next(status for status, codes in _CODES.items() if self.code in codes)

    @property
    def body(self):
        return {"error": {"code": str(self.code), "message": self.message}}


@dataclass
class Answer:
    content: str = ""
    reasoning: str = ""
    calls: list[tuple[str, dict | str]] = field(default_factory=list)
    finish: str | None = None
    error: Refusal | None = None
    """Sent as a chunk under HTTP 200, in place of the ending."""
    cut: bool = False
    """The connection drops before the ending."""
    unclosed: bool = False
    """The connection drops after the ending, before [DONE]."""
    hold: threading.Event | None = None
    """The stream waits for it, after the reasoning."""
    seconds: float = 0
    """The stream waits this long, after the reasoning."""
    piece: int = 7

    def opening(self):
        yield {"choices": []}
        yield from (_delta(reasoning_content=piece) for piece in self._pieces(self.reasoning))

    def rest(self):
        yield from (_delta(content=piece) for piece in self._pieces(self.content))
        for index, (name, arguments) in enumerate(self.calls):
            head = {"index": index, "id": f"call_{uuid.uuid4().hex}", "type": "function", "function": {"name": name}}
            yield _delta(tool_calls=[head])
            for piece in self._pieces(arguments if isinstance(arguments, str) else json.dumps(arguments)):
                yield _delta(tool_calls=[{"index": index, "function": {"arguments": piece}}])
        if self.error:
            yield self.error.body
        elif not self.cut:
            finish = self.finish or ("tool_calls" if self.calls else "stop")
            usage = {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": COMPLETION_TOKENS}
            yield {"model": "glm-5.3", "choices": [{"index": 0, "finish_reason": finish}], "usage": usage}

    def _pieces(self, text):
        return [text[start : start + self.piece] for start in range(0, len(text), self.piece)]


def tool_call(name, /, **arguments):
    return Answer(reasoning=f"I should use {name}.", calls=[(name, arguments)])


def _delta(**delta):
    return {"choices": [{"index": 0, "delta": delta}]}
