"""Waiting for a condition instead of for a time."""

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
