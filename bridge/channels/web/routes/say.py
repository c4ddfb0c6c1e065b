"""Words, audio and taps, through the same conversation as Telegram's."""

from typing import Any

from fastapi import APIRouter, Request
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.datastructures import UploadFile

from bridge.channels.terminal.channel import ANSWER_SECONDS
from bridge.channels.terminal.rendering import as_text
from bridge.channels.web.caller import Caller, TheCaller
from bridge.channels.web.failures import AlreadyDone
from bridge.channels.web.routes.replies import ReplyView, reply_view
from bridge.channels.web.shape import Shape
from bridge.messages.message import Kind, Message
from bridge.messages.outbox import OutboxEntry

router = APIRouter(tags=["conversation"])
_NOT_YET = "There is no reply yet. The message is stored, so don't send it again; ask for the status."


class Words(Shape):
    text: str


class Tap(Shape):
    token: str


class Exchange(Shape):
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
    recordings = caller.site.recordings
    text, audio = await _read(request)
    try:
        return await _exchange(caller, caller.message(text, audio=None if audio is None else recordings.keep(audio)))
    finally:
        recordings.sweep()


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
    posted: list[OutboxEntry] = []
    with site.ctx.outbox.subscribed(posted.append):
        if (message := site.conversation.receive(unsent, caller.key)) is None:
            raise AlreadyDone
        answered = await site.conversation.until_answered(message, ANSWER_SECONDS)
    latest = {entry.id: entry for entry in posted if entry.chat == caller.chat}
    views = [view for entry in latest.values() if (view := reply_view(site, entry)) and view.message_id == message.id]
    files = site.ctx.settings.home / "attachments"
    texts = [as_text(latest[view.id].reply, files) or view.headline for view in views]
    reply = "\n".join(texts if answered else [*texts, _NOT_YET])
    return Exchange(reply=reply, replies=views, message_id=message.id, answered=answered)
