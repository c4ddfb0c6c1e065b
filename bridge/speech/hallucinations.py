"""Text that Whisper writes though nobody said it: loops, subtitle credits and its own prompt."""

import re

_LOOP = re.compile(r"(?<!\w)([^\W\d].{0,120}?)(?:\W+\1(?!\w)){3,}", re.IGNORECASE)
_CREDIT = re.compile(
    r"(thanks|thank you)( so much| very much)? for (watching|listening)\b.{0,40}"
    r"|(please )?(like and )?subscribe( to (my|our|the) channel)?"
    r"|(subtitles?|subs|captions?|transcription|transcribed|translated) (provided |created |made )?by .{0,60}"
    r"|(i'll |we'll )?see you in the next (video|one)"
    r"|.{0,60}amara org.{0,20}"
    r"|you|music|applause|"
)
_SHORTEST_ECHO = 4


def has_loop(text: str) -> bool:
    return _LOOP.search(text) is not None


def without_loops(text: str) -> str:
    return _LOOP.sub(r"\1", text)


def is_hallucination(text: str, prompt: str) -> bool:
    words = plain_words(text)
    phrase = " ".join(words)
    echoed = len(words) >= _SHORTEST_ECHO and phrase in " ".join(plain_words(prompt))
    return echoed or _CREDIT.fullmatch(phrase) is not None


def plain_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:'[^\W_]+)*", text.lower().replace("’", "'"))
