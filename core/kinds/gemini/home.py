"""Gemini CLI has no flag for settings. So each agent has a home of its own, with links to all that is the person's.

Their settings and trusted folders are copied, never linked, and their key bindings are left out.
"""

import asyncio
import contextlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from core.errors import Refused
from core.hosts import Host
from core.kinds.launching import report_command

_TRUST = "trustedFolders.json"
_NOT_LINKED = ("settings.json", _TRUST, "keybindings.json")
_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
# The report script knows the first two under these names.
_HOOKS = {"BeforeAgent": "UserPromptSubmit", "BeforeTool": "PreToolUse"} | {
    event: event for event in ("SessionStart", "AfterTool", "Notification", "AfterAgent", "PreCompress")
}
# On a full disk a hook waits for room.
_HOOK_MILLISECONDS = 600_000
# What reading its screen and typing into it depend on.
_NEEDED = {
    "general": {"vimMode": False, "enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "ui": {
        **dict.fromkeys(("useBackgroundColor", "useAlternateBuffer", "terminalBuffer", "escapePastedAtSymbols"), False),
        "dynamicWindowTitle": True,
        "hideWindowTitle": False,
        "accessibility": {"screenReader": False},
    },
    # Or `@word` in a prompt would attach any file with that word in its name.
    "context": {"fileFiltering": {"enableRecursiveFileSearch": False}},
    "hooksConfig": {"enabled": True, "notifications": False},
    "ide": {"enabled": False, "hasSeenNudge": True},
}


class Homes:
    def __init__(self, host: Host, mailbox: Path) -> None:
        self._host = host
        self._mailbox = mailbox

    @property
    def _persons_home(self) -> Path:
        """Known only once the host has been reached."""
        return Path(self._host.environment.get("GEMINI_CLI_HOME") or self._host.user_folder)

    @property
    def _theirs(self) -> Path:
        return self._persons_home / ".gemini"

    @property
    def chats(self) -> Path:
        return self._theirs / "tmp"

    async def sign_in_method(self) -> str | None:
        return self._sign_in_method(await self._persons_settings())

    async def for_agent(self, tag: str, folder: Path, uploads: Path) -> Path:
        settings, private = await self._persons_settings(), self._mailbox / tag
        is_off = _part(settings, "hooksConfig").get("enabled") is False
        hooks = {} if is_off else dict(_part(settings, "hooks"))
        for event, name in _HOOKS.items():
            ours = {"name": "crewcall", "type": "command", "command": report_command(private, name)}
            matcher = {"matcher": "manual"} if event == "PreCompress" else {}
            theirs = hooks[event] if isinstance(hooks.get(event), list) else []
            hooks[event] = [*theirs, {**matcher, "hooks": [ours | {"timeout": _HOOK_MILLISECONDS}]}]
        # Conversations outlive the agent, and show in the person's own `gemini --resume`.
        await self._host.make_folder(self.chats)
        await self._make(home := private / "home", _merged(settings, _NEEDED) | {"hooks": hooks})
        trust = await self._trust()
        if _is_trusted(trust, await self._repository_of(folder)) and _is_trusted(trust, folder) is None:
            trust[str(folder)] = "TRUST_FOLDER"
        await self._host.write(home / ".gemini" / _TRUST, json.dumps({str(uploads): "TRUST_FOLDER"} | trust))
        return home

    async def for_one_answer(self, home: Path) -> None:
        """With the person's log-in and model, and no tools, hooks or saved conversation."""
        settings = await self._persons_settings()
        kept = {part: settings[part] for part in ("security", "model", "privacy", "telemetry") if part in settings}
        await self._make(home, kept | {"tools": {"useRipgrep": False}}, ("tmp", "history", "extensions", "policies"))
        deny = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'
        await self._host.write(home / ".gemini/policies/no-tools.toml", deny)

    async def remember_trust(self, tag: str, folder: Path) -> None:
        """What was answered in this agent holds for crewcall's later ones, in the repository and its worktrees."""
        given = await self._read(self._mailbox / tag / "home/.gemini" / _TRUST)
        if _is_trusted(given, await self._host.real_path(folder)) and not _is_trusted(await self._trust(), folder):
            kept = await self._read(self._mailbox / _TRUST) | {str(await self._repository_of(folder)): "TRUST_FOLDER"}
            await self._host.write(self._mailbox / _TRUST, json.dumps(kept))

    async def _make(self, home: Path, settings: Mapping[str, Any], left_out: tuple[str, ...] = ()) -> None:
        await self._host.remove(home)
        await self._host.make_folder(home, 0o700)
        if method := self._sign_in_method(settings):
            settings = _merged(settings, {"security": {"auth": {"selectedType": method}}})
        await self._host.write(home / ".gemini/settings.json", json.dumps(settings, indent=2))
        own = [path for path in await self._host.files_in(self._theirs) if path.name not in (*_NOT_LINKED, *left_out)]
        own += [
            self._persons_home / name for name in await self._host.statuses(self._persons_home, (".agents", ".env"))
        ]
        await asyncio.gather(*(self._host.link(home / path.relative_to(self._persons_home), path) for path in own))

    def _sign_in_method(self, settings: Mapping[str, Any]) -> str | None:
        """With only a key in the environment, Gemini would still ask."""
        chosen = _part(_part(settings, "security"), "auth").get("selectedType")
        return str(chosen) if chosen else "gemini-api-key" if self._host.environment.get("GEMINI_API_KEY") else None

    async def _persons_settings(self) -> dict[str, Any]:
        return await self._read(self._theirs / "settings.json")

    async def _trust(self) -> dict[str, Any]:
        return await self._read(self._mailbox / _TRUST) | await self._read(self._theirs / _TRUST)

    async def _read(self, path: Path) -> dict[str, Any]:
        text = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", await self._host.read_text(path) or "")
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(content := json.loads(text.strip() or "{}"), dict):
                return content
        raise Refused("One of Gemini CLI's files is not a JSON object.", f"Correct {path}.")

    async def _repository_of(self, folder: Path) -> Path:
        """The same folder in the main checkout, if that names this as a worktree. Any folder could claim to be."""
        for top in (folder, *folder.parents):
            if link := await self._host.read_text(top / ".git", 4096):
                record = top / link.removeprefix("gitdir:").strip()
                back = record / (await self._host.read_text(record / "gitdir", 4096) or "").strip()
                is_worktree = await self._host.real_path(back) == await self._host.real_path(top / ".git")
                main = (await self._host.real_path(record)).parent.parent
                return main.parent / folder.relative_to(top) if is_worktree and main.name == ".git" else folder
        return folder


def _is_trusted(rules: Mapping[str, Any], folder: Path) -> bool | None:
    """As Gemini has it: the longest rule that covers the folder decides."""
    reach = {path: Path(path).parent if level == "TRUST_PARENT" else Path(path) for path, level in rules.items()}
    longest = max((path for path in rules if folder.is_relative_to(reach[path])), key=len, default=None)
    return None if longest is None else rules[longest] in ("TRUST_FOLDER", "TRUST_PARENT")


def _part(settings: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    return found if isinstance(found := settings.get(name), dict) else {}


def _merged(settings: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    changed = {
        key: _merged(_part(settings, key), new) if isinstance(new, dict) else new for key, new in changes.items()
    }
    return {**settings, **changed}
