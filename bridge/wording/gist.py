"""The opening of a Markdown answer, without markup, code or paths."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from bridge.wording.phrases import clipped

_CHARACTERS_READ = 3000
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_ADDRESS = re.compile(r"\w+://\S+[^\s.,;:)]")
_PATH = re.compile(r"(?<!\S)(?:[~.]{0,2}/|[\w.-]+/(?=\S*[./]\w))(?:[\w.@-]+/)*(?=[\w.-])")


def gist(markdown: str, words: int) -> str:
    """Empty when the answer opens with nothing but code or tables."""
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown[:_CHARACTERS_READ])
    blocks = [(opener.type, _spoken(token)) for opener, token in pairwise(tokens) if token.children]
    paragraphs = [text for kind, text in blocks if kind == "paragraph_open" and text]
    opening = next(iter(paragraphs or [text for kind, text in blocks if kind == "heading_open"]), "")
    first, *rest = _SENTENCE_END.split(opening)
    for sentence in rest:
        if len(f"{first} {sentence}".split()) > words:
            break
        first += f" {sentence}"
    return clipped(first, words)


def _spoken(inline: Token) -> str:
    pieces = []
    for token in inline.children or ():
        if token.type == "code_inline":
            is_plain = re.fullmatch(r"[\w./~@ -]{1,60}(\(\))?", token.content)
            pieces.append(token.content.removesuffix("()") if is_plain else "some code")
        else:
            pieces.append(" " if token.type.endswith("break") else token.content)
    text = _PATH.sub("", _ADDRESS.sub("a link", "".join(pieces)))
    return " ".join(text.split())
