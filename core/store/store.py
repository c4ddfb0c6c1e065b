"""The one connection to SQLite, its transactions and its migrations."""

import asyncio
import json
import logging
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import Any

from core.errors import StoreUnusable
from core.store.backup import retire_backup
from core.store.failures import TransactionLost, has_room, is_damage

log = logging.getLogger(__name__)
Row = sqlite3.Row
ROWS_AT_A_TIME = 200


def unusable(folder: Path, error: Exception) -> StoreUnusable:
    if is_damage(error):
        return StoreUnusable(
            f"The database in {folder} is damaged.",
            "Start the service to rebuild it, or move it aside to start afresh.",
        )
    if not has_room(folder):
        return StoreUnusable(f"The disk that holds {folder} is full.", "Free some space and try again.")
    return StoreUnusable(f"The database in {folder} cannot be used: {error}.", "Check the disk and CREWCALL_HOME.")


class Store:
    """Used from one thread. Nothing may `await` inside a transaction."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            retire_backup(path)
            path.touch(mode=0o600)
        self.path = path
        self._connection = sqlite3.connect(path, isolation_level=None, timeout=10)
        self._connection.row_factory = Row
        self._after_commit: list[Callable[[], object]] = []
        self._failure_listeners: list[Callable[[sqlite3.Error], None]] = []
        self._depth = 0
        try:
            self._connection.execute("PRAGMA journal_mode = WAL")
            self._connection.execute("PRAGMA synchronous = FULL")
            self._connection.execute("PRAGMA foreign_keys = ON")
            migrate(self._connection)
        except sqlite3.DatabaseError as error:
            self._connection.close()
            raise unusable(path.parent, error) from None

    @property
    def changes(self) -> int:
        return self._connection.total_changes

    def subscribe_to_failures(self, listener: Callable[[sqlite3.Error], None]) -> None:
        """It hears of every error from SQLite, whoever catches it."""
        self._failure_listeners.append(listener)

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. One inside another undoes only its own part when it fails."""
        outermost = not self._depth
        callbacks_before = len(self._after_commit)
        self.execute("BEGIN IMMEDIATE" if outermost else "SAVEPOINT part")
        self._depth += 1
        try:
            yield
            self.execute("COMMIT" if outermost else "RELEASE part")
        except BaseException:
            del self._after_commit[callbacks_before:]
            if self._connection.in_transaction:
                for undo in ["ROLLBACK"] if outermost else ["ROLLBACK TO part", "RELEASE part"]:
                    self._connection.execute(undo)
            raise
        finally:
            self._depth -= 1
        if outermost:
            self._run_callbacks()

    def after_commit(self, callback: Callable[[], object]) -> None:
        """For effects outside the store, which must not happen if the transaction fails."""
        self._after_commit.append(callback)
        if not self._depth:
            self._run_callbacks()

    def execute(self, sql: str, *values: object) -> int:
        """Returns the number of rows changed."""
        return self._run(sql, values)[0].rowcount

    def all(self, sql: str, *values: object) -> list[Row]:
        return self._run(sql, values)[1]

    def one(self, sql: str, *values: object) -> Row | None:
        rows = self.all(sql, *values)
        return rows[0] if rows else None

    def insert(self, table: str, **columns: object) -> int:
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        return self._run(sql, tuple(columns.values()))[0].lastrowid or 0

    def update(self, table: str, row_id: int, **columns: object) -> None:
        assignments = ", ".join(f"{column} = ?" for column in columns)
        self.execute(f"UPDATE {table} SET {assignments} WHERE id = ?", *columns.values(), row_id)

    async def delete_gradually(self, table: str, condition: str, *values: object) -> None:
        """For pruning: after a month with the service down, nearly everything is old, and the loop must not wait."""
        page = f"SELECT rowid FROM {table} WHERE ({condition}) AND rowid > ? ORDER BY rowid LIMIT {ROWS_AT_A_TIME}"
        last = 0
        while rows := [row[0] for row in self.all(page, *values, last)]:
            self.execute(f"DELETE FROM {table} WHERE rowid IN ({', '.join('?' * len(rows))})", *rows)
            last = rows[-1]
            await asyncio.sleep(0)

    def fact(self, key: str, default: Any = None) -> Any:
        """A single JSON value that needs no table of its own."""
        row = self.one("SELECT value FROM facts WHERE key = ?", key)
        return json.loads(row["value"]) if row else default

    def set_fact(self, key: str, value: object) -> None:
        self.execute("INSERT OR REPLACE INTO facts (key, value) VALUES (?, ?)", key, json.dumps(value))

    def delete_facts(self, keys: Iterable[str]) -> None:
        self.execute("DELETE FROM facts WHERE key IN (SELECT value FROM json_each(?))", json.dumps(list(keys)))

    def rename_facts(self, old: str, new: str) -> None:
        """That key, and those that go on from it with a colon. A fact that has the new key already is kept."""
        self.execute(
            "UPDATE OR IGNORE facts SET key = replace(key, ?, ?) WHERE key = ? OR key GLOB ?", old, new, old, f"{old}:*"
        )

    def _run(self, sql: str, values: tuple[object, ...]) -> tuple[sqlite3.Cursor, list[Row]]:
        if self._depth and not self._connection.in_transaction:
            raise TransactionLost("the transaction was given up")
        try:
            cursor = self._connection.execute(sql, values)
            return cursor, cursor.fetchall()
        except sqlite3.Error as error:
            for listener in self._failure_listeners:
                listener(error)
            raise

    def _run_callbacks(self) -> None:
        callbacks, self._after_commit = self._after_commit, []
        for callback in callbacks:
            try:
                callback()
            except Exception:
                log.exception("Work after a commit failed")


def migrate(connection: sqlite3.Connection) -> None:
    """A database's `user_version` is the number of migrations applied to it."""
    folder = resources.files("core.store") / "migrations"
    scripts = sorted((file for file in folder.iterdir() if file.name.endswith(".sql")), key=lambda file: file.name)
    if _version(connection) == len(scripts):
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if (version := _version(connection)) > len(scripts):
            raise StoreUnusable("The database was written by a newer crewcall.", "Upgrade crewcall.")
        for script in scripts[version:]:
            for statement in _statements(script.read_text(encoding="utf-8")):
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(scripts)}")


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit the transaction that keeps two processes from migrating at once."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
