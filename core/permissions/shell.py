"""Reads a shell command into the programs that it would run, with their words as the shell would pass them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

LONGEST_COMMAND = 20_000
UNKNOWN = "\0"
"""Stands before a part of a word whose value only the running shell knows. The part follows as it was written."""

_DEEPEST = 150
_MOST_HERE_DOCUMENTS = 20
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_COMMANDS = ("command", "declaration_command", "unset_command")
_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_INERT = ("raw_string", "ansi_c_string", "comment", "heredoc_start", "heredoc_end")
_QUOTED = ("raw_string", "ansi_c_string", "string")
_SUBSCRIPT = re.compile(r"\w\[[^\]]{0,200}(\$\(|`)")
"""bash runs what is in an array's subscript, even a quoted one, wherever it takes the text for a variable."""
_BEFORE_A_COMMENT = re.compile(r"(?s)\A\s?\Z|[^\\][ \t\n;]\Z")
_DELIMITER = re.compile(r"""\\?(['"]?)([\w-]+)\1""")
_ESCAPED_BLANK = re.compile(r"\\[ \t]")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_BRACES = re.compile(r"\{[^{}]*(,|\.\.)[^{}]*\}")
_DESCRIPTOR = re.compile(r"\d+|-")


@dataclass
class Step:
    """One program, or a redirection that has none."""

    words: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)
    """Set for this program alone."""
    writes: list[str] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)
    given: str | None = None
    """A here-document or a here-string."""
    is_piped_into: bool = False
    is_substituted: bool = False


@dataclass(frozen=True)
class Script:
    steps: tuple[Step, ...] = ()
    is_readable: bool = False
    """Otherwise the steps are those that could be made out, and there may be more."""


def read_script(source: str) -> Script:
    if len(source) > LONGEST_COMMAND or source.count("<<") > _MOST_HERE_DOCUMENTS:
        return Script()
    # One byte for each character, so that the tree's offsets are the string's. The shell gives no meaning to any
    # character beyond ASCII, and the grammar's C code is not safe with all of them.
    ascii_only = re.sub(r"[^\t\n -~]", "_", source).encode()
    root = Parser(Language(tree_sitter_bash.language())).parse(ascii_only).root_node
    reader = _Reader(source.replace(UNKNOWN, "_"))
    reader.visit(root, 0, is_substituted=False)
    hides = any(unicodedata.category(one) in ("Cc", "Cf") and one not in "\t\n\u200d" for one in source)
    is_readable = reader.is_readable and not root.has_error and not hides
    return Script(tuple(reader.steps.values()), is_readable)


class _Reader:
    def __init__(self, source: str) -> None:
        self._source = source
        self.steps: dict[int, Step] = {}
        self.is_readable = True

    def visit(self, node: Node, depth: int, *, is_substituted: bool) -> None:
        if depth > _DEEPEST:
            self.is_readable = False
            return
        self.is_readable &= not self._is_misread(node)
        if node.type in _COMMANDS:
            step = self._step(node, is_substituted)
            step.words[:0] = [self._word(one) for one in _words_of(node)]
            step.variables = [self._text(one) for one in node.children if one.type == "variable_assignment"]
            step.is_piped_into = _is_piped_into(node)
        for child in node.children:
            self.visit(child, depth + 1, is_substituted=is_substituted or node.type in _SUBSTITUTIONS)
        if node.type in _REDIRECTS:
            self._redirect(node, self._step(_owner_of(node), is_substituted))

    def _step(self, node: Node, is_substituted: bool) -> Step:
        return self.steps.setdefault(node.id, Step(is_substituted=is_substituted))

    def _redirect(self, node: Node, step: Step) -> None:
        # The grammar hangs a command's later words on the redirection that they follow.
        if node.type == "heredoc_redirect":
            body = "".join(self._text(one) for one in node.children if one.type == "heredoc_body")
            step.given = body if self._is_quoted_document(node) else body.replace("$", f"{UNKNOWN}$")
            step.words += map(self._word, node.children_by_field_name("argument"))
        elif node.type == "herestring_redirect":
            step.given = " ".join(self._word(one) for one in node.named_children if one.type != "file_descriptor")
        elif targets := [self._word(one) for one in node.children_by_field_name("destination")]:
            operator = next(one.type for one in node.children if not one.is_named)
            if operator.endswith("-"):
                targets.insert(0, "-")
            if not (("&" in operator and _DESCRIPTOR.fullmatch(targets[0])) or targets[0] == "/dev/null"):
                (step.writes if ">" in operator else step.reads).append(targets[0])
            step.words += targets[1:]

    def _word(self, node: Node) -> str:
        text = self._text(node)
        match node.type:
            case "command_name" | "concatenation":
                joined = "".join(map(self._word, node.children))
                bare = "".join(self._text(one) if one.type in ("word", "number") else "_" for one in node.children)
                return UNKNOWN + joined if _BRACES.search(bare) else joined
            case "raw_string":
                return text[1:-1]
            case "string":
                return self._double_quoted(node)
            case "word" | "number" | "variable_name" | "variable_assignment":
                return _ESCAPE.sub(r"\1", text)
        return UNKNOWN + text if node.is_named or text == "$" else text

    def _double_quoted(self, node: Node) -> str:
        pieces, at = [], node.start_byte + 1
        for part in [*(one for one in node.named_children if one.type != "string_content"), None]:
            fixed = self._source[at : part.start_byte if part else node.end_byte - 1]
            pieces.append(re.sub(r'\\([$`"\\])|\\\n', lambda found: found[1] or "", fixed))
            if part:
                pieces.append(UNKNOWN + self._text(part))
                at = part.end_byte
        return "".join(pieces)

    def _is_misread(self, node: Node) -> bool:
        """Where the grammar is known to see less than bash would run."""
        text, gaps = self._text(node), list(self._gaps(node))
        if node.type == "comment":
            return not _BEFORE_A_COMMENT.search(self._source[max(node.start_byte - 2, 0) : node.start_byte])
        if node.type == "``" or (node.type == "concatenation" and any(gaps)):
            # Words are joined across blanks and lines.
            return True
        if node.type in _QUOTED and _SUBSCRIPT.search(text):
            return True
        if node.type in _INERT or not node.is_named:
            return False
        if node.child_count and node.type != "heredoc_body" and any(_ESCAPED_BLANK.search(gap) for gap in gaps):
            # The grammar skips one as if it were a plain blank.
            return True
        if node.type == "simple_expansion" and re.search(r"\s", text.strip()):
            return True
        if node.type == "expansion" and "\\" in text:
            return True
        if node.type == "heredoc_redirect" and not self._ends_as_read(node):
            return True
        if node.type == "file_redirect" and re.search(r"(?s)>&.*[$`]", text):
            # bash expands that file's name twice.
            return True
        if node.type in ("heredoc_body", "heredoc_content"):
            document = node.parent if node.type == "heredoc_body" else node.parent and node.parent.parent
            return not (document and self._is_quoted_document(document)) and _has_substitution(gaps)
        if node.type == "command_substitution" and text.startswith("`") and "\\" in text:
            return True
        if node.type in (
            *_COMMANDS,
            "file_redirect",
            "herestring_redirect",
            "redirected_statement",
            "variable_assignment",
            "word",
        ):
            # A line that starts with a backslash is joined to the one before, and a word is cut at a continuation.
            between = gaps if node.type == "word" else gaps[1:-1]
            if any("\n" in gap.replace("\\\n", "") or re.fullmatch(r"(\\\n)+", gap) for gap in between):
                return True
        return _has_substitution(gaps)

    def _ends_as_read(self, redirect: Node) -> bool:
        """Whether the grammar ends a here-document at the first line that is its delimiter, as bash does."""
        parts = {one.type: one for one in redirect.children}
        if "heredoc_start" not in parts or "heredoc_end" not in parts:
            return False
        start, indent = parts["heredoc_start"], r"\t*" if "<<-" in parts else ""
        if not (delimiter := _DELIMITER.fullmatch(self._text(start))):
            return False
        end = re.compile(rf"\n{indent}{delimiter[2]}(?=\n|\Z)").search(self._source, start.end_byte)
        return end is not None and end.end() == parts["heredoc_end"].end_byte

    def _gaps(self, node: Node) -> Iterator[str]:
        """Its own text, around and between its children."""
        spans = [(0, node.start_byte), *(one.byte_range for one in node.children), (node.end_byte, 0)]
        return (self._source[before[1] : after[0]] for before, after in pairwise(spans))

    def _is_quoted_document(self, redirect: Node) -> bool:
        return any(re.search(r"['\"\\]", self._text(one)) for one in redirect.children if one.type == "heredoc_start")

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte]


def _has_substitution(texts: list[str]) -> bool:
    return any(re.search(r"`|\$\(", _ESCAPE.sub("", text)) for text in texts)


def _words_of(command: Node) -> list[Node]:
    if command.type != "command":
        return command.children
    return [*command.children_by_field_name("name"), *command.children_by_field_name("argument")]


def _owner_of(redirect: Node) -> Node:
    """The grammar hangs the redirection of a list's or a pipeline's last command on all of it."""
    node = redirect
    while node.type in _REDIRECTS and node.parent:
        node = node.parent
    while node.type in ("redirected_statement", "list", "pipeline", "negated_command"):
        inner = node.child_by_field_name("body") if node.type == "redirected_statement" else node.named_children[-1]
        if inner is None:
            break
        node = inner
    return node


def _is_piped_into(node: Node) -> bool:
    while node.parent:
        if (before := node.prev_sibling) and before.type in ("|", "|&"):
            return True
        node = node.parent
    return False
