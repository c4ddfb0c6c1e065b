"""The words of an agent's answer that tell a listener nothing: courtesies, and pointers to what is written below."""

import re

from bridge.wording.phrases import capitalised

_PRAISE = "great|good|excellent|nice|fair|interesting|smart|valid|important|perfect|awesome|wonderful|fantastic"
_COURTESY = re.compile(
    rf"""(?:
        (?:(?:that|this)(?:'s|\ is)\ )?(?:an?\ )?(?:very\ |really\ )?(?:{_PRAISE})
            (?:\ (?:questions?|catch(?:es)?|points?|idea|call|observation|eye|thinking|instinct|suggestion
                |news|find))?
        | (?:yes,\ )?you(?:'re|\ are|\ were)\ (?:\w+ly\ |quite\ )?(?:right|correct)
            (?:\ to\ [\w' ]{{1,40}})?
        | you're\ welcome | (?:many\ )?thanks?(?:\ you)?(?:\ for\ [\w' ]{{1,50}})?
        | (?:i'm\ |i\ am\ )?sorry(?:\ (?:about|for)\ [\w' ]{{1,40}})?
        | (?:i\ apologi[sz]e|(?:my\ )?apologies)(?:\ for\ [\w' ]{{1,40}})?
        | my\ (?:bad|mistake) | sure(?:\ thing)? | certainly | absolutely | of\ course | no\ problem | got\ it
        | understood | ok(?:ay)? | all\ ?right | ah+a? | oh | hm+ | i\ see | (?:that\ )?makes\ sense | sounds\ good
        | (?:i'd\ be\ |i'm\ )?(?:happy|glad)\ to\ help(?:\ with\ (?:that|this))? | hi(?:\ there)? | hello | hey
        | that\ helps(?:\ a\ lot)? | (?:i\ )?hope\ you(?:'re|\ are)\ [\w ]{{1,20}}
        | to\ (?:directly\ )?(?:answer|close\ the\ loop\ on)\ your\ (?:\w+\ )?question(?:\ directly)?
    )(?:[.!]+(?:\s+|$)|[,:;]\s+|\ —\ |$)(?:(?:and|but)\ )?""",
    re.IGNORECASE | re.VERBOSE,
)
_SIGN_OFF = re.compile(
    r"""(?:i\ )?hope\ (?:this|that) | happy\ (?:coding|hacking) | good\ luck | enjoy\b | glad\ (?:it|that|i)
    | (?:(?:just\ |please\ )?let\ me\ know|feel\ free|don't\ hesitate)
        .*(?:questions|anything\ else|any(?:thing)?\ (?:other|more|further|changes|adjust|issues)
            |help|reach\ out|to\ ask)
    | (?:just\ )?let\ me\ know\W*$ | if\ you\ (?:have|need)\ any.*let\ me\ know""",
    re.IGNORECASE | re.VERBOSE,
)
_POINTER = re.compile(
    r"""(?:^|[,;:]\ |\ —\ )(?:(?:and|so|now|first),?\ )?(?:
        (?:here|below)(?:'s|\ is|\ are)\b(?!\ the\ (?:thing|catch)) | let\ me\ (?!know)
        | let's\ (?:look|see|break|walk|go\ through)
        | (?:now\ )?i\ (?:can\ )?(?:now\ )?(?:see|have|understand)\ the\ (?:full|whole|complete)\ picture
        | i(?:'ll|\ can)\ (?:explain|walk|break|summari[sz]e|address\ each)
    )(?:(?!:\ |\ —\ ).)*$""",
    re.IGNORECASE | re.VERBOSE,
)
_COUNTED = re.compile(r"(?i)here are (?=(?:the |all )*(?:\d+|two|three|four|five|six)\b.*:$)")
_PREAMBLE = re.compile(r"(?:given|based on|after|having|looking|from|with|for|to|as|in)\b", re.IGNORECASE)
_EMPTY_TITLE = re.compile(
    r"(?:.{0,30} )?(?:summary|overview|analysis|details|explanation|answer|assessment|results?)(?: of .*)?"
    r"|(?:the |key )?changes?(?: made)?|what (?:i |was |has )?(?:changed|did|done|found|landed).*|tl;dr",
    re.IGNORECASE,
)


def without_filler(sentence: str) -> str:
    """Empty if it was nothing else. A question is always left whole."""
    said = sentence.replace("’", "'")
    while courtesy := _COURTESY.match(said):
        said = said[courtesy.end() :]
    if not said.endswith("?"):
        if _SIGN_OFF.match(said):
            return ""
        if counted := _COUNTED.match(said):
            return capitalised(said[counted.end() :])
        if pointer := _POINTER.search(said):
            before = said[: pointer.start()]
            said = "" if not before or _PREAMBLE.match(before) else f"{before}."
    return capitalised(said) if len(said) < len(sentence) and re.match(r"[a-z']+[ ,]", said) else said


def is_empty_title(title: str) -> bool:
    return bool(_EMPTY_TITLE.fullmatch(title.rstrip(": ")))
