"""Text that knows the tags around each of its characters, so that it can be cut anywhere and stay well formed."""

import html
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby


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
