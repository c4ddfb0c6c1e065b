"""For the last callers that still read the local machine inside a transaction."""

from pathlib import Path


def size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def read_bytes(path: Path, limit: int) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() and size(path) <= limit else None
    except (OSError, ValueError):
        return None


def read_text(path: Path, limit: int = 2_000_000) -> str | None:
    return None if (content := read_bytes(path, limit)) is None else content.decode(errors="replace")
