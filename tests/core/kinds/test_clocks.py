"""A host whose clock is minutes from ours, and whose offset is estimated afresh on each link."""

import json
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

import pytest

from core.kinds.claude.decoder import Cursor, Decoder, Evidence
from core.kinds.claude.sessions import SessionStatus
from core.kinds.codex import usage
from core.kinds.gemini import transcript
from core.kinds.reports import Said, TurnEnded
from core.kinds.timeline import Unread
from tests.core.kinds.claude.test_decoder import SESSION, T, prompt, stop


def read(session, offset, status, lines=(), calls=()):
    """As a host gives them: a call's time is on our clock already, and what is inside a file is not."""
    calls = [replace(call, at=call.at - offset, stamp=str(call.at)) for call in calls]
    batch = Decoder(session, Cursor.of(session)).decode(Evidence(status, Unread(lines, calls), 0, offset))
    return replace(session, cursor=json.loads(json.dumps(batch.cursor))), batch.reports


@pytest.mark.parametrize("offset", [-300, 300])
def test_a_turn_is_reported_in_order_on_our_clock_and_ends_though_the_estimate_has_moved(offset):
    busy, idle = (SessionStatus(word, T + since, "s", is_parked=False) for word, since in (("busy", 1), ("idle", 2.01)))
    session, first = read(SESSION, offset, busy, [prompt(1, "go")], [stop(2, "Done.", "a")])
    _, second = read(session, offset + 0.25, idle)
    said, unskewed = first[0], read(SESSION, 0, busy, [prompt(1, "go")])[1][0]
    assert isinstance(said, Said)
    assert (said.at, said.hash) == (T + 1 - offset, unskewed.hash)
    assert second == [TurnEnded(T + 2 - offset - 0.25, "Done.", 0)]


@pytest.mark.parametrize("offset", [-300, 300])
def test_a_status_settles_by_our_clock(offset):
    new = SessionStatus("idle", time.time() + offset + 60, "s", is_parked=False, clock_offset=offset)
    assert not new.is_settled
    assert replace(new, since=new.since - 120).is_settled
    assert replace(new, clock_offset=offset + 0.25) == new


def test_the_time_of_a_reset_is_read_in_the_hosts_zone():
    noon, india = datetime(2026, 12, 30, 12, tzinfo=UTC), timezone(timedelta(hours=5, minutes=30))
    an_hour_on = noon.timestamp() + 3600
    assert usage.reset_named_in("try again at 6:29 PM.", noon.timestamp(), india) == an_hour_on
    assert transcript.reset_named_in("Access resets at 6:29 PM", noon.timestamp(), india) == an_hour_on - 1
