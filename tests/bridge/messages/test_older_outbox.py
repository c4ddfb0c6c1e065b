"""Entries and buttons in a database of version 7, which did not record whom they were for."""

import json
import sqlite3
from contextlib import closing
from dataclasses import asdict
from importlib import resources

from bridge.messages.chat import Chat, Recipient, Scope
from bridge.messages.outbox import Outbox
from bridge.messages.reply import Button, Call, Reply, encode
from core.store import Store

AGAIN = Button("Try again", Call("propose"))


def test_they_learn_their_person_their_copies_and_whether_they_were_tapped(tmp_path):
    news = Reply("Alex stopped.", buttons=(AGAIN,))
    entries = [
        ("telegram:-5", encode(Reply("Kill Alex?", question=Call("yes_no"), origin="message:1")), 1),
        ("telegram:-5", encode(Reply("Alex: done.", agent_id=1, origin="message:1")), 0),
        ("telegram:7", encode(news), 0),
        ("telegram:8", encode(news), 0),
        ("telegram:8", "{damaged", 0),
    ]
    with closing(sqlite3.connect(tmp_path / "crewcall.db")) as old, old:
        for script in sorted((resources.files("core.store") / "migrations").iterdir(), key=str)[:7]:
            old.executescript(script.read_text())
        old.execute("PRAGMA user_version = 7")
        for message in ('{"sender": "7", "kind": "words"}', '{"kind": "tap", "text": "tapped"}', "{damaged"):
            old.execute("INSERT INTO inbox (chat, message, received_at, done) VALUES ('', ?, 0, 1)", (message,))
        old.executemany(
            """INSERT INTO outbox (chat, reply, asks, form, priority, state, created_at, due_at)
               VALUES (?, ?, ?, 'message', 1, 'waiting', 0, 0)""",
            entries,
        )
        old.executemany(
            "INSERT INTO buttons VALUES (?, 3, ?)", [(t, json.dumps(asdict(AGAIN))) for t in ("tapped", "no")]
        )

    with closing(Store(tmp_path / "crewcall.db")) as store:
        outbox = Outbox(store)
        question, answer, first, second, _ = map(outbox.get, range(1, 6))
        assert question.recipient == Recipient(Chat("telegram", "-5"), "7", Scope.ANSWER)
        assert answer.recipient == Recipient(Chat("telegram", "-5"), "7", Scope.NEWS)
        assert first.scope is Scope.EVERYONE
        assert outbox.copies(second) == [first, second]
        assert dict(map(tuple, store.all("SELECT token, spent FROM buttons"))) == {"tapped": 1, "no": 0}
