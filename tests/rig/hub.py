"""A model hub on loopback. It serves this machine's cached files, and refuses the rest."""

import hashlib
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from core import hub


class FakeHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.refusing = False
        self.answering = threading.Event()
        self.answering.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.answering.wait()
        wanted = re.fullmatch(r"/(.+?)/resolve/\w+/(.+)", self.path)
        if self.server.refusing or not (file := wanted and hub.cached(*wanted.groups())):
            return self.send_error(403)
        content = file.read_bytes()
        self.send_response(200)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return self.wfile.write(content) if self.command == "GET" else None

    do_HEAD = do_GET

    def log_message(self, *_):
        pass
