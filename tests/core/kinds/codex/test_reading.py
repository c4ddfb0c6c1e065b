"""Codex's requests, failures and transcript, in the forms that its schema and its messages have."""

import json
from datetime import datetime
from pathlib import PurePath

import pytest

from core.kinds import reports
from core.kinds.codex.requests import ACCESS, COMMAND, PATCH, QUESTIONS, can_be_answered, read_ask
from core.kinds.codex.transcript import Cursor, Turn, decode
from core.kinds.codex.usage import read_failure, read_gauges, reset_named_in
from core.kinds.gauges import Context, Limit
from core.kinds.request import Hazard
from core.permissions.hazards import hazards_of
from core.permissions.rules import Allowance, Covers

FOLDER = PurePath("/home/pat/work")


def ask(method, changes=None, **params):
    return read_ask({"method": method, "params": params, "folder": str(FOLDER), "changes": changes})


def change(path, kind="update", **more):
    return {"path": str(FOLDER / path), "kind": {"type": kind, **more}, "diff": "x\n"}


@pytest.mark.parametrize(
    ("params", "is_covered"),
    [
        ({"command": "/bin/bash -lc 'make test'"}, True),
        ({"command": "/bin/zsh -c 'make test'", "cwd": f"{FOLDER}/web"}, True),
        ({"command": "/bin/bash -lc 'make test'", "cwd": "/home/pat/other"}, False),
        ({"command": "/bin/bash -lc 'make test'", "cwd": f"{FOLDER}/../other"}, False),
        ({"command": "./bash -lc 'make test'"}, False),
        ({"command": "/bin/bash -lc 'make test; make deploy'"}, False),
        ({"command": "make test", "kind": "writeStdin"}, False),
    ],
)
def test_trust_in_a_command_covers_only_that_command_in_the_project(params, is_covered):
    assert Allowance(Covers.COMMAND, ("make", "test")).allows(ask(COMMAND, **params), FOLDER) is is_covered


@pytest.mark.parametrize(
    ("request_", "hazard"),
    [
        (ask(PATCH, [change("a.py"), change("/etc/hosts")]), Hazard.WRITES_OUTSIDE),
        (ask(PATCH, [change("a.py", move_path="/home/pat/a.py")]), Hazard.WRITES_OUTSIDE),
        (ask(PATCH, [change("a.py"), change("b.py", "delete")]), Hazard.DELETES),
        (ask(PATCH, [change("a.py"), change(".codex/config.toml")]), Hazard.CHANGES_SETTINGS),
        (ask(PATCH, [change(".claude/settings.local.json")]), Hazard.CHANGES_SETTINGS),
        (ask(PATCH, None), Hazard.UNREADABLE),
        (ask(COMMAND, networkApprovalContext={"host": "example.test"}), Hazard.UNREADABLE),
        (ask(ACCESS, permissions={"network": {"enabled": True}}), Hazard.UNSANDBOXED),
    ],
)
def test_every_part_of_a_request_can_earn_a_warning(request_, hazard):
    assert hazard in hazards_of(request_, FOLDER)


def test_a_secret_is_never_asked_for_in_a_chat():
    questions = [{"question": "Which host?"}, {"question": "Its password?", "isSecret": True}]
    assert can_be_answered({"method": QUESTIONS, "params": {"questions": questions[:1]}})
    assert not can_be_answered({"method": QUESTIONS, "params": {"questions": questions}})


@pytest.mark.parametrize(
    ("info", "message", "error"),
    [
        ("usage_limit_exceeded", "Quota exceeded. Check your plan and billing details.", "billing_error"),
        ({"response_too_many_failed_attempts": {"http_status_code": 429}}, "exceeded retry limit", "rate_limit"),
        ({"response_stream_disconnected": {"http_status_code": None}}, "stream disconnected", "server_error"),
        ("server_overloaded", "Selected model is at capacity.", "overloaded"),
        ("other", '{"error": {"message": "bad request"}}', "invalid_request"),
        (None, "Something new", "unknown"),
    ],
)
def test_failures_are_told_apart(info, message, error):
    assert read_failure(0, {"codex_error_info": info, "message": message}).error == error


def test_a_reset_is_never_taken_to_be_earlier_than_it_is():
    def local(*moment):
        return datetime(*moment).astimezone().timestamp()

    now = local(2026, 12, 30, 9)
    assert reset_named_in("or try again at 4:10 PM.", now) == local(2026, 12, 30, 16, 11)
    assert reset_named_in("Try again at Jan 3rd, 2027 12:05 AM.", now) == local(2027, 1, 3, 0, 6)
    assert reset_named_in("try again at 44:10 PM", now) is reset_named_in("try again later", now) is None


def test_context_is_counted_as_codex_shows_it():
    info = {"last_token_usage": {"total_tokens": 150_050}, "model_context_window": 258_400}
    limits = {"primary": {"used_percent": 82.0, "window_minutes": 300, "resets_at": 1798272059}, "secondary": None}
    gauges = read_gauges({"info": info, "rate_limits": limits}, 0)
    assert (gauges.context, gauges.limits) == (Context(56, 108_350), (Limit("five_hour", 82, 1798272059),))


def test_a_resumed_conversation_ends_no_old_turn_again_and_damaged_lines_are_skipped():
    def line(year, **payload):
        return json.dumps({"timestamp": f"{year}-01-01T00:00:00Z", "type": "event_msg", "payload": payload}).encode()

    def turn(year):
        said = {"type": "AgentMessage", "id": f"m{year}", "content": [{"text": "Done."}]}
        began = line(year, type="task_started", turn_id="t", turn_attribution={})
        return [began, line(year, type="item_completed", item=said), line(year, type="task_complete")]

    damaged = [b'{"type": "event_msg", "pay', line(2027, type="item_completed", item=3)]
    found = decode(Cursor(launched_at=1_790_000_000), [*turn(2026), *damaged, *turn(2027)])
    assert list(map(type, found)) == [reports.Said, reports.Said, reports.TurnEnded]


def test_a_script_that_outlasts_its_call_is_finished_only_when_it_says_so():
    def output(call, said):
        payload = {"type": "function_call_output", "call_id": call, "output": said}
        return json.dumps({"timestamp": "2027-01-01T00:00:00Z", "payload": payload}).encode()

    cursor = Cursor(turn=Turn("t"))
    assert decode(cursor, [output("exec", "Script running with cell ID 1\nWall time 31.0 seconds")]) == []
    found = decode(cursor, [output("wait", [{"type": "input_text", "text": "Script completed\n"}])])
    assert [report.call for report in found] == ["exec", "wait"]
