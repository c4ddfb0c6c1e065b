"""Telegram cuts a long paste into several messages, with nothing to mark them as one."""

from dataclasses import replace
from itertools import pairwise

from bridge.messages.inbox import Inbox
from bridge.messages.message import Kind, Message, channel_of

FULL_MESSAGE = 4096
# Clients look back from the limit for a line break to cut at.
SHORTEST_CUT_PIECE = 3000
NEXT_PIECE_SECONDS = 2


def may_be_cut(message: Message) -> bool:
    return _is_typed(message) and channel_of(message.chat) == "telegram" and _length(message.text) >= SHORTEST_CUT_PIECE


async def gather_pieces(inbox: Inbox, first: Message) -> list[Message]:
    pieces = [first]

    def following() -> list[Message]:
        later = (other for other in inbox.unhandled(first.conversation) if other.id > pieces[-1].id)
        return [other for other in later if other.sender == first.sender][:1]

    while may_be_cut(pieces[-1]) and await inbox.changed.until(following, NEXT_PIECE_SECONDS):
        piece = following()[0]
        if not _continues(pieces[-1], piece):
            break
        pieces.append(piece)
    return pieces


def is_late_piece(inbox: Inbox, message: Message) -> bool:
    """An outage or a restart can part a piece from the one before it. It is still text, and never a command."""
    earlier = (other for other in inbox.just_before(message) if other.sender == message.sender)
    before = next((other for other in earlier if other.kind is not Kind.TAP), None)
    # Whatever was sent after the wait for more pieces had ended is a message of its own.
    return before is not None and _continues(before, message) and message.sent_at - before.sent_at < NEXT_PIECE_SECONDS


def joined(pieces: list[Message]) -> Message:
    text = pieces[0].text
    for before, after in pairwise(piece.text for piece in pieces):
        # A full piece was cut mid-word. A shorter one was cut at white space, which Telegram trims.
        is_whole = _length(before) >= FULL_MESSAGE or before[-1].isspace() or after[:1].isspace()
        text += after if is_whole else f"\n{after}"
    return replace(pieces[0], text=text)


def _continues(before: Message, message: Message) -> bool:
    # Telegram's times are whole seconds.
    return may_be_cut(before) and _is_typed(message) and message.sent_at - before.sent_at <= NEXT_PIECE_SECONDS + 1


def _is_typed(message: Message) -> bool:
    return message.kind is Kind.WORDS and not (message.spoken or message.file or message.is_whole)


def _length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
