"""What a request's voice note says: all that is needed to answer it, and the words to answer with."""

from itertools import pairwise
from pathlib import PurePath

from markdown_it import MarkdownIt

from bridge.wording.gist import gist
from bridge.wording.phrases import MOST_WORDS, clipped, count, listed
from bridge.wording.requests import always_covers, other_files, requested_action, warning
from bridge.wording.shell import spoken_command, spoken_path
from core.kinds.request import Ask, Question, RequestKind
from core.permissions.hazards import hazards_of

_PLAN_CHARACTERS_READ = 10_000
_MOST_SPOKEN_STEPS = 5


def spoken_request(name: str, ask: Ask, folder: PurePath, most_words: int = MOST_WORDS) -> str:
    """For a permission or a plan. A bare yes grants neither, so it ends with what does."""
    if ask.kind is RequestKind.PLAN:
        ending = f"Say “approve {name}” or “reject {name}'s plan”."
        return _within(most_words, f"{name} has a plan. {plan_gist(ask.particulars, most_words - 12)}", ending)
    hazards = hazards_of(ask, folder)
    ending = f"{warning(hazards, most=4)} Say “approve {name}” or “deny {name}”."
    offer = f"{ending} “Always allow that” also allows {always_covers(ask.rules)}."
    if not hazards and any(rule.prefixes for rule in ask.rules) and len(offer.split()) <= most_words // 2:
        ending = offer
    return _within(most_words, f"{name} wants to {heard_action(ask, folder)}.", ending)


def heard_action(ask: Ask, folder: PurePath) -> str:
    if ask.action == "run" and (command := spoken_command(ask.target, folder)):
        return f"run {command}"
    if ask.action in ("write", "edit", "read") and ask.target:
        return f"{ask.action} {spoken_path(ask.target, folder)}{other_files(ask)}"
    return requested_action(ask)


def spoken_question(asks: str, question: Question, most_words: int = MOST_WORDS) -> str:
    """Its options are kept before their descriptions, and the end of its text before the start."""
    if not question.options:
        ending = "Say your answer." if question.accepts == "words" else "Say a number."
    elif question.several:
        ending = "Say all that apply."
    else:
        ending = "Say which, or answer in your own words." if question.accepts == "words" else "Say which."
    sentences = question.text.replace("? ", "?\n").replace(". ", ".\n").splitlines()
    texts = [" ".join(gist(one, most_words) for one in sentences[first:]) for first in range(len(sentences))[-6:]]
    for text in texts:
        for is_described in (True, False):
            said = " ".join(f"{asks} {text} {_options(question, is_described=is_described)} {ending}".split())
            if len(said.split()) <= most_words:
                return said
    labels = listed([clipped(option.label, 6) for option in question.options], "or")
    return _within(most_words, f"{asks} {clipped(''.join(texts[-1:]), 25)} {labels}", ending)


def plan_gist(markdown: str, words: int) -> str:
    """Its title, its opening sentence, and as many of its steps as fit."""
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown[:_PLAN_CHARACTERS_READ])
    blocks = [(opener, token.content) for opener, token in pairwise(tokens) if token.children]
    titles = [text for opener, text in blocks[:1] if opener.type == "heading_open"]
    prose = [text for opener, text in blocks if opener.type == "paragraph_open" and opener.level == 0]
    items = [(item, text.content) for item, text in zip(tokens, tokens[2:], strict=False) if item.level == 1]
    items = [(item, text) for item, text in items if item.type == "list_item_open"]
    steps = [text for item, text in items if item.info] or [text for _, text in items]
    opening = [*(gist(text, 10) for text in titles), *(gist(text, 20) for text in prose[:1] if text[-1] != ":")]
    said = " ".join(map(_sentence, filter(None, opening)))
    for number, step in enumerate(steps):
        longer = f"{said} {_sentence(gist(step, 12))}"
        if number == _MOST_SPOKEN_STEPS or len(longer.split()) > words - 4:
            return (
                f"{said} {'And ' + count(len(steps) - number, 'more step') if number else count(len(steps), 'step')}."
            )
        said = longer
    return said.strip()


def _options(question: Question, *, is_described: bool) -> str:
    return " ".join(
        _sentence(f"{number}: {option.label}")
        + (f" {_sentence(gist(option.description, 12))}" if is_described and option.description else "")
        for number, option in enumerate(question.options, 1)
    )


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!", "…")) or not text else f"{text.rstrip(':')}."


def _within(most_words: int, opening: str, ending: str) -> str:
    return f"{clipped(opening, most_words - len(ending.split()), 1000)} {ending.strip()}"
