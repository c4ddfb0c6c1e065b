"""Recordings of real people and of a real street, read where they lie and never copied."""

import os
from pathlib import Path

from bridge.speech.audio import Samples, decode
from tests.rig.recordings import synthetic_traffic

_STREET = "noise-city.flac"


def public_folder() -> Path:
    beside_the_repository = Path(__file__).parents[3] / "shared" / "understanding" / "public" / "speech"
    return Path(os.environ.get("PUBLIC_SPEECH", beside_the_repository))


def people_talking() -> list[Path]:
    return sorted(path for path in public_folder().glob("*.flac") if path.name != _STREET)


def has_street_noise() -> bool:
    return (public_folder() / _STREET).is_file()


def street_noise() -> Samples:
    return decode(public_folder() / _STREET) if has_street_noise() else synthetic_traffic()
