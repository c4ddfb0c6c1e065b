"""What a voice note says of an agent's answer: the substance, and always the closing question. No model is asked."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from bridge.wording.phrases import MOST_WORDS
from bridge.wording.points import Point, points
from bridge.wording.prose import CODE, Block, Kind, blocks, ended, for_the_ear, is_question, length

_HEAD, _TAIL, _ENDING = 10_000, 4_000, 800
# What may follow a question that still closes the answer: its options, or a few remarks.
_WORDS_AFTER_QUESTION = 60
_SHORTEST_SUBSTANCE = 10
_CHOICE = re.compile(r"\b(?:which|prefer|options?|one of these|go with|what do you think|thoughts)\b", re.IGNORECASE)
_REFERS_BACK = re.compile(r"\b(?:that|this|these|those|it|them|there|ahead|proceed)\b", re.IGNORECASE)
_WARNING = re.compile(
    r"""^(?:warning|caution|caveat|important|heads.up|critical|one\ (?:caveat|catch|warning)|be\ (?:aware|careful))\b
    | ^(?:rotate|revoke|restart|do\ not|don't|make\ sure|remember\ to)\s
    | \byou(?:'ll|\ will)?\ (?:must|need\ to|have\ to)\b
    | \bi\ (?:could\ ?n[o']t|can't|cannot|did\ ?n[o']t|have\ ?n[o']t|was(?:n't\ |\ not\ |\ un)able)
    | ^(?:note:|(?:the\ )?bad\ news)
    | \bi\ (?:also\ )?(?:had\ to|accidentally|force-pushed|skipped|disabled|overwrote)\b
    | \bpre-?existing\ (?:\w+\ )?fail
    | \bstill\ (?:fail|broken|red) | \b(?:[1-9]\d*|one|two|three|some)\ (?:\w+\ )?tests?\ (?:are\ |is\ )?fail
    | \b(?:data\ loss|breaking\ change|leaked|not\ (?:yet\ )?(?:been\ )?(?:tested|verified|committed|pushed))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_VERDICT = re.compile(
    r"""\bi(?:'d|\ would)?\ (?:recommend|suggest|lean|go\ with|propose) | \bmy\ (?:\w+\ )?(?:recommendation|lean|pick)\b
    | ^(?:the\ )?(?:recommend(?:ation|ed)|bottom\ line|in\ short|conclusion|verdict|upshot|root\ cause)\b
    | ^the\ (?:real\ |actual\ |simplest\ |right\ )?(?:problem|cause|bug|issue|fix|culprit)(?::|\ is|\ was)""",
    re.IGNORECASE | re.VERBOSE,
)
_CHECKED = re.compile(r"\b(?:tests?|suite|checks?)\b[^.]{0,20}\b(?:pass(?:es|ed|ing)?|green)\b", re.IGNORECASE)
_OFFER = re.compile(
    r"""\b(?:let\ me\ know|tell\ me|say\ (?:the\ word|so)|if\ you(?:'d)?\ (?:want|like|prefer)|up\ to\ you
    |please\ (?:confirm|choose|pick|advise|approve|provide|share)
    |(?:once|when|unless|until)\ you\ (?:confirm|approve|object)
    |your\ (?:call|go-ahead|approval|confirmation|decision))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_ANY_MORE = re.compile(r"\banything else\b", re.IGNORECASE)


def spoken_answer(markdown: str, words: int = MOST_WORDS - 1) -> str:
    """One word is left for the agent's name."""
    return for_the_ear(summary(markdown, words))


def summary(markdown: str, words: int) -> str:
    """Whole sentences, in the answer's own words and order."""
    parsed = _ends_of(markdown)
    found = [point for point in points(parsed) if point.text]
    asked = _closing_questions(found)
    chosen = _worded(found, asked, words)
    room = words - sum(map(length, chosen.values()))

    def take(at: int, most: int) -> bool:
        nonlocal room
        if at not in chosen and at not in asked:
            fitting = (one for one in found[at].wordings if length(one) <= min(most, room) and CODE not in one)
            if wording := next(fitting, ""):
                chosen[at], room = wording, room - length(wording)
        return at in chosen

    statements = [at for at, point in enumerate(found) if at not in asked]
    if sum(length(found[at].text) for at in statements) > room:
        for at in _most_telling(found, statements, asked):
            take(at, words * 3 // 5 if found[at].is_list else words * 2 // 5)
    # The rest of the room goes to how it begins. A gap would join sentences that do not belong together.
    for at in statements:
        is_left_out = found[at].is_detail or not take(at, room)
        if is_left_out and chosen.keys() - asked and CODE not in found[at].text:
            break
    return " ".join(chosen[at] for at in sorted(chosen)) or _last_resort(parsed, found, words)


def closing_question(markdown: str, words: int) -> str:
    """Only the last lines are read, so that it is quick enough for a list of agents."""
    return _question_in(markdown[-_ENDING:].rpartition("```")[2], words)


# Every status asks this of each idle agent's last answer.
@lru_cache(maxsize=128)
def _question_in(ending: str, words: int) -> str:
    found = [point for point in points(blocks(ending)) if point.text]
    asked = [at for at in _closing_questions(found) if found[at].is_question and not _ANY_MORE.search(found[at].text)]
    return " ".join(question for _, question in sorted(_worded(found, asked, words).items()))


def _ends_of(markdown: str) -> list[Block]:
    """The middle of a very long answer is not read."""
    if len(markdown) <= _HEAD + _TAIL:
        return blocks(markdown)
    cut = markdown.find("\n", -_TAIL, -_TAIL // 4) + 1 or len(markdown) - _TAIL
    is_in_code = len(re.findall(r"(?m)^ {0,3}```", markdown[:cut])) % 2
    return blocks(markdown[:_HEAD]) + blocks("```\n" * is_in_code + markdown[cut:])


def _closing_questions(found: Sequence[Point]) -> list[int]:
    """The last question, if little follows it, and those that are asked with it. Failing that, a closing offer."""
    after = 0
    for last in reversed(range(len(found))):
        # A question that opens an answer, or heads a section, is one that it goes on to answer.
        is_answered = found[last].is_title and last + 1 < len(found) and not found[last + 1].is_list
        if found[last].is_question and not is_answered:
            first = last
            while first and (found[first - 1].is_question or found[first - 1].block == found[last].block):
                first -= 1
            return [at for at in range(first, last + 1) if found[at].is_question]
        after += min(length(found[last].text), _WORDS_AFTER_QUESTION // 3 if found[last].is_list else 1000)
        if after > _WORDS_AFTER_QUESTION:
            break
    return [len(found) - 1] if found and not found[-1].is_list and _OFFER.search(found[-1].text) else []


def _worded(found: Sequence[Point], asked: Sequence[int], words: int) -> dict[int, str]:
    """The last question may take all the room. Earlier ones leave some for the substance."""
    if not asked:
        return {}
    last = found[asked[-1]]
    fitting = next((one for one in last.wordings if length(one) <= words), "")
    chosen = {asked[-1]: fitting or _shortened(last.text, words)}
    for at in reversed(asked[:-1]):
        room = words - _SHORTEST_SUBSTANCE - sum(map(length, chosen.values()))
        if not (wording := next((one for one in found[at].wordings[:2] if length(one) <= room), "")):
            break
        chosen[at] = wording
    return chosen


def _most_telling(found: Sequence[Point], statements: Sequence[int], asked: Sequence[int]) -> Iterator[int]:
    """What is needed to act on the answer, wherever it stands, the most needed first."""
    question = " ".join(found[at].text for at in asked)
    plain = [at for at in statements if not found[at].is_list and not found[at].is_question]
    yield from [at for at in statements[:1] if not found[at].is_list]
    yield from [at for at in plain if _WARNING.search(found[at].text)][:2]
    if _CHOICE.search(question):
        near = [at for at in statements if found[at].is_list and abs(found[at].block - found[asked[-1]].block) <= 2]
        yield from [at for at in statements if found[at].is_options] or near[-1:]
    if _REFERS_BACK.search(question) or _CHOICE.search(question):
        yield from [at for at in plain if at == asked[0] - 1 and found[at].block == found[asked[0]].block]
    yield from [at for at in plain if _VERDICT.search(found[at].text) and not found[at].is_detail][-2:][::-1]
    yield from [at for at in plain if found[at].is_stressed and found[at].block >= found[-1].block - 1]
    if not any(_CHECKED.search(found[at].text) for at in statements[:1]):
        yield from [at for at in plain if _CHECKED.search(found[at].text) and not found[at].is_detail][-1:]
    # "Done." says little, so what follows it is the real opening.
    if statements and length(found[statements[0]].text) < _SHORTEST_SUBSTANCE:
        yield from [at for at in statements[1:2] if not found[at].is_detail]
    if asked and _REFERS_BACK.search(question) and length(question) < _SHORTEST_SUBSTANCE:
        yield from [at for at in statements if at == asked[0] - 1]


def _last_resort(parsed: Sequence[Block], found: Sequence[Point], words: int) -> str:
    kinds = {block.kind for block in parsed}
    if found:
        return _shortened(found[0].wordings[-1], words)
    if kinds & {Kind.CODE, Kind.TABLE}:
        return f"The answer is {'a table' if Kind.TABLE in kinds else 'code'}, which is in the chat."
    # It was nothing but a title, or a courtesy.
    return next((_shortened(ended(block.text), words) for block in parsed if block.text), "")


def _shortened(sentence: str, words: int) -> str:
    """For one that runs on with no place to cut. A question keeps both its ends."""
    if length(sentence) <= words:
        return sentence
    pieces = re.findall(r"\S{1,24}\s*", sentence)
    tail = pieces[-(words // 4) :] if is_question(sentence) else []
    head = pieces[: min(words, len(pieces) - len(tail))]
    while length(said := f"{''.join(head).rstrip(' ,;:—')}… {''.join(tail)}".strip()) > words:
        (head or tail).pop(-1 if head else 0)
    return said
