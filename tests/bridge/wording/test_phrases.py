import re
from datetime import datetime
from zoneinfo import ZoneInfo

from bridge.wording.phrases import clock_time

ZONE = ZoneInfo("Asia/Kathmandu")


def test_a_clock_time_is_in_the_zone():
    assert clock_time(0, ZoneInfo("Asia/Tokyo")) == "on Thursday at 9:00 am"
    assert clock_time(datetime.now(ZONE).replace(hour=0, minute=1).timestamp(), ZONE) == "at 12:01 am"


def test_the_status_and_the_log_are_in_the_chosen_zone_and_not_the_machines(rig):
    rig.start(CREWCALL_TIMEZONE=ZONE.key, TZ="America/Lima")
    rig.phone.ask("start the coordinator", re.compile("ACTIVE|active|started"))
    for text in (rig.phone.ask("/report", "Started:").text, rig.log):
        shown = datetime.fromisoformat(re.search(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", text)[0]).replace(tzinfo=ZONE)
        assert abs((datetime.now(ZONE) - shown).total_seconds()) < 180
