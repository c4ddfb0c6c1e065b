"""Reads or ticks a plan without holding up the event loop.

The largest plan takes seconds and 200 MB, and a thread would slow the loop all that time, so it gets a process.
"""

import asyncio
import base64
import os
import pickle
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar, cast

from core.errors import CrewError, ToolUnusable
from core.hosts.programs import Ending, Keep, run_program

SECONDS = 600
# Starting a process takes longer than reading most plans of this size, and the worst takes about half a second.
LARGEST_FOR_A_THREAD = 10_000
# One call in, and its result or its refusal out.
_PROGRAM = """
import base64, pickle, sys
sys.path[:] = sys.argv[1:]
from core.errors import CrewError
call = pickle.load(sys.stdin.buffer)
try:
    outcome = call()
except CrewError as refusal:
    outcome = refusal
sys.stdout.buffer.write(base64.b64encode(pickle.dumps(outcome)))
"""
P = ParamSpec("P")
T = TypeVar("T")


async def off_loop(
    function: Callable[Concatenate[bytes, P], T], content: bytes, *arguments: P.args, **keywords: P.kwargs
) -> T:
    call = partial(function, content, *arguments, **keywords)
    if len(content) <= LARGEST_FOR_A_THREAD:
        return await asyncio.to_thread(call)
    done = await run_program(
        [sys.executable, "-I", "-c", _PROGRAM, str(Path(__file__).parents[3]), *filter(None, sys.path)],
        Path("/"),
        os.environ,
        seconds=SECONDS,
        stdin=pickle.dumps(call),
        keep=Keep("all", 200_000_000),
        ending=Ending.TERMINATED,
    )
    if done.status:
        raise ToolUnusable("The plan could not be read.", done.errors.strip()[-500:])
    if isinstance(outcome := pickle.loads(base64.b64decode(done.output)), CrewError):
        raise outcome
    return cast(T, outcome)
