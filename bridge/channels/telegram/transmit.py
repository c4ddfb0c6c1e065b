"""The Bot API calls that show one part of an entry."""

import asyncio
from typing import Any

from telegram import Bot, InputFile, InputMediaDocument, InputMediaPhoto, LinkPreviewOptions
from telegram.constants import ParseMode

from bridge.channels.telegram.parts import Part

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


async def send_part(bot: Bot, chat_id: int, part: Part, thread: int | None, *, silent: bool, plain: bool) -> int:
    text, mode = _text(part, plain)
    common: dict[str, Any] = {"parse_mode": mode, "reply_markup": part.keyboard, "disable_notification": silent or None}
    common["message_thread_id"] = thread
    if part.attachment is None:
        sent = await bot.send_message(chat_id, text, link_preview_options=_NO_PREVIEW, **common)
    else:
        send = bot.send_photo if part.attachment.is_screen else bot.send_document
        sent = await send(chat_id, InputFile(await _file(part), part.attachment.name), caption=text or None, **common)
    return sent.message_id


async def edit_part(bot: Bot, chat_id: int, message_id: int, part: Part, *, plain: bool) -> None:
    text, mode = _text(part, plain)
    where: dict[str, Any] = {"chat_id": chat_id, "message_id": message_id, "reply_markup": part.keyboard}
    if part.attachment is None:
        await bot.edit_message_text(text, parse_mode=mode, link_preview_options=_NO_PREVIEW, **where)
    elif not part.attachment.content:
        # The store drops a file once it is sent.
        await bot.edit_message_caption(caption=text or None, parse_mode=mode, **where)
    else:
        kind = InputMediaPhoto if part.attachment.is_screen else InputMediaDocument
        media = kind(await _file(part), caption=text or None, parse_mode=mode, filename=part.attachment.name)
        await bot.edit_message_media(media, **where)


def _text(part: Part, plain: bool) -> tuple[str, str | None]:
    return (part.piece.plain, None) if plain else (part.piece.html, ParseMode.HTML)


async def _file(part: Part) -> bytes:
    assert part.attachment is not None
    if not part.attachment.is_screen:
        return part.attachment.content
    from bridge.screenshot import draw_screen

    return await asyncio.to_thread(draw_screen, part.attachment.content.decode(errors="replace"))
