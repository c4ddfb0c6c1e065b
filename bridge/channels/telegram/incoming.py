"""Reads a Telegram update as a message."""

import re
import textwrap
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import telegram

from bridge.messages.chat import Chat
from bridge.messages.message import Kind, Message
from bridge.speech.errors import MAX_SECONDS

LARGEST_DOWNLOAD = 20 * 1024 * 1024
TOO_BIG = "That file is over 20 MB, the most that Telegram gives a bot. Send a smaller one."
_USABLE = "Send text, voice, a photo or a file."
_UNUSABLE = (
    "sticker",
    "animation",
    "video",
    "venue",
    "location",
    "contact",
    "poll",
    "dice",
    "story",
    "game",
    "invoice",
    "paid_media",
    "checklist",
)
# What Telegram itself says in a chat. Only these go unanswered, so that no new kind of content does.
_NOTICE = re.compile(
    r"(new|left|delete)_chat_|chat_(owner|background)_|(general_)?forum_topic_|video_chat_|migrate_|poll_option_"
    r"|checklist_tasks_|\w+_chat_created|\w+_(timer|price)_changed|pinned_message|boost_added|write_access_allowed"
    r"|proximity_alert_"
)
_UNUSABLE_BLOCKS = ("animation", "audio", "map", "video", "voice_note")
# Where words can be, in reading order. A kind of block that is not known yet is read by these too.
_INLINE = ("text", "expression", "alternative_text")
_STACKED = ("summary", *_INLINE, "blocks", "items", "cells", "caption", "credit")


@dataclass(frozen=True)
class _Content:
    refusal: str = ""
    audio: str | None = None
    files: tuple[str, ...] = ()
    file_name: str = ""


def thread_of(sent: telegram.MaybeInaccessibleMessage) -> int | None:
    """A plain reply has a thread id too, outside any topic."""
    return sent.message_thread_id if isinstance(sent, telegram.Message) and sent.is_topic_message else None


def from_tap(query: telegram.CallbackQuery, chat: Chat) -> Message:
    return Message(chat, time.time(), Kind.TAP, query.data or "", ref=query.id, sender=str(query.from_user.id))


def from_message(sent: telegram.Message, chat: Chat, *, edited: bool) -> Message | None:
    """None for what Telegram itself says in a chat: someone joined, a message was pinned."""
    if (content := _content(sent)) is None:
        return None
    kind, text = (Kind.UNUSABLE, content.refusal) if content.refusal else (Kind.WORDS, _words(sent))
    if edited or sent.forward_origin:
        kind, text = Kind.EDIT if edited else Kind.FORWARD, _words(sent)
    files = () if edited else content.files
    replied = sent.reply_to_message
    if replied and replied.forum_topic_created:
        replied = None
    return Message(
        chat,
        sent.date.timestamp(),
        kind,
        text,
        ref=str(sent.message_id),
        sender=str(sent.from_user.id) if sent.from_user else "",
        audio=content.audio if kind is Kind.WORDS else None,
        replied_to=str(replied.message_id) if replied else None,
        replied_text=_words(replied) if replied else "",
        quote=sent.quote.text if sent.quote else "",
        file=files[0] if files else None,
        file_name=content.file_name,
        more_files=files[1:],
        album=sent.media_group_id if not edited else None,
        is_whole="rich_message" in sent.api_kwargs,
    )


def _content(sent: telegram.Message) -> _Content | None:
    if sent.text is not None:
        return _Content()
    is_audio_file = sent.document and not sent.caption and (sent.document.mime_type or "").startswith("audio/")
    if recording := sent.voice or sent.audio or sent.video_note or (sent.document if is_audio_file else None):
        if (recording.file_size or 0) > LARGEST_DOWNLOAD:
            return _Content(TOO_BIG)
        if recording.to_dict().get("duration", 0) > MAX_SECONDS:
            return _Content(f"That recording is too long. The limit is {MAX_SECONDS // 60} minutes.")
        return _Content(audio=recording.file_id)
    # A photo comes in several sizes, the largest last. An animation also counts as a document.
    if file := sent.photo[-1] if sent.photo else None if sent.animation else sent.document:
        name = (sent.document.file_name or "") if sent.document else "photo.jpg"
        too_big = (file.file_size or 0) > LARGEST_DOWNLOAD
        return _Content(TOO_BIG) if too_big else _Content(files=(file.file_id,), file_name=name)
    if rich := sent.api_kwargs.get("rich_message"):
        if unusable := _rich_nodes(rich, *_UNUSABLE_BLOCKS):
            what = unusable[0]["type"].replace("_", " ")
            return _Content(f"I can't use the {what} in that, so none of it was used. {_USABLE}")
        photos = tuple(node["photo"][-1]["file_id"] for node in _rich_nodes(rich, "photo"))
        return _Content(files=photos, file_name="photo.jpg")
    present = [field for field, value in sent.to_dict().items() if value is not False]
    if any(map(_NOTICE.match, present)):
        return None
    what = next((field.replace("_", " ") for field in _UNUSABLE if field in present), "kind of message")
    unused = ", so its caption was not used either" if sent.caption else ""
    return _Content(f"I can't use that {what}{unused}. {_USABLE}")


def _words(sent: telegram.Message) -> str:
    """The text, and the address behind each linked phrase, which would otherwise be lost."""
    rich = sent.api_kwargs.get("rich_message") or {}
    text = sent.text or sent.caption or _block(rich)
    addresses = [entity.url for entity in (*sent.entities, *sent.caption_entities) if entity.url]
    addresses += [node["url"] for node in _rich_nodes(rich, "url")]
    return "\n".join([text, *(address for address in dict.fromkeys(addresses) if address not in text)])


# A rich message has blocks in place of text. The library does not know them, so they are plain JSON.


def _rich_nodes(message: Any, *types: str) -> list[dict[str, Any]]:
    return [node for node in _walk(message) if node.get("type") in types]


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
    """Without emphasis, like any other message. Code, lists, quotes and tables keep their shape, as Markdown."""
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
