"""Words, audio and taps, through the same conversation as Telegram's, and the replies in the dashboard's chat."""

import secrets
from datetime import datetime
from http import HTTPStatus
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.datastructures import UploadFile

from bridge.channels.plain_text import NO_REPLY_YET, as_text, relay_replies, screen_text
from bridge.channels.terminal.channel import TERMINAL
from bridge.channels.web.bodies import AlreadyDone, Body, moment
from bridge.channels.web.chat import WEB
from bridge.channels.web.site import Caller, Id, Site, TheCaller, TheSite
from bridge.messages.message import Kind, Message
from bridge.messages.outbox import Form, OutboxEntry
from core.files import write_atomically

router = APIRouter(tags=["conversation"])
LISTED = 30


class ButtonView(Body):
    label: str
    token: str


class ReplyView(Body):
    id: int
    at: datetime
    headline: str
    voiced: str
    detail: str
    form: Literal["plain", "markdown", "code"]
    footer: str
    buttons: list[ButtonView]
    file: str | None
    card: str | None
    is_open: bool
    """It asks something that can still be answered."""
    is_agents_answer: bool
    message_id: int | None
    said: str
    spoken: bool


def reply_view(site: Site, entry: OutboxEntry) -> ReplyView | None:
    """None for an entry with no words to show."""
    reply, cause = entry.reply, site.ctx.inbox.of_origin(entry.reply.origin)
    if entry.form is Form.VOICE or not reply.headline:
        return None
    attachment = site.chat.attachments.get(entry.id)
    screen = screen_text(attachment)
    return ReplyView(
        id=entry.id,
        at=moment(entry.created_at),
        headline=reply.headline,
        voiced=reply.voiced,
        detail=screen or reply.detail,
        form="code" if screen else reply.form,
        footer=reply.footer,
        buttons=[ButtonView(label=button.label, token=entry.token(button)) for button in reply.buttons],
        file=attachment.name if attachment and not screen else None,
        card=reply.card,
        is_open=entry.is_open,
        is_agents_answer=reply.turn_id is not None,
        message_id=cause.id if cause else None,
        said=cause.text if cause and cause.kind is Kind.WORDS else "",
        spoken=bool(cause and cause.spoken),
    )


@router.get("/replies")
async def list_replies(site: TheSite) -> list[ReplyView]:
    return [view for entry in site.ctx.outbox.latest(WEB, LISTED) if (view := reply_view(site, entry))]


@router.get("/replies/{reply_id}/file", response_class=Response)
async def download_file(reply_id: Id, site: TheSite) -> Response:
    if (attachment := site.chat.attachments.get(reply_id)) is None:
        raise HTTPException(HTTPStatus.NOT_FOUND, "That file is no longer kept")
    disposition = {"content-disposition": f"attachment; filename*=UTF-8''{quote(attachment.name, safe='')}"}
    return Response(attachment.content, headers=disposition, media_type="application/octet-stream")


@router.get("/replies/{reply_id}/voice", response_class=Response)
async def read_aloud(reply_id: Id, site: TheSite) -> Response:
    """Its spoken words, as OGG/Opus."""
    entry = site.ctx.outbox.find(reply_id)
    if entry is None or reply_view(site, entry) is None:
        raise HTTPException(HTTPStatus.NOT_FOUND, "There is no such reply")
    return Response(await site.voice_notes.speak(entry.reply.voiced), media_type="audio/ogg")


class Words(Body):
    text: str


class Tap(Body):
    token: str


class Exchange(Body):
    reply: str
    replies: list[ReplyView]
    message_id: int
    answered: bool


def _bodies() -> dict[str, Any]:
    audio = {"type": "string", "format": "binary"}
    schemas = {
        "application/json": Words.model_json_schema(),
        "audio/*": audio,
        "multipart/form-data": {"type": "object", "properties": {"audio": audio, "text": {"type": "string"}}},
    }
    return {"requestBody": {"required": True, "content": {kind: {"schema": one} for kind, one in schemas.items()}}}


@router.post("/say", openapi_extra=_bodies())
async def say(request: Request, caller: TheCaller) -> Exchange:
    text, audio = await _read(request)
    recording = None if audio is None else _recordings(caller.site) / secrets.token_hex(8)
    try:
        if recording:
            write_atomically(recording, audio or b"")
        return await _exchange(caller, caller.message(text, audio=str(recording) if recording else None))
    finally:
        sweep_recordings(caller.site)


@router.post("/taps")
async def tap(button: Tap, caller: TheCaller) -> Exchange:
    """Presses a reply's button."""
    return await _exchange(caller, caller.message(button.token, Kind.TAP))


async def _read(request: Request) -> tuple[str, bytes | None]:
    kind = request.headers.get("content-type", "").lower()
    if kind.startswith(("audio/", "video/", "application/ogg", "application/octet-stream")):
        return "", await request.body()
    if kind.startswith("multipart/form-data"):
        async with request.form(max_files=1) as form:
            file = next((value for value in form.values() if isinstance(value, UploadFile)), None)
            text = form.get("text")
            return text if isinstance(text, str) else "", await file.read() if file else None
    try:
        return Words.model_validate_json(await request.body()).text, None
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None


async def _exchange(caller: Caller, unsent: Message) -> Exchange:
    site = caller.site
    if (message := site.conversation.receive(unsent, caller.key)) is None:
        raise AlreadyDone
    posted: list[OutboxEntry] = []
    answered = await relay_replies(site.conversation, message, posted.append)
    latest = {entry.id: entry for entry in posted}
    views = [view for entry in latest.values() if (view := reply_view(site, entry))]
    texts = [as_text(latest[view.id].reply, site.ctx.settings.home) for view in views]
    reply = "\n".join(texts if answered else [*texts, NO_REPLY_YET])
    return Exchange(reply=reply, replies=views, message_id=message.id, answered=answered)


def sweep_recordings(site: Site) -> None:
    """Uploaded audio stays on disk only until its message has been handled."""
    awaited = {message.audio for chat in (WEB, TERMINAL) for message in site.ctx.inbox.unhandled(chat, limit=-1)}
    for path in _recordings(site).glob("*"):
        if str(path) not in awaited:
            path.unlink(missing_ok=True)


def _recordings(site: Site) -> Path:
    return site.ctx.settings.home / "recordings"
