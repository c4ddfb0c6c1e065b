"""Makes a new database from every row of a damaged one that can be read. The backup fills the holes."""

import json
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from core.errors import StoreUnusable
from core.store.backup import backup_path, is_damaged, read_only
from core.store.store import migrate

REBUILT = "rebuilt"
"""The fact that holds a `Rebuilt` until the person has been told."""
MOST_REBUILDS_AN_HOUR = 3
_SIDE_FILES = ("-wal", "-shm")


@dataclass(frozen=True)
class Repair:
    """SQL, from a table's own module, that keeps a rebuild from repeating work.

    It is run on the backup, since what that shows as still to do may have been done since.
    """

    sql: str
    after_loss_in: str | None = None
    """Run it on the new database instead, if a table whose name starts so could not be read to the end."""


@dataclass(frozen=True)
class Rebuilt:
    kept_in: str
    incomplete: list[str]
    """The tables that could not be read to the end."""
    backed_up_at: float | None


def rebuild(database: Path, repairs: Sequence[Repair]) -> None:
    """Nothing else may have it open. The damaged files are kept, in a folder beside it."""
    earlier = [path.stat().st_mtime for path in database.parent.glob("damaged-*")]
    if sum(at > time.time() - 3600 for at in earlier) >= MOST_REBUILDS_AN_HOUR:
        raise StoreUnusable(f"The database {database} keeps being damaged.", "Check the disk, or move CREWCALL_HOME.")
    draft = database.with_name(f"{database.name}.rebuilt")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(draft, isolation_level=None)) as new:
            migrate(new)
            new.execute("BEGIN")
            incomplete, backed_up_at = _fill(new, database, repairs)
            outcome = Rebuilt(str(_keep(database)), incomplete, backed_up_at)
            new.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (REBUILT, json.dumps(asdict(outcome))))
            new.execute("COMMIT")
        for ending in _SIDE_FILES:
            Path(f"{database}{ending}").unlink(missing_ok=True)
        draft.replace(database)
    finally:
        draft.unlink(missing_ok=True)


def _fill(new: sqlite3.Connection, database: Path, repairs: Sequence[Repair]) -> tuple[list[str], float | None]:
    tables = [row[0] for row in new.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
    tables.remove("sqlite_sequence")
    with closing(read_only(database)) as old:
        incomplete = [table for table in tables if not _copy_table(old, new, table)]
        _keep_ids_unused(old, new)
    backup, backed_up_at = backup_path(database), None
    if incomplete and backup.exists() and not is_damaged(backup):
        backed_up_at = backup.stat().st_mtime
        with closing(read_only(backup)) as source, closing(sqlite3.connect("", isolation_level=None)) as older:
            source.backup(older)
            migrate(older)
            for repair in repairs:
                if not repair.after_loss_in:
                    older.execute(repair.sql)
            for table in incomplete:
                _copy_table(older, new, table)
            _keep_ids_unused(older, new)
    elif incomplete == tables:
        raise StoreUnusable(
            f"The database {database} is damaged beyond reading, and has no sound backup.",
            "I have not touched it. Put a copy of your own in its place, or move it aside to start afresh.",
        )
    for repair in repairs:
        if repair.after_loss_in and any(table.startswith(repair.after_loss_in) for table in incomplete):
            new.execute(repair.sql)
    new.execute("DELETE FROM events WHERE agent_id NOT IN (SELECT id FROM agents)")
    while orphans := new.execute("PRAGMA foreign_key_check").fetchall():
        for table, row, *_ in orphans:
            new.execute(f"DELETE FROM {table} WHERE rowid = ?", (row,))
    return incomplete, backed_up_at


def _copy_table(old: sqlite3.Connection, new: sqlite3.Connection, table: str) -> bool:
    """Row by row from each end, up to the damage. Says whether it met none."""
    for comparison, direction, last in ((">", "ASC", -1), ("<", "DESC", 2**63 - 1)):
        select = f"SELECT rowid, * FROM {table} WHERE rowid {comparison} ? ORDER BY rowid {direction} LIMIT 1"
        while True:
            try:
                row = (cursor := old.execute(select, (last,))).fetchone()
            except sqlite3.Error:
                break
            if row is None:
                return direction == "ASC"
            columns = ", ".join(["rowid", *(f'"{column[0]}"' for column in cursor.description[1:])])
            new.execute(f"INSERT OR IGNORE INTO {table} ({columns}) VALUES ({', '.join('?' * len(row))})", row)
            if row[0] <= last if direction == "ASC" else row[0] >= last:
                break
            last = row[0]
    return False


def _keep_ids_unused(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    counters = []
    with suppress(sqlite3.Error):
        counters = old.execute("SELECT seq, name FROM sqlite_sequence").fetchall()
    new.executemany("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", counters)


def _keep(database: Path) -> Path:
    folder = Path(tempfile.mkdtemp(prefix=time.strftime("damaged-%Y%m%d-"), dir=database.parent))
    for ending in ("", *_SIDE_FILES):
        with suppress(FileNotFoundError):
            shutil.copy2(f"{database}{ending}", folder)
    return folder
