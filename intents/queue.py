"""What is said about things that wait: "cancel the second one", "do it anyway", "keep waiting"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from intents.commands import ALL, World
from intents.names.annotation import read_message
from intents.replies import choose
from intents.times.normalising import with_digits
from intents.words.message import indexes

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
REMINDER = "remind"
_JOINING = ("and", "both", "all", "are", "have")
_TAKES_BACK = re.compile(
    r"(?:(?:can|could) you )?(?:(?P<plain>cancel|scratch|unschedule|unqueue|call off|take back)"
    r"|drop|remove|delete|forget|clear|empty|stop|get rid of|never mind) (?P<which>.+)"
)
_MEANS_ALL = re.compile(
    r"\b(?:(?<!after )all|everything|both|reminders|(?<!from the )(?<!in the )(?<!off the )queue)\b"
)
_OF_THE_QUEUE = re.compile(r"\b(?:queued?|reminders?|scheduled|lined up|waiting|(?:nightly|daily|recurring) \w+)\b")
_FILLING = (
    "a about all at back both clock command commands entry everything for from have i in is it item job jobs just last "
    "latest lined me message messages my o oclock of off on one ones order out pending previous prompt prompts queue "
    "queued run s said scheduled sent set task tasks that the thing things this to told up ve waiting what whatever "
    "actually after again ago already asked earlier gave her him instruction instructions minute moment most msg note "
    "now please recent second thank thanks there was we you"
)
_TELLS_NOTHING = frozenset(_FILLING.split())
_SAME = {
    **dict.fromkeys(("reminder", "reminders"), REMINDER),
    **dict.fromkeys(("nightly", "daily", "hourly", "weekly", "recurring", "repeating"), "every"),
}
_CORRECTS = re.compile(
    r"(?:(?:no|actually|sorry|wait|oops|um|uh),? )*(?:make (?:it|that)|(?:change|move) (?:it|that) to|i meant?) (.+)"
)
_HOUR = r"(?P<time>(?P<hour>\d\d?)(?:[: ]\d\d)?)(?: ?(?P<half>[ap]\.?m\b\.?)| o'?clock)?"
_CLOCK = re.compile(rf"(?:at )?{_HOUR}")
_AT_A_CLOCK = re.compile(rf"\bat {_HOUR}")


@dataclass(frozen=True)
class QueueChoice:
    action: Action
    picked: tuple[int, ...]
    is_plain: bool
    """Unlike "delete it" or "run it now", it would hardly be said to an agent."""


def queue_choice(text: str, labels: Sequence[str]) -> QueueChoice | None:
    """None unless the whole message says what to do with some of the things that have these labels."""
    said = _said(text)
    for action, pattern in _ACTIONS:
        if len(text) <= _LONGEST and (found := re.fullmatch(pattern, said)):
            which = found[1] or ""
            is_all = _ALL.fullmatch(which) or (_THE_ONE.fullmatch(which) and len(labels) == 1)
            picked = tuple(range(len(labels))) if is_all else choose(which, labels, several=True)
            return QueueChoice(action, picked, bool(_PLAIN.search(said))) if picked else None
    return None


@dataclass(frozen=True)
class Described:
    """Some of what waits, as in "cancel the nightly job" and "clear the queue"."""

    words: frozenset[str]
    is_all: bool
    is_plain: bool
    """Unlike "remove the logs", it would hardly be said to an agent."""

    def fits(self, line: str) -> bool:
        return self.words <= _telling_words(line)


def described(text: str) -> Described | None:
    """None unless the whole message takes something back, and says which."""
    if len(text) > _LONGEST or not (found := _TAKES_BACK.fullmatch(_said(text))):
        return None
    words, is_all = _telling_words(found["which"]), bool(_MEANS_ALL.search(found["which"]))
    names_the_queue = bool(_OF_THE_QUEUE.search(found["which"]))
    if not (words or (is_all and names_the_queue)):
        return None
    return Described(words, is_all, is_plain=bool(found["plain"]) or names_the_queue)


def other_time(text: str, when: str) -> str | None:
    """The words for a time, once "make that six" has corrected them. A time of day alone keeps the day."""
    if len(text) > _LONGEST or not (found := _CORRECTS.fullmatch(text.strip(" .!").casefold())):
        return None
    if (clock := _CLOCK.fullmatch(with_digits(found[1]))) is None:
        return found[1]
    if old := _AT_A_CLOCK.search(when := with_digits(when.casefold())):
        half = clock["half"] or (old["half"] if int(clock["hour"]) < 12 and old["hour"] != "12" else None)
        return f"{when[: old.start()]}at {clock['time']} {half or ''}{when[old.end() :]}".strip()
    return None if clock[0].isdigit() else f"at {clock['time']} {clock['half'] or ''}".strip()


def awaited_together(when: str, world: World) -> list[str]:
    """The agents of "when Alex and Betty are done" and "once everyone in zephyr finishes". Empty if it says more."""
    message = read_message(when, world, spoken=False)
    groups = [span for span in message.within("all") if span.names != (ALL,) and not span.cost]
    named = groups or [
        span for span in message.within("agent") if len(span.names) == 1 and not (span.cost or span.pronoun)
    ]
    ends = message.exact("ends")
    rest = set(range(message.size)) - indexes([*message.exact("as_soon_as"), *named, *ends])
    if not ends or message.words[0] in ("every", "each") or any(message.words[at] not in _JOINING for at in rest):
        return []
    return list(dict.fromkeys(name for span in named for name in span.names))


def _said(text: str) -> str:
    return _COURTESY.sub("", " ".join(re.findall(r"[\w']+", text[:_LONGEST].casefold().replace("’", "'"))))


def _telling_words(text: str) -> frozenset[str]:
    words = (word for word in re.findall(r"[^\W\d]+|\d+", text.casefold()) if word not in _TELLS_NOTHING)
    return frozenset(_SAME.get(word) or with_digits(word) for word in words)
