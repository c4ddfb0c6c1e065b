"""Other hosts from the command line: reaching one, and checking that it can run agents."""

import asyncio
import contextlib
import shlex
from collections.abc import AsyncIterator, Awaitable, Sequence
from pathlib import Path

from bridge.assembly import crew_options, other_host
from bridge.settings import Settings
from bridge.setup.findings import Finding, Verdict, failed, note, ok
from core.crew import other_machine
from core.errors import CrewError, OutOfReach
from core.hosts import Host
from core.hosts.versions import require_git, require_tmux
from core.kinds.kind import AgentKind
from core.machines.records import HostRecord
from core.projects import Project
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


async def examine_host(settings: Settings, record: HostRecord, projects: Sequence[Project]) -> Findings:
    """For the doctor: one line for all that is well, and one for each thing that is not."""
    try:
        async with reached(settings, record) as host:
            findings = await examine_tools(settings, record, host)
            findings += await _missing_folders(record, host, projects)
    except (OutOfReach, CrewError) as error:
        gone = f"If it is gone for good, run `crewcall host remove {record.name}`."
        return [(record.name, failed(error.cause, f"{error.cure}\n{gone}".strip()))]
    well = [
        finding.fact if finding.fact.startswith(subject) else f"{subject} {finding.fact}"
        for subject, finding in findings
        if finding.verdict is Verdict.OK
    ]
    others = [finding for _, finding in findings if finding.verdict is not Verdict.OK]
    return [(record.name, finding) for finding in (ok("; ".join([f"Reached {record.destination}", *well])), *others)]


async def _missing_folders(record: HostRecord, host: Host, projects: Sequence[Project]) -> Findings:
    cures = dict.fromkeys(record.roots, f"Make it, or give `crewcall host add {record.name}` another --root.")
    cures |= {one.path: f"Put it back, or run `crewcall project remove {shlex.quote(one.place)}`." for one in projects}
    are_there = await asyncio.gather(*map(host.is_folder, cures))
    return [
        ("Projects", failed(f"There is no folder {folder} on {record.name}.", cure))
        for (folder, cure), is_there in zip(cures.items(), are_there, strict=True)
        if not is_there
    ]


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
