import json
import os
import re
import signal
import sqlite3
import subprocess
import threading
import time
from contextlib import closing
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from bridge.demo.script import Reply, tool
from tests.rig.waiting import wait_for

OFTEN = {"CREWCALL_HEALTH_INTERVAL": 0.2}


@pytest.fixture
def monitor():
    """Counts heartbeats, and answers GLM's probe with `status`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.beats += 1
            self.answer(200)

        def do_POST(self):
            server.probes.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.answer(server.status)

        def answer(self, status):
            self.send_response(status)
            self.send_header("Content-Length", "0")
            self.end_headers()

        def log_message(self, *arguments):
            pass

    def wait_for_checks(number):
        target = server.beats + number
        wait_for(lambda: server.beats >= target, f"{number} more health checks", timeout=60)

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.beats, server.probes, server.status, server.wait_for_checks = 0, [], 400, wait_for_checks
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.settings = {**OFTEN, "CREWCALL_HEARTBEAT_URL": f"{server.url}/beat"}
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def times_said(rig, words):
    return sum(words in message.text for message in rig.phone.messages)


def wait_until_written(rig, reply):
    """Claude Code writes a reply to its transcript a moment after it has reported it."""
    transcripts = partial(rig.folder.glob, "*/.claude/projects/*/*.jsonl")
    wait_for(lambda: any(reply.encode() in file.read_bytes() for file in transcripts()), "the reply to be written")


def report_limits(rig, name, percent, resets_at):
    """With an API key the CLI reports no limits, so the agent's real status line is given a subscriber's input."""
    tag = rig.tmux("display-message", "-p", "-t", rig.pane(name), "#{@crewcall}")
    command = json.loads((rig.home / "run" / tag / "settings.json").read_text())["statusLine"]["command"]
    limits = {"five_hour": {"used_percentage": percent, "resets_at": resets_at}}
    status = {"session_id": rig.model.prompts[-1].session_id, "rate_limits": limits}
    subprocess.run(["sh", "-c", command], input=json.dumps(status), text=True, check=True, capture_output=True)


def test_deaths_are_told_once_together_and_across_a_restart(rig, monitor):
    phone = rig.phone
    rig.start(**monitor.settings)
    rig.agent()
    phone.ask("tell Alex to remember this", "Scripted reply")
    wait_until_written(rig, "Scripted reply")
    os.kill(rig.claude_pid("Alex"), signal.SIGKILL)
    died = phone.expect("Alex died in billing api")
    rig.restart()
    monitor.wait_for_checks(3)
    phone.tap(died, "Resume")
    phone.expect("Alex is ready in billing api, with the conversation")
    assert times_said(rig, "died") == 1

    rig.agent("zephyr")
    rig.tmux("kill-server")
    both = phone.expect("Alex died in billing api. Betty died in zephyr.")
    assert both.buttons == ["Resume Alex", "Resume Betty"]
    assert times_said(rig, "died") == 2


def test_waits_stalls_and_full_contexts_come_with_their_cures_and_a_quiet_build_is_none(rig, monitor):
    phone, project = rig.phone, rig.add_project("billing-api")
    rig.start(**monitor.settings, CREWCALL_WAIT_AFTER=1)
    rig.agent()

    asked = phone.ask("tell Alex MOCK_BASH touch a; until [ -e built ]; do sleep 0.1; done", "wants to run")
    waited = phone.expect(re.compile(r"Alex has waited \d+ seconds?, and needs your permission"))
    assert waited.buttons == ["Alex's request", "Screen"]
    phone.tap(asked, "Allow")
    wait_for((project / "a").exists, "the build to start")
    # So short a limit is in force only while the test holds the agent, since a busy machine stalls any turn.
    rig.restart(CREWCALL_STALL_AFTER=2)
    monitor.wait_for_checks(20)
    rig.restart(CREWCALL_STALL_AFTER=None)
    (project / "built").touch()
    phone.expect("Tool finished")
    assert (times_said(rig, "has waited"), times_said(rig, "no sign of progress")) == (1, 0)

    phone.say("tell Alex MOCK_HOLD stuck")
    wait_for(lambda: "Holding stuck" in rig.screen("Alex"), "the reply to begin")
    rig.restart(CREWCALL_STALL_AFTER=2)
    stalled = phone.expect("Alex has shown no sign of progress")
    assert stalled.buttons == ["Screen", "Interrupt"]
    phone.tap(stalled, "Interrupt")
    phone.expect("Alex is interrupted")
    rig.restart(CREWCALL_STALL_AFTER=None)

    phone.ask("tell Alex MOCK_TOKENS 330000", re.compile("Alex's context is 8[23] percent full"))
    full = phone.ask("tell Alex MOCK_TOKENS 384000", "Alex's context is 96 percent full")
    phone.tap(full, "Compact")
    phone.expect("is compacted")
    monitor.wait_for_checks(2)
    assert (times_said(rig, "percent full"), times_said(rig, "progress")) == (2, 1)


def test_a_limit_is_near_then_hit_then_reset_and_the_agent_carries_on(rig):
    phone = rig.phone
    rig.start(**OFTEN)
    rig.agent()
    phone.ask("tell Alex hello", "Scripted reply")
    report_limits(rig, "Alex", 85, time.time() + 3600)
    phone.expect(re.compile(r"You have used 85 percent of the five-hour limit\. It resets (tomorrow )?at"))
    phone.ask("how much of my limit is left", "85 percent of the five-hour limit")

    phone.ask("tell Alex MOCK_ERROR 429", "Alex hit a usage or rate limit")
    report_limits(rig, "Alex", 100, time.time() + 3600)
    wait_for(lambda: "100 percent" in phone.ask("usage", "Cost so far").text, "the new reading")
    phone.ask("tell Alex to carry on when the limit resets", "Alex will carry on when the limit resets")
    assert len(rig.model.prompts) == 2
    rig.stop()
    # The hour passes while the service is down.
    with closing(sqlite3.connect(rig.home / "crewcall.db")) as store, store:
        now = [time.time()]
        store.execute("UPDATE facts SET value = json_set(value, '$[0].resets_at', ?) WHERE key = 'limits'", now)
        store.execute("UPDATE troubles SET data = json_set(data, '$.resets_at', ?) WHERE key LIKE 'limit:%'", now)
    rig.restart()
    phone.expect("The five-hour limit has reset.")
    phone.expect("Alex: Scripted reply: The usage limit has reset")
    assert (times_said(rig, "You have hit"), times_said(rig, "five-hour limit has reset")) == (0, 1)


def test_glm_and_the_disk_are_told_when_they_fail_and_when_they_recover(rig, monitor):
    glm = {"Z_AI_API_KEY": "zai-key-for-tests", "GLM5_API_ENDPOINT": f"{monitor.url}/chat/completions"}
    rig.start(**monitor.settings, **glm)
    wait_for(lambda: monitor.probes, "a probe")
    assert monitor.probes[0]["messages"] == []
    monitor.status = 503
    rig.phone.expect("GLM can't be used: HTTP 503.")

    rig.restart(CREWCALL_DISK_FLOOR_MB=10**9)
    rig.phone.expect("The disk is nearly full")
    beats, probes = monitor.beats, len(monitor.probes)
    wait_for(lambda: len(monitor.probes) > probes + 3, "more checks")
    assert monitor.beats <= beats + 1
    monitor.status = 400
    rig.phone.expect("GLM is reachable again.")
    rig.restart(CREWCALL_DISK_FLOOR_MB=1)
    rig.phone.expect("The disk has room again.")
    assert len(rig.phone.messages) == 4


def test_quiet_holds_pings_but_not_answers_and_a_digest_tells_the_rest(rig, monitor):
    phone, project = rig.phone, rig.add_project("billing-api")
    rig.start(**monitor.settings, CREWCALL_WAIT_AFTER=0.2, CREWCALL_TIMEZONE="Asia/Tokyo")
    rig.agent()
    phone.ask("be quiet for two hours", "Pings start again")

    commit = tool("Bash", {"command": "echo 1 > a && git add a && git commit -m 'Add a' && echo 2 > b"})
    rig.model.reply_with(lambda prompt: Reply([commit]) if prompt.prompt.startswith("commit") else None)
    asked = phone.ask("tell Alex to commit", "wants to run")
    assert asked.silent
    monitor.wait_for_checks(4)
    phone.tap(asked, "Allow")
    assert not phone.expect("Tool finished").silent
    phone.ask("tell Alex MOCK_ERROR 529", "overloaded")
    phone.ask("tell Alex all good MOCK_TOKENS 340000", "Scripted reply")
    phone.expect_context("Alex", "85 percent")
    monitor.wait_for_checks(2)
    assert times_said(rig, "percent full") == 0
    held = phone.ask("unmute", "While I was quiet").text
    assert held.startswith("While I was quiet: Alex's context is 85 percent full.\n\nAlex is on “all good")
    assert times_said(rig, "has waited") == 0

    wait_until_written(rig, "Scripted reply: all good")
    digest = phone.ask("catch me up", "Nobody needs you. So far: 2 turns finished, 1 failed and 1 commit.").text
    assert (project / "b").exists()
    for expected in ("billing-api: 1 commit, 1 uncommitted file\n   Add a", "context 85%", "380 thousand tokens in"):
        assert expected in digest
    assert "Spent" not in phone.ask("catch me up", "nothing new").text

    phone.ask("send me a digest on the 31st of February at nine", "?")
    reply = phone.ask("every weekday at eight", re.compile(r"every weekday at 8 am\. The next is .*at 8 am"))
    assert "Asia/Tokyo" in reply.text
    phone.ask("stop the digests", "No more scheduled digests")
