"""Marking file names as code: .md, .sh and .py are also domains, so Telegram would make links of them."""

import re

from bridge.channels.telegram.styled_text import CODE, StyledText, with_tag

_URL_OR_WORD = re.compile(r"https?://\S+|[\w@~./+-]+(?::\d+)*")
_EXTENSION = re.compile(r"\w\.[^\W\d_]{2}")
_EMAIL_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+")


def with_file_names_as_code(whole: StyledText) -> StyledText:
    styles = list(whole.styles)
    for match in _URL_OR_WORD.finditer(whole.text):
        word = match[0].rstrip(".-")
        if _is_file_name(word):
            name = slice(match.start(), match.start() + len(word))
            styles[name] = [with_tag(style, CODE) for style in styles[name]]
    return StyledText(whole.text, tuple(styles))


def _is_file_name(word: str) -> bool:
    return "://" not in word and bool(_EXTENSION.search(word)) and not _EMAIL_ADDRESS.fullmatch(word)
