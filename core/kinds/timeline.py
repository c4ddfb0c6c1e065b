"""Puts an agent's hook calls and the lines of its transcript in the order in which they happened."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from core.hosts.mailbox import HookCall


class Timed(Protocol):
    @property
    def at(self) -> float: ...


T = TypeVar("T", bound=Timed)


def in_order(
    lines: Sequence[bytes],
    read_line: Callable[[bytes], list[T]],
    has_more_lines: bool,
    calls: Sequence[HookCall],
    has_more_calls: bool,
) -> list[HookCall | tuple[int, list[T]]]:
    """Hook calls, and each line's size and content. They stop where one of the two was cut short."""
    latest = 0.0
    written: list[tuple[float, HookCall | tuple[int, list[T]]]] = []
    for line in lines:
        found = read_line(line)
        latest = max([latest, *(one.at for one in found)])
        written.append((latest, (len(line), found)))
    called = [(call.at, call) for call in calls]
    cuts = [steps[-1][0] for steps, is_cut in ((written, has_more_lines), (called, has_more_calls)) if is_cut]
    merged = sorted([*written, *called], key=lambda step: step[0])
    return [step for at, step in merged if at <= min(cuts, default=at)]
