"""Which host new work goes to, where a project of one name is on several. A host that was named is never replaced."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from core.agents.agent import Profile, State
from core.agents.agents import Agents
from core.errors import CrewError, GlmStaysHere, HostOutOfReach, NoHostFits, ToolUnusable, UnknownProject
from core.machines import Machine, Machines
from core.machines.links import Links
from core.projects import Project, Projects

FIRST_TRY_SECONDS = 5


@dataclass
class Placement:
    machines: Machines
    links: Links
    projects: Projects
    agents: Agents

    def for_agent(self, name: str, host: str | None, profile: Profile) -> Project:
        """On the host that is named, or else on the least busy one that can run it. It does no I/O."""
        checkouts = self.checkouts(name, host)
        if len(checkouts) == 1:
            self.require_place(checkouts[0], profile)
            return checkouts[0]
        obstacles = []
        for project in self.least_busy_first(checkouts):
            try:
                self.require_place(project, profile)
                self._require_kind(project, profile)
                return project
            except CrewError as obstacle:
                obstacles.append(obstacle)
        raise _none_fits(f"No host with {checkouts[0].name} can start that agent now.", obstacles)

    def for_work(self, name: str, host: str | None, usual: str | None = None) -> Project:
        """For what needs only the files. `usual` is the host that the person most likely has in mind."""
        checkouts = self.checkouts(name, host)
        if meant := [one for one in checkouts if one.host == usual or len(checkouts) == 1]:
            self.require_reach(meant[0].host)
            return meant[0]
        return self.usable(checkouts)[0]

    def usable(self, checkouts: Sequence[Project]) -> list[Project]:
        """Those that are in reach and still there, in their order. Raises a refusal if none is."""
        usable, obstacles = [], []
        for project in checkouts:
            try:
                self.require_reach(project.host)
                project.require_folder()
                usable.append(project)
            except CrewError as obstacle:
                obstacles.append(obstacle)
        if not usable:
            raise _none_fits(f"I can't get at {checkouts[0].name} on any host.", obstacles)
        return usable

    def checkouts(self, name: str, host: str | None = None) -> list[Project]:
        """The projects of this name, or the one on this host. Never empty."""
        everywhere = self.projects.all_named(name)
        if host is None:
            return everywhere
        host = self.machines.listed(host).name
        if not (there := [project for project in everywhere if project.host == host]):
            name, others = everywhere[0].name, ", ".join(project.host for project in everywhere)
            add = f"If {host} has it too, add it with /addproject {host}:PATH."
            raise UnknownProject(f"{name} is not on {host}.", f"It is on {others}. {add}")
        return there

    def least_busy_first(self, checkouts: Sequence[Project]) -> list[Project]:
        """By live agents, then by those at work. This machine wins a tie."""
        live = self.agents.roster.live()

        def load(project: Project) -> tuple[bool, int, int]:
            there = [agent for agent in live if agent.host == project.host]
            at_work = sum(agent.state is State.WORKING for agent in there)
            return not self.machines.of(project).is_ready, len(there), at_work

        return sorted(checkouts, key=load)

    def is_undecided(self, name: str, host: str | None) -> bool:
        """A host that could be chosen is being tried for the first time, so its answer is worth a moment."""
        return any(
            self._is_being_tried(self.machines.of(project))
            for project in self.projects.matching(name)
            if host in (None, project.host)
        )

    def require_place(self, project: Project, profile: Profile) -> None:
        machine = self.machines.of(project)
        if profile.glm and not machine.is_local:
            raise GlmStaysHere(machine.name)
        self.require_reach(machine.name)
        project.require_folder()
        self.agents.require_room(machine)

    def require_reach(self, host: str) -> None:
        self.machines.listed(host)
        if outage := self.links.outage(host):
            self.links.try_soon(host)
            raise HostOutOfReach(f"{host} is out of reach.", f"{outage.cause} {outage.cure}".strip())

    def _is_being_tried(self, machine: Machine) -> bool:
        is_new = time.monotonic() - machine.made_at < FIRST_TRY_SECONDS
        return is_new and not machine.is_ready and self.links.outage(machine.name) is None

    def _require_kind(self, project: Project, profile: Profile) -> None:
        """Only for a choice. Where there is none, the kind itself says what is missing, as it starts."""
        machine, kind = self.machines.of(project), self.agents.kind_for(project, profile)
        if machine.is_ready and kind not in machine.kinds.installed:
            raise ToolUnusable(f"{kind.title} is not installed on {machine.name}.", "`crewcall doctor` has the cure.")


def _none_fits(cause: str, obstacles: Sequence[CrewError]) -> CrewError:
    distinct = {str(obstacle): obstacle for obstacle in obstacles}
    return obstacles[0] if len(distinct) == 1 else NoHostFits(cause, "\n".join(distinct))
