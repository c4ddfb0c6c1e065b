"""Which requests crewcall may allow by itself, once the person has said so."""

import re
import shlex
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from pathlib import PurePath

from core.kinds.request import Ask, RequestKind
from core.permissions.hazards import hazards_of
from core.permissions.shell import LONGEST_COMMAND

# Only what every shell reads alike. This does not rest on the grammar, which misreads some valid shell.
_WORD = r"""(?>(?:[\w@%+=:,./~*?\[\]^-]|'[^']*'|"[^"$`\\]*"|\\[ -~])+)"""
_ONE_COMMAND = re.compile(rf"({_WORD}(?>(?: ++(?![12]>){_WORD})*))(?: +(?:2>&1|[12]?> ?/dev/null))*")


class Covers(StrEnum):
    EVERYTHING = "everything"
    COMMAND = "command"
    EDITS = "edits"
    READS = "reads"
    WEB = "web"
    TOOL = "tool"


_BY_ACTION = {
    "write": Covers.EDITS,
    "edit": Covers.EDITS,
    "read": Covers.READS,
    "fetch": Covers.WEB,
    "search": Covers.WEB,
}


@dataclass(frozen=True)
class Allowance:
    covers: Covers
    words: tuple[str, ...] = ()
    """The first words of a command, or a tool's name."""

    def allows(self, ask: Ask, folder: PurePath) -> bool:
        """Never a question, a plan, or anything that earns a warning."""
        return ask.kind is RequestKind.PERMISSION and self._fits(ask) and not hazards_of(ask, folder)

    def _fits(self, ask: Ask) -> bool:
        match self.covers:
            case Covers.EVERYTHING:
                return True
            case Covers.COMMAND:
                return (
                    ask.action == "run"
                    and bool(self.words)
                    and command_words(ask.target)[: len(self.words)] == self.words
                )
            case Covers.TOOL:
                return ask.action == "use" and (ask.target,) == self.words
        return _BY_ACTION.get(ask.action) is self.covers


@lru_cache(maxsize=4)
def command_words(command: str) -> tuple[str, ...]:
    """Empty unless it is one command: nothing joined to it, substituted into it, or redirected to or from a file."""
    found = len(command) <= LONGEST_COMMAND and _ONE_COMMAND.fullmatch(command.strip(" \t\n"))
    return tuple(shlex.split(found[1])) if found else ()


def allowance_like(ask: Ask) -> Allowance | None:
    """For "this kind of request". None for a compound command."""
    if ask.action == "use":
        return Allowance(Covers.TOOL, (ask.target,))
    if ask.action != "run":
        return Allowance(_BY_ACTION[ask.action])
    if not (words := command_words(ask.target)):
        return None
    offered = (command_words(prefix) for rule in ask.rules for prefix in rule.prefixes)
    return Allowance(Covers.COMMAND, next((one for one in offered if one and words[: len(one)] == one), words))
