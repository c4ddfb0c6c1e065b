"""What crewcall has said in the dashboard's chat, as data, as a file and as a voice."""

from datetime import datetime
from http import HTTPStatus
from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Response

from bridge.channels.web.caller import Id, TheSite
from bridge.channels.web.chat import WEB
from bridge.channels.web.shape import Shape, moment
from bridge.channels.web.site import Site
from bridge.messages.message import Kind
from bridge.messages.outbox import Form, OutboxEntry
from core.hosts.tmux import without_colour

router = APIRouter(tags=["conversation"])
LISTED = 30


class ButtonView(Shape):
    label: str
    token: str


class ReplyView(Shape):
    id: int
    at: datetime
    headline: str
    detail: str
    form: Literal["plain", "markdown", "code"]
    footer: str
    buttons: list[ButtonView]
    file: str | None
    card: str | None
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
    screen = without_colour(attachment.content.decode(errors="replace")) if attachment and attachment.is_screen else ""
    return ReplyView(
        id=entry.id,
        at=moment(entry.created_at),
        headline=reply.headline,
        detail=screen.strip("\n") or reply.detail,
        form="code" if screen else reply.form,
        footer=reply.footer,
        buttons=[ButtonView(label=button.label, token=entry.token(button)) for button in reply.buttons],
        file=attachment.name if attachment and not screen else None,
        card=reply.card,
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
    """The headline, as OGG/Opus."""
    entry = site.ctx.outbox.find(reply_id)
    if entry is None or (view := reply_view(site, entry)) is None:
        raise HTTPException(HTTPStatus.NOT_FOUND, "There is no such reply")
    return Response(await site.voice_notes.speak(view.headline), media_type="audio/ogg")
