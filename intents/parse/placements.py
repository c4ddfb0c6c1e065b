"""The ways to lay a rule over a stretch of a message: its phrases, its names and the free text that ends it."""

from collections.abc import Iterator
from itertools import islice

from intents.commands import Intent, Trigger
from intents.names.hosts import is_placed
from intents.words.grammar import Element, Rule, Strength, Term, in_class, word_class
from intents.words.message import CLEARLY_HEARD, TYPO_AT_WORST, Message, Span, indexes
from intents.words.similar_words import is_real, is_verb
from intents.words.tokens import rest_of

Placement = tuple[tuple[Term, Span], ...]

_MOST_SPANS = 6
_MOST_PLACEMENTS = 40
_MOST_NAMES = 4


def placements(message: Message, rule: Rule, start: int, end: int) -> list[Placement]:
    options = []
    for element in rule.elements:
        spans = message.within(element.term, start, end)
        if not spans and not element.optional:
            return []
        options.append((element, sorted(spans, key=lambda span: (span.cost > 0.3, span.start))[:_MOST_SPANS]))
    return list(islice(_extend((), options), _MOST_PLACEMENTS))


def _extend(placed: Placement, options: list[tuple[Element, list[Span]]]) -> Iterator[Placement]:
    if not options:
        yield placed
        return
    element, spans = options[0]
    for span in spans:
        in_order = not (element.follows and placed) or placed[-1][1].end <= span.start
        if in_order and not _overlaps(span, placed):
            yield from _extend((*placed, (element.term, span)), options[1:])
    if element.optional:
        yield from _extend(placed, options[1:])


def _overlaps(span: Span, placement: Placement) -> bool:
    return any(span.overlaps(other.start, other.end) for _, other in placement)


def with_other_names(message: Message, rule: Rule, placement: Placement, start: int, end: int) -> list[Placement]:
    """A name fills its slot wherever in the clause it stands, so rules need not say where."""
    _, first = placement[0]
    # With no verb before it, only a known name shows that an agent is meant: "Rex, drop it" is for the dog.
    addressed = rule.elements[0].term == "agent" and rule.free_text
    if addressed and (first.pronoun or not first.is_known or first.cost >= CLEARLY_HEARD):
        return []
    if rule.free_text and any(term == "all" and _is_a_mere_all(message, span) for term, span in placement):
        return []
    if not all(_may_be_the_agent(message, rule, span) for term, span in placement if term in ("agent", "to")):
        return []
    filled = {"agent" if term == "all" else term for term, _ in placement}
    opening = min(span.start for _, span in placement)
    variants = [placement]
    if "when" not in filled:
        deferrals = (span for span in message.within("when", start, end) if not _overlaps(span, placement))
        variants += [(*placement, ("when", span)) for span in deferrals if _may_put_off(message, rule, span, placement)]
    if rule.definition.contiguous and rule.free_text:
        return variants  # The "all" of "tell Alex all is well" is text.
    for slot in (slot for slot in rule.definition.takes if slot not in filled):
        spans = message.within(slot, start, end)
        if slot == "agent":
            # An odd word before an order is more likely an exclamation than an unknown name.
            spans = [s for s in spans if s.is_known or s.pronoun or s.start > opening or rule.definition.only_reads]
            spans = [span for span in spans if _may_be_the_agent(message, rule, span)]
        if slot == "host":
            spans = [span for span in spans if _may_be_the_host(message, rule, span, opening)]
        spans = sorted(spans, key=lambda span: span.cost)[:_MOST_NAMES]
        variants += [(*each, (slot, span)) for each in variants for span in spans if _is_free(slot, span, each)]
    return variants


def _is_a_mere_all(message: Message, group: Span) -> bool:
    """The "all" of "all good, thanks" and "ask all the users" is not the crew."""
    return bool(group.cost) or (
        message.words[group.start] == "all"
        and group.end - group.start == 1
        and message.words[group.end :][:1] != ["to"]
    )


def _may_put_off(message: Message, rule: Rule, when: Span, placement: Placement) -> bool:
    """A time in a mute or a schedule is its text, and "what is Alex doing tonight" asks now."""
    definition = rule.definition
    if when.trigger is Trigger.TIME and ("time" in definition.takes or definition.intent is Intent.DIGEST):
        return definition.intent is Intent.TRUST and when.end <= placement[0][1].start
    start, end = message.pauses_around(when.start, when.end)
    is_apart = not any(start <= span.start < end for _, span in placement)
    if is_apart and not indexes([when, *message.exact("around_a_deferral", start, end)]) >= set(range(start, end)):
        return False  # "Clone it, I need it this afternoon".
    opening = min(span.start for _, span in placement)
    asks = message.of_class("opens_a_question", max(0, opening - 2), opening + 2)
    return not (definition.only_reads and asks and (when.start > opening or when.trigger is Trigger.OTHER))


def text_starts(message: Message, rule: Rule, placement: Placement) -> list[int]:
    """Where its free text may start: after its last word, or after options such as "on the build box at five"."""
    starts = [max(span.end for _, span in placement)]
    if rule.definition.contiguous or (rule.free_text == "text" and not isinstance(placement[-1][0], str)):
        return starts
    terms = (*(slot for slot in ("kind", "host") if slot in rule.definition.takes), "when")
    options = [span for term in terms for span in message.within(term, starts[0]) if span.trigger is not Trigger.OTHER]
    if rule.definition.intent is Intent.CREATE:
        options += [*message.exact("glm", starts[0]), *message.exact("worktree", starts[0])]
    links = indexes([*message.exact("option_link"), *message.exact("determiner")])
    for option in sorted(options, key=lambda span: span.start):
        if any(start <= option.start and links.issuperset(range(start, option.start)) for start in starts):
            starts.append(option.end)
    return starts


def _may_be_the_agent(message: Message, rule: Rule, agent: Span) -> bool:
    """An "it" names an agent only where one must be named: "kill it", but not "approve it" or "how is it going"."""
    if rule.definition.intent in (Intent.TRUST, Intent.UNTRUST) and not (agent.is_known or agent.pronoun):
        # The unknown word of "stop asking me about pytest" is a program.
        return not {"about", "allow", "allowing"} & set(message.words[max(agent.start - 1, 0) : agent.start])
    is_an_owner = agent.pronoun and message.words[agent.end : agent.end + 2] in (["answer", "to"], ["reply", "to"])
    if is_an_owner and rule.definition.intent is Intent.TELL and message.words[agent.start] != "him":
        # "Send her answer to Betty" hands it over.
        return not any(span.start == agent.end + 2 and span.is_known for span in message.clearly_named("agent"))
    vague = any(span.end == agent.end for span in message.of_class("vague_pronoun", agent.start, agent.end))
    return ("agent" in rule.definition.needs and rule.strength is Strength.SAY) or not (agent.pronoun and vague)


def _may_be_the_host(message: Message, rule: Rule, host: Span, opening: int) -> bool:
    if rule.definition.intent is Intent.STATUS:
        return bool(host.names) and is_placed(message, host.start)  # "Build status" asks after the machine.
    # The "server" of "Alex run the tests on the server" is the agent's business.
    is_addressed = any(span.is_known and not span.pronoun for span in message.within("agent", 0, opening))
    return bool(host.names) or not (is_addressed and rule.definition.implies_agent)


def _is_free(slot: str, span: Span, placement: Placement) -> bool:
    # The "every" that makes a rule a schedule is part of its time too, and an "it" stands for a plan and its project.
    return slot in ("time", "kind") or (slot == "project" and span.pronoun) or not _overlaps(span, placement)


def free_text(message: Message, rule: Rule, placement: Placement, index: int) -> str | None:
    """The person's own words from `index` on, if they are the kind that the rule ends in."""
    previous, definition = message.tokens[index - 1], rule.definition
    if index == message.size:
        fits = rule.free_text == "text"
    elif (following := message.tokens[index]).start < previous.end or following.glued:
        fits = False
    else:
        # "Start an agent for zephyr, I'm heading out" gives it no prompt.
        is_small_talk = not definition.contiguous and message.opens_with("small_talk", index)
        fits = {
            "text": True,
            "task": _opens_a_task(message, index) and not _sets_it_up(message, index),
            "after_pause": following.after_pause and not is_small_talk,
            "after_colon": not set(following.before).isdisjoint(":—–-\n"),
        }[rule.free_text or "text"]
    if not fits or in_class("no_text", *message.words[index:]) or _takes_a_word_of_the_text(message, rule, placement):
        return None
    if rule.strength is Strength.LOOSE and not definition.contiguous and _is_plan_as_a_noun(message, index - 1):
        return None
    if definition.intent in (Intent.MODEL, Intent.FETCH) and message.of_class("correction", index):
        return None
    return rest_of(message.text, previous.end)


def _takes_a_word_of_the_text(message: Message, rule: Rule, placement: Placement) -> bool:
    """Whether the rule would take it for a joining word: "tell Alex this is wrong"."""
    words, (term, last), contiguous = message.words, placement[-1], rule.definition.contiguous
    if isinstance(term, str) or len(placement) < 2 or last.end == message.size:
        return False
    word, following, before = words[last.end - 1], message.tokens[last.end], placement[-2][1]
    optional = rule.elements[-1].optional and rule.elements[-1].term == term
    is_apart = last.start > before.end and not any(
        (span.start, span.end) == (before.end, last.start) for span in message.within("when")
    )
    if optional and contiguous and (is_apart or _opens_the_text(message, last)):
        return not (following.after_pause and in_class("part_of_text", word))
    if following.after_pause:
        return False
    if word == "to" and "project" in rule.definition.takes:
        # The "to" of "add an agent to zephyr" leads to the project.
        return min((span.start for span in message.clearly_named("project")), default=None) == last.end
    if word == "that":
        named = any(span.start == last.end and span.is_known for span in message.within("agent"))
        return optional and not named and not in_class("opens_a_clause", following.word)
    if word in ("with", "saying"):
        return optional and words[placement[0][1].start] in ("tell", "ask", "remind", "warn")
    # "Send Alex the message queue logs" is about a queue.
    is_a_noun = in_class("part_of_text", word) and words[last.start - 1] == "the"
    return contiguous and (word in ("this", "following") or is_a_noun)


def _opens_the_text(message: Message, joining: Span) -> bool:
    """Nothing joins after the colon of "tell Alex: to be safe, rebase", nor does the "two" of "two tests fail"."""
    first = message.tokens[joining.start]
    is_a_slip = first.word.isdigit() or (joining.cost > 0 and is_real(first.word))
    return ":" in first.before or (is_a_slip and not _opens_a_task(message, joining.end))


def _is_plan_as_a_noun(message: Message, index: int) -> bool:
    """The "plan" of "the zephyr plan is a mess" orders no plan."""
    before = message.of_class("determiner", max(message.pauses_around(index, index + 1)[0], index - 3), index)
    after = message.of_class("copula", index + 1, index + 2) or message.of_class("mine", index + 1, index + 2)
    comma = any("," in token.before for token in message.tokens[index + 1 : index + 2])
    return bool(message.of_class("plan", index, index + 1) and (before or after or comma))


def _sets_it_up(message: Message, index: int) -> bool:
    """The end of "start an agent for zephyr and switch it to Opus" is said to the bot."""
    settings = (span for slot in ("model", "mode") for span in message.clearly_named(slot, index + 2, index + 6))
    return message.opens_with("stand_in", index + 1) and any(span.end == message.size for span in settings)


def _opens_a_task(message: Message, index: int) -> bool:
    word = message.words[index]
    if word == "stop" and any(token.after_pause for token in message.tokens[index + 1 : index + 2]):
        return False  # "Make Betty stop, she's in the wrong file".
    misheard = message.garbled and not is_real(word)
    tasks = (span for span in message.within(word_class("task")) if span.start == index)
    is_a_purpose = message.words[index - 1] == "for" and word.endswith("ing") and index + 1 < message.size
    return any(misheard or span.cost < TYPO_AT_WORST for span in tasks) or is_verb(word) or is_a_purpose
