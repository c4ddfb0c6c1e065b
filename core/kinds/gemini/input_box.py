"""What is typed into Gemini CLI's input box, and how to know it again on the screen."""

import asyncio
import re
from dataclasses import replace
from itertools import compress
from pathlib import Path

from core.hosts import Host
from core.kinds.gemini.screen import Screen
from core.kinds.kind import essence
from core.kinds.prompts import PREFIX, as_plain_text, skeleton

_ORDER_TO_CLI = re.compile(r"!|/[^\s/]*(\s|$)")
_MENTION = re.compile(r"""(?<!\\)@("[^"\n]*"|(?:\\.|[^\s,;!?()\[\]{}."'`]|\.(?=\S))+)""")
_FOLDED = re.compile(r"\[Pasted Text: (\d+) (lines|chars)(?: #\d+)?\]")
_OWN_NAMES = {"/compact": "/compress"}
_MOST_PATHS = 500


def as_prompt(words: str) -> str:
    return as_plain_text(words, _ORDER_TO_CLI)


async def as_typed(host: Host, folder: Path, text: str) -> str:
    """Gemini attaches the file that `@path` names, and turns a paste of nothing but paths into such mentions."""
    if text in _OWN_NAMES or _ORDER_TO_CLI.match(text):
        return _OWN_NAMES.get(text, text)

    async def exists(written: str) -> bool:
        path = re.sub(r"\\(.)", r"\1", written.strip("\"'"))
        return await host.exists(folder / path) or await host.exists(folder / re.sub(r"(:|#L)[\d:L-]+$", "", path))

    mentions = list(dict.fromkeys(_MENTION.findall(text)))
    are_there = await asyncio.gather(*map(exists, mentions[:_MOST_PATHS]))
    paths = {*compress(mentions, are_there), *mentions[_MOST_PATHS:]}
    typed = _MENTION.sub(lambda found: f"\\{found[0]}" if found[1] in paths else found[0], text)
    words = re.findall(r"""(?:"[^"]*"|'[^']*'|\\.|\S)+""", text[:20_000])[:_MOST_PATHS]
    are_paths = re.match(r"""\s*["']?[/~.]""", text) and (
        await exists(text) or all(await asyncio.gather(*map(exists, words)))
    )
    return PREFIX + typed if are_paths else typed


def pasted(text: str) -> str:
    """The closing space keeps Enter from completing a final `\\` or `@file` instead of submitting."""
    return f"{text} "


def is_folded(screen: Screen) -> bool:
    """A long paste is drawn as its size."""
    return bool(_FOLDED.fullmatch((screen.draft or "").strip())) and not screen.is_shell


def text_before(screen: Screen, text: str) -> str | None:
    """What the box holds ahead of this text. None if it does not end with it."""
    draft = (screen.draft or "").rstrip()
    if (folded := _FOLDED.search(draft)) and folded.end() == len(draft):
        return draft[: folded.start()]
    starts = (at for at in range(len(draft)) if draft[at:].startswith(text.lstrip()[:1]))
    return next((draft[:at] for at in starts if skeleton(draft[at:]) == skeleton(text)), None)


def shows_copies(screen: Screen, text: str) -> bool:
    """One or more, and nothing else. A Gemini that was frozen takes every paste that it was sent meanwhile."""
    draft, ours = screen.draft or "", skeleton(text)
    if folded := [found[0] for found in _FOLDED.finditer(draft)]:
        return not _FOLDED.sub("", draft).strip() and all(
            shows_exactly(replace(screen, draft=one), text) for one in folded
        )
    copies = len(skeleton(draft)) // len(ours) if ours else 1
    return shows_exactly(screen, text * max(copies, 1))


def shows_exactly(screen: Screen, text: str) -> bool:
    """As a prompt, with nothing before or after it."""
    if not (draft := screen.draft or "").strip() or screen.is_shell:
        return False
    if folded := _FOLDED.fullmatch(draft.strip()):
        whole = pasted(text)
        sizes = {"lines": whole.count("\n") + 1, "chars": len(whole.encode("utf-16-le", "replace")) // 2}
        if int(folded[1]) == sizes[folded[2]]:
            return True
    is_scrolled = draft.count("\n") >= 9 and skeleton(text).endswith(skeleton(draft))
    return (is_scrolled or skeleton(draft) == skeleton(text)) and set(essence(draft)) <= set(essence(text))
