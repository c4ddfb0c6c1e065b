"""Draws a terminal's screen as a picture for a phone."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.color_triplet import ColorTriplet
from rich.style import Style

from bridge.channels.screen_colours import LOOK_ALIKES, THEME, rows_of_spans

# 100 columns stay under the 1280 pixels to which Telegram shrinks a photo, and box-drawing joins up at this size.
_FONT_SIZE, _CELL_WIDTH, _CELL_HEIGHT, _BASELINE, _MARGIN = 20, 12, 23, 18, 16
# Telegram refuses a photo that is too large, or twenty times as wide as it is high.
_FEWEST_COLUMNS, _MOST_COLUMNS, _FEWEST_ROWS, _MOST_ROWS = 40, 250, 6, 150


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
    picture = Image.new("RGB", size, THEME.background_color)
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
    """Each row's visible cells."""
    for spans in rows_of_spans(coloured):
        cells, column = [], 0
        for span in spans:
            for character in span.text:
                width = cell_len(character)
                if width and column < _MOST_COLUMNS and (character.strip() or span.paper != THEME.background_color):
                    drawn = character.translate(LOOK_ALIKES)
                    cells.append(_Cell(column, width, drawn, span.ink, span.paper, span.style))
                column += width
        yield cells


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
    if cell.paper != THEME.background_color:
        pen.rectangle((left, top, right, top + _CELL_HEIGHT - 1), cell.paper)
    centred = left + (cell.width - 1) * _CELL_WIDTH // 2
    for shift in (0, 1) if cell.style.bold else (0,):
        pen.text((centred + shift, baseline), cell.character, cell.ink, font, anchor="ls")
    for is_ruled, height in ((cell.style.underline, baseline + 2), (cell.style.strike, baseline - 6)):
        if is_ruled:
            pen.line((left, height, right, height), cell.ink)
