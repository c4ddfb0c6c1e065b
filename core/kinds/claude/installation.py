"""Whether the installed Claude Code can run an agent."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from packaging.version import Version

from core.errors import ToolUnusable
from core.hosts import Host
from core.kinds.cures import at_its_desk, how_to_install

# The oldest on which the tests of prompts, requests and ends of turns pass. docs/setup.md says what fails before it.
OLDEST_VERSION = Version("2.1.330")


class Installation:
    """A check that has passed is not made again: each one starts the CLI."""

    def __init__(self, host: Host, command: Sequence[str]) -> None:
        self._host = host
        self._command = command
        self._version: str | None = None
        self._logged_in = False
        self._install = how_to_install(host, "claude", "curl -fsSL https://claude.ai/install.sh | bash")
        self.log_in = f"{at_its_desk(host)}, run `claude auth login`."

    async def command(self) -> list[str]:
        host, name = self._host, self._command[0]
        # The second is its installer's place, which is on no PATH until the person's next log-in.
        if (program := await host.which(name) or await host.which(str(host.user_folder / ".local/bin" / name))) is None:
            raise ToolUnusable("Claude Code is not installed, or I can't find it.", self._install)
        return [program, *self._command[1:]]

    async def require_version(self) -> str:
        command = await self.command()
        if self._version is None:
            answer = await self._host.run([*command, "--version"], Path("/"))
            if answer.status:
                said = (answer.errors or answer.output).strip()[-300:]
                raise ToolUnusable("Claude Code does not run.", f"{said}\n{self._install}".strip())
            found = re.search(r"(\d+\.\d+\.\d+) \(Claude Code\)|^(\d+\.\d+\.\d+)\s*$", answer.output, re.MULTILINE)
            version = found and (found[1] or found[2])
            if version and Version(version) < OLDEST_VERSION:
                raise ToolUnusable(
                    "Claude Code is too old for me to follow.",
                    f"It is {version}, and {OLDEST_VERSION} or later is needed. "
                    f"{at_its_desk(self._host)}, run `claude update`.",
                )
            self._version = version or "of an unknown version"
        return self._version

    async def require_login(self, folder: Path) -> None:
        """`folder` must be trusted: its settings can name a command that supplies the key."""
        if self._logged_in:
            return
        answer = await self._host.run([*await self.command(), "auth", "status"], folder)
        try:
            logged_out = json.loads(answer.output)["loggedIn"] is False
        except (ValueError, LookupError, TypeError):
            logged_out = False
        if logged_out:
            raise ToolUnusable("Claude Code is not logged in.", self.log_in)
        self._logged_in = True
