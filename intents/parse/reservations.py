"""Words beside a command that the grammar passes over, and that show that it may not be meant, or not yet.

They matter for the commands that grant or end something with no question of their own.
"""

import re

from intents.commands import RISKY, Intent
from intents.parse.clauses import Clause
from intents.parse.sentences import Parse
from intents.words.grammar import Strength
from intents.words.message import Message, indexes

_GRANTS = (Intent.APPROVE, Intent.TRUST)
_ENDINGS = (Intent.KILL, Intent.STOP, Intent.PLAN_CANCEL)
# The text that `phrases/trust.yaml` gives to a command about the request at hand.
_THIS_REQUEST = "this kind of request"
_NO = ("no", "nope", "nah")
_CORRECTING = ("wait", "i", "actually", "sorry")
_NOT_YET = re.compile(r"\b(in a (sec|second|moment|minute|bit)|one (sec|second|moment|minute)|let me think)\b")
_NOT_THIS_ONE = re.compile(r"\b(next|already|oops|wow|omg|wrong)\b|\| what\b(?! (he|she|it|\| (is|wants|asked|needs)))")
_OF_THEMSELVES = re.compile(
    r"\b(i will(?! allow (it|that)$)|going to|(i|we) (have to|need to|must)|do i|(can|should) we)\b(?! you)"
    r"|\bi (want|would like) to (?=.*\b(first|everything|every|myself|edits|changes|requests)\b)"
    r"|\b(i|we) (\w+ly |do )?(trust|always)\b"
)
_ASKS_FOR_AN_OPINION = re.compile(r"\bwould you (\S+ (this|that|it)|trust|let)\b")
_POLITE_ENDS = (" please", " for me")
_SEEKS_AGREEMENT = re.compile(r"\| ((it|that|this) )?(right|correct|i think)$")
# "System down" is what one says of an outage.
_IS_DOWN = re.compile(r"((whole|entire|all) )?\S+ ('s off|('s )?(down|offline))$")
_NAME_OF_A_MODE = "accept edits"
_NO_MORE_ASKING = re.compile(r"\b(stop|quit|not|never|no more|no need)\b")
_YES = re.compile(r"((yes|yeah|yep|yup|sure|please|go ahead|no problem|and) ?)+")
_OFF_A_TASK = re.compile(r"(take|put|kick) .*\boff\b|switch .*\bout\b")
_AGAINST_A_MODE = re.compile(r"\b(no|not|off|cancel|too|is|was|still|from)\b")
_QUOTED_OR_CROSSED_OUT = re.compile(r"\A\s*>|(\A|\b(say|like|try))\s*[\"“`].*[\"”`]\s*\Z|[👎❌🚫]", re.DOTALL)


def has_reservation(message: Message, parse: Parse, clause: Clause) -> bool:
    if clause.intent in (*RISKY, Intent.MODE) and _SEEKS_AGREEMENT.search(_left_over(message, parse)):
        return True
    if clause.intent is Intent.MODE:
        is_asking = message.is_queried(clause.end) and not message.of_class("request")
        is_a_report = "'s in" in " ".join(message.words)
        # "No plan mode for Cleo" may lack a comma.
        may_be_a_no = message.words[clause.spans[0].start] == "no"
        return is_asking or is_a_report or may_be_a_no or bool(_AGAINST_A_MODE.search(_left_over(message, parse)))
    if clause.intent not in (*_GRANTS, *_ENDINGS):
        return False
    follows_a_question = clause.start > 0 and message.is_queried(clause.start)
    if follows_a_question or _NOT_YET.search(_left_over(message, parse)) or _has_a_no(message, clause):
        return True
    if _QUOTED_OR_CROSSED_OUT.search(message.text):
        return True
    if clause.intent in _GRANTS:
        return _may_not_grant(message, parse, clause)
    if clause.intent is Intent.KILL:
        return bool(_OFF_A_TASK.match(" ".join(message.words[clause.spans[0].start : clause.end])))
    if clause.intent is Intent.STOP:
        said = " ".join(message.words[clause.spans[0].start : clause.spans[-1].end])
        return clause.rule.strength is Strength.SAY and bool(_IS_DOWN.match(said))
    # "Cancel that, plan first".
    between = message.tokens[clause.spans[0].start + 1 : max(span.end for span in clause.spans)]
    return clause.intent is Intent.PLAN_CANCEL and any(one.after_pause or one.word == "and" for one in between)


def without_trust_after_a_denial(message: Message, clauses: list[Clause]) -> list[Clause]:
    """The end of "deny it and don't ask again" allows nothing."""
    answers = {each.intent for each in clauses} & {Intent.APPROVE, Intent.DENY}
    if answers != {Intent.DENY}:
        return clauses
    return [each for each in clauses if not (each.text == _THIS_REQUEST and _wants_no_more_asking(message, each))]


def _may_not_grant(message: Message, parse: Parse, clause: Clause) -> bool:
    own, others = message.words[clause.start : clause.end], [each for each in parse.clauses if each is not clause]
    if _OF_THEMSELVES.search(" ".join(own)) or _NOT_THIS_ONE.search(_left_over(message, parse, clause)):
        return True
    whole = " ".join(message.words)
    if (_ASKS_FOR_AN_OPINION.search(whole) and not whole.endswith(_POLITE_ENDS)) or whole == _NAME_OF_A_MODE:
        return True
    if any(each.intent in (Intent.DENY, Intent.UNTRUST) and _may_be_one_agent(each, clause) for each in others):
        return True
    if not _wants_no_more_asking(message, clause):
        return clause.intent is Intent.TRUST and "once" in own
    # "Don't ask again" follows a no as readily as a yes, and "stop bugging me about Cleo" may be neither.
    before = " ".join(message.words[: clause.spans[0].start])
    says_yes = _YES.fullmatch(before) or any(each.intent is Intent.APPROVE for each in others)
    return not (clause.text == _THIS_REQUEST and says_yes)


def _wants_no_more_asking(message: Message, clause: Clause) -> bool:
    """Not of "stop asking me about npm test", which names what to allow."""
    words = " ".join(message.words[clause.spans[0].start : clause.end])
    is_firm = clause.intent is Intent.TRUST and clause.rule.strength in (Strength.SAY, Strength.BARE)
    return is_firm and bool(_NO_MORE_ASKING.match(words.removeprefix("do ").removeprefix("you do ")))


def _has_a_no(message: Message, clause: Clause) -> bool:
    """Any before a grant. Before an ending, only one that runs on into it: "kill Alex, no, Betty" is meant."""
    passed = indexes(clause.spans) | indexes(message.exact("not_a_correction"))
    for at in (at for at in range(min(clause.end, message.size - 1)) if message.words[at] in _NO and at not in passed):
        following = message.tokens[at + 1]
        runs_on = at >= clause.start and not following.after_pause
        if following.word not in _CORRECTING and (runs_on or clause.intent in _GRANTS):
            return True
    return False


def _may_be_one_agent(one: Clause, other: Clause) -> bool:
    agent, second = one.slot("agent"), other.slot("agent")
    return not (agent and second) or agent.pronoun or second.pronoun or agent.names == second.names


def _left_over(message: Message, parse: Parse, clause: Clause | None = None) -> str:
    """The words that no command accounts for, in one clause or in the whole message."""
    used = indexes(span for each in parse.clauses for span in each.spans)
    # A prompt or a task runs to the end of the message.
    prompts = (each.start for each in parse.clauses if each.text and each.intent not in (*_GRANTS, Intent.MODE))
    used |= set(range(min(prompts, default=message.size), message.size))
    start, end = (clause.start, clause.end) if clause and parse.clauses[1:] else (0, message.size)
    return " ".join(message.words[at] if at not in used else "|" for at in range(start, end))
