"""Turns the failures that a person can cure into a message and an exit status."""

import sqlite3

import click

from bridge.env_file import SettingsError
from core.errors import CrewError, OutOfReach
from core.store.failures import is_damage, is_unwritable


class WrongSettings(click.ClickException):
    exit_code = 2


def explain(error: Exception) -> click.ClickException | None:
    match error:
        case SettingsError():
            return WrongSettings(str(error))
        case BrokenPipeError():
            return None
        case OSError() if is_unwritable(error):
            return click.ClickException(f"The disk is full: {error}. Free some space and try again.")
        case sqlite3.DatabaseError() if is_damage(error):
            return click.ClickException("The database is damaged. Start the service, which rebuilds it.")
        case CrewError() | OutOfReach() | OSError():
            return click.ClickException(str(error))
        case sqlite3.OperationalError():
            return click.ClickException(f"The database cannot be used: {error}. Check the disk and CREWCALL_HOME.")
    return None
