"""Text that knows the tags around each of its characters, so that it can be cut anywhere and stay well formed."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby

_ANSI = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-Z])")
# The last two ranges reorder the text around them, so that it reads as something it is not.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LONE_SURROGATE = re.compile(r"[\ud800-\udfff]")
_VISIBLE = re.compile(r"[^\s\u180e\u200b-\u200f\u2060\u2800\u3164\ufeff\ufffc\U000e0000-\U000e007f]")
_TAB_WIDTH = 4
_URL_OR_WORD = re.compile(r"https?://\S+|[\w@~./+-]+(?::\d+)*")
_EXTENSION = re.compile(r"\w\.[^\W\d_]{2}")
_EMAIL_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+")
LONGEST_TEXT = 4096
MOST_ENTITIES = 100
LONGEST_HTML = 32768

_BREAKS_BEST_FIRST = ("\n\n", "\n", " ")


@dataclass(frozen=True)
class Tag:
    opening: str
    closing: str
    # Telegram neither restyles such text nor looks for links in it.
    verbatim: bool = False


Style = tuple[Tag, ...]

BOLD = Tag("<b>", "</b>")
ITALIC = Tag("<i>", "</i>")
STRUCK = Tag("<s>", "</s>")
QUOTE = Tag("<blockquote>", "</blockquote>")
CODE = Tag("<code>", "</code>", verbatim=True)
PRE = Tag("<pre>", "</pre>", verbatim=True)


def link(url: str) -> Tag:
    return Tag(f'<a href="{html.escape(url)}">', "</a>", verbatim=True)


def source_code(language: str) -> Tag:
    return Tag(f'<pre><code class="language-{html.escape(language)}">', "</code></pre>", verbatim=True)


def is_verbatim(style: Style) -> bool:
    return any(tag.verbatim for tag in style)


def with_tag(style: Style, tag: Tag) -> Style:
    """Add a tag as far as Telegram can nest it: no tag twice, and code inside nothing but a quote."""
    if tag in style or is_verbatim(style):
        return style
    if tag == CODE:
        return (QUOTE, CODE) if QUOTE in style else (CODE,)
    return (*style, tag)


@dataclass(frozen=True)
class StyledText:
    text: str
    styles: tuple[Style, ...]

    def __getitem__(self, part: slice) -> "StyledText":
        return StyledText(self.text[part], self.styles[part])

    def html(self) -> str:
        return "".join(part if isinstance(part, str) else part.opening for part in self._markup())

    def entity_count(self) -> int:
        return sum(isinstance(part, Tag) for part in self._markup())

    def _markup(self) -> Iterator[Tag | str]:
        """Each tag where it opens, between finished pieces of HTML."""
        open_tags: list[Tag] = []
        position = 0
        for style, run in groupby(self.styles):
            while tuple(open_tags) != style[: len(open_tags)]:
                yield open_tags.pop().closing
            yield from style[len(open_tags) :]
            open_tags = list(style)
            end = position + sum(1 for _ in run)
            yield html.escape(self.text[position:end], quote=False)
            position = end
        yield from (tag.closing for tag in reversed(open_tags))


def styled(text: str, style: Style = ()) -> StyledText:
    return StyledText(text, (style,) * len(text))


def joined(parts: Iterable[StyledText], separator: str = "", style: Style = ()) -> StyledText:
    """Join the parts that hold any text; `style` is the separator's."""
    gap = styled(separator, style)
    spaced = [item for part in parts if part.text for item in (gap, part)][1:]
    return StyledText("".join(part.text for part in spaced), tuple(chain.from_iterable(p.styles for p in spaced)))


def length(text: str) -> int:
    """As Telegram counts it."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def printable(text: str) -> str:
    """Without what a terminal would obey, and Telegram would mangle or refuse."""
    text = _ANSI.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return _LONE_SURROGATE.sub("\ufffd", _CONTROL.sub("", text)).expandtabs(_TAB_WIDTH)


def is_blank(text: str) -> bool:
    """Whether Telegram would refuse this text as empty."""
    return _VISIBLE.search(text) is None


def with_file_names_as_code(whole: StyledText) -> StyledText:
    """.md, .sh and .py are also domains, so Telegram would make links of them."""
    styles = list(whole.styles)
    for match in _URL_OR_WORD.finditer(whole.text):
        word = match[0].rstrip(".-")
        if _is_file_name(word):
            name = slice(match.start(), match.start() + len(word))
            styles[name] = [with_tag(style, CODE) for style in styles[name]]
    return StyledText(whole.text, tuple(styles))


def _is_file_name(word: str) -> bool:
    return "://" not in word and bool(_EXTENSION.search(word)) and not _EMAIL_ADDRESS.fullmatch(word)


def split(whole: StyledText) -> Iterator[StyledText]:
    """Into parts that each fit one message."""
    start = 0
    while start < len(whole.text):
        part = whole[start : start + LONGEST_TEXT]
        while not _fits(part):
            part = part[: len(part.text) * 7 // 8]
        if start + len(part.text) < len(whole.text):
            part = part[: _cleanest_end(part.text)]
        start += len(part.text)
        if not is_blank(part.text):
            yield _trimmed(part)


def _fits(part: StyledText) -> bool:
    return (
        length(part.text) <= LONGEST_TEXT
        and part.entity_count() <= MOST_ENTITIES
        and len(part.html().encode()) <= LONGEST_HTML
    )


def _cleanest_end(text: str) -> int:
    # A break in the first half would turn one long text into many short messages.
    for gap in _BREAKS_BEST_FIRST:
        found = text.rfind(gap, len(text) // 2)
        if found >= 0:
            return found + len(gap)
    return len(text)


def _trimmed(part: StyledText) -> StyledText:
    """Without blank lines at either end; the first line keeps its indentation."""
    first_visible = len(part.text) - len(part.text.lstrip())
    return part[part.text.rfind("\n", 0, first_visible) + 1 : len(part.text.rstrip())]
