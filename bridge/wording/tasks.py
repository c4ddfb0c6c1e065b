"""An agent's task title: which prompts change it, and how it is shown beside the agent's name."""

import re
from collections.abc import Sequence

from bridge.wording.phrases import aloud, clipped
from intents import KnownAgent, task_title

HANDED_OVER = "From crewcall:"
"""It opens the prompt that hands an agent a failure in its own work."""
_MOST_READ = 2000
_MOST_SAID = 5
_NEW_TASK = re.compile(r"(?i)\W*(?:\w+\W+)?(?:new|next|another|different) (?:task|job|thing)\s*[:,.—-]+")
_REPLY = re.compile(
    r"""\W*(?:(?:ok(?:ay)?|hm+|oh|ah|well|so)\W+)?(?:y|n|true|yes|yeah|yep|yup|sure|no|nope|nah|also|and|but|or|wait|instead|except
    |why|how\ come|what\ about|how\ about|what\ if|that|this\ (?:is|looks|one)|it|same|both|neither|either|option
    |the\ (?:first|second|third|last|former|latter|other)\b(?:\ one|\ option|\W*$)|sorry|i\ meant?|uh+|hm+|huh)\b""",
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
    r"|\boption \w\b|^(?:\S+ ){0,2}(?<!issue )(?<!PR )(?<!bug )#?\d{1,3}\b(?:$|[-,/]| and )",
    re.IGNORECASE,
)
_NO_ORDER = re.compile(
    r"(?:i|we(?! need)|there|here|the|an?|another|my|our|for|in|on|when|if|wh\w+|how|is|are|does|did|doesn|could)\b",
    re.IGNORECASE,
)
_STATEMENT = re.compile(r"\S+ (?:(?!wh|that|it|there|this)\S+ )?(?:is|are|was|were|had|has|seems|looks)\b")
_QUESTION_OR_FAULT = re.compile(
    r"^(?:how|where|what)\b(?: \S+){4}|\S.*\b(?:broken|fail(?:s|ing)|bug|crash\w*|missing|slow|flaky|wrong)\b",
    re.IGNORECASE,
)
_WORDS_THAT_SAY_NOTHING = re.compile(
    r"\b(?:the|a|an|to|of|on|in|for|is|me|my|please|now|up|hi|hello|hey)\b", re.IGNORECASE
)


def title_after(title: str, prompt: str) -> str:
    """A new task takes the title. An answer, a correction or a next step in the same work leaves it."""
    prompt = prompt[:_MOST_READ].replace("’", "'")
    if title and prompt.startswith(HANDED_OVER):
        return title
    if announced := _NEW_TASK.match(prompt):
        return task_title(prompt[announced.end() :]) or title
    # What Claude Code itself puts in the conversation is in tags.
    new = "" if prompt.startswith("<") else task_title(prompt)
    if not title:
        return new if len(new.split()) > 1 or prompt.startswith("/") else ""
    telling = _WORDS_THAT_SAY_NOTHING.sub("", new).split()
    # An order, a question or a fault sets a task. Any other statement is a remark on the work in hand.
    is_task = len(telling) > 1 and (
        not (_NO_ORDER.match(new) or _STATEMENT.match(new)) or _QUESTION_OR_FAULT.search(new)
    )
    is_follow_up = _REPLY.match(prompt) or _STEERS.match(new) or _REFERS_BACK.search(new)
    return new if is_task and not is_follow_up else title


def with_work(agent: KnownAgent) -> str:
    """For a list: "Alex (billing api): fix the login test"."""
    return f"{agent.name} ({aloud(agent.project)})" + (f": {agent.task}" if agent.task else "")


def choices_aloud(question: str, agents: Sequence[KnownAgent]) -> str:
    """A question that asks which agent, with what each is on. Empty if that would add nothing."""
    if not any(agent.task for agent in agents):
        return ""
    choices = [f"{one.name}, on “{one.task}”" if one.task else f"{one.name}, in {aloud(one.project)}" for one in agents]
    if len(choices) > _MOST_SAID:
        choices[_MOST_SAID - 1 :] = [f"one of {len(choices) - _MOST_SAID + 1} others"]
    asked = re.sub(r"(?::[^:]*)?\?$", "", question)
    return f"{asked}: {'; '.join([*choices[:-1], 'or ' * (len(choices) > 1) + choices[-1]])}?"


def label(agent: KnownAgent) -> str:
    """For a button, which has about a line of a phone's screen."""
    return f"{agent.name} · {clipped(agent.task, 6, 32)}" if agent.task else agent.name
