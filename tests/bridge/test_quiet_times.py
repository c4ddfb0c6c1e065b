import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bridge.times import QuietHours, read_quiet, read_quiet_hours
from bridge.wording.phrases import spoken_time
from intents.times import NoQuietHours, UnreadableTime

BERLIN = ZoneInfo("Europe/Berlin")


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=BERLIN).timestamp()


def pairs(table):
    return [line.split(" = ") for line in table.strip().splitlines()]


WEDNESDAY = at("2026-02-18 10:00")
SPELLS = """
Be quiet for the next hour or so. = at 11 am
Go quiet for 20 mins = at 10:20 am
Mute everything till 2 o'clock. = at 2 pm
I'm going to bed, don't ping me until 7am. = tomorrow at 7 am
Quiet for the afternoon. = at 6 pm
No more notifications today. = at midnight
Stop pinging me until Monday morning. = on Monday at 8 am
I need to focus for ninety minutes. = at 11:30 am
Silence until noon tomorrow = tomorrow at noon
mute for a week = on 25 February at 10 am
I'm on holiday until March 2nd. = on 2 March at 8 am
Hush until quarter past two. = at 2:15 pm
Keep it down until the end of the day = at midnight
Can you be quiet for like ten minutes? = at 10:10 am
mute 2h = at noon
I'm on a call, be quiet till 11. = at 11 am
be quiet for two hours = at noon
half an hour = at 10:30 am
an hour and a half = at 11:30 am
mute until tomorrow = tomorrow at 8 am
until 3 = at 3 pm
till Monday = on Monday at 8 am
for the rest of the day = at midnight
tonight = tomorrow at 8 am
for a bit = at 10:30 am
Don't bother me for the next 45 minutes. = at 10:45 am
mute 1h30m = at 11:30 am
Leave me alone until after lunch. = at 1 pm
No pings until tomorrow at nine, thanks. = tomorrow at 9 am
quiet until 5.30 p.m. = at 5:30 pm
I'm in a meeting until half past eleven = at 11:30 am
shut up for a couple of days = on Friday at 10 am
mute for the weekend = on Monday at 8 am
snooze until Friday afternoon = on Friday at 2 pm
quiet until the 3rd of March at noon = on 3 March at noon
be quiet until this evening = at 6 pm
Do not disturb for two and a half hours. = at 12:30 pm
hold notifications until the morning = tomorrow at 8 am
mute until next week = on Monday at 8 am
give me an hour of peace = at 11 am
quiet from now until 4 = at 4 pm
"""
STANDING = """
My quiet hours are 11 p.m. to 6 a.m. = every day from 11 pm to 6 am
Don't message me after 10pm or before 7am. = every day from 10 pm to 7 am
Never ping me at night. = every day from 10 pm to 7 am
quiet on weeknights from 9 to 6 = every weekday from 9 pm to 6 am
quiet hours 10pm to 7am = every day from 10 pm to 7 am
every night from ten to seven = every day from 10 pm to 7 am
between 22:00 and 07:00 = every day from 10 pm to 7 am
22:00-07:00 = every day from 10 pm to 7 am
Set quiet hours from eleven at night until six thirty on weekdays. = every weekday from 11 pm to 6:30 am
Don't ping me between midnight and 8. = every day from midnight to 8 am
no notifications on weekends = all day every Saturday and Sunday
quiet hours 9 to 5 mon-fri = every weekday from 9 am to 5 pm
quiet hours start at 10 and end at 6 = every day from 10 pm to 6 am
"""


@pytest.mark.parametrize(("words", "end"), pairs(SPELLS))
def test_a_spell_of_quiet_ends_when_asked(words, end):
    assert spoken_time(read_quiet(words, WEDNESDAY, BERLIN), WEDNESDAY, BERLIN) == end


@pytest.mark.parametrize(("words", "meant"), pairs(STANDING))
def test_standing_hours(words, meant):
    hours = read_quiet(words, WEDNESDAY, BERLIN)
    assert hours.description == meant
    assert hours == read_quiet_hours(words) == QuietHours.from_json(json.loads(json.dumps(hours.to_json())))


@pytest.mark.parametrize("words", ["", "be quiet", "mute", "until I say", "Mute until further notice."])
def test_no_time_given(words):
    assert read_quiet(words, WEDNESDAY, BERLIN) is None


@pytest.mark.parametrize("words", ["no quiet hours", "turn off quiet hours", "I don't want quiet hours any more"])
def test_no_quiet_hours(words):
    assert read_quiet(words, WEDNESDAY, BERLIN) == NoQuietHours()


@pytest.mark.parametrize(
    "words",
    [
        *("for 31 days", "until 1 June", "for 0 minutes", "until the build ends", "mute for 20", "in two hours"),
        *("tomorrow", "quiet hours", "10pm to 10pm", "from 2 to 4 today", "10pm to 7am and weekends", "until"),
        *("no quiet hours on weekends", "for -2 hours", "until 9 today am"),
    ],
)
def test_what_cannot_be_read_gets_a_question(words):
    with pytest.raises(UnreadableTime, match=r"\? Say, for example"):
        read_quiet(words, WEDNESDAY, BERLIN)


@pytest.mark.parametrize(
    ("now", "end"),
    [
        ("2026-02-18 01:00", "2026-02-18 08:00"),
        ("2026-02-18 07:00", "2026-02-19 08:00"),
        ("2026-03-28 23:00", "2026-03-29 08:00"),
    ],
)
def test_tomorrow_is_the_next_morning(now, end):
    assert read_quiet("until tomorrow", at(now), BERLIN) == at(end)


@pytest.mark.parametrize(
    ("words", "now", "end"),
    [
        ("10pm to 7am", "2026-10-24 22:00", "2026-10-25 07:00"),
        ("10pm to 7am", "2026-03-29 03:00", "2026-03-29 07:00"),
        ("10pm to 7am", "2026-03-29 07:00", None),
        ("10pm to 7am on weekdays", "2026-02-21 06:00", "2026-02-21 07:00"),
        ("10pm to 7am on weekdays", "2026-02-21 23:00", None),
        ("weekends", "2026-02-21 09:00", "2026-02-23 00:00"),
    ],
)
def test_when_a_quiet_stretch_ends(words, now, end):
    assert read_quiet_hours(words).ends_after(at(now), BERLIN) == (end and at(end))
