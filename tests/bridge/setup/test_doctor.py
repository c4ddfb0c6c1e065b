import re

import pytest

from tests.rig.telegram.methods import Methods
from tests.rig.telegram.parameters import METHODS
from tests.rig.waiting import wait_for


@pytest.fixture(autouse=True)
def webhook_info(rig, monkeypatch):
    def get_webhook_info(_):
        url = "https://example.com/hook" if rig.telegram.webhook_set else ""
        return {"url": url, "has_custom_certificate": False, "pending_update_count": 0}

    monkeypatch.setitem(METHODS, "getWebhookInfo", "")
    monkeypatch.setattr(Methods, "get_webhook_info", get_webhook_info, raising=False)


def findings(result, verdict):
    """What each check with this verdict printed, by subject."""
    assert "Traceback" not in result.stderr
    found = re.findall(rf"^{verdict} +(.+?)  +(.*(?:\n .*)*)", result.stdout, re.MULTILINE)
    return dict(found)


def test_a_sound_machine_passes_and_is_left_as_it_was(rig):
    rig.add_project("billing-api")
    rig.telegram.webhook_set = True
    empty = rig.folder / "cache"
    result = rig.cli("doctor", XDG_CACHE_HOME=empty, HF_HOME=empty, CREWCALL_MAX_AGENT=2)
    assert result.returncode == 0, result.stdout
    assert "@crew_test_bot" in findings(result, "ok")["Telegram"]
    assert "logged in" in findings(result, "ok")["Claude Code"]
    notes = findings(result, "note")
    assert "Did you mean CREWCALL_MAX_AGENTS?" in notes["Settings"]
    assert "crewcall models" in notes["Speech model"]
    assert "has a webhook" in notes["Webhook"]
    assert "Not running" in notes["Service"]
    assert rig.telegram.webhook_set
    assert not rig.home.exists()


def test_every_failure_comes_with_its_cure_and_no_secret(rig):
    (rig.cwd / ".env").write_text("TELEGRAM_BOT_TOKEN=1:hush-hush-hush")
    result = rig.cli(
        "doctor",
        PATH=rig.cwd,
        TELEGRAM_BOT_TOKEN=None,
        TELEGRAM_ALLOWED_USERS=None,
        CREWCALL_HOME=rig.cwd / ".env" / "data",
        CREWCALL_CLAUDE_COMMAND=rig.cwd / "missing",
        CREWCALL_WHISPER_MODEL=rig.cwd,
        CREWCALL_PROJECT_ROOTS=rig.cwd / "missing",
    )
    cures = {
        "Home folder": "CREWCALL_HOME",
        "git": "Install git",
        "tmux": "install tmux",
        "Claude Code": "CREWCALL_CLAUDE_COMMAND",
        "Telegram": "@BotFather",
        "Allowed users": "crewcall pair",
        "Speech model": "CREWCALL_WHISPER_MODEL",
        "Projects": "CREWCALL_PROJECT_ROOTS",
    }
    failures = findings(result, "FAIL")
    assert (result.returncode, failures.keys()) == (1, cures.keys())
    assert all(cure in failures[subject] for subject, cure in cures.items())
    assert "hush" not in result.stdout + result.stderr


def test_a_damaged_database_a_logged_out_claude_and_an_outage_are_named(rig):
    rig.home.mkdir()
    (rig.home / "crewcall.db").write_text("not a database" * 100)
    rig.telegram.drop_next("getMe")
    failures = findings(rig.cli("doctor", ANTHROPIC_API_KEY=None), "FAIL")
    assert "move it aside" in failures["Database"]
    assert "claude auth login" in failures["Claude Code"]
    assert "Check the network" in failures["Telegram"]


def test_programs_that_are_too_old_are_named_by_the_doctor_at_the_start_and_for_an_agent(rig):
    def install(**versions):
        for name, version in versions.items():
            (rig.cwd / name).write_text(f"#!/bin/sh\necho '{version}'\n")
            (rig.cwd / name).chmod(0o755)

    old = {"PATH": rig.cwd, "CREWCALL_CLAUDE_COMMAND": None}
    install(git="git version 2.32.1 (Apple Git-133)", tmux="tmux 3.1c", claude="2.1.329 (Claude Code)")
    failures = findings(rig.cli("doctor", **old), "FAIL")
    cures = {"git": "git 2.34 or later", "tmux": "tmux 3.2 or later", "Claude Code": "2.1.330 or later"}
    assert all(cure in failures[subject] for subject, cure in cures.items())
    rig.add_project("zephyr")
    rig.start(**old)
    wait_for(lambda: all(cure in rig.log for cure in cures.values()), "warnings at the start")
    rig.phone.ask("start an agent for zephyr", "tmux 3.1c is too old")

    # Where its installer puts it, which is not on the PATH.
    install(git="git version 2.34.1", tmux="tmux next-3.10", claude="2.1.330 (Claude Code)")
    (rig.folder / "home/.local/bin").mkdir(parents=True)
    (rig.cwd / "claude").rename(rig.folder / "home/.local/bin/claude")
    assert cures.keys() <= findings(rig.cli("doctor"), "ok").keys()


def test_a_wrong_setting_is_status_2(rig):
    result = rig.cli("doctor", CREWCALL_MAX_AGENTS="many")
    assert result.returncode == 2
    assert re.fullmatch(r"Error: CREWCALL_MAX_AGENTS: .* Correct it in the environment\.\n", result.stderr)
