"""How a run ends under a service manager, where nobody is reading."""

import contextlib
import logging
import os
from collections.abc import Iterator
from pathlib import Path

from bridge.cli.failures import explain
from bridge.home import find_home
from core.files import write_atomically

log = logging.getLogger(__name__)
MANAGER_VARIABLE = "CREWCALL_STARTED_BY"


def failure_file(home: Path) -> Path:
    return home / "last-failure"


@contextlib.contextmanager
def leaving_word_of_failure() -> Iterator[None]:
    """For the doctor to read. It may come before there is a log."""
    if MANAGER_VARIABLE not in os.environ:
        yield
        return
    file = failure_file(find_home())
    file.unlink(missing_ok=True)
    try:
        yield
    except Exception as error:
        explained = explain(error)
        if explained is None:
            log.exception("crewcall failed")
        with contextlib.suppress(OSError):
            # The words of an error that nobody foresaw might hold a secret.
            write_atomically(file, explained.message if explained else f"{type(error).__name__}.")
        # Wrong settings stay wrong, and launchd starts again whatever has not exited with 0.
        if not (os.environ[MANAGER_VARIABLE] == "launchd" and explained and explained.exit_code == 2):
            raise
