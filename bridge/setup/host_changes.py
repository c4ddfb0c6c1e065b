"""Adding, changing and removing a host. Each changes only the store, where a running service finds it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from bridge.settings import Settings
from bridge.setup.findings import Finding, Verdict, ok
from bridge.setup.hosts import examine_tools, reached
from bridge.wording.phrases import count, listed
from core.agents.roster import Roster
from core.errors import HostRefused
from core.hosts import Host
from core.machines.home import new_home, prepare_home
from core.machines.links import forget_link
from core.machines.records import HostRecord, HostRecords
from core.plans.records import Plan, PlanRecords
from core.projects import Projects
from core.projects.registry import existing_folder
from core.store import EventLog, Store
from core.teammates.records import TeammateRecords
from core.teammates.teammate import Teammate


async def check_and_save(
    settings: Settings, store: Store, record: HostRecord, roots: Sequence[str], show: Callable[[str, Finding], None]
) -> HostRecord:
    """Nothing is stored unless it can run an agent. `roots` replace its own, if there are any."""
    known = HostRecords(store).find(record.name)
    async with reached(settings, record) as there:
        show("ssh", ok(f"Reached {record.destination}"))
        # A new destination may be a new way to the same machine.
        if known is None or (known.destination != record.destination and not await there.is_folder(known.home)):
            if busy := _in_use(store, record.name):
                cause = f"{record.destination} is another machine, and {record.name} still has {busy}."
                raise HostRefused(cause, "End that first, or add the new machine under another name.")
            home, socket = new_home(there)
            record = replace(record, home=home, socket=socket)
        commands = [(kind, await _as_meant(there, words)) for kind, words in record.commands]
        record = replace(record, commands=tuple(commands))
        if roots:
            record = replace(record, roots=tuple([await existing_folder(there, Path(root)) for root in roots if root]))
        findings = await examine_tools(settings, record, there)
        for subject, finding in findings:
            show(subject, finding)
        if any(finding.verdict is Verdict.FAILED for _, finding in findings):
            outcome = "changed" if known and not known.is_removed else "added"
            raise HostRefused(f"{record.name} was not {outcome}.", "Cure what failed, and run this again.")
        await prepare_home(there, record.home, record.socket)
        HostRecords(store).save(record)
        projects = Projects(store)
        projects.roots[record.name] = record.roots
        await projects.refresh(there)
    return record


def remove_host(store: Store, record: HostRecord, *, force: bool) -> str:
    """Returns what is given up, which the service ends when it finds the host gone."""
    with store.transaction():
        if (busy := _in_use(store, record.name)) and not force:
            cure = f"End that first. If the machine is gone for good, run `crewcall host remove {record.name} --force`."
            raise HostRefused(f"{record.name} still has {busy}.", cure)
        HostRecords(store).save(replace(record, is_removed=True, roots=()))
        Projects(store).forget_host(record.name)
        forget_link(store, record.name)
    return busy


def _in_use(store: Store, host: str) -> str:
    projects, events = Projects(store), EventLog(store)
    others: dict[str, Sequence[Plan | Teammate]] = {
        "open plan": PlanRecords(store).open_plans(),
        "teammate": TeammateRecords(store, events, lambda teammate: None).live(),
    }
    numbers = {noun: sum(projects.get(one.project_id).host == host for one in some) for noun, some in others.items()}
    agents = [agent.name for agent in Roster(store, events).live_on(host)]
    return listed([*agents, *(count(number, noun) for noun, number in numbers.items() if number)])


async def _as_meant(there: Host, words: tuple[str, ...]) -> tuple[str, ...]:
    """No shell will read them. A program's path may hold spaces that were not quoted."""
    words = tuple(re.sub(r"^(~|\$HOME)(?=/)", lambda _: str(there.user_folder), word) for word in words)
    for length in range(1, len(words) + 1) if "/" in words[0] else ():
        if await there.is_file(program := there.user_folder / " ".join(words[:length])):
            return (str(program), *words[length:])
    return words
