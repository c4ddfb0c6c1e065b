"""Where no rule fits, the classifier names an intent, and the message's names fill its slots."""

from itertools import pairwise

from intents.commands import ALL, PERMISSION_ANSWERS, TIMED, Command, Intent, Outcome, Reading
from intents.fallback.classifier import FOREIGN, NOTHING, classify, plain_words
from intents.parse.readings import conclude
from intents.parse.sentences import Parse
from intents.parse.vetoes import is_a_statement, vetoing_words
from intents.replies import yes_or_no
from intents.words.grammar import Definition, grammar, in_class
from intents.words.message import Message, indexes
from intents.words.tokens import rest_of

_LONGEST = 24
_SURE_ENOUGH = 0.6
_SURE_TO_OVERRULE = 0.8
_JOINING_REACH = 4
_VALUES = {Intent.MODEL: "model", Intent.FETCH: "file", **dict.fromkeys(TIMED, "when")}
_DICTATED_AFTER = {Intent.TELL: "agent", Intent.TEAMMATE: "role", Intent.CREATE: "project"}


def proposed_reading(message: Message, parse: Parse, first: Reading) -> Reading | None:
    """Where the grammar found nothing, or one command that left words unexplained."""
    if message.cut_short or not 0 < message.size <= _LONGEST or not _is_open_to_doubt(parse, first):
        return None
    label, probability = classify(message)
    if label == NOTHING and probability >= _SURE_TO_OVERRULE and _is_a_weak_guess(parse, first):
        return Reading(Outcome.NONE)
    least = _SURE_TO_OVERRULE if first.commands else _SURE_ENOUGH
    if label == NOTHING or probability < least or any(command.intent == label for command in first.commands):
        return None
    if yes_or_no(message.text) is not None or len(indexes(message.exact("filler"))) == message.size:
        return None
    if _is_about_something_else(message) or (label == Intent.SCHEDULE and not message.covered("recurring", "digest")):
        return None
    definition = grammar().definitions[Intent(label)]
    if _is_vetoed(message, definition) or not (command := _command(message, definition)):
        return None
    reading = conclude([command], [], message.world, doubtful=True, certain=False)
    return reading if reading.outcome is Outcome.CONFIRM else None


def _is_open_to_doubt(parse: Parse, first: Reading) -> bool:
    if first.outcome is Outcome.NONE:
        return not parse.withdrawn
    if len(parse.clauses) != 1 or parse.clauses[0].rule.free_text:
        return False
    return bool(parse.clauses[0].unknown or (first.gap and first.gap.heard))


def _is_a_weak_guess(parse: Parse, first: Reading) -> bool:
    """One keyword among unknown words, as in "in that context it makes sense"."""
    return first.outcome is Outcome.CONFIRM and all(
        len(each.placement) == 1 and each.rule.definition.only_reads for each in parse.clauses
    )


def _is_about_something_else(message: Message) -> bool:
    """As "the status of my flight" is. A known name outweighs that."""
    if any(span.is_known for slot in ("agent", "project", "role") for span in message.clearly_named(slot)):
        return False
    words = plain_words(message)
    things = (word == FOREIGN and in_class("before_a_noun", before) for before, word in pairwise(words))
    return words.count(FOREIGN) > 1 or any(things)


def _is_vetoed(message: Message, definition: Definition) -> bool:
    """With no rule to say which words are the command, a veto anywhere in the message counts."""
    vetoes = vetoing_words(message, definition, 0, message.size) | message.covered("negation", "frame")
    if vetoes - indexes([*message.exact("filler"), *message.exact("harmless")]):
        return True
    first = message.first_outside("idle_word", 0, message.size) or 0
    if not any(token.after_pause for token in message.tokens[first + 1 :]) and is_a_statement(message, 0, message.size):
        return True
    asks = message.opens_with("opens_a_question", first) and first not in indexes(message.exact("lead_in"))
    pairs = pairwise(message.words)
    reports = any(in_class("subject", one) and two.endswith("ed") and not two.endswith("eed") for one, two in pairs)
    return not definition.only_reads and (asks or reports)


def _command(message: Message, definition: Definition) -> Command | None:
    """None unless every name in the message has its place."""
    intent, world = definition.intent, message.world
    agents = {name for span in message.clearly_named("agent") for name in span.names_for(intent)}
    projects, roles = ({n for span in message.clearly_named(slot) for n in span.names} for slot in ("project", "role"))
    if "agent" in definition.needs and not agents:
        agents = _implied_agents(message, intent)
    if intent in PERMISSION_ANSWERS and not agents:
        agents = set(world.pending)
    if intent is Intent.UNFOCUS:
        agents = set()
    if len(agents) > 1 or len(projects) > 1 or (agents and "agent" not in definition.takes):
        return None
    if intent in PERMISSION_ANSWERS and not (agents and agents <= set(world.pending)):
        return None
    agent, project, role = (min(names, default=None) for names in (agents, projects, roles))
    if project and "project" not in definition.takes:
        if not any(each.name == agent and each.project == project for each in (*world.agents, *world.ended)):
            return None
        project = None
    return Command(intent, agent, project, role if "role" in definition.takes else None, _text(message, intent))


def _implied_agents(message: Message, intent: Intent) -> set[str]:
    """By a project, a pronoun or "everyone"."""
    everyone = (span for span in message.clearly_named("all") if span.names == (ALL,) and span.end - span.start > 1)
    if intent is Intent.KILL and any(everyone):
        return {ALL}
    spans = [span for span in message.within("agent") if not span.pronoun or not span.cost]
    best = min(spans, key=lambda span: span.cost, default=None)
    return set(best.names_for(intent) if best else ())


def _text(message: Message, intent: Intent) -> str | None:
    if intent in _VALUES:
        spans = message.within(_VALUES[intent])
        return message.quote(min(s.start for s in spans), max(s.end for s in spans)) if spans else None
    names = message.clearly_named(_DICTATED_AFTER.get(intent, ""))
    start = min((span.end for span in names), default=message.size)
    # What follows the first "to" or pause after the name, if one is near.
    for index, token in enumerate(message.tokens[start : start + _JOINING_REACH], start):
        if (token.after_pause and intent is not Intent.CREATE) or token.word == "to":
            return rest_of(message.text, token.end if token.word == "to" else message.tokens[index - 1].end) or None
    return None
