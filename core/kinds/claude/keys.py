"""The keys that do things in Claude Code's input box, as the person has bound them."""

import json
from dataclasses import dataclass

from core.hosts import Host
from core.kinds.claude.sessions import configuration_folder

_DEFAULTS = {"enter": "chat:submit", "escape": "chat:cancel", "ctrl+s": "chat:stash", "shift+tab": "chat:cycleMode"}
# Those that are in force while the input box has the keyboard. The last binding of a key wins.
_CONTEXTS = ("Chat", "Global")
_SPELLINGS = {"return": "enter", "esc": "escape", "control": "ctrl", "alt": "meta", "opt": "meta", "option": "meta"}
_CODES = {"enter": 13, "escape": 27, "tab": 9, "space": 32, "backspace": 127}
_MODIFIERS = {"shift": 1, "meta": 2, "ctrl": 4, "cmd": 8, "command": 8, "super": 8, "win": 8}
Chord = tuple[str, ...]


@dataclass(frozen=True)
class Keys:
    """For tmux's `send-keys`. Each is empty if nothing that can be sent is bound to it."""

    submit: Chord
    cancel: Chord
    stash: Chord
    cycle_mode: Chord


async def read_keys(host: Host) -> Keys:
    """Read at each use, since Claude Code follows the file as it changes."""
    try:
        blocks = json.loads(await host.read_text(configuration_folder(host) / "keybindings.json") or "")["bindings"]
        own = [binding for block in blocks if block["context"] in _CONTEXTS for binding in block["bindings"].items()]
    except (ValueError, LookupError, TypeError, AttributeError):
        own = []
    bound = {_chord(keys): action for keys, action in (*_DEFAULTS.items(), *own)}

    def chord_for(action: str) -> Chord:
        return next((chord for chord in bound if chord and bound[chord] == action), ())

    return Keys(*map(chord_for, _DEFAULTS.values()))


def _chord(written: str) -> Chord:
    keys = [_key(one) for one in written.lower().split()]
    return tuple(keys) if all(keys) else ()


def _key(written: str) -> str:
    *held, name = (_SPELLINGS.get(part, part) for part in written.split("+"))
    if not set(held) <= _MODIFIERS.keys() or not (name in _CODES or len(name) == 1):
        return ""
    code, modifiers = _CODES.get(name) or ord(name), sum({_MODIFIERS[one] for one in held})
    # With a modifier it is sent as kitty's keyboard protocol has it, which can name any combination.
    sent = f"\x1b[{code};{modifiers + 1}u" if modifiers else chr(code)
    return f"-H {sent.encode().hex(' ')}"
