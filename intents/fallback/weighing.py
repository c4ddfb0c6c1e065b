"""Weighs what the grammar made of a message against what the classifier makes of it."""

from dataclasses import replace

from intents.commands import RISKY, Intent, Outcome, Reading
from intents.fallback.classifier import NOTHING, PROMPT, Scores
from intents.fallback.garbled import autocorrected_reading
from intents.fallback.proposals import proposed_reading
from intents.fallback.spotting import Spot, dictation_start
from intents.parse.clauses import Clause
from intents.parse.readings import reading_of
from intents.parse.sentences import Parse
from intents.parse.uncarried import condition_of
from intents.replies import yes_or_no
from intents.words.grammar import Strength
from intents.words.message import TYPO_AT_WORST, Message, indexes

_TO_SUGGEST = 0.15
_TO_ASK = 0.4
_TO_ASK_IF_SPOTTED = 0.2
_TO_ASK_IF_NAMED = 0.1
_TO_ASK_IF_RISKY = 0.6
_TO_RUN = 0.85
_TO_OVERRULE = 0.6
_TO_RULE_OUT_A_SLIP = 0.9
_TO_TRY_A_SLIP = 0.02
_TO_KEEP = 0.08


def weighed_reading(message: Message, parse: Parse, first: Reading, spots: list[Spot], odds: Scores) -> Reading:
    if parse.withdrawn and not first.commands:
        return first
    if len(parse.clauses) > 1:
        return _without_remarks_taken_for_commands(message, parse, odds) or first
    is_unexplained = not first.commands or any(
        each.unknown or each.rule.strength is Strength.HINT for each in parse.clauses
    )
    slipped = autocorrected_reading(message) if is_unexplained and not message.spoken else None
    if slipped and odds[NOTHING] + odds[PROMPT] < _TO_RULE_OUT_A_SLIP:
        same = first.commands == slipped.commands
        if not same and (odds[slipped.commands[0].intent] >= _TO_TRY_A_SLIP or not first.commands):
            return slipped
    if not first.commands:
        return _best_guess(message, spots, odds)
    clause, intent = parse.clauses[0], likeliest(odds)
    support = max(odds[clause.intent], odds[first.commands[0].intent])
    if not _is_open_to_doubt(parse, first):
        return first
    if support < _TO_KEEP or (intent is not clause.intent and odds[intent] >= _TO_OVERRULE):
        other = _best_guess(message, spots, odds)
        if (other.commands and not other.gap) or (support < _TO_KEEP and (clause.unknown or first.doubtful)):
            return other
        return replace(first, outcome=Outcome.CONFIRM, doubtful=True) if first.outcome is Outcome.RUN else first
    lacks_a_name = first.gap is not None and not first.gap.heard and first.gap.slot != "text"
    if intent is clause.intent and (lacks_a_name or (clause.guessed and not first.gap)):
        again = proposed_reading(message, spots, intent, sure=odds[intent] >= _TO_RUN and not lacks_a_name)
        return again if again.commands and not again.gap else first
    return first


def _is_open_to_doubt(parse: Parse, first: Reading) -> bool:
    """False of a plain "tell Alex ...", and of "kill Marcus", though no Marcus is known."""
    clause = parse.clauses[0]
    if clause.guessed or clause.unknown:
        return True
    if first.gap and first.gap.heard and clause.rule.strength is Strength.SAY:
        return False
    if clause.rule.free_text and not first.gap:
        return clause.rule.strength is not Strength.SAY and clause.rule.free_text == "task"
    is_plain = clause.rule.strength in (Strength.SAY, Strength.BARE, Strength.IDIOM) and clause.slips < TYPO_AT_WORST
    return not is_plain or clause.contested or bool(parse.remarks or first.gap)


def _without_remarks_taken_for_commands(message: Message, parse: Parse, odds: Scores) -> Reading | None:
    """In "I had a look at what he's asking for, approve it", the first half only sounds like a question."""

    def is_a_remark(clause: Clause) -> bool:
        is_joined = any(
            message.opens_with("and_then", at) for at in (clause.start, clause.end) if 0 < at < message.size
        )
        is_incomplete = reading_of(message, Parse((clause,))).gap is not None
        is_weak = (
            clause.guessed or clause.unknown or clause.rule.strength in (Strength.LOOSE, Strength.GUESS, Strength.HINT)
        )
        is_said_again = sum(each.intent is clause.intent for each in parse.clauses) > 1
        has_a_subject = message.opens_with(
            "subject", message.first_outside("filler", clause.start, clause.end) or clause.start
        )
        is_weak = is_weak or (
            has_a_subject
            and clause.rule.definition.only_reads
            and not message.of_class("asks_for", clause.start, clause.end)
        )
        if clause.rule.free_text:
            return False
        return bool(
            (is_weak and (not is_joined or has_a_subject) and (odds[clause.intent] < _TO_ASK or is_said_again))
            or (is_incomplete and not is_joined)
        )

    remarks = [clause for clause in parse.clauses if is_a_remark(clause)]
    kept = [clause for clause in parse.clauses if clause not in remarks] or [
        max(remarks, key=lambda each: odds[each.intent])
    ]
    if not remarks:
        return None
    stretches = sorted([*parse.remarks, *((each.start, each.end) for each in remarks if each not in kept)])
    return reading_of(message, Parse(tuple(replace(each, guessed=True) for each in kept), tuple(stretches)))


def likeliest(odds: Scores) -> Intent:
    return max(Intent, key=odds.__getitem__)


def _best_guess(message: Message, spots: list[Spot], odds: Scores) -> Reading:
    nothing = Reading(Outcome.NONE)
    if yes_or_no(message.text) is not None or len(indexes(message.exact("filler"))) == message.size:
        return nothing
    dictated = dictation_start(spots, message)
    if message.exact("not_meant", 0, dictated) or (message.cut_short and dictated == message.size):
        return nothing
    for intent in sorted(Intent, key=odds.__getitem__, reverse=True)[:2]:
        is_spotted = any(spot.is_firm and spot.clause.intent is intent for spot in spots)
        is_named = any(spot.is_firm and spot.clause.intent is intent and _is_named(spot.clause) for spot in spots)
        if odds[intent] < (_TO_ASK_IF_NAMED if is_named else _TO_SUGGEST):
            continue
        reading = proposed_reading(message, spots, intent, sure=odds[intent] >= _TO_RUN)
        if not reading.commands or (reading.gap and not is_spotted):
            continue
        if condition := condition_of(message, reading.commands):
            return replace(nothing, uncarried=(condition,))
        least = _TO_ASK_IF_SPOTTED if is_spotted else _TO_ASK_IF_RISKY if intent in RISKY else _TO_ASK
        if is_named or odds[intent] >= max(least, (odds[NOTHING] + odds[PROMPT]) / 2):
            return reading
        if not reading.gap and not reading.uncarried and RISKY.isdisjoint(each.intent for each in reading.commands):
            return replace(nothing, suggestion=reading.commands)
    return nothing


def _is_named(clause: Clause) -> bool:
    return any(span.is_known and not span.cost and not span.pronoun for span in clause.spans)
