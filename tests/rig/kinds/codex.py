"""Codex, and OpenAI's Responses API on loopback as a translation of the scripted model."""

import json
import re
import threading
import time
import uuid
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from bridge.demo.script import ApiError, Prompt, Reply, ToolResult, text
from tests.rig.kinds.adapter import Adapter, pinned_program

API_KEY = "sk-mock-openai-key-for-tests"
_INJECTED = re.compile(r"\s*(<(environment_context|turn_aborted|user_shell_command)>|# AGENTS\.md)")
_CONFIGURATION = """\
# Mine.
openai_base_url = "{url}/v1"
chatgpt_base_url = "{url}/chatgpt"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel = {{exporter = "none", metrics_exporter = "none"}}

[features]
plugins = false
apps = false
daemon_auto_start = false
shell_snapshot = false
# Without this, only plan mode asks questions.
default_mode_request_user_input = true

[tui]
animations = false
show_tooltips = false
"""


class Codex(Adapter):
    permission_dialog = "Would you like to run"

    def __init__(self, rig):
        self.command, self.environment = (pinned_program(rig, "codex"),), {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, rig.model))
        self._server.resets_at = int(time.time()) + 3600
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        self.folder = rig.folder / "home/.codex"
        self.folder.mkdir()
        self.configuration = self.folder / "config.toml"
        self.configuration.write_text(_CONFIGURATION.format(url=f"http://127.0.0.1:{self._server.server_port}"))
        (self.folder / "auth.json").write_text(json.dumps({"auth_mode": "apikey", "OPENAI_API_KEY": API_KEY}))

    def trust(self, project):
        if (heading := f"[projects.{json.dumps(str(project))}]") not in (known := self.configuration.read_text()):
            self.configuration.write_text(f'{known}\n{heading}\ntrust_level = "trusted"\n')

    def close(self):
        # Each server's socket is outside the scratch folder, and one that is killed leaves it there.
        for link in self.folder.parents[1].glob("**/codex/*/app.sock"):
            for file in (link.resolve(), link.resolve().with_suffix(".lock")):
                file.unlink(missing_ok=True)
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, model, *connection):
        self._model = model
        with suppress(ConnectionError):  # The CLI hangs up when it is interrupted.
            super().__init__(*connection)

    def log_message(self, *_):
        pass

    def do_GET(self):
        # 426 makes Codex give up WebSocket for server-sent events.
        self._refuse(ApiError(426 if self.headers.get("Upgrade") else 404, "not_found", "not found"))

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path != "/v1/responses":
            return self.do_GET()
        if self.headers.get("Authorization") != f"Bearer {API_KEY}":
            return self._refuse(ApiError(401, "invalid_api_key", "Incorrect API key provided."))
        body, turn = json.loads(raw), json.loads(self.headers.get("x-codex-turn-metadata") or "{}")
        if any(item.get("type") == "compaction_trigger" for item in body["input"]):
            return self._stream(Reply([{"type": "compaction"}]), 100)
        if turn.get("request_kind") == "compaction" or (body.get("text") or {}).get("format"):
            return self._stream(Reply([text('{"title": "Scripted session"}')]), 100)
        answer = self._model.answer(prompt := _read_prompt(body, turn.get("session_id", "")))
        if isinstance(answer, ApiError):
            return self._refuse(answer)
        asked = re.search(r"MOCK_TOKENS (\d+)", prompt.prompt)
        return self._stream(answer, int(asked[1]) if asked else 20_000)

    def _stream(self, reply, tokens):
        def send(kind, **fields):
            self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode())

        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Connection", "close")
        for name, value in {"used-percent": 12, "window-minutes": 300, "reset-at": self.server.resets_at}.items():
            self.send_header(f"x-codex-primary-{name}", str(value))
        self.end_headers()
        send("response.created", response=(response := {"id": _new_id("resp")}))
        for index, block in enumerate(reply.blocks):
            item = _item(block, is_last=block is reply.blocks[-1])
            if item["type"] == "message":
                send("response.output_item.added", output_index=index, item={**item, "content": []})
                for line in (lines := block["text"].splitlines(keepends=True)):
                    send("response.output_text.delta", output_index=index, item_id=item["id"], delta=line)
                    self._model.pause(reply.seconds / len(lines), reply.hold)
            send("response.output_item.done", output_index=index, item=item)
        usage = {"input_tokens": tokens, "output_tokens": 50, "total_tokens": tokens + 50}
        send("response.completed", response={**response, "status": "completed", "usage": usage})

    def _refuse(self, error):
        said = {"type": error.kind, "code": error.kind, "message": error.message}
        if error.status == 429:
            said |= {"type": "usage_limit_reached", "plan_type": "plus", "resets_at": self.server.resets_at}
        data = json.dumps({"error": said}).encode()
        self.send_response(error.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


def _read_prompt(body, session_id):
    texts, results = [], []
    for item in body["input"]:
        kind = item.get("type", "message")
        if item.get("role") == "assistant" or kind.endswith("_call"):
            texts, results = [], []
        elif kind.endswith("_call_output"):
            results.append(ToolResult("\n".join(_pieces(item["output"])), False))
        elif item.get("role") == "user":
            # A prompt whose turn failed or was interrupted stays in the history, ahead of the next.
            texts = [piece for piece in _pieces(item["content"]) if not _INJECTED.match(piece)] or texts
    conversation = {"tools": ["some"], "messages": [{"role": "user", "content": texts}], "input": body["input"]}
    newest = texts[-1] if texts else ""
    return Prompt(time.time(), session_id, newest, texts, results, body["model"], API_KEY, conversation)


def _pieces(content):
    return [content] if isinstance(content, str) else [piece.get("text", "") for piece in content]


def _item(block, *, is_last):
    match block:
        case {"type": "compaction"}:
            return {"type": "compaction", "id": _new_id("cmp"), "encrypted_content": "bW9jaw=="}
        case {"type": "thinking", "thinking": thought}:
            return {"type": "reasoning", "id": _new_id("rs"), "summary": [{"type": "summary_text", "text": thought}]}
        case {"type": "text", "text": words}:
            content, phase = [{"type": "output_text", "text": words}], "final_answer" if is_last else "commentary"
            return {"type": "message", "id": _new_id("msg"), "role": "assistant", "phase": phase, "content": content}
        case {"name": "Bash", "input": given}:
            leave = {"sandbox_permissions": "require_escalated", "justification": given.get("description", "")}
            return _script("exec_command", {"cmd": given["command"], "login": False, **leave})
        case {"name": "Write", "input": given}:
            lines = "".join(f"+{line}\n" for line in given["content"].splitlines())
            return _script(
                "apply_patch", f"*** Begin Patch\n*** Add File: {given['file_path']}\n{lines}*** End Patch\n"
            )
        case {"name": "apply_patch", "input": given}:
            return _script("apply_patch", f"*** Begin Patch\n{given['patch']}\n*** End Patch\n")
        case {"name": name, "input": given} if name.startswith("mcp__"):
            return _script(name, given)
        case {"name": "AskUserQuestion", "input": given}:
            wanted = ("header", "question", "options")
            questions = [
                {"id": one["header"].lower()} | {key: one[key] for key in wanted} for one in given["questions"]
            ]
            return _function("request_user_input", {"questions": questions})
    return _function(block["name"], block["input"])


def _function(name, given):
    return {"type": "function_call", "call_id": _new_id("call"), "name": name, "arguments": json.dumps(given)}


def _script(tool, given):
    """Its models reach the shell and the patch tool only from JavaScript."""
    source = f"text(await tools.{tool}({json.dumps(given)}));"
    return {"type": "custom_tool_call", "call_id": _new_id("call"), "name": "exec", "input": source}


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"
