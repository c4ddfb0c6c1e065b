"""An agent's screen as rows of coloured spans."""

from bridge.channels.screen_colours import LOOK_ALIKES, THEME, Span, rows_of_spans
from bridge.channels.web.bodies import Body
from bridge.redaction import Redactor


class SpanView(Body):
    text: str
    colour: str | None = None
    background: str | None = None
    bold: bool = False


def coloured_rows(coloured: str, redactor: Redactor) -> list[list[SpanView]]:
    rows = []
    for spans in rows_of_spans(coloured.rstrip()):
        plain = "".join(span.text for span in spans)
        # A change of colour can split a secret, which would then go unrecognised.
        rows.append([*map(_view, spans)] if (clean := redactor.clean(plain)) == plain else [SpanView(text=clean)])
    return rows


def _view(span: Span) -> SpanView:
    return SpanView(
        text=span.text.translate(LOOK_ALIKES),
        colour=None if span.ink == THEME.foreground_color else span.ink.hex,
        background=None if span.paper == THEME.background_color else span.paper.hex,
        bold=bool(span.style.bold),
    )
