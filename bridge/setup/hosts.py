"""Other hosts from the command line: reaching one, and checking that it can run agents."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable
from pathlib import Path

from bridge.assembly import crew_options, other_host
from bridge.settings import Settings
from bridge.setup.findings import Finding, Verdict, failed, note, ok
from core.crew import other_machine
from core.errors import CrewError
from core.hosts import Host
from core.hosts.versions import require_git, require_tmux
from core.kinds.kind import AgentKind
from core.machines.records import HostRecord
from core.projects.registry import existing_folder

Findings = list[tuple[str, Finding]]


@contextlib.asynccontextmanager
async def reached(settings: Settings, record: HostRecord) -> AsyncIterator[Host]:
    host = other_host(settings, record)
    try:
        await host.reach()
        yield host
    finally:
        await host.close()


async def folder_on(settings: Settings, record: HostRecord, path: Path) -> Path:
    async with reached(settings, record) as host:
        return await existing_folder(host, path)


async def examine_tools(settings: Settings, record: HostRecord, host: Host) -> Findings:
    """One kind that works is enough. A kind that is not installed is named only if none is, or it was given."""
    kinds = other_machine(host, record, crew_options(settings).kinds).kinds
    await kinds.refresh()
    given = dict(record.commands)
    wanted = [kind for kind in kinds if kind in kinds.installed or kind.name in given] or [kinds.default]
    git, tmux, *of_kinds = await asyncio.gather(
        _finding(require_git(host)), _finding(require_tmux(host)), *map(_of_kind, wanted)
    )
    if any(finding.verdict is not Verdict.FAILED for finding in of_kinds):
        of_kinds = [note(one.fact, one.cure) if one.verdict is Verdict.FAILED else one for one in of_kinds]
    return [("git", git), ("tmux", tmux), *zip((kind.title for kind in wanted), of_kinds, strict=True)]


async def _of_kind(kind: AgentKind) -> Finding:
    found = await _finding(kind.examine())
    return note(f"{found.fact}.", kind.caveat) if found.verdict is Verdict.OK and kind.caveat else found


async def _finding(check: Awaitable[str]) -> Finding:
    try:
        return ok(await check)
    except CrewError as error:
        return failed(error.cause, error.cure)
