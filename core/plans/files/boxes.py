"""A checkbox line, however it was typed."""

import re
from dataclasses import dataclass, field

from core.plans.files.markdown_lines import Line
from core.plans.files.marks import Marks, read_marks
from core.plans.files.plan_file import Edit

BULLETS = r"\-*+•◦▪‣●○·–—−‐‑"
_TICKS = "xXｘＸ×хХ✓✔✅☑☒√"
_GAP = "[ \t\ufe0f]"
_SQUARE = rf"\\?[\[［](?P<inside>{_GAP}{{0,4}}(?P<mark>[{_TICKS}\-–~/>?!_.]?){_GAP}{{0,4}})\\?[\]］]"
_BOX_LINE = re.compile(
    rf"(?P<indent>[ \t>]*+)(?P<hashes>#{{1,6}} *+)?(?:\\?[{BULLETS}][ \t]*+){{0,3}}"
    rf"(?:(?P<number>\d{{1,9}}(?:\.\d{{1,9}}){{0,5}})\\?[.)]?[ \t]*+(?:[{BULLETS}] *+)?)?"
    rf"(?:{_SQUARE}|(?P<glyph>[☐☑☒])\ufe0f?)(?!\(\S+\)|: *\S+://)(?P<optional>\\?\*(?=\s|\d))?(?P<rest>.*)"
)
_ID = re.compile(
    r"""(?P<open>\*\*|__|`|\[)?(?i:(?P<word>task|step)[ ])?
    (?: (?P<task>(?:[A-Za-z0-9]{1,20}_){0,4}[Tt]-?\d{1,9}(?:\.\d{1,9}){0,5}[A-Za-z]{0,2}(?:[_-][A-Z0-9]{1,20}){0,4})
      | (?P<number>\d{1,9}(?:\.\d{1,9}){0,5}[a-z]?)
      | (?P<label>[A-Za-z]{1,8}[-_]?\d{1,9}(?:\.\d{1,9}){0,5}[a-z]?|[A-Z]) )
    (?P<stop>\\?[.:)])?(?P<close>\*\*|__|`|\])?(?P<late_stop>[.:])?(?:[ \t]+(?:[-–—:][ \t]+)?|$|(?<=[.:)])(?=[A-Z]))""",
    re.VERBOSE,
)
_LEADING_TAGS = re.compile(r"(?:\[(?:P|US\d+|GLM[^\]]{0,30})\]\s*){0,4}", re.IGNORECASE)


@dataclass(eq=False)
class Box:
    source: Line
    indent: int
    id: str
    done: bool
    optional: bool
    marks: Marks
    headings: tuple[Line, ...] = ()
    notes: list[Line] = field(default_factory=list)
    parent: "Box | None" = None
    children: "list[Box]" = field(default_factory=list)

    @property
    def line(self) -> int:
        return self.source.number

    @property
    def section(self) -> int:
        return self.headings[-1].number if self.headings else 0

    def with_parents(self) -> "list[Box]":
        return [*self.parent.with_parents(), self] if self.parent else [self]

    def leaves(self) -> "list[Box]":
        return [leaf for child in self.children for leaf in child.leaves()] or [self]

    def edits_to_tick(self, text: str) -> list[Edit]:
        box, offsets = _BOX_LINE.match(self.source.text), self.source.offsets(text)
        assert box
        if box["glyph"]:
            return [Edit(offsets[box.start("glyph")], offsets[box.start("glyph")] + 1, "☑")]
        start, end = box.span("inside")
        return [Edit(offsets[start], offsets[end - 1] + 1 if end > start else offsets[start], "x")]


def starts_with_box(text: str) -> bool:
    return bool(_BOX_LINE.match(text))


def is_numbered(lines: list[Line]) -> bool:
    """Whether most boxes start with a number, so that "3 Deploy" has an id, as "3 retries at most" has not."""
    texts = [found["rest"].strip() for line in lines if not line.is_code and (found := _BOX_LINE.match(line.text))]
    return len(texts) > 1 and 2 * sum(text[:1].isdigit() for text in texts) > len(texts)


def read_box(line: Line, numbered: bool) -> Box | None:
    if line.is_code or not (found := _BOX_LINE.match(line.text)):
        return None
    written_id, rest = split_id(found["rest"].strip(), numbered)
    mark = found["mark"] or found["glyph"]
    return Box(
        source=line,
        # A box in a heading stands above every list item.
        indent=2 * found["hashes"].count("#") - 16 if found["hashes"] else len(found["indent"].expandtabs(4)),
        id=written_id or found["number"] or "",
        done=bool(mark) and mark in _TICKS,
        optional=bool(found["optional"]),
        marks=read_marks(rest),
    )


def split_id(text: str, numbered: bool = False) -> tuple[str, str]:
    tags = _LEADING_TAGS.match(text)
    found = _ID.match(text, tags.end() if tags else 0)
    if not found:
        return "", text
    is_set_off = found["stop"] or found["late_stop"] or found["close"] or found["word"]
    is_number = found["number"] and (numbered or "." in found["number"])
    if not (is_set_off or found["task"] or is_number) or found["label"] == "P":
        return "", text
    unclosed = found["open"] if found["open"] and not found["close"] else ""
    rest = text[found.end() :]
    if unclosed in ("**", "__"):
        unclosed, rest = "", rest.replace(unclosed, "", 1)
    return found["task"] or found["number"] or found["label"], text[: found.start()] + unclosed + rest
