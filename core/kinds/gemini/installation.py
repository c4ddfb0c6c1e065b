"""Whether the installed Gemini CLI can run an agent."""

import contextlib
import json
import re
from collections.abc import Sequence
from pathlib import Path

from core.errors import CrewError, Refused, ToolUnusable
from core.hosts import LOCAL, Host
from core.kinds.cures import at_its_desk, how_to_install
from core.kinds.launching import others_logins, quit_at_start

TESTED_VERSION = "0.72.0"
_PACKAGE = "@google/gemini-cli"


class Installation:
    def __init__(self, host: Host, command: Sequence[str]) -> None:
        self._host = host
        self._command = command
        self._asked: str | None = None
        self._install = how_to_install(host, "gemini", f"npm install -g {_PACKAGE}@{TESTED_VERSION}")
        where = "where crewcall starts" if host.name == LOCAL else "in your shell's profile there"
        self.log_in = f"{at_its_desk(host)}, run `gemini` and sign in, or set GEMINI_API_KEY {where}."

    async def command(self) -> list[str]:
        if (program := await self._host.which(self._command[0])) is None:
            raise ToolUnusable("Gemini CLI is not installed, or I can't find it.", self._install)
        return [program, *self._command[1:]]

    def logged_out(self) -> CrewError:
        return Refused("Gemini CLI is not logged in.", self.log_in)

    async def version(self) -> str:
        """From its package where that is found, since asking the program takes seconds."""
        command = await self.command()
        manifest = (await self._host.real_path(Path(command[0]))).parent.parent / "package.json"
        with contextlib.suppress(ValueError, LookupError, TypeError):
            if (package := json.loads(await self._host.read_text(manifest) or ""))["name"] == _PACKAGE:
                return str(package["version"])
        if self._asked is None:
            hidden = dict.fromkeys(others_logins(self._host.environment, "gemini"))
            answer = await self._host.run([*command, "--version"], Path("/"), seconds=60, variables=hidden)
            if answer.status:
                said = (answer.errors or answer.output).strip()[-300:]
                raise ToolUnusable("Gemini CLI does not run.", f"{said}\n{self._install}".strip())
            found = re.search(r"\d+\.\d+\.\d+\S*", answer.output)
            self._asked = found[0] if found else "of an unknown version"
        return self._asked


def caveat_for(version: str) -> str:
    if version == TESTED_VERSION:
        return ""
    cure = f"If it misbehaves, run `npm install -g {_PACKAGE}@{TESTED_VERSION}`."
    return f"Gemini CLI is {version}, and only {TESTED_VERSION} is tested. {cure}"


def explain_exit(last_screen: str) -> CrewError:
    return quit_at_start("Gemini CLI", last_screen)
