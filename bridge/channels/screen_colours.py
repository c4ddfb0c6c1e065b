"""Reads the colours out of what `tmux capture-pane -p -e` printed, for a picture or a page."""

import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from rich.ansi import AnsiDecoder
from rich.color import blend_rgb
from rich.color_triplet import ColorTriplet
from rich.console import Console
from rich.style import Style
from rich.terminal_theme import TerminalTheme

THEME = TerminalTheme(
    (24, 24, 27),
    (228, 228, 231),
    [(0, 0, 0), (224, 85, 97), (110, 194, 101), (229, 192, 90), (86, 156, 240), (198, 120, 221), (66, 179, 194),
     (215, 218, 224)],
    [(125, 131, 145), (255, 110, 120), (150, 224, 130), (250, 220, 110), (125, 185, 255), (222, 150, 255),
     (100, 215, 230), (255, 255, 255)],
)  # fmt: skip
# Marks that Claude Code uses and many fonts lack.
LOOK_ALIKES = str.maketrans("⎿⏺⏵⏸⧉※⎯⎇⛁⛀⛶⛝✅❌", "└●▸‖❐✳─Y■▪□☒✔✘")
# Links and titles, and underline colours, whose numbers Rich would take for styles.
_UNDRAWN = re.compile(r"\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b\[58[;:][\d;:]*m")


@dataclass(frozen=True)
class Span:
    text: str
    ink: ColorTriplet
    paper: ColorTriplet
    style: Style


def rows_of_spans(coloured: str) -> Iterator[list[Span]]:
    """One decoder reads them all, since tmux lets a style run on into the next row."""
    decoder, console = AnsiDecoder(), Console(file=io.StringIO())
    for line in unicodedata.normalize("NFC", _UNDRAWN.sub("", coloured)).split("\n"):
        text = decoder.decode_line(line.rstrip("\r"))
        text.expand_tabs(8)
        yield [_span(segment.text, segment.style or Style()) for segment in text.render(console)]


def _span(text: str, style: Style) -> Span:
    ink = style.color.get_truecolor(THEME) if style.color else THEME.foreground_color
    paper = style.bgcolor.get_truecolor(THEME, foreground=False) if style.bgcolor else THEME.background_color
    if style.reverse:
        ink, paper = paper, ink
    if style.conceal:
        return Span(text, paper, paper, style)
    return Span(text, blend_rgb(ink, paper, 0.4) if style.dim else ink, paper, style)
