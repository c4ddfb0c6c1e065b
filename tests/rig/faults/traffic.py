"""What the person sends, and a model that notes all it hears and says."""

import json
import re
import threading
from dataclasses import dataclass
from itertools import takewhile

from bridge.demo.script import Reply, text, tool

MARK = re.compile(r"note-\d{4}(?!\d)")
ANSWER = re.compile(r"answer-\d{4}")
# All that the typist at the desk types, but for `!`.
DESK_KEY = "¤"
COMMAND_LOG = "commands.txt"
# Most are one paste. A long one takes several, so that a crash can fall between them.
_KINDS = {"short": 70, "long": 15, "slow": 10, "command": 5}


@dataclass(frozen=True)
class Note:
    mark: str
    agent: str
    kind: str

    @property
    def words(self):
        lines = [f"Line {number} of the same long message." for number in range(12 if self.kind == "long" else 0)]
        return "\n".join([f"{self.mark} is a {self.kind} one.", *lines])


def write_notes(count, agents, chance):
    kinds = chance.choices(list(_KINDS), list(_KINDS.values()), k=count)
    return [Note(f"note-{number:04}", chance.choice(agents), kind) for number, kind in enumerate(kinds)]


class Witness:
    """The scripted model's reply function. Every answer is different, so the phone can be searched for each."""

    def __init__(self, notes):
        self._notes = {note.mark: note for note in notes}
        self._lock = threading.Lock()
        self.heard = []
        self.garbled = []
        self.sessions = {}
        self.answers = []
        self.commands = []
        self.abandoned = set()
        """Replies that the agent never had: Codex hangs up on one when a prompt is submitted at the desk meanwhile."""
        self._last_reply = {}

    def __call__(self, prompt):
        if prompt.purpose != "turn":
            return None
        # A prompt that joins a running turn comes wrapped in a reminder, which `prompt.texts` leaves out.
        new = json.dumps([*takewhile(lambda one: one["role"] != "assistant", prompt.body["messages"][::-1])][::-1])
        notes = [self._notes[mark] for mark in MARK.findall(new)]
        with self._lock:
            self.heard += notes
            self.garbled += [note for note in notes if not _is_alone(note, new)]
            for note in notes:
                self.sessions.setdefault(prompt.session_id, set()).add(note.agent)
            last, codex_history = self._last_reply.pop(prompt.session_id, None), prompt.body.get("input")
            if last and codex_history and DESK_KEY in prompt.prompt and last not in json.dumps(codex_history):
                self.abandoned.add(last)
            if any(note.kind == "command" for note in notes):
                self.commands.append(name := f"command-{len(self.commands):04}")
                self._last_reply[prompt.session_id] = name
                return Reply([tool("Bash", {"command": f"echo {name} | tee -a {COMMAND_LOG}"})])
            if not notes and not prompt.tool_results:
                # A turn that was typed at the desk is not for the phone.
                return "Noted at the desk."
            self.answers.append(answer := f"answer-{len(self.answers):04}")
            self._last_reply[prompt.session_id] = answer
        return Reply([text(f"This is {answer}.")], seconds=any(note.kind == "slow" for note in notes))


def _is_alone(note, heard):
    """Whole, with none of the typist's keys beside it, and not run as a command."""
    before, found, after = heard.partition(json.dumps(note.words)[1:-1])
    key = json.dumps(DESK_KEY)[1:-1]
    return (
        found and not before.rstrip().endswith((key, "!", "<bash-input>")) and not after.lstrip().startswith((key, "!"))
    )
