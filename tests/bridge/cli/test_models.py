import pytest

from bridge.speech.models import voice_files, whisper_folder
from core.encoder import MODEL, download_encoder
from tests.rig.hub import FakeHub


@pytest.fixture
def hub():
    with FakeHub() as hub:
        yield hub


def online(hub):
    return {"HF_ENDPOINT": hub.url, "HF_HUB_OFFLINE": None}


def test_once_downloaded_the_models_load_with_no_network(rig, hub):
    whisper_folder(None), voice_files(None), download_encoder()
    result = rig.cli("models", **online(hub))
    assert (result.returncode, result.stdout.count("is ready"), hub.requests) == (0, 3, [])


def test_a_failed_download_says_what_to_check(rig, hub):
    hub.refusing = True
    empty = {**online(hub), "HF_HOME": rig.folder / "hub", "CREWCALL_WHISPER_MODEL": "some/model"}
    for command, name in ((["models"], "some/model"), (["memory", "model"], MODEL)):
        result = rig.cli(*command, **empty)
        assert result.returncode == 1
        assert "could not download" in result.stderr and name in result.stderr and "Traceback" not in result.stderr


def test_memory_model_fetches_the_encoder_and_reading_never_does(rig, hub):
    download_encoder()
    options = {**online(hub), "HF_HOME": rig.folder / "hub", "cwd": rig.add_project("zephyr")}
    read = ("memory", "read", "coder", "--about", "How are login credentials protected?")
    rig.cli("memory", "write", "coder", "semantic", "Passwords are hashed with argon2id.", **options)
    without = rig.cli(*read, **options)
    assert (without.returncode, without.stdout, hub.requests) == (0, "", [])
    assert without.stderr.count("Run crewcall models") == 1
    assert "is ready" in rig.cli("memory", "model", **options).stdout
    assert "argon2id" in rig.cli(*read, **options).stdout
