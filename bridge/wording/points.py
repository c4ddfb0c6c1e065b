"""The points that an answer makes, each as something that can be said alone, at several lengths.

A title or a sentence that ends at a colon is no point by itself. It is joined to what it introduces, or left out.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bridge.wording.filler import is_empty_title, without_filler
from bridge.wording.phrases import listed
from bridge.wording.prose import CODE, Block, Kind, ended, is_question, length, sentences

_MOST_ITEMS = 6
_SHORTEST_CLAUSE = 4
_LONGEST_SAID = 600
_LONGEST_LABEL = 6
_ASIDE = re.compile(r" \([^()]*\)")
_MATTERS = re.compile(r"\b(?:not|no|except|unless|only|but|fail\w*|recommended|untested)\b|n't", re.IGNORECASE)
_CLAUSE_END = re.compile(r" — |[;:] |, (?=(?:so|which|because|since|then|with|including|matching|using|\w+ing) )")
_NUMBERED = re.compile(
    r"(?:(?P<option>Option|Approach|Alternative) \w{1,2}\b|(?:[A-Z][a-z]+ )?#?\d{1,2}[.):]|#\d+|[A-Z][a-z]+ \d{1,2} —)"
)
_UNFINISHED = re.compile(
    r"\b(?:is|are|was|were|be|has|have|had|to|of|as|with|by|like|from|for|in|on|at|into|and|or|that|this|these|now"
    r"|just|following|follows|below|see|shows?|says?|needs?|includes?|contains?|becomes?|reads?|gives?|gets?|do|does"
    r"|run|use|try|add|will|would|should|can|could|either|both|because|if|when|means|example|instead|covers?"
    r"|(?:cover|includ|show|contain|us)ing)$",
    re.IGNORECASE,
)
_VERB = re.compile(r"\b(?:\w{3,}ed|is|are|was|were|has|have|pass(?:es)?|done|found|\w+'[st])\b", re.IGNORECASE)
_REFERS_BACK = re.compile(r"(?:It|They|Each)\b")
_ASKS = re.compile(r"(?:(?:would|do|could|can) you|should (?:i|we)|shall (?:i|we)|want me)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Point:
    wordings: tuple[str, ...]
    """From the fullest to the shortest."""
    block: int
    is_list: bool = False
    is_options: bool = False
    is_title: bool = False
    is_stressed: bool = False
    """It opens its paragraph, and is a statement in bold."""
    is_detail: bool = False
    """It makes sense only under a title that is said elsewhere."""

    @property
    def text(self) -> str:
        return self.wordings[0]

    @property
    def is_question(self) -> bool:
        return is_question(self.text)


def points(blocks: Sequence[Block]) -> list[Point]:
    found: list[Point] = []
    series = _numbered_titles(blocks)
    introduction = ""
    for at, block in enumerate(blocks):
        if at in series:
            found += [_series(blocks, series, introduction)] if at == series[0] else []
            own, introduction = _of_text(replace(block, text=" ".join(sentences(block.text)[1:])), at, "")
        elif block.kind in (Kind.HEADING, Kind.PARAGRAPH):
            own, introduction = _of_text(block, at, introduction)
        elif block.kind is Kind.LIST:
            own, introduction = list(_of_list(block, at, introduction)), ""
        elif block.items and len(block.items) <= _MOST_ITEMS and all(row.lead for (row,) in block.items):
            # A short table of phrases is a list in another form. One of figures or names is for the eye.
            rows = [Block(Kind.PARAGRAPH, row.lead) for (row,) in block.items]
            own, introduction = [_enumeration(rows, at, introduction)], ""
        else:
            said = f"{introduction} {block.text}" if introduction.endswith(":") and block.text else _alone(introduction)
            own, introduction = [Point(_wordings(said), at)] if said else [], ""
        found += [replace(point, is_detail=bool(series) and series[0] <= at <= series[-1] + 1) for point in own]
    if said := _alone(introduction):
        found.append(Point(_wordings(said), len(blocks) - 1))
    return found


def _of_text(block: Block, at: int, introduction: str) -> tuple[list[Point], str]:
    """Also returns what introduces the next block: a title, or a sentence with its colon."""
    if block.kind is Kind.HEADING and is_question(block.text):
        return [Point(_wordings(block.text), at, is_title=True)], ""
    written = sentences(block.text)
    # A sentence that the next one refers to is no filler.
    kept = (
        one if _REFERS_BACK.match(then) and len(one.split()) > 4 else without_filler(one)
        for one, then in pairwise([*written, ""])
    )
    said = list(filter(None, kept))
    following = said.pop() if said and (block.kind is Kind.HEADING or said[-1].endswith(":")) else ""
    if whole := _alone(introduction):
        said.insert(0, whole)
    elif introduction and said and not is_question(said[0]):
        said[0] = _introduced(introduction, said[0])
    stressed = block.lead.rstrip(".") if len(block.lead.split()) > 3 and not block.lead.endswith(":") else ""
    own = [Point(_wordings(one), at, is_stressed=bool(stressed) and one.startswith(stressed)) for one in said]
    return own, "" if is_empty_title(following) else following


def _introduced(introduction: str, text: str) -> str:
    """A title is left out where the sentence repeats it."""
    title = introduction.rstrip(":")
    last_words = title.rpartition(": ")[2].casefold()
    is_repeated = len(last_words.split()) > 1 and last_words in text.casefold()
    return f"{title}: {text}" if introduction and not is_repeated else text


def _alone(introduction: str) -> str:
    """As much of it as is a statement without what it introduces."""
    if not introduction.endswith(":"):
        return ""
    words = introduction.rstrip(":")
    if _UNFINISHED.search(_ASIDE.sub("", words)):
        before = re.match(r"(.+)(?:, | — |; )", words)
        return _alone(f"{before[1]}:") if before and not re.match(r"(?i)if|when|\w+ing\b", before[1]) else ""
    if _ASKS.match(words):
        return f"{words}?"
    is_label = words.istitle() or re.match(r"(?i)wh(?:y|at|ere)|how", words)
    is_statement = len(words.split()) > (2 if _VERB.search(words) else _LONGEST_LABEL)
    return ended(words) if is_statement and not is_label else ""


def _wordings(sentence: str) -> tuple[str, ...]:
    """A question is first tried word for word. A statement loses its asides at once, unless they qualify it."""
    if is_question(sentence):
        bare = _ASIDE.sub("", sentence)
        tails = [bare[cut.end() :] for cut in re.finditer(r" — |[;:] ", bare)]
        heads = [f"{bare[: cut.start()]}?" for cut in reversed([*re.finditer(r" — |[;:,] ", bare)])]
        return (sentence, bare, *filter(_ASKS.match, [*tails, *heads]), *tails)
    bare = _without_asides(sentence)
    cuts = _CLAUSE_END.finditer(bare[:_LONGEST_SAID])
    heads = [bare[: cut.start()] for cut in cuts if cut[0] != ": " or _alone(bare[: cut.start() + 1])]
    return tuple(map(ended, (bare, *filter(_can_stand, reversed(heads)))))


def _without_asides(text: str) -> str:
    return _ASIDE.sub(lambda aside: aside[0] if _MATTERS.search(aside[0]) and length(aside[0]) < 8 else "", text)


def _can_stand(clause: str, shortest: int = _SHORTEST_CLAUSE) -> bool:
    is_whole = clause.count("(") == clause.count(")") and clause.count('"') % 2 == 0
    is_preamble = re.match(r"(?i)(?:if|when|since|because|although|while|on|for|to|per|with)\b", clause)
    return is_whole and len(clause.split()) >= shortest and not (is_preamble or _UNFINISHED.search(clause))


def _of_list(block: Block, at: int, introduction: str) -> Iterator[Point]:
    items = [item for item in map(_first_line, block.items) if item.text and not re.match(r"Lines? \d", item.text)]
    if _ASKS.match(introduction) and items:
        # "Would you like me to:" and what it could do are one question.
        def asked(choices: list[str]) -> str:
            choices = [re.sub(r"(?i)^or,? |,? or$", "", choice.rstrip("?.")) for choice in choices]
            return _introduced(introduction, f"{', or '.join(choices)}?")

        yield Point((asked([_opening(item) for item in items]), asked([_name(item) for item in items])), at)
        return
    if statements := [item for item in items if not is_question(sentences(item.text)[0])]:
        yield _enumeration(statements, at, introduction)
    elif said := _alone(introduction):
        yield Point(_wordings(said), at)
    yield from (Point(_wordings(question), at) for question in _questions_in(block))


def _first_line(item: Sequence[Block]) -> Block:
    """One that only introduces a list of its own goes on with that list's first item."""
    first, *rest = item
    if first.text.endswith(":") and not _alone(first.text) and rest and rest[0].items:
        return replace(first, text=f"{first.text} {rest[0].items[0][0].text}".strip())
    return first


def _questions_in(block: Block) -> Iterator[str]:
    if block.kind is not Kind.CODE:
        yield from filter(is_question, sentences(block.text))
    for item in block.items if block.kind is Kind.LIST else ():
        for inner in item:
            yield from _questions_in(inner)


def _enumeration(items: Sequence[Block], at: int, introduction: str, *, is_options: bool = False) -> Point:
    introduction = _without_asides(introduction)
    prefix = _introduced(introduction, "")
    names = [_name(item) for item in items]
    wordings = []
    if len(items) <= _MOST_ITEMS:
        wordings += [prefix + " ".join(map(ended, said)) for said in ([_opening(item) for item in items], names)]
    if not is_options:
        for shown in range(min(len(items) - 1, _MOST_ITEMS), 0, -1):
            wordings.append(f"{prefix}{' '.join(map(ended, names[:shown]))} And {len(items) - shown} more.")
    if all(len(name.split()) <= 3 and ":" not in name for name in names) and len(items) <= _MOST_ITEMS:
        wordings.insert(1, ended(prefix + listed(names)))
    wordings = [wording for wording in wordings if CODE not in wording] or wordings
    return Point((*wordings, *filter(None, [_alone(introduction)])) or ("",), at, is_list=True, is_options=is_options)


def _opening(item: Block) -> str:
    """Its first sentence, or two where the first is only its name."""
    first, *rest = sentences(_without_asides(item.text)) or [""]
    said = f"{first} {rest[0]}" if rest and len(first.split()) < 3 else first
    said = said.replace(" — ", ": ", 1) if ": " not in said else said
    return (_alone(said) or _name(item) if said.endswith(":") else said).rstrip(".")


def _name(item: Block) -> str:
    """The fewest words that say what it is."""
    text = (sentences(_without_asides(item.text)) or [""])[0].rstrip(".:")
    for cut in _CLAUSE_END.finditer(text):
        head = text[: cut.start()]
        if _can_stand(head, 2 if head == item.lead.rstrip(":") else 3) and not _NUMBERED.fullmatch(head):
            return head.replace(" — ", ": ", 1)
    return text.replace(" — ", ": ", 1)


def _numbered_titles(blocks: Sequence[Block]) -> list[int]:
    """Options, or findings, that each have a section are heard best as one list."""
    titled = [(at, _NUMBERED.match(one.text)) for at, one in enumerate(blocks) if one.kind is Kind.HEADING or one.lead]
    numbered = [(at, found["option"]) for at, found in titled if found]
    series = [at for at, option in numbered if option] or [at for at, _ in numbered]
    # "Option A" comes up again where it is recommended.
    labels = [re.split(r"[.:)—(]", blocks[at].text)[0].split()[:2] for at in series]
    series = [at for n, at in enumerate(series) if labels[n] not in labels[:n]]
    return series if len(series) > 1 else []


def _series(blocks: Sequence[Block], series: Sequence[int], introduction: str) -> Point:
    titles = [replace(blocks[at], text=re.sub(r"^#?\d+[.):]? (?:— )?", "", blocks[at].text)) for at in series]
    first = _NUMBERED.match(blocks[series[0]].text)
    is_options = bool(first and first["option"])
    return _enumeration(titles, series[0], "" if is_options else introduction, is_options=is_options)
