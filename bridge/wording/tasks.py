"""An agent's task title: which prompts change it, and how it is shown beside the agent's name."""

import re

from bridge.wording.phrases import aloud, clipped
from intents import KnownAgent, task_title

_MOST_READ = 2000
_NEW_TASK = re.compile(r"\W*(?:(?:ok(?:ay)?|good|great|thanks|right)\W+)?(?:new|next|another|different) (?:task|job|thing)\W+", re.IGNORECASE)
_REPLY = re.compile(
    r"""\W*(?:(?:ok(?:ay)?|hm+|oh|well|so)\W+)?(?:y|n|yes|yeah|yep|yup|sure|no|nope|nah|also|and|but|or|wait|instead|except
    |why|how\ come|what\ about|how\ about|what\ if|that|this\ (?:is|looks|one)|it|same|both|neither|either|option
    |the\ (?:first|second|third|last|former|latter|other)\b(?:\ one|\ option|\W*$)|sorry|i\ meant?)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_STEERS = re.compile(
    r"""(?:use|go|keep|try|continue|proceed|carry\ on|resume|retry|do|don't|never|stop|skip|leave|pick|undo|revert|only
    |commit|push|looks?\ good|sounds|thank|still|are\ you|did\ you|have\ you|what\ did\ you
    |(?:re-?)?run\ (?:the\ |all\ )*(?:tests?|lint\w*|checks?|build)$|the\ usage\ limit)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_REFERS_BACK = re.compile(
    r"^(?:\S+ ){0,2}(?:it|that|them|those|these|you)\b|\b(?:it|that|this|them|those|these|again|instead|too|as well)$"
    r"|\boption \w\b",
    re.IGNORECASE,
)
_WORDS_THAT_SAY_NOTHING = re.compile(r"\b(?:the|a|an|to|of|on|in|for|is|me|my|please|now|up|hi|hello|hey)\b", re.IGNORECASE)


def title_after(title: str, prompt: str) -> str:
    """A new task takes the title. An answer, a correction or a next step in the same work leaves it."""
    prompt = prompt[:_MOST_READ].replace("’", "'")
    if announced := _NEW_TASK.match(prompt):
        return task_title(prompt[announced.end() :]) or title
    # What Claude Code itself puts in the conversation is in tags.
    new = "" if prompt.startswith("<") else task_title(prompt)
    if not title:
        return new if len(new.split()) > 1 or prompt.startswith("/") else ""
    is_telling = len(_WORDS_THAT_SAY_NOTHING.sub("", new).split()) > 1
    is_follow_up = _REPLY.match(prompt) or _STEERS.match(new) or _REFERS_BACK.search(new)
    return new if is_telling and not is_follow_up else title


def with_work(agent: KnownAgent) -> str:
    """For a list: "Alex (billing api): fix the login test"."""
    return f"{agent.name} ({aloud(agent.project)})" + (f": {agent.task}" if agent.task else "")


def with_work_aloud(agent: KnownAgent) -> str:
    return f"{agent.name}, on “{agent.task}”" if agent.task else f"{agent.name}, in {aloud(agent.project)}"


def label(agent: KnownAgent) -> str:
    """For a button, which has about a line of a phone's screen."""
    return f"{agent.name} · {clipped(agent.task, 6, 32)}" if agent.task else agent.name
