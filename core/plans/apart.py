"""Reads plans in a process of its own: the largest takes seconds and 200 MB, and a thread would hold the loop up."""

import base64
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

from core.errors import ToolUnusable
from core.hosts.programs import Ending, Keep, run_program
from core.plans.files import PlanUnreadable

SECONDS = 600
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from core.plans.files.worker import main; main()"
P = ParamSpec("P")
T = TypeVar("T")


async def apart(function: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
    done = await run_program(
        [sys.executable, "-I", "-c", _PROGRAM, str(Path(__file__).parents[2]), *filter(None, sys.path)],
        Path("/"),
        os.environ,
        seconds=SECONDS,
        stdin=pickle.dumps((function, arguments, keywords)),
        keep=Keep("all", 200_000_000),
        ending=Ending.TERMINATED,
    )
    if done.status:
        raise ToolUnusable("The plan could not be read.", done.errors.strip()[-500:])
    result, refusal = pickle.loads(base64.b64decode(done.output))
    if refusal:
        raise PlanUnreadable(*refusal)
    return cast(T, result)
