"""Asks several hosts at once, for a list that covers them all. One that does not answer is left out, and named."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from core.errors import OutOfReach
from core.machines.machines import Machine

T = TypeVar("T")
SIGN_OF_LIFE_SECONDS = 3


@dataclass(frozen=True)
class Survey(Generic[T]):
    found: list[T]
    missing: list[str]
    """The hosts that are out of reach."""


async def survey(machines: Iterable[Machine], look: Callable[[Machine], Awaitable[Iterable[T]]]) -> Survey[T]:
    async def ask(machine: Machine) -> Iterable[T] | None:
        try:
            return await look(machine) if await _answers(machine) else None
        except OutOfReach:
            return None

    asked = list(machines)
    answers = await asyncio.gather(*map(ask, asked))
    missing = [machine.name for machine, answer in zip(asked, answers, strict=True) if answer is None]
    return Survey([one for answer in answers for one in answer or ()], missing)


async def _answers(machine: Machine) -> bool:
    """A link that has gone silent is given up only some seconds later."""
    # The first try at it may still be under way.
    while not machine.is_ready and time.monotonic() < machine.made_at + SIGN_OF_LIFE_SECONDS:
        await asyncio.sleep(0.05)
    if machine.is_ready and not machine.is_local:
        try:
            await asyncio.wait_for(machine.host.exists(machine.home), SIGN_OF_LIFE_SECONDS)
        except TimeoutError:
            return False
    return machine.is_ready
