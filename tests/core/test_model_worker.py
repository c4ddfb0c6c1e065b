import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import psutil
import pytest

from core.model_worker.worker import ModelWorker, WorkerLost
from tests.rig import processes
from tests.rig.waiting import wait_for

AMPLE = 60


@pytest.fixture
def worker():
    with closing(ModelWorker("test worker", AMPLE)) as worker:
        yield worker


def running(code):
    return partial(exec, f"import logging, os, pathlib, time\n{code}", {})


def test_it_stays_while_in_use_goes_when_idle_and_comes_back():
    with closing(ModelWorker("test worker", 0)) as worker:
        with worker.in_use():
            first = worker.call(os.getpid, AMPLE)
            assert worker.call(os.getpid, AMPLE) == first != os.getpid()
        wait_for(lambda: not psutil.pid_exists(first), "its end")
        assert worker.call(os.getpid, AMPLE) != first


def test_a_slow_call_holds_up_no_other_and_outlives_one_that_crashes_every_worker(worker, tmp_path, caplog):
    began, go = tmp_path / "began", tmp_path / "go"
    slow = running(f"pathlib.Path('{began}').touch()\nwhile not os.path.exists('{go}'): time.sleep(0.01)")
    with ThreadPoolExecutor() as threads:
        innocent = threads.submit(worker.call, slow, AMPLE)
        wait_for(began.exists, "the slow call")
        assert worker.call(partial(abs, -1), AMPLE) == 1
        guilty = threads.submit(worker.call, partial(os._exit, 3), AMPLE)
        wait_for(lambda: "crashed, with status 3" in caplog.text, "the crash")
        go.touch()
        assert innocent.result() is None
        with pytest.raises(WorkerLost, match="test worker crashed"):
            guilty.result()


def test_a_frozen_worker_is_replaced_even_if_the_call_is_too_big_to_send(worker):
    os.kill(frozen := worker.call(os.getpid, AMPLE), signal.SIGSTOP)
    assert worker.call(partial(len, bytes(5_000_000)), AMPLE, stall_seconds=2) == 5_000_000
    assert not psutil.pid_exists(frozen)


def test_a_call_that_spins_for_ever_is_given_up(worker):
    with pytest.raises(WorkerLost):
        worker.call(running("while True: pass"), 0.1)


def test_closing_ends_the_call_in_hand(worker):
    pid = worker.call(os.getpid, AMPLE)
    with ThreadPoolExecutor() as threads:
        call = threads.submit(worker.call, partial(time.sleep, AMPLE), AMPLE)
        worker.close()
        assert isinstance(call.exception(), WorkerLost)
    wait_for(lambda: not psutil.pid_exists(pid), "its end")


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere only a worker that still runs can notice")
def test_even_a_frozen_worker_ends_with_its_parent():
    code = (
        "import os; from core.model_worker.worker import ModelWorker;"
        "print(ModelWorker('', 60).call(os.getpid, 60), flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        (child := psutil.Process(int(parent.stdout.readline()))).suspend()
        parent.kill()
    wait_for(lambda: not processes.is_alive(child), "its end")


def test_errors_and_warnings_come_back(worker, caplog):
    with pytest.raises(WorkerLost, match="Ours"):
        worker.call(running("from core.model_worker.worker import WorkerLost; raise WorkerLost('Ours')"), AMPLE)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        worker.call(running("logging.getLogger('core.x').warning('No %s', 'GPU'); 1 / 0"), AMPLE)
    assert "No GPU" in caplog.text


def test_it_gets_no_secret_but_the_hubs(worker, monkeypatch):
    names = ("TELEGRAM_BOT_TOKEN", "CREWCALL_HEARTBEAT_URL", "ANTHROPIC_API_KEY", "GH_TOKEN", "HF_TOKEN", "https_proxy")
    for name in names:
        monkeypatch.setenv(name, "http://127.0.0.1:1")
    assert [name for name in names if worker.call(partial(os.getenv, name), AMPLE)] == ["HF_TOKEN", "https_proxy"]
