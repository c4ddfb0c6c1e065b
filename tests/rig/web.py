"""The service's HTTP side, as a script and as a browser reach it."""

import os
import re
import shutil
import wave
from contextlib import contextmanager

import httpx
import pytest

from tests.rig.waiting import PATIENCE, wait_for

HTTP_ON = {"CREWCALL_HTTP": "true", "CREWCALL_PORT": 0}
LINK = re.compile(r"Dashboard: (\S+)")


class Api(httpx.Client):
    """A script that holds the token."""

    def __init__(self, rig):
        self.token = (rig.home / "api-token").read_text().strip()
        self.address = (rig.home / "http-address").read_text()
        headers = {"authorization": f"Bearer {self.token}"}
        super().__init__(base_url=self.address, headers=headers, timeout=120, trust_env=False)

    def read(self, path):
        return self.get(f"/api{path}").raise_for_status().json()

    def do(self, path, **body):
        response = self.post(f"/api{path}", json=body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def until(self, path, condition, timeout=60):
        def met():
            answer = self.read(path)
            return [answer] if condition(answer) else None

        return wait_for(met, lambda: f"{path} to change from {self.read(path)}", timeout)[0]


def refusal(response):
    assert response.json()["message"].endswith(".")
    return response.status_code, response.json()["code"]


@contextmanager
def chromium(*flags):
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("Chromium is not on PATH. Install the chromium package; scripts/test does where it can.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=3 * PATIENCE * 1000)
    offline = ["--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[*offline, "--disable-gpu", *flags])
        try:
            yield browser
        finally:
            browser.close()


def fake_microphone(sample, folder):
    """Chromium's flags for a microphone that says this voice sample once, three seconds after it is opened."""
    from bridge.speech.audio import SAMPLE_RATE, decode
    from tests.rig.recordings import SAMPLES

    file = folder / "microphone.wav"
    with wave.open(os.fspath(file), "wb") as sound:
        sound.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        sound.writeframes(bytes(2 * 3 * SAMPLE_RATE) + (decode(SAMPLES / sample) * 32767).astype("<i2").tobytes())
    devices = ("--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream")
    return (*devices, f"--use-file-for-fake-audio-capture={file}%noloop")
