"""Notes what an agent's own subagents, teammates and tasks finish, in their project's team status."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from core import events
from core.agents import Agents
from core.events import Event
from core.lifecycle.state import iso_time
from core.projects import Projects
from core.store import Store
from core.teammates.publishing import Publisher

ReadNews = Callable[[str, Mapping[str, Any]], tuple[dict[str, Any], str, str] | None]


class TeamHooks:
    def __init__(
        self, store: Store, publisher: Publisher, agents: Agents, projects: Projects, read_news: ReadNews
    ) -> None:
        self._read_news = read_news
        self._store = store
        self._publisher = publisher
        self._agents = agents
        self._projects = projects

    def on_event(self, event: Event) -> None:
        if not isinstance(event, events.TeamNewsHeard):
            return
        if (news := self._read_news(event.name, event.payload)) is None:
            return
        entry, log_name, line = news
        project = self._projects.get(self._agents.roster.get(event.agent_id).project_id)
        entry["timestamp"] = iso_time(event.at)
        self._store.insert("hooked_tasks", project_id=project.id, entry=json.dumps(entry))
        self._store.after_commit(lambda: self._publisher.publish_hook(project, log_name, line))
