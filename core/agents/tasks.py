"""What each agent is on: a short title, from the last prompt that gave it a task."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

from core import events
from core.agents.agent import Agent
from core.agents.roster import Roster
from core.agents.turns import Turns
from core.origins import CARRY_ON
from core.store import EventLog

Retitle = Callable[[str, str], str]
"""From the title so far and a prompt, the title from then on. That takes English, which core does not know."""
_PROMPTS_READ = 20


@dataclass(frozen=True)
class Tasks:
    event_log: EventLog
    roster: Roster
    turns: Turns
    retitle: Retitle

    def prompted(self, agent: Agent, prompt: str) -> None:
        """A plan names its workers' tasks itself."""
        agent = self.roster.get(agent.id)
        if not agent.profile.managed and (agent.origin != CARRY_ON or agent.at_desk):
            self.set(agent, self.retitle(agent.task or "", prompt))

    def set(self, agent: Agent, title: str) -> None:
        if title != (self.roster.get(agent.id).task or ""):
            self.roster.note(agent, task=title)
            self.event_log.record(events.AgentRetitled(agent_id=agent.id))

    def fill_in(self) -> None:
        """For agents that were stored before titles were."""
        for agent in (*self.roster.live(), *self.roster.resumable()):
            if agent.task is None:
                self.roster.note(agent, task=reduce(self.retitle, self.turns.last_prompts(agent, _PROMPTS_READ), ""))
