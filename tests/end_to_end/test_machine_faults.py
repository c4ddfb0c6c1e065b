"""What the machine does to the service: it sleeps, reboots, fills its disk and damages files."""

import json
import os
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import psutil
import pytest

from tests.rig import processes
from tests.rig.disk import SmallDisk
from tests.rig.rig import CREWCALL, READY
from tests.rig.waiting import wait_for


@pytest.fixture
def disk(rig):
    if not hasattr(psutil.Process, "rlimit"):
        pytest.skip("needs Linux")
    with closing(SmallDisk(rig)) as disk:
        yield disk


def heard(rig):
    return [text.rstrip() for prompt in rig.model.prompts for text in prompt.texts]


def times_said(rig, words):
    return sum(words in message.text for message in rig.phone.messages)


def database(rig):
    return closing(sqlite3.connect(rig.home / "crewcall.db", isolation_level=None, timeout=20))


def spoiler(connection, path, index):
    """It runs `dd`, since closing the file here would drop this process's locks on it."""
    (page,) = connection.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", (index,)).fetchone()
    command = ["dd", "if=/dev/zero", f"of={path}", "bs=4096", f"seek={page - 1}", "count=1", "conv=notrunc"]
    return lambda: subprocess.run(command, check=True, capture_output=True)


def spool_of(rig, name):
    return rig.home / "run" / rig.tmux("display-message", "-p", "-t", rig.pane(name), "#{@crewcall}") / "spool"


def test_what_happened_during_a_sleep_is_told_and_old_messages_ask_first(rig):
    name, phone, hour_ago = rig.agent(), rig.phone, int(time.time()) - 3600
    phone.say(f"/tell {name} MOCK_HOLD night")
    rig.expect_prompt("MOCK_HOLD night")
    rig.crash()
    rig.model.release("night")
    wait_for(lambda: [*spool_of(rig, name).glob("Stop.*")], "the turn to end")
    (rig.home / ".claude/agent-coordinator/runtime/state.json").write_bytes(b'{"status": \xff')
    old = [f"old prompt {number}" for number in range(20)]
    for number, words in enumerate(old):
        phone.say(f"/tell {name} {words}", date=hour_ago + number)
    phone.say(f"kill {name}", date=hour_ago + 30)
    phone.say(f"/cc {name} /clear", date=hour_ago + 40)
    phone.say(f"/tell {name} a fresh one", date=int(time.time()) - 60)
    rig.start()

    phone.expect("Released night")
    phone.tap(phone.expect(f"ago. Kill {name}?"), "No")
    phone.tap(phone.expect("ago. Run it now?"), "No")
    question = phone.expect(f"21 messages for {name} waited")
    assert heard(rig) == ["MOCK_HOLD night"]
    phone.tap(question, "Yes, all")
    assert phone.tap(question, "Yes, all") == "That question is no longer open."
    phone.expect("Scripted reply: a fresh one", 90)
    assert heard(rig) == ["MOCK_HOLD night", *old, "a fresh one"]
    assert times_said(rig, "Released night") == 1
    state = json.loads((rig.home / ".claude/agent-coordinator/runtime/state.json").read_text())
    assert state["active_agents"] == [name]

    for words in ("not this", "only this"):
        phone.say(f"/tell {name} {words}", date=hour_ago)
    phone.tap(phone.expect(f"2 messages for {name} waited"), "One by one")
    wait_for(lambda: "only this" in phone.messages[-1].text and "Send this" in phone.messages[-1].text, "the questions")
    phone.tap(phone.messages[-1], "Yes")
    phone.expect("Scripted reply: only this")
    assert "not this" not in heard(rig)


def test_a_full_disk_pauses_everything_and_loses_nothing(rig, disk):
    rig.start(CREWCALL_DISK_FLOOR_MB=1)
    name, phone = rig.agent(), rig.phone
    told = phone.say(f"/tell {name} MOCK_HOLD before")
    wait_for(lambda: told.reactions, "the receipt")
    rig.expect_prompt("MOCK_HOLD before")
    # A log that has been checkpointed is written over in place, which needs no room.
    with database(rig) as connection:
        wait_for(lambda: connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0, "a checkpoint")
    disk.fill()
    rig.model.release("before")
    later = [f"{number}: " + "while it is full " * 9 for number in range(3)]
    for words in later:
        phone.say(f"/tell {name} {words}")

    def is_paused():
        # The service frees a little as it goes.
        disk.fill()
        return times_said(rig, "I have paused")

    wait_for(is_paused, "the alarm")
    assert times_said(rig, "The disk is full") == disk.is_real
    wait_for(lambda: "Released before" in rig.screen(name), "the turn to end")
    with rig.telegram.lock, database(rig) as connection:
        stored = connection.execute("SELECT count(*) FROM inbox WHERE message LIKE '%while it is full%'").fetchone()[0]
        assert stored + len(rig.telegram.updates.pending) >= len(later) > stored

    disk.free()
    phone.expect("I can write to the disk again")
    phone.expect("Released before")
    phone.expect("Scripted reply: 2: while", 60)
    assert heard(rig) == ["MOCK_HOLD before", *map(str.rstrip, later)]
    assert times_said(rig, "I have paused") == 1
    assert "Traceback" not in rig.log


def test_a_start_on_a_full_disk_or_beside_another_service_is_refused_clearly(rig, disk):
    rig.add_project("billing-api")
    rig.start()
    second = rig.cli("run")
    assert (second.returncode, "already running" in second.stderr) == (1, True)
    rig.phone.ask("projects", "billing")
    rig.stop()

    rig.phone.say("help")
    if disk.is_real:
        disk.fill()
    no_writes = None if disk.is_real else lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    options = {"cwd": rig.cwd, "env": rig.environment(), "stdin": subprocess.DEVNULL, "preexec_fn": no_writes}
    refused = subprocess.run([CREWCALL, "run"], capture_output=True, text=True, timeout=60, **options)
    assert refused.returncode == 1
    assert ("is full. Free some space" if disk.is_real else "Check the disk") in refused.stderr
    assert "Traceback" not in refused.stderr
    if disk.is_real:
        disk.free()
    rig.start()
    rig.phone.expect("start an agent for")


def test_a_damaged_database_is_kept_and_rebuilt_and_bad_records_and_reports_block_nothing(rig):
    name, phone, path = rig.agent(), rig.phone, rig.home / "crewcall.db"
    phone.ask(f"/tell {name} first", "Scripted reply: first")
    wait_for(path.with_name("crewcall.db.backup").exists, "a backup")

    with database(rig) as connection:
        wait_for(lambda: connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0, "a checkpoint")
        connection.execute("BEGIN IMMEDIATE")
        spoiler(connection, path, "orders_by_origin")()
        # Any write makes the service read its pages afresh.
        connection.execute("INSERT INTO facts VALUES ('test', '0')")
        connection.execute("COMMIT")
    phone.say(f"/tell {name} second")
    phone.expect("I rebuilt it, and every record could be read", 60)
    phone.expect("Scripted reply: second", 60)
    assert len([*rig.home.glob("damaged-*/crewcall.db")]) == 1

    rig.stop()
    chat = f"telegram:{phone.user_id}"
    with database(rig) as connection:
        connection.execute("INSERT INTO inbox (chat, message, received_at) VALUES (?, '{\"te', ?)", (chat, time.time()))
        connection.execute(
            """INSERT INTO outbox (chat, form, priority, reply, state, asks, created_at, due_at)
               VALUES (?1, 'message', 0, '[', 'waiting', 0, ?2, ?2)""",
            (chat, time.time()),
        )
        spoil = spoiler(connection, path, "events_by_time")
    spoil()
    spool, session = spool_of(rig, name), rig.model.prompts[-1].session_id
    (spool / "Stop.1.folder").mkdir()
    os.mkfifo(spool / "Stop.1.fifo")
    odd = {"session_id": session, "context_window": [1], "rate_limits": {"five_hour": "x"}, "cost": "free"}
    reports = [b"\xff\xfe\x00{", b"[" * 100_000, b"", json.dumps(odd).encode()]
    for number, report in enumerate(reports):
        for event in ("StatusLine", "SessionStart", "UserPromptSubmit")[: 1 if number == 3 else 3]:
            (spool / f"{event}.{rig.claude_pid(name)}.{number}").write_bytes(report)
    rig.telegram.fail_next("sendMessage", 400, "Bad Request: no", when=lambda call: "cursed" in call["text"], times=99)
    rig.start()
    (rig.home / "run/bell").write_bytes(b"\x00\xff ../.. \n")
    phone.expect("I rebuilt it")
    phone.expect("One of your messages was damaged")
    phone.expect("One of my replies was damaged")
    phone.ask(f"/tell {name} cursed", "Telegram refused this part")
    phone.ask(f"/tell {name} third \ud83d", "Scripted reply: third")
    phone.ask("status", name)
    assert heard(rig) == ["first", "second", "cursed", "third ?"]
    assert "Traceback" not in rig.log


def test_after_a_reboot_one_message_offers_every_agent_and_undelivered_prompts_are_quoted(rig):
    phone = rig.phone
    rig.add_project("billing-api")
    rig.start()
    for _ in range(3):
        phone.say("/create billing api")
    for _ in range(3):
        phone.expect(READY, 60)
    phone.ask("/tell Alex remember this", "Scripted reply")
    os.kill(rig.claude_pid("Betty"), signal.SIGSTOP)
    phone.say("/tell Betty half way there")
    phone.say("/tell Betty never begun")
    for _ in range(2):
        phone.expect("Betty's terminal is not responding")
    rig.crash()
    with database(rig) as connection:
        # As if the power had gone in the instant of its Enter.
        connection.execute("UPDATE orders SET state = 'attempting' WHERE state = 'typing'")
    processes.end(processes.family(int(rig.tmux("display-message", "-p", "#{pid}"))))

    # The new boot gives the same pane id and the same process id to something else.
    rig.tmux("new-session", "-d", "cat")
    stranger = psutil.Process(int(rig.tmux("display-message", "-p", "-t", "%0", "#{pane_pid}")))
    with database(rig) as connection:
        earlier = "launched_at = launched_at - 600, active_at = active_at - 600"
        connection.execute(f"UPDATE agents SET pid = ?, {earlier}", (stranger.pid,))
    rig.start()

    died = phone.expect("Alex died in billing api. Betty died in billing api.")
    assert "half way there" in phone.expect("not sure it arrived").text
    assert "never begun" in phone.expect("This was not delivered").text
    assert len(died.buttons) == 4
    phone.tap(died, "Resume all")
    phone.expect("Alex, Betty and Cleo are back", 90)
    assert times_said(rig, "died") == 1
    assert processes.is_alive(stranger)
    assert not rig.screen("%0").strip()
    assert heard(rig) == ["remember this"]
    phone.ask("/tell Alex and this", "Scripted reply: and this")
    assert rig.model.prompts[-1].session_id == rig.model.prompts[0].session_id


def test_a_stop_lets_a_reply_land_so_that_it_is_not_sent_again(rig):
    rig.start()
    rig.telegram.hang_next("sendMessage", 0.5, after_effect=True)
    reply = rig.phone.ask("status", "No agents")
    rig.restart()
    rig.phone.ask("help", "")
    assert times_said(rig, reply.text) == 1
