import argparse
import sys
from contextlib import closing

from tests.rig.faults.run import CLAUDE_ALONE, HOST_NAMES, fault_run
from tests.rig.rig import Rig

parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description="Send messages through faults.")
parser.add_argument("--messages", type=int, default=500)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--kinds", nargs="+", default=CLAUDE_ALONE, help="An agent of each.")
parser.add_argument("--hosts", type=int, default=0, choices=range(len(HOST_NAMES) + 1), help="An agent on each.")
arguments = parser.parse_args()

with closing(Rig()) as rig:
    outcome = fault_run(rig, arguments.messages, arguments.seed, arguments.kinds, arguments.hosts)
    for name, figure in outcome.figures.items():
        print(f"{name:42} {figure}")
    for name, cases in outcome.violations.items():
        print(f"{name:42} {len(cases)} {' '.join(cases[:20])}")
    if not outcome.is_clean:
        for title, content in rig.report().items():
            print(f"\n== {title}\n{content}", file=sys.stderr)
sys.exit(not outcome.is_clean)
