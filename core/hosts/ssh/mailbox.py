"""A mailbox on a host. Its rings are sent to us as they come, and it listens again on each new link."""

import asyncio
import contextlib
import re
from collections.abc import Awaitable, Callable, Collection
from pathlib import Path

from core.errors import OutOfReach
from core.files import as_bytes
from core.hosts.mailbox import CALL_BYTES_AT_A_TIME, CALLS_AT_A_TIME, HookCall
from core.hosts.ssh import transfers
from core.hosts.ssh.files import change, replacing
from core.hosts.ssh.link import LONGEST_ANSWER, Link, read_time
from core.hosts.ssh.shell import place, quote

_MORE = 3
_NAME = re.compile(rb"[A-Za-z0-9_+-][A-Za-z0-9._+-]{0,254}")


class SshMailbox:
    def __init__(self, root: Path, link: Callable[[], Awaitable[Link]], listening: set["SshMailbox"]) -> None:
        self.root = root
        self._link = link
        self._listening = listening
        self._on_ring: Callable[[str], None] | None = None
        self._listener: tuple[Link, int] | None = None

    async def listen(self, on_ring: Callable[[str], None]) -> None:
        """Even if this raises `OutOfReach`, it listens once the host is back, and rings for the calls that wait."""
        self._on_ring = on_ring
        link = None
        try:
            link = await self._link()
        finally:
            self._listening.add(self)
        await self.listen_over(link)

    async def listen_over(self, link: Link) -> None:
        self._stop()
        if self._on_ring:
            self._listener = link, (number := link.number())
            link.streams[number] = lambda tag: asyncio.get_running_loop().call_soon(self._ring, tag)
            await change(link, self.root, f"listen {place(self.root)} {number}")

    def close(self) -> None:
        self._listening.discard(self)
        self._on_ring = None
        self._stop()

    async def calls(self, tag: str, done: Collection[str]) -> tuple[list[HookCall], bool]:
        link = await self._link()
        limits = f"{CALLS_AT_A_TIME} {CALL_BYTES_AT_A_TIME} {LONGEST_ANSWER // 2}"
        answer = await link.ask(f"{self._forgetting(tag, done)}show_calls {place(self.root / tag / 'spool')} {limits}")
        calls, lead = [], link.persons_lead
        with link.reading():
            for shown in answer.body.split(link.divider.encode())[1:]:
                heading, text = shown.split(b"\n", 1)
                name, stamp = heading.split()
                if not _NAME.fullmatch(name):
                    raise ValueError
                at = read_time(stamp) - link.clock_offset
                calls.append(HookCall(name.decode(), at, text.decode(errors="replace"), stamp.decode(), lead))
        calls = [call for call in calls if call.identity not in done]
        return sorted(calls, key=_order), answer.status == _MORE and bool(calls)

    async def forget(self, tag: str, identities: Collection[str]) -> None:
        link = await self._link()
        if identities:
            await link.ask(self._forgetting(tag, identities))

    async def is_waiting(self, tag: str, name: str) -> bool:
        # The hook reads on to the end of the line.
        return (await (await self._link()).ask(f"knock {place(self.root / tag / 'gates' / name)} .")).status == 0

    async def release(self, tag: str, name: str, output: str | None) -> None:
        link, gate = await self._link(), self.root / tag / "gates" / name
        async with transfers.source(link, as_bytes(output or "")) as source:
            decide = f"{replacing(gate.with_name(f'{name}.decision'), 0o600)} {source} || exit 1"
            steps = [f"knock {place(gate)} . || exit 0", decide] if output is not None else []
            await change(link, gate, "\n".join([*steps, f"knock {place(gate)} '\\n'; true"]))

    def _forgetting(self, tag: str, identities: Collection[str]) -> str:
        """It needs no deadline: a call that is done stays done."""
        calls = (identity.rpartition(" ") for identity in identities)
        return "".join(f"forget_call {place(self.root / tag / 'spool' / name)} {quote(at)}\n" for name, _, at in calls)

    def _ring(self, tag: bytes) -> None:
        if self._on_ring and tag.isalnum() and len(tag) < 256:
            self._on_ring(tag.decode())

    def _stop(self) -> None:
        if self._listener:
            (link, number), self._listener = self._listener, None
            with contextlib.suppress(OutOfReach):
                link.send(f"stop_listeners {number}")


def _order(call: HookCall) -> tuple[int, int, int, str]:
    """Where times are in whole seconds, the hooks' own process ids are the best guide within one."""
    seconds, _, fraction = call.stamp.partition(".")
    hook = call.name.rpartition(".")[2].rstrip("+")
    return int(seconds), int(fraction.ljust(9, "0")), int(hook) if hook.isdecimal() else 2**32, call.name
