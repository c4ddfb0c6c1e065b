"""Long text goes as a file with a name that says what it is. Telegram's layout catches whatever else would flood."""

from dataclasses import replace

from bridge.messages.reply import Attachment, Reply

LONGEST_DETAIL = 12_000


def with_long_detail_as_file(reply: Reply, name: str) -> Reply:
    if len(reply.detail) <= LONGEST_DETAIL or reply.attachment:
        return reply
    return replace(reply, detail="", attachment=Attachment(name, reply.detail.encode(errors="replace")))
