"""Keeps the machine from falling asleep while there is work on it."""

import asyncio
import contextlib
import logging
import subprocess
from collections.abc import AsyncIterator

from core.background import Background
from core.crew import Crew
from core.hosts import Host

log = logging.getLogger(__name__)
_ASKING_SECONDS = 10
_GATHER_SECONDS = 0.5


async def _inhibitors(host: Host) -> AsyncIterator[list[str]]:
    """The best first. Each holds sleep off for as long as the command that is added to it runs."""
    if caffeinate := await host.which("caffeinate"):
        yield [caffeinate, "-i"]
    if inhibit := await host.which("systemd-inhibit"):
        # Outside a desktop log-in, polkit may grant only the second, which some desktops do not heed.
        for what in ("idle:sleep", "idle"):
            yield [inhibit, f"--what={what}", "--mode=block", "--who=crewcall", "--why=Agents are running"]


class Hold:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._holder: subprocess.Popen[bytes] | None = None

    @property
    def is_held(self) -> bool:
        return self._holder is not None and self._holder.poll() is None

    async def take(self) -> str | None:
        """Returns why it cannot."""
        refusal = "neither caffeinate nor systemd-inhibit is installed"
        async for words in _inhibitors(self._host):
            self.release()
            try:
                # cat ends with its input, so the hold cannot outlive this process, however that dies.
                self._holder = subprocess.Popen(
                    [*words, "/bin/cat"],
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    env=self._host.environment,
                    start_new_session=True,
                )
                said = await asyncio.wait_for(asyncio.to_thread(_echo, self._holder), _ASKING_SECONDS)
            except OSError as error:
                said = error.strerror or "no answer"
            if said == "held":
                return None
            refusal = f"{words[0]} refused: {said or 'it gave no reason'}"
        self.release()
        return refusal

    def release(self) -> None:
        if self._holder:
            holder, self._holder = self._holder, None
            holder.kill()
            holder.wait()
            for pipe in filter(None, (holder.stdin, holder.stdout)):
                pipe.close()


def _echo(holder: subprocess.Popen[bytes]) -> str:
    """cat runs only once the hold is granted. Any other line is a complaint."""
    assert holder.stdin and holder.stdout, "both are pipes"
    with contextlib.suppress(BrokenPipeError):
        holder.stdin.write(b"held\n")
    return holder.stdout.readline().decode(errors="replace").strip().rstrip(".")


class StayingAwake:
    def __init__(self, crew: Crew, background: Background) -> None:
        self._crew = crew
        self._background = background
        self._hold = Hold(crew.machines.local.host)
        self._refusal: str | None = None
        self._has_warned = False

    def open(self) -> None:
        self._crew.events.subscribe(lambda _: self._crew.store.after_commit(self._look))
        self._look()

    def close(self) -> None:
        self._hold.release()

    def _look(self) -> None:
        self._background.kick(self, self._follow_work)

    async def _follow_work(self) -> None:
        if not (self._crew.agents.roster.live() or self._crew.coordinator.others_active()):
            self._hold.release()
            self._refusal = None
        elif not (self._hold.is_held or self._refusal):
            self._refusal = await self._hold.take()
            if self._refusal and not self._has_warned:
                self._has_warned = True
                log.warning("I cannot keep this machine awake: %s. If it sleeps, agents stop too.", self._refusal)
        await asyncio.sleep(_GATHER_SECONDS)
