"""An agent's or a plan's work, in words."""

import time
from collections.abc import Sequence
from zoneinfo import ZoneInfo

from bridge.wording.phrases import aloud, capitalised, clipped, count, listed, some_of, spoken_time
from core.hosts import LOCAL
from core.text import printable
from core.work import Standing, Work


def owner(work: Work) -> str:
    """As in "Betty", or "the zephyr plan on build"."""
    return work.agent.name if work.agent else f"the {aloud(work.project.name)} plan{_elsewhere(work)}"


def _elsewhere(work: Work) -> str:
    return "" if work.project.host == LOCAL else f" on {work.project.host}"


def work_line(work: Work) -> str:
    where = f" ({work.project.name}{_elsewhere(work)})" if work.agent else ""
    return owner(work) + where + (f", “{work.title}”" if work.title else "")


def waiting(standing: Standing) -> str:
    commits, files = standing.commits, len(standing.uncommitted)
    return listed(
        [count(number, noun) for number, noun in ((commits, "commit"), (files, "uncommitted file")) if number]
    )


def unlanded_line(work: Work, standing: Standing, zone: ZoneInfo) -> str:
    where = f" on {work.branch}" if work.branch else ""
    ended = (
        f"; ended {spoken_time(work.agent.since, time.time(), zone)}" if work.agent and not work.agent.is_live else ""
    )
    return f"{capitalised(work_line(work))}: {waiting(standing)}{where}{ended}"


def not_merged(works: list[Work]) -> str:
    whose = listed([owner(work) for work in works]) if len(works) <= 4 else f"{len(works)} agents and plans"
    return f"Not merged yet: the work of {whose}."


def not_asked(hosts: Sequence[str]) -> str:
    """For a list over all hosts. Empty if none is missing from it."""
    if not hosts:
        return ""
    return f"That leaves out {some_of(list(hosts), 'host')}, which {'are' if hosts[1:] else 'is'} out of reach."


def file_name(path: str) -> str:
    return clipped(printable(path.rstrip("/").rpartition("/")[2]), 4, 60)
