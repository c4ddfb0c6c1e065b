"""Reads a `.env` file as people really save it, and adds to one."""

import io
import re
from pathlib import Path

from dotenv.parser import parse_stream

from core.files import write_atomically
from core.text import decode_text

_CURLY_QUOTED = re.compile(r"[“”„‘’](.*)[“”‘’]", re.DOTALL)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\x1a\x00")) | {0xA0: " "}
OUR_NAME = re.compile(r"\b(?:TELEGRAM|CREWCALL|GLM5|Z_AI)_[A-Z0-9_]+", re.IGNORECASE)


class SettingsError(Exception):
    """Names the setting and the cure, and never shows a value: it may be a secret."""


def read_env_file(path: Path) -> dict[str, str]:
    """Lines that are not ours may be anything, since a project's own `.env` can lie in the working directory."""
    try:
        text = _text_of(path)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        return {}
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}. Make it readable by you.") from None
    values = {}
    for binding in parse_stream(io.StringIO(text.translate(_INVISIBLE), newline=None)):
        source = binding.original.string
        swallowed_next_line = binding.value is not None and "\n" in binding.value
        is_other_syntax = binding.key and (binding.value is None or not re.fullmatch(r"[\w.-]+", binding.key))
        if binding.error or swallowed_next_line or is_other_syntax:
            if setting := OUR_NAME.search(source):
                line = binding.original.line + source[: setting.start()].count("\n")
                raise SettingsError(
                    f"{path}, line {line}: {setting[0].upper()} cannot be read. Write NAME=value, and close any quote."
                )
        elif binding.key and binding.value and binding.value.strip():
            value = binding.value.strip()
            values[binding.key.upper()] = quoted[1] if (quoted := _CURLY_QUOTED.fullmatch(value)) else value
    return values


def save_setting(path: Path, name: str, value: str) -> None:
    """Keeps every other line, and leaves the file readable by its owner alone. `value` must need no quotes."""
    lines = io.StringIO(_text_of(path) if path.exists() else "", newline=None).read().splitlines()
    binding = re.compile(rf"\s*(export\s+)?{name}\s*=", re.IGNORECASE)
    saved = [f"{name}={value}" if binding.match(line) else line for line in lines]
    if not any(map(binding.match, lines)):
        saved.append(f"{name}={value}")
    write_atomically(path.resolve(), "\n".join(saved) + "\n", mode=0o600)


def _text_of(path: Path) -> str:
    if (decoded := decode_text(path.read_bytes())) is None:
        raise SettingsError(f"{path} cannot be read: it is not text. Save it as UTF-8.")
    return decoded.text
