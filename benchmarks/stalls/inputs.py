"""Inputs just under each stated limit, and far past it. Each prepares itself, and returns the part that is measured."""

import json
import random
import re
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tests.rig.glm import Answer, FakeGlm
from tests.rig.recordings import silence
from tests.rig.rig import Rig
from tests.rig.waiting import wait_for
from tests.rig.web import Api

PATIENCE = 120
LINE = "The quick brown fox jumps over the lazy dog, and the tests of the parser still pass afterwards.\n"


@dataclass
class Setting:
    rig: Rig
    glm: FakeGlm
    project: Path

    def ask(self, words, expected):
        return self.rig.phone.ask(words, expected, PATIENCE)

    def write(self, name, content):
        (self.project / name).parent.mkdir(parents=True, exist_ok=True)
        (self.project / name).write_text(content)

    def store(self):
        return closing(sqlite3.connect(self.rig.home / "crewcall.db", isolation_level=None, timeout=60))


def boxes(count, mark="", details=""):
    return "".join(f"- [ ] T{number} {mark}Do part {number}\n{details}" for number in range(count))


def task_master(count, details=""):
    tasks = [{"id": number + 1, "title": "Work", "details": details, "status": "pending"} for number in range(count)]
    return json.dumps({"master": {"tasks": tasks}}, indent=2)


def plan(content, file="PLAN.md"):
    """It is offered and started, merges two tasks, is fetched by the dashboard, and is cancelled."""

    def prepare(setting):
        setting.write(file, content())
        setting.glm.otherwise = lambda request: Answer("CREWCALL: done")

        def work():
            setting.rig.phone.tap(setting.ask("run the plan for zephyr", "Start it?"), "Yes")
            setting.rig.phone.expect(re.compile(r"plan: (?:[2-9]|\d\d+) of"), PATIENCE)
            Api(setting.rig).get("/api/overview").raise_for_status()
            setting.ask("cancel the plan", "is cancelled")

        return work

    return prepare


def refused_plan(content, file="PLAN.md"):
    def prepare(setting):
        setting.write(file, content())
        return lambda: setting.ask("run the plan for zephyr", "over the limit")

    return prepare


def noisy_check(setting):
    setting.rig.cli("project", "add", setting.project, "--check", "head -c 150000000 /dev/zero | tr '\\0' x")
    return plan(lambda: boxes(3))(setting)


def changes(lines, expected):
    def prepare(setting):
        setting.rig.agent("zephyr")
        setting.write("large.txt", LINE * lines)
        return lambda: (setting.ask("what has Alex changed", expected), Api(setting.rig).get("/api/agents/1/diff"))

    return prepare


def many_files(setting):
    setting.rig.agent("zephyr")
    for number in range(100_000):
        setting.write(f"made/{number // 500}/file-{number}.txt", "")

    def work():
        setting.ask("what has Alex changed", "100,000 files changed")
        setting.ask("/fetch Alex missing", "no such file")
        setting.ask("/digest", "100,000")

    return work


def files_both_ways(setting):
    setting.rig.agent("zephyr")
    (setting.project / "large.bin").write_bytes(content := random.Random(1).randbytes(19_900_000))

    def work():
        setting.ask("/fetch Alex large.bin", "large.bin")
        setting.rig.phone.send_document(content, caption="tell Alex to look at this")
        setting.rig.expect_prompt("look at this")

    return work


def long_prompts(setting):
    setting.rig.agent("zephyr")

    def work():
        api = Api(setting.rig)
        for lines in (1_030, 19_000):
            api.post("/api/say", json={"text": "tell Alex to " + LINE * lines})
            api.post("/api/say", json={"text": LINE * lines})

    return work


def long_recording(setting):
    recording = silence(595)
    return lambda: Api(setting.rig).post("/api/say", content=recording, headers={"content-type": "audio/flac"})


def long_transcript(setting):
    setting.rig.agent("zephyr")
    setting.ask("tell Alex hello", re.compile("Alex"))
    with setting.store() as store:
        path = Path(wait_for(lambda: store.execute("SELECT transcript FROM agents").fetchone()[0], "a transcript"))
    wait_for(path.exists, "a transcript")

    def reply(number, text):
        message = {"id": f"m{number}", "content": [{"type": "text", "text": text}]}
        return json.dumps(
            {"type": "assistant", "uuid": number, "timestamp": "2026-01-01T00:00:00Z", "message": message}
        )

    def work():
        with path.open("a") as file, setting.store() as store:
            file.writelines(f"{reply(number, LINE * 20)}\n" for number in range(20_000))
            file.write(reply(-1, LINE * 1_000_000) + "\n")
            file.flush()
            size, api = path.stat().st_size, Api(setting.rig)
            while store.execute("SELECT json_extract(cursor, '$.offset') FROM agents").fetchone()[0] < size:
                api.get("/api/agents/1/turns?last=50")
        api.get("/api/agents/1/turns").raise_for_status()

    return work


def teammate(setting):
    setting.write("lines.txt", "x\n" * 2_400_000)
    looks = [("read_file", {"path": "lines.txt"}), ("search", {"pattern": "x"}), ("diff", {})]
    written = ("write_file", {"path": "large.txt", "content": LINE * 5_000})
    setting.glm.script("Look", Answer(reasoning=LINE * 5_000, calls=[*looks, written], piece=4_000))
    return lambda: (setting.ask("/teammate coder zephyr Look", "A patch from"), Api(setting.rig).get("/api/overview"))


def month_of_events(setting):
    setting.rig.stop()
    with setting.store() as store:
        store.execute("BEGIN")
        for at in (0, time.time()):
            rows = ((at, "agent.idle", '{"was": "working"}') for _ in range(500_000))
            store.executemany("INSERT INTO events (at, kind, data) VALUES (?, ?, ?)", rows)
        store.execute("COMMIT")
    setting.rig.restart()

    def work():
        setting.ask("/digest", re.compile("."))
        with setting.store() as store:
            wait_for(lambda: not store.execute("SELECT 1 FROM events WHERE at = 0").fetchone(), "pruning", PATIENCE)

    return work


TASK_MASTER = ".taskmaster/tasks/tasks.json"
INPUTS = {
    "a plan of 5,000 tasks": plan(lambda: boxes(5000)),
    "a plan of 5,000 tasks and 9 MB": plan(lambda: boxes(5000, details=f"  - {LINE}" * 18)),
    "a plan with 990,000 dependencies": plan(
        lambda: f"# A\n{boxes(995, '[P] ')}# B\n{boxes(995, '[P] ').replace('T', 'T9')}"
    ),
    "a Task Master plan of 9 MB": plan(lambda: task_master(5000, LINE * 18), TASK_MASTER),
    "a plan of 50,000 tasks, refused": refused_plan(lambda: boxes(50_000)),
    "a Task Master plan of 50,000 tasks, refused": refused_plan(lambda: task_master(50_000), TASK_MASTER),
    "a check that prints 150 MB": noisy_check,
    "a diff of 9.9 MB": changes(102_000, "1 file changed"),
    "a diff of 200 MB": changes(2_000_000, "is not attached"),
    "100,000 new files: diff, fetch and digest": many_files,
    "a file of 19.9 MB, each way": files_both_ways,
    "messages of 99,000 and 1,800,000 characters": long_prompts,
    "a recording of 9 minutes 55 seconds, silent": long_recording,
    "a transcript of 20,000 turns and one line of 100 MB": long_transcript,
    "a teammate on a 4.8 MB file": teammate,
    "a million events: digest and pruning": month_of_events,
}
