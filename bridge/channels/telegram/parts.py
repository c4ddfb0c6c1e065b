"""Lays an entry out as the Telegram messages that carry it."""

import hashlib
from dataclasses import dataclass, replace

from telegram import InlineKeyboardButton, InlineKeyboardMarkup

from bridge.channels.telegram.formatting import Piece, pieces
from bridge.messages.outbox import OutboxEntry
from bridge.messages.reply import LONGEST_DETAIL, Attachment, Reply

LONGEST_TEXT = 4096
LONGEST_CAPTION = 1024
MOST_ENTITIES = 100
MOST_MESSAGES = 4
LONGEST_LINE = 400
ROW_CHARACTERS = 28
LONGEST_LABEL = 64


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
    texts, footers = pieces(reply.headline, reply.detail, reply.form, reply.heard), pieces(reply.footer)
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
    if parts and parts[-1].attachment is None and _units(parts[-1].piece) <= LONGEST_CAPTION:
        return [*parts[:-1], Part(parts[-1].piece, file)]
    return [*parts, Part(Piece("", ""), file)]


def together(first: Piece, second: Piece, limit: int) -> Piece | None:
    both = Piece(f"{first.html}\n\n{second.html}", f"{first.plain}\n\n{second.plain}")
    return both if _units(both) <= limit and both.html.count("</") <= MOST_ENTITIES else None


def _units(piece: Piece) -> int:
    return len(piece.plain.encode("utf-16-le")) // 2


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
