import asyncio
import os
import re
import signal
import sqlite3
import time
from contextlib import closing

import psutil

from bridge.keep_awake import Hold
from core.hosts.local import LocalHost
from tests.rig import processes
from tests.rig.waiting import wait_for

# As both programs are described: they hold for as long as their command runs. polkit refuses sleep, as it does to a
# service outside a desktop log-in.
INHIBITOR = """#!/bin/sh
case $1 in *sleep*) echo "Failed to inhibit: Access denied" >&2; exit 1 ;; esac
while [ "${1#-}" != "$1" ]; do shift; done
echo $$ >>"$0.holders"
"$@"
"""


def install(path, script):
    path.write_text(script)
    path.chmod(0o755)


def test_an_inhibitor_that_is_missing_or_refuses_is_named_and_the_next_is_tried(tmp_path):
    hold = Hold(host := LocalHost({}))

    async def which(name):
        return str(tmp_path / name) if (tmp_path / name).exists() else None

    host.which = which
    assert "neither" in asyncio.run(hold.take())
    install(tmp_path / "caffeinate", "#!/bin/sh\necho 'Failed to create assertion' >&2; exit 1")
    assert asyncio.run(hold.take()).endswith("caffeinate refused: Failed to create assertion") and not hold.is_held
    install(tmp_path / "systemd-inhibit", INHIBITOR)
    assert asyncio.run(hold.take()) is None and hold.is_held
    hold.release()
    assert not hold.is_held


def test_the_machine_stays_awake_for_an_agent_and_a_request_is_shown_again_after_a_gap(rig):
    install(rig.folder / "bin/caffeinate", INHIBITOR)
    (noted := rig.folder / "bin/caffeinate.holders").touch()
    phone = rig.phone

    def holder(number):
        return psutil.Process(int(wait_for(lambda: noted.read_text().split()[number:], "sleep to be held off")[0]))

    def time_passes(seconds):
        with sqlite3.connect(rig.home / "crewcall.db") as store:
            store.execute("UPDATE outbox SET shown_at = shown_at - ?", (seconds,))
        store.close()
        os.utime(rig.home / "last-contact", (time.time() - seconds,) * 2)

    rig.add_project("billing-api")
    rig.start(CREWCALL_KEEP_AWAKE=None)
    phone.ask("status", "No agents")
    assert not noted.read_text()
    rig.agent()
    first = holder(0)
    request = phone.ask("tell Alex MOCK_BASH touch made", "Alex wants to run")
    phone.ask("status", "needs your permission")

    rig.crash()
    wait_for(lambda: not processes.is_alive(first), "the hold to end with the service")
    time_passes(200)
    rig.restart()
    again = phone.expect(re.compile("Alex wants to run.*a tap on this may have been lost", re.DOTALL))
    wait_for(lambda: not request.keyboard and "Shown again below" in request.text, "the first to be closed")
    assert not again.silent

    # The service sleeps with the machine, and wakes to a message.
    phone.ask("status", "needs your permission")
    with closing(sqlite3.connect(rig.home / "crewcall.db")) as store:
        # Stopped while it notes Telegram's answer, it would write over the time that has passed.
        wait_for(lambda: not store.execute("SELECT 1 FROM outbox WHERE state = 'waiting'").fetchall(), "all to be sent")
        # Stopped in the middle of a write, it would keep the database locked.
        store.execute("BEGIN IMMEDIATE")
        rig.service.send_signal(signal.SIGSTOP)
        wait_for(lambda: psutil.Process(rig.service.pid).status() == psutil.STATUS_STOPPED, "the service to stop")
    time_passes(3600)
    rig.service.send_signal(signal.SIGCONT)
    phone.say("projects")
    last = wait_for(lambda: [one for one in phone.messages if "Alex wants to run" in one.text][2:], "it once more")[0]
    assert last.silent and last.text.count("may have been lost") == 1
    phone.tap(last, "Allow")
    phone.expect("Alex: Tool finished")

    second = holder(1)
    assert processes.is_alive(second)
    phone.ask("kill Alex", "Alex has ended")
    wait_for(lambda: not processes.is_alive(second), "the hold to end with the last agent")
    assert sum("Alex wants to run" in one.text for one in phone.messages) == 3
