"""Where a message names a machine, known or not."""

import re
from collections.abc import Iterator, Sequence

from intents.names.matching import Match, name_index
from intents.times.normalising import with_digits
from intents.words.grammar import grammar, in_class, word_class
from intents.words.message import Message, Span, indexes
from intents.words.similar_words import is_real, is_verb

_LOCAL = "local"
_LONGEST_NAME = 4
_UNKNOWN = 0.3
_TICKET = re.compile(r"[A-Z]+-\d+")
_AFTER_A_HOST = (
    "never_a_name",
    "filler",
    "conjunction",
    "condition",
    "option_link",
    "time",
    "time_link",
    "after_a_host",
)


def hosts(message: Message, projects: Sequence[Span]) -> list[Span]:
    """A known one costs nothing unless it was misspelt or misheard."""
    placed = [
        span
        for start in range(1, message.size)
        if is_placed(message, start) and (span := _after_a_preposition(message, start, projects))
    ]
    taken = indexes(placed)
    others = [
        span
        for span in (*_by_another_word(message, projects), *_by_name_alone(message))
        if taken.isdisjoint(indexes([span]))
    ]
    placed = [span for span in placed if not _describes_a_thing(message, span, projects)]
    return [span for span in (*placed, *others) if not _is_a_project(message, span, projects)]


def closing_host(message: Message, *, after_a_project: bool) -> tuple[Span, int] | None:
    """A known one that ends free text, as in "check the tests in zephyr on build", and where its "on" stands."""
    ends = {span.end for span in message.clearly_named("project")}
    for span in message.within("host", 1):
        if span.end == message.size and len(span.names) == 1 and not span.cost and is_placed(message, span.start):
            on = _preposition(message, span.start)
            if on in ends or not after_a_project:
                return span, on
    return None


def host_after(message: Message, end: int) -> Span | None:
    """The one in "everyone on build" and "the agents that are running locally". With one machine there is none."""
    links = {end + 1, *(span.end for span in message.exact("working_in") if span.start == end)}
    for span in message.within("host", end) if message.world.hosts else ():
        is_linked = is_placed(message, span.start) and _preposition(message, span.start) + 1 in links
        if is_linked or (span.start == end and span.names == (_LOCAL,)):
            return span
    return None


def _preposition(message: Message, start: int) -> int:
    return start - 1 - in_class("determiner", message.words[start - 1])


def is_placed(message: Message, start: int) -> bool:
    """It follows "on" or "on the"."""
    before = _preposition(message, start)
    is_a_name = not in_class("determiner", message.words[start])
    return is_a_name and before >= 0 and in_class("on_a_machine", message.words[before])


def _after_a_preposition(message: Message, start: int, projects: Sequence[Span]) -> Span | None:
    """A known one by its name or a part of it, and any other by its noun or its place: "on my server", "on nas2"."""
    if here := [span for span in message.exact("this_machine") if span.start < start < span.end]:
        return Span(start, max(span.end for span in here), names=(_LOCAL,)) if _has_others(message) else None
    nouns = {span.start: span.end for span in message.of_class("machine")}
    is_introduced = in_class("before_a_host", message.words[start]) and _is_plain_word(message, start + 1)
    first = start + is_introduced
    ends = list(_ends(message, first))
    known = [(match, end) for end in ends if (match := _match(message, message.words[first:end]))]
    if known:
        match, end = min(known, key=lambda pair: (pair[0].cost, -pair[1]))
        if _is_numbered(message, end):
            return Span(start, end + 1, _UNKNOWN)
        return Span(start, nouns.get(end, end), match.cost, match.names)
    if noun := max((end for end in ends if end in nouns.values()), default=None):
        return Span(start, noun, _UNKNOWN)
    if ends and (is_introduced or _is_a_strange_name(message, Span(start, ends[0]), projects)):
        return Span(start, ends[0], _UNKNOWN)
    return None


def _ends(message: Message, start: int) -> Iterator[int]:
    """Where a name that starts here may end: not inside a word such as `build-2`."""
    for end in range(start + 1, min(start + _LONGEST_NAME, message.size) + 1):
        said = message.words[start:end]
        if not any(token.glued for token in message.tokens[end : end + 1]):
            if in_class("function_word", said[-1]) and not name_index(message.world.hosts).exactly(said):
                return
            yield end


def _is_numbered(message: Message, end: int) -> bool:
    """ "Build 2" is not `build`."""
    is_bare = end < message.size and not message.tokens[end].after_pause and not _is_plain_word(message, end + 1)
    return is_bare and with_digits(message.words[end]).isdigit()


def _match(message: Message, said: Sequence[str]) -> Match | None:
    index, numbered = name_index(message.world.hosts), [with_digits(word) for word in said]
    if exact := index.exactly(said) or index.exactly(numbered):
        return exact
    joined = (said[0].removesuffix(noun) for noun, *_ in word_class("machine") if len(said) == 1)
    if exact := next(filter(None, (index.exactly([name]) for name in joined)), None):
        return exact  # "Buildbox".
    if not in_class("machine", *said) and (part := index.partly(said, slips=False)):
        return Match(part.names, 1.0)
    near, digits = index.nearest(said), re.findall(r"\d+", " ".join(numbered))
    # `dev3` is another machine than `dev2`, however alike they look.
    names = tuple(name for name in near.names if digits in ([], re.findall(r"\d+", name))) if near else ()
    return Match(names, near.score) if near and names else None


def _is_a_strange_name(message: Message, span: Span, projects: Sequence[Span]) -> bool:
    """The end of "for zephyr on hetzner". With no project beside it, it is more likely a project."""
    word = message.words[span.start]
    is_strange = span.end > span.start + 1 or not (is_real(word) or word in grammar().vocabulary or word.isdigit())
    is_strange &= not _TICKET.fullmatch(message.quote(span.start, span.end))
    is_free = bool(projects) and not any(each.overlaps(span.start, span.end) for each in projects)
    is_other = any(each.start == span.start for name in ("model_name", "glm") for each in message.of_class(name))
    is_free |= not projects and _follows_everyone(message, span)
    return (
        bool(message.world.hosts) and message.words[span.start - 1] == "on" and is_strange and is_free and not is_other
    )


def _by_name_alone(message: Message) -> Iterator[Span]:
    """As in "is dev2 up" and "ping the build box", but not in "is the build working"."""
    index, nouns = name_index(message.world.hosts), {span.start: span.end for span in message.of_class("machine")}
    for start in range(message.size if message.world.hosts else 0):
        for end in _ends(message, start):
            said = message.words[start:end]
            if match := index.exactly(said) or index.exactly([with_digits(word) for word in said]):
                is_a_thing = len(said) == 1 and is_real(said[0]) and message.words[start - 1 : start] == ["the"]
                if not is_a_thing or start in nouns or end in nouns or _is_asked_after(message, end):
                    yield Span(start, nouns.get(end, end), names=match.names)


def _by_another_word(message: Message, projects: Sequence[Span]) -> Iterator[Span]:
    """ "Locally", "remotely", and the "here" of "start an agent here", which is not that of "it is loud here"."""
    yield from (Span(span.start, span.end, _UNKNOWN) for span in message.exact("elsewhere"))
    ends = {span.end for span in (*projects, *message.exact("agent_noun"), *message.exact("plan"))}
    here = [
        span
        for span in message.exact("here")
        if span.start in ends and not message.opens_with("after_a_subject", span.end)
    ]
    if _has_others(message):
        yield from (Span(span.start, span.end, names=(_LOCAL,)) for span in (*message.exact("locally"), *here))


def _has_others(message: Message) -> bool:
    """With one machine, "locally" says nothing."""
    return _LOCAL in message.world.hosts


def _is_plain_word(message: Message, index: int) -> bool:
    if index >= message.size or message.tokens[index].after_pause:
        return False
    return not any(span.start == index for name in _AFTER_A_HOST for span in message.exact(name))


def _describes_a_thing(message: Message, span: Span, projects: Sequence[Span]) -> bool:
    """True of "on the build failure" and "on the server crash", but not of "on the server fix the tests"."""
    if not _is_plain_word(message, span.end) or any(each.start == span.end for each in projects):
        return False
    is_a_name = span.end > span.start + 1 or not in_class("determiner", message.words[span.start - 1])
    if span.names and (is_a_name or span.names == (_LOCAL,)) and _follows_everyone(message, span):
        return False  # "Tell everyone on build main is broken".
    word, has_an_object = message.words[span.end], span.end + 1 < message.size
    has_an_object = has_an_object and not message.tokens[span.end + 1].after_pause
    has_an_object &= not any(message.opens_with(name, span.end + 1) for name in ("conjunction", "place"))
    is_an_order = in_class("task", word) or is_verb(word) or message.opens_with("opens_an_order", span.end)
    return not (word[0].isdigit() or (is_an_order and has_an_object))


def _follows_everyone(message: Message, host: Span) -> bool:
    return any(span.end == _preposition(message, host.start) for span in message.exact("everyone"))


def _is_asked_after(message: Message, end: int) -> bool:
    return message.opens_with("reachable", end)


def _is_a_project(message: Message, host: Span, projects: Sequence[Span]) -> bool:
    """A name that both have is the project's, unless another fills that place: "for zephyr on atlas"."""
    same = [each for each in projects if each.start <= host.start and host.end <= each.end and each.cost <= host.cost]
    if not same or host.cost:
        return bool(same)
    is_a_second = len(projects) > len(same) and host.start > 0 and is_placed(message, host.start)
    return not (is_a_second or _is_asked_after(message, host.end))
