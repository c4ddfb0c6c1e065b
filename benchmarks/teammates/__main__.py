"""`python -m benchmarks.teammates [--encoder]`. The method is in benchmarks/README.md."""

import asyncio
import sys
import tempfile
from pathlib import Path

from benchmarks.teammates.measures import reasoning_capture, spawn_success, speed_up
from tests.rig.glm import FakeGlm
from tests.rig.glm.bench import Bench


def main() -> int:
    missed = 0
    for measure in (speed_up, reasoning_capture, spawn_success):
        with tempfile.TemporaryDirectory() as folder, FakeGlm() as glm:
            bench = Bench(Path(folder).resolve(), glm, encoder=measure is speed_up and "--encoder" in sys.argv)
            is_met, figures = asyncio.run(measure(bench, glm))
        print(f"{'met   ' if is_met else 'MISSED'} {figures}", flush=True)
        missed += not is_met
    return 1 if missed else 0


sys.exit(main())
