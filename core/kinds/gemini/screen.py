"""Reads what Gemini CLI's screen shows. What an agent prints is indented, so it cannot pass for the box or a dialog."""

import hashlib
import re
from dataclasses import dataclass

from core.hosts.tmux import without_colour
from core.kinds import kind
from core.kinds.kind import Mode

_RULE = re.compile(r"[─▄▀]{10}")
_PLACEHOLDER = re.compile(r"  Type your (message|shell command)\b.*", re.DOTALL)
_OPTION = re.compile(r"(●| ) +(\d+)\. +(.*)")
_POSITION = re.compile(r" (\d+ of \d+)$")
_LOG_IN = re.compile(r"How would you like to authenticate|Enter Gemini API Key|Waiting for auth|authorization code")
_MODES = {"auto-accept edits ": Mode.ACCEPT_EDITS, "plan ": Mode.PLAN, "YOLO": Mode.BYPASS, "Shift+Tab ": Mode.DEFAULT}


@dataclass(frozen=True)
class Dialog:
    lines: tuple[str, ...]
    """Without its frame."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def heading(self) -> str:
        return next(filter(None, self.lines), "")

    @property
    def position(self) -> str:
        """Such as `1 of 2`, when one reply asks for several things."""
        return found[1] if (found := _POSITION.search(self.heading)) else ""

    @property
    def inset(self) -> list[str]:
        """The command or the change, which has a frame of its own."""
        return [line[1:].removesuffix("│").strip() for line in self.lines if line.startswith("│")]

    @property
    def options(self) -> dict[str, str]:
        """The last numbered list: each label's key."""
        options: dict[str, str] = {}
        for found in filter(None, map(_OPTION.match, self.lines)):
            options = {**(options if found[2] != "1" else {}), found[3]: found[2]}
        return options

    @property
    def marked(self) -> int:
        marks = [int(found[2]) for found in map(_OPTION.match, self.lines) if found and found[1] == "●"]
        return marks[-1] if marks else 0

    def key_for(self, label: str) -> str | None:
        """Of the option that starts so."""
        return next((key for one, key in self.options.items() if one.startswith(label) and len(key) == 1), None)


@dataclass(frozen=True)
class Screen:
    coloured: str
    text: str
    is_busy: bool
    dialog: Dialog | None = None
    draft: str | None = None
    """What is typed in the input box. None when no box is showing."""
    is_shell: bool = False
    mode: Mode | None = None
    output: str = ""
    """The conversation alone."""

    @property
    def is_idle(self) -> bool:
        return self.draft is not None and not self.is_busy

    @property
    def is_unclear(self) -> bool:
        """It is starting, compressing, or half drawn."""
        return self.draft is None and self.dialog is None

    @property
    def asks_for_trust(self) -> bool:
        return self.dialog is not None and self.dialog.heading.startswith("Do you trust the files in this folder")

    @property
    def asks_to_log_in(self) -> bool:
        return self.draft is None and not self.is_busy and bool(_LOG_IN.search(self.text))

    @property
    def limit(self) -> str | None:
        """What the dialog of a spent quota says."""
        if self.dialog and self.dialog.heading.startswith("Usage limit reached") and self.dialog.key_for("Stop"):
            return " ".join(line for line in self.dialog.lines if line.startswith(("Usage limit", "Access resets")))
        return None

    @property
    def fingerprint(self) -> str:
        shown = re.sub(r"[^A-Za-z]", "", self.text) + (self.dialog.text if self.dialog else "")
        return hashlib.sha256(shown.encode()).hexdigest()[:12]

    def for_any_kind(self) -> kind.Screen:
        return kind.Screen(
            *(self.coloured, self.text, self.draft is None, self.fingerprint),
            progress=self.output if self.is_busy else None,
            has_unsent_text=bool(self.draft),
            has_text_field=False,
            permission_mode=self.mode,
            context_line=None,
        )


def read_screen(coloured: str, title: str = "") -> Screen:
    text = without_colour(coloured)
    lines = text.rstrip().split("\n")
    is_busy = title.startswith(("✦", "✋"))
    if re.match(r" ?╰─", lines[-1]):
        top = max((number for number, line in enumerate(lines) if re.match(r" ?╭─", line)), default=-1)
        inside = (re.sub(r"^ ?│ ?", "", line).removesuffix("│").rstrip() for line in lines[top + 1 : -1])
        return Screen(coloured, text, is_busy, Dialog(tuple(inside)), output=text)
    rules = [number for number, line in enumerate(lines) if _RULE.match(line)]
    if len(rules) < 2 or any(re.match(r" ?[╭│╰]", line) for line in lines[rules[-1] :]):
        return Screen(coloured, text, is_busy, output=text)
    box = lines[rules[-2] + 1 : rules[-1]]
    if not box or box[0][:2] not in (" >", " *", " !"):
        return Screen(coloured, text, is_busy, output=text)
    typed = "\n".join(line[3:] for line in box)
    # Above the box stand the mode, a rule, and the line that says what it is doing.
    status = max(rules[-3] - 1 if len(rules) > 2 else rules[-2], 0)
    mode = lines[rules[-2] - 1].strip()
    return Screen(
        coloured,
        text,
        is_busy or (not title and "(esc to cancel" in lines[status]),
        draft="" if _PLACEHOLDER.fullmatch(typed) else typed or " ",
        is_shell=box[0][1] == "!",
        mode=next((one for words, one in _MODES.items() if mode.startswith(words)), None),
        output="\n".join(lines[:status]).strip(),
    )
