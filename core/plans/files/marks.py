"""What a task's text says about running it: `[P]`, dependencies, priority and who should do it."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from core.kinds.names import KIND_NAMES

_DEPENDS = r"depends?(?:[ -](?:up)?on)?|dependent on|dependenc(?:y|ies)|deps?|blocked by"
_KIND = rf"(?:{'|'.join(KIND_NAMES)})(?:[ -](?:code|cli))?"
_FIELD_NAME = rf"{_DEPENDS}|priority|engineer|agent|unity"
_MARK = re.compile(
    rf"""`[^`]*`
    | \\?\[[ ]?(?P<tag>P|US\d+)[ ]?\\?\]
    | \\?\[(?P<glm>GLM[^\[\]\\]{{0,30}})\\?\](?!\()
    | \\?\[(?P<kind>{_KIND})\\?\](?![(\[])
    | [*_]?[(\[][ ]?(?P<name>{_DEPENDS}|priority)\b[ :=]*+
      (?P<value>(?>(?:[^()\[\]]|\([^()]*+\))*))[)\]](?:[*_](?!\w))?
    | \|[ *]*+(?P<field>{_FIELD_NAME})[ *]*+:[ *]*+(?P<setting>[^|]*+)""",
    re.IGNORECASE | re.VERBOSE,
)
_MENTION = re.compile(
    rf"(?:\b(?:{_DEPENDS}):|\bdepends on\b|\((?:after|needs|requires)\b)([^()]{{1,300}})", re.IGNORECASE
)
_NOTE = re.compile(rf"[\s\-*+_•]*+(?:({_FIELD_NAME})[*_ ]*+:|(depends on)\b)[*_ :]*+(.*)", re.IGNORECASE)
_GLM = re.compile(r"glm[-\d.]*[ :_-]*([a-z][\w -]{0,59})?", re.IGNORECASE)
_PRIORITY_WORDS = ("low", "medium", "high", "critical")


class Dependencies(NamedTuple):
    phrase: str
    line: int | None
    # An unknown name is an error in a mark made for dependencies, and may be mere prose anywhere else.
    is_formal: bool


@dataclass
class Marks:
    title: str = ""
    parallel: bool = False
    priority: int | None = None
    role: str | None = None
    kind: str | None = None
    dependencies: list[Dependencies] = field(default_factory=list)
    for_details: list[str] = field(default_factory=list)
    unread_priority: str = ""

    def take_note(self, text: str, line: int) -> None:
        if note := _NOTE.match(text):
            self.take_field(note[1] or note[2], note[3], line)

    def take_field(self, name: str, value: str, line: int | None = None) -> None:
        name, value = name.lower(), value.strip(" \t*_.")
        if name == "priority":
            self.priority = priority_of(value)
            self.unread_priority = value if self.priority is None else ""
        elif name in ("engineer", "agent"):
            self.role, self.kind = role_of(value) or self.role, kind_of(value) or self.kind
        elif name != "unity":
            self.dependencies.append(Dependencies(value, line, is_formal=line is None))


def read_marks(text: str) -> Marks:
    marks = Marks()

    def take(mark: re.Match[str]) -> str:
        if mark[0].startswith("`"):
            return mark[0]
        if mark["name"] and mark["name"].lower() == "priority" and priority_of(mark["value"]) is None:
            marks.unread_priority = mark["value"] if ":" in mark[0] else ""
            return mark[0]
        if mark["name"] and not re.search(r"(?i)(?:on|by)$", mark["name"]) and not re.search(r"[:\d]", mark[0]):
            return mark[0]
        if mark["glm"]:
            marks.role = role_of(mark["glm"])
        elif mark["kind"]:
            marks.kind = kind_of(mark["kind"])
        elif mark["field"]:
            marks.take_field(mark["field"], mark["setting"])
        elif mark["name"]:
            marks.take_field(mark["name"], mark["value"])
            marks.for_details.append(mark[0])
        elif mark["tag"].upper() == "P":
            marks.parallel = True
        else:
            marks.for_details.append(mark[0])
        return ""

    marks.title = " ".join(_MARK.sub(take, text).split())
    marks.dependencies += [Dependencies(mention, None, is_formal=False) for mention in _MENTION.findall(marks.title)]
    return marks


def priority_of(written: str) -> int | None:
    written = written.strip().lower()
    if re.fullmatch(r"[-+]?\d{1,9}", written):
        return int(written)
    if re.fullmatch(r"p\d", written):
        return 2 - int(written[1])
    written = {"normal": "medium", "urgent": "critical"}.get(written, written)
    return _PRIORITY_WORDS.index(written) - 1 if written in _PRIORITY_WORDS else None


def kind_of(agent: str) -> str | None:
    return re.split("[ -]", name)[0] if re.fullmatch(_KIND, name := agent.strip("`*_. ").lower()) else None


def role_of(engineer: str) -> str | None:
    glm = _GLM.match(engineer.strip("` "))
    return "-".join(["glm5", *(glm[1] or "coder").lower().split()]) if glm else None
