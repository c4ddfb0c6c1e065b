"""The fake's HTTP side, and the handles by which a test watches and upsets it."""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from tests.rig.telegram.chat import Chat
from tests.rig.telegram.errors import ApiError
from tests.rig.telegram.faults import Fault, FloodLimit
from tests.rig.telegram.files import Files
from tests.rig.telegram.methods import Methods
from tests.rig.telegram.parameters import decode, read_fields
from tests.rig.telegram.updates import Updates

TOKEN = "7000000001:AAFakeTokenForTestsOnly_0123456789abc"
ROUTE = re.compile(r"(?P<download>/file)?/bot(?P<token>[^/]*)/(?P<rest>.+)")
RATE_LIMITED = re.compile(r"send(?!ChatAction)|edit")


@dataclass
class Call:
    method: str
    parameters: dict
    time: float = field(default_factory=time.time)
    result: object = None
    error: ApiError | None = None


class FakeTelegram:
    def __init__(self):
        self.token = TOKEN
        self.lock = threading.RLock()
        self.updates = Updates(self.lock)
        self.files = Files()
        self.chats = {}
        self.taps = {}
        self.commands = {}
        self.calls = []
        self.webhook_set = False
        self.has_private_topics = False
        self._faults = []
        self._flood_limit = None
        self._closed = threading.Event()
        self._server = _Server(("127.0.0.1", 0), partial(_Handler, self))
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self.updates.close()
        self._server.shutdown()
        self._server.server_close()

    def chat_with(self, user, forum_id=None, group_id=None):
        group_id = forum_id or group_id
        return self.chats.setdefault(group_id or user["id"], Chat(user, group_id, is_forum=bool(forum_id)))

    def calls_to(self, method):
        return [call for call in self.calls if call.method == method]

    @property
    def refused(self):
        return [call for call in self.calls if call.error]

    def fail_next(self, method, status, description, *, when=None, times=1, **parameters):
        """`method` may also be "download", or "*" for any. `when` is given the call's parameters."""
        return self._plan(Fault(method, when, times, error=ApiError(status, description, **parameters)))

    def hang_next(self, method, seconds=3600, *, when=None, times=1, after_effect=False):
        """Answer late. With `after_effect`, the call takes effect at once and only its answer is late."""
        return self._plan(Fault(method, when, times, delay=seconds, after_effect=after_effect))

    def drop_next(self, method, *, when=None, times=1, after_effect=False):
        return self._plan(Fault(method, when, times, after_effect=after_effect))

    def redeliver(self, update=None):
        """Hand out an update again (by default the last), whatever the bot has confirmed."""
        self.updates.redeliver(update or self.updates.history[-1])

    def limit_floods(self, per_second=1, burst=3):
        self._flood_limit = FloodLimit(per_second, burst)

    def serve(self, method, fields):
        call = Call(method, fields)
        self.calls.append(call)
        try:
            if method != "download":
                call.parameters = decode(method, fields)
            with self.lock:
                fault = next((fault for fault in self._faults if fault.strikes(method, call.parameters)), None)
            if fault and not fault.after_effect:
                self._suffer(fault)
            call.result = self._perform(method, call.parameters)
            if fault and fault.after_effect:
                self._suffer(fault)
        except ApiError as error:
            call.error = error
            raise
        return call.result

    def _plan(self, fault):
        self._faults.append(fault)
        return fault

    def _suffer(self, fault):
        if fault.error:
            raise fault.error
        if fault.delay is None or self._closed.wait(fault.delay):
            raise ConnectionAbortedError

    def _perform(self, method, parameters):
        with self.lock:
            if method == "download":
                if (data := self.files.download(parameters["file_path"])) is None:
                    raise ApiError(404, "Not Found")
                return data
            if self._flood_limit and RATE_LIMITED.match(method):
                self._flood_limit.spend(parameters["chat_id"])
            return getattr(Methods(self), re.sub(r"(?=[A-Z])", "_", method).lower())(**parameters)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, telegram, *connection):
        self._telegram = telegram
        with suppress(ConnectionError):
            super().__init__(*connection)

    def log_message(self, *_):
        pass

    def do_POST(self):
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            raise ConnectionAbortedError
        try:
            result = self._route(body)
            self._respond(200, result if isinstance(result, bytes) else {"ok": True, "result": result})
        except ApiError as error:
            self._respond(error.status, error.payload())

    do_GET = do_POST

    def _route(self, body):
        address = urlsplit(self.path)
        route = ROUTE.fullmatch(unquote(address.path))
        if route is None or not re.fullmatch(r"\d+:.+", route["token"]):
            raise ApiError(404, "Not Found")
        if route["token"] != self._telegram.token:
            raise ApiError(401, "Unauthorized")
        if route["download"]:
            return self._telegram.serve("download", {"file_path": route["rest"]})
        return self._telegram.serve(
            route["rest"], read_fields(address.query, self.headers.get("Content-Type", ""), body)
        )

    def _respond(self, status, content):
        is_file = isinstance(content, bytes)
        data = content if is_file else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/octet-stream" if is_file else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)
