"""Draws a terminal's screen as a picture for a phone."""

import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources

from PIL import Image, ImageDraw, ImageFont
from rich.ansi import AnsiDecoder
from rich.cells import cell_len
from rich.color import blend_rgb
from rich.color_triplet import ColorTriplet
from rich.console import Console
from rich.style import Style
from rich.terminal_theme import TerminalTheme

# 100 columns stay under the 1280 pixels to which Telegram shrinks a photo, and box-drawing joins up at this size.
_FONT_SIZE, _CELL_WIDTH, _CELL_HEIGHT, _BASELINE, _MARGIN = 20, 12, 23, 18, 16
# Telegram refuses a photo that is too large, or twenty times as wide as it is high.
_FEWEST_COLUMNS, _MOST_COLUMNS, _FEWEST_ROWS, _MOST_ROWS = 40, 250, 6, 150
_THEME = TerminalTheme(
    (24, 24, 27),
    (228, 228, 231),
    [(0, 0, 0), (224, 85, 97), (110, 194, 101), (229, 192, 90), (86, 156, 240), (198, 120, 221), (66, 179, 194),
     (215, 218, 224)],
    [(125, 131, 145), (255, 110, 120), (150, 224, 130), (250, 220, 110), (125, 185, 255), (222, 150, 255),
     (100, 215, 230), (255, 255, 255)],
)  # fmt: skip
# Marks that Claude Code uses and the font lacks.
_LOOK_ALIKES = str.maketrans("⎿⏺⏵⏸⧉※⎯⎇⛁⛀⛶⛝✅❌", "└●▸‖❐✳─Y■▪□☒✔✘")
# Links and titles, and underline colours, whose numbers Rich would take for styles.
_UNDRAWN = re.compile(r"\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b\[58[;:][\d;:]*m")


@dataclass(frozen=True)
class _Cell:
    column: int
    width: int
    character: str
    ink: ColorTriplet
    paper: ColorTriplet
    style: Style


def draw_screen(coloured: str) -> bytes:
    """A PNG of what `tmux capture-pane -p -e` printed."""
    rows = list(_squeezed(_rows(coloured)))[-_MOST_ROWS:]
    columns = max([_FEWEST_COLUMNS, *(row[-1].column + row[-1].width for row in rows if row)])
    size = (columns * _CELL_WIDTH + 2 * _MARGIN, max(len(rows), _FEWEST_ROWS) * _CELL_HEIGHT + 2 * _MARGIN)
    picture = Image.new("RGB", size, _THEME.background_color)
    pen = ImageDraw.Draw(picture)
    font_file = io.BytesIO((resources.files("bridge") / "fonts" / "DejaVuSansMono.ttf").read_bytes())
    font = ImageFont.truetype(font_file, _FONT_SIZE, layout_engine=ImageFont.Layout.BASIC)
    for number, row in enumerate(rows):
        for cell in row:
            _draw_cell(pen, font, cell, top=_MARGIN + number * _CELL_HEIGHT)
    png = io.BytesIO()
    picture.save(png, "PNG")
    return png.getvalue()


def _rows(coloured: str) -> Iterator[list[_Cell]]:
    """Each row's visible cells. One decoder reads them all, since tmux lets a style run on into the next row."""
    decoder, console = AnsiDecoder(), Console(file=io.StringIO())
    for line in unicodedata.normalize("NFC", _UNDRAWN.sub("", coloured)).split("\n"):
        text = decoder.decode_line(line.rstrip("\r"))
        text.expand_tabs(8)
        cells, column = [], 0
        for segment in text.render(console):
            style = segment.style or Style()
            ink, paper = _colours(style)
            for character in segment.text:
                width = cell_len(character)
                if width and column < _MOST_COLUMNS and (character.strip() or paper != _THEME.background_color):
                    cells.append(_Cell(column, width, character.translate(_LOOK_ALIKES), ink, paper, style))
                column += width
        yield cells


def _colours(style: Style) -> tuple[ColorTriplet, ColorTriplet]:
    ink = style.color.get_truecolor(_THEME) if style.color else _THEME.foreground_color
    paper = style.bgcolor.get_truecolor(_THEME, foreground=False) if style.bgcolor else _THEME.background_color
    if style.reverse:
        ink, paper = paper, ink
    if style.conceal:
        return paper, paper
    return blend_rgb(ink, paper, 0.4) if style.dim else ink, paper


def _squeezed(rows: Iterator[list[_Cell]]) -> Iterator[list[_Cell]]:
    """One blank row for each run of them, and none at either end."""
    last_shown = None
    for number, row in enumerate(rows):
        if row:
            if last_shown is not None and number > last_shown + 1:
                yield []
            yield row
            last_shown = number


def _draw_cell(pen: ImageDraw.ImageDraw, font: ImageFont.FreeTypeFont, cell: _Cell, top: int) -> None:
    left = _MARGIN + cell.column * _CELL_WIDTH
    right, baseline = left + cell.width * _CELL_WIDTH - 1, top + _BASELINE
    if cell.paper != _THEME.background_color:
        pen.rectangle((left, top, right, top + _CELL_HEIGHT - 1), cell.paper)
    centred = left + (cell.width - 1) * _CELL_WIDTH // 2
    for shift in (0, 1) if cell.style.bold else (0,):
        pen.text((centred + shift, baseline), cell.character, cell.ink, font, anchor="ls")
    for is_ruled, height in ((cell.style.underline, baseline + 2), (cell.style.strike, baseline - 6)):
        if is_ruled:
            pen.line((left, height, right, height), cell.ink)
