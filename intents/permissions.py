"""Reads the `text` of `mode`, `trust` and `untrust`: a mode's name, a kind of request, and for how long."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from intents.commands import World
from intents.names.annotation import split_words
from intents.times import UnreadableTime, quiet_in
from intents.words.grammar import grammar, in_class
from intents.words.message import find_phrases
from intents.words.similar_words import Tolerance

Sort = Literal["everything", "this", "edits", "reads", "web", "command", "vague"]

_SORTS: dict[Sort, str] = {
    "everything": r"(everything|anything|all( of it| (\w+ )?requests| commands)?|permissions?|stuff|things)?",
    "this": r"(this|that|these|those|it)( (kinds?|sorts?|types?) of (thing|request|command)s?)?",
    "edits": r"(all |any )?((file |code )?(edits?|writes|changes)|(edit(ing)?|writ(e|ing)|chang(e|ing))"
    r"( the| any)?( files| code)?)",
    "reads": r"(all |any )?((file )?reads|read(ing)?( the| any)?( files)?)",
    "web": r"(the )?(web|internet)( access| pages| fetch(es)?| search(es)?)?|(fetch|search)(ing)? (the )?web( pages)?",
}
_PADDING_BEFORE = re.compile(r"^(?:(?:to|for|about|with|run|runs|running|use|using)\s+)+", re.IGNORECASE)
_PADDING_AFTER = re.compile(
    r"(?:[\s,]+(?:again|any ?more|please|from now on|every time|in (?:the )?future|commands?|requests))+$",
    re.IGNORECASE,
)
_START_OF_A_TIME = re.compile(r"(?:^|[\s,]+)(?=(?:for|until|till|til|today|tonight|this|overnight|all day)\b)", re.I)
_SURELY_A_TIME = re.compile(r"(?:until|till|til)\b|for (?:\d|an? |the (?:next|rest)|ever|good)|forever", re.IGNORECASE)
_QUALIFIERS = frozenset(
    ("the", "and", "or", "but", "except", "unless", "if", "only", "in", "on", "for", "when", "while")
)
_UNTIL_DONE = re.compile(
    r"(?:until|till|til) (?:s?he|it|they)(?:['’](?:s|re)| is| are| has| have)? (?:done|finishe[sd]|finish)"
    r"|(?:for )?(?:the rest of )?this (?:task|turn|job)",
    re.IGNORECASE,
)
_LONGEST = 400


@dataclass(frozen=True)
class TrustTerms:
    sort: Sort
    words: str = ""
    """The command, as it was said."""
    time: str | None = None
    agent: str | None = None
    """Where it is named at the end: "npm test for Cleo"."""

    @property
    def until_done(self) -> bool:
        return bool(_UNTIL_DONE.fullmatch(self.time or ""))


def mode_in(words: str) -> str | None:
    """One of the modes of `lexicon/choices.yaml`: the one that accounts for most of the words."""
    message = split_words(words, World(), Tolerance.TYPED)
    spans = find_phrases(message)
    found = [
        (span.end - span.start, -span.cost, name)
        for name, term in grammar().choices["mode"].items()
        for span in spans.get(term, ())
    ]
    return max(found)[2] if found else None


def trust_terms(text: str | None, agents: Collection[str]) -> TrustTerms:
    words = (text or "").strip().rstrip("!?").removesuffix(".") if not (text or "").endswith(" .") else text or ""
    if len(words) > _LONGEST:
        return TrustTerms("vague", words)
    words, agent = _without_agent(words, agents)
    words, time = _without_time(words)
    words = _PADDING_AFTER.sub("", words)
    if quoted := re.fullmatch(r"[`\"“']([^`\"“”']+)[`\"”']", bare := _PADDING_BEFORE.sub("", words)):
        return TrustTerms("command", quoted[1], time, agent)
    for sort, pattern in _SORTS.items():
        if any(re.fullmatch(pattern, one, re.IGNORECASE) for one in (bare, words)):
            return TrustTerms(sort, "", time, agent)
    first, *rest = bare.casefold().split()
    is_prose = first in ("test", "tests", "testing") or first.endswith("ing") or in_class("function_word", first)
    is_prose |= not _QUALIFIERS.isdisjoint(rest)
    return TrustTerms("vague" if is_prose else "command", bare, time, agent)


def _without_agent(words: str, agents: Collection[str]) -> tuple[str, str | None]:
    for name in agents:
        if found := re.search(rf"\b(until|till|til) {name}\b", words, re.IGNORECASE):
            # Whose end it is must be whom the trust is for.
            return f"{words[: found.start()]}until it{words[found.end() :]}", name
        before_or_after = rf"^{name}(?:'s|’s)?\s+|\s+(?:for|from|with|by) {name}\b"
        if (rest := re.sub(before_or_after, "", words, count=1, flags=re.IGNORECASE)) != words:
            return rest, name
    return words, None


def _without_time(words: str) -> tuple[str, str | None]:
    """Words that can only be a time are one even if they cannot be read, so that they are asked about."""
    for start in (0, *(found.start() for found in _START_OF_A_TIME.finditer(words))):
        time = words[start:].strip(" ,")
        if _SURELY_A_TIME.match(time) or _UNTIL_DONE.fullmatch(time) or _is_a_time(time):
            return words[:start], time
    return words, None


def _is_a_time(words: str) -> bool:
    try:
        return quiet_in(words) is not None
    except UnreadableTime:
        return False
