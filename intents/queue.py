"""What is said about things that wait: "cancel the second one", "do it anyway", "keep waiting"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from intents.replies import choose

Action = Literal["now", "cancel", "wait"]
_LONGEST = 200
_COURTESY = re.compile(r"^(?:(?:yes|yeah|no|nope|ok|okay|please|just|actually|um|uh|go ahead and) )+| please$")
_ACTIONS: tuple[tuple[Action, str], ...] = (
    ("wait", r"(?:(?:keep|carry on|go on|continue) waiting|wait|not yet|skip (?:it|this one|this time))()"),
    ("cancel", r"(?:cancel|drop|scratch|remove|delete|forget|discard|clear|unqueue|take back|don't send)(?: (.+))?"),
    ("now", r"(?:send|do|run|start|go ahead)(?: (?:with )?(.+?))? (?:right now|now|anyway|right away|straight away)"),
    ("now", r"(?:send|deliver) (.+)"),
)
_ALL = re.compile(r"(?:all of )?(?:them|those|these)(?: all| both)?|(?:it )?all|both|everything|the (?:lot|queue)")
_THE_ONE = re.compile(r"(?:it|(?:that|this)(?: one)?)?")
_PLAIN = re.compile(r"\b(?:cancel|anyway|waiting|number|\d+|send (?:it|them)|drop them)\b")


@dataclass(frozen=True)
class QueueChoice:
    action: Action
    picked: tuple[int, ...]
    is_plain: bool
    """Unlike "delete it" or "run it now", it would hardly be said to an agent."""


def queue_choice(text: str, labels: Sequence[str]) -> QueueChoice | None:
    """None unless the whole message says what to do with some of the things that have these labels."""
    said = _COURTESY.sub("", " ".join(re.findall(r"[\w']+", text[:_LONGEST].casefold().replace("’", "'"))))
    for action, pattern in _ACTIONS:
        if len(text) <= _LONGEST and (found := re.fullmatch(pattern, said)):
            which = found[1] or ""
            is_all = _ALL.fullmatch(which) or (_THE_ONE.fullmatch(which) and len(labels) == 1)
            picked = tuple(range(len(labels))) if is_all else choose(which, labels, several=True)
            return QueueChoice(action, picked, bool(_PLAIN.search(said))) if picked else None
    return None


def names_a_reminder(text: str) -> bool:
    return bool(re.search(r"(?i)\breminder", text[:_LONGEST]))
