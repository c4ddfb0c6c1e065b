"""An agent's Markdown as blocks of plain sentences: what is left of it when it is read aloud."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

CODE = "some code"
"""Stands for inline code that cannot be said."""
_LONGEST_CODE = 60
_LONGEST_RUN = 120
_SAYABLE = re.compile(r"(?:[\w./~@$#%,'\" *-]|:(?![=:\d])|=(?![=>]))+")
_PATH = re.compile(r"[\w.~@*<>-]*(?:/[\w.@*<>-]*)+")
_IS_SURELY_A_PATH = re.compile(r"^[~.]{1,2}/|^/\w.*/|\w/\.?$|/[\w.*-]*\.[a-z]+\.?$|^\.?[a-z_]+(?:/[a-z_-]+){3}")
_CALL = re.compile(r"(?<=\w)\((?:[^()]|\([^()]*\))*\)")
_KEYS = {"/": "slash", "\\": "backslash", "?": "question mark", "*": "star", "#": "hash", "-": "dash", ".": "dot"}
_KEYS |= {"<": "less than", ">": "greater than"}
_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)(?<!\.\.)(?<!^\d)(?<!^\d\d)(?:\.|[!?]+)[\"”’')]*\s+|[。！？]"
)
_ID = r"(?<![\w.#-])(?=[a-f-]*\d)(?=[\d-]*[a-f])([0-9a-f]{4})[0-9a-f]{3,}(?:-[0-9a-f]{4,})*(?![\w-])"
_REWRITES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"^(?:\[ \]|[☐⬜]) ?", "Not done: "),
    (r"^[❌✗✘] ?(?=\S)", "Not OK: "),
    (r"^[⚠🚨]\ufe0f? *(?!(?i:warning|note|important|caution))(?=\w)", "Warning: "),
    (r"^\|.*\|$", ""),
    (r"</?(?:details|summary|br|b|i|p|kbd|sub|sup)\s?/?>|^\[[xX]\] |^\[![A-Z]+\]", " "),
    (r"\b\w+://\S*[^\s.,;:!?)]", "a link"),
    (rf"[!-~]{{{_LONGEST_RUN},}}", CODE),
    (
        rf"(?<![\w.~@*<>/-]){_PATH.pattern}",
        lambda path: _last_name(path[0]) if _IS_SURELY_A_PATH.search(path[0]) else path[0],
    ),
    (r"(?<=[a-z]):\d+(?:[-–,:]\d+)*\b", ""),
    (r" ?\((?:at |see )?(?:lines?|L) ?~?\d[^()]{0,40}\)| (?:at|on) lines? ~?\d+(?:[-–]\d+)?\b(?!,? (?:and|\d))", ""),
    (r"^Lines? \d+(?:[-–]\d+)?(?::| [—–-])", ""),
    (r"(?: ?→ ?[^→.]+){2,}", lambda steps: re.sub(" ?→ ?", ", then ", steps[0])),
    (r" ?(?:→|⇒|(?<= )[-=]>) ?", " to "),
    (r"§ ?", "section "),
    (r"[\u2190-\u21ff\u2300-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]|\*\*+|`", " "),
    (r" [·|•] ", ", "),
    (r" ?— ?| (?:–|--?) ", " — "),
    (r"\s+", " "),
    (r" (?=[.,;:!?](?: |$))|^[ ,;:—]+|[ ,—]+$", ""),
)


class Kind(Enum):
    HEADING = auto()
    """Also a paragraph that is all in bold."""
    PARAGRAPH = auto()
    LIST = auto()
    CODE = auto()
    TABLE = auto()


@dataclass(frozen=True)
class Block:
    kind: Kind
    text: str = ""
    """Of code, only what is short enough to say."""
    lead: str = ""
    """The words in bold that it opens with. Of a table's row, the cell that is in prose, with the row's name."""
    items: tuple[tuple["Block", ...], ...] = ()
    """A list's items, or a table's rows."""
    first_number: int | None = None


def blocks(markdown: str) -> list[Block]:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return list(_blocks(SyntaxTreeNode(parser.parse(markdown)).children))


def sentences(text: str) -> list[str]:
    """A full stop inside brackets ends none."""
    found, start = [], 0
    for end in _SENTENCE_END.finditer(text):
        sentence = text[start : end.end()]
        is_quoted = re.search(r"[!?.][\"”’')]+\s+$", end[0]) and text[end.end() : end.end() + 1].islower()
        if (sentence.count("(") <= sentence.count(")") and not is_quoted) or len(sentence) > 400:
            found.append(sentence.strip())
            start = end.end()
    return [*found, text[start:]] if text[start:] else found


def ended(text: str) -> str:
    """As a whole sentence, so that a voice pauses after it."""
    text = text.rstrip(" ,;:—")
    return text if not text or re.search(r"[.!?…。！？][\"”’')]*$", text) else f"{text}."


def is_question(sentence: str) -> bool:
    return bool(re.search(r"[?？]!?[\"”)]*$", sentence))


def length(text: str) -> int:
    """In words as they are heard: `user_store.py` is three."""
    return sum(max(len(re.findall(r"[^\W_]+(?:['’]\w+)?", word)), 1, len(word) // 12) for word in text.split())


def for_the_ear(text: str) -> str:
    """Nobody can use a commit's id by ear, so it is left out where the sentence allows, and otherwise cut short."""
    text = re.sub(rf",? (?:as|with (?:the )?(?:hash|id)) (?:commit )?{_ID}| ?\((?:commit )?{_ID}\)", "", text)
    return re.sub(_ID, r"\1", text).replace(" — ", ", ").replace(f"the {CODE}", "the code")


def _blocks(nodes: Sequence[SyntaxTreeNode]) -> Iterator[Block]:
    for node in nodes:
        match node.type:
            case "heading" | "paragraph":
                yield from _lines(node)
            case "blockquote":
                yield from _blocks(node.children)
            case "bullet_list" | "ordered_list":
                items = tuple(found for item in node.children if (found := tuple(_blocks(item.children))))
                number = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
                yield from [Block(Kind.LIST, items=items, first_number=number)] if items else ()
            case "fence" | "code_block":
                said = "" if "\n" in node.content.strip() else _cleaned(_code(node.content))
                yield Block(Kind.CODE, "" if CODE in said else said)
            case "table":
                yield _table(node)


def _lines(node: SyntaxTreeNode) -> Iterator[Block]:
    """A line break is a space in wrapped prose. Before a capital or a mark, and after a title, it ends a paragraph."""
    lines: list[list[SyntaxTreeNode]] = [[]]
    for child in node.children[0].children:
        if child.type.endswith("break"):
            lines.append([])
        elif child.type != "text" or child.content:
            lines[-1].append(child)
    held = None
    for line in lines:
        if not re.search(r"\w", text := _cleaned(raw := _inline(line))):
            continue
        lead = _cleaned(_inline(line[:1])) if line[0].type == "strong" else ""
        is_title = node.type == "heading" or (lead == text and text[-1] not in ".!?")
        block = Block(Kind.HEADING if is_title else Kind.PARAGRAPH, text, lead)
        if held and held.kind is Kind.PARAGRAPH and not lead and (raw[0].islower() or held.text[-1] in ",.!?"):
            held = replace(held, text=f"{held.text} {text}")
        else:
            yield from [held] if held else ()
            held = block
    yield from [held] if held else ()


def _table(node: SyntaxTreeNode) -> Block:
    """Each cell is said with the name of its column."""
    head, *rows = (
        [_cleaned(_inline(cell.children)) for cell in row.children] for part in node.children for row in part.children
    )

    def said(row: list[str]) -> str:
        named = [f"{name}: {cell}" if name else cell for name, cell in zip(head[1:], row[1:], strict=True) if cell]
        return " ".join(map(ended, filter(None, [row[0], *named])))

    def lead(row: list[str]) -> str:
        prose = max(row, key=lambda cell: len(cell.split()))
        is_prose = len(re.findall(r"(?<!\S)[A-Za-z]{2,}\b", prose)) >= 3 and CODE not in f"{row[0]} {prose}"
        return "" if not is_prose else f"{row[0]}: {prose}" if row[0].strip("#0123456789") not in ("", prose) else prose

    return Block(Kind.TABLE, items=tuple((Block(Kind.PARAGRAPH, said(row), lead(row)),) for row in rows if any(row)))


def _inline(nodes: Sequence[SyntaxTreeNode]) -> str:
    def said(node: SyntaxTreeNode) -> str:
        if node.type == "code_inline":
            return _code(node.content)
        if node.type == "s":
            return ""
        if node.type == "text":
            return {"✅": "yes", "✓": "yes", "❌": "no", "✗": "no"}.get(node.content, node.content)
        return _inline(node.children)

    return "".join(map(said, nodes))


def _code(code: str) -> str:
    """Names and short commands can be said. Of a call, the name is."""
    code = code.strip()
    if code in _KEYS:
        return _KEYS[code]
    code = _CALL.sub("", code[: 4 * _LONGEST_CODE]).strip("[]{}<>\"'$; ")
    if _PATH.fullmatch(code) and not re.fullmatch(r"/[\w-]+|.*/[A-Z]\w*/[A-Z]\w*", code):
        code = _last_name(code)
    elif len(shown := _cleaned(code)) > _LONGEST_CODE or len(shown.split()) > 7 or not _SAYABLE.fullmatch(shown):
        return CODE
    return re.sub(r"(?<!\w)\*+|[:,]+$", "", code) if re.search(r"\w", code) else CODE


def _last_name(path: str) -> str:
    *_, name = ["", *filter(re.compile(r"\w").search, path.split("/"))]
    return re.sub("[<>]", "", name) + "." * path.endswith("/.")


def _cleaned(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text
