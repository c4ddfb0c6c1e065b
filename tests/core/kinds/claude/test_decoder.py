"""When a turn has ended, and who began it, however the hooks and the transcript happen to be read."""

import json
import time
from dataclasses import replace
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.hosts.mailbox import HookCall
from core.kinds.claude.decoder import Cursor, Decoder, Evidence
from core.kinds.claude.sessions import SessionStatus
from core.kinds.kind import Session
from core.kinds.reports import PromptRefused, PromptTaken, Said, SessionStarted, TurnEnded, TurnFailed, TurnInterrupted
from core.kinds.timeline import Unread

T = 1_700_000_000
SESSION = Session("Alex", "tag", Path("/work"), None, 7, "s", Path("/t.jsonl"), {}, is_adopted=False)


def line(at, **fields):
    return json.dumps(
        {"uuid": str(at), "timestamp": datetime.fromtimestamp(T + at, UTC).isoformat(), **fields}
    ).encode()


def call(at, event, **fields):
    return HookCall(f"{event}.7.{at}", T + at, json.dumps({"session_id": "s", **fields}))


def prompt(at, text, source="human"):
    return line(at, type="user", origin={"kind": source}, message={"content": text})


def harness(at, text):
    return line(at, type="user", message={"content": text})


def stop(at, said, turn, again=False):
    return call(at, "Stop", last_assistant_message=said, prompt_id=turn, stop_hook_active=again)


def over(at):
    return line(at, type="system", subtype="turn_duration")


def decode(*readings, prompted_at=0):
    session, found = SESSION, []
    for steps, status in readings:
        lines = [step for step in steps if isinstance(step, bytes)]
        calls = [step for step in steps if isinstance(step, HookCall)]
        batch = Decoder(session, Cursor.of(session)).decode(Evidence(status, Unread(lines, calls), prompted_at))
        session = replace(session, cursor=json.loads(json.dumps(batch.cursor)))
        found += batch.reports
    return found


def endings(reports):
    return [
        getattr(one, "text", type(one)) for one in reports if isinstance(one, TurnEnded | TurnFailed | TurnInterrupted)
    ]


def status(word, since):
    return SessionStatus(word, T + since, "s", is_parked=False)


def test_a_stop_hook_alone_ends_nothing():
    began = [prompt(1, "go"), stop(2, "Done.", "a")]
    assert endings(decode((began, status("busy", 1)))) == []
    assert endings(decode((began, status("idle", 0)))) == []
    assert endings(decode((began, status("busy", 1)), ([], status("idle", 14)), ([over(14)], None))) == ["Done."]


def test_a_status_is_no_older_for_having_come_over_a_slow_link():
    def stopped(seconds_before_reading):
        return [stop(2, "Done.", "a")], replace(status("idle", 2), asked_at=T + 2 + seconds_before_reading)

    assert endings(decode(stopped(0.1))) == []
    assert endings(decode(stopped(0.1), ([], stopped(1)[1]))) == ["Done."]


DAY = [
    *(prompt(1, "go"), stop(2, "Untidy.", "a"), harness(3, "Stop hook feedback:\nLint fails")),
    *(stop(4, "Tidied.", "a", again=True), over(5)),
    *(prompt(6, "queued"), stop(7, "Done.", "b"), over(8)),
    *(prompt(9, "again"), stop(10, "Untidy.", "c"), harness(11, "Stop hook feedback:\nLint fails")),
    harness(12, "[Request interrupted by user]"),
    *(prompt(13, "fail"), call(14, "StopFailure", error="rate_limit", prompt_id="d")),
    *(prompt(15, "Your usage limit has reset.", "auto-continuation"), stop(16, "Done.", "e"), over(17)),
]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sets(st.integers(1, len(DAY) - 1)))
def test_each_turn_ends_once_wherever_the_readings_fall(cuts):
    edges = [0, *sorted(cuts), len(DAY)]
    reports = decode(*((DAY[start:end], status("busy", 1)) for start, end in pairwise(edges)))
    assert endings(reports) == ["Tidied.", "Done.", TurnInterrupted, TurnFailed, "Done."]
    assert [one.is_typed for one in reports if isinstance(one, PromptTaken)] == [True, True, True, True, False]


@pytest.mark.parametrize(
    "steps",
    [
        [line(1, type="system", content="UserPromptSubmit operation blocked by hook:\nNo.\n\nOriginal prompt: go")],
        [prompt(1, "go"), line(2, type="system", content="Operation stopped by hook: No.")],
    ],
)
def test_a_prompt_that_a_hook_blocks_or_stops_is_refused_and_never_taken(steps):
    reports = [one for one in decode((steps, None)) if isinstance(one, PromptTaken | PromptRefused)]
    assert [(type(one), one.text, one.reason) for one in reports] == [(PromptRefused, "go", "No.")]


def test_a_refusal_that_does_not_quote_the_prompt_is_reported_and_undoes_no_earlier_prompt():
    steps = [prompt(1, "go"), line(2, type="system", content="UserPromptSubmit operation blocked by hook:\nNo.")]
    reports = [one for one in decode((steps, None)) if isinstance(one, PromptTaken | PromptRefused)]
    assert [(type(one), one.text) for one in reports] == [(PromptTaken, "go"), (PromptRefused, "")]


def test_prompts_that_leave_the_queue_together_start_one_turn():
    steps = [prompt(1, "from the phone"), prompt(2, "from the desk"), stop(3, "Done.", "a"), over(4), prompt(5, "next")]
    assert [one.starts_turn for one in decode((steps, None)) if isinstance(one, PromptTaken)] == [True, False, True]


def test_a_turn_that_ends_with_no_stop_hook_is_reported_once():
    at_rest, halt = ([], status("idle", 3)), {"type": "hook_stopped_continuation", "message": "Enough"}
    assert endings(decode(([prompt(1, "go")], status("busy", 1)), at_rest, at_rest)) == [TurnInterrupted]

    steps = [prompt(1, "go"), line(2, type="attachment", attachment=halt | {"hookEvent": "PreToolUse"}), over(3)]
    *_, last = reports = decode((steps, status("busy", 1)), at_rest)
    assert endings(reports) == [TurnFailed] and (last.error, last.said) == ("stopped_by_hook", "Enough")


def test_a_quick_turn_waits_for_the_line_that_says_who_began_it_unless_crewcall_did():
    now = time.time() - T
    # Its status is dated ahead, so that it stays fresh however slow the machine.
    ended, late = ([stop(now, "Done.", "a")], status("idle", now + 60)), [prompt(now - 1, "go", "cron"), over(now + 1)]
    assert [type(one) for one in decode(ended, (late, None))] == [PromptTaken, TurnEnded]
    assert endings(decode(ended, prompted_at=T + now - 1)) == ["Done."]


def test_of_a_resumed_conversation_only_the_words_are_read():
    reply = {"id": "m", "content": "Hello.", "usage": {"input_tokens": 9, "output_tokens": 9}}
    history = [
        line(1, type="system", commandRun={"command": "compact"}, content="Not enough messages to compact."),
        *(prompt(2, "hello"), line(3, type="assistant", message=reply), over(4)),
    ]
    resumed = call(9, "SessionStart", session_id="other", transcript_path="/other.jsonl")
    assert [type(one) for one in decode(([resumed], None), (history, None))] == [SessionStarted, Said, Said]
