"""Cuts, freezes and strands the links to hosts, at moments drawn from the seed."""

import time
from collections import Counter

from tests.rig.faults.saboteur import AIMED_SECONDS

UP_SECONDS = (1, 8)
# The last is longer than the service waits for a silent host.
DOWN_SECONDS = (0.2, 0.5, 1, 2, 4, 12)


class LineCutter:
    def __init__(self, hosts, chance):
        """`hosts` are by their agents' names."""
        self._hosts = hosts
        self._chance = chance
        self._break_at = {agent: time.monotonic() + chance.uniform(0, UP_SECONDS[1] / 2) for agent in hosts}
        self._mend_at = {}
        self._aiming_at = set(hosts)
        self.strikes = Counter()

    def message_sent(self, agent):
        if agent in self._aiming_at and self._is_due(agent):
            time.sleep(self._chance.uniform(*AIMED_SECONDS))
            self._break(agent)

    def act(self):
        for agent, host in self._hosts.items():
            if agent not in self._aiming_at and self._is_due(agent):
                self._break(agent)
            elif agent in self._mend_at and time.monotonic() > self._mend_at[agent]:
                host.link.mend()
                del self._mend_at[agent]
                self._break_at[agent] = time.monotonic() + self._chance.uniform(*UP_SECONDS)

    def relent(self):
        for host in self._hosts.values():
            host.link.mend()

    def _is_due(self, agent):
        return agent not in self._mend_at and time.monotonic() > self._break_at[agent]

    def _break(self, agent):
        way = self._chance.choice(("cut", "cut", "freeze", "freeze", "strand"))
        getattr(self._hosts[agent].link, way)()
        self.strikes[way] += 1
        self._aiming_at ^= {agent}
        self._mend_at[agent] = time.monotonic() + self._chance.choice(DOWN_SECONDS)
