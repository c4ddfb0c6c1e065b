"""The rows that compare crewcall with itself, or with Python."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing

from benchmarks.speed.crewcall import Crewcall
from benchmarks.speed.result import Result, milliseconds, ratio_of_medians
from bridge.home import database_path
from tests.rig.rig import CREWCALL

STATUS_SAMPLES = 15
STARTS = 30
MESSAGES = 10_000
WARM_UP = 1000
# With a prompt, each round is ten messages.
COMMANDS = (
    *("status", "how is {agent} doing", "read {agent}", "context {agent}", "help", "list projects", "usage"),
    *("purple monkey dishwasher {number}", "tell Nobody{number} to wait"),
)


def status():
    with closing(Crewcall()) as crewcall:
        crewcall.start(CREWCALL_MAX_AGENTS=30)
        _add_agents(crewcall, 3)
        _fill_event_log(crewcall, 1000)
        few = _time_status(crewcall)
        _fill_event_log(crewcall, 100_000)
        many_events = _time_status(crewcall)
        _add_agents(crewcall, 27)
        many_agents = _time_status(crewcall)
    for measure, more, less in (
        ("status, 30 agents against 3", many_agents, many_events),
        ("status, 100,000 events against 1,000", many_events, few),
    ):
        figures = f"{milliseconds(more)} against {milliseconds(less)}"
        yield Result(measure, figures, ratio_of_medians(more, less), at_most=2)


def memory():
    """At Telegram's pace this would take hours, and the speech model's size would hide a leak."""
    with closing(Crewcall()) as crewcall:
        crewcall.start(flood_limits=False, CREWCALL_MESSAGES_PER_SECOND=1000, CREWCALL_PRELOAD_SPEECH="false")
        agent, megabytes = crewcall.add_agent(), {}
        for sent in range(10, MESSAGES + 1, 10):
            calls_before = len(crewcall.telegram.calls)
            for command in COMMANDS:
                crewcall.phone.say(command.format(agent=agent, number=sent))
            crewcall.shown(f"Answer {crewcall.ask(agent)[0]} ", after=calls_before)
            if sent % WARM_UP == 0:
                megabytes[sent] = crewcall.service.memory_info().rss / 1e6
    figures = f"MB resident after each {WARM_UP:,}: " + " ".join(f"{size:.1f}" for size in megabytes.values())
    yield Result(f"memory over {MESSAGES:,} messages", figures, megabytes[MESSAGES] / megabytes[WARM_UP], at_most=1.05)


def start():
    commands = {
        "bare": [sys.executable, "-c", "pass"],
        "crewcall --help": [CREWCALL, "--help"],
        "crewcall say": [CREWCALL, "say", "status"],
    }
    seconds = {name: [] for name in commands}
    with closing(Crewcall()) as crewcall:
        crewcall.start()
        _add_agents(crewcall, 1)
        crewcall.wait_until_quiet(10)
        # Without CREWCALL_HOME, as most people run it, the data folder has to be looked up.
        (crewcall.rig.folder / "crewcall").symlink_to(crewcall.rig.home)
        environment = crewcall.rig.environment(CREWCALL_HOME=None, XDG_DATA_HOME=crewcall.rig.folder)
        for _ in range(STARTS):
            for name, command in commands.items():
                began = time.perf_counter()
                subprocess.run(command, cwd=crewcall.rig.cwd, env=environment, capture_output=True, check=True)
                seconds[name].append(time.perf_counter() - began)
    bare = seconds.pop("bare")
    for name, times in seconds.items():
        figures = f"{milliseconds(times)} against {milliseconds(bare)} for Python"
        yield Result(name, figures, ratio_of_medians(times, bare), at_most=8)


def _add_agents(crewcall, count):
    for _ in range(count):
        crewcall.answer_shown(crewcall.ask(crewcall.add_agent())[0])


def _fill_event_log(crewcall, count):
    """With copies of the events that the agents caused."""
    with closing(sqlite3.connect(database_path(crewcall.rig.home))) as database, database:
        while (missing := count - database.execute("SELECT count(*) FROM events").fetchone()[0]) > 0:
            columns = "at, kind, agent_id, origin, data"
            database.execute(f"INSERT INTO events ({columns}) SELECT {columns} FROM events LIMIT ?", [missing])


def _time_status(crewcall):
    crewcall.wait_until_quiet(10)
    seconds = []
    for _ in range(STATUS_SAMPLES):
        crewcall.wait_until_quiet(1.3)
        calls_before, sent = len(crewcall.telegram.calls), time.time()
        crewcall.phone.say("status")
        seconds.append(crewcall.shown("idle", after=calls_before).time - sent)
    return seconds
