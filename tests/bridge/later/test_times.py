"""Times, on a controlled clock. Berlin's clocks go back on 25 October 2026, and forward on 28 March 2027."""

import asyncio
from datetime import datetime

import pytest

from bridge.later.deferrals import Deferrals
from bridge.schedule.housekeeping import prune
from bridge.times import read_moment
from intents.times import UnreadableTime
from tests.rig.simulated_day import BERLIN, instant


def runs_until(day, local):
    """The clock stops at each hour, and wherever the service would look for something that is due."""
    runs = []
    while day.now < instant(local):
        due = Deferrals(day.ctx.crew).open()[0].state["at"]
        day.now, before = min(due, day.now + 3600), len(day.prompts())
        day.look()
        assert day.now < day.next_look <= day.now + 20
        if day.prompts()[before:]:
            runs.append(f"{datetime.fromtimestamp(day.now, BERLIN):%d %H:%M %Z}")
            day.begin("Alex")
            day.end("Alex")
    return runs


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        ("2026-10-23 12:00", "2026-10-26 12:00", ["24 02:30 CEST", "25 02:30 CEST", "26 02:30 CET"]),
        ("2027-03-26 12:00", "2027-03-29 12:00", ["27 02:30 CET", "28 03:30 CEST", "29 02:30 CEST"]),
    ],
)
def test_a_nightly_command_runs_once_a_night_across_a_clock_change(day, start, end, expected):
    day.wake_at(start)
    said = day.say("every night at 2:30, tell Alex to bump the dependencies")
    assert said == "Every day at 2:30 am (next tomorrow at 2:30 am), I'll tell Alex: “bump the dependencies”."
    assert runs_until(day, end) == expected


def test_after_a_sleep_what_is_just_late_runs_and_what_is_long_past_asks(day):
    day.say("at 3pm tell Alex to deploy")
    day.say("at 5:55pm tell Betty to review")
    day.say("remind me at 4 to call the bank")
    assert day.wake_at("2026-10-23 14:59:59") == ""
    day.restart()
    said = day.wake_at("2026-10-23 18:00")
    assert "It was due 3 hours ago, while I was asleep or not running, so I did not tell Alex" in said
    assert "This is 2 hours late. Reminder: call the bank" in said
    assert day.prompts() == ["Betty: review"]
    assert day.wake_at("2026-10-23 19:00") == ""
    day.say("yes", spoken=True)
    assert day.prompts() == ["Betty: review", "Alex: deploy"]
    day.tap("Do it anyway")
    assert len(day.prompts()) == 2


def test_a_repeating_command_never_piles_up_and_outlives_pruning(day):
    day.say("every hour tell Alex to check the logs")
    day.wake_at("2026-10-23 13:00")
    assert "Its last run is still going" in day.wake_at("2026-10-23 14:00")
    day.begin("Alex")
    assert day.wake_at("2026-10-23 15:00") == ""
    day.end("Alex")
    assert len(day.prompts()) == 1
    day.now = instant("2026-12-24 10:30")
    asyncio.run(prune(day.ctx))
    assert day.look().count("Do it now?") == 1
    assert "(next at 11 am)" in day.say("no")
    assert day.wake_at("2026-12-24 11:00") == "As you asked, I'll now tell Alex: “check the logs”."


def test_a_nightly_agent_takes_the_place_of_the_last_one(day):
    day.say("every night at two, start an agent in zephyr and bump the dependencies")
    day.wake_at("2026-10-24 02:00")
    day.begin("Dexter")
    day.end("Dexter")
    day.wake_at("2026-10-25 02:00")
    assert [agent.name for agent in day.roster.live() if agent.ending] == ["Dexter"]
    assert day.prompts() == ["Dexter: bump the dependencies", "Jasper: bump the dependencies"]


def test_the_limits_reset_is_that_of_the_limit_that_is_spent(day):
    assert "I don't know when the limit resets" in day.say("when the limit resets tell Alex to run the tests")
    limits = [("five_hour", 20, "2026-10-23 15:00"), ("seven_day", 100, "2026-10-24 09:00")]
    day.store.set_fact("limits", [{"window": w, "percent_used": p, "resets_at": instant(at)} for w, p, at in limits])
    assert "(tomorrow at 9 am)" in day.say("when the limit resets tell Alex to run the tests")
    assert day.wake_at("2026-10-23 15:01") == ""
    assert day.wake_at("2026-10-24 09:00").startswith("The limit has reset")


def test_the_words_for_a_time():
    now = instant("2026-10-23 12:00")
    for words, local in {
        "at 5": "2026-10-23 17:00",
        "in 30 seconds": "2026-10-23 12:00:30",
        "in an hour and a half": "2026-10-23 13:30",
        "tonight at 2": "2026-10-24 02:00",
        "tomorrow night at 1": "2026-10-25 01:00",
        "first thing tomorrow": "2026-10-24 08:00",
        "this Friday at 5": "2026-10-23 17:00",
        "next Friday at 5": "2026-10-30 17:00",
        "in 2 days at 5pm": "2026-10-25 17:00",
    }.items():
        assert read_moment(words, now, BERLIN) == instant(local), words
    for words, why in {"in 40 days": "30 days", "today at 9am": "passed", "every 5 seconds": "once a minute"}.items():
        with pytest.raises(UnreadableTime, match=why):
            read_moment(words, now, BERLIN)


def test_no_part_of_a_time_is_dropped(day):
    for when, answer in {
        "on November 3 at 9": "On 3 November at 9 am, I'll",
        "on the 30th at 9am": "On 30 October at 9 am, I'll",
        "the day after tomorrow at 9": "On Sunday at 9 am, I'll",
        "on the first of every month": "On the 1st of the month at 8 am",
        "every day except Sunday at 9": "Every day except Sunday at 9 am",
        "every Monday to Friday at 9": "(next on Monday at 9 am)",
        "every 2 hours between 9 and 5": "Every 2 hours from 9 am to 5 pm",
        "at 5pm EST": "only your own time zone",
        "at 9 Madrid time": "only your own time zone",
        "on 11/3 at 9": "I can't use",
        "on 2026-11-03 at 9": "I can't use",
        "every weekday at 9 until Friday": "until you cancel it",
        "every hour for the next three hours": "until you cancel it",
        "on Christmas Eve at 9": "I can't take “on Christmas Eve” into account",
    }.items():
        assert answer in day.say(f"{when} tell Betty to deploy"), when
    assert day.prompts() == []
