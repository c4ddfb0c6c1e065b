"""A voice note to the commands in it.

Dictation is proofread, which may change its words but never what is done with them. Where a command is in doubt, a
slower second pass is made. That pass is prompted with commands, so it only proposes: what it finds is put to the person
as a question, and the transcript stays as it was.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from rapidfuzz.distance import Indel

from bridge.speech.hallucinations import plain_words
from bridge.speech.transcript import Hypothesis, Listener
from intents import Command, Intent, Outcome, Reading, World, glossary, understand

NamesFor = Callable[[str | None], tuple[str, ...]]
"""The names in the code of the agent that is dictated to, or of whoever would get words that name nobody."""

# Log-probabilities of a whole text.
_SURE = -0.6
_SHAKY = -1.2
_REACH = 3.5

_GARBLED_WORD = -0.5
_LEAST_LIKENESS = 0.6

_VERBS = "kill, tell, approve, deny, interrupt, read, mute, resume, pause, cancel, plan"
_JARGON = "repo, PR, rebase, commit, dev server"
_NEGATIONS = frozenset({"no", "not", "never", "dont", "cannot", "nevermind", "without", "nobody"})
_NEGATING_PAIR = re.compile(r"\bno (?:need|reason|point)\b")
_HEDGES = frozenset({"if", "did", "was", "were", "why", "might", "maybe", "should", "almost", "does", "would"})
_UNDERSTOOD = (Outcome.RUN, Outcome.CONFIRM)
_DICTATING = frozenset({Intent.TELL, Intent.CREATE, Intent.TEAMMATE, Intent.PLAN_WRITE})


def understand_audio(
    listener: Listener, path: Path, world: World, names_for: NamesFor = lambda agent: ()
) -> tuple[str, Reading]:
    """What was said, and what it means."""
    transcript = listener.transcribe(path, vocabulary_prompt(world))
    text, reading = transcript.text, understand(transcript.text, world, spoken=True)
    listens_again = transcript.is_short and is_unsure(text, reading, transcript.log_probability, world)
    dictated = [command for command in reading.commands if command.intent in _DICTATING and command.text]
    if dictated or reading.outcome is Outcome.NONE:
        names = names_for(dictated[0].agent if dictated else None)
        corrected = listener.proofread(path, transcript, _vocabulary(world).split(", "), names)
        text, reading = with_corrections(text, reading, corrected.text, world)
    if listens_again:
        reading = reconsider(text, reading, listener.alternatives(path, command_prompt(world)), world)
    # The missing piece may have held a "don't", or the rest of a dictation.
    return text, _as_a_question(reading) if reading.commands and transcript.has_gaps else reading


def vocabulary_prompt(world: World) -> str:
    """No whole command, since noise can come back as the prompt. The last sentence stops Whisper writing a list."""
    return f"Names and words: {_vocabulary(world)}. Here is what the user asked the bot to do next."


def command_prompt(world: World) -> str:
    """Leans towards commands, so what it yields must be checked against a transcript made without it."""
    names = [agent.name for agent in world.agents] or ["it"]
    first, second, third, fourth = islice(cycle(names), 4)
    return (
        f"{glossary(world)}. Can you start an agent and have it fix the tests? Tell {first} to rebase. "
        f"Kill {second}. How's {third} doing? Show me {fourth}'s screen. Approve. Deny that. Pause the plan. "
        f"Don't interrupt {first}. Let {third} go ahead. Read {fourth}'s reply. Compact her. Resume it. "
        f"Cancel the reviewer. Mute for an hour. End {second}'s session. What'd I miss?"
    )


def is_unsure(text: str, reading: Reading, log_probability: float, world: World) -> bool:
    is_talk = reading.outcome is Outcome.NONE or reading.follow_up
    if is_talk and not (reading.suggestion or _may_hide_a_command(text, log_probability, world)):
        return False
    if reading.outcome in _UNDERSTOOD:
        return not reading.certain and log_probability < _SHAKY
    return log_probability < _SURE


def with_corrections(text: str, reading: Reading, corrected: str, world: World) -> tuple[str, Reading]:
    """They are taken only if the same is then done, and no "not" or "if" has come or gone."""
    if corrected == text or _veto_counts(corrected) != _veto_counts(text):
        return text, reading
    again = understand(corrected, world, spoken=True)
    is_same = again.outcome is reading.outcome and _without_text(again) == _without_text(reading)
    return (corrected, again) if is_same and again.follow_up == reading.follow_up else (text, reading)


def reconsider(heard: str, first: Reading, alternatives: Sequence[Hypothesis], world: World) -> Reading:
    """`alternatives` are other transcripts of the same sound, best first."""
    again = alternatives[0].text
    second = understand(again, world, spoken=True)
    if first.outcome in _UNDERSTOOD and _without_text(second) == _without_text(first):
        return first
    if (second.outcome is Outcome.NONE or second.follow_up) and _vetoes(again) > _vetoes(heard):
        return Reading(Outcome.NONE) if second.follow_up else second
    readings = {text: understand(text, world, spoken=True) for text in _admissible(heard, alternatives)}
    readings = {
        text: reading
        for text, reading in readings.items()
        if not (reading.follow_up or _drops_unknown_name(first, text, reading))
    }
    for reading in readings.values():
        if reading.outcome is Outcome.RUN or (reading.outcome is Outcome.CONFIRM and reading.certain):
            return _proposal(heard, reading)
    if again in readings and second.outcome is not Outcome.NONE:
        return _proposal(heard, second)
    # A shaky command runs only if both passes found it.
    return _proposal(heard, first) if first.outcome is Outcome.RUN else first


def _vocabulary(world: World) -> str:
    return ", ".join((glossary(world), _JARGON, _VERBS))


def _may_hide_a_command(text: str, log_probability: float, world: World) -> bool:
    """Any long sentence is improbable as a whole. A misheard command is so word for word, or has a word of one left."""
    words = plain_words(text)
    agents = (agent.name for agent in (*world.agents, *world.ended))
    names = (*world.projects, *agents, *f"{glossary(world)}, {_VERBS}, ask".split(", "))
    is_named = any(re.search(rf"\b{' ?'.join(plain_words(name))}s?\b", " ".join(words)) for name in names)
    return is_named or log_probability < _GARBLED_WORD * len(words)


def _as_a_question(reading: Reading) -> Reading:
    outcome = Outcome.CONFIRM if reading.outcome is Outcome.RUN else reading.outcome
    return replace(reading, outcome=outcome, certain=False, doubtful=True)


def _admissible(heard: str, alternatives: Sequence[Hypothesis]) -> Iterator[str]:
    """Those that are likely, are like what was first heard, and drop no negation that a likelier one has."""
    vetoes = _vetoes(heard)
    for alternative in alternatives:
        text = alternative.text
        vetoes |= _negations(text)
        is_likely = alternative.log_probability >= alternatives[0].log_probability - _REACH
        # Other punctuation alone is no evidence: it turns "no need to" into "no, need to".
        is_a_slip_away = plain_words(text) != plain_words(heard) and _likeness(heard, text) >= _LEAST_LIKENESS
        if is_likely and is_a_slip_away and vetoes <= _vetoes(text):
            yield text


def _drops_unknown_name(first: Reading, text: str, reading: Reading) -> bool:
    """An unknown name may turn out to be a known one, but not a pronoun: "Hannah's screen" is not "her screen"."""
    heard = first.gap.heard if first.gap and first.gap.slot == "agent" else None
    named = any(command.agent and command.agent.casefold() in text.casefold() for command in reading.commands)
    return bool(heard and heard[0].isupper()) and not named and (reading.outcome is Outcome.RUN or reading.certain)


def _without_text(reading: Reading) -> list[Command]:
    return [replace(command, text=None) for command in reading.commands]


def _proposal(heard: str, reading: Reading) -> Reading:
    commands = tuple(_as_first_heard(heard, command) for command in reading.commands)
    return _as_a_question(replace(reading, commands=commands))


def _as_first_heard(heard: str, command: Command) -> Command:
    if not (text := command.text) or command.intent not in _DICTATING:
        return command
    words = heard.split()
    tails = (" ".join(words[start:]) for start in range(len(words)))
    return replace(command, text=max(tails, key=lambda tail: _likeness(tail, text)))


def _vetoes(text: str) -> set[str]:
    return _negations(text) | (_HEDGES & set(plain_words(text)))


def _veto_counts(text: str) -> Counter[str]:
    vetoes = _vetoes(text)
    return Counter(word for word in plain_words(text) if word in vetoes)


def _negations(text: str) -> set[str]:
    words = {word for word in plain_words(text) if word in _NEGATIONS or word.endswith("n't")}
    # The "no" of "no, I need to" is not that of "no need to".
    return words | set(_NEGATING_PAIR.findall(text.casefold()))


def _likeness(one: str, other: str) -> float:
    return Indel.normalized_similarity("".join(plain_words(one)), "".join(plain_words(other)))
