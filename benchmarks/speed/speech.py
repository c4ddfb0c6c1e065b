"""The speech worker: the wait for a spoken reply, the wait after a rest, and the memory at rest."""

import statistics
import time
from contextlib import closing, suppress

import psutil

from benchmarks.speed.crewcall import Crewcall
from benchmarks.speed.result import Result, milliseconds, ratio_of_medians
from tests.rig import processes
from tests.rig.recordings import SAMPLES
from tests.rig.waiting import wait_for

# Each has another reply, since the voice remembers what it has said.
NOTES = ("projects", "status", "context-alex", "read-betty", "help", "digest", "question", "kill-alex", "mute")
IDLE_SECONDS = 15
RESTS = 3
PATIENCE = 120
NEEDS_THE_ENCODER = "ugh is that thing with the invoices getting anywhere at all"


def voice():
    with closing(Crewcall()) as crewcall:
        crewcall.start(CREWCALL_SPEECH_IDLE_SECONDS=IDLE_SECONDS)
        crewcall.answer_shown(crewcall.ask(crewcall.add_agent())[0])
        _send(crewcall, "small-talk")
        notes = [_send(crewcall, name) for name in NOTES]
        for clock, title in enumerate(("", ", in CPU time")):
            text, aloud = ([note[reply][clock] for note in notes] for reply in (0, 1))
            figures = f"{milliseconds(aloud)} against {milliseconds(text)}"
            yield Result(f"spoken reply against text{title}", figures, ratio_of_medians(aloud, text), at_most=2)

        crewcall.phone.say(NEEDS_THE_ENCODER)
        wait_for(lambda: len(_workers(crewcall)) == 2, "the sentence encoder", PATIENCE)
        crewcall.wait_until_quiet(3)
        in_use, cold = _megabytes(crewcall), []
        for _ in range(RESTS):
            wait_for(lambda: not _workers(crewcall), "the workers to go", PATIENCE)
            at_rest = _megabytes(crewcall)
            cold.append(_send(crewcall, "projects"))
    figures = f"{at_rest:.0f} MB resident, and {in_use:.0f} MB with every model loaded"
    yield Result("memory at rest, against 130 MB", figures, at_rest / 130, at_most=1)
    (waited, used), (waited_aloud, used_aloud) = (zip(*(note[reply] for note in cold), strict=True) for reply in (0, 1))
    figures = (
        f"{milliseconds(used)} of CPU and {milliseconds(waited)} of waiting until the text; "
        f"{milliseconds(used_aloud)} and {milliseconds(waited_aloud)} until the voice"
    )
    yield Result("first note after a rest, against 2 s of CPU", figures, statistics.median(used) / 2, at_most=1)


def _send(crewcall, name):
    """The time and the CPU time until the text, and until the voice note."""
    crewcall.wait_until_quiet(3)
    calls, used_before = crewcall.telegram.calls, _processor_time(crewcall)
    calls_before, sent = len(calls), time.time()
    crewcall.phone.send_voice(SAMPLES / f"{name}.ogg")

    def until(method):
        def answer():
            return next((call for call in crewcall.telegram.calls[calls_before:] if call.method == method), None)

        return wait_for(answer, method, PATIENCE).time - sent, _processor_time(crewcall) - used_before

    return until("sendMessage"), until("sendVoice")


def _workers(crewcall):
    def is_worker(process):
        with suppress(psutil.Error):
            return "core.model_worker" in process.cmdline()

    return list(filter(is_worker, crewcall.service.children()))


def _processor_time(crewcall):
    return sum(sum(process.cpu_times()[:2]) for process in (crewcall.service, *_workers(crewcall)))


def _megabytes(crewcall):
    """tmux, with the agents in it, is no child of the service."""
    total = 0
    for process in processes.family(crewcall.service.pid):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 1e6
