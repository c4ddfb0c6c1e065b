"""Reads a rich message, which has blocks in place of text. The library does not know them, so they are plain JSON."""

import textwrap
from collections.abc import Iterator
from typing import Any

_UNUSABLE = ("animation", "audio", "map", "video", "voice_note")
# Where words can be, in reading order. A kind of block that is not known yet is read by these too.
_INLINE = ("text", "expression", "alternative_text")
_STACKED = ("summary", *_INLINE, "blocks", "items", "cells", "caption", "credit")


def rich_words(message: Any) -> str:
    """Without emphasis, like any other message. Code, lists, quotes and tables keep their shape, as Markdown."""
    return _block(message)


def rich_links(message: Any) -> list[str]:
    return [node["url"] for node in _walk(message) if node.get("type") == "url"]


def rich_photos(message: Any) -> list[dict[str, Any]]:
    """The largest size of each."""
    return [node["photo"][-1] for node in _walk(message) if node.get("type") == "photo"]


def rich_unusable(message: Any) -> str | None:
    return next((node["type"] for node in _walk(message) if node.get("type") in _UNUSABLE), None)


def _walk(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _walk(child)


def _inline(node: Any) -> str:
    if isinstance(node, dict):
        return "".join(_inline(node.get(field)) for field in _INLINE)
    return "".join(map(_inline, node)) if isinstance(node, list) else node or ""


def _block(node: dict[str, Any]) -> str:
    words = "\n".join(filter(None, (_field(name, node[name]) for name in _STACKED if name in node)))
    if node.get("type") == "pre":
        return f"```{node.get('language', '')}\n{words}\n```"
    return textwrap.indent(words, "> ") if node.get("type") in ("blockquote", "pullquote") else words


def _field(name: str, value: Any) -> str:
    match name:
        case "blocks":
            return "\n".join(filter(None, map(_block, value)))
        case "items":
            return "\n".join(map(_item, value))
        case "cells":
            return "\n".join(f"| {' | '.join(map(_inline, row))} |" for row in value)
        case "caption" if isinstance(value, dict):
            return _block(value)
    return _inline(value)


def _item(item: dict[str, Any]) -> str:
    box = ("[x] " if item.get("is_checked") else "[ ] ") if item.get("has_checkbox") else ""
    return f"{item.get('label') or '-'} {box}" + _block(item).replace("\n", "\n  ")
