"""Reads an agent's new hook calls and transcript lines, and takes them in the order in which they happened."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from core.hosts import Host
from core.hosts.mailbox import HookCall, Mailbox
from core.kinds.clocks import on_hosts_clock
from core.kinds.kind import Session

# Each batch is committed on the event loop.
BYTES_AT_A_TIME = 250_000


class Timed(Protocol):
    @property
    def at(self) -> float: ...


T = TypeVar("T", bound=Timed)


class Position(Protocol):
    """The part of a kind's cursor that says how far it has read."""

    offset: int
    calls: list[str]


@dataclass(frozen=True)
class Unread:
    lines: Sequence[bytes]
    calls: Sequence[HookCall]
    has_more_lines: bool = False
    has_more_calls: bool = False

    @property
    def size(self) -> int:
        return sum(map(len, self.lines)) + sum(len(call.text) for call in self.calls)


async def read_on(host: Host, mailbox: Mailbox, session: Session, position: Position) -> Unread:
    """The lines first, so that the hook calls which led to them are here too. A transcript that shrank is read anew."""
    size = await host.size(session.transcript) if session.transcript else 0
    if size and position.offset > size:
        position.offset = 0
    transcript = session.transcript if size > position.offset else None
    lines, has_more = await host.read_lines(transcript, position.offset, BYTES_AT_A_TIME) if transcript else ([], False)
    calls, has_more_calls = await mailbox.calls(session.tag, position.calls)
    return Unread(lines, calls, has_more, has_more_calls)


def take_in_order(
    unread: Unread,
    position: Position,
    read_line: Callable[[bytes], list[T]],
    take_line: Callable[[T], None],
    take_call: Callable[[HookCall], None],
    conversation: Callable[[], object],
) -> bool:
    """Moves the position past what it takes, and stops if the conversation changes. Returns whether more is left."""
    began_in = conversation()
    for step in _in_order(unread, read_line):
        if isinstance(step, HookCall):
            position.calls.append(step.identity)
            take_call(step)
        else:
            position.offset += step[0]
            for found in step[1]:
                take_line(found)
        if conversation() != began_in:
            # The lines that are left belong to the old file.
            return True
    return unread.has_more_lines or unread.has_more_calls


def _in_order(unread: Unread, read_line: Callable[[bytes], list[T]]) -> list[HookCall | tuple[int, list[T]]]:
    """Hook calls, and each line's size and content. They stop where one of the two was cut short."""
    latest = 0.0
    written: list[tuple[float, HookCall | tuple[int, list[T]]]] = []
    for line in unread.lines:
        found = read_line(line)
        latest = max([latest, *(one.at for one in found)])
        written.append((latest, (len(line), found)))
    called = [(call.at, call) for call in on_hosts_clock(unread.calls)]
    sources = ((written, unread.has_more_lines), (called, unread.has_more_calls))
    cuts = [steps[-1][0] for steps, is_cut in sources if is_cut]
    merged = sorted([*written, *called], key=lambda step: step[0])
    return [step for at, step in merged if at <= min(cuts, default=at)]
