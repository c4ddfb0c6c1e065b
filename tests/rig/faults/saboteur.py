"""Kills the service and upsets Telegram, at moments drawn from the seed."""

import time
from collections import Counter

from tests.rig.telegram.updates import CONFLICT

LIFE_SECONDS = (0.5, 8)
# Long enough for the service itself to give a silent link up, and to see it come back.
LIFE_SECONDS_WITH_HOSTS = (0.5, 40)
# A delivery is over in a moment, so half the kills wait for a message and come this soon after it.
AIMED_SECONDS = (0, 0.15)
UPSET_SECONDS = (0.1, 1.2)
# The last is longer than the service waits for an answer to a message.
HANG_SECONDS = (0.5, 1, 2, 4, 16)
_METHODS = ("getUpdates", "sendMessage", "sendMessage", "setMessageReaction", "editMessageText", "*")


class Saboteur:
    def __init__(self, rig, chance):
        self._rig = rig
        self._chance = chance
        self._faults = []
        self._life = LIFE_SECONDS_WITH_HOSTS if rig.hosts else LIFE_SECONDS
        self._kill_at = self._after(self._life)
        self._is_aiming = True
        self._upset_at = 0
        self.kills = 0

    @property
    def strikes(self):
        struck = Counter()
        for name, fault in self._faults:
            struck[name] += fault.hits
        return dict(sorted(struck.items()))

    def message_sent(self):
        if self._is_aiming and time.monotonic() > self._kill_at and self._rig.has_polled:
            time.sleep(self._chance.uniform(*AIMED_SECONDS))
            self.kill()

    def act(self):
        if not self._is_aiming and time.monotonic() > self._kill_at:
            self.kill()
        if time.monotonic() > self._upset_at:
            self._upset()

    def kill(self):
        assert self._rig.service.poll() is None, f"The service exited by itself:\n{self._rig.log}"
        self._rig.crash()
        self.kills += 1
        self._rig.start(wait=False)
        self._kill_at, self._is_aiming = self._after(self._life), not self._is_aiming

    def relent(self):
        for _, fault in self._faults:
            fault.cancel()

    def _upset(self):
        telegram, chance = self._rig.telegram, self._chance
        method, seconds = chance.choice(_METHODS), chance.choice(HANG_SECONDS)
        ways = {
            "429": lambda: telegram.fail_next(method, 429, "Too Many Requests: retry after 1", retry_after=1),
            "5xx": lambda: telegram.fail_next(method, chance.choice((500, 502, 503, 504)), "Bad Gateway"),
            "409": lambda: telegram.fail_next("getUpdates", 409, CONFLICT),
            "hang before the effect": lambda: telegram.hang_next(method, seconds),
            "hang after the effect": lambda: telegram.hang_next(method, seconds, after_effect=True),
            "drop before the effect": lambda: telegram.drop_next(method),
            "drop after the effect": lambda: telegram.drop_next(method, after_effect=True),
        }
        name = chance.choice(list(ways))
        self._faults.append((name, ways[name]()))
        self._upset_at = self._after(UPSET_SECONDS)

    def _after(self, bounds):
        return time.monotonic() + self._chance.uniform(*bounds)
