"""Changes Claude Code's permission mode, which has no command: one key goes round the modes."""

from collections.abc import Sequence

from core.errors import Refused
from core.kinds.claude.keys import Chord
from core.kinds.claude.screen import Screen
from core.kinds.claude.terminal import Terminal
from core.kinds.kind import Held, Hold, Mode

CYCLE: Sequence[Mode] = (Mode.DEFAULT, Mode.ACCEPT_EDITS, Mode.PLAN, Mode.AUTO)
"""Auto mode can be turned off, and a session that was started to bypass permissions has that mode too."""


async def switch_mode(terminal: Terminal, agent: str, mode: Mode) -> None:
    if (await terminal.look()).permission_mode == mode:
        return
    if not (key := (await terminal.keys()).cycle_mode):
        raise Refused(
            "No key that I can press changes the mode.", "Bind one to chat:cycleMode in Claude Code's keybindings.json."
        )
    async with terminal.holding_focus() as keyboard:

        async def press(chord: Chord, before: Screen) -> Screen:
            await keyboard.press(*chord)
            return await terminal.look_until(lambda now: now.permission_mode != before.permission_mode, 2)

        async def go_to(wanted: str, screen: Screen) -> Screen:
            for _ in range(len(Mode)):
                if screen.permission_mode in (wanted, None):
                    break
                before, screen = screen, await press(key, screen)
                if screen.permission_mode == before.permission_mode:
                    break
            return screen

        if (was := (screen := await terminal.look()).permission_mode) is None:
            raise Held(Hold.DRAFT)
        if was == Mode.DEFAULT and mode is Mode.PLAN:
            # Both at once, so that a working agent has no moment in which its edits are accepted.
            screen = await press(key * 2, screen)
        if (await go_to(mode, screen)).permission_mode == mode:
            return
        now = (await go_to(was, await terminal.look())).permission_mode
    where = "Its mode is unchanged." if now == was else f"Say “show {agent}'s screen” to see which it is in."
    raise Refused(f"Claude Code does not offer {agent} that mode. {where}")
