"""An agent's or a teammate's answer as a reply: written once, and summed up for the ear."""

from bridge.messages.reply import LONGEST_DETAIL, Reply
from bridge.wording.gist import gist
from bridge.wording.phrases import HEADLINE_WORDS
from bridge.wording.summary import MOST_WORDS, spoken_answer


def answer_reply(who: str, markdown: str, *, said_aloud: str | None = None) -> Reply:
    """`said_aloud` is the part of it that the voice note is about, if not all."""
    name_words = len(who.split())
    summary = spoken_answer(said_aloud or markdown, MOST_WORDS - name_words)
    spoken = f"{who}: {summary}" if summary else f"{who} has answered."
    opening = gist(markdown, max(HEADLINE_WORDS - name_words, 1))
    if opening and opening == markdown:
        return Reply(f"{who}: {opening}", "", "markdown", spoken=spoken)
    if len(markdown) > LONGEST_DETAIL:
        # It will go as a file, so the message itself must say what it is about.
        return Reply(f"{who}: {opening}" if opening else f"{who} has answered.", markdown, "markdown", spoken=spoken)
    return Reply(f"{who}:" if markdown.strip() else spoken, markdown, "markdown", spoken=spoken)
