"""Marks everything in a message that a rule can match, and drops a name that the person took back."""

from dataclasses import replace
from itertools import product

from intents.commands import ALL, World
from intents.names import agents, values
from intents.names.deferrals import deferrals
from intents.names.hosts import hosts
from intents.names.projects import known_projects, unknown_projects
from intents.names.tasks import by_task
from intents.words.grammar import Term, grammar, in_class, word_class
from intents.words.message import CLEARLY_HEARD, TYPO_AT_WORST, WORD_LIMIT, Message, Span, find_phrases, indexes
from intents.words.similar_words import Tolerance
from intents.words.tokens import POSSESSIVE, drop, tokenise

_PROJECT_NEAR_PLAN = 3


def read_message(text: str, world: World, *, spoken: bool = False) -> Message:
    return annotate(split_words(text, world, Tolerance.SPOKEN if spoken else Tolerance.TYPED))


def split_words(text: str, world: World, tolerance: Tolerance) -> Message:
    """The message with nothing marked yet."""
    if tolerance is Tolerance.TYPED:
        return Message(text, *tokenise(text, WORD_LIMIT), world, tolerance)

    def may_be_a_name(word: str) -> bool:
        """ "Clear clear" is no stutter while Cleo lives."""
        return in_class("runs_on", word) and bool(agents.names_sounding_like(word, world))

    tokens, cut_short = tokenise(text, WORD_LIMIT, may_be_a_name)
    # Whisper's hyphens are guesses, and do not show where a name ends.
    tokens = [replace(token, before=" ") if token.before == "-" else token for token in tokens]
    opening = [token.word for token in tokens[:3]]
    if opening[:2] == ["i", "am"] and in_class("plain_verb", *opening[2:]):
        tokens = drop(tokens, 0, 2)  # "I'm start an agent" opens with a misheard "um".
    return Message(text, tokens, cut_short, world, tolerance)


def annotate(message: Message) -> Message:
    marked = _marked(message)
    if taken_back := _name_taken_back(marked):
        return _marked(replace(message, tokens=drop(message.tokens, *taken_back)))
    if _ends_by_sparing_another(marked):
        return _marked(replace(message, tokens=message.tokens[:-2]))
    return marked


def only_name(message: Message, slot: str, start: int, end: int) -> Span | None:
    """The name, if the stretch says nothing else."""
    idle = indexes([*message.of_class("filler", start, end), *message.of_class("around_a_name", start, end)])
    spans = (span for span in message.within(slot, start, end) if idle | indexes([span]) >= set(range(start, end)))
    return min((span for span in spans if not span.pronoun), key=lambda span: span.cost, default=None)


def _marked(message: Message) -> Message:
    signs = agents.by_call_sign(message)
    exact = {span.start for span in signs if not span.cost}
    # A call-sign is never a slip for one of the grammar's words, or for a project.
    phrases = {
        term: [span for span in found if not span.cost or exact.isdisjoint(range(span.start, span.end))]
        for term, found in find_phrases(message).items()
    }
    message = replace(message, spans=phrases)
    projects = [span for span in known_projects(message) if not (span.cost and span.start in exact)]
    unknown = agents.unknown_agents(message, [*signs, *projects])
    machines = hosts(message, projects)
    chosen = {slot: _chosen(message, slot) for slot in grammar().choices}
    chosen["mode"] = [span for span in chosen["mode"] if _is_a_mode(message, span)]
    taken = exact | indexes([*chosen["kind"], *(span for span in machines if span.names)])
    message.spans.update(project=list(projects), host=machines)
    projects += [span for span in unknown_projects(message, projects) if taken.isdisjoint(indexes([span]))]
    of_projects = list(agents.by_project(message, projects))
    of_projects += [span for span in agents.narrowed(message, of_projects) if span.is_known and span not in of_projects]
    named = [*signs, *of_projects, *by_task(message)]
    introduced = [s for s in unknown if message.tokens[s.start].capital and message.words[s.start - 1] != POSSESSIVE]
    message.spans.update(
        agent=[*named, *unknown, *agents.by_pronoun(message, [*named, *introduced])],
        project=projects,
        name=list(values.new_names(message)),
        url=list(values.urls(message)),
        amount=list(values.amounts(message)),
        **chosen,
        all=list(agents.groups(message, named, projects)),
        model=list(values.models(message)),
        file=list(dict.fromkeys(values.files(message))),
        time=list(values.times(message)),
    )
    for pronoun in message.exact("stand_in"):
        _mark_what_it_means(message, pronoun)
    everyone = [span for span in message.spans["all"] if span.names == (ALL,) and not span.cost]
    message.spans.update(
        to=[*message.spans["agent"], *agents.newcomers(message), *everyone], when=list(deferrals(message))
    )
    return message


def _chosen(message: Message, slot: str) -> list[Span]:
    choices = grammar().choices[slot].items()
    return [replace(span, names=(name,)) for name, term in choices for span in message.within(term)]


def _is_a_mode(message: Message, span: Span) -> bool:
    """A lone "plan" or "normal" is one only in "switch her to plan"."""
    return span.end - span.start > 1 or (
        not span.cost
        and message.words[span.end : span.end + 1] != ["mode"]
        and in_class("before_a_mode", *message.words[span.start - 1 : span.start])
    )


def _mark_what_it_means(message: Message, pronoun: Span) -> None:
    """An "it" may be a plan, a teammate or a project named earlier: "the zephyr plan is stuck, pause it"."""

    def latest(term: Term) -> Span | None:
        earlier = message.within(term, end=pronoun.start)
        clear = (span for span in earlier if span.cost < TYPO_AT_WORST and not span.pronoun)
        return max(clear, key=lambda span: span.end, default=None)

    spans, project, agent, plan = message.spans, latest("project"), latest("agent"), word_class("plan")
    for term in ("role", plan):
        noun = latest(term)
        # "Oscar's plan" is a request of his, and its "it" is left alone.
        if noun and not (agent and agent.end + 1 >= noun.start and not (project and project.end == agent.end)):
            spans[term].append(replace(noun, start=pronoun.start, end=pronoun.end, pronoun=True))
            spans["agent"] = [span for span in spans["agent"] if span.end != pronoun.end]
    if project and ((noun := latest(plan)) is None or abs(project.start - noun.start) <= _PROJECT_NEAR_PLAN):
        spans["project"].append(replace(project, start=pronoun.start, end=pronoun.end, pronoun=True))


def _ends_by_sparing_another(message: Message) -> bool:
    """The end of "kill Betty, not Alex" only stresses who is meant."""
    size = message.size
    names = {span.end: span.names for span in message.within("agent") if not span.cost and not span.pronoun}
    return {size - 2, size} <= names.keys() and names[size] != names[size - 2] and message.words[-2] == "not"


def _name_taken_back(message: Message) -> tuple[int, int] | None:
    """The words to drop from "tell Alex, no wait, Betty to rebase"."""
    markers = message.covered("correction", "dismay") | {
        at for at, token in enumerate(message.tokens) if token.hesitant
    }
    between = message.covered("correction", "correction_link", "dismay")
    markers |= {at - 1 for at in markers if message.words[at - 1] == POSSESSIVE}
    for slot in ("agent", "project", "role", "host"):
        named = [span for span in message.within(slot) if span.cost <= 0.5 and not span.pronoun]
        for first, second in product((span for span in named if span.end in markers), named):
            # "Tell Cleo, sorry, tell Oscar" says the verb again.
            earlier, gap = message.words[max(0, first.start - 3) : first.end], range(first.end, second.start)
            is_linked = all(index in between or message.words[index] in earlier for index in gap)
            is_linked &= bool(gap) or (first.end == second.start and first.is_known and second.is_known)
            if is_linked and second.cost < CLEARLY_HEARD and _renames(message, slot, first, second):
                return first.start, second.start
    return None


def _renames(message: Message, slot: str, first: Span, second: Span) -> bool:
    """False for "tell Alex, wait for Betty" and "tell Alex sorry, Betty broke it"."""
    if message.words[second.start - 1] == "not" or message.opens_with("waiting_for", first.end, second.start):
        return False
    following = message.tokens[second.end : second.end + 1]
    starts_again = first.start > 0 and message.words[first.start - 1] == message.words[second.start - 1]
    return (
        slot in ("project", "host")
        or starts_again
        or all(token.after_pause or in_class("after_new_name", token.word) for token in following)
    )
