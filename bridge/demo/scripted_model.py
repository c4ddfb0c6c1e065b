"""A scripted Anthropic API on loopback, which the real Claude Code CLI takes for a model. `script` has the replies."""

import json
import re
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from bridge.demo.script import ApiError, Json, Prompt, Reply, read_prompt, scripted_answer, text

ReplyFunction = Callable[[Prompt], str | Reply | ApiError | None]
_DEFAULT_INPUT_TOKENS = 20_000
_UNCACHED_TOKENS = 100
_NEWLY_CACHED_TOKENS = 1000


class ScriptedModel:
    """`prompts` records the requests of turns, subagents' included, but not titles or compactions."""

    def __init__(self) -> None:
        self.prompts: list[Prompt] = []
        self._reply_function: ReplyFunction | None = None
        self._released: set[str] = set()
        self._closed = False
        self._changed = threading.Condition()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, self))
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._server.shutdown()
        self._server.server_close()

    def reply_with(self, function: ReplyFunction | None) -> None:
        """Let a function answer turns. Where it returns None, the script does."""
        self._reply_function = function

    def release(self, name: str) -> None:
        """Let replies held under this name finish, now and from now on."""
        with self._changed:
            self._released.add(name)
            self._changed.notify_all()

    def answer(self, prompt: Prompt) -> Reply | ApiError:
        if prompt.purpose in ("title", "compaction"):
            return scripted_answer(prompt)
        # Each body repeats the whole conversation, so keeping them would take memory by the square.
        if prompt.purpose == "turn":
            self.prompts.append(replace(prompt, body={}))
        answer = self._reply_function(prompt) if self._reply_function else None
        return Reply([text(answer)]) if isinstance(answer, str) else answer or scripted_answer(prompt)

    def pause(self, seconds: float, hold: str | None) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or hold is None or hold in self._released)
            self._changed.wait_for(lambda: self._closed, seconds)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, model: ScriptedModel, *connection: Any) -> None:
        self._model = model
        with suppress(ConnectionError):  # The CLI hangs up on Escape.
            super().__init__(*connection)

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_GET(self) -> None:
        self._refuse(ApiError(404, "not_found_error", "not found"))

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        if path.endswith("/v1/messages/count_tokens"):
            self._send(200, {"input_tokens": len(raw) // 4})
        elif path.endswith("/v1/messages"):
            self._answer(read_prompt(json.loads(raw), self.headers))
        else:
            self.do_GET()

    def _answer(self, prompt: Prompt) -> None:
        answer = self._model.answer(prompt)
        if isinstance(answer, ApiError):
            self._refuse(answer)
        elif prompt.body.get("stream"):
            self._stream(list(stream_events(whole_message(prompt, answer))), answer)
        else:
            self._model.pause(answer.seconds, answer.hold)
            self._send(200, whole_message(prompt, answer))

    def _stream(self, events: list[Json], reply: Reply) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Connection", "close")
        self.end_headers()
        delta_count = sum(event["type"] == "content_block_delta" for event in events)
        for event in events:
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
            if event["type"] == "content_block_delta":
                self._model.pause(reply.seconds / delta_count, reply.hold)

    def _refuse(self, error: ApiError) -> None:
        self._send(
            error.status, {"type": "error", "error": {"type": error.kind, "message": error.message}}, **error.headers
        )

    def _send(self, status: int, payload: Json, **headers: str) -> None:
        data = json.dumps(payload).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        for name, value in {"Content-Length": str(len(data)), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)


def whole_message(prompt: Prompt, reply: Reply) -> Json:
    asked = re.search(r"MOCK_TOKENS (\d+)", prompt.prompt) if prompt.purpose == "turn" else None
    input_tokens = int(asked[1]) if asked else _DEFAULT_INPUT_TOKENS
    return {
        "id": f"msg_{uuid.uuid4().hex[:24]}",
        "type": "message",
        "role": "assistant",
        "model": prompt.model,
        "content": reply.blocks,
        "stop_sequence": None,
        "stop_reason": "tool_use" if reply.blocks[-1]["type"] == "tool_use" else "end_turn",
        "usage": {
            "input_tokens": _UNCACHED_TOKENS,
            "cache_creation_input_tokens": _NEWLY_CACHED_TOKENS,
            "cache_read_input_tokens": max(input_tokens - _UNCACHED_TOKENS - _NEWLY_CACHED_TOKENS, 0),
            "output_tokens": 50,
        },
    }


def stream_events(message: Json) -> Iterator[Json]:
    usage = message["usage"]
    opening: Json = {**message, "content": [], "stop_reason": None, "usage": {**usage, "output_tokens": 1}}
    yield {"type": "message_start", "message": opening}
    for index, block in enumerate(message["content"]):
        empty_block, deltas = _in_parts(block)
        yield {"type": "content_block_start", "index": index, "content_block": empty_block}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": usage["output_tokens"]}}
    yield {"type": "message_stop"}


def _in_parts(block: Json) -> tuple[Json, list[Json]]:
    if block["type"] == "text":
        lines = block["text"].splitlines(keepends=True)
        return {**block, "text": ""}, [{"type": "text_delta", "text": line} for line in lines]
    if block["type"] == "thinking":
        return {**block, "thinking": "", "signature": ""}, [
            {"type": "thinking_delta", "thinking": block["thinking"]},
            {"type": "signature_delta", "signature": block["signature"]},
        ]
    return {**block, "input": {}}, [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
