"""Reads what Claude Code's screen shows."""

import hashlib
import re
from dataclasses import dataclass

from rich.ansi import AnsiDecoder
from rich.style import Style

from core.hosts.tmux import without_colour
from core.kinds import kind

_CONTEXT_LINE = re.compile(r"\[ctx: (\d+)% used, ([\d.]+[kM]?) remaining\]")
_DIALOG_ABOVE_BOX = "Send or clear your message to answer"
# The box's own mark scrolls away with the first line of a long text.
_SCROLLED_BOX = re.compile(r"─+ ↑ \d+ more ")
# The list of sessions and a subagent's view have a box too. With the mark in the footer, keys go there.
_ANOTHER_BOX = re.compile(r"^❯.(describe a task for a new session|Message @\S+…)", re.MULTILINE)
_FOCUS_ELSEWHERE = re.compile(r"^(❯ |\s*◯ main\b|\s*↑/↓ to select|.*\bspace to reply\b)", re.MULTILINE)
# Outside full-screen mode the box does not scroll, and its top leaves the screen.
_TALLER_THAN_THE_PANE = re.compile(
    r"(?>(?:(?:  .*)?\n){5,})──.*\n(?:  .*\n){0,6}  .*(?:mode|edits|permissions|ask) on\b.*\s*"
)
# In a pane of a few rows, the box's foot leaves the screen.
_CUT_OFF_BELOW = re.compile(r"^(?:──.*\n❯\xa0|─+ ↑ \d+ more .*\n).*(?:\n(?:  .*)?)*\Z", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[(?:\d+;)*(?:3[0-8]|9[0-7])[;m]")
_CURSOR_AT_START = "❯\xa0\x1b[7m"
_TRUST = re.compile(r"trust (this|the files in this) (folder|repository)", re.IGNORECASE)
_FIRST_RUN = re.compile(
    r"Detected a custom API key|Choose the text style|Select login method|Unable to connect to Anthropic services"
)
_SPINNER_OR_RULE = re.compile(r"^(?:[·✢✳✶✻✽*∷] .*(?:…|retrying)|──)", re.MULTILINE)
_NOTICE_AT_THE_RIGHT = re.compile(r"^ {40,}\S.*", re.MULTILINE)
_MODES = {
    "plan mode on": "plan",
    "accept edits on": "acceptEdits",
    "manual mode on": "default",
    "auto mode on": "auto",
    "bypass permissions on": "bypassPermissions",
    "don't ask on": "dontAsk",
}
_OPTION = re.compile(r"^\s+(❯|[↑↓])?\s*(\d+)\.\s+(.+?)(?:\s{2,}.*)?$")


@dataclass(frozen=True)
class Screen:
    coloured: str
    text: str
    draft: str | None
    """What is typed in the input box; None when no box is showing."""
    has_dialog: bool
    """Anything but the agent's own input box has the keyboard."""
    is_busy: bool
    is_shell: bool = False
    """The box would run its text as a shell command."""
    is_scrolled: bool = False
    """The box shows only a part of its text."""
    box: str = ""
    """As it is drawn, with its rules and the blank lines that `draft` leaves out."""
    above_box: str = ""
    footer: str = ""

    @property
    def has_stash(self) -> bool:
        return bool(re.search(r"(draft |› )stashed", self.above_box + self.footer))

    @property
    def is_inserting(self) -> bool:
        """In vim's insert mode, where Escape only changes the mode."""
        return "-- INSERT --" in self.footer

    @property
    def is_selecting(self) -> bool:
        """In vim's visual mode, where Enter submits nothing."""
        return "-- VISUAL" in self.footer

    @property
    def may_be_busy(self) -> bool:
        """A draft, or vim's mode, takes the place of the sign that it is busy."""
        return self.is_busy or bool(self.draft) or self.is_inserting

    @property
    def will_carry_on(self) -> bool:
        """By itself, when the usage limit resets."""
        return "Continuing automatically" in self.footer

    @property
    def offers_limit_options(self) -> bool:
        return self.draft is None and "Stop and wait for limit to reset" in self.options

    @property
    def has_text_field(self) -> bool:
        """An MCP server's form, with the mark on a field that is still empty."""
        return "requests your input" in self.text and self.selected.endswith("Type something…")

    @property
    def asks_for_trust(self) -> bool:
        return self.draft is None and bool(_TRUST.search(self.text))

    @property
    def first_run_question(self) -> str | None:
        return found[0] if self.draft is None and (found := _FIRST_RUN.search(self.text)) else None

    @property
    def permission_mode(self) -> str | None:
        """The last that the footer names, since the person's status line stands above it."""
        named = [(self.footer.rfind(words), mode) for words, mode in _MODES.items() if words in self.footer]
        return max(named)[1] if named else None

    @property
    def offers_auto_mode(self) -> bool:
        return self.has_dialog and any(re.match(r"Yes, .*\bauto mode", option) for option in self.options)

    @property
    def selected(self) -> str:
        """The line of a dialog that Enter would choose."""
        marked = [line for line in self.text.splitlines() if re.match(r"\s+❯ ", line)]
        return marked[-1].strip().removeprefix("❯").strip() if marked and self.has_dialog else ""

    @property
    def options(self) -> list[str]:
        """The labels of the last numbered list."""
        labels: list[str] = []
        for found in filter(None, map(_OPTION.match, self.text.splitlines())):
            labels = [*(labels if found[2] != "1" else []), found[3].removesuffix("✔").strip()]
        return labels

    @property
    def output(self) -> str:
        """The conversation alone, without the spinner, its timer and the input box."""
        conversation = _SPINNER_OR_RULE.split(self.text, maxsplit=1)[0]
        return _NOTICE_AT_THE_RIGHT.sub("", conversation).replace("●", " ").strip()

    @property
    def fingerprint(self) -> str:
        """All of a dialog, and of the rest only its letters: timers and spinners move by themselves."""
        dialog = re.split(r"^[─▔]{20}", self.text, flags=re.MULTILINE)[-1] if self.has_dialog else ""
        return hashlib.sha256((re.sub(r"[^A-Za-z]", "", self.text) + dialog + self.selected).encode()).hexdigest()[:12]

    def for_any_kind(self) -> kind.Screen:
        # Only below the input box, since an agent can print anything above it.
        found = _CONTEXT_LINE.search(self.footer)
        return kind.Screen(
            *(self.coloured, self.text, self.has_dialog, self.fingerprint),
            # What an interruption prints is no progress.
            progress=self.output if self.may_be_busy else None,
            has_unsent_text=bool(self.draft) or self.has_stash,
            has_text_field=self.has_text_field,
            permission_mode=self.permission_mode,
            context_line=(int(found[1]), found[2]) if found else None,
        )


def read_screen(coloured: str) -> Screen:
    text, drawn = without_colour(coloured), coloured
    if _TALLER_THAN_THE_PANE.fullmatch(text):
        drawn = f"── ↑ 1 more ──\n{coloured}"
    elif _CUT_OFF_BELOW.search(text):
        drawn = f"{coloured}\n── ↓ 1 more ──"
    lines = without_colour(drawn).split("\n")
    rules = [number for number, line in enumerate(lines) if line.startswith("──")]
    top, bottom = rules[-2:] if len(rules) > 1 else (0, 0)
    box, footer = "\n".join(lines[top + 1 : bottom]), "\n".join(lines[bottom + 1 :])
    is_box = box.startswith(("❯", "!\xa0")) or bool(box and _SCROLLED_BOX.match(lines[top]))
    is_scrolled = is_box and any(" more ─" in lines[rule] for rule in (top, bottom))
    draft = _typed(drawn.split("\n")[top : bottom + 1]) if is_box else None
    if "\n" not in box and _CURSOR_AT_START in coloured and not _COLOUR.search(coloured):
        # Under NO_COLOR, only the cursor's place tells a suggestion from a draft.
        draft = draft and ""
    elif draft == "" and is_scrolled and "\n" in box:
        # It shows only the blank lines of a longer text.
        draft = "\n"
    if draft is None or _FOCUS_ELSEWHERE.search(footer) or (not draft and _ANOTHER_BOX.match(box)):
        return Screen(coloured, text, draft=None, has_dialog=True, is_busy=False)
    above = lines[max(top - 4, 0) : top]
    return Screen(
        coloured,
        text,
        draft,
        has_dialog=any(line.lstrip().startswith(_DIALOG_ABOVE_BOX) for line in above),
        is_busy=" to interrupt" in footer,
        is_shell=box.startswith("!") or "! for shell mode" in footer.strip().rpartition("\n")[2],
        is_scrolled=is_scrolled,
        box="\n".join(lines[top : bottom + 1]),
        above_box=above[-1] if above else "",
        footer=footer,
    )


def _typed(box: list[str]) -> str:
    """Claude Code's own suggestions and hints are dim or grey, but for a first letter that is under the cursor."""
    decoder, typed = AnsiDecoder(), []
    for line in [decoder.decode_line(line) for line in box][1:-1]:
        styles = {index: span.style for span in line.spans for index in range(span.start, span.end)}
        looks = [style if isinstance(style := styles.get(at), Style) else Style.null() for at in range(len(line) + 1)]
        kept = (
            character
            for at, character in enumerate(line.plain[2:], 2)
            if character.isspace() or not _is_faint(looks[at + 1] if looks[at].reverse else looks[at])
        )
        typed.append("".join(kept).rstrip())
    return "\n".join(typed).rstrip()


def _is_faint(style: Style) -> bool:
    if style.dim or style.color is None or style.color.is_default:
        return bool(style.dim)
    colour = style.color.get_truecolor()
    return max(colour) - min(colour) < 16 and 64 < colour.red < 200
