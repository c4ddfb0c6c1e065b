import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


@pytest.fixture
def refusing_hub():
    class Refuse(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests.append(self.path)
            self.send_error(403)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Refuse) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def crewcall_models(server, home, **settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CREWCALL_")}
    environment = inherited | {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "CREWCALL_HOME": str(home)}
    command = [sys.executable, "-c", "from bridge.cli.main import main; main()", "models"]
    return subprocess.run(command, env=environment | settings, capture_output=True, text=True)


def test_once_downloaded_the_models_load_with_no_network(refusing_hub, tmp_path):
    result = crewcall_models(refusing_hub, tmp_path)
    assert (result.returncode, result.stdout.count("is ready"), refusing_hub.requests) == (0, 2, [])


def test_a_failed_download_says_what_to_check(refusing_hub, tmp_path):
    result = crewcall_models(refusing_hub, tmp_path, HF_HOME=str(tmp_path), CREWCALL_WHISPER_MODEL="some/model")
    assert result.returncode == 1
    assert "could not download some/model" in result.stderr
    assert "Traceback" not in result.stderr
