"""Lets one agent's answers share a message when they have queued up behind the chat's allowance."""

from dataclasses import dataclass
from itertools import takewhile

from bridge.channels.telegram.formatting import Piece
from bridge.channels.telegram.parts import LONGEST_TEXT, lay_out, together
from bridge.messages.outbox import Outbox, OutboxEntry

MOST_SHARING = 50
# It matches no part's digest, so an answer that grows later is sent afresh and never edited over the others.
SHARED_DIGEST = "shared"
_LONGEST_DETAIL = 2000


@dataclass(frozen=True)
class Shared:
    entries: list[OutboxEntry]
    piece: Piece


def share(first: OutboxEntry, outbox: Outbox) -> Shared | None:
    """None if it goes alone. Only one agent is in a message, so that a reply to it is never in doubt."""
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
    return Shared(entries, whole) if len(entries) > 1 else None


def _may_share(entry: OutboxEntry) -> bool:
    """A short answer that asks nothing and has never been tried."""
    reply = entry.reply
    is_plain_answer = (reply.shares or reply.turn_id is not None) and not (
        reply.buttons or reply.question or reply.attachment
    )
    is_fresh = entry.shown_at is None and not entry.attempts and entry.due_at <= entry.created_at
    return is_plain_answer and is_fresh and len(reply.detail) <= _LONGEST_DETAIL


def _lone_piece(entry: OutboxEntry) -> Piece | None:
    parts = lay_out(entry)
    return parts[0].piece if len(parts) == 1 and parts[0].attachment is None else None
