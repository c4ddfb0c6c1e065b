import pytest

from intents.times import UnreadableTime, describe_schedule, schedule_in

WORDINGS = """
Send me a digest every weekday at eight. = every weekday at 8 am
at 9 and 5:30 pm = every day at 9 am and 5:30 pm
at 5.30 p.m. = every day at 5:30 pm
every two hours = every 2 hours
hourly = every hour
every 90 minutes = every 90 minutes
every 2 hours from 9 to 5 on weekdays = every 2 hours from 9 am to 5 pm, every weekday
Mondays and Thursdays at half past six in the evening = every Monday and Thursday at 6:30 pm
every morning = every day at 8 am
noon = every day at noon
weekends = every Saturday and Sunday at 8 am
monday to friday = every weekday at 8 am
except sundays = every day except Sunday at 8 am
on the first of the month = on the 1st of the month at 8 am
twice a day = every day at 9 am and 5 pm
weekdays at 8 and weekends at 10 = every weekday at 8 am, and every Saturday and Sunday at 10 am
0 9 * * 1-5 = every weekday at 9 am
digest `0 9 * * 7` = every Sunday at 9 am
0 9 * * */2 = every Tuesday, Thursday, Saturday and Sunday at 9 am
0 9 * * fri-sun = every Friday, Saturday and Sunday at 9 am
0 9 13 * fri = on the 13th of the month and every Friday at 9 am
*/15 * * * * = every 15 minutes
@daily = every day at midnight
Give me a summary at eight thirty every morning. = every day at 8:30 am
Can you catch me up every day at 6 p.m.? = every day at 6 pm
digest mon-fri 9am = every weekday at 9 am
I'd like a digest every evening at seven, please. = every day at 7 pm
every half hour = every 30 minutes
every hour and a half = every 90 minutes
every couple of hours during working hours = every 2 hours from 9 am to 5 pm
every other day at 9 = every 2 days at 9 am
every other Friday at four = every 2 weeks on Friday at 4 pm
the last Friday of the month at 3 = on the last Friday of the month at 3 pm
on the 1st and 15th at noon = on the 1st and 15th of the month at noon
last day of every month at 5pm = on the last day of the month at 5 pm
morning and evening = every day at 8 am and 6 pm
every morning and at 5 = every day at 8 am and 5 pm
at 9, 1 and 7 = every day at 9 am, 1 pm and 7 pm
at quarter to nine on workdays = every weekday at 8:45 am
at ten to five = every day at 4:50 pm
Digest at 830 a.m. = every day at 8:30 am
at 06:00 and 18:00 = every day at 6 am and 6 pm
every day but Saturday at ten o'clock = every day except Saturday at 10 am
daily at 7, not on weekends = every weekday at 7 am
three times a day = every day at 9 am, 1 pm and 5 pm
twice daily, at 8 and 8 = every day at 8 am and 8 pm
once a week on Friday afternoon = every Friday at 2 pm
Monday mornings and Friday afternoons = every Monday at 8 am, and every Friday at 2 pm
every hour on the hour between 9am and 6pm = every hour from 9 am to 6 pm
every hour at half past = every hour at 30 past
first thing every morning = every day at 8 am
at the end of each day = every day at 5 pm
Tell me all is well every four hours. = every 4 hours
Um, move my digest to seven forty-five. = every day at 7:45 am
every night at 11 = every day at 11 pm
Mon, Wed, Fri at 10 = every Monday, Wednesday and Friday at 10 am
send the morning digest at 6 = every day at 6 am
at eight oh five = every day at 8:05 am
every 3 hours starting at 9 = every 3 hours from 9 am to 9 pm
at lunchtime on Tuesdays = every Tuesday at noon
Could I get a digest around 8 in the morning on weekdays? = every weekday at 8 am
Okay so every day at, uh, nine. = every day at 9 am
I want the summary at 7.15 every weekday morning = every weekday at 7:15 am
Digest me at nine and five, Monday through Friday. = every weekday at 9 am and 5 pm
every weekday at 8am and again at 6pm = every weekday at 8 am and 6 pm
Send one in the morning and one in the evening. = every day at 8 am and 6 pm
just once a day at 6 = every day at 6 pm
once in the morning and once at night = every day at 8 am and 9 pm
every 30 min = every 30 minutes
every 4h = every 4 hours
Every Sunday night. = every Sunday at 9 pm
On Fridays at 4:30, send me a recap of the week. = every Friday at 4:30 pm
hourly during the day = every hour from 9 am to 5 pm
every hour from 8 till 8 = every hour from 8 am to 8 pm
weekdays 9-5 every hour = every hour from 9 am to 5 pm, every weekday
Schedule a daily digest for 8 AM. = every day at 8 am
At 8, 12, 4, and 8. = every day at 8 am, noon, 4 pm and 8 pm
8am weekdays, 10am weekends = every weekday at 8 am, and every Saturday and Sunday at 10 am
Every day except Saturday and Sunday at half eight = every weekday at 8:30 am
Let me know how things are going every three hours. = every 3 hours
Keep me updated every hour. = every hour
No, make it 9.30 instead. = every day at 9:30 am
at six-thirty pm = every day at 6:30 pm
At 8-30 every day = every day at 8:30 am
at the top of every hour = every hour
Tues and Thurs at 2 = every Tuesday and Thursday at 2 pm
every Monday, Wednesday, and Friday morning = every Monday, Wednesday and Friday at 8 am
monthly on the 15th = on the 15th of the month at 8 am
at 17h30 = every day at 5:30 pm
every two hours in the afternoon = every day at noon, 2 pm, 4 pm and 6 pm
every weekday at 8 but not Fridays = every Monday, Tuesday, Wednesday and Thursday at 8 am
"""


@pytest.mark.parametrize(("words", "meant"), [line.split(" = ") for line in WORDINGS.strip().splitlines()])
def test_a_schedule_is_said_back_as_it_was_meant(words, meant):
    assert describe_schedule(schedule_in(words)) == meant


@pytest.mark.parametrize(
    "words",
    [
        "stop the digests",
        "no more",
        "off",
        "never",
        "I don't want the daily digest any more.",
        "Turn off the digests",
        "pause the digests",
        "get rid of the morning digest",
    ],
)
def test_turning_off(words):
    assert schedule_in(words) is None


@pytest.mark.parametrize(
    "words",
    [
        *("", "digest", "tomorrow at 8", "in two hours", "on Friday at 3", "at 25", "at 8:75", "every 0 minutes"),
        *("stop the digests on weekends", "don't stop the digests", "every day at 8 London time", "from 9 to 5"),
        *("every day at 8 except weekends at 10", "every morning at 5 pm", "weekends except weekends", "every second"),
        *(
            "61 * * * *",
            "0 0 9 * * *",
            "*/0 * * * *",
            "@reboot",
            "at 8 or 9",
            "twice a day at 9",
            "twice a week",
            "every 5",
        ),
        pytest.param("at 8 " * 100_000, id="endless"),
    ],
)
def test_what_cannot_be_read_gets_a_question(words):
    with pytest.raises(UnreadableTime, match=r"\? Say, for example"):
        schedule_in(words)
