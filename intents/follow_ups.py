"""While an agent has just spoken, what is not a command is said to that agent."""

import re
from dataclasses import replace

from intents.commands import PERMISSION_ANSWERS, RISKY, Command, Intent, Outcome, Reading
from intents.fallback.classifier import NOTHING, PROMPT, Scores
from intents.fallback.weighing import Choice
from intents.parse.sentences import Parse
from intents.permissions import trust_terms
from intents.words.grammar import Strength, grammar, in_class
from intents.words.message import TYPO_AT_WORST, Message, Span, indexes
from intents.words.similar_words import is_real

_CODE = re.compile(r"[`#=_~@\[\]{}<>\n]|\w/\w|[a-z][A-Z]|[a-z]\.[a-z]{2}|\s--\w")
_LONGEST_NAMELESS = 30
_LONGEST_COMMAND_NAME = 3
_IF_CERTAIN = 0.1
_IF_LIKELY = 0.6
_IF_RISKY = 0.9
_MAY_BE_MEANT = 0.35


def is_surely_a_command(message: Message, reading: Reading) -> bool:
    """Nobody says an agent's name, or a project's, in a command that is meant for the speaker's ears."""
    return reading.certain and bool(_names_in(message))


def is_surely_a_follow_up(message: Message, reading: Reading) -> bool:
    """It names nobody, and is long or has code in it."""
    is_a_prompt = bool(_CODE.search(message.text)) or message.size > _LONGEST_NAMELESS
    return is_a_prompt and not (reading.certain or _names_in(message))


def as_follow_up(message: Message) -> Reading:
    tell = Command(Intent.TELL, agent=message.world.speaker, text=message.text.strip())
    return Reading(Outcome.RUN, (tell,), follow_up=True)


def with_speaker(message: Message, choice: Choice, odds: Scores) -> Reading:
    reading, parse = choice.reading, choice.proposal.parse if choice.proposal else Parse()
    world, names = message.world, _names_in(message)
    tell = as_follow_up(message).commands
    own = {world.speaker, *(agent.project for agent in world.agents if agent.name == world.speaker)}
    if _names_a_kind_of_request(message, reading):
        return reading if reading.outcome is Outcome.RUN else replace(reading, suggestion=tell)
    if names - own:
        return reading if reading.commands or reading.suggestion else replace(reading, suggestion=tell)
    if _says_only(message, "stop_now"):
        # It is said to whoever is talking, and is of no use to it later.
        return Reading(Outcome.RUN, (Command(Intent.INTERRUPT, agent=world.speaker),))
    if _says_only(message, "never_passed_on"):
        if reading.commands and (world.pending or reading.commands[0].intent is Intent.KILL):
            return reading if reading.outcome is Outcome.RUN else replace(reading, suggestion=tell)
        return Reading(Outcome.CONFIRM, tell, doubtful=True, follow_up=True)
    belief = min(choice.chance, _belief(message, parse, reading, odds, is_named=bool(names)))
    is_risky = any(command.intent in (*RISKY, Intent.DENY) for command in reading.commands)
    if world.speaker in names and reading.commands:
        least = 0.0
    else:
        least = _IF_CERTAIN if reading.certain else _IF_RISKY if is_risky else _IF_LIKELY
    if reading.commands and belief >= least:
        return replace(reading, suggestion=tell) if reading.outcome is not Outcome.RUN else reading
    if belief >= _MAY_BE_MEANT and not (is_risky or reading.gap or reading.uncarried):
        return Reading(Outcome.CONFIRM, tell, doubtful=True, follow_up=True, suggestion=reading.commands)
    return as_follow_up(message)


def _belief(message: Message, parse: Parse, reading: Reading, odds: Scores, *, is_named: bool) -> float:
    """How likely it is that the commands were meant for the bot."""
    is_about_an_agent = is_named or any(span.pronoun and not span.cost for span in message.within("agent"))
    for command in reading.commands:
        definition = grammar().definitions[command.intent]
        # "Push it" and "undo that" are what an agent is told all day.
        could_do_it = definition.implies_agent and not definition.only_reads
        needs_a_name = could_do_it or (
            command.intent in (Intent.CREATE, Intent.TELL) and not message.covered("agent_noun", "everyone")
        )
        is_retold = (
            command.intent is Intent.TELL
            and not is_named
            and not reading.certain
            and command.agent == message.world.speaker
        )
        if command.intent is Intent.HOSTS and _asks_of_a_program(message):
            return 0.0
        if is_retold and not message.of_class("pronoun", 0, 4):
            return 0.0
        if (needs_a_name and not is_about_an_agent and not _is_unknown(message, reading)) or (
            command.intent in PERMISSION_ANSWERS and not message.world.pending
        ):
            return 0.0
    if any(clause.rule.strength is Strength.TOPIC for clause in parse.clauses) and is_named:
        return 1.0
    if not reading.commands or (reading.gap and not reading.gap.heard and not message.covered("jargon", "agent_noun")):
        return 0.0
    if reading.certain or (parse.clauses and not parse.remarks and not any(each.unknown for each in parse.clauses)):
        return 1 - odds[PROMPT] - odds[NOTHING] * (not reading.certain)
    return min(1.0, sum(odds[intent] for intent in {command.intent for command in reading.commands}))


def _asks_of_a_program(message: Message) -> bool:
    """The speaker's "the server" or "my dev server", even if a host is called that. Not so "the build server"."""
    nouns = message.exact("machine_or_program")
    names_a_host = any(span.is_known and span.start not in indexes(nouns) for span in message.within("host"))
    is_one_thing = any(message.exact("determiner", noun.start - 2, noun.start) for noun in nouns)
    return is_one_thing and not (names_a_host or message.exact("reachable"))


def _is_unknown(message: Message, reading: Reading) -> bool:
    return bool(reading.gap and reading.gap.heard and reading.gap.heard.istitle())


def _says_only(message: Message, word_class: str) -> bool:
    return bool(message.exact(word_class)) and len(message.covered(word_class, "filler")) == message.size


def _names_a_kind_of_request(message: Message, reading: Reading) -> bool:
    """Words such as "stop asking me about make" read like a prompt, but no agent could act on them."""
    match reading.commands:
        case [Command(intent=Intent.TRUST | Intent.UNTRUST, text=str(text))] if not reading.gap:
            terms = trust_terms(text, [agent.name for agent in message.world.agents])
            is_a_kind = terms.sort != "vague" and len(terms.words.split()) <= _LONGEST_COMMAND_NAME
            return is_a_kind and (bool(message.world.pending) or "about" in message.words)
    return False


def _names_in(message: Message) -> set[str]:
    """The agents and projects that it clearly names."""
    agents = (span for span in message.clearly_named("agent") if _is_a_name(message, span))
    projects = (span for span in message.clearly_named("project") if _is_a_name(message, span))
    return {name for span in (*agents, *projects) for name in (*span.names, *span.ended)}


def _is_a_name(message: Message, span: Span) -> bool:
    """False of a part of a path, of a real word that is only like a name, and of the "max" in "raise the max"."""
    words, first = message.words[span.start : span.end], message.tokens[span.start]
    if first.glued or any(token.glued for token in message.tokens[span.end : span.end + 1]):
        return False
    if span.cost:
        return span.cost < TYPO_AT_WORST and (first.capital or len(words) > 1 or not is_real(words[0]))
    is_a_noun = span.start > 0 and in_class("before_no_name", message.words[span.start - 1])
    names_a_project = in_class("of_a_project", *message.words[span.end : span.end + 1])
    return not (len(words) == 1 and is_real(words[0]) and is_a_noun and not first.capital and not names_a_project)
