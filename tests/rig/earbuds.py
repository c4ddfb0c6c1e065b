"""A person whose phone is in a pocket: they send voice notes, and know only what voice notes tell them."""

import json
import re
import sqlite3
from contextlib import closing

from tests.rig.recordings import recording_of
from tests.rig.waiting import wait_for

LISTENING = 120


class Earbuds:
    def __init__(self, rig):
        self._rig = rig
        self._noticed = set()
        self._notes_before = 0

    def say(self, words, *expected):
        """Returns the voice note that holds the last of the words that are expected."""
        __tracebackhide__ = True
        self._notes_before = len(self.notes())
        self._rig.phone.send_voice(recording_of(words))
        return [self.hear(one) for one in expected][-1]

    def hear(self, expected):
        """Waits for a voice note since the person last spoke. They may come in any order."""
        __tracebackhide__ = True
        pattern = re.compile(re.escape(expected)) if isinstance(expected, str) else expected

        def new_note():
            since = list(enumerate(self.notes()))[self._notes_before :]
            return next((note for note in since if note[0] not in self._noticed and pattern.search(note[1])), None)

        number, words = wait_for(new_note, lambda: f"a voice note with {expected!r} after {self.notes()}", LISTENING)
        self._noticed.add(number)
        return words

    def notes(self):
        """The words of each voice note that has reached the phone, as they were given to the synthesiser."""
        arrived = sum(message.kind == "voice" for message in self._rig.phone.messages)
        with closing(sqlite3.connect(self._rig.home / "crewcall.db")) as database:
            sent = database.execute("SELECT reply FROM outbox WHERE form = 'voice' AND shown_at ORDER BY shown_at")
            return [json.loads(reply)["headline"] for (reply,) in sent][:arrived]
