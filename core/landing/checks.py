"""Proposes a check from a project's files, and finds the part of a check's output that says what failed."""

import json
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from core.hosts import Host
from core.hosts.tmux import without_colour

SHOWN_LINES, SHOWN_CHARACTERS = 40, 3000
_NODE = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_BY_FILE = {
    "Cargo.toml": "cargo test",
    "go.mod": "go test ./...",
    "gradlew": "./gradlew test",
    "mvnw": "./mvnw test",
    "pom.xml": "mvn test",
    "Package.swift": "swift test",
    "deno.json": "deno test",
    "*.sln": "dotnet test",
    "tox.ini": "tox",
}
_FAILURE = re.compile(r"^\W*(FAIL|ERROR|not ok|Traceback|panic|failures:|error(\[|:| TS))|[✗✖●]|\w(Error|: error)\b")


@dataclass(frozen=True)
class Commands:
    check: str
    setup: str | None = None
    """What a fresh checkout needs first."""


async def propose_check(host: Host, folder: Path) -> Commands | None:
    async def has(*patterns: str) -> bool:
        return any([await host.files_in(folder, pattern) for pattern in patterns])

    node = await _node(host, folder)
    setup = node.setup if node else None
    for script in ("scripts/test", "script/test", "bin/test", "test.sh", "run_tests.sh"):
        if (found := await host.status(folder / script)) and found.is_file and found.mode & 0o100:
            return Commands(f"./{script}", setup)
    for file, runner in (("Makefile", "make"), ("justfile", "just")):
        targets = re.findall(r"^(check|test) *:(?!=)", await host.read_text(folder / file) or "", re.MULTILINE)
        if targets:
            return Commands(f"{runner} {max(targets)}", setup)
    if node:
        return node
    for pattern, check in _BY_FILE.items():
        if await has(pattern):
            return Commands(check)
    if await has("mix.exs"):
        return Commands("mix test", "mix deps.get")
    if await has("Gemfile") and await has("spec", "Rakefile"):
        return Commands(f"bundle exec {'rspec' if await has('spec') else 'rake test'}", "bundle install")
    if not await has("pytest.ini", "conftest.py", "test_*.py", "test*/test_*.py", "test*/*/test_*.py"):
        return None
    if await has("uv.lock"):
        return Commands("uv run pytest")
    if await has("poetry.lock"):
        return Commands("poetry run pytest", "poetry install")
    # By its whole path, since a fresh checkout has no environment. That may have the person's own src/ installed.
    pythons = [path for name in (".venv", "venv") if await host.exists(path := folder / name / "bin/python")]
    python = shlex.quote(str(pythons[0])) if pythons else "python3"
    return Commands(f"{'PYTHONPATH=src ' if await has('src') else ''}{python} -m pytest")


def failing_part(output: str) -> str:
    """The end, where runners sum up. If that names no failure, the last one before it is shown too."""
    lines = [
        line.rpartition("\r")[2][:300] for line in without_colour(output).replace("\r\n", "\n").strip().split("\n")
    ]
    last = max((number for number, line in enumerate(lines) if _FAILURE.search(line)), default=len(lines))
    if last < len(lines) - SHOWN_LINES:
        lines = [*lines[max(last - 10, 0) : last + 15], "…", *lines[-10:]]
    return "\n".join(lines[-SHOWN_LINES:])[-SHOWN_CHARACTERS:]


async def _node(host: Host, folder: Path) -> Commands | None:
    try:
        package = json.loads(await host.read_text(folder / "package.json") or "")
        if "no test specified" in package["scripts"]["test"]:
            return None
    except (ValueError, LookupError, TypeError):
        return None
    tool = next(iter([tool for lock, tool in _NODE.items() if await host.exists(folder / lock)]), "npm")
    setup = "npm ci" if await host.exists(folder / "package-lock.json") and tool == "npm" else f"{tool} install"
    needs_setup = package.keys() & {"dependencies", "devDependencies", "workspaces"}
    # It would otherwise watch for changes for ever.
    once = "CI=true " if "react-scripts" in package["scripts"]["test"] else ""
    return Commands("bun run test" if tool == "bun" else f"{once}{tool} test", setup if needs_setup else None)
