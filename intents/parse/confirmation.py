"""When a command that was understood still needs a yes."""

from collections.abc import Sequence

from intents.commands import RISKY, Command, Intent, Trigger
from intents.parse.clauses import Clause
from intents.parse.reservations import has_reservation
from intents.parse.sentences import Parse, only_reasons
from intents.words.grammar import Strength, in_class
from intents.words.message import Message, Span, indexes

COPIES = {"two": 2, "2": 2, "couple": 2, "pair": 2, "three": 3, "3": 3, "four": 4, "4": 4, "five": 5, "5": 5}


def is_risky(commands: Sequence[Command]) -> bool:
    return any(command.intent in RISKY for command in commands)


def is_risky_and_spoken(commands: Sequence[Command], *, spoken: bool) -> bool:
    """Speech is never certain for a risky command, since a "don't" can be lost. It always needs a yes."""
    return spoken and is_risky(commands)


def needs_a_yes(message: Message, parse: Parse, clause: Clause) -> bool:
    is_a_guess = clause.rule.strength in (Strength.GUESS, Strength.HINT) or clause.guessed or message.garbled
    when = clause.slot("when")
    if is_a_guess or agent_count(message, clause) or (when and when.trigger is Trigger.OTHER):
        return True
    if (host := clause.slot("host")) and host.names and host.cost and not clause.rule.definition.only_reads:
        return True  # "The CPU box" is one letter from `gpu-box`.
    if has_reservation(message, parse, clause):
        return True
    if clause.intent in RISKY:
        is_wondering = message.is_queried(clause.end) and not message.of_class("request")
        is_sure = is_exact(clause) and not clause.contested and only_reasons(message, parse)
        return not is_sure or is_wondering or _may_mean_something_else(message, parse, clause)
    agent = clause.slot("agent")
    is_vague = bool(parse.remarks) and agent is not None and agent.pronoun and agent.cost > 0
    return not clause.rule.definition.only_reads and (clause.unknown > 1 or is_vague or _leaves_a_name(message, parse))


def is_exact(clause: Clause) -> bool:
    is_plain = clause.rule.strength in (Strength.SAY, Strength.BARE, Strength.IDIOM)
    return is_plain and not clause.unknown and not clause.slips


def names_nobody(clause: Clause) -> bool:
    """True of "run the tests", which an agent could be told too."""
    return clause.rule.definition.implies_agent and not clause.slot("agent", "project")


def may_have_lost_a_negation(message: Message) -> bool:
    """Whisper writes a leading "Don't" as "Then" or "Do"."""
    is_a_question = message.words[:2] in (["do", "i"], ["do", "we"], ["do", "you"])
    return message.spoken and in_class("lost_negation", message.words[0]) and not is_a_question


def agent_count(message: Message, clause: Clause) -> Span | None:
    """The "two" of "start two agents"."""
    noun = max((span.start for span in message.of_class("agent_noun", clause.start, clause.end)), default=0)
    counts = indexes(message.exact("count", clause.start, noun)) - indexes(clause.spans)
    return Span(min(counts), min(counts) + 1) if counts and clause.intent is Intent.CREATE else None


def _may_mean_something_else(message: Message, parse: Parse, clause: Clause) -> bool:
    is_bare, agent = clause.rule.strength is Strength.BARE, clause.slot("agent")
    if names_nobody(clause):
        return True  # "Push it" is said of other things too.
    if clause.intent is Intent.STOP and is_bare and (parse.remarks or clause is not parse.clauses[-1]):
        return True  # "Stop, that's wrong" and "stop and compact Cleo" are more likely about an agent.
    has_not_asked = clause.intent is Intent.APPROVE and agent and set(agent.names).isdisjoint(message.world.pending)
    if has_not_asked and not message.of_class("approval", clause.start, clause.end):
        return True  # "Let Alex do it", when Alex has asked for nothing.
    last = max(span.end for span in clause.spans)
    runs_on = is_bare and last < clause.end and not message.tokens[last].after_pause
    if runs_on and last not in indexes(message.exact("courtesy", last, clause.end)):
        return True  # "Stop right there".
    # "Close all", "full stop" and "accept my apologies" are said of other things too.
    is_offhand = any(span.end == last for span in message.of_class("offhand", 0, clause.end))
    return is_offhand or _may_only_be_okay(message, clause)


def _may_only_be_okay(message: Message, clause: Clause) -> bool:
    """ "Okay the plan" approves it, but "okay, the plan" and "okay so the plan" only bring it up."""
    verb = clause.spans[0]
    if len(clause.placement) < 2 or message.words[verb.start] not in ("ok", "okay") or verb.end == clause.end:
        return False
    following = message.tokens[verb.end]
    named = any(span.start == verb.end for span in message.within("agent", verb.end, clause.end))
    return following.after_pause or not (named or in_class("determiner", following.word))


def _leaves_a_name(message: Message, parse: Parse) -> bool:
    """A later remark names something that no command does, so it may be a command that was missed."""
    later = (remark for remark in parse.remarks if message.words[remark[0]] in ("and", "then"))
    spans = (span for remark in later for span in message.agents_and_projects(*remark))
    return any(not span.cost and not span.pronoun and not parse.names.issuperset(span.names) for span in spans)
