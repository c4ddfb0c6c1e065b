"""A Claude Code as someone who has used it for a year has it: vim mode, own keys, own hooks, own status line."""

import json

STOP_HOOK = """
case $(cat) in
    *'"stop_hook_active":true'*) ;;
    *slowly*) touch {folder}/stopping; until [ -e {folder}/may-stop ]; do sleep 0.1; done ;;
    *untidy*) sleep 1; echo 'Lint fails' >&2; exit 2 ;;
esac
"""
PROMPT_HOOK = """
case $(cat) in
    *hunter2*) echo 'No passwords, please' >&2; exit 2 ;;
    *ponder*) until [ -e {folder}/has-pondered ]; do sleep 0.1; done ;;
    *) sleep 0.3 ;;
esac
"""
DENY = json.dumps({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny"}}})
KEYS = {"enter": "chat:newline", "shift+enter": "chat:submit", "escape": None, "ctrl+q": "chat:cancel"}


def start_lived_in(rig):
    """A turn whose answer holds “slowly” ends when `may-stop` exists, and one with “untidy” is sent back once.

    A prompt that holds “ponder” waits until `has-pondered` exists.
    """
    hooks = {
        "UserPromptSubmit": PROMPT_HOOK.format(folder=rig.folder),
        "Stop": STOP_HOOK.format(folder=rig.folder),
        "PermissionRequest": f"if grep -q forbidden; then sleep 1; echo '{DENY}'; fi",
        "PreCompact": "echo 'Not today' >&2; exit 2",
    }
    settings = {
        "editorMode": "vim",
        "tui": "default",
        "statusLine": {"type": "command", "command": 'line=own; if true; then echo "my $line line"; fi'},
        "permissions": {"ask": ["Bash(touch:*)"], "allow": ["Bash(echo:*)"]},
        "hooks": {event: [{"hooks": [{"type": "command", "command": line}]}] for event, line in hooks.items()},
    }
    rig.configure_claude("settings.json", settings)
    own_keys = KEYS | {"ctrl+s": None, "ctrl+x s": "chat:stash"}
    rig.configure_claude("keybindings.json", {"bindings": [{"context": "Chat", "bindings": own_keys}]})
    # Like fish, this shell does not read what sh does.
    shell = rig.folder / "bin/fish"
    shell.write_text("#!/bin/sh\nexit 127\n")
    shell.chmod(0o755)
    rig.start(CREWCALL_PERMISSION_MODE=None, SHELL=shell)
