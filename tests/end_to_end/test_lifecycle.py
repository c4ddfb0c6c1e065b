import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.rig.waiting import wait_for

ZAI_TOKEN = "zai-token-0123456789"


class Outside(BaseHTTPRequestHandler):
    """The release address, which answers only when the test lets it, and Z.ai."""

    def do_GET(self):
        self.server.may_answer.wait(60)
        self._answer(200, {"tag_name": "v10.0.0"})

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self._answer(400 if self.headers["Authorization"] == f"Bearer {ZAI_TOKEN}" else 401, {})

    def _answer(self, status, body):
        with suppress(ConnectionError):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def outside():
    with ThreadingHTTPServer(("127.0.0.1", 0), Outside) as server:
        server.may_answer, server.url = threading.Event(), f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.may_answer.set()
        server.shutdown()


def state_file(rig):
    return rig.home / ".claude/agent-coordinator/runtime/state.json"


def state(rig):
    return json.loads(state_file(rig).read_text())


def test_start_checks_the_machine_and_stop_waits_archives_and_sums_up(rig, outside):
    secrets = rig.folder / "home/.config/secrets/ai.env"
    secrets.parent.mkdir(parents=True)
    secrets.write_text(
        f"export ANTHROPIC_AUTH_TOKEN='{ZAI_TOKEN}'\nexport ANTHROPIC_BASE_URL={outside.url}\nGEMINI_API_KEY=g\n"
    )
    (rig.folder / "bin/codex").symlink_to("/bin/sh")
    rig.add_project("billing-api")
    rig.start(CREWCALL_RELEASE_URL=outside.url, GLM5_ANTHROPIC_ENDPOINT=outside.url, CREWCALL_STOP_WAIT=600)
    phone = rig.phone

    phone.ask("/start", "Hello")
    phone.ask("stop", "already stopped")
    assert state(rig)["status"] == "STOPPED"
    phone.ask("start", "active, with Claude Code and GLM available")
    outside.may_answer.set()
    phone.expect("An update is available: 10.0.0")
    phone.ask("/up", "already active")
    phone.ask("/updates", "An update is available")
    assert {path.name for path in (rig.home / ".agents").iterdir()} == {"queue", "output", "coordinated", "logs"}

    name = rig.agent()
    rig.tmux("new-session", "-d", "-s", "mine", "cat")
    phone.ask(f"/tell {name} MOCK_ERROR 529", "overloaded")
    phone.say(f"/tell {name} MOCK_HOLD work")
    rig.expect_prompt("MOCK_HOLD")
    phone.ask(
        "coordinator status", re.compile(rf"(?s)^{name} has been working.*Status: ACTIVE.*Uptime.*Codex ✓.*Failed: 1")
    )
    active = state(rig)
    assert active["active_agents"] == [name]
    assert active["environment"]["codex_available"]
    assert all(re.fullmatch(r"[\d-]{10}T[\d:]{8}Z", active[key]) for key in ("started_at", "last_update_check"))

    phone.tap(phone.ask("/down", f"That ends {name}. Stop the coordinator?"), "Yes")
    phone.expect("Stopping. I'll wait up to")
    phone.ask("start an agent for billing api", "stopping, so nothing new can start")
    rig.crash()
    state_file(rig).write_text("{damaged")
    rig.restart()
    wait_for(lambda: "STOPPING" in state_file(rig).read_text(), "state.json to be rewritten")
    assert rig.pane(name)

    rig.model.release("work")
    phone.expect("Released work")
    summary = phone.expect("1 task completed, 1 failed, 1 agent spawned")
    assert "Cut short" not in summary.text
    wait_for(lambda: list(rig.panes().values()) == [""], "only the person's own pane to be left")
    assert (state(rig)["status"], state(rig)["active_agents"]) == ("STOPPED", [])
    [archive] = (rig.home / ".agents/logs").glob("session-*.json")
    stats = json.loads(archive.read_text())["stats"]
    assert stats == {"tasks_completed": 1, "tasks_failed": 1, "total_agents_spawned": 1}


def test_slash_commands_and_a_stop_that_runs_out_of_patience(rig, outside):
    project = rig.add_project("inner/billing-api")
    rig.start(CREWCALL_STOP_WAIT=0.2, Z_AI_API_KEY=ZAI_TOKEN, GLM5_API_ENDPOINT=outside.url)
    phone = rig.phone

    phone.ask("/help everything", "/help ·")
    commands = set(re.findall(r"^/(\w+)", "\n".join(one.text for one in phone.messages), re.MULTILINE))
    assert commands >= {"create", "kill", "context", "status", "up", "down", "tell", "projects", "updates", "help"}
    phone.ask("/updates", "no release address")
    phone.ask("/projects", "no projects yet")
    phone.ask(f"/addproject /{'x' * 300}", "is not a folder")
    phone.ask(f"/addproject {project} as the shop", "Added the shop")
    rig.add_project("web")
    phone.ask("/projects", "You have 2 projects: the shop and web")
    phone.ask("/up", "with Claude Code and GLM available")

    phone.tap(phone.ask("/create", "Which project"), "the shop")
    phone.expect("Alex is ready in the shop", 60)
    phone.ask("/context Alex", "no context reading yet")
    phone.ask("/tell Alex", "What should I tell Alex?")
    phone.say("MOCK_HOLD forever")
    rig.expect_prompt("MOCK_HOLD forever")

    phone.ask("/stop", "Stop the coordinator?")
    assert "Cut short in mid-task: Alex" in phone.ask("yes", "The coordinator has stopped").text
    wait_for(lambda: not rig.panes(), "the pane to close")
