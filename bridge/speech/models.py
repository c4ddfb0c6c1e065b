"""From a model's name or path to its files on this machine. Each is downloaded once, and then needs no network."""

import hashlib
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from bridge.speech.errors import ModelUnavailable
from core import hub

DEFAULT_WHISPER = "openai/whisper-base"
# Trained from scratch on LJ Speech, which is in the public domain. Many other Piper voices are for research only.
DEFAULT_VOICE = "en_US-ljspeech-medium"

_WHISPER_SETTING = "CREWCALL_WHISPER_MODEL"
_VOICE_SETTING = "CREWCALL_VOICE"
_VOICES = "rhasspy/piper-voices"
# The weights come last, so that finding them in the cache means that the rest is there.
_CTRANSLATE2_FILES = ("config.json", "tokenizer.json", "vocabulary.json", "vocabulary.txt", "model.bin")
_SAFETENSORS_FILES = ("config.json", "tokenizer.json", "generation_config.json", "model.safetensors")


def whisper_folder(model: str | None) -> Path:
    """A folder that CTranslate2 can load. `model` is a hub name, a size, a folder, or None for the default."""
    source = _whisper_source(model)
    target = _converted_folder(source)
    if target.is_dir():
        return target
    folder = source if isinstance(source, Path) else _cached_whisper(source) or _download_whisper(source)
    return folder if (folder / "model.bin").is_file() else _convert(folder, target)


def whisper_is_cached(model: str | None) -> bool:
    """Whether it loads with no network. Fetches and converts nothing; a folder without a model is an error."""
    source = _whisper_source(model)
    return isinstance(source, Path) or _converted_folder(source).is_dir() or _cached_whisper(source) is not None


def voice_files(name: str | None) -> tuple[Path, Path]:
    """The model and its settings. `name` is a Piper voice's, the path of its .onnx file, or None for the default."""
    if name and name.endswith(".onnx"):
        model = Path(name).expanduser()
        settings = model.with_suffix(".onnx.json")
        if not (model.is_file() and settings.is_file()):
            raise ModelUnavailable(f"I need both {model} and {settings.name} beside it. Check {_VOICE_SETTING}.")
        return model, settings
    names = _voice_on_hub(name)
    with _downloading(_VOICES, _VOICE_SETTING):
        settings, model = (hub.fetch(_VOICES, each) for each in names)
    return model, settings


def voice_is_cached(name: str | None) -> bool:
    """Whether it loads with no network. Fetches nothing; a bad name or a missing file is an error."""
    if name and name.endswith(".onnx"):
        return bool(voice_files(name))
    return all(hub.cached(_VOICES, each) for each in _voice_on_hub(name))


def _voice_on_hub(name: str | None) -> tuple[str, str]:
    if not (parts := re.fullmatch(r"(en_[A-Z]{2})-(\w+)-(\w+)", name or DEFAULT_VOICE)):
        raise ModelUnavailable(
            f"{name} is not an English Piper voice. "
            f"Set {_VOICE_SETTING} to one such as {DEFAULT_VOICE}, or to an .onnx file."
        )
    path = "/".join(["en", *parts.groups(), parts[0]])
    return f"{path}.onnx.json", f"{path}.onnx"


def _whisper_source(model: str | None) -> Path | str:
    """A folder that holds a whole model, or the name of a repository."""
    name = model or DEFAULT_WHISPER
    folder = Path(name).expanduser().resolve()
    if not name.startswith(("/", ".", "~")) and not (model and (folder / "config.json").is_file()):
        return name if "/" in name else f"openai/whisper-{name}"
    for files in (("model.bin", "tokenizer.json"), _SAFETENSORS_FILES):
        if all((folder / file).is_file() for file in files):
            return folder
    raise ModelUnavailable(
        f"There is no whole Whisper model in {folder}. Set {_WHISPER_SETTING} to a hub name, "
        "or to a folder in CTranslate2 or safetensors format."
    )


def _converted_folder(source: Path | str) -> Path:
    """Where the model is, or will be, in CTranslate2's format."""
    cache = user_cache_path("crewcall") / "whisper"
    if isinstance(source, str):
        return cache / source.replace("/", "--")
    if (source / "model.bin").is_file():
        return source
    weights = (source / "model.safetensors").stat()
    version = hashlib.sha256(f"{source} {weights.st_size} {weights.st_mtime_ns}".encode()).hexdigest()[:12]
    return cache / f"{source.name}-{version}"


def _cached_whisper(repository: str) -> Path | None:
    weights = hub.cached(repository, "model.bin")
    if not weights and all(hub.cached(repository, name) for name in _SAFETENSORS_FILES):
        weights = hub.cached(repository, "model.safetensors")
    return weights.parent if weights else None


def _download_whisper(repository: str) -> Path:
    with _downloading(repository, _WHISPER_SETTING):
        offered = set(hub.files_in(repository))
        if "model.bin" in offered or offered.issuperset(_SAFETENSORS_FILES):
            names = _CTRANSLATE2_FILES if "model.bin" in offered else _SAFETENSORS_FILES
            *_, weights = (hub.fetch(repository, name) for name in names if name in offered)
            return weights.parent
    raise ModelUnavailable(f"{repository} is not a Whisper model that I can load. Check {_WHISPER_SETTING}.")


@contextmanager
def _downloading(repository: str, setting: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if hub.means_no_such_file(error):
            raise ModelUnavailable(f"The hub has no such model in {repository}. Check {setting}.") from error
        raise ModelUnavailable(
            f"I could not download {repository}. Check the network, disk space and {setting}, then run crewcall models."
        ) from error


def _convert(source: Path, target: Path) -> Path:
    """In a child process, which takes the float weights' memory with it when it ends."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".converting-") as scratch:
            made = Path(scratch) / "model"
            command = [sys.executable, "-P", "-m", "bridge.speech.conversion", str(source), str(made)]
            subprocess.run(command, check=True, stdin=subprocess.DEVNULL, capture_output=True)
            made.rename(target)
    except (OSError, subprocess.CalledProcessError) as error:
        if not target.is_dir():  # Otherwise another process got there first.
            raise ModelUnavailable(
                "I could not convert the Whisper model. "
                f"Check {_WHISPER_SETTING}, and that {target.parent} has free space."
            ) from error
    return target
