"""The words of a budget: "ten dollars", "another half hour", "off"."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from intents.commands import NEW, Command, Intent
from intents.times import Lasting, UnreadableTime, quiet_in
from intents.times.normalising import with_digits

Unit = Literal["dollars", "seconds"]
_LONGEST = 100
_MORE = re.compile(r"\b(?:another|more|extra|longer|by|plus)\b|^\+")
_NUMBER = r"\d+(?:\.\d+)?|\.\d+"
_REWRITES = (
    (r"(?<=\d),(?=\d{3}\b)|\b(?:us|of)\b", ""),
    (r"\ba fiver", "5 dollars"),
    (r"\ba tenner", "10 dollars"),
    (r"\bhalf an?\b", "0.5"),
    (r"(\d+) and a half", r"\1.5"),
    (r"\b(?:a )?couple\b", "2"),
    (r"\b(?:a )?few\b", "3"),
    (r"^an?\b|^(?=hundred|thousand|dollar|buck)", "1 "),
    (rf"({_NUMBER}) ?(?:k|thousand)\b", lambda found: f"{float(found[1]) * 1000:f}"),
    (r"(\d+) +hundred(?: and)?(?: (\d\d?)\b)?", lambda found: str(int(found[1]) * 100 + int(found[2] or 0))),
    (rf"\$ ?({_NUMBER})(?: dollars?)?", r"\1 dollars"),
)
_MONEY = re.compile(
    rf"(?:({_NUMBER}) ?(?:dollars?|bucks?|usd)(?: and)? ?)?(?:(?:(?<= )|(?=.* cents?$))(\d+)(?: cents?)?)?"
)
_AMOUNT = r"(?P<amount>[$\w][\w$.-]*(?<!\.)(?: [\w.-]*\w){0,5}?)"
_BUDGETS = (
    rf"(?:with |on |give (?:it|him|her) )?an? (?:budget|(?:spending|cost|time) (?:limit|cap)) of {_AMOUNT}",
    rf"(?:with |on |give (?:it|him|her) )?an? {_AMOUNT} budget",
    rf"(?:(?:cap|limit) (?:him|her) (?:at|to)|cut (?:him|her) off (?:at|after)|give (?:him|her)) {_AMOUNT}",
)
# "It" is the agent only before a task has been named, or beside a sum of money.
_OF_IT = rf"(?:(?:cap|limit) it (?:at|to)|cut it off (?:at|after)|give it) {_AMOUNT}"
_THEN_THE_TASK = (
    r"(?:[.!]?$|(?:[,.:;] (?:and |then )*| (?:and|then|to) (?!a half))(?:(?:have|tell|ask) (?:it|him|her) (?:to )?)?)"
)
_SHORTEST_SECONDS = 60


@dataclass(frozen=True)
class Amount:
    unit: Unit
    size: float
    is_more: bool = False


def amount_in(words: str) -> Amount | None:
    """None for anything but dollars or a length of time."""
    said = words.casefold().replace("-", " ").strip(" !?").rstrip(".")
    if len(said) > _LONGEST or words.lstrip().startswith("-"):
        return None
    is_more, money = bool(_MORE.search(said)), " ".join(_MORE.sub("", said).removeprefix("an  ").split())
    time, money = money, with_digits(money)
    for pattern, replacement in _REWRITES:
        money = " ".join(re.sub(pattern, replacement, money).split())
    if money and (found := _MONEY.fullmatch(money)):
        return Amount("dollars", float(found[1] or 0) + int(found[2] or 0) / 100, is_more)
    if seconds := re.fullmatch(rf"({_NUMBER}) ?(?:s|secs?|seconds?)", money):
        return Amount("seconds", float(seconds[1]), is_more)
    try:
        length = quiet_in(re.sub(r"^(?=hour|minute|day)", "1 ", time))
    except UnreadableTime:
        return None
    return Amount("seconds", length.minutes * 60, is_more) if isinstance(length, Lasting) else None


def with_its_budget(command: Command) -> list[Command]:
    """Makes a command of the budget that opens or ends a task. At the end, its words stay in the task too."""
    if command.intent not in (Intent.CREATE, Intent.TELL) or not (text := command.text):
        return [command]
    budget = Command(Intent.BUDGET, command.agent or NEW, when=command.when, trigger=command.trigger)
    for form in (*_BUDGETS, _OF_IT):
        opening = re.match(form + _THEN_THE_TASK, text, re.IGNORECASE) if command.intent is Intent.CREATE else None
        found = opening or re.search(rf"(?<=\s){form}[.!]?$", text[-_LONGEST:], re.IGNORECASE)
        if not found:
            continue
        if (amount := amount_in(found["amount"])) is None:
            is_meant = bool(opening) and "budget" in found[0].casefold()  # It is refused in words.
        else:
            is_meant = (
                bool(opening) or amount.unit == "dollars" or (form != _OF_IT and amount.size >= _SHORTEST_SECONDS)
            )
        if is_meant:
            task = replace(command, text=text[opening.end() :] or None) if opening else command
            return [task, replace(budget, text=found["amount"], awaited=command.awaited)]
    return [command]


def removes_it(words: str) -> bool:
    return words.casefold().strip(" .!") in ("off", "none", "no limit", "unlimited", "remove", "clear", "cancel")


def asks_about_it(words: str) -> bool:
    return words.casefold().strip(" .?") in ("", "left", "show", "status")
