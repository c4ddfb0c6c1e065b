"""Reads what `show_processes` in `tools.sh` prints."""

from core.hosts.host import Process
from core.hosts.ssh.files import read_path
from core.hosts.ssh.link import Link, read_time

_SECONDS_IN = (1, 60, 3600, 86400)


async def show_processes(link: Link, pids: str) -> list[Process]:
    """`pids` is shell text. Those that have ended are left out."""
    answer = await link.ask(f"show_processes {pids}", "aside")
    with link.reading():
        clock, *shown, _ = answer.body.split(link.divider.encode())
        now = read_time(clock) - link.clock_offset
        processes = []
        for one in shown:
            numbers, folder = one.split(b"\n", 1)
            pid, parent, state, *times = numbers.split()
            age = _elapsed(times[0]) if len(times) == 1 else read_time(times[0]) - int(times[1]) / link.ticks_a_second
            if state[:1] not in b"ZX":
                place = read_path(folder.removesuffix(b" (deleted)")) if folder.startswith(b"/") else None
                processes.append(
                    Process(int(pid), int(parent), now - age, state[:1] == b"T", state[:1] in b"RDU", place)
                )
        return sorted(processes, key=lambda process: process.pid)


def _elapsed(text: bytes) -> int:
    """From ps's [[DAYS-]HOURS:]MINUTES:SECONDS."""
    counts = reversed(text.replace(b"-", b":").split(b":"))
    return sum(int(count) * seconds for count, seconds in zip(counts, _SECONDS_IN, strict=False))
