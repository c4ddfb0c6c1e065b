"""Requests to one long-lived `sh` on a host, and its answers. `serve.sh` is the other end.

Requests are sent without waiting for earlier answers, so those made together share a round trip. Once a link is lost it
stays lost.
"""

import asyncio
import contextlib
import itertools
import math
import os
import re
import secrets
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any, Literal

from core.errors import OutOfReach
from core.hosts.environment import login_environment
from core.hosts.ssh.connection import Connection, Route
from core.hosts.ssh.failures import Refusal
from core.hosts.ssh.shell import exporting, quote

# A request that changes something is started within this time of being sent, or never.
FRESH_SECONDS = 5
SILENT_SECONDS = 8
MOST_AT_ONCE = 1_000_000
LONGEST_ANSWER = 64_000_000
LONGEST_GREETING = 2_000_000
_OPENING_SECONDS = 40
_PING_SECONDS = 2
_ANSWER_SECONDS = 300
# A server allows ten sessions on a connection.
_SESSIONS_AT_A_TIME = 4
_GREETING = re.compile(
    rb"((?:/var)?/tmp/crewcall-link\.\w{10})\n(\d{1,10})\n([0-7]{1,4})\n([1-9]\d{0,6})\n([ -~]{0,200})\n([^\0]*)\0"
)
_TRAILER = re.compile(rb" (\d{1,12}) (\d{1,3})")

Manner = Literal["at_once", "aside", "job"]


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes


LATE = Answer(199, b"")


@dataclass(frozen=True)
class _Waiting:
    answer: asyncio.Future[Answer]
    fresh_until: float
    """By the loop's clock. Zero if it only looks."""


class Link:
    def __init__(self, route: Route, on_lost: Callable[[OutOfReach], None]) -> None:
        self.name = route.name
        self.clock_offset = -math.inf
        self.persons_lead = 0
        """How far the clock of the person's programs is ahead of the host's own, as under libfaketime."""
        self._on_lost = on_lost
        self.lost: asyncio.Future[OutOfReach] = asyncio.get_running_loop().create_future()
        self.divider = secrets.token_hex(12)
        """Between the parts of an answer."""
        self.streams: dict[int, Callable[[bytes], object]] = {}
        """For the numbers that are answered again and again."""
        self.litter: list[int] = []
        """The numbers whose files can go."""
        self._connection = Connection(route)
        self._stack = contextlib.AsyncExitStack()
        self._mark = secrets.token_hex(12)
        self._numbers = itertools.count(1)
        self._waiting: dict[int, _Waiting] = {}
        self._received = bytearray()
        self._silent_seconds, self._heard_at = 0, 0.0
        self._sessions = 0
        self._session_slots = asyncio.Semaphore(_SESSIONS_AT_A_TIME)
        self._forwarded: dict[str, Path] = {}
        self._forwarding = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()

    async def open(self, earlier: "Link | None") -> None:
        """Once this returns, no request of the earlier link's can act."""
        self._stack.push_async_callback(self._connection.close)
        try:
            async with asyncio.timeout(_OPENING_SECONDS):
                await self._connection.open()
                shell = await self._stack.enter_async_context(self._connection.session("exec /bin/sh"))
                assert shell.stdin and shell.stdout
                self._requests, self._answers = shell.stdin, shell.stdout
                await self._greet()
                self._write(
                    f"mark={self._mark} divider={self.divider} own={self.folder} most_at_once={MOST_AT_ONCE}\n"
                    f"boot={quote(self.boot)}\n"
                    f"as_the_person() {{ unset PATH LC_ALL TZ OLDPWD; {exporting(self.environment)}}}\n"
                    f"{_script('serve.sh')}{_script('tools.sh')}"
                )
                self._start(self._take_answers())
                if earlier and earlier.boot == self.boot:
                    await self.ask(f"retire {earlier.folder}")
                elif earlier:
                    await self.ask(f"[ -O {earlier.folder} ] && rm -rf {earlier.folder}")
                # Before the ping, which would say little about the clock if it waited for the scripts to be read.
                await self._find_lead()
                await self._ping()
        except TimeoutError:
            raise self._silence() from None
        self.send("sweep", "aside")
        self._start(self._keep_pinging())
        self._start(self._notice_silence())

    async def close(self) -> None:
        self.drop(OutOfReach(self.name, f"The link to {self.name} has been closed."))
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._stack.aclose()

    def drop(self, why: OutOfReach) -> None:
        if self.lost.done():
            return
        self.lost.set_result(why)
        loop = asyncio.get_running_loop()
        for waiting in self._waiting.values():
            # A network that has gone silent may still deliver the request, so its sender is told once it cannot act.
            when = waiting.fresh_until if loop.time() - self._heard_at > FRESH_SECONDS else 0
            loop.call_at(when, _fail, waiting.answer, self._error(may_have_acted=True))
        self._waiting.clear()
        self._on_lost(why)

    def number(self) -> int:
        return next(self._numbers)

    async def ask(self, script: str, manner: Manner = "at_once", *, acts: bool = False) -> Answer:
        """If it `acts`, it has a deadline."""
        return await self.begin(script, manner, acts=acts)

    def begin(
        self,
        script: str,
        manner: Manner,
        *,
        acts: bool,
        number: int = 0,
        options: str = "",
        seconds: float | None = _ANSWER_SECONDS,
        unwanted: asyncio.Event | None = None,
    ) -> asyncio.Task[Answer]:
        """Sends it now. If it came too late it has done nothing, and is sent again unless it is unwanted by then."""

        async def see_through(sent: asyncio.Future[Answer]) -> Answer:
            for tries_left in (2, 1, 0):
                answer = await self._await(sent, seconds)
                # A job's program may have that status itself, but its answer is never empty.
                if not (acts and answer == LATE):
                    return answer
                try:
                    await self._ping()
                except OutOfReach:
                    raise self._error() from None
                if unwanted and unwanted.is_set():
                    return answer
                if tries_left:
                    sent = self.send(script, manner, acts=acts, number=number, options=options)
            self.drop(OutOfReach(self.name, f"{self.name} is too slow to use.", "Check its load, and your network."))
            raise self._error()

        task = asyncio.create_task(see_through(self.send(script, manner, acts=acts, number=number, options=options)))
        task.add_done_callback(_need_not_be_awaited)
        return task

    def send(
        self, script: str, manner: Manner = "at_once", *, acts: bool = False, number: int = 0, options: str = ""
    ) -> asyncio.Future[Answer]:
        self.check()
        loop, number = asyncio.get_running_loop(), number or self.number()
        deadline = int(time.time() + self.clock_offset + FRESH_SECONDS) if acts else 0
        # sh does nothing with a group until it has read the whole of it.
        self._write(f"{{ request() {{ {script}\n}}; {manner} {number} {deadline} {options}; }}\n")
        waiting = self._waiting[number] = _Waiting(loop.create_future(), loop.time() + FRESH_SECONDS if acts else 0)
        waiting.answer.add_done_callback(_need_not_be_awaited)
        return waiting.answer

    def check(self, *, may_have_acted: bool = False) -> None:
        if self.lost.done():
            raise self._error(may_have_acted=may_have_acted)

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        """An answer that cannot be read is not believed, and neither is the rest."""
        try:
            yield
        except (ValueError, IndexError, OverflowError):
            cure = "Check that nothing in your start-up files there goes on printing, or replaces sh."
            self.drop(Refusal(self.name, f"{self.name} sent an answer that I cannot read.", cure))
            raise self._error(may_have_acted=True) from None

    @contextlib.asynccontextmanager
    async def session(self, command: str, seconds: float) -> AsyncIterator[asyncio.subprocess.Process]:
        """Another on the same connection. The link is lost if it takes longer."""
        async with self._session_slots:
            self.check()
            self._sessions += 1
            try:
                async with asyncio.timeout(seconds), self._connection.session(command) as session:
                    yield session
            except TimeoutError:
                self.drop(self._silence())
                raise self._error() from None
            finally:
                self._sessions -= 1

    async def forward(self, socket: str) -> Path:
        """A socket here that leads to the one there, which is given as a quoted word."""
        async with self._forwarding:
            if socket not in self._forwarded:
                alias = f"{self.folder}/s{self.number()}"
                await self.ask(f"ln -s {socket} {alias}")
                if (local := await self._connection.forward(alias)) is None:
                    self.check()
                    raise ConnectionRefusedError(f"ssh would not forward a socket of {self.name}'s.")
                self._forwarded[socket] = local
            return self._forwarded[socket]

    async def _greet(self) -> None:
        self._write(f"{{ mark={quote(self._mark)}\n{_script('greet.sh')}}}\n")
        with self.reading():
            await self._until(self._mark, LONGEST_GREETING)
            greeting = await self._until(self._mark, LONGEST_GREETING)
            if (facts := _GREETING.match(greeting)) is None:
                raise ValueError
            self.folder, self.boot = facts[1].decode(), facts[5].decode()
            self.user_id, self.umask, self.ticks_a_second = int(facts[2]), int(facts[3], 8), int(facts[4])
            pairs = (os.fsdecode(pair).partition("=") for pair in greeting[facts.end() :].split(b"\0"))
            there = {name: value for name, _, value in pairs if name}
            # Without it, this machine's would be taken.
            if not there.get("HOME"):
                raise ValueError
            self.environment = login_environment(there, os.fsdecode(facts[6]))

    async def _take_answers(self) -> None:
        with self.reading():
            while True:
                body = await self._until(self._mark, LONGEST_ANSWER)
                if (trailer := _TRAILER.fullmatch(await self._until("\n", 100))) is None:
                    raise ValueError
                if stream := self.streams.get(number := int(trailer[1])):
                    stream(body)
                elif (waiting := self._waiting.pop(number, None)) is None:
                    raise ValueError
                elif not waiting.answer.done():
                    waiting.answer.set_result(Answer(int(trailer[2]), body))

    async def _until(self, end: str, limit: int) -> bytes:
        searched = 0
        while (found := self._received.find(end.encode(), searched)) < 0:
            if len(self._received) > limit:
                raise ValueError
            searched = max(len(self._received) - len(end), 0)
            if not (more := await self._answers.read(2**20)):
                self.drop(await self._connection.failure(was_open=bool(self._tasks)))
                raise self._error()
            self._received += more
            self._silent_seconds, self._heard_at = 0, asyncio.get_running_loop().time()
        before = bytes(self._received[:found])
        del self._received[: found + len(end)]
        return before

    async def _await(self, answer: asyncio.Future[Answer], seconds: float | None) -> Answer:
        if seconds is None:
            return await answer
        timer = asyncio.get_running_loop().call_later(seconds, lambda: self.drop(self._silence()))
        try:
            return await answer
        finally:
            timer.cancel()

    async def _ping(self) -> None:
        litter, self.litter = "".join(f' "$own"/{number}.*' for number in self.litter[:500]), self.litter[500:]
        sent = time.time()
        # Programs' output would be lost in a full folder. The next link takes another.
        answer = self.send('printf %16000s "" >"$own/pinged" && is_live "$own" && clock')
        if litter:
            self.send(f"rm -f{litter}", "aside")
        told = await answer
        if told.status:
            self.drop(OutOfReach(self.name, f"{self.name} has ended the link.", "Check that its /tmp has room."))
            raise self._error()
        with self.reading():
            theirs = read_time(told.body)
        # Its clock was read between our two readings, and may tell only whole seconds.
        least, most = theirs - time.time(), theirs - sent + (1 if theirs.is_integer() else 0.01)
        if not least <= self.clock_offset <= most:
            self.clock_offset = least

    async def _find_lead(self) -> None:
        told = await self.ask("both_clocks")
        with self.reading():
            before, theirs, after = map(read_time, told.body.split())
        if not before - 2 < theirs < after + 2:
            self.persons_lead = round(theirs - (before + after) / 2)

    async def _keep_pinging(self) -> None:
        while True:
            await self._ping()
            await asyncio.sleep(_PING_SECONDS)

    async def _notice_silence(self) -> None:
        # Seconds are counted, so that a time in which we were not listening is not held against the host.
        while self._silent_seconds < SILENT_SECONDS:
            await asyncio.sleep(1)
            # On a slow network a ping waits behind a transfer. ssh's own check still holds.
            self._silent_seconds = 0 if self._sessions else self._silent_seconds + 1
        self.drop(self._silence())

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        async def until_lost() -> None:
            with contextlib.suppress(OutOfReach):
                await work

        self._tasks.add(task := asyncio.create_task(until_lost()))
        task.add_done_callback(lambda _: work.close())

    def _write(self, script: str) -> None:
        encoded = os.fsencode(script)
        if not self._requests.is_closing():
            self._requests.write(encoded)

    def _silence(self) -> OutOfReach:
        return OutOfReach(self.name, f"{self.name} is not answering.", "Check that it is on, and your network or VPN.")

    def _error(self, *, may_have_acted: bool = False) -> OutOfReach:
        why = self.lost.result()
        return type(why)(self.name, why.cause, why.cure, may_have_acted=may_have_acted)


def read_time(text: bytes) -> float:
    if not re.fullmatch(rb"-?\d{1,11}(\.\d{1,9})?", text := text.strip()):
        raise ValueError
    return float(text)


def _need_not_be_awaited(done: asyncio.Future[Answer]) -> None:
    if not done.cancelled():
        done.exception()


def _fail(answer: asyncio.Future[Answer], error: OutOfReach) -> None:
    if not answer.done():
        answer.set_exception(error)


def _script(name: str) -> str:
    return (resources.files(__package__) / name).read_text("utf-8")
