"""Waiting for a condition instead of for a time."""

import asyncio
import inspect
import time

PATIENCE = 60


def wait_for(condition, what, timeout=PATIENCE):
    """Return the condition's first true value. `what` may be a function, called only on failure."""
    __tracebackhide__ = True
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited {timeout} s for {what() if callable(what) else what}")
        time.sleep(0.02)
    return value


async def until(condition, timeout=PATIENCE):
    """The same for a test that has an event loop. The condition may be a coroutine function."""
    __tracebackhide__ = True
    async with asyncio.timeout(timeout):
        while not (value := await answer if inspect.isawaitable(answer := condition()) else answer):
            await asyncio.sleep(0.02)
    return value
