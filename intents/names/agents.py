"""Where a message names agents: by call-sign, by project, by a pronoun, as a group, or by a name nobody has."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from rapidfuzz.distance import OSA

from intents.commands import ALL, NEW, World
from intents.names.hosts import host_after
from intents.names.matching import FLOOR, Match, NameIndex, name_index
from intents.words.grammar import grammar, in_class, word_class
from intents.words.message import Message, Span, indexes
from intents.words.similar_words import is_real, sound_code_without_r
from intents.words.tokens import POSSESSIVE, fold

_UNKNOWN = 0.5
_REAL_WORD = 0.25
_BARE_PROJECT = 0.4
_GARBLED_FLOOR = 0.62
_NICKNAME = 0.2
_VAGUE = 0.35
_OTHER_WORD = 0.32


def call_signs(world: World) -> tuple[str, ...]:
    """Of live agents and ended ones."""
    return tuple(dict.fromkeys(agent.name for agent in (*world.agents, *world.ended)))


def names_sounding_like(heard: str, world: World) -> tuple[str, ...]:
    """Those that differ only in their vowels, their voicing and a silent "r": Cleo for "clear"."""
    code = sound_code_without_r(heard)
    return tuple(name for name in call_signs(world) if len(heard) > 3 and sound_code_without_r(fold(name)) == code)


def by_call_sign(message: Message) -> list[Span]:
    world, index = message.world, name_index(call_signs(message.world))
    found = []
    for start, word in enumerate(message.words):
        pair = message.words[start : start + 2]
        if match := index.exactly([word]):
            found.append(_span(start, start + 1, match, world))
        elif len(pair) == 2 and (match := index.exactly(pair)):
            found.append(_span(start, start + 2, match, world))
        elif short_for := _names_starting_with(message, start):
            found.append(_span(start, start + 1, Match(short_for, 1.0), world, _NICKNAME))
        elif _may_be_a_slip(message, start, index):
            doubt = _REAL_WORD if is_real(word) and not _is_proper(message, start) else 0.0
            floor = FLOOR - 0.08 * (message.spoken and not doubt)
            if match := index.nearest([word], floor) or index.nearest([word.removesuffix("s")], floor):
                found.append(_span(start, start + 1, replace(match, score=min(match.score, 0.97)), world, doubt))
        if len(pair) == 2 and POSSESSIVE not in pair and not any(index.exactly([each]) for each in pair):
            in_two = not _are_ordinary(pair) and not message.tokens[start + 1].after_pause
            if in_two and (match := index.nearest(pair, 0.88)) and match.score < 1:
                found.append(_span(start, start + 2, match, world, _REAL_WORD))
    if message.spoken:
        found += list(_heard_as_other_words(message, found))
    if message.garbled:
        found += list(_roughly_heard(message, index, found))
    return found


def _names_starting_with(message: Message, at: int) -> tuple[str, ...]:
    """Victor for "vic"."""
    word = message.words[at]
    if len(word) < 3 or (is_real(word) and not _is_proper(message, at)):
        return ()
    return tuple(
        name for name in call_signs(message.world) if fold(name)[:-1].startswith(word) and len(name) > len(word) + 1
    )


def _may_be_a_slip(message: Message, at: int, names: NameIndex) -> bool:
    word = message.words[at]
    if in_class("never_a_name", word) or in_class("jargon", word):
        return False
    if at and in_class("before_no_call_sign", message.words[at - 1]) and not message.tokens[at].after_pause:
        return message.opens_with("agent_after_project", at + 1)  # "My Bety agent".
    if _is_proper(message, at):
        return True
    if is_real(word):  # "Stop for gas" is not about Gus.
        return word not in grammar().vocabulary and (message.spoken or len(word) >= 5)
    # "Teh" is one key from "the", and two from Theo.
    is_a_little_word = any(OSA.distance(word, little) == 1 for (little,) in word_class("often_mistyped"))
    return message.spoken or not is_a_little_word or any(OSA.distance(word, name) <= 1 for name in names.spellings)


def _heard_as_other_words(message: Message, found: Sequence[Span]) -> Iterator[Span]:
    """Even a word of the grammar is tried as a name where one can stand: "compact clear", "kill ask her"."""
    taken = indexes(span for span in found if span.cost < _OTHER_WORD)
    for start, end, words in _words_and_pairs(message):
        names = names_sounding_like("".join(words), message.world)
        is_free = taken.isdisjoint(range(start, end + 1))
        if names and is_free and not _are_ordinary(words) and _is_where_a_name_stands(message, start, end):
            yield _span(start, end, Match(names, 1.0), message.world, _OTHER_WORD)


def _is_where_a_name_stands(message: Message, start: int, end: int) -> bool:
    if message.words[end : end + 1] == [POSSESSIVE]:
        return True
    if start == 0:
        return end == 1 < message.size and message.tokens[end].after_pause
    return not in_class("before_no_name", message.words[start - 1])


def _roughly_heard(message: Message, index: NameIndex, found: Sequence[Span]) -> Iterator[Span]:
    """Any word or two that sound a little like a name: "remind us to" for "remind Gus to"."""
    for start, end, words in _words_and_pairs(message):
        is_free = not any(span.overlaps(start, end) for span in found)
        if is_free and (match := index.nearest(["".join(words)], _GARBLED_FLOOR + 0.08 * (len(words) - 1))):
            yield _span(start, end, match, message.world)


def _words_and_pairs(message: Message) -> Iterator[tuple[int, int, list[str]]]:
    for start in range(message.size):
        for end in range(start + 1, min(start + 2, message.size) + 1):
            yield start, end, message.words[start:end]


def unknown_agents(message: Message, known: Sequence[Span]) -> list[Span]:
    taken = indexes(known)
    return [
        Span(index, index + 1, _UNKNOWN)
        for index, word in enumerate(message.words)
        if index not in taken
        and word.isalpha()
        and len(word) > 2
        and not in_class("never_a_name", word)
        and (not is_real(word) or (_is_proper(message, index) and not in_class("jargon", word)))
        and not any(token.glued for token in message.tokens[index : index + 2])
    ]


def by_project(message: Message, projects: Sequence[Span]) -> Iterator[Span]:
    """As in "the zephyr agent", "whoever is working on zephyr" and, less surely, "zephyr" alone."""
    indefinite = {span.end for span in message.exact("indefinite")}
    for project in projects:
        live = tuple(agent.name for agent in message.world.agents if agent.project in project.names)
        ended = tuple(agent.name for agent in message.world.ended if agent.project in project.names)
        for after in message.within(word_class("agent_after_project")):
            if after.start == project.end:
                yield Span(project.start, after.end, project.cost + after.cost, live, ended)
        for before in message.within(word_class("agent_before_project")):
            if before.end == project.start and before.start not in indefinite:
                ends = (span.end for span in message.within(word_class("project_noun")) if span.start == project.end)
                yield Span(before.start, max(ends, default=project.end), project.cost + before.cost, live, ended)
        if project.names:
            yield Span(project.start, project.end, project.cost + _BARE_PROJECT, live, ended)


def by_pronoun(message: Message, named: Sequence[Span]) -> Iterator[Span]:
    """A pronoun means the agent named before it in the message, or else the one last spoken of."""
    world = message.world
    last = _span(0, 0, Match((world.last_agent,) if world.last_agent else (), 1.0), world)
    clear = [span for span in named if span.cost < _BARE_PROJECT or not span.is_known]
    for name, doubt in (("pronoun", 0.0), ("vague_pronoun", _VAGUE)):
        for span in message.of_class(name):
            earlier = (each for each in clear if each.end <= span.start)
            meant = max(earlier, key=lambda each: (each.end, -each.cost), default=last)
            cost = span.cost + meant.cost + (doubt if meant is last else 0.0)
            yield Span(span.start, span.end, cost, meant.names, meant.ended, pronoun=True)


def narrowed(message: Message, spans: Iterable[Span]) -> Iterator[Span]:
    """With the host that follows: "everyone on build", "the zephyr agent on build". It never means those elsewhere."""
    for span in spans:
        if (host := host_after(message, span.end)) and (host.names or span.names == (ALL,)):
            yield _on(message, replace(span, end=host.end), host)
        else:
            yield span


def _on(message: Message, group: Span, host: Span) -> Span:
    live, ended = (
        tuple(dict.fromkeys(one.name for one in among if one.host in host.names and {ALL, one.name} & set(names)))
        for among, names in ((message.world.agents, group.names), (message.world.ended, group.ended))
    )
    return Span(group.start, group.end, group.cost + host.cost * bool(host.names), live, ended)


def groups(message: Message, agents: Sequence[Span], projects: Sequence[Span]) -> Iterator[Span]:
    """Several agents at once: "everyone", "everyone but Betty", "all the agents in zephyr"."""
    partial = {span.end for span in message.within(word_class("some_of"))}
    found = []
    everything = [span for span in message.exact("all_there") if (on := host_after(message, span.end)) and on.names]
    for everyone in (*message.within(word_class("everyone")), *everything):
        if everyone.cost and any(agent.is_known and agent.start == everyone.start for agent in agents):
            continue  # "Alx" is Alex before it is "all".
        placed = {span.end for span in message.exact("working_in") if span.start == everyone.end}
        for project in projects:
            if project.start in placed and project.names:
                found.append(_all_in(message, project, everyone.start, project.end, everyone.cost))
        found.append(replace(everyone, names=(ALL,), ended=(ALL,)))
    for opening, noun in product(message.exact("all_the"), message.exact("agents_noun")):
        between = (opening.end, noun.start)
        for project in (one for one in projects if one.names and (one.start, one.end) == between):
            found.append(_all_in(message, project, opening.start, noun.end))
        for host in (one for one in message.within("host") if one.names and (one.start, one.end) == between):
            found.append(_on(message, Span(opening.start, noun.end, names=(ALL,), ended=(ALL,)), host))
    for group in narrowed(message, found):
        excepted = {span.end for span in message.exact("excepting") if span.start == group.end}
        names = [each.name for each in message.world.agents] if group.names == (ALL,) else group.names
        for agent in (one for one in agents if one.start in excepted and len(one.names) == 1):
            others = tuple(name for name in names if name not in agent.names)
            yield from narrowed(message, [Span(group.start, agent.end, group.cost + agent.cost, others)])
        if group.start not in partial and not excepted:
            yield group


def _all_in(message: Message, project: Span, start: int, end: int, cost: float = 0) -> Span:
    live, ended = (
        tuple(dict.fromkeys(each.name for each in among if each.project in project.names))
        for among in (message.world.agents, message.world.ended)
    )
    return Span(start, end, cost + project.cost, live, ended)


def newcomers(message: Message) -> Iterator[Span]:
    """An agent that is yet to be started: "a new agent", "another Codex session", "Gemini"."""
    kinds = [span for span in message.within("kind") if not span.cost]
    nouns = [*message.exact("agent_noun"), *kinds]
    for opening in message.exact("a_new"):
        starts = {opening.end, *(span.end for span in (*kinds, *message.exact("glm")) if span.start == opening.end)}
        ends = [noun.end for noun in nouns if noun.start in starts]
        if message.words[opening.end : opening.end + 1] == ["one"]:
            ends.append(opening.end + 1)
        if ends or opening.start == 0:
            yield Span(opening.start, max(ends, default=opening.end), names=(NEW,))
    for kind in (span for span in kinds if message.words[span.start - 1] != "the"):
        yield Span(kind.start, max([kind.end, *(one.end for one in nouns if one.start == kind.end)]), names=(NEW,))


def _are_ordinary(words: Sequence[str]) -> bool:
    return all(in_class("never_a_name", word) for word in words)


def _is_proper(message: Message, index: int) -> bool:
    """Capitalised where a sentence would not be."""
    token = message.tokens[index]
    return token.capital and index > 0 and not set(token.before) & set(".!?")


def _span(start: int, end: int, match: Match, world: World, doubt: float = 0.0) -> Span:
    live = tuple(agent.name for agent in world.agents if agent.name in match.names)
    ended = tuple(dict.fromkeys(agent.name for agent in world.ended if agent.name in match.names))
    return Span(start, end, match.cost + doubt, live, ended)
