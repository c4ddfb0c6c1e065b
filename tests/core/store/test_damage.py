import random
import sqlite3
from contextlib import closing

import pytest

from core.crew import Crew
from core.errors import StoreUnusable
from core.store import Store
from core.store.backup import back_up, backup_path, is_damaged
from core.store.failures import is_store_failure
from core.store.rebuild import MOST_REBUILDS_AN_HOUR, REBUILT, rebuild

PAGE = 4096


def add_events(store, numbers):
    with store.transaction():
        for number in numbers:
            store.insert("events", at=number, kind="test", data=f"event {number:04} " + "x" * 200)


@pytest.fixture
def path(tmp_path):
    """300 events and a queued prompt are backed up. Then the prompt is delivered, and 100 events follow."""
    path = tmp_path / "crewcall.db"
    with closing(Store(path)) as store:
        store.insert("projects", name="api", path="api", source="added")
        agent = {"name": "Alex", "project_id": 1, "folder": "api", "tag": "a", "socket": "s", "session_id": "1"}
        store.insert("agents", **agent, state="idle", since=0, launched_at=0)
        store.insert("orders", agent_id=1, kind="prompt", text="deploy", state="queued", since=0)
        add_events(store, range(300))
        assert back_up(path)
        store.update("orders", 1, state="done")
        add_events(store, range(300, 400))
    return path


def spoil(path, offset, junk=bytes(PAGE)):
    with path.open("r+b") as file:
        file.seek(offset // PAGE * PAGE)
        file.write(junk)


def rebuilt(path):
    assert is_damaged(path)
    damaged = path.read_bytes()
    rebuild(path, Crew.REPAIRS)
    assert not is_damaged(path)
    assert damaged in [kept.read_bytes() for kept in path.parent.glob("damaged-*/crewcall.db")]
    with closing(Store(path)) as store:
        events = [int(row[0]) for row in store.all("SELECT at FROM events ORDER BY id")]
        return events, [row[0] for row in store.all("SELECT state FROM orders")], store.fact(REBUILT)


def test_a_hole_is_filled_from_the_backup_and_all_that_is_newer_is_kept(path):
    spoil(path, path.read_bytes().rindex(b"event 0150"))
    events, orders, report = rebuilt(path)
    assert (events, orders, report["incomplete"]) == ([*range(400)], ["done"], ["events"])


@pytest.mark.parametrize("ruin", [lambda path: spoil(path, 0), lambda path: path.write_bytes(b"")])
def test_a_ruined_file_gives_way_to_the_backup_whose_prompts_are_not_sent_again(path, ruin):
    ruin(path)
    events, orders, report = rebuilt(path)
    assert (events, orders) == ([*range(300)], ["attempting"])
    assert report["backed_up_at"]


@pytest.mark.parametrize("seed", range(8))
def test_any_damage_that_is_found_ends_in_a_sound_database(path, seed):
    chance = random.Random(seed)
    for _ in range(3):
        spoil(path, chance.randrange(path.stat().st_size), chance.randbytes(chance.choice((64, PAGE))))
    events, orders, _ = rebuilt(path)
    assert set(events) >= set(range(300))
    assert orders in (["done"], ["attempting"])


def test_a_damaged_database_never_replaces_the_backup(path):
    sound = backup_path(path).read_bytes()
    spoil(path, path.read_bytes().rindex(b"event 0150"))
    with pytest.raises(sqlite3.DatabaseError):
        back_up(path)
    assert backup_path(path).read_bytes() == sound


def test_with_nothing_to_rebuild_from_the_file_is_left_as_it_is(path):
    backup_path(path).unlink()
    spoil(path, 0)
    damaged = path.read_bytes()
    with pytest.raises(StoreUnusable, match="no sound backup"):
        rebuild(path, Crew.REPAIRS)
    assert path.read_bytes() == damaged


def test_starting_afresh_keeps_the_last_backup(path):
    last = backup_path(path).read_bytes()
    path.unlink()
    Store(path).close()
    assert back_up(path)
    assert path.with_name("crewcall.db.backup-old").read_bytes() == last


def test_a_disk_that_keeps_damaging_it_ends_the_rebuilding(path):
    for _ in range(MOST_REBUILDS_AN_HOUR):
        rebuild(path, Crew.REPAIRS)
    with pytest.raises(StoreUnusable, match="keeps being damaged"):
        rebuild(path, Crew.REPAIRS)


def test_a_swallowed_full_disk_cannot_commit_half_a_transaction(path):
    with closing(Store(path)) as store:
        store.all("PRAGMA max_page_count = 1")
        with pytest.raises(sqlite3.OperationalError) as raised, store.transaction():
            store.set_fact("first", 1)
            with pytest.raises(sqlite3.OperationalError, match="full"):
                store.insert("turns", agent_id=1, session_id="", role="", text="x" * 100_000, timestamp=0, hooked=0)
            store.set_fact("second", 1)
        assert is_store_failure(raised.value)
        assert (store.fact("first"), store.fact("second")) == (None, None)


def test_a_mistake_in_a_query_is_not_taken_for_a_failing_store(path):
    with closing(Store(path)) as store, pytest.raises(sqlite3.OperationalError) as raised:
        store.all("SELECT nothing_there FROM facts")
    assert not is_store_failure(raised.value)
