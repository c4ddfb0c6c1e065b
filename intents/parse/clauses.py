"""The best reading of a stretch of words as one command. Every word that its rule leaves over adds to its cost."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from intents.commands import RISKY, Intent
from intents.parse.placements import Placement, free_text, placements, text_starts, with_other_names
from intents.parse.vetoes import could_be_a_request, is_a_statement, vetoing_words
from intents.words.grammar import VALUES, Definition, Rule, Strength, Term, in_class, word_class
from intents.words.message import CLEARLY_HEARD, TYPO_AT_WORST, Message, Span, indexes
from intents.words.similar_words import Tolerance
from intents.words.tokens import POSSESSIVE

_STRENGTH_COST = {
    Strength.IDIOM: -0.8,
    Strength.QUERIED: 0.2,
    Strength.LOOSE: 0.4,
    Strength.TOPIC: 0.8,
    Strength.GUESS: 0.6,
    Strength.HINT: 0.9,
}
_KNOWN_WORD = 0.04
_UNKNOWN_WORD = 1.0
_RIVAL_KEYWORD = 0.4
_JOINING = 0.2
_TURNING = 0.1
_UNLISTED_OPENING = 0.5
_MISSING_SLOT = 0.3
_OPTIONAL_REWARD = 0.32
_FILLED_REWARD = 0.001
_TEXT_COST = 0.35
_DEFERRAL = 0.15
_TIE_BREAK = 0.0001
_ADDRESSED = 1.0
_MARGIN = 0.15

# How many unknown words a clause may have; a slip counts as a part of one.
_ALLOWED = {Tolerance.TYPED: 0.65, Tolerance.AUTOCORRECTED: 0.65, Tolerance.SPOKEN: 0.85, Tolerance.GARBLED: 1.15}
_FOR_A_NAME = 2.0
_FOR_JARGON = 1.0
_FOR_A_LONG_MATCH = 0.3
_MOST_FOR_A_WEAK_ORDER = 0.95
_MOST_FOR_A_WEAK_QUESTION = 1.35
_MOST_WHEN_GARBLED = 1.5
_MOST_TO_ASK_ABOUT = 2
_FIRM = (Strength.SAY, Strength.HINT)


@dataclass
class Clause:
    rule: Rule
    start: int
    end: int
    placement: Placement
    text: str | None = None
    cost: float = 0.0
    slips: float = 0.0
    unknown_at: tuple[int, ...] = ()
    names_something_else: bool = False
    """An unknown word stands where a noun does, as in "the status of my order"."""
    guessed: bool = False
    contested: bool = False
    """Another intent fits about as well."""

    @property
    def intent(self) -> Intent:
        return self.rule.definition.intent

    @property
    def unknown(self) -> int:
        return len(self.unknown_at)

    @property
    def spans(self) -> list[Span]:
        return [span for _, span in self.placement]

    def slot(self, *names: str) -> Span | None:
        return next((span for term, span in self.placement if term in names), None)


def best_clause(message: Message, start: int, end: int, *, with_free_text: bool = False) -> Clause | None:
    """Either among the rules whose free text takes the rest of the message, or among the others."""
    found = list(_clauses(message, start, end, with_free_text))
    if not found:
        return None
    # Of two readings that fit alike, the one that can be undone wins.
    best = min(found, key=lambda clause: clause.cost + (0.03 + 0.3 * clause.slips) * (clause.intent in RISKY))
    rivals = (clause for clause in found if clause.intent != best.intent and clause.cost < best.cost + _MARGIN)
    return replace(best, contested=any(rivals))


def _clauses(message: Message, start: int, limit: int, with_free_text: bool) -> Iterator[Clause]:
    leftovers: dict[Intent, LeftoverWords] = {}
    for rule in (rule for rule in message.rules if with_free_text == bool(rule.free_text)):
        definition = rule.definition
        laid = placements(message, rule, start, limit)
        for placement, end in (
            (p, e) for p in laid for e in (text_starts(message, rule, p) if with_free_text else [limit])
        ):
            text = free_text(message, rule, placement, end) if with_free_text else None
            if (with_free_text and not text) or (rule.strength is Strength.QUERIED and not message.is_queried(end)):
                continue
            if (definition.only_reads or rule.strength is Strength.HINT) and is_a_statement(message, start, end):
                continue
            if definition.intent not in leftovers:
                leftovers[definition.intent] = LeftoverWords(message, definition, start, limit)
            for full in with_other_names(message, rule, placement, start, end):
                clause = Clause(rule, start, end, full, text)
                if leftovers[definition.intent].charge(clause) and not _is_far_fetched(message, clause):
                    explained = clause.unknown + clause.slips <= _allowance(message, clause)
                    if explained or _is_worth_asking(clause):
                        yield completed(message, replace(clause, guessed=clause.guessed or not explained))


def completed(message: Message, clause: Clause) -> Clause:
    """With the text of its model, file or time, and the costs that come from its rule."""
    rule, value = clause.rule, clause.slot(*VALUES)
    said = None if clause.slot("model") else clause.text  # "Switch her to Haiku to save money".
    text = said or rule.fixed_text or (message.quote(value.start, value.end) if value else None)
    cost = clause.cost + _STRENGTH_COST.get(rule.strength, 0.0) - _FILLED_REWARD * len(clause.placement)
    others = ("all", "project") if rule.definition.or_project else ("all",)
    for slot in rule.definition.needs:
        is_implied = slot == "agent" and rule.definition.intent is Intent.NOTIFY
        cost += 0.0 if is_implied or (text if slot == "text" else clause.slot(slot, *others)) else _MISSING_SLOT
    cost += _DEFERRAL * (clause.slot("when") is not None)
    if rule.free_text:
        # What follows "tell Alex" is never searched for commands, so that reading must beat every other.
        firm = rule.definition.contiguous and rule.strength is Strength.SAY
        cost -= _OPTIONAL_REWARD * (len(clause.placement) - len(rule.required))
        # The whole of "ask it to" and "the following task:" joins, though a part of it would do.
        last, paused = message.words[clause.end - 1], any(t.after_pause for t in message.tokens[clause.end :][:1])
        cost -= _TIE_BREAK * (last in ("to", "is") or (paused and in_class("part_of_text", last)))
        return replace(clause, text=text, cost=cost + (-_TEXT_COST if firm else _TEXT_COST))
    is_said_to_it = rule.elements[0].term not in ("agent", "all") or rule.strength is not Strength.IDIOM
    return replace(
        clause, text=text, cost=cost + _ADDRESSED * (is_said_to_it and is_addressed(message, clause.start, clause.end))
    )


def is_addressed(message: Message, start: int, end: int) -> bool:
    """True of "Betty, show me the diff", which is said to her; not of "Betty, how is she doing"."""
    first = message.first_outside("filler", start, end)
    name = next((s for s in message.clearly_named("agent", start, end) if s.names and s.start == first), None)
    if name is None or name.end == message.size or start > 0:
        return False
    following = message.tokens[name.end]
    return following.after_pause and following.word != POSSESSIVE and not message.of_class("pronoun", name.end)


def _is_an_order(message: Message, span: Span, start: int) -> bool:
    """The "commit" of "commit and push her work" is not that of "push her commit"."""
    if span.end - span.start > 1 or not in_class("order_or_noun", message.words[span.start]):
        return False
    is_first = message.first_outside("filler", start, span.end) == span.start
    return is_first or message.tokens[span.start].after_pause or in_class("and_then", message.words[span.start - 1])


class LeftoverWords:
    """What each word of one stretch costs, for one intent, if the rule does not match it."""

    def __init__(self, message: Message, definition: Definition, start: int, end: int) -> None:
        def costs(*terms: Term) -> dict[int, float]:
            cheapest: dict[int, float] = {}
            for span in (s for term in terms for s in message.within(term, start, end) if s.cost < CLEARLY_HEARD):
                share = span.cost / (span.end - span.start)
                for index in range(span.start, span.end):
                    cheapest[index] = min(share, cheapest.get(index, share))
            return {index: cost for index, cost in cheapest.items() if index not in orders}

        self._message, self._definition = message, definition
        filler, lead_in = (word_class("filler"), definition.also), word_class("lead_in")
        orders = {
            span.start for span in message.within(definition.also, start, end) if _is_an_order(message, span, start)
        }
        self._articles, self._filler = costs(word_class("article")), costs(*filler)
        self._lead_in = costs(*filler, lead_in)
        glue = ("glue", "asking") if definition.only_reads else ("glue",)
        self._inner = self._articles if definition.contiguous else costs(*filler, lead_in, *map(word_class, glue))
        self._vetoes = vetoing_words(message, definition, start, end)
        self._names = indexes(
            span
            for span in message.agents_and_projects(start, end)
            if not span.cost and not span.pronoun and not in_class("never_a_name", message.words[span.start])
        )

    def charge(self, clause: Clause) -> bool:
        """Adds the words that are left over to the clause's cost. False if one of them rules the command out."""
        words, strength, used = self._message.words, clause.rule.strength, indexes(clause.spans)
        deferral = indexes(span for term, span in clause.placement if term == "when")
        matched, opening = {words[index] for index in used - deferral}, min(used - deferral)
        opens_freely = self._definition.only_reads and not strength.allows_no_other_words
        if not opens_freely and not self._charge_opening(clause, opening, matched, deferral):
            return False
        misheard = sum(span.cost for span in clause.spans)
        clause.cost, clause.slips = clause.cost + misheard, clause.slips + misheard
        known = {Strength.BARE: self._filler, Strength.IDIOM: self._articles | self._filler}.get(strength, self._inner)
        for index in sorted(set(range(clause.start if opens_freely else opening, clause.end)) - used):
            if index in self._vetoes:
                return False
            if index in known:
                # An "and" inside a clause more often parts two commands.
                joins = index > clause.start and in_class("conjunction", words[index])
                clause.cost += _KNOWN_WORD + known[index] + _JOINING * joins
                clause.slips += known[index] + _TURNING * self._may_turn_the_meaning(index)
            elif words[index] in matched and not self._definition.contiguous:
                clause.cost += _KNOWN_WORD
            elif self._must_be_known(clause.rule, index, max(used)):
                return False
            else:
                clause.cost += _UNKNOWN_WORD + _RIVAL_KEYWORD * in_class("keyword", words[index])
                clause.unknown_at += (index,)
                clause.names_something_else |= index > 0 and in_class("before_a_noun", words[index - 1])
        return True

    def _charge_opening(self, clause: Clause, end: int, matched: set[str], deferral: set[int]) -> bool:
        """An order opens its clause, but for ways of asking: "did you kill Betty" is no order."""
        words, opening = self._message.words, [at for at in range(clause.start, end) if at not in deferral]
        listed = {*self._lead_in, end - 1} if words[end - 1] == "do" else self._lead_in
        unlisted = [words[index] for index in opening if index not in listed and words[index] not in matched]
        if not unlisted and self._vetoes.isdisjoint(opening):
            clause.slips = sum(self._lead_in.get(index, 0.0) for index in opening)
            if opening and clause.intent in RISKY and words[end - 1] in ("a", "the"):
                clause.slips += _TURNING
            clause.cost = _KNOWN_WORD * len(opening) + clause.slips
            return True
        clause.cost = _UNLISTED_OPENING + _JOINING * len(unlisted)
        clause.slips, clause.guessed = _UNLISTED_OPENING, True
        is_possible = clause.rule.strength in _FIRM and self._names.isdisjoint(opening)
        if any(not indexes([span]).isdisjoint(opening) for span in self._message.within("when")):
            return False
        return is_possible and could_be_a_request(self._message, clause.start, end, unlisted)

    def _may_turn_the_meaning(self, index: int) -> bool:
        """Little words matter beside a risky verb: "the end of Betty", "fire Alex up"."""
        before, word = self._message.words[index - 1], self._message.words[index]
        turns = in_class("turning", word) and not (word == "of" and in_class("possessed", before))
        return turns and self._definition.intent in RISKY and index not in self._filler

    def _must_be_known(self, rule: Rule, index: int, last: int) -> bool:
        if rule.definition.contiguous or rule.free_text or rule.strength.allows_no_other_words or index in self._names:
            return True
        before, word = self._message.words[index - 1], self._message.words[index]
        if rule.definition.only_reads:
            return rule.strength is Strength.LOOSE and in_class("keyword", word)
        # "Kill Betty's dev server" is about the server, and "stop pestering Betty" about the pestering.
        is_a_verb = word.endswith("ing") or (word == "is" and index - 1 in self._names)
        return before == POSSESSIVE or (is_a_verb and index < last)


def _allowance(message: Message, clause: Clause) -> float:
    """A known name or a word of the trade shows that the bot is meant, so more unknown words are forgiven."""
    start, end, only_reads = clause.start, clause.end, clause.rule.definition.only_reads
    names = [span for term, span in clause.placement if term in ("agent", "project") and span.is_known]
    topical = bool(message.of_class("topic", start, end) and message.of_class("question_word", start, start + 2))
    capitalised = (term == "agent" and s.start and message.tokens[s.start].capital for term, s in clause.placement)
    allowance = _ALLOWED[message.tolerance]
    if any(not span.pronoun and span.cost < CLEARLY_HEARD for span in names):
        allowance += _FOR_A_NAME + _FOR_JARGON * (topical and only_reads)
    elif topical or message.of_class("jargon", start, end) or any(span.pronoun and not span.cost for span in names):
        allowance += _FOR_JARGON
    elif sum(span.end - span.start for span in clause.spans) >= 3 or any(capitalised):
        allowance += _FOR_A_LONG_MATCH
    if clause.rule.strength in _FIRM:
        return allowance
    return min(allowance, _MOST_FOR_A_WEAK_QUESTION if only_reads else _MOST_FOR_A_WEAK_ORDER)


def _is_worth_asking(clause: Clause) -> bool:
    """The unknown words are a minority, and name nothing else."""
    rule = clause.rule
    telling = rule.strength in _FIRM and (rule.definition.only_reads or len(rule.required) > 1)
    few = 0 < clause.unknown <= min(_MOST_TO_ASK_ABOUT, (clause.end - clause.start - 1) // 2)
    clean = not clause.names_something_else and clause.slips < TYPO_AT_WORST
    return telling and few and clean and clause.intent not in RISKY


def _is_far_fetched(message: Message, clause: Clause) -> bool:
    """A weak rule is not also misheard, and a garbled reading needs one telling word that was heard clearly."""
    rule, first = clause.rule, clause.spans[0]
    misheard = any(span.cost for term, span in clause.placement if not isinstance(term, str))
    if rule.strength is Strength.TOPIC:
        return (
            misheard
            or clause.unknown > 0
            or not all(span.is_known for term, span in clause.placement if term == "project")
        )
    if clause.intent is Intent.MODE and rule.fixed_text and (mode := clause.slot("mode")):
        verb = min(span.start for term, span in clause.placement if not isinstance(term, str))
        if any(token.after_pause for token in message.tokens[verb + 1 : mode.start + 1]):
            return True  # "Enough, plan mode for Cleo" does not leave that mode.
    if misheard and rule.free_text and rule.strength is Strength.LOOSE:
        return True
    is_filler = first.start in indexes(message.exact("filler", first.start, first.end))
    if misheard and rule.strength is Strength.BARE and is_filler:
        return True  # "Great" is not "create".
    if not message.garbled:
        return False
    clear = (span for span in clause.spans if span.cost < TYPO_AT_WORST and not span.pronoun)
    telling = any(message.first_outside("function_word", span.start, span.end) is not None for span in clear)
    weak = rule.strength in (Strength.LOOSE, Strength.GUESS) and not (rule.definition.contiguous and not clause.slips)
    return weak or not telling or clause.slips + 1.1 * clause.unknown > _MOST_WHEN_GARBLED
