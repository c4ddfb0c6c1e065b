"""Markdown as styled text. Telegram has no headings, lists or tables, so they are drawn with what it has."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from bridge.channels.telegram import styled_text as tags
from bridge.channels.telegram.styled_text import Style, StyledText, joined, printable, styled, with_tag

_BOXES = {"[ ] ": "☐", "[x] ": "☑", "[X] ": "☑"}
_MAX_NESTING = 40
_PHONE_COLUMNS = 48
_MOST_REPEATED = 20_000
_LANGUAGE = re.compile(r"[\w+#.-]{1,32}")
_WEB_ADDRESS = re.compile(r"https?://[\w-]+(?:\.[\w-]+)+(?:[:/?#]\S{0,2000})?")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


def from_markdown(source: str) -> StyledText:
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _MAX_NESTING})
    # A link definition that nothing refers to would vanish, so definitions stay text.
    tokens = parser.enable(["table", "strikethrough"]).disable("reference").parse(source)
    levels = (token.level for block in tokens for token in (block, *(block.children or ())))
    if max(levels, default=0) >= _MAX_NESTING - 1:
        return styled(source)  # The parser drops whatever lies deeper.
    return _Document(source.split("\n")).blocks(SyntaxTreeNode(tokens).children, ())


@dataclass(frozen=True)
class _Document:
    lines: list[str]

    def blocks(self, nodes: Iterable[SyntaxTreeNode], style: Style, depth: int = 0) -> StyledText:
        return joined((self._block(node, style, depth) for node in nodes), "\n" if depth else "\n\n", style)

    def _block(self, node: SyntaxTreeNode, style: Style, depth: int) -> StyledText:
        match node.type:
            case "heading":
                return _inlines(node, with_tag(style, tags.BOLD))
            case "blockquote":
                return self.blocks(node.children, with_tag(style, tags.QUOTE), depth)
            case "bullet_list" | "ordered_list":
                return joined((self._item(item, style, depth) for item in node.children), "\n", style)
            case "fence" | "code_block":
                return _code_block(node, style)
            case "table":
                return self._table(node, style)
            case "hr":
                return styled("———", style)
            case _:
                return _inlines(node, style)

    def _item(self, item: SyntaxTreeNode, style: Style, depth: int) -> StyledText:
        marker = item.info + item.markup if item.info else "•"
        opening = next((node.token for node in item.walk() if node.token and node.type != "inline"), None)
        if opening and opening.type == "text" and (box := _BOXES.get(opening.content[:4])):
            opening.content = opening.content[4:]
            marker = f"{marker} {box}" if item.info else box
        return joined([styled(f"{'   ' * depth}{marker} ", style), self.blocks(item.children, style, depth + 1)])

    def _table(self, table: SyntaxTreeNode, style: Style) -> StyledText:
        rows = [[_inlines(cell, style) for cell in row.children] for part in table.children for row in part.children]
        source = self.lines[slice(*table.map or (0, 0))]
        if any(len(_CELL_BORDER.split(line.strip(" >").strip("|"))) > len(rows[0]) for line in source):
            return styled("\n".join(source), with_tag(style, tags.PRE))  # The parser drops surplus cells.
        if sum(len(cell.text) for cell in rows[0]) * len(rows) > _MOST_REPEATED:
            return styled("\n".join(source), with_tag(style, tags.PRE))  # As records, each row repeats the headings.
        widths = [max(len(cell.text) for cell in column) for column in zip(*rows, strict=True)]
        has_links = any(node.type in ("link", "image") for node in table.walk())
        if has_links or sum(widths) + 2 * len(widths) > _PHONE_COLUMNS:
            return _records(rows, style)
        return styled(_grid(rows, widths), with_tag(style, tags.PRE))


def _grid(rows: list[list[StyledText]], widths: list[int]) -> str:
    header, *body = ["  ".join(c.text.ljust(w) for c, w in zip(row, widths, strict=True)).rstrip() for row in rows]
    return "\n".join([header, "  ".join("-" * width for width in widths), *body])


def _records(rows: list[list[StyledText]], style: Style) -> StyledText:
    """A table too wide for a phone: each row as lines of "heading: value"."""
    header, *body = rows
    if not body:
        return joined(header, " | ", style)
    records = (
        joined((joined(pair, ": ", style) for pair in zip(header, row, strict=True)), "\n", style) for row in body
    )
    return joined(records, "\n\n", style)


def _code_block(node: SyntaxTreeNode, style: Style) -> StyledText:
    code, label = node.content.rstrip("\n"), node.info.strip()
    if code and _LANGUAGE.fullmatch(label):
        return styled(code, with_tag(style, tags.source_code(label)))
    return joined([styled(label, style), styled(code, with_tag(style, tags.PRE))], "\n", style)


def _inlines(parent: SyntaxTreeNode, style: Style) -> StyledText:
    return joined(_inline(node, style) for node in parent.children)


def _inline(node: SyntaxTreeNode, style: Style) -> StyledText:
    match node.type:
        case "inline":
            return _inlines(node, style)
        case "strong" if node.markup == "__" and (name := _inlines(node, style).text).isidentifier():
            return styled(f"__{name}__", style)  # From a programmer's agent, __init__ is a name and not emphasis.
        case "strong":
            return _inlines(node, with_tag(style, tags.BOLD))
        case "em":
            return _inlines(node, with_tag(style, tags.ITALIC))
        case "s":
            return _inlines(node, with_tag(style, tags.STRUCK))
        case "code_inline":
            return styled(node.content, with_tag(style, tags.CODE))
        case "link" | "image":
            return _link(node, style)
        case "softbreak" | "hardbreak":
            return styled("\n", style)
        case _:
            return styled(printable(node.content), style)  # A character reference can spell a control character.


def _link(node: SyntaxTreeNode, style: Style) -> StyledText:
    target = str(node.attrs.get("href") or node.attrs.get("src") or "")
    label = _inlines(node, style)
    notes = [printable(str(node.attrs.get("title", "")))]
    if label.text.strip() and _WEB_ADDRESS.fullmatch(target):
        label = _inlines(node, with_tag(style, tags.link(target)))
    elif label.text != target:
        notes.insert(0, target)  # Telegram silently drops a link to a file or to localhost.
    return joined([label, *(styled(f"({note})", style) for note in notes if note)], " ", style)
