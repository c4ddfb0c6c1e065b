import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from core import hub
from core.encoder import Encoder, EncoderUnavailable, EncoderWorker, download_encoder


@pytest.fixture(scope="module")
def encoder():
    download_encoder()
    return Encoder()


def test_texts_that_mean_the_same_lie_close(encoder):
    vectors = encoder(["Stop the agent", "Halt that worker", "Pancakes for breakfast"])
    itself, alike, unlike = vectors @ vectors[0]
    assert itself == pytest.approx(1, abs=1e-5)
    assert alike > unlike + 0.3


def test_any_text_is_encoded_and_none_shifts_another(encoder):
    texts = ["Stop the agent", "", "half a pair \ud800 \0 你好", "word " * 2000]
    vectors = encoder(texts)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(vectors[0], encoder(texts[:1])[0])


def test_the_worker_gives_the_same_vectors_as_plain_lists(encoder):
    with closing(EncoderWorker(60)) as worker:
        assert worker(["Stop the agent"]) == encoder(["Stop the agent"]).tolist()
    assert worker(["Stop the agent"]) is None


def test_a_damaged_model_is_named_once_and_fails_no_caller(monkeypatch, tmp_path, caplog):
    damaged = tmp_path / "snapshots" / "main" / "file"
    damaged.parent.mkdir(parents=True)
    damaged.write_text("{}")
    monkeypatch.setattr(hub, "cached", lambda repository, name: damaged)
    encoder = Encoder()
    assert encoder(["one"]) is encoder(["two"]) is None
    assert caplog.text.count(f"{tmp_path} is damaged") == 1
    with pytest.raises(EncoderUnavailable, match="Remove that folder"):
        download_encoder()


def test_it_imports_nothing_heavy_until_it_is_called():
    check = (
        "import sys, core.teammates.memory, core.encoder; core.encoder.Encoder();"
        "sys.exit(any(name in sys.modules for name in ('numpy', 'onnxruntime', 'huggingface_hub')))"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_onnxruntime_is_told_not_to_report_its_use_before_anything_can_load_it():
    code = "import os, sys, core; print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], env={}, text=True) == "1 False\n"
