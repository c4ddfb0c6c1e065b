"""Splits a message into words that remember where they stood."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

POSSESSIVE = "'s"

_WORD = re.compile(r"[^\W_](?>(?:[^\W_]|[\u0300-\u036f])*)(?:['’‘`´][^\W_]+)*|(?<!\S)[&+](?!\S)")
_APOSTROPHE = re.compile("[’‘`´]")
_HESITATION = re.compile(r"u+[hm]+|e+r+m*|a+h+|h+m+|m{2,}|e+h+m*")
_PAUSE = re.compile(r"[,;!?…—–\n(]|[.:](?!$)|\s-|--")
_LEAD_IN = re.compile(
    r"""(?>(?:
        [,—–…] | (?<!\s)[:;](?!:) | (?:[:;]|[.!?]+)(?=\s|$)  # ":q" and ";)" are the person's own,
        | (?<!\n)-+(?=\s|$) | \n\s*+(?!-) | [^\S\n]           # as are the dash of a list
        | (?:[Uu]+[hm]+|[Ee]rm?)(?=[,.…]|\s|$)                # and the "ER" of "ER diagram".
    )*)""",
    re.VERBOSE,
)
_GLUE = ("-", "_", ".", "/")
_LONGEST_WORD = 64
_LONGEST_STUTTER = 4
_SUFFIXES = {"n't": "not", "'re": "are", "'ll": "will", "'ve": "have", "'m": "am", "'d": "would", "'s": POSSESSIVE}
_TAKE_IS = frozenset({"what", "how", "who", "where", "that", "there", "he", "she", "it", "here", "when"})
_CONTRACTIONS = {
    "can't": "can not", "cant": "can not", "cannot": "can not", "won't": "will not", "wont": "will not",
    "dont": "do not", "didnt": "did not", "doesnt": "does not", "isnt": "is not", "wasnt": "was not",
    "shouldnt": "should not", "wouldnt": "would not", "couldnt": "could not", "havent": "have not",
    "whats": "what is", "hows": "how is", "whos": "who is", "wheres": "where is", "thats": "that is",
    "hes": "he is", "shes": "she is", "theres": "there is", "im": "i am", "ive": "i have", "let's": "lets",
    "what'd": "what did", "whatd": "what did", "how'd": "how did", "where'd": "where did", "youre": "you are",
    "gimme": "give me", "lemme": "let me", "wanna": "want to", "gonna": "going to", "gotta": "got to",
    "u": "you", "ur": "your", "&": "and", "em": "them", "wat": "what", "wut": "what",
    "wats": "what is", "whatre": "what are", "howre": "how are", "lmk": "let me know", "dunno": "do not know",
    "aint": "is not", "arent": "are not", "hasnt": "has not", "mustnt": "must not",
    "+": "and", "whatcha": "what are you",
}  # fmt: skip


@dataclass(frozen=True)
class Token:
    word: str
    start: int
    end: int
    before: str = ""
    """The characters since the previous word, hesitations left out."""
    capital: bool = False
    hesitant: bool = False
    """An "um" came before it, so a comma here need not end anything."""

    @property
    def after_pause(self) -> bool:
        return bool(_PAUSE.search(self.before))

    @property
    def glued(self) -> bool:
        """Part of one written name with the previous word, as in `billing-api`."""
        return self.before in _GLUE


def fold(text: str) -> str:
    plain = unicodedata.normalize("NFKD", _APOSTROPHE.sub("'", text).casefold())
    return "".join(letter for letter in plain if not unicodedata.combining(letter))


def words_of(text: str) -> tuple[str, ...]:
    return tuple(word for found in _WORD.finditer(text) for word in _expand(fold(found[0][:_LONGEST_WORD])))


def tokenise(text: str, limit: int, may_repeat: Callable[[str], bool] = lambda _: False) -> tuple[list[Token], bool]:
    """The first `limit` words without hesitations and stutters, and whether the text has more."""
    tokens = list(islice(_scan(text), limit + 1))
    return _without_stutters(_without_false_start(tokens[:limit]), may_repeat), len(tokens) > limit


def rest_of(text: str, position: int) -> str:
    """The person's words from `position` on, less the punctuation and hesitations that lead in to them."""
    lead = _LEAD_IN.match(text, position)
    return text[lead.end() if lead else position :].strip()


def drop(tokens: Sequence[Token], start: int, end: int) -> list[Token]:
    """Without `tokens[start:end]`; the word that follows takes over the punctuation before them."""
    first = tokens[start]
    return [*tokens[:start], replace(tokens[end], before=first.before, hesitant=first.hesitant), *tokens[end + 1 :]]


def _scan(text: str) -> Iterator[Token]:
    position, before, hesitant = 0, "", False
    for found in _WORD.finditer(text):
        before = (before + text[position : found.start()])[-_LONGEST_WORD:]
        position = found.end()
        word = fold(found[0][:_LONGEST_WORD])
        set_off = "," in before and text.startswith(",", position)
        if (_HESITATION.fullmatch(word) and before not in _GLUE) or (word == "like" and set_off):
            hesitant = True
            continue
        for part in _expand(word):
            yield Token(part, found.start(), position, before, found[0][0].isupper(), hesitant)
            before, hesitant = "", False


def _expand(word: str) -> list[str]:
    if word in _CONTRACTIONS:
        return _CONTRACTIONS[word].split()
    for suffix, meaning in _SUFFIXES.items():
        if (stem := word.removesuffix(suffix)) not in (word, ""):
            return [stem, "is" if meaning == POSSESSIVE and stem in _TAKE_IS else meaning]
    return [word.replace("'", "")]


def _without_false_start(tokens: list[Token]) -> list[Token]:
    """Drops the opening of "what did Vic- what did Nathan say"."""
    for index, token in enumerate(tokens[: 2 * _LONGEST_STUTTER]):
        earlier = [at for at in range(max(0, index - _LONGEST_STUTTER), index) if tokens[at].word == token.word]
        if earlier and token.before.startswith(("- ", "—", "–", "--")):
            return drop(tokens, earlier[0], index)
    return tokens


def _without_stutters(tokens: list[Token], may_repeat: Callable[[str], bool]) -> list[Token]:
    index = 0
    while index < len(tokens):
        words = ["a" if token.word == "an" else token.word for token in tokens[index : index + 2 * _LONGEST_STUTTER]]
        for size in range(len(words) // 2, 0, -1):
            again = tokens[index + size]
            repeats = words[:size] == words[size : 2 * size] and len(again.word) > 1 and not again.glued
            if repeats and not (size == 1 and may_repeat(again.word)):
                tokens = drop(tokens, index, index + size)
                break
        else:
            index += 1
    return tokens
