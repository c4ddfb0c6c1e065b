"""Audio files to samples and back, through PyAV."""

import io
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from bridge.speech.errors import MAX_SECONDS, AudioTooLong, DamagedAudio

SAMPLE_RATE = 16_000
VOICE_NOTE_BITRATE = 24_000
_QUICK_BITRATE = 32_000

Samples = NDArray[np.float32]

# Playlists and scripts are formats too, and would have FFmpeg open other files or URLs.
_FORMATS = "ogg,mp3,mov,matroska,wav,w64,flac,aac,amr,aiff,caf,asf,avi"
_OGG_HEADER = struct.Struct("<14xIIIB")
_OGG_CHECKSUM_AT = 22
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def decode(path: Path) -> Samples:
    """The file's first sound track, mono at `SAMPLE_RATE`."""
    pieces: list[NDArray[np.int16]] = []
    count = 0
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", options={"format_whitelist": _FORMATS}, metadata_errors="ignore") as container,
        ):
            if not container.streams.audio:
                raise DamagedAudio("That file has no sound in it. Send a voice note, or type it.")
            if (container.duration or 0) > (MAX_SECONDS + 1) * av.time_base:
                raise AudioTooLong
            for frame in _resampled(container):
                pieces.append(np.array(frame.to_ndarray()[0], dtype=np.int16))
                count += frame.samples
                # The header's duration can be absent or wrong.
                if count > (MAX_SECONDS + 1) * SAMPLE_RATE:
                    raise AudioTooLong
    except FileNotFoundError as error:
        raise DamagedAudio(f"There is no audio file called {path.name}. Check the path.") from error
    except (av.FFmpegError, OSError, ValueError) as error:
        raise DamagedAudio from error
    if not count:
        raise DamagedAudio
    samples = np.concatenate(pieces, dtype=np.float32)
    samples /= 32768
    return samples


def _resampled(container: InputContainer) -> Iterator[av.AudioFrame]:
    resampler = av.AudioResampler(format="s16", layout="mono", rate=SAMPLE_RATE)
    for frame in container.decode(audio=0):
        frame.pts = None
        yield from resampler.resample(frame)
    yield from resampler.resample(None)


def encode_voice_note(samples: Samples, rate: int, *, quickly: bool = False) -> bytes:
    """Mono OGG/Opus, the one format that Telegram shows as a voice note everywhere."""
    frame = av.AudioFrame.from_ndarray(np.clip(samples, -1, 1)[np.newaxis], format="flt", layout="mono")
    frame.sample_rate = rate
    note = io.BytesIO()
    with av.open(note, "w", format="ogg") as container:
        # Half the effort takes a third of the time, and more bits make up for it.
        effort, bit_rate = ("5", _QUICK_BITRATE) if quickly else ("10", VOICE_NOTE_BITRATE)
        stream = container.add_stream("libopus", rate=48_000, layout="mono", options={"compression_level": effort})
        stream.bit_rate = bit_rate
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return note.getvalue()


def has_gaps(path: Path) -> bool:
    """Whether it is an OGG file that is cut off or holed, which FFmpeg decodes without complaint.

    The end-of-stream flag is not required, since a recorder may never set it.
    """
    due: dict[int, int] = {}
    with path.open("rb") as file:
        while header := file.read(_OGG_HEADER.size):
            if not header.startswith(b"OggS") or len(header) < _OGG_HEADER.size:
                return bool(due)
            stream, number, checksum, segments = _OGG_HEADER.unpack(header)
            lengths = file.read(segments)
            page = header[:_OGG_CHECKSUM_AT] + bytes(4) + header[-1:] + lengths + file.read(sum(lengths))
            if due.get(stream, number) != number or _ogg_checksum(page) != checksum:
                return True
            due[stream] = number + 1
    return False


def _ogg_checksum(page: bytes) -> int:
    """OGG's CRC is zlib's with every bit order reversed and nothing inverted."""
    mirrored = zlib.crc32(page.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return int(f"{mirrored:032b}"[::-1], 2)
