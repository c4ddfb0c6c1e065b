"""Gemini CLI, and the Gemini API on loopback as a translation of the scripted model."""

import json
import re
import threading
import time
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from bridge.demo.script import ApiError, Prompt, ToolResult
from tests.rig.kinds.adapter import Adapter, pinned_program

API_KEY = "mock-gemini-key-for-tests"
_ROUTE = re.compile(r"/models/([^/:]+):(streamGenerateContent|generateContent|countTokens)")
_INJECTED = re.compile(r"\s*<(session_context|state_snapshot)>")
_DAILY_QUOTA = {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": "RequestsPerDay"}]}
_STATUSES = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED"}
_TOOLS = {"Bash": "run_shell_command", "Write": "write_file", "AskUserQuestion": "ask_user"}


class Gemini(Adapter):
    permission_dialog = "Allow execution of"

    def __init__(self, rig):
        self.command = (pinned_program(rig, "gemini"),)
        self.folder = rig.folder / "home/.gemini"
        self.folder.mkdir()
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            # Its spinner costs more CPU than all else that it does in a test, and ripgrep would be downloaded.
            "ui": {"showSpinner": False},
            "tools": {"useRipgrep": False},
            "model": {"name": "gemini-3.8-flash"},
        }
        (self.folder / "settings.json").write_text(f"// Mine.\n{json.dumps(settings)}")
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, rig.model))
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        self.environment = {
            "GEMINI_API_KEY": API_KEY,
            "GOOGLE_GEMINI_BASE_URL": f"http://127.0.0.1:{self._server.server_port}",
        }

    def trust(self, project):
        file = self.folder / "trustedFolders.json"
        known = json.loads(file.read_text()) if file.exists() else {}
        file.write_text(json.dumps(known | {str(project): "TRUST_FOLDER"}))

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, model, *connection):
        self._model = model
        with suppress(ConnectionError):  # The CLI hangs up on Escape.
            super().__init__(*connection)

    def log_message(self, *_):
        pass

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not (route := _ROUTE.search(self.path)):
            return self._refuse(ApiError(404, "", "not found"))
        if self.headers.get("x-goog-api-key") != API_KEY:
            return self._refuse(ApiError(400, "", "API key not valid. Please pass a valid API key."))
        body, (model, verb) = json.loads(raw), route.groups()
        if verb == "countTokens":
            return self._send(200, {"totalTokens": len(raw) // 4})
        if verb == "generateContent":
            schema = body.get("generationConfig", {}).get("responseJsonSchema")
            said = json.dumps(_example(schema)) if schema else "<state_snapshot>Scripted summary.</state_snapshot>"
            return self._send(200, _chunk(model, {"text": said}, 100))
        answer = self._model.answer(prompt := _read_prompt(body, model))
        if isinstance(answer, ApiError):
            return self._refuse(answer)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Connection", "close")
        self.end_headers()
        parts = [part for block in answer.blocks for part in _parts(block)]
        tokens = int(found[1]) if (found := re.search(r"MOCK_TOKENS (\d+)", prompt.prompt)) else 20_000
        for number, part in enumerate(parts, 1):
            chunk = _chunk(model, part, tokens if number == len(parts) else None)
            self.wfile.write(f"data: {json.dumps(chunk)}\r\n\r\n".encode())
            self._model.pause(answer.seconds / len(parts), answer.hold)
        return None

    def _refuse(self, error):
        details = [_DAILY_QUOTA] if error.status == 429 else []
        said = {"code": error.status, "status": _STATUSES.get(error.status, "INTERNAL"), "message": error.message}
        self._send(error.status, {"error": said | {"details": details}})

    def _send(self, status, payload):
        data = json.dumps(payload).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


def _read_prompt(body, model):
    """The API has no id for a conversation, so its first prompt stands for one."""
    texts, results, first = [], [], ""
    for content in body["contents"]:
        if content["role"] == "model":
            texts, results = [], []
            continue
        for part in content["parts"]:
            if response := part.get("functionResponse", {}).get("response"):
                results.append(ToolResult(str(response.get("output", response.get("error"))), "error" in response))
            elif part.get("text", "").strip() and not _INJECTED.match(part["text"]):
                texts.append(part["text"])
                first = first or part["text"]
    newest = next((text for text in reversed(texts) if not text.startswith("<hook_context>")), "")
    messages = [{"role": "user", "content": text} for text in texts]
    return Prompt(time.time(), first, newest, texts, results, model, API_KEY, {"tools": ["some"], "messages": messages})


def _parts(block):
    if block["type"] == "thinking":
        return [{"text": block["thinking"], "thought": True}]
    if block["type"] == "text":
        return [{"text": line} for line in block["text"].splitlines(keepends=True)]
    given = block["input"]
    if block["name"] == "AskUserQuestion":
        given = {"questions": [{"type": "choice", **question} for question in given["questions"]]}
    call = {"name": _TOOLS.get(block["name"], block["name"]), "args": given}
    return [{"functionCall": call, "thoughtSignature": "bW9jaw=="}]


def _chunk(model, part, tokens):
    """With tokens, it is the last."""
    candidate = {"index": 0, "content": {"role": "model", "parts": [part]}}
    if tokens is None:
        return {"candidates": [candidate], "modelVersion": model}
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": 50, "totalTokenCount": tokens + 50}
    return {"candidates": [candidate | {"finishReason": "STOP"}], "modelVersion": model, "usageMetadata": usage}


def _example(schema):
    kind = schema.get("type", "").lower()
    if kind == "object":
        return {name: _example(inner) for name, inner in schema.get("properties", {}).items()}
    return schema["enum"][0] if "enum" in schema else {"string": "mock", "boolean": False, "array": []}.get(kind, 1)
