import pytest

from bridge.schedule.digests import digest_timetable
from bridge.times import read_schedule


def schedule(service, words):
    digest_timetable(service.ctx).set(read_schedule(words, service.now, service.ctx.settings.zone), service.now, None)


def times(service):
    return [at for at, _ in service.said]


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        ("2027-03-27", "2027-03-29", ["03-27 02:30 CET", "03-28 03:", "03-29 02:30 CEST"]),
        ("2027-10-30", "2027-11-01", ["10-30 02:30 CEST", "10-31 02:30 CEST", "11-01 02:30 CET"]),
    ],
)
def test_a_clock_change_neither_doubles_nor_drops_a_digest_even_with_restarts(service, first, last, expected):
    service.start(f"{first} 00:00")
    schedule(service, "30 2 * * *")
    change = expected[1][:5]
    for stop in (f"2027-{change} 01:59", f"2027-{change} 02:45", f"2027-{change} 04:00", f"{last} 12:00"):
        service.run_until(stop, step=3600)
        service.start()
    assert [at[: len(start)] for at, start in zip(times(service), expected, strict=True)] == expected


def test_digests_missed_asleep_come_once_on_waking(service):
    service.start("2027-06-07 07:00")
    schedule(service, "every day at 8 am and 5 pm")
    service.sleep_until("2027-06-10 11:00")
    service.run_until("2027-06-10 18:00")
    assert times(service) == ["06-10 11:05 CEST", "06-10 17:00 CEST"]


def test_quiet_hours_hold_a_digest_and_drop_the_all_is_well(service):
    service.start("2027-06-07 21:00", CREWCALL_QUIET_HOURS="10pm to 7am", CREWCALL_ALL_WELL="0 6,12 * * *")
    schedule(service, "0 23,5 * * *")
    service.run_until("2027-06-08 13:00")
    assert [(at, reply.headline) for at, reply in service.said] == [
        ("06-08 07:00 CEST", "Nobody needs you. So far: nothing new."),
        ("06-08 12:00 CEST", "All is well at 12:00 pm on Tuesday: 0 agents, 0 working."),
    ]


def test_a_schedule_follows_a_change_of_time_zone(service):
    service.start("2027-06-07 06:00")
    schedule(service, "every day at 8 am")
    service.start(CREWCALL_TIMEZONE="Europe/London")
    service.run_until("2027-06-07 12:00")
    assert times(service) == ["06-07 09:00 CEST"]
