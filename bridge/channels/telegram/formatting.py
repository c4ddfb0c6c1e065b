"""A reply as the Telegram messages that carry it."""

from dataclasses import dataclass
from typing import Literal

from bridge.channels.telegram.file_names import with_file_names_as_code
from bridge.channels.telegram.markdown import from_markdown
from bridge.channels.telegram.printable import printable
from bridge.channels.telegram.splitting import split
from bridge.channels.telegram.styled_text import ITALIC, PRE, StyledText, joined, styled

Form = Literal["plain", "markdown", "code"]

MAX_HEARD_CHARACTERS = 300


@dataclass(frozen=True)
class Piece:
    """One message: its HTML, and the same words without markup in case Telegram refuses that."""

    html: str
    plain: str


def pieces(headline: str, detail: str = "", form: Form = "plain", heard: str | None = None) -> list[Piece]:
    """The messages in order; none if there is nothing visible to send."""
    opening = joined([_heard_line(heard or ""), styled(printable(headline).strip())], "\n")
    whole = joined([opening, _detail(printable(detail).lstrip("\n").rstrip(), form)], "\n\n")
    return [Piece(part.html(), part.text) for part in split(with_file_names_as_code(whole))]


def _heard_line(transcript: str) -> StyledText:
    words = " ".join(printable(transcript).split())
    if len(words) > MAX_HEARD_CHARACTERS:
        words = words[:MAX_HEARD_CHARACTERS].rsplit(" ", 1)[0] + "…"
    return styled(f"“{words}”" if words else "", (ITALIC,))


def _detail(text: str, form: Form) -> StyledText:
    if form == "markdown":
        return from_markdown(text)
    return styled(text, (PRE,) if form == "code" else ())
