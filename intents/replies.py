"""Short replies that mean something only after one of the bot's own offers or questions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from intents.choices import choose

_CARRY_ON_AT_RESET = re.compile(
    r"\W*(?:\w+ ){0,2}?(?:carry on|continue|keep going|go on|resume|pick (?:it )?up|try again)"
    r"(?: by itself| automatically)? (?:when|once|after|as soon as)"
    r" (?:(?:the|my|its) (?:[\w-]+ ){0,2}limit|it) (?:resets?|has reset|is back|lifts)\W*",
    re.IGNORECASE,
)
# A bare yes is not among them: the offer arrives unasked, maybe just as something else is being agreed to.
_PATCH_DECISION = re.compile(
    r"(?:yes\W+|no\W+|please )?(apply|discard)(?: (?:it|that|this|the))?(?: patch)?"
    r"(?: #?(\d{1,9}))?(?:,? please)?[.!]*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class PatchDecision:
    apply: bool
    number: int | None


def asks_to_carry_on_at_reset(text: str) -> bool:
    return bool(_CARRY_ON_AT_RESET.fullmatch(text[:200]))


def patch_decision(text: str) -> PatchDecision | None:
    """As in "apply it" and "discard patch 3"."""
    said = _PATCH_DECISION.fullmatch(text.strip())
    return PatchDecision(said[1].lower() == "apply", int(said[2]) if said[2] else None) if said else None


def opens_with_retry(text: str) -> bool:
    """As in "try again with a longer timeout"."""
    return bool(re.match(r"(retry|try again)\b", text, re.IGNORECASE))


def bare_number(text: str) -> int | None:
    said = re.fullmatch(r"\W*(?:number )?(\d{1,9})\W*", text, re.IGNORECASE)
    return int(said[1]) if said else None


def is_plain_pick(text: str, labels: Sequence[str], picked: Sequence[int]) -> bool:
    """By position, or with every word of each label: "Postgres 15" is no plain pick of "Postgres 16"."""
    # Among labels that nobody could say, only a position picks.
    if choose(text, [f"zq{'x' * number}j" for number in range(len(labels))], several=len(picked) > 1) == tuple(picked):
        return True
    return all(_word_set(re.sub(r"\(.*?\)", "", labels[index])) <= _word_set(text) for index in picked)


def _word_set(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
