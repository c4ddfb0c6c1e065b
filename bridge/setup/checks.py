"""The doctor's round. A check is a function of the settings; a CrewError that it raises is a failure with its cure."""

import sqlite3
from collections.abc import Callable, Iterator

from bridge.settings import Settings
from bridge.setup import data_checks, telegram_checks, tool_checks
from bridge.setup.finding import Finding, failed
from core.errors import CrewError

Check = Callable[[Settings], Finding | None]

_CHECKS: tuple[tuple[str, Check], ...] = (
    ("Settings", data_checks.check_settings),
    ("Home folder", data_checks.check_home),
    ("Database", data_checks.check_database),
    ("git", tool_checks.check_git),
    ("tmux", tool_checks.check_tmux),
    ("Claude Code", tool_checks.check_claude),
    ("Telegram", telegram_checks.check_token),
    ("Webhook", telegram_checks.check_webhook),
    ("Allowed users", telegram_checks.check_allowed_users),
    ("Speech model", tool_checks.check_whisper),
    ("Voice", tool_checks.check_voice),
    ("Projects", data_checks.check_projects),
    ("Other models", tool_checks.check_other_models),
    ("Sleep", tool_checks.check_sleep),
    ("Folder access", data_checks.check_folder_access),
    ("Service", data_checks.check_service),
)


def examine(settings: Settings) -> Iterator[tuple[str, Finding]]:
    for subject, check in _CHECKS:
        if finding := _attempt(check, settings):
            yield subject, finding


def _attempt(check: Check, settings: Settings) -> Finding | None:
    try:
        return check(settings)
    except CrewError as error:
        return failed(error.cause, error.cure or "Run it yourself, to see why.")
    except sqlite3.Error as error:
        return failed(f"The database cannot be read: {error}.", "If it is damaged, move it aside to start afresh.")
    except OSError as error:
        return failed(f"{error}.", "Check that path, and its permissions.")
