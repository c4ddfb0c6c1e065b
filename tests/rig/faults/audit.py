"""Judges a run by what the model heard, the phone shows and the commands wrote. The service's store is not read."""

from collections import Counter
from itertools import pairwise

from tests.rig.faults.traffic import ANSWER, COMMAND_LOG, MARK

UNSURE = "not sure it arrived"
REPEAT = "This may be a repeat."


class Audit:
    def __init__(self, notes, witness, phone, projects):
        self._notes = notes
        self._witness = witness
        self._texts = [message.text for message in phone.messages]
        self._heard = list(witness.heard)
        self._shown = Counter(answer for text in self._texts for answer in set(ANSWER.findall(text)))
        logs = (project / COMMAND_LOG for project in projects)
        self._run = Counter(name for log in logs if log.exists() for name in log.read_text().split())
        self._unsure = {mark for text in self._texts if UNSURE in text for mark in MARK.findall(text)}

    def outstanding(self):
        """What more time could still bring."""
        settled = self._unsure | {note.mark for note in self._heard}
        answers, commands = (
            [reply for reply in replies if reply not in self._witness.abandoned]
            for replies in (self._witness.answers, self._witness.commands)
        )
        return {
            "lost": [note.mark for note in self._notes if note.mark not in settled],
            "answers never shown": [answer for answer in answers if not self._shown[answer]],
            "allowed commands never run": [name for name in commands if not self._run[name]],
        }

    def violations(self):
        times_heard = Counter(note.mark for note in self._heard)
        unmarked = Counter(answer for text in self._texts if REPEAT not in text for answer in set(ANSWER.findall(text)))
        by_agent = sorted(self._heard, key=lambda note: note.agent)
        return self.outstanding() | {
            "done twice": [name for name, times in (times_heard + self._run).items() if times > 1],
            "out of order": [b.mark for a, b in pairwise(by_agent) if a.agent == b.agent and a.mark > b.mark],
            "cut or changed": [note.mark for note in self._witness.garbled],
            "at the wrong agent": [session for session, agents in self._witness.sessions.items() if len(agents) > 1],
            "answers repeated with no mark": [answer for answer, times in unmarked.items() if times > 1],
        }

    def figures(self):
        return {
            "messages": len(self._notes),
            "reached the model": len(set(self._heard)),
            "reported as not sure": len(self._unsure),
            "commands allowed and run": len(self._run),
            "answers": len(self._witness.answers),
            "replies that the agent abandoned": len(self._witness.abandoned),
            "answers repeated, and marked so": sum(times > 1 for times in self._shown.values()),
        }
