"""Where a message names a model, a file or a time. These fill `text` in the person's own words."""

from collections.abc import Iterator
from itertools import groupby

from intents.words.grammar import in_class, word_class
from intents.words.message import Message, Span

_DESCRIBED = 0.5
_AN_EVENT = 0.2
_LONGEST_EVENT = 7


def models(message: Message) -> Iterator[Span]:
    for name in message.within(word_class("model_name")):
        start, end = _whole_word(message, name.start, name.end)
        while end < message.size and (message.words[end][0].isdigit() or in_class("version", message.words[end])):
            _, end = _whole_word(message, end, end + 1)
        yield Span(start, end, name.cost)


def files(message: Message) -> Iterator[Span]:
    """`src/main.py`, `.env`, "package dot json", a name such as Makefile or, less surely, "the test report from"."""
    words = message.words
    for index, token in enumerate(message.tokens):
        dotted = token.before.endswith((".", "/")) and not (token.capital and len(token.word) == 1)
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


def _whole_word(message: Message, start: int, end: int) -> tuple[int, int]:
    while start > 0 and message.tokens[start].glued:
        start -= 1
    while end < message.size and message.tokens[end].glued:
        end += 1
    return start, end
