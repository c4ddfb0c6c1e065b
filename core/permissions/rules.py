"""Which requests crewcall may allow by itself, once the person has said so."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePath

from core.kinds.request import Ask, RequestKind
from core.permissions.hazards import hazards_of
from core.permissions.shell import read_script


class Covers(StrEnum):
    EVERYTHING = "everything"
    COMMAND = "command"
    EDITS = "edits"
    READS = "reads"
    WEB = "web"
    TOOL = "tool"


_BY_ACTION = {"write": Covers.EDITS, "edit": Covers.EDITS, "read": Covers.READS, "fetch": Covers.WEB, "search": Covers.WEB}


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
                return ask.action == "run" and bool(self.words) and command_words(ask.target)[: len(self.words)] == self.words
            case Covers.TOOL:
                return ask.action == "use" and (ask.target,) == self.words
        return _BY_ACTION.get(ask.action) is self.covers


def command_words(command: str) -> tuple[str, ...]:
    """Empty unless it is one command and nothing more."""
    script = read_script(command)
    return tuple(script.steps[0].words) if script.is_one_command else ()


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
