"""Writes files so that no reader ever sees half of one."""

import os
import tempfile
from pathlib import Path


def as_bytes(content: str | bytes, errors: str = "surrogateescape") -> bytes:
    return content.encode(errors=errors) if isinstance(content, str) else content


def write_atomically(path: Path, content: str | bytes, mode: int = 0o600) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(as_bytes(content))
            os.fchmod(descriptor, mode)
        Path(draft).replace(path)
    except BaseException:
        Path(draft).unlink(missing_ok=True)
        raise
