"""Works Claude Code's dialogs and commands by key, looking before and after each."""

import contextlib
import re
from collections.abc import Awaitable, Callable

from core.errors import Refused, ToolUnusable
from core.kinds.claude.screen import Screen
from core.kinds.claude.terminal import Terminal
from core.kinds.kind import Held, Progress, Step

_STEADY_SECONDS = 1
_TRUST_TRIES = 5
_MOST_DIALOGS = 3


async def accept_trust(terminal: Terminal) -> bool:
    for _ in range(_TRUST_TRIES):
        if not (await terminal.look()).asks_for_trust:
            return True
        if not await terminal.select(r"^(\d\. )?Yes"):
            continue
        # Soon after it appears, the dialog is drawn afresh with its mark back on No.
        if "Yes" in (await terminal.look_until(lambda screen: "Yes" not in screen.selected, _STEADY_SECONDS)).selected:
            await terminal.press("Enter")
            await terminal.look_until(lambda screen: not screen.asks_for_trust)
    return False


async def cancel(terminal: Terminal, has_worked: Callable[[], Awaitable[bool]]) -> bool:
    """Presses whatever stands for Escape, until `has_worked` has waited for that and seen it."""
    before = screen = await terminal.look()
    if screen.is_inserting:
        await terminal.press("Escape")
        screen = await terminal.look_until(lambda screen: not screen.is_inserting)
    worked = False
    for attempt in range(2):
        keys = ("Escape",) if screen.has_dialog else (await terminal.keys()).cancel
        # Ctrl-C cannot be rebound. Should the turn have just ended, it would clear a draft.
        if (attempt or not keys) and (screen.draft == "" or not keys):
            keys = ("C-c",)
        await terminal.press(*keys)
        if worked := await has_worked():
            break
        screen = await terminal.look()
    if before.is_inserting:
        await _return_to_insert_mode(terminal)
    return worked


async def switch_model(terminal: Terminal, agent: str, model: str, progress: Progress) -> str:
    """Through the picker, because `/model NAME` would also change the person's default for every session."""
    await terminal.submit("/model", progress)
    picker = await terminal.look_until(lambda screen: screen.selected)
    wanted = set(re.findall(r"[a-z]+|\d+[a-z]*", model.casefold()))
    labels = {label: set(re.findall(r"\w+", label.casefold())) for label in picker.options if picker.has_dialog}
    fitting = [label for label in labels if label.split()[0].casefold() in wanted]
    label = max(fitting, key=lambda label: (len(labels[label] & wanted), -len(label)), default=None)
    if label is None or not await terminal.select(rf"^\d+\. {re.escape(label)}( ✔|\s\s|$)"):
        if picker.has_dialog:
            await terminal.press_and_look("Escape", picker)
        raise Refused(f"{agent} has no such model.", f"There are: {', '.join(labels) or 'none on offer'}.")
    await terminal.press("s" if "this session only" in picker.text else "Enter")
    screen = await terminal.look_until(lambda screen: not screen.has_dialog or "Switch model?" in screen.text)
    if screen.selected.startswith("1. Yes, switch"):
        await terminal.press("Enter")
    name = label.split(" (")[0]
    if not _shows_model_set(await terminal.look_until(_shows_model_set)):
        raise Refused("Claude Code did not switch.", f"Say “show {agent}'s screen”.")
    return name


async def fill_form(terminal: Terminal, words: str) -> Screen | None:
    """The field that has the mark. The form is accepted if that was its last. None if no field waits for words."""
    if not (await terminal.look()).has_text_field:
        return None
    await terminal.fill(line := " ".join(words.split()))
    screen = await terminal.look_until(lambda screen: not screen.has_text_field)
    if screen.has_dialog and line[:10] in screen.selected:
        screen = await terminal.press_and_look("Enter", screen)
        if screen.selected.startswith("Accept"):
            screen = await terminal.press_and_look("Enter", screen)
    return screen


async def ask_to_exit(terminal: Terminal) -> bool:
    screen = await terminal.look()
    for _ in range(_MOST_DIALOGS):
        if screen.has_dialog:
            # Escape refuses, in every dialog.
            screen = await terminal.press_and_look("Escape", screen, 1)
    submitted = False

    def progress(step: Step) -> bool:
        nonlocal submitted
        submitted = step is Step.SUBMITTING
        return True

    # Its pane goes with it.
    with contextlib.suppress(ToolUnusable, Held):
        await terminal.submit("/exit", progress)
        screen = await terminal.look_until(lambda screen: screen.selected or "Resume this session" in screen.text)
        if "Background work is running" in screen.text and screen.selected.startswith("1. Exit"):
            await terminal.press("Enter")
    return submitted


async def _return_to_insert_mode(terminal: Terminal) -> None:
    screen = await terminal.look()
    if not screen.has_dialog and not screen.is_inserting:
        await terminal.press("A")


def _shows_model_set(screen: Screen) -> bool:
    """A hook can refuse the switch, and the picker closes all the same."""
    return not screen.has_dialog and bool(re.search(r"(Set|Kept) model", screen.output.rpartition("❯ /model")[2]))
