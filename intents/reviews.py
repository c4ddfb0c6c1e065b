"""A prompt that asks one agent to look at another's changes: "have Betty review Alex's changes"."""

import re
from collections.abc import Callable
from dataclasses import replace

from intents.commands import NEW, Command, Intent, World

_LOOKED_AT = 400
_VERB = (
    r"(?:review|check|look (?:at|over|through|into)|go (?:over|through)|read|audit|inspect|examine|critique|test"
    r"|verify|proofread|assess|evaluate|summari[sz]e|explain|(?:write|add) tests for"
    r"|(?:pass|opinion|feedback) (?:on|over))"
)
_WORK = (
    r"(?:(?:last|latest|recent|new|current|uncommitted) )?"
    r"(?:changes?|diffs?|work|code|branch|commits?|patch|edits|fix|fixes|implementation|pr|pull request)"
)
_DID = r"(?:has |just |had )*(?:changed|did|done|wrote|written|built|made)"
_ASKS = re.compile(
    rf"(?<!n't )(?<!not )(?<!never )\b{_VERB} (?:of |over |out |through )?(?:all (?:of )?)?"
    rf"(?:(?:what|(?:the )?{_WORK}(?: that)?) (\w+)(?:'s)? {_DID}|(?:the )?{_WORK} (?:by|from|of) (\w+)"
    rf"|(\w+?)(?:'s)? {_WORK})\b"
    r"|\b(?:pick (?:it )?up|carry on|continue|take over) (?:from )?where (\w+) left off",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"^>.*", re.MULTILINE)
_THE_ONE_AWAITED = ("he", "she", "it", "his", "her", "its", "their", "the", "those", "these")


def whose_changes(text: str | None) -> str | None:
    """The word that says so, in lower case, if the text asks for a look at someone's changes."""
    found = _ASKS.search(_QUOTED.sub("", text or "")[:_LOOKED_AT].replace("’", "'"))
    return (found[1] or found[2] or found[3] or found[4]).casefold() if found else None


def as_handover(command: Command, world: Callable[[], World]) -> Command:
    """Any other command comes back as it is."""
    if command.intent not in (Intent.TELL, Intent.CREATE) or not (whose := whose_changes(command.text)):
        return command
    whose = (command.awaited or "").casefold() if whose in _THE_ONE_AWAITED else whose
    known = world()
    names = [one.name for one in (*known.agents, *known.ended) if whose in (one.name.lower(), f"{one.name.lower()}s")]
    if not names or names[0] == command.agent or command.host:
        return command
    return replace(command, intent=Intent.HANDOVER, agent=names[0], to=command.agent or NEW)
