"""Someone at the desk who types into the agents' panes without looking, whatever crewcall is doing there."""

import time

from tests.rig.faults.traffic import DESK_KEY

KEY_SECONDS = (0.02, 0.15)
PAUSE_SECONDS = (0.1, 1.2)
# A burst is submitted, erased, or left as a draft. One that begins with `!` is a shell command.
_ENDINGS = (["Enter"], ["C-u", "C-u"], ["C-u", "C-u"], [])


class Typist:
    def __init__(self, desks, chance):
        """`desks` are by their agents' names."""
        self._panes = [(desk, desk.pane(agent)) for agent, desk in desks.items()]
        self._chance = chance
        self._burst = []
        self._next_at = 0
        self.keys = 0
        self.submitted = 0

    def act(self):
        if time.monotonic() < self._next_at:
            return
        chance = self._chance
        if not self._burst:
            pane, keys = chance.choice(self._panes), [chance.choice(["!", DESK_KEY]), *DESK_KEY * chance.randint(1, 6)]
            self._burst = [(pane, key) for key in (*keys, *chance.choice(_ENDINGS))]
        (desk, pane), key = self._burst.pop(0)
        desk.tmux("send-keys", "-t", pane, key)
        self.keys += 1
        self.submitted += key == "Enter"
        self._next_at = time.monotonic() + chance.uniform(*(KEY_SECONDS if self._burst else PAUSE_SECONDS))

    def leave(self):
        """A draft that cannot be set aside would hold every prompt, rightly, until they came back."""
        for desk, pane in self._panes:
            desk.tmux("send-keys", "-t", pane, *["C-u", "BSpace"] * 10)
