"""What a plan file says whatever its format, and what the reader of each format gives back."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from core.errors import CrewError

MAX_BYTES = 10_000_000
MAX_MARKDOWN_LINES = 100_000
MAX_TASKS = 5_000
MAX_LINKS = 1_000_000
LINE_BREAK = re.compile("\r{0,2}\n|[\r\x85\u2028\u2029]")


class PlanUnreadable(CrewError):
    pass


class Format(StrEnum):
    SPEC_KIT = "spec-kit"
    KIRO = "kiro"
    OPENSPEC = "openspec"
    TASK_MASTER = "task-master"
    COORDINATOR = "coordinator"
    SUPERPOWERS = "superpowers"
    PLAIN = "plain"


@dataclass(frozen=True)
class PlanTask:
    key: str
    id: str
    title: str
    details: str = ""
    depends_on: tuple[str, ...] = ()
    done: bool = False
    priority: int = 0
    role: str | None = None
    line: int = 0
    kind: str | None = None


@dataclass(frozen=True)
class PlanFile:
    format: Format
    title: str
    context: str
    tasks: tuple[PlanTask, ...]
    capacity: int | None = None
    warnings: tuple[str, ...] = ()
    kind: str | None = None
    """For the tasks that name no worker."""


@dataclass(frozen=True)
class ToolState:
    """What the tool that wrote a plan keeps beside it: which list is current, and which tasks are done."""

    tag: str | None = None
    """Task Master's current one, unless that is `master`."""
    done: frozenset[str] = frozenset()
    """Ids in lower case."""
    reads_headings: bool = True
    """False for a run that began when a plan's tasks could only be its boxes."""


NO_STATE = ToolState()


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Reading(NamedTuple):
    plan: PlanFile
    edits_to_tick: Callable[[str], list[Edit]]


class Warnings:
    """Each is about one line of the file."""

    def __init__(self) -> None:
        self._by_line: dict[int, list[str]] = {}

    def add(self, line: int, predicate: str) -> None:
        self._by_line.setdefault(line, []).append(f"Line {line} {predicate}")

    def mentions(self, line: int) -> bool:
        return line in self._by_line

    def in_order(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(warning for line in sorted(self._by_line) for warning in self._by_line[line]))


def quoted(text: str) -> str:
    text = " ".join(text[:200].split())
    return f'"{text}"' if len(text) <= 60 else f'"{text[:59]}…"'


def line_at(text: str, offset: int) -> int:
    return 1 + len(LINE_BREAK.findall(text, 0, offset))


def require_size(size: int) -> None:
    if size > MAX_BYTES:
        raise PlanUnreadable(f"The plan is over the limit of {MAX_BYTES // 10**6} megabytes.", "Split it up.")
