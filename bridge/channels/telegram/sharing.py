"""Lets one agent's answers share a message when they have queued up behind the chat's allowance."""

from dataclasses import dataclass
from itertools import takewhile

from bridge.channels.telegram.formatting import Piece
from bridge.channels.telegram.parts import LONGEST_TEXT, lay_out, together
from bridge.messages.dispatch import Dispatch
from bridge.messages.outbox import Letter

MOST_SHARING = 50
# It matches no part's digest, so an answer that grows later is sent afresh and never edited over the others.
SHARED_DIGEST = "shared"
_LONGEST_DETAIL = 2000


@dataclass(frozen=True)
class Shared:
    letters: list[Letter]
    piece: Piece


def share(first: Letter, dispatch: Dispatch) -> Shared | None:
    """None if it goes alone. Only one agent is in a message, so that a reply to it is never in doubt."""
    if not _may_share(first):
        return None
    behind = (one for one in dispatch.behind(first, MOST_SHARING) if one.person == first.person)
    same_agent = (one for one in behind if one.reply.agent_id == first.reply.agent_id)
    if not (others := list(takewhile(_may_share, same_agent))) or (whole := _lone_piece(first)) is None:
        return None
    letters = [first]
    for letter in others:
        if (piece := _lone_piece(letter)) is None or (both := together(whole, piece, LONGEST_TEXT)) is None:
            break
        letters, whole = [*letters, letter], both
    return Shared(letters, whole) if len(letters) > 1 else None


def _may_share(letter: Letter) -> bool:
    """A short answer that asks nothing and has never been tried."""
    reply = letter.reply
    is_plain_answer = (reply.shares or reply.turn_id is not None) and not (
        reply.buttons or reply.question or reply.attachment
    )
    is_fresh = letter.shown_at is None and not letter.attempts and letter.due_at <= letter.created_at
    return is_plain_answer and is_fresh and len(reply.detail) <= _LONGEST_DETAIL


def _lone_piece(letter: Letter) -> Piece | None:
    parts = lay_out(letter)
    return parts[0].piece if len(parts) == 1 and parts[0].attachment is None else None
