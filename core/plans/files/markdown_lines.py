"""Which lines of a Markdown file are prose, headings, code or comments.

The parser finds only those. Boxes are then sought line by line, because people type many that CommonMark rejects.
"""

import re
import textwrap
from dataclasses import dataclass
from itertools import islice

from markdown_it import MarkdownIt
from markdown_it.token import Token

from core.plans.files.plan_file import LINE_BREAK, MAX_MARKDOWN_LINES, PlanUnreadable

_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,40}m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
)
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_SPAN_OR_OPENER = re.compile(r"`[^`]*`|<!--|<pre\b[^<>]*>")
_PHASE = re.compile(r"[*_]{0,2}phase \d+[*_]{0,2}(?:$|:| [-–—])", re.IGNORECASE)
_TIGHT_HEADING = re.compile(r"(#{2,6})([^\W\d].*)")


@dataclass
class Line:
    number: int
    start: int
    end: int
    text: str
    heading_level: int = 0
    heading: str = ""
    is_code: bool = False
    comment: str = ""
    # Set where the line may be code or comment by mistake: where it is, and the cure.
    doubt: str = ""
    # `text` with a NUL for each character of its comments.
    masked: str = ""

    def offsets(self, file_text: str) -> list[int]:
        """Where in the file each character of `text` is."""
        written = file_text[self.start : self.end]
        invisible = {place for found in _INVISIBLE.finditer(written) for place in range(*found.span())}
        visible = [place for place in range(len(written)) if place not in invisible]
        visible = visible[: len("".join(written[place] for place in visible).rstrip())]
        after_dedent = visible[len(visible) - len(self.masked) :]
        return [self.start + place for place, letter in zip(after_dedent, self.masked, strict=True) if letter != "\0"]


def markdown_lines(text: str) -> tuple[list[Line], list[str]]:
    """The lines, and the contents of the fenced blocks."""
    lines = _split(text)
    parser = MarkdownIt("commonmark", {"maxNesting": 60}).disable(["inline", "reference", "html_block"])
    # A quote ends at its first unquoted line: looking further for lazy continuations takes quadratic time.
    parser.block.ruler.push("end_of_quote", lambda state, start, end, silent: silent, {"alt": ["blockquote"]})
    tokens = parser.parse("\n".join(_without_front_matter(lines)) + "\n")
    # One missing fence shifts the pairing of all the others, so the block that is left open may be an earlier one.
    is_unpaired = any(token.type == "fence" and _doubt(token) for token in tokens)
    for position, token in enumerate(tokens):
        if token.map and token.type in ("fence", "code_block"):
            doubt = _doubt(token) or ("is in a code block that may be left open. Close it" if is_unpaired else "")
            for line in lines[token.map[0] : token.map[1]]:
                line.is_code, line.doubt = True, doubt
        elif token.map and token.type == "heading_open" and token.map[1] - token.map[0] <= 2:
            line = lines[token.map[0]]
            line.heading_level, line.heading = int(token.tag[1]), tokens[position + 1].content
    _take_out_comments(lines)
    for line in lines:
        if not line.text.strip():
            line.heading_level = 0
        elif not line.is_code and (tight := _TIGHT_HEADING.match(line.text)):
            line.heading_level, line.heading = len(tight[1]), tight[2]
        elif not line.is_code and _PHASE.match(line.text):
            line.heading_level, line.heading = 2, line.text.replace("*", "")
    return lines, [token.content for token in tokens if token.type == "fence"]


def require_line_count(text: str) -> None:
    if next(islice(LINE_BREAK.finditer(text), MAX_MARKDOWN_LINES, None), None):
        raise PlanUnreadable(f"The plan is over the limit of {MAX_MARKDOWN_LINES:,} lines.", "Split it up.")


def _split(text: str) -> list[Line]:
    spans, start = [], 0
    for line_break in LINE_BREAK.finditer(text):
        spans.append((start, line_break.start()))
        start = line_break.end()
    spans.append((start, len(text)))
    joined = "\n".join(_INVISIBLE.sub("", text[start:end]).rstrip() for start, end in spans)
    shown = textwrap.dedent(_ODD_SPACE.sub(" ", joined)).split("\n")
    return [Line(number, *span, line) for number, (span, line) in enumerate(zip(spans, shown, strict=True), 1)]


def _without_front_matter(lines: list[Line]) -> list[str]:
    """Its closing rule would otherwise make a heading of its last line."""
    texts = [line.text for line in lines]
    first = next((position for position, text in enumerate(texts) if text), 0)
    if texts[first] == "---" and "---" in texts[first + 1 :]:
        texts[texts.index("---", first + 1)] = ""
    return texts


def _doubt(block: Token) -> str:
    assert block.map
    if block.type == "code_block":
        return "is indented as code. Indent it less"
    inside = block.content.splitlines()
    is_closed = block.map[1] - block.map[0] >= block.content.count("\n") + 2
    if is_closed and not any(line.startswith(block.markup) for line in inside):
        return ""
    return f"is in a code block left open on line {block.map[0] + 1}. Close the block"


def _take_out_comments(lines: list[Line]) -> None:
    last_closer = max((line.number for line in lines if "-->" in line.text or "</pre>" in line.text), default=0)
    closer = doubt = ""
    opened_on = 0
    for line in lines:
        if line.is_code and not closer:
            continue
        text, kept, hidden, position = line.text, [], [], 0
        if closer:
            if not doubt and "<!--" in text.partition(closer)[0] and closer == "-->":
                doubt = f"is in a comment left open on line {opened_on}. Close the comment"
                for swallowed in lines[opened_on - 1 : line.number]:
                    swallowed.doubt = doubt
            line.doubt = doubt
        while position < len(text):
            if closer:
                found = text.find(closer, position)
                end = len(text) if found < 0 else found + len(closer)
                hidden.append(text[position:end])
                kept.append("\0" * (end - position))
                position, closer = end, closer if found < 0 else ""
            elif opener := _SPAN_OR_OPENER.search(text, position):
                starts_line, never_closed = (
                    not position and not text[: opener.start()].strip(),
                    line.number > last_closer,
                )
                if opener[0].startswith("`") or (not starts_line and (never_closed or opener[0] != "<!--")):
                    kept.append(text[position : opener.end()])
                else:
                    kept.append(text[position : opener.start()] + "\0" * len(opener[0]))
                    closer, opened_on = "-->" if opener[0] == "<!--" else "</pre>", line.number
                    is_sound = starts_line and not never_closed
                    doubt = "" if is_sound else f"is in a comment left open on line {line.number}. Close the comment"
                position = opener.end()
            else:
                kept.append(text[position:])
                break
        line.masked, line.comment = "".join(kept), "".join(hidden)
        line.text = line.masked.replace("\0", "").rstrip()
