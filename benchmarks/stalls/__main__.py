"""Asks the real service for its status, over and over, beside large inputs: `python -m benchmarks.stalls`."""

import argparse
import statistics
import threading
from contextlib import closing

import psutil

from benchmarks.stalls.inputs import INPUTS, Setting
from tests.rig.glm import FakeGlm
from tests.rig.phone import Phone
from tests.rig.rig import USER_ID, Rig
from tests.rig.web import HTTP_ON

PATIENCE = 300


class Asker:
    """A second person, in a chat of their own. Each figure is CPU time of the service from question to answer."""

    def __init__(self, rig):
        self._phone, self._service = Phone(rig.telegram, USER_ID + 1), psutil.Process(rig.service.pid)
        self.costs = []

    def ask(self):
        before = self._cpu()
        self._phone.ask("/report", "oordinator", PATIENCE)
        self.costs.append(self._cpu() - before)

    def beside(self, work):
        self.costs, finished = [], threading.Event()
        rest = peak = self._service.memory_info().rss

        def keep_asking():
            while not finished.is_set():
                self.ask()

        def watch_memory():
            nonlocal peak
            while not finished.wait(0.01):
                peak = max(peak, self._service.memory_info().rss)

        threads = [threading.Thread(target=target) for target in (keep_asking, watch_memory)]
        for thread in threads:
            thread.start()
        try:
            work()
        finally:
            finished.set()
            for thread in threads:
                thread.join()
        return peak / rest

    def _cpu(self):
        return sum(self._service.cpu_times()[:2])


def measure(prepare):
    with closing(Rig()) as rig, FakeGlm() as glm:
        settings = {**glm.settings, **HTTP_ON, "TELEGRAM_ALLOWED_USERS": f"{USER_ID},{USER_ID + 1}"}
        project = rig.add_project("zephyr")
        rig.start(**settings, CREWCALL_PLAN_ROLE="coder")
        work = prepare(Setting(rig, glm, project))
        asker = Asker(rig)
        for _ in range(20):
            asker.ask()
        alone = statistics.mean(asker.costs[5:])
        growth = asker.beside(work)
        worst = max(asker.costs)
        return f"{worst:.2f} s | {worst / alone:.0f} times | {growth:.1f} times"


parser = argparse.ArgumentParser(prog="python -m benchmarks.stalls", description=__doc__)
parser.add_argument("words", nargs="*", help="only the inputs whose names hold one of these")
words = parser.parse_args().words
print("| input | slowest status | against a status alone | peak memory |")
print("|---|---|---|---|")
for name, prepare in INPUTS.items():
    if not words or any(word in name for word in words):
        print(f"| {name} | {measure(prepare)} |", flush=True)
