"""The service's log: a rotating file, and standard error."""

import logging
import sys
import time
from datetime import datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path
from zoneinfo import ZoneInfo

from bridge.redaction import Redactor
from core.store.failures import is_damage, is_unwritable

REPEAT_SECONDS = 600
_OURS = ("bridge", "core")


class _RedactingFormatter(logging.Formatter):
    def __init__(self, redactor: Redactor, zone: ZoneInfo, layout: str) -> None:
        super().__init__(layout)
        self._redactor = redactor
        self.converter = lambda at: datetime.fromtimestamp(at or 0, zone).timetuple()

    def format(self, record: logging.LogRecord) -> str:
        return self._redactor.clean(super().format(record))


class _DiskTroubleInBrief(logging.Filter):
    """A full disk fails every worker every few seconds, and their tracebacks would bury the one line that matters."""

    def __init__(self) -> None:
        super().__init__()
        self._quiet_until = 0.0

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if not (is_unwritable(error) or is_damage(error)):
            return True
        if time.monotonic() < self._quiet_until:
            return False
        self._quiet_until = time.monotonic() + REPEAT_SECONDS
        record.msg, record.args, record.exc_info = "%s: %s", (record.getMessage().partition("\n")[0], error), None
        return True


class _File(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        if not is_unwritable(sys.exception()):
            super().handleError(record)


class _Console(logging.Handler):
    """Looks `sys.stderr` up each time, since the chat prompt replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            print(self.format(record), file=sys.stderr, flush=True)
        except (OSError, ValueError):
            self.handleError(record)


def start_logging(home: Path, redactor: Redactor, zone: ZoneInfo, *, quiet: bool) -> None:
    """`quiet` is for a person at the prompt, who is shown only our own warnings, as plain sentences."""
    file = _File(home / "crewcall.log", maxBytes=2_000_000, backupCount=2, encoding="utf-8")
    console = _Console(logging.WARNING if quiet else logging.INFO)
    in_brief = _DiskTroubleInBrief()
    for handler in (file, console):
        handler.addFilter(in_brief)
        handler.setFormatter(_RedactingFormatter(redactor, zone, "%(asctime)s %(levelname)s %(message)s"))
    if quiet:
        console.setFormatter(_RedactingFormatter(redactor, zone, "%(message)s"))
        console.addFilter(lambda record: record.name.partition(".")[0] in _OURS or record.levelno >= logging.ERROR)
    # Libraries stay at WARNING: below that they log addresses that hold the bot token.
    logging.basicConfig(level=logging.WARNING, handlers=[file, console], force=True)
    for ours in _OURS:
        logging.getLogger(ours).setLevel(logging.INFO)
    logging.getLogger("libtmux").setLevel(logging.CRITICAL)
    logging.captureWarnings(True)
