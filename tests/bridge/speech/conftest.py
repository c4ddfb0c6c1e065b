from unittest import mock

import pytest

from bridge.cli.parse import load_world
from bridge.speech import whisper
from bridge.speech.transcriber import Transcriber
from tests.rig.recordings import SAMPLES


@pytest.fixture(scope="session")
def world():
    return load_world(SAMPLES / "world.json")


@pytest.fixture(scope="session")
def transcriber():
    # Beside other tests, a second thread mostly spins while it waits for the first.
    with mock.patch.object(whisper, "usable_threads", lambda: 1):
        return Transcriber(None, "en")
