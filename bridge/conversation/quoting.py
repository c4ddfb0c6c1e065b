"""A message carries the words that it quotes, and its files."""

from bridge.conversation.context import Context


def with_quote(ctx: Context, words: str) -> str:
    quoted = "".join(f"> {line}\n" for line in _quoted(ctx).strip().splitlines())
    # Claude Code would take a line that ends in an image's path for the image, and drop the path.
    files = "\n".join(f"{path} (attached)" for path in ctx.message.saved)
    return "\n\n".join(filter(None, [quoted.rstrip("\n"), words, files]))


def _quoted(ctx: Context) -> str:
    message = ctx.message
    if message.quote or message.replied_to is None:
        return message.quote
    entry = ctx.outbox.shown_as(message.chat, message.replied_to)
    if entry is None:
        return message.replied_text
    if entry.reply.agent_id is None or entry.reply.turn_id is None:
        return ""
    # An agent knows what it said last.
    latest = ctx.crew.agents.turns.last_reply(ctx.crew.agents.roster.get(entry.reply.agent_id))
    return "" if latest and latest.id == entry.reply.turn_id else message.replied_text
