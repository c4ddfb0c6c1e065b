"""A whole answer, in parts that each fit a voice note."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

from bridge.wording.prose import Block, Kind, blocks, ended, length, sentences

PART_WORDS = 120
# With its first and last words added, a part is still within what the synthesiser takes.
_PART_CHARACTERS = 800
_CODE_LEFT_OUT = "The code is in the chat."


def parts(markdown: str) -> list[str]:
    """Nothing is left out but code. A part ends with a sentence, and never with one that introduces the next."""
    done: list[str] = []
    part: list[str] = []
    for sentence in _sentences(blocks(markdown)):
        if part and not _fits(" ".join([*part, sentence])):
            is_carried = len(part) > 1 and part[-1].endswith(":") and _fits(f"{part[-1]} {sentence}")
            carried = [part.pop()] if is_carried else []
            done.append(ended(" ".join(part)))
            part = carried
        part.append(sentence)
    return [*done, ended(" ".join(part))] if part else []


def _fits(text: str) -> bool:
    return len(text) <= _PART_CHARACTERS and length(text) <= PART_WORDS


def _sentences(parsed: Sequence[Block]) -> Iterator[str]:
    for text, repeats in groupby(_texts(parsed)):
        for said in [text] if text == _CODE_LEFT_OUT else repeats:
            for sentence in sentences(said):
                yield from [sentence] if _fits(sentence) else textwrap.wrap(sentence, _PART_CHARACTERS // 2)


def _texts(parsed: Sequence[Block]) -> Iterator[str]:
    for block in parsed:
        if block.kind is Kind.CODE:
            yield ended(block.text) or _CODE_LEFT_OUT
        elif block.kind is Kind.HEADING and block.text[-1] not in ".!?":
            yield f"{block.text.rstrip(':')}:"
        elif block.text:
            yield block.text if block.text.endswith(":") else ended(block.text)
        for position, item in enumerate(block.items):
            # The number is what the person will answer with.
            number = "" if block.first_number is None else f"{block.first_number + position}: "
            for at, text in enumerate(_texts(item)):
                yield text if at else number + text
