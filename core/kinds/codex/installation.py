"""Whether the installed Codex can run an agent, and what the person's own configuration says."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from core.errors import ToolUnusable
from core.hosts import Host
from core.hosts.versions import require_tmux
from core.kinds.cures import at_its_desk, how_to_install
from core.kinds.launching import others_logins

TESTED_VERSION = "0.177.3"
_NPM = f"`npm install -g @openai/codex@{TESTED_VERSION}`"
LOGGED_OUT = "Codex is not logged in."


class Installation:
    """A check that has passed is not made again: each one starts the CLI."""

    def __init__(self, host: Host, command: Sequence[str]) -> None:
        self._host = host
        self._command = command
        self._version: str | None = None
        self._has_tmux = False
        self.log_in = f"{at_its_desk(host)}, run `codex login`."

    @property
    def caveat(self) -> str:
        if self._version in (None, TESTED_VERSION):
            return ""
        return f"Codex {self._version} is untested. If it misbehaves, run {_NPM}."

    @property
    def withheld(self) -> dict[str, None]:
        return dict.fromkeys(others_logins(self._host.environment, "codex"))

    async def command(self) -> list[str]:
        if (program := await self._host.which(self._command[0])) is None:
            cure = how_to_install(self._host, "codex", _NPM.strip("`"))
            raise ToolUnusable("Codex is not installed, or I can't find it.", cure)
        return [program, *self._command[1:]]

    async def require_version(self) -> str:
        """Codex's version. An agent also needs the tmux that it runs in."""
        self._has_tmux = self._has_tmux or bool(await require_tmux(self._host))
        return await self.require_codex()

    async def require_codex(self) -> str:
        command = await self.command()
        if self._version is None:
            answer = await self._host.run([*command, "--version"], Path("/"), variables=self.withheld)
            if answer.status:
                said = (answer.errors or answer.output).strip()[-300:]
                raise ToolUnusable("Codex does not run.", f"{said}\nInstall it with {_NPM}.".strip())
            found = re.search(r"codex\S* (\d+\.\d+\S*)", answer.output)
            self._version = found[1] if found else "of an unknown version"
        return self._version

    async def require_login(self) -> None:
        """For the doctor. An agent's own server is asked as it starts."""
        if (await read_configuration(self._host)).get("model_provider", "openai") != "openai":
            return
        answer = await self._host.run([*await self.command(), "login", "status"], Path("/"), variables=self.withheld)
        if answer.status:
            is_out = "Not logged in" in answer.errors + answer.output
            raise ToolUnusable(
                *((LOGGED_OUT, self.log_in) if is_out else ("Codex does not run.", answer.errors[-300:].strip()))
            )


async def read_configuration(host: Host) -> dict[str, Any]:
    folder = Path(host.environment.get("CODEX_HOME") or host.user_folder / ".codex")
    try:
        return tomllib.loads(await host.read_text(folder / "config.toml") or "")
    except tomllib.TOMLDecodeError:
        # Codex itself says what is wrong with it.
        return {}
