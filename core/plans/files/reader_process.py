"""Reads plans in a process of its own: the largest takes seconds and 200 MB, and a thread would hold the loop up."""

import base64
import os
import pickle
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

from core.errors import CrewError, ToolUnusable
from core.hosts.programs import Ending, Keep, run_program

SECONDS = 600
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


async def in_reader_process(function: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
    """The process is on the service's own machine, and is given only bytes that have been read from the host."""
    done = await run_program(
        [sys.executable, "-I", "-c", _PROGRAM, str(Path(__file__).parents[3]), *filter(None, sys.path)],
        Path("/"),
        os.environ,
        seconds=SECONDS,
        stdin=pickle.dumps(partial(function, *arguments, **keywords)),
        keep=Keep("all", 200_000_000),
        ending=Ending.TERMINATED,
    )
    if done.status:
        raise ToolUnusable("The plan could not be read.", done.errors.strip()[-500:])
    if isinstance(outcome := pickle.loads(base64.b64decode(done.output)), CrewError):
        raise outcome
    return cast(T, outcome)
