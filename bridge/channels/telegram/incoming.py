"""Reads a Telegram update as a message."""

import re
import time
from dataclasses import dataclass

import telegram

from bridge.channels.telegram.rich_text import rich_links, rich_photos, rich_unusable, rich_words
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
        if what := rich_unusable(rich):
            return _Content(f"I can't use the {what.replace('_', ' ')} in that, so none of it was used. {_USABLE}")
        return _Content(files=tuple(photo["file_id"] for photo in rich_photos(rich)), file_name="photo.jpg")
    present = [field for field, value in sent.to_dict().items() if value is not False]
    if any(map(_NOTICE.match, present)):
        return None
    what = next((field.replace("_", " ") for field in _UNUSABLE if field in present), "kind of message")
    unused = ", so its caption was not used either" if sent.caption else ""
    return _Content(f"I can't use that {what}{unused}. {_USABLE}")


def _words(sent: telegram.Message) -> str:
    """The text, and the address behind each linked phrase, which would otherwise be lost."""
    rich = sent.api_kwargs.get("rich_message") or {}
    text = sent.text or sent.caption or rich_words(rich)
    addresses = [*(entity.url for entity in (*sent.entities, *sent.caption_entities) if entity.url), *rich_links(rich)]
    return "\n".join([text, *(address for address in dict.fromkeys(addresses) if address not in text)])
