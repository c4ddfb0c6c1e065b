"""Where a message names a model, a file, a time or an amount."""

import re
from collections.abc import Iterator
from itertools import groupby

from intents.names.deferrals import DURATION, matches
from intents.times.normalising import with_digits
from intents.words.grammar import in_class, word_class
from intents.words.message import Message, Span, indexes

_DESCRIBED = 0.5
_AN_EVENT = 0.2
_LONGEST_EVENT = 7
_LONGEST_NAME = 5
_URL = re.compile(r"(?<!\S)(?:\w{1,9}://|git@|[\w-]{1,63}\.(?:com|org|io|dev)/)\S+")
_TENS = "(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)"
_AMOUNT = re.compile(
    rf"(?<!\S)(?:{DURATION}|(?:(?:\d+k?|an?|half a|(?:a )?(?:couple|few)(?: of)?|one|two|three|four|five|six|seven"
    rf"|eight|nine|ten|eleven|twelve|\w+teen|{_TENS}|hundred(?: and)?|thousand|million|and a half) )+"
    r"(?:more |extra |us )?(?:(?:dollars?|bucks?)"
    rf"(?: (?:and )?(?:(?:\d+|{_TENS}(?: five)?) cents|{_TENS}(?: five)?$))?"
    r"|usd|euros?|pounds?|quid|cents|tokens)"
    r"|a (?:fiver|tenner))(?!\S)"
)


def models(message: Message) -> Iterator[Span]:
    for name in message.within(word_class("model_name")):
        start, end = _whole_word(message, name.start, name.end)
        while end < message.size and (message.words[end][0].isdigit() or in_class("version", message.words[end])):
            _, end = _whole_word(message, end, end + 1)
        yield Span(start, end, name.cost)


def files(message: Message) -> Iterator[Span]:
    """`src/main.py`, `.env`, "package dot json", a name such as Makefile or, less surely, "the test report from"."""
    words = message.words
    in_a_url = indexes(urls(message))
    for index, token in enumerate(message.tokens):
        dotted = (
            index not in in_a_url and token.before.endswith((".", "/")) and not (token.capital and len(token.word) == 1)
        )
        if dotted and not token.word.isdigit():
            yield Span(*_whole_word(message, index, index + 1))
        elif token.word in ("dot", "slash") and 0 < index < len(words) - 1:
            end = index + 2
            while end < len(words) - 1 and words[end] in ("dot", "slash"):
                end += 2
            yield Span(index if in_class("never_a_name", words[index - 1]) else index - 1, end)
        elif token.word == "from":
            articles = [at for at in range(max(0, index - 4), index - 1) if words[at] == "the"]
            yield from (Span(at + 1, index, _DESCRIBED) for at in articles[-1:])
    for name in message.within(word_class("file_name")):
        yield Span(*_whole_word(message, name.start, name.end), name.cost)


def times(message: Message) -> Iterator[Span]:
    """Each longest run of words about time, such as "every weekday at eight"."""
    words = message.words
    timely = {index for index, word in enumerate(words) if word[0].isdigit()}
    timely |= {span.start for span in message.of_class("time") if not span.cost or len(words[span.start]) > 3}
    timely -= {index + 1 for index, word in enumerate(words) if word == "i"}
    linked = timely | {span.start for span in message.exact("time_link")}
    for _, group in groupby(range(len(words)), linked.__contains__):
        if not timely.isdisjoint(run := list(group)):
            first = next(index for index in run if index in timely or in_class("time_opener", words[index]))
            yield Span(first, max(timely.intersection(run)) + 1)
    # "Until the standup" is a time, though the conversation will have to ask which.
    for start, word in enumerate(words[:-1]):
        if word in ("until", "till", "til", "during", "while"):
            stops = (i for i in range(start + 2, len(words)) if message.tokens[i].after_pause or words[i] == "and")
            if (end := next(stops, len(words))) - start <= _LONGEST_EVENT:
                yield Span(start, end, _AN_EVENT)


def urls(message: Message) -> Iterator[Span]:
    for found in _URL.finditer(message.text, 0, message.tokens[-1].end if message.tokens else 0):
        if inside := [
            index for index, token in enumerate(message.tokens) if found.start() <= token.start < found.end()
        ]:
            yield Span(inside[0], inside[-1] + 1)


def new_names(message: Message) -> Iterator[Span]:
    """What a new project is to be called: the words after "called" or "project", up to a pause or a courtesy."""
    for before in message.exact("before_a_new_name"):
        stops = (
            index
            for index in range(before.end + 1, message.size)
            if not message.tokens[index].glued
            and (message.tokens[index].after_pause or message.opens_with("after_a_new_name", index))
        )
        end = next(stops, message.size)
        is_no_name = any(span.start == before.end for span in message.exact("no_new_name"))
        if 0 < end - before.end <= _LONGEST_NAME and not is_no_name:
            yield Span(before.end, end)


def amounts(message: Message) -> Iterator[Span]:
    """Of money or time: "ten dollars", "$2.50", "half an hour"."""
    yield from (Span(start, end) for start, end, _ in matches(_AMOUNT, message))
    for index, token in enumerate(message.tokens):
        if token.word.isdigit() and not set("$£€").isdisjoint(token.before[-1:] + message.text[token.end :][:1]):
            yield Span(*_whole_word(message, index, index + 1))
    # The ten of "cap Alex at ten" is no time of day, though it lacks its unit.
    if message.words[:1] in (["cap"], ["limit"], ["budget"]) and with_digits(message.words[-1]).isdigit():
        yield Span(message.size - 1, message.size)


def _whole_word(message: Message, start: int, end: int) -> tuple[int, int]:
    while start > 0 and message.tokens[start].glued:
        start -= 1
    while end < message.size and message.tokens[end].glued:
        end += 1
    return start, end
