"""An agent's or a plan's work, in words."""

from bridge.wording.phrases import aloud, count, listed
from core.work import Standing, Work


def owner(work: Work) -> str:
    """ "Betty", or "the zephyr plan"."""
    return work.agent.name if work.agent else f"the {aloud(work.project.name)} plan"


def work_line(work: Work) -> str:
    where = f" ({work.project.name})" if work.agent else ""
    return owner(work) + where + (f", “{work.title}”" if work.title else "")


def waiting(standing: Standing) -> str:
    commits, files = standing.commits, len(standing.uncommitted)
    return listed(
        [count(number, noun) for number, noun in ((commits, "commit"), (files, "uncommitted file")) if number]
    )
