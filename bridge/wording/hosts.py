"""Where something is, in words. With one host, it goes without saying."""

from bridge.wording.phrases import aloud
from core.crew import Crew
from core.projects import Project


def on_host(crew: Crew, host: str) -> str:
    """Such as " on build"."""
    return f" on {host}" if crew.machines.are_several or host != crew.machines.local.name else ""


def with_host(crew: Crew, project: Project) -> str:
    """Such as "billing api on build"."""
    return aloud(project.name) + on_host(crew, project.host)
