"""Core's machines, for a test that builds a part of core by hand."""

from core.crew import make_machine
from core.kinds.registry import KindOptions
from core.machines import Machines
from core.machines.records import HostRecords
from core.projects import Projects


def only_machine(store, host, home, kinds=None):
    local = make_machine(host, home, "", 9, kinds or KindOptions({}))
    return Machines(local, Projects(store), HostRecords(store), None)
