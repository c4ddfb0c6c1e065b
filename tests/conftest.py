import gc
import signal
import sys
from contextlib import closing, nullcontext

import pytest

from tests.rig.fork_server import ForkServer
from tests.rig.glm import FakeGlm
from tests.rig.own_tmux import own_tmux_of
from tests.rig.rig import Rig
from tests.rig.sshd import Sshd
from tests.rig.telegram.server import FakeTelegram


def pytest_configure():
    # nohup and `&` ignore these, and so would every program that a test starts. A handler is not inherited.
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        if signal.getsignal(number) is signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported stays to the end, so the garbage collector need never go through it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session")
def fork_server():
    # macOS's own libraries may crash in a fork that runs no new program.
    with closing(ForkServer()) if sys.platform == "linux" else nullcontext() as server:
        yield server


@pytest.fixture
def rig(fork_server):
    with closing(Rig(fork_server)) as rig:
        yield rig


@pytest.fixture
def sshd():
    with closing(Sshd()) as sshd:
        yield sshd


@pytest.fixture
def own_tmux(rig):
    with closing(own_tmux_of(rig)) as desk:
        yield desk


@pytest.fixture
def fake_telegram():
    with FakeTelegram() as telegram:
        yield telegram


@pytest.fixture
def glm():
    with FakeGlm() as glm:
        yield glm


@pytest.fixture
def bench(tmp_path, glm):
    from tests.rig.glm.bench import Bench

    return Bench(tmp_path, glm)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    rig = getattr(item, "funcargs", {}).get("rig")
    if report.failed and call.when != "teardown" and isinstance(rig, Rig):
        report.sections.extend(rig.report().items())
    return report
