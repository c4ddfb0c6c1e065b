"""The fake's HTTP side."""

import contextlib
import json
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.rig.glm.answers import Answer, Refusal
from tests.rig.glm.rules import refusal_of

PATH = "/api/paas/v4/chat/completions"


@dataclass
class Request:
    body: dict

    @property
    def system(self):
        return self.body["messages"][0]["content"]

    @property
    def task(self):
        return self.body["messages"][1]["content"]

    @property
    def results(self):
        return [message["content"] for message in self.body["messages"] if message["role"] == "tool"]

    @property
    def tools(self):
        return [tool["function"]["name"] for tool in self.body.get("tools", ())]


class FakeGlm:
    key = "0123456789abcdef.fake-glm-key"

    def __init__(self):
        self.requests = []
        """Those that passed the rules."""
        self.otherwise = lambda request: Answer("Done.", "Nothing to it.")
        self._scripts = []
        self._holds = []
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.glm = self
        self.url = f"http://127.0.0.1:{self._server.server_port}{PATH}"

    @property
    def settings(self):
        """For `rig.start`."""
        endpoints = {"GLM5_API_ENDPOINT": self.url, "GLM5_ANTHROPIC_ENDPOINT": self.url}
        return {"Z_AI_API_KEY": self.key, **endpoints}

    def script(self, opening_words, *answers):
        """Each answer is used once, in order, for the tasks that start with these words."""
        self._scripts.append((opening_words, list(answers)))

    def hold(self):
        self._holds.append(threading.Event())
        return self._holds[-1]

    def asked(self, opening_words):
        return [request for request in self.requests if request.task.startswith(opening_words)]

    def answer(self, authorization, body):
        if authorization != f"Bearer {self.key}":
            return Refusal(1000, "Authentication Failed")
        if refusal := refusal_of(body):
            return refusal
        with self._lock:
            self.requests.append(request := Request(body))
            for opening_words, answers in self._scripts:
                if answers and request.task.startswith(opening_words):
                    return answers.pop(0)
            return self.otherwise(request)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        for hold in self._holds:
            hold.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.close_connection = True
        if self.path != PATH:
            return self.send_error(404)
        answer = self.server.glm.answer(self.headers["Authorization"], body)
        with contextlib.suppress(ConnectionError):
            return self._refuse(answer) if isinstance(answer, Refusal) else self._stream(answer)

    def log_message(self, *_):
        pass

    def _refuse(self, refusal):
        self._begin(refusal.status, "application/json")
        self._send(json.dumps(refusal.body))
        self._send("")

    def _stream(self, answer):
        self._begin(200, "text/event-stream;charset=UTF-8")
        self._send_chunks(answer.opening())
        time.sleep(answer.seconds)
        if answer.hold:
            answer.hold.wait()
        self._send_chunks(answer.rest())
        if not (answer.cut or answer.unclosed):
            self._send("data: [DONE]\n\n")
            self._send("")

    def _begin(self, status, content_type):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def _send_chunks(self, chunks):
        for chunk in chunks:
            self._send(f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n")

    def _send(self, text):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(text.encode()), text.encode()))
