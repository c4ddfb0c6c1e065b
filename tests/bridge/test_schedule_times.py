import json
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.times import Schedule, read_quiet, read_schedule
from intents.times import UnreadableTime

BERLIN = ZoneInfo("Europe/Berlin")
EVES_OF_CHANGES = [
    ("Europe/Berlin", "2026-03-28"),
    ("Europe/Berlin", "2026-10-24"),
    ("America/New_York", "2026-03-07"),
    ("America/New_York", "2026-10-31"),
    ("Australia/Lord_Howe", "2026-04-04"),
    ("Australia/Lord_Howe", "2026-10-03"),
]
VOCABULARY = (
    "every at and , to until from between except on the of month 0 1 9 12 31 5:30 830 1.5 am pm noon half past quarter "
    "hour hours minutes day days week other first last monday fridays weekends february morning night twice a * */2 "
    "1-5 tomorrow for quiet stop"
)
QUICK = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def firings(words, start, count, zone=BERLIN):
    at = datetime.fromisoformat(start).replace(tzinfo=zone).timestamp()
    schedule = Schedule.from_json(json.loads(json.dumps(read_schedule(words, at, zone).to_json())))
    return [datetime.fromtimestamp(at := schedule.next_after(at, zone), zone) for _ in range(count)]


@pytest.mark.parametrize(("zone", "eve"), EVES_OF_CHANGES)
@pytest.mark.parametrize("time", ["01:30", "01:45", "02:00", "02:15", "02:30", "09:00"])
def test_a_daily_time_neither_doubles_drops_nor_drifts(zone, eve, time):
    before, during, after = firings(f"daily at {time}", eve, 3, ZoneInfo(zone))
    assert (during.date() - before.date()).days == (after.date() - during.date()).days == 1
    assert f"{before:%H:%M}" == f"{after:%H:%M}" == time


@pytest.mark.parametrize(("zone", "eve"), EVES_OF_CHANGES)
@pytest.mark.parametrize(("words", "minutes"), [("every 30 minutes", 30), ("every 90 minutes", 90)])
def test_an_interval_keeps_its_length_across_a_change(zone, eve, words, minutes):
    times = firings(words, f"{eve} 23:00", 12, ZoneInfo(zone))
    assert {later.timestamp() - earlier.timestamp() for earlier, later in pairwise(times)} == {minutes * 60}


@pytest.mark.parametrize(
    ("words", "dates"),
    [
        ("0 9 * * 0", "2026-04-05 2026-04-12 2026-04-19"),
        ("0 9 13 * fri", "2026-04-03 2026-04-10 2026-04-13"),
        ("0 9 */2 * fri", "2026-04-03 2026-04-17 2026-05-01"),
        ("0 9 29 feb *", "2028-02-29 2032-02-29 2036-02-29"),
        ("every other Monday", "2026-04-06 2026-04-20 2026-05-04"),
        ("every three days", "2026-04-01 2026-04-04 2026-04-07"),
        ("the last Friday of the month", "2026-04-24 2026-05-29 2026-06-26"),
        ("the last day of the month", "2026-04-30 2026-05-31 2026-06-30"),
    ],
)
def test_the_days_it_fires_on(words, dates):
    assert [str(time.date()) for time in firings(words, "2026-04-01", 3)] == dates.split()


@pytest.mark.parametrize("words", ["0 9 31 2 *", "every 30th of February"])
def test_a_schedule_that_would_never_fire_gets_a_question(words):
    with pytest.raises(UnreadableTime, match="never comes"):
        read_schedule(words, 1.8e9, BERLIN)


@QUICK
@given(
    st.lists(st.sampled_from(VOCABULARY.split()), max_size=6).map(" ".join) | st.text(max_size=30),
    st.floats(1.7e9, 1.9e9),
)
def test_any_words_give_a_time_to_come_or_a_question(words, now):
    with suppress(UnreadableTime):
        if schedule := read_schedule(words, now, BERLIN):
            assert schedule.description
            assert schedule.next_after(now, BERLIN) > now
            assert Schedule.from_json(json.loads(json.dumps(schedule.to_json()))) == schedule
    with suppress(UnreadableTime):
        if isinstance(end := read_quiet(words, now, BERLIN), float):
            assert now < end <= now + 30 * 86400
