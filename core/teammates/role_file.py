"""Reads a Markdown file with front matter, as loosely as Claude Code reads its agent definitions.

A front matter library would refuse the whole file over a colon in a description, a tab, or a field that only Claude
Code reads, and would not know the line of a fault.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from core.errors import CrewError
from core.hosts import Host
from core.text import decode_text

LARGEST_FILE = 200_000

_OPENING = re.compile(r"(?>(?:\s|<!--.*?-->)*)---+[ \t]*\n", re.DOTALL)
_CLOSING = re.compile(r"^(?:---+|\.\.\.)[ \t]*$", re.MULTILINE)
_FIELD = re.compile(r"""["']?([A-Za-z_][\w-]*)["']?[ \t]*:(.*)""")


class RoleFileUnusable(CrewError):
    def __init__(self, path: Path, line: int, fault: str, cure: str) -> None:
        super().__init__(f"{path}, line {line}: {fault}", cure)


@dataclass(frozen=True)
class Field:
    line: int
    source: str


@dataclass(frozen=True)
class RoleFile:
    path: Path
    fields: dict[str, Field]
    body: str
    body_line: int

    def value(self, name: str) -> object:
        """Text, or lists and mappings of it. None if missing or blank."""
        if (field := self.fields.get(name)) is None:
            return None
        try:
            value = yaml.load(f"value: {field.source}", yaml.BaseLoader)["value"]
        except (yaml.YAMLError, RecursionError):
            # Claude Code's own generator writes descriptions with bare colons, which YAML forbids.
            if name == "description":
                return field.source.strip()
            raise self.fault(name, "is not valid YAML.", "Check its quotes, brackets and indentation.") from None
        return None if value in ("", "~", "null") else value

    def fault(self, name: str, fault: str, cure: str) -> RoleFileUnusable:
        return RoleFileUnusable(self.path, self.fields[name].line, f"`{name}` {fault}", cure)


async def read_role_file(host: Host, path: Path) -> RoleFile:
    if not (found := await host.status(path)) or not found.is_file or found.size > LARGEST_FILE:
        raise RoleFileUnusable(path, 1, f"this is not a file of up to {LARGEST_FILE:,} bytes.", "Replace it.")
    if (content := await host.read(path, LARGEST_FILE)) is None:
        raise RoleFileUnusable(path, 1, "it cannot be read.", "Check its owner and mode.")
    if (decoded := decode_text(content)) is None:
        raise RoleFileUnusable(path, 1, "this is not text.", "Save the file as UTF-8.")
    return parse_role_file(path, re.sub(r"\r\n?", "\n", decoded.text))


def parse_role_file(path: Path, text: str) -> RoleFile:
    if not (opening := _OPENING.match(text)):
        raise RoleFileUnusable(path, 1, "there is no front matter.", "Start with `---`, the fields, and `---` again.")
    opening_line = text.count("\n", 0, opening.end())
    if not (closing := _CLOSING.search(text, opening.end())):
        raise RoleFileUnusable(path, opening_line, "the front matter never ends.", "Put `---` after its last field.")
    fields = _fields(path, text[opening.end() : closing.start()], opening_line + 1)
    return RoleFile(path, fields, text[closing.end() :].strip(), text.count("\n", 0, closing.end()) + 2)


def _fields(path: Path, front_matter: str, first_line: int) -> dict[str, Field]:
    """Kept apart, so that a field that is only for Claude Code cannot spoil the rest."""
    fields: dict[str, Field] = {}
    name = None
    for number, line in enumerate(front_matter.replace("\xa0", " ").expandtabs(2).split("\n"), first_line):
        if match := _FIELD.fullmatch(line):
            name = match[1].lower()
            if name in fields and match[1] not in ("user", "assistant", "Context"):  # Examples in a description.
                raise RoleFileUnusable(path, number, f"`{name}` is also on line {fields[name].line}.", "Keep one.")
            fields[name] = Field(number, match[2])
        elif name:
            fields[name] = Field(fields[name].line, f"{fields[name].source}\n{line}")
        elif line.strip() and not line.lstrip().startswith("#"):
            raise RoleFileUnusable(path, number, "this is not a field.", "Write `name: value`, with no indent.")
    return fields
