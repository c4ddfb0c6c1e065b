"""Lays replies out as the Telegram messages that carry them."""

import hashlib
from dataclasses import dataclass, replace
from itertools import takewhile

from telegram import InlineKeyboardButton, InlineKeyboardMarkup

from bridge.channels.telegram.markdown import from_markdown
from bridge.channels.telegram.styled_text import (
    ITALIC,
    LONGEST_TEXT,
    MOST_ENTITIES,
    PRE,
    StyledText,
    joined,
    length,
    printable,
    split,
    styled,
    with_file_names_as_code,
)
from bridge.messages.outbox import Outbox, OutboxEntry
from bridge.messages.reply import LONGEST_DETAIL, Attachment, Reply

LONGEST_HEARD = 300
LONGEST_CAPTION = 1024
MOST_MESSAGES = 4
LONGEST_LINE = 400
ROW_CHARACTERS = 28
LONGEST_LABEL = 64
MOST_SHARING = 50
# It matches no part's digest, so an answer that grows later is sent afresh and never edited over the others.
SHARED_DIGEST = "shared"
LONGEST_SHARED_DETAIL = 2000


@dataclass(frozen=True)
class Piece:
    """One message: its HTML, and the same words without markup in case Telegram refuses that."""

    html: str
    plain: str


@dataclass(frozen=True)
class Part:
    piece: Piece
    attachment: Attachment | None = None
    keyboard: InlineKeyboardMarkup | None = None

    @property
    def digest(self) -> str:
        """Whether it is a file, then a hash of all that an edit could change."""
        shown = self.piece.html + (self.keyboard.to_json() if self.keyboard else "")
        content = self.attachment.content if self.attachment else b""
        return ("file:" if self.attachment else "text:") + hashlib.sha256(shown.encode() + content).hexdigest()[:16]


def pieces(
    headline: str, detail: str = "", form: str = "plain", heard: str | None = None, *, runs_on: bool = False
) -> list[Piece]:
    """The messages in order; none if there is nothing visible to send."""
    opening = joined([_heard_line(heard or ""), styled(printable(headline).strip())], "\n")
    text = printable(detail).lstrip("\n").rstrip()
    body = from_markdown(text) if form == "markdown" else styled(text, (PRE,) if form == "code" else ())
    whole = joined([opening, body], " " if runs_on else "\n\n")
    return [Piece(part.html(), part.text) for part in split(with_file_names_as_code(whole))]


def _heard_line(transcript: str) -> StyledText:
    words = " ".join(printable(transcript).split())
    if len(words) > LONGEST_HEARD:
        words = words[:LONGEST_HEARD].rsplit(" ", 1)[0] + "…"
    return styled(f"“{words}”" if words else "", (ITALIC,))


def lay_out(entry: OutboxEntry) -> list[Part]:
    reply = entry.reply
    parts = _as_text(reply) or _as_file(reply)
    if reply.attachment:
        parts = _with_file(parts, reply.attachment)
    return [*parts[:-1], replace(parts[-1], keyboard=_keyboard(entry))] if parts else []


def _as_text(reply: Reply) -> list[Part]:
    """Empty if that would flood the chat. A short footer is not counted, so that closing a question changes no form."""
    if max(len(reply.headline), len(reply.detail), len(reply.footer)) > LONGEST_DETAIL:
        return []
    texts = pieces(reply.headline, reply.detail, reply.form, reply.heard, runs_on=reply.runs_on)
    footers = pieces(reply.footer)
    if len(texts) + len(footers[1:]) > MOST_MESSAGES:
        return []
    for footer in footers:
        both = together(texts[-1], footer, LONGEST_TEXT) if texts else None
        texts = [*texts[:-1], both] if both else [*texts, footer]
    return [Part(piece) for piece in texts]


def _as_file(reply: Reply) -> list[Part]:
    """The file has the detail, and the whole of a headline or a footer that is too long to stand beside it."""
    headline, footer = (
        line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}…" for line in (reply.headline, reply.footer)
    )
    left_out = (
        reply.headline if headline != reply.headline else "",
        reply.detail,
        reply.footer if footer != reply.footer else "",
    )
    content = "\n\n".join(filter(None, left_out)).encode(errors="replace")
    if not content.strip():
        return []
    file = Attachment("message.md" if reply.form == "markdown" else "message.txt", content)
    return _with_file(_as_text(Reply(headline, footer=footer, heard=reply.heard)), file)


def _with_file(parts: list[Part], file: Attachment) -> list[Part]:
    if parts and parts[-1].attachment is None and length(parts[-1].piece.plain) <= LONGEST_CAPTION:
        return [*parts[:-1], Part(parts[-1].piece, file)]
    return [*parts, Part(Piece("", ""), file)]


def together(first: Piece, second: Piece, limit: int) -> Piece | None:
    both = Piece(f"{first.html}\n\n{second.html}", f"{first.plain}\n\n{second.plain}")
    return both if length(both.plain) <= limit and both.html.count("</") <= MOST_ENTITIES else None


def _keyboard(entry: OutboxEntry) -> InlineKeyboardMarkup | None:
    rows: list[list[InlineKeyboardButton]] = []
    for button in entry.reply.buttons:
        key = InlineKeyboardButton(button.label[:LONGEST_LABEL].strip() or "…", callback_data=entry.token(button))
        # The buttons of a row share its width equally.
        if rows and max(len(other.text) for other in (*rows[-1], key)) * (len(rows[-1]) + 1) <= ROW_CHARACTERS:
            rows[-1].append(key)
        else:
            rows.append([key])
    return InlineKeyboardMarkup(rows) if rows else None


def share(first: OutboxEntry, outbox: Outbox) -> tuple[list[OutboxEntry], Piece] | None:
    """The answers that have queued up behind this one and fit in its message, and that message. None if it goes alone.

    Only one agent is in a message, so that a reply to it is never in doubt.
    """
    if not _may_share(first):
        return None
    behind = (one for one in outbox.waiting(first.chat, first.id, MOST_SHARING) if one.person == first.person)
    same_agent = (one for one in behind if one.reply.agent_id == first.reply.agent_id)
    if not (others := list(takewhile(_may_share, same_agent))) or (whole := _lone_piece(first)) is None:
        return None
    entries = [first]
    for entry in others:
        if (piece := _lone_piece(entry)) is None or (both := together(whole, piece, LONGEST_TEXT)) is None:
            break
        entries, whole = [*entries, entry], both
    return (entries, whole) if len(entries) > 1 else None


def _may_share(entry: OutboxEntry) -> bool:
    """A short answer that asks nothing and has never been tried."""
    reply = entry.reply
    is_plain_answer = (reply.shares or reply.turn_id is not None) and not (
        reply.buttons or reply.question or reply.attachment
    )
    is_fresh = entry.shown_at is None and not entry.attempts and entry.due_at <= entry.created_at
    return is_plain_answer and is_fresh and len(reply.detail) <= LONGEST_SHARED_DETAIL


def _lone_piece(entry: OutboxEntry) -> Piece | None:
    parts = lay_out(entry)
    return parts[0].piece if len(parts) == 1 and parts[0].attachment is None else None
